"""LifeBoatAPI's section markers: those for its simulator, and those round a require."""

import pytest

from tests.linker.loading import VALUED, logs, refusal

SIMULATOR = "---@section __LB_SIMULATOR_ONLY__"


@pytest.mark.parametrize(
    "text",
    [
        f'{SIMULATOR}\nrequire("sim") not Lua "$$x"\n---@endsection\nKEEP',
        "  --- @section __LB_SIMULATOR_ONLY__ \r\nx()\r\n\t--- @endsection \r\nKEEP",
        f"{SIMULATOR}\n---@section a\nx()\n---@endsection\ny()\n---@endsection\nKEEP",
        f"{SIMULATOR} 1 _SIM\nx()\n---@endsection\ny()\n---@endsection _SIM\nKEEP",
        f"---@section a 1 _A\n{SIMULATOR}\nx()\n---@endsection\nKEEP\n---@endsection _A\na = 1",
        f"{SIMULATOR}\n---@section open\n---@endsection\nKEEP\n{SIMULATOR}\nx()\n---@endsection",
        f"{SIMULATOR}\ns = [[\n---@endsection\n]] x()\n---@endsection\nKEEP",
        f"--[[\n{SIMULATOR}\n]]\nKEEP\n---@endsection",
        "---@endsection\n---@section\n---@section never_closed\nKEEP",
    ],
)
def test_simulator_sections_go_and_others_do_no_harm(load, text):
    assert logs(load({"main.lua": text.replace("KEEP", "debug.log(1)")})) == [1]


def test_a_simulator_section_must_end(load):
    error = refusal(load, {"main.lua": f"\n{SIMULATOR}\nfunction onTick() end"})
    assert (str(error.place), error.message) == (
        "main.lua:2",
        "this simulator-only section never ends",
    )


SPARE = "---@section spare\n{}\n---@endsection\n"


def test_a_require_goes_with_its_section(load):
    gone = SPARE.format('require("simulator") require("a") local b = require("b")')
    files = {"main.lua": gone + 'require("a") debug.log(require("b").n)', "a.lua": "debug.log(1)"}
    assert logs(load({**files, "b.lua": VALUED})) == [1, 5]
    error = refusal(load, {"main.lua": gone + "spare = 1"})
    assert str(error).startswith("main.lua:2: cannot find the module 'simulator'")


def test_a_section_is_mentioned_from_any_file_and_ends_in_its_own(load):
    files = {
        "main.lua": 'require("a")\ndebug.log(2)\nrequire("b")',
        "a.lua": SPARE.format("debug.log(1)") + "---@section open",
        "b.lua": "---@endsection\nspare = 1",
    }
    assert logs(load(files)) == [1, 2]
