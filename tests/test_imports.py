"""Imports point one way, as docs/architecture.md describes.

Those inside functions count too, and so do those that only the type checker reads.
"""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import stormgen
from stormgen.linker.library import BUILT_IN

ROOT = Path(__file__).parents[1]
PACKAGE = Path(stormgen.__file__).parent
PAGE = (ROOT / "docs/architecture.md").read_text("utf-8")

# The folders in the page's tree. Each may import from those that stand before it.
LAYERS = re.findall(r"^  (\w+)/ ", PAGE, re.MULTILINE)


def uses_in(text):
    """The full name of everything that the code imports, and "print" if it prints."""
    for node in ast.walk(ast.parse(text)):
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module, names, level):
                assert not level, "imports are absolute"
                yield from (f"{module}.{alias.name}" for alias in names)
            case ast.Call(ast.Name("print")):
                yield "print"


def layer_of(module):
    return module.split(".")[1]


@pytest.fixture(scope="module")
def uses():
    """What each module in a folder uses."""
    found = {}
    for path in PACKAGE.glob("*/**/*.py"):
        if not path.is_relative_to(BUILT_IN):  # where a wheel puts the templates
            parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
            found[".".join(parts).removesuffix(".__init__")] = set(uses_in(path.read_bytes()))
    return found


@pytest.fixture(scope="module")
def graph(uses):
    """The modules that each module imports."""
    return {
        module: {name if name in uses else name.rpartition(".")[0] for name in names} & set(uses)
        for module, names in uses.items()
    }


def test_imports_are_found_wherever_they_stand():
    text = "if TYPE_CHECKING:\n import a\ndef f():\n from b import c\n print(c)\nimport d.e"
    assert set(uses_in(text)) == {"a", "b.c", "print", "d.e"}


def test_every_folder_is_a_layer_with_a_folder_of_tests(uses):
    assert sorted(LAYERS) == sorted({*map(layer_of, uses)})
    assert [layer for layer in LAYERS if not (ROOT / "tests" / layer).is_dir()] == []


def test_no_module_lies_loose():
    assert sorted(path.stem for path in PACKAGE.glob("*.py")) == ["__init__", "__main__"]


def test_no_module_imports_from_a_later_layer(graph):
    rank = {module: LAYERS.index(layer_of(module)) for module in graph}
    pairs = [(module, other) for module, others in graph.items() for other in others]
    assert [(module, other) for module, other in pairs if rank[other] > rank[module]] == []


def test_no_layer_goes_round_the_others_through_the_public_api(uses):
    through_the_top = {
        name
        for names in uses.values()
        for name in names
        if name.split(".")[0] == "stormgen" and name.partition(".")[2].split(".")[0] not in LAYERS
    }
    assert through_the_top <= {"stormgen.__version__"}


def test_no_modules_import_each_other_in_a_cycle(graph):
    assert set(TopologicalSorter(graph).static_order()) == set(graph)


def test_the_references_share_no_code_with_what_they_check(graph):
    imported = {other for each in graph if layer_of(each) == "reference" for other in graph[each]}
    assert {*map(layer_of, imported)} == {"reference"}


@pytest.mark.parametrize(
    ("name", "owner"),
    [("lupa", "sandbox"), ("click", "cli"), ("rich", "cli"), ("print", "cli")],
)
def test_only_one_layer_uses(uses, name, owner):
    users = {each for each in uses if name in {used.split(".")[0] for used in uses[each]}}
    assert {*map(layer_of, users)} <= {owner}
