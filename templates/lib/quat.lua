-- Rotations as unit quaternions: a vector part `v` and a real part `w`. Angles are in radians.
require("vec3")

Quat = {}

local TINY = 1e-9 -- keeps a divisor off zero

---@class Quaternion
---@field v Vector
---@field w number

---@param v Vector
---@param w number
---@return Quaternion
function Quat.new(v, w)
    return { v = v, w = w }
end

---A turn about a unit vector.
---@param axis Vector
---@param angle number radians
---@return Quaternion
function Quat.fromAxisAngle(axis, angle)
    return Quat.new(Vec3.scale(axis, math.sin(angle / 2)), math.cos(angle / 2))
end

---A turn about `rotation`, by its length. An angular velocity times a time is such a vector.
---@param rotation Vector radians
---@return Quaternion
function Quat.fromRotation(rotation)
    local angle = Vec3.length(rotation) + TINY
    return Quat.fromAxisAngle(Vec3.scale(rotation, 1 / angle), angle)
end

---The turn `b` followed by the turn `a`.
---@param a Quaternion
---@param b Quaternion
---@return Quaternion
function Quat.multiply(a, b)
    local v = Vec3.addScaled(Vec3.addScaled(Vec3.cross(a.v, b.v), a.v, b.w), b.v, a.w)
    return Quat.new(v, a.w * b.w - Vec3.dot(a.v, b.v))
end

---The opposite turn.
---@param q Quaternion
---@return Quaternion
function Quat.conjugate(q)
    return Quat.new(Vec3.scale(q.v, -1), q.w)
end

---A physics sensor's attitude, from its channels 4 to 6 as a vector.
---@param angles Vector from `Sensor.angles`
---@return Quaternion
function Quat.fromEuler(angles)
    local aboutX = Quat.fromAxisAngle(Vec3.new(1, 0, 0), angles.x)
    local aboutY = Quat.fromAxisAngle(Vec3.new(0, 1, 0), angles.y)
    local aboutZ = Quat.fromAxisAngle(Vec3.new(0, 0, 1), angles.z)
    return Quat.multiply(Quat.multiply(aboutZ, aboutY), aboutX)
end

---q v q*. With a sensor's attitude, this takes a vector from the sensor's axes to the world's.
---@param q Quaternion
---@param v Vector
---@return Vector
function Quat.toWorld(q, v)
    return Vec3.addScaled(v, Vec3.cross(q.v, Vec3.addScaled(Vec3.cross(q.v, v), v, q.w)), 2)
end

---q* v q: from the world's axes to the sensor's.
---@param q Quaternion
---@param v Vector
---@return Vector
function Quat.toLocal(q, v)
    return Quat.toWorld(Quat.conjugate(q), v)
end

return Quat
