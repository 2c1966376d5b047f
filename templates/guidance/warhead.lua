-- When to detonate: never before a real launch, and never without a target.
--
-- Speed cannot tell a launch from a jolt or from a fast carrier, so the warhead waits for the
-- launch signal whatever starts the steering.
local Warhead = { fired = false }

local SAFE_DISTANCE = 20 -- from the place of the signal: a rocket that failed to light stays safe
--% if fuze
local FASTEST_PASS = 1800 / TICKS -- nothing in the game closes faster: the coordinates have jumped
local ROUNDING = 0.5 -- ticks: fire on the tick nearest to the right moment
--% endif

local launchPoint, ticksFlown, away, aimed = false, 0, false, false
--% if fuze

-- At several metres a tick, the rocket could cross the whole radius between two readings. So fire
-- on the predicted closest approach, as early as the signal needs to reach the warhead.
local function isPassing(sight, relativeVelocity)
    local speedSquared = Vec3.dot(relativeVelocity, relativeVelocity)
    local ticks = -Vec3.dot(sight, relativeVelocity) / (speedSquared + TINY)
    local miss = Vec3.length(Vec3.addScaled(sight, relativeVelocity, math.max(ticks, 0)))
    return speedSquared < FASTEST_PASS ^ 2 and ticks < ${fuze_lead} + ROUNDING and miss < ${fuze_radius}
end
--% endif

function Warhead.update(position, target, sight, relativeVelocity)
    launchPoint = launchPoint or ${read.launch} and position
    if launchPoint then
        ticksFlown = ticksFlown + 1
        away = away or Vec3.length(Vec3.sub(position, launchPoint)) > SAFE_DISTANCE
        -- All zeros is no target, even where the steering takes it for the map's origin.
        --% if tracking_filter or coast or seeker != "coordinates" or law == "augmented-pn"
        local hasTarget = Vec3.dot(target, target) > 0 and not Tracker.isStale(track)
        --% else
        local hasTarget = Vec3.dot(target, target) > 0
        --% endif
        --% if fuze
        local armed = away and ticksFlown > ${arming_delay} * TICKS
        if armed and hasTarget and isPassing(sight, relativeVelocity) then
            Warhead.fired = true
        end
        --% endif
        --% if self_destruct
        aimed = aimed or hasTarget -- one that has lost its target must still destroy itself
        if away and aimed and ticksFlown > ${self_destruct_time} * TICKS then
            Warhead.fired = true
        end
        --% endif
    end
end
