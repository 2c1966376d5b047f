-- Vectors in three dimensions. No function changes its arguments.
Vec3 = {}

---In the world x is east, y up and z north. On a vehicle they are right, up and forward.
---@class Vector
---@field x number
---@field y number
---@field z number

---@param x number
---@param y number
---@param z number
---@return Vector
function Vec3.new(x, y, z)
    return { x = x, y = y, z = z }
end

Vec3.zero = Vec3.new(0, 0, 0)

---The number inputs on `channel` and the two after it.
---@param channel integer
---@return Vector
function Vec3.read(channel)
    return Vec3.new(input.getNumber(channel), input.getNumber(channel + 1), input.getNumber(channel + 2))
end

---a + b * k. Sums, differences and multiples all go through here, so a script holds it once.
---@param a Vector
---@param b Vector
---@param k number
---@return Vector
function Vec3.addScaled(a, b, k)
    return Vec3.new(a.x + b.x * k, a.y + b.y * k, a.z + b.z * k)
end

---a + b.
---@param a Vector
---@param b Vector
---@return Vector
function Vec3.add(a, b)
    return Vec3.addScaled(a, b, 1)
end

---a - b.
---@param a Vector
---@param b Vector
---@return Vector
function Vec3.sub(a, b)
    return Vec3.addScaled(a, b, -1)
end

---v * k.
---@param v Vector
---@param k number
---@return Vector
function Vec3.scale(v, k)
    return Vec3.addScaled(Vec3.zero, v, k)
end

---The product of both lengths and the cosine of the angle between.
---@param a Vector
---@param b Vector
---@return number
function Vec3.dot(a, b)
    return a.x * b.x + a.y * b.y + a.z * b.z
end

---At right angles to both: x cross y is z.
---@param a Vector
---@param b Vector
---@return Vector
function Vec3.cross(a, b)
    return Vec3.new(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
end

---@param v Vector
---@return number
function Vec3.length(v)
    return Vec3.dot(v, v) ^ 0.5
end

---How far apart two places are.
---@param a Vector
---@param b Vector
---@return number
function Vec3.distance(a, b)
    return Vec3.length(Vec3.sub(a, b))
end

---`v`, shortened if it is longer than `most`, which must be positive.
---@param v Vector
---@param most number
---@return Vector
function Vec3.limit(v, most)
    return Vec3.scale(v, most / math.max(Vec3.length(v), most))
end

return Vec3
