"""Every condition in a Python module, found from its syntax tree, and ways to run without one.

A condition is the test of an `if`, a `while` or a conditional expression, a comprehension's filter,
what `any` or `all` asks, or the comparison that a function returns. It is removed by making it
always true, and again by making it always false. If its `if` only refuses (it continues, breaks,
raises or returns nothing), then only false counts as removing it.

Each part of a condition is removed too: an operand of `and` or `or`, a link of `a < b < c`, and a
class of `isinstance(x, (A, B))`. So is each part of the sets of effects and values that conditions
ask about: an operand of `|`, and what `|=` adds.
"""

import ast
import gc
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from copy import deepcopy
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import NamedTuple


class Guard(NamedTuple):
    """A condition or a part of one. Removing it puts `rest` in the place of `node`."""

    node: ast.expr
    rest: ast.expr
    decides: bool  # removing it can only matter where `node` has this truth
    text: str


class Function:
    """A function or method of a loaded module, whose code can be swapped for a changed copy."""

    def __init__(self, module: ModuleType, tree: ast.FunctionDef, owner: str, live: FunctionType):
        self.module, self.tree, self._owner, self._live = module, tree, owner, live
        self.home = Path(module.__file__).stem
        self.name = ".".join(filter(None, (self.home, owner, tree.name)))
        self.guards = list(_guards(tree))

    def without(self, guard: Guard) -> AbstractContextManager[None]:
        return self.changed({guard.node: lambda _: guard.rest})

    @contextmanager
    def changed(self, changes: dict[ast.expr, Callable[[ast.expr], ast.expr]]) -> Iterator[None]:
        """For a while, run it with each of these nodes replaced by what its function gives."""
        twin = deepcopy(self.tree)
        wanted = {
            new: changes[old]
            for old, new in zip(ast.walk(self.tree), ast.walk(twin), strict=True)
            if old in changes
        }

        class Changer(ast.NodeTransformer):
            def visit(self, node):
                self.generic_visit(node)
                return ast.copy_location(wanted[node](node), node) if node in wanted else node

        tree = Changer().visit(twin)
        if self._owner:
            tree = ast.ClassDef(self._owner, [], [], [tree], [])
        code = compile(
            ast.fix_missing_locations(ast.Module([tree], [])), self.module.__file__, "exec"
        )
        for name in filter(None, (self._owner, self.tree.name)):
            code = next(c for c in code.co_consts if isinstance(c, CodeType) and c.co_name == name)
        original, self._live.__code__ = self._live.__code__, code
        try:
            yield
        finally:
            self._live.__code__ = original


def functions_in(modules: list[ModuleType]) -> list[Function]:
    live = {
        (each.__code__.co_filename, each.__code__.co_qualname): each
        for each in gc.get_objects()
        if isinstance(each, FunctionType)
    }
    found = []
    for module in modules:
        for outer in ast.parse(Path(module.__file__).read_bytes()).body:
            owner = outer.name if isinstance(outer, ast.ClassDef) else ""
            for tree in outer.body if owner else [outer]:
                if isinstance(tree, ast.FunctionDef):
                    name = f"{owner}.{tree.name}".lstrip(".")
                    found.append(Function(module, tree, owner, live[module.__file__, name]))
    return found


def _guards(function: ast.FunctionDef) -> Iterator[Guard]:
    ways: dict[ast.expr, tuple[bool, ...]] = {}  # the values that removing a guard leads toward
    for node in ast.walk(function):  # parents first
        for idle in _never_deciding(node):
            ways.update(dict.fromkeys(ast.walk(idle), ()))
        for test in _tests(node):
            toward = ways.setdefault(test, (False,) if _refuses(node) else (True, False))
            for value in toward:
                if not _falls_to_parts(test, value):
                    yield Guard(
                        test, ast.Constant(value), not value, f"`{ast.unparse(test)}` as {value}"
                    )
        toward = ways.get(node, (True, False))
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            ways.setdefault(node.operand, tuple(not value for value in toward))
        if isinstance(node, ast.BoolOp):
            ways.update(dict.fromkeys(node.values, toward))
        for value, part, rest in _parts(node):
            if value in toward:
                yield Guard(node, rest, not value, f"`{ast.unparse(part)}`")
        for whole, part, rest in _members(node) if toward else ():
            yield Guard(whole, rest, True, f"`{ast.unparse(part)}` in `{ast.unparse(node)}`")


def _never_deciding(node: ast.AST) -> list[ast.AST]:
    """Its parts that are assertions or types."""
    match node:
        case ast.Assert():
            return [node]
        case ast.Subscript(value=ast.Name(id="set" | "list" | "dict"), slice=kind):
            return [kind]
        case ast.Call(func=ast.Name(id="isinstance"), args=[_, kind]):
            return [kind]
    return [kind for name in ("annotation", "returns") if (kind := getattr(node, name, None))]


def _members(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr, ast.expr]]:
    """For a union: the node to replace, the part that goes, and what is left."""
    match node:
        case ast.BinOp(op=ast.BitOr(), left=left, right=right):
            yield node, left, right
            yield node, right, left
        case ast.AugAssign(op=ast.BitOr(), target=target, value=value):
            yield value, value, ast.parse(ast.unparse(target), mode="eval").body


def _tests(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.While(test=ast.Constant()):
            return []
        case ast.If(test=test) | ast.While(test=test) | ast.IfExp(test=test):
            return [test]
        case ast.match_case(guard=ast.expr() as test):
            return [test]
        case ast.comprehension(ifs=tests):
            return tests
        case ast.Call(func=ast.Name(id="any" | "all"), args=[ast.GeneratorExp(elt=test)]):
            return [test]
        case ast.Return(value=ast.Compare() | ast.UnaryOp(op=ast.Not()) as test):
            return [test]
        case ast.Return(value=ast.Call(func=ast.Name(id="bool" | "isinstance")) as test):
            return [test]
    return []


def _refuses(node: ast.AST) -> bool:
    match node:
        case ast.If(body=[ast.Continue() | ast.Break() | ast.Raise()], orelse=[]):
            return True
        case ast.If(body=[ast.Return(value=value)], orelse=[]):
            return value is None or ast.unparse(value) in ("None", "False", "[]")
    return False


def _falls_to_parts(test: ast.expr, value: bool) -> bool:
    """Whether making it this value only removes at once what its parts' guards remove singly."""
    return any(toward == value for toward, _, _ in _parts(test))


def _parts(node: ast.AST) -> Iterator[tuple[bool, ast.expr, ast.expr]]:
    """Each part, the value that the node leans toward without it, and what is left of the node."""
    match node:
        case ast.BoolOp(op=ast.Or(), values=[_, ast.Constant() | ast.Dict() | ast.List()]):
            return  # `x or 0` gives a default, and decides nothing
        case ast.BoolOp(op=op, values=values):
            for part in values:
                others = [each for each in values if each is not part]
                rest = ast.BoolOp(op, others) if others[1:] else others[0]
                yield isinstance(op, ast.And), part, rest
        case ast.Compare(left=left, ops=[first, second], comparators=[middle, right]):
            links = ast.Compare(left, [first], [middle]), ast.Compare(middle, [second], [right])
            yield True, *links
            yield True, *links[::-1]
        case ast.Call(func=ast.Name(id="isinstance") as func, args=[subject, kinds]):
            classes = [each for each in ast.walk(kinds) if isinstance(each, ast.Name)]
            for part in classes if isinstance(kinds, ast.Tuple | ast.BinOp) else ():
                others = ast.Tuple([each for each in classes if each is not part], ast.Load())
                yield False, *(ast.Call(func, [subject, each], []) for each in (part, others))
