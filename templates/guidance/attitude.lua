-- Which way the rocket lies.
--
-- Facing due east or west, the physics sensor gives NaN, the one number that is unequal to itself,
-- for the angle about y. That angle is then a quarter turn, and the velocity tells to which side.
require("euler")
require("sensor")

local Attitude = { velocity = Vec3.zero }

--% if seeker == "coordinates"
function Attitude.angles()
    local aboutY = Sensor.aboutY(${read.euler_y}, Attitude.velocity.x)
    return Vec3.new(${read.euler_x}, aboutY, ${read.euler_z})
end
--% else
local SURELY_MOVING = 10 / TICKS -- faster than a launcher sways

-- A radar needs the climb as well, which the other two angles may have lost.
function Attitude.angles()
    local angles, velocity = ${read.euler}, Attitude.velocity
    if angles.y ~= angles.y then
        local climb = math.atan(velocity.y, math.abs(velocity.x))
        return Vec3.new(-climb, math.atan(velocity.x, 0), 0)
    end
    return angles
end

-- On a launcher that faces due east or west, nothing says where the radar points.
function Attitude.isKnown()
    local aboutY = ${read.euler_y}
    return aboutY == aboutY or math.abs(Attitude.velocity.x) > SURELY_MOVING
end
--% endif

function Attitude.toLocal(v)
    return Euler.toLocal(Attitude.angles(), v)
end
