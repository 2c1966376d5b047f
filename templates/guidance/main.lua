-- Steers a rocket at a target.
--
-- Lengths are in metres and time is in ticks, so a velocity is the change in a position from one
-- tick to the next. Turn rates alone are in radians a second. Vectors are in the world's axes
-- (x east, y up, z north) until they reach the fins.
local TICKS = 60 -- in a second
local TURN = 2 * math.pi -- radians
local TINY = 1e-9 -- keeps a divisor off zero

local function clamp(value, low, high)
    return math.max(low, math.min(high, value))
end

require("vec3")
require("euler")

--% if seeker != "radar"
local function readTarget()
    --% if coordinates == "keypad"
    -- The map's second coordinate, north, is the sensor's third.
    return Vec3.new(${read.target_east}, ${read.target_altitude}, ${read.target_north})
    --% else
    return ${read.target}
    --% endif
end

--% endif
--% set filtered = tracking_filter or coast or seeker != "coordinates" or law == "augmented-pn"
--% if filtered
require("tracker")
require("seeker")
--% endif
require("laws")
require("drives")
--% if cruise
require("cruise")
--% endif
--% if fuze or self_destruct
require("warhead")
--% endif

local lastPosition = Vec3.zero
--% if not filtered
local lastSight = Vec3.zero
--% endif
local launched = false
--% if launch == "signal" or fuze or self_destruct
local flightTicks = 0
--% endif
--% if fuze or self_destruct
local detonated = false
--% endif

function onTick()
    local position = ${read.position}
    local velocity = Vec3.sub(position, lastPosition)

    -- `sight` runs from the rocket to the target, and `relativeVelocity` is its change.
    --% if filtered
    Tracker.predict()
    Seeker.update(position, launched)
    local sight = Vec3.sub(Tracker.position, position)
    local relativeVelocity = Vec3.sub(Tracker.velocity, velocity)
    --% else
    local sight = Vec3.sub(readTarget(), position)
    local relativeVelocity = Vec3.sub(sight, lastSight)
    lastSight = sight
    --% endif

    -- A velocity takes two real positions. A sensor that has only just spawned, or has no power,
    -- reads all zeros, which makes the dot product zero. Once launched, the rocket stays so.
    --% if launch == "signal"
    launched = launched or Vec3.dot(position, lastPosition) > 0 and ${read.launch}
    --% else
    launched = launched
        or Vec3.dot(position, lastPosition) > 0 and Vec3.length(velocity) > ${launch_speed} / TICKS
    --% endif
    lastPosition = position
    --% if law == "beam-rider"
    if not launched then
        Beam.origin = position
    end
    --% endif
    --% if launch == "signal" or fuze or self_destruct
    if launched then
        flightTicks = flightTicks + 1
    end
    --% endif
    --% if roll_damping
    if launched then
        dampRoll()
    end
    --% endif

    --% if launch == "signal"
    local clear = flightTicks > ${steering_delay} * TICKS
    --% else
    local clear = launched
    --% endif
    --% if coast or seeker != "coordinates"
    if clear and Tracker.found then
    --% else
    if clear then
    --% endif
        local turn, gain = guide(position, velocity, sight, relativeVelocity)
        --% if cruise
        if isCruising(sight) then
            turn, gain = holdAltitude(position, velocity, sight)
        end
        --% endif
        drive(turn, gain, sight)
    end
    --% if fuze or self_destruct

    detonated = detonated or shouldDetonate(flightTicks, sight, relativeVelocity)
    ${write.detonate}(detonated)
    --% endif
end
