-- Between world and local axes, straight from a physics sensor's Euler angles: the same results as
-- Quat.toLocal and Quat.toWorld with Quat.fromEuler(angles), in fewer characters.
-- `angles` holds the sensor's channels 4 to 6, in radians.
require("vec3")

Euler = {}

-- Undoes a turn about the z axis, then relabels the axes so that the next call undoes one about y,
-- and the one after that about x. Three calls bring the labels back to where they were.
local function unturn(v, angle)
    local cos, sin = math.cos(angle), math.sin(angle)
    return Vec3.new(v.z, v.x * cos + v.y * sin, v.y * cos - v.x * sin)
end

-- The inverse of `unturn`.
local function turn(v, angle)
    local cos, sin = math.cos(angle), math.sin(angle)
    return Vec3.new(v.y * cos - v.z * sin, v.z * cos + v.y * sin, v.x)
end

---From the world's axes to the sensor's.
---@param angles Vector from `Sensor.angles`
---@param v Vector
---@return Vector
function Euler.toLocal(angles, v)
    return unturn(unturn(unturn(v, angles.z), angles.y), angles.x)
end

---From the sensor's axes to the world's.
---@param angles Vector from `Sensor.angles`
---@param v Vector
---@return Vector
function Euler.toWorld(angles, v)
    return turn(turn(turn(v, angles.x), angles.y), angles.z)
end

---The sensor's right (x) and up (y) axes, in the world's. Where several vectors need only those
---two local parts, a dot product with each is quicker than `toLocal`.
---@param angles Vector from `Sensor.angles`
---@return Vector right
---@return Vector up
function Euler.rightAndUp(angles)
    local cosX, sinX = math.cos(angles.x), math.sin(angles.x)
    local cosY, sinY = math.cos(angles.y), math.sin(angles.y)
    local cosZ, sinZ = math.cos(angles.z), math.sin(angles.z)
    return Vec3.new(cosZ * cosY, sinZ * cosY, -sinY),
        Vec3.new(cosZ * sinY * sinX - sinZ * cosX, sinZ * sinY * sinX + cosZ * cosX, cosY * sinX)
end

return Euler
