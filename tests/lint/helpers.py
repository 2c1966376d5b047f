from stormgen.base.connections import Property
from stormgen.base.source import Source
from stormgen.base.wiring import Wiring
from stormgen.lint import lint_script, read_for_faults
from stormgen.lint.finding import unsilenced
from stormgen.project.script import Script


def source_of(text):
    return Source.of(text if isinstance(text, bytes) else text.encode(), "a.lua")


def read(text, labels=()):
    """What is found without running."""
    source = text if isinstance(text, Source) else source_of(text)
    return unsilenced(read_for_faults(source, labels), source)


def run(text, **properties):
    wiring = Wiring(properties=tuple(Property(*each) for each in properties.items()))
    return lint_script(Script("a", source_of(text), wiring))


def brief(findings):
    return [(each.severity, each.rule, each.place.line) for each in findings]


def in_rare_branch(code):
    """`code` on line 2, in a branch of onTick that no run reaches."""
    return f"function onTick() if math.sin(input.getNumber(1)) > 2 then\n{code}\nend end"
