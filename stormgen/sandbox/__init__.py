"""The mocked game: Lua 5.3 with the game's globals and nothing else. The only user of lupa."""

from stormgen.sandbox.batch import SandboxBatch
from stormgen.sandbox.records import Call, Fault
from stormgen.sandbox.runtime import RunawayError, ScriptError, check_syntax
from stormgen.sandbox.single import Sandbox

__all__ = [
    "Call",
    "Fault",
    "RunawayError",
    "Sandbox",
    "SandboxBatch",
    "ScriptError",
    "check_syntax",
]
