-- The rudder, for a boat of which nothing is known beforehand.
require("angle")
require("scalar")
require("motion")

local GAIN, LEAD, RADIUS = ${gain}, ${lead}, ${radius}

local HARD_TURN = 1 / 12 -- turns off course, beyond which the rudder is taken to be hard over
local MEASURED_TURN = 1 / 4 -- turns, over which the turning circle is measured
local GIVING_UP = 1 / 8 -- turns off course; with less, a near waypoint may still be reached
local ROOM = 0.5 -- turning circles of straight run to leave before the waypoint

local SWING = 0.3 -- a rudder that goes from this far on one side to this far on the other
local SWING_CUT = 0.7 -- leaves this share of the gain,
local RECOVERY = 1.001 -- which then grows by this factor on each tick

Helm = {}

local circleRadius, run, turned = 0, 0, 0
local makingRoom = false
local gainShare, side = 1, 1

---A waypoint inside the turning circle would be circled for ever, so the boat first runs straight.
local function watchCircle(offCourse, distance, step, turn)
    local abeam = math.abs(math.sin(offCourse * Angle.TURN))
    if makingRoom then
        makingRoom = distance < 2 * circleRadius * (abeam + ROOM)
    else
        makingRoom = math.abs(offCourse) > GIVING_UP
            and distance ^ 2 < circleRadius * (2 * distance * abeam - RADIUS)
    end

    run, turned = run + step, turned + turn
    local measured = math.abs(turned) > MEASURED_TURN
    if measured then
        circleRadius = run / math.abs(turned) / Angle.TURN
    end
    if measured or makingRoom or math.abs(offCourse) < HARD_TURN then
        run, turned = 0, 0
    end
end

---`offCourse` is in turns to the right. `step` and `turn` are those of `Motion.update`.
function Helm.rudder(offCourse, distance, step, turn)
    watchCircle(offCourse, distance, step, turn)
    local wanted = makingRoom and 0 or offCourse
    local rudder = Scalar.clamp(GAIN * gainShare * (wanted - LEAD * Motion.turnRate), -1, 1)

    -- A ship needs a gain that would shake a speedboat's rudder from stop to stop.
    if rudder * side < -SWING then
        side, gainShare = -side, gainShare * SWING_CUT
    end
    gainShare = math.min(1, gainShare * RECOVERY)
    return rudder
end
