-- How the boat moves over the ground, from the change in its position and heading.
require("angle")

local TICKS_PER_SECOND = 60
local LONGEST_STEP = 5 -- m in a tick; a longer one is a sensor that has just been switched on

-- Each is smoothed over this many ticks, since positions are coarse far from the map's middle.
local SPEED_TICKS, DRIFT_TICKS, TURN_TICKS = 15, 30, 10

Motion = {
    speed = 0, -- m/s, ahead
    drift = 0, -- m/s, to the right
    turnRate = 0, -- turns a second, to the right
}

local lastEast, lastNorth, lastHeading = 1e9, 0, 0

---Takes one tick's readings, and returns the metres run and the turns turned in it.
function Motion.update(east, north, heading)
    local stepEast, stepNorth = east - lastEast, north - lastNorth
    local step = (stepEast ^ 2 + stepNorth ^ 2) ^ 0.5
    local turn = Angle.difference(heading, lastHeading)
    lastEast, lastNorth, lastHeading = east, north, heading
    if step > LONGEST_STEP then
        return 0, 0
    end

    local slip = (Angle.bearing(stepEast, stepNorth) - heading) * Angle.TURN
    local overGround = step * TICKS_PER_SECOND
    Motion.speed = Motion.speed + (overGround * math.cos(slip) - Motion.speed) / SPEED_TICKS
    Motion.drift = Motion.drift + (overGround * math.sin(slip) - Motion.drift) / DRIFT_TICKS
    Motion.turnRate = Motion.turnRate + (turn * TICKS_PER_SECOND - Motion.turnRate) / TURN_TICKS
    return step, turn
end
