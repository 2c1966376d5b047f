-- The guidance law. `guide` says how the rocket's velocity should turn: at `turn` times `gain`, an
-- angular velocity in radians a second.

-- Several laws divide by the rocket's own speed toward a point. The real value would command no end
-- of turn with the point beside it, and the wrong way with it behind. So it counts as at least this.
local SLOWEST_APPROACH = 30 / TICKS

-- That speed, times the distance to `point`.
local function approach(velocity, point)
    return math.max(Vec3.dot(velocity, point), Vec3.length(point) * SLOWEST_APPROACH, TINY)
end

-- Turns the velocity toward `point`, at `rate` times the tangent of the angle between them.
local function headFor(velocity, point, rate)
    return Vec3.cross(velocity, point), rate / approach(velocity, point)
end

-- Ticks until the range is zero: exact on a collision course, and positive on any other.
local function timeToGo(sight, relativeVelocity)
    return Vec3.length(sight) / (Vec3.length(relativeVelocity) + TINY)
end

-- Positive unless the target is behind. The margin leaves out a rocket at rest, and a target that
-- was passed only a moment ago: 30 m, at 180 m/s.
local BEHIND_MARGIN = 90

local function aheadness(velocity, sight)
    return Vec3.dot(velocity, sight) + BEHIND_MARGIN
end

-- With the target exactly behind, left and right are equally good, so every law asks for no turn
-- at all. This is the yaw to add: half a turn a second, to whichever side the law leans, while
-- `ahead` is negative. It is the angle of the point (ahead, 0), and a zero keeps the sign of `lean`.
local function turnAround(lean, ahead)
    return math.atan(lean * 0, ahead)
end

--% if law == "pursuit"
-- Pure pursuit: fly at where the target is now.
local function guide(position, velocity, sight)
    return headFor(velocity, sight, ${heading_gain})
end
--% elif law == "constant-bearing"
-- Fly straight at the place where rocket and target will meet, which keeps the bearing constant.
local function guide(position, velocity, sight, relativeVelocity, targetVelocity)
    local meeting = Vec3.addScaled(sight, targetVelocity, timeToGo(sight, relativeVelocity))
    return headFor(velocity, meeting, ${heading_gain})
end
--% elif law == "beam-rider"
local Beam = { origin = Vec3.zero }

-- Stay on the line from the launch point through the target, by flying at a point further up it.
local function guide(position, velocity, sight, relativeVelocity, targetVelocity)
    local ticks = ${beam_lookahead} * TICKS
    local flown = Vec3.sub(position, Beam.origin)
    local beam = Vec3.add(flown, sight)
    local laterBeam = Vec3.addScaled(beam, targetVelocity, ticks)
    local reach = Vec3.length(Vec3.addScaled(flown, velocity, ticks))
    local point = Vec3.sub(Vec3.scale(laterBeam, reach / (Vec3.length(laterBeam) + TINY)), flown)
    return headFor(velocity, point, ${heading_gain})
end
--% elif law == "pure-pn"
-- Pure proportional navigation: turn N times as fast as the line of sight does.
local function guide(position, velocity, sight, relativeVelocity)
    local gain = ${navigation_constant} * TICKS / (Vec3.dot(sight, sight) + TINY)
    return Vec3.cross(sight, relativeVelocity), gain
end
--% elif law == "augmented-pn"
local HORIZON = 3 * TICKS -- a guess at the target's path any further ahead is mostly noise
local LONGEST_CORRECTION = 75 -- ticks: a weak rocket must start its turn early to finish it
local REACTION = 3 -- ticks: no correction is quicker, so the gain stays finite at the target

-- Augmented proportional navigation: remove the miss that would come of no more steering, given
-- the target's velocity and acceleration, N times as fast as the time runs out.
local function guide(position, velocity, sight, relativeVelocity, targetVelocity)
    local ticks = math.min(timeToGo(sight, relativeVelocity), HORIZON)
    local course = Vec3.addScaled(targetVelocity, track.acceleration, ${augmentation} / 2 * ticks)
    local meeting = Vec3.addScaled(sight, course, ticks)
    local correction = math.min(ticks, LONGEST_CORRECTION) + REACTION
    return headFor(velocity, meeting, ${navigation_constant} * TICKS / correction)
end
--% else
--% if law == "modified-pn"
local GRAVITY = 10 / TICKS ^ 2
local THRUST_SMOOTHING = 8 -- ticks: far from the map's origin, positions are too coarse for less

local lastSpeed, thrust = false, 0
--% endif

-- True proportional navigation: accelerate across the line of sight, at N times its turn rate times
-- the relative speed.
local function guide(position, velocity, sight, relativeVelocity)
    local range = Vec3.length(sight) + TINY
    local along = math.max(Vec3.dot(velocity, sight), range * SLOWEST_APPROACH) -- as in `approach`
    --% if law == "modified-pn"
    -- Modified: also cancel what gravity and the rocket's own change of speed do across that line.
    local speed = Vec3.length(velocity)
    thrust = thrust + (speed - (lastSpeed or speed) - thrust) / THRUST_SMOOTHING
    lastSpeed = speed
    local drift = Vec3.addScaled(Vec3.new(0, -GRAVITY, 0), velocity, thrust / (speed + TINY))
    local steering = Vec3.scale(relativeVelocity, ${navigation_constant} * Vec3.length(relativeVelocity))
    return Vec3.cross(sight, Vec3.addScaled(steering, drift, -range)), TICKS / range / along
    --% else
    local gain = ${navigation_constant} * TICKS * Vec3.length(relativeVelocity) / range / along
    return Vec3.cross(sight, relativeVelocity), gain
    --% endif
end
--% endif
