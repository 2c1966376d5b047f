"""The mocked game: Lua 5.3 with the game's globals and nothing else. The only user of lupa."""

from stormgen.sandbox.batch import SandboxBatch
from stormgen.sandbox.records import Call
from stormgen.sandbox.runtime import RunawayError, ScriptError
from stormgen.sandbox.single import Sandbox
from stormgen.sandbox.syntax import check_syntax

__all__ = ["Call", "RunawayError", "Sandbox", "SandboxBatch", "ScriptError", "check_syntax"]
