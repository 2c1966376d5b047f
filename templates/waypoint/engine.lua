-- The throttle, for a boat that may have no brakes.
require("scalar")
require("motion")

local TICKS_PER_SECOND = 60
local THROTTLE_GAIN = 0.35 -- for each m/s too slow; more makes a speedboat's throttle pulse

local LEAST_MEASURED_SPEED = 2 -- m/s; below it, a current would spoil the measurement
local MEASURED_SLOWING = 0.7 -- a coast is measured until this share of the speed is left
local COAST_MARGIN = 1.5
local MOST_STRETCH = 3 -- times the braking time that was set

local SET_BRAKING_TIME = math.max(1, ${braking_time})

Engine = {}

local brakingTime = SET_BRAKING_TIME
local startSpeed, coasted = 0, 0

---A boat that is seen to coast far is slowed sooner from then on.
local function watchCoasting(driven)
    coasted = coasted + Motion.speed / TICKS_PER_SECOND
    local measured = startSpeed > LEAST_MEASURED_SPEED
        and Motion.speed < MEASURED_SLOWING * startSpeed
    if measured and not driven then
        local needed = COAST_MARGIN * coasted / (startSpeed - Motion.speed)
        brakingTime = Scalar.clamp(needed, brakingTime, MOST_STRETCH * SET_BRAKING_TIME)
    end
    if measured or driven then
        startSpeed, coasted = Motion.speed, 0
    end
end

---`toRun` is the distance after which the boat must be slow.
function Engine.throttle(toRun)
    local tooSlow = ${creep_speed} + toRun / brakingTime - Motion.speed
    watchCoasting(tooSlow > 0)
    return Scalar.clamp(tooSlow * THROTTLE_GAIN, ${min_throttle}, ${max_throttle})
end
