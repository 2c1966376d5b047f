"""Parameters that are text or lists."""

import pytest

from stormgen import spawn
from stormgen.project.project import Project
from tests.projects import at, failure, scale_project, write

MANIFEST = """\
reference = "reference.py:Sums"
[params.label]
type = "text"
default = "ALT"
[params.route]
type = "list"
items = "number"
columns = 2
min = -100
max = 100
default = [[1, -2]]
[params.names]
type = "list"
default = []
[outputs.bytes]
channel = 1
[outputs.north]
channel = 2
[outputs.names]
channel = 3
"""
MAIN = """\
-- ${label}
--[[ ${label} ]]
local seen = {}
seen[${label}] = true
function onTick()
    local label, bytes, north = ${label}, 0, 0
    for index = 1, #label do bytes = bytes + index * label:byte(index) end
    for _, point in ipairs(${route}) do north = north + point[2] end
    ${write.bytes}(seen[label] and bytes or -1)
    ${write.north}(north)
    ${write.names}(#${names})
end
"""
REFERENCE = """\
class Sums:
    def __init__(self, params):
        north = 0
        while params["route"]:
            north += params["route"].pop()[1]
        weighted = sum(index * byte for index, byte in enumerate(params["label"].encode(), 1))
        self.outputs = {"bytes": weighted, "north": north, "names": len(params["names"])}

    def tick(self, inputs):
        return self.outputs
"""
AWKWARD = '"]]\nerror()\r\n---@section x\n\\1 ${route} require("a")\0'


def project(root, settings=""):
    return scale_project(root, settings, MAIN, MANIFEST, REFERENCE)


@pytest.mark.parametrize("label", ["", "$$route", AWKWARD])
def test_text_stays_text_wherever_the_template_puts_it(tmp_path, label):
    outputs = spawn(project(tmp_path).script("s", {"label": label})).tick()
    assert outputs["bytes"] == sum(n * byte for n, byte in enumerate(label.encode(), 1))


@pytest.mark.parametrize("setting", [{"label": "高度"}, {"names": [["a", "高度"]]}])
def test_text_that_the_game_cannot_show_is_refused(tmp_path, setting):
    assert "non-ascii" in str(failure(spawn, project(tmp_path).script("s", setting)))


def test_a_list_is_a_table(tmp_path):
    settings = 'params = { route = [[0, 7], [1, -2.5]], names = ["a", 1, true, [2, "b"]] }'
    outputs = spawn(project(tmp_path, settings).script("s")).tick()
    assert (outputs["north"], outputs["names"]) == (4.5, 4)


def test_tunable_text_is_a_property(tmp_path):
    script = project(tmp_path, 'tunable = ["label"]').script("s")
    assert spawn(script, properties={"label": "A"}).tick()["bytes"] == 65


def test_a_placeholder_takes_a_list(tmp_path):
    settings = '[scripts.s]\nsource = "s.lua"\nparams = { stops = [[1, 2], ["$$a\\n", -4]] }'
    lua = 'stops = "$$stops" function onTick() output.setNumber(1, #stops[2][1] * stops[2][2]) end'
    write(tmp_path, {"stormgen.toml": f"{settings}\noutputs = {{ n = 1 }}", "s.lua": lua})
    assert spawn(Project(tmp_path).script("s")).tick()["n"] == -16


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("params.label = 7", 'put it in quotes: "7"'),
        ('params.label = ["a"]', 'must be text, not ["a"]'),
        ('params.route = "1,2"', "square brackets"),
        ("params.route = [1, 2]", "entry 1 of route must be a list of 2 values, not 1"),
        ("params.route = [[1, 2], [3]]", "entry 2 of route must be a list of 2"),
        ("params.route = [[1, 200]]", "from -100 to 100, not 200"),
        ('params.route = [[1, "2"]]', "must be a number"),
        ("params.names = [nan]", "not nan"),
        ("params.names = [{ a = 1 }]", "got a table"),
        ("params.names = [[[1]]]", "got a list"),
        ('tunable = ["route"]', "no property block holds a list"),
    ],
)
def test_a_bad_value_is_refused_at_its_line(tmp_path, setting, words):
    error = failure(lambda: project(tmp_path, setting).script("s"))
    assert at(error) == ("stormgen.toml", 3)
    assert words in str(error)
