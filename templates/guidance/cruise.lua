-- Level flight toward the target at a set altitude, until it is near enough to dive on.

local LOOKAHEAD = 400 -- metres ahead at which the rocket means to be back at its altitude
local CRUISE_GAIN = 2 -- rad/s for each radian off that course: gentle enough for the slowest rocket

local diving = false

local function groundRange(sight)
    return (sight.x ^ 2 + sight.z ^ 2) ^ 0.5
end

local function isCruising(sight)
    diving = diving or groundRange(sight) < ${dive_range}
    return not diving
end

local function holdAltitude(position, velocity, sight)
    local climb = (${cruise_altitude} - position.y) * groundRange(sight) / LOOKAHEAD
    return headFor(velocity, Vec3.new(sight.x, climb, sight.z), CRUISE_GAIN)
end
