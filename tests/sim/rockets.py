"""A player's own rocket script, with a knob for each mistake, and short flights for it."""

from stormgen.base.connections import Signal
from stormgen.base.wiring import Wiring
from stormgen.jobs.sim import prepare
from stormgen.project.project import Project
from stormgen.sim.engine.settings import Scenario
from tests.flights import conditions_for

ROCKET = """\
local get, set = input.getNumber, output.setNumber
local function cross(a, b, c, x, y, z) return b*z - c*y, c*x - a*z, a*y - b*x end

-- q v q*, with q = qz*qy*qx or, if `way` is -1, its conjugate
local function rotate(x, y, z)
  local a, b, c = get(4)/2, get(5)/2, get(6)/2
  local sa, sb, sc = math.sin(a), math.sin(b), math.sin(c)
  local ca, cb, cc = math.cos(a), math.cos(b), math.cos(c)
  local way, w = -1, ca*cb*cc + sa*sb*sc
  local i, j, k = way*(sa*cb*cc - ca*sb*sc), way*(ca*sb*cc + sa*cb*sc), way*(ca*cb*sc - sa*sb*cc)
  local tx, ty, tz = cross(i, j, k, 2*x, 2*y, 2*z)
  local ux, uy = cross(i, j, k, tx, ty, tz)
  return x + w*tx + ux, y + w*ty + uy
end

function onTick()
  local x, y, z = get(7) - get(1), get(8) - get(2), get(9) - get(3)
  if last then
    local scale = 5 * 60 / (x*x + y*y + z*z + 1)
    local wx, wy, wz = cross(last[1], last[2], last[3], x, y, z)
    local pitch, yaw = rotate(wx*scale, wy*scale, wz*scale)
    set(1, yaw) set(2, pitch)
    local pitch_rate, yaw_rate = rotate(get(10), get(11), get(12))
    set(3, yaw_rate * 2*math.pi) set(4, pitch_rate * 2*math.pi)
  end
  last = {x, y, z}
end
"""
BACKWARD = ROCKET.replace("way, w = -1", "way, w = 1")

NEAR = Scenario(
    motions=("still",),
    elevation=(20, 30),
    altitude=200,
    target_bearing=(-15, 15),
    target_distance=(400, 500),
    target_altitude=(300, 400),
    time_limit=4,
)
FINS = Wiring(outputs=(Signal("yaw", 1), Signal("pitch", 2)))


def own(folder, lua=ROCKET, **options):
    """The script saved as rocket.lua and made ready for short flights on one airframe."""
    path = folder / "rocket.lua"
    path.write_bytes(lua.encode())
    options = {"scenario": NEAR, "airframe": "trainer", "project": Project(folder)} | options
    return prepare(path, **options)


def drawn(scenario, airframe="mixed", shots=400):
    return conditions_for("airframe", scenario, airframe).draws(range(shots))


def fills(values, low, high):
    slack = (high - low) / 20
    return low <= values.min() < low + slack and high - slack < values.max() <= high


def rockets(scenario, airframe, shots, wanted=()):
    """Some shots on their rails, to step by hand."""
    conditions = conditions_for("airframe", scenario, airframe)
    return conditions.plant(conditions.draws(range(shots)), wanted)


def holding(yaw, pitch):
    """A script that holds the fins still."""
    return f"function onTick() output.setNumber(1, {yaw}) output.setNumber(2, {pitch}) end"
