-- Steers a rocket at a target. Each tick the seeker says where the target is, the law says how
-- the rocket's path should turn, and the drive moves the fins to make it so.
--
-- Lengths are in metres and time is in ticks, so a velocity is the change in a position from one
-- tick to the next. Turn rates alone are in radians a second. Vectors are in the world's axes:
-- x east, y up, z north.
require("angle")
require("scalar")
require("vec3")

local TICKS = 60 -- in a second
local TURN = Angle.TURN
local TINY = 1e-9 -- keeps a divisor off zero
local clamp = Scalar.clamp

require("attitude")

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
local track = Tracker.new(Tracker.AGILE, TICKS)
require("seeker")
--% endif
require("laws")
--% if drive == "fins"
require("autopilot")
--% else
require("drives")
--% endif
--% if cruise
require("cruise")
--% endif
--% if roll_damping
require("roll")
--% endif
--% if fuze or self_destruct
require("warhead")
--% endif

local lastPosition = Vec3.zero
--% if not filtered
local lastSight = Vec3.zero
--% endif
local launched = false
--% if launch == "signal"
local flightTicks = 0
--% endif

local function isLaunch(velocity)
    --% if launch == "signal"
    return ${read.launch}
    --% else
    return Vec3.dot(velocity, velocity) > ${launch_speed} ^ 2 / TICKS ^ 2
    --% endif
end

-- The fins stay centred until the rocket is clear of its launcher and has a target.
local function maySteer()
    --% if launch == "signal"
    local clear = flightTicks > ${steering_delay} * TICKS
    --% else
    local clear = true
    --% endif
    --% if coast or seeker != "coordinates"
    return clear and track.found
    --% else
    return clear
    --% endif
end

function onTick()
    local position = ${read.position}
    local velocity = Vec3.sub(position, lastPosition)
    Attitude.velocity = velocity

    -- `sight` runs from the rocket to the target, and `relativeVelocity` is its change.
    --% if filtered
    local target, targetVelocity = Seeker.locate(position, launched)
    local sight = Vec3.sub(target, position)
    local relativeVelocity = Vec3.sub(targetVelocity, velocity)
    --% else
    local target = readTarget()
    local sight = Vec3.sub(target, position)
    local relativeVelocity = Vec3.sub(sight, lastSight)
    local targetVelocity = Vec3.add(relativeVelocity, velocity)
    lastSight = sight
    if ${target_age} ~= 0 then
        sight = Vec3.addScaled(sight, targetVelocity, ${target_age})
    end
    --% endif

    -- A velocity takes two real positions. A sensor that has only just spawned, or has no power,
    -- reads all zeros, which makes the dot product zero. Such a tick changes no output.
    local sensing = Vec3.dot(position, lastPosition) > 0
    if sensing and (launched or isLaunch(velocity)) then
        launched = true
        --% if launch == "signal"
        flightTicks = flightTicks + 1
        --% endif
        --% if roll_damping
        dampRoll()
        --% endif
        if maySteer() then
            local turn, gain = guide(position, velocity, sight, relativeVelocity, targetVelocity)
            --% if cruise
            if isCruising(sight) then
                turn, gain = holdAltitude(position, velocity, sight)
            end
            --% endif
            drive(turn, gain, sight, velocity)
        end
    end
    --% if law == "beam-rider"
    if not launched then
        Beam.origin = position
    end
    --% endif
    --% if fuze or self_destruct
    if sensing then
        Warhead.update(position, target, sight, relativeVelocity)
    end
    ${write.detonate}(Warhead.fired)
    --% endif
    lastPosition = position
end
