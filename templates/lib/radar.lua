-- From a radar's readings to the world. The radar must face the same way as the physics sensor.
require("euler")
require("angle")

Radar = {}

---The most by which a reading is off, in distance and angles together, as a share of the distance.
Radar.NOISE = 0.02

---The unit vector toward a contact, in the radar's own axes.
---@param azimuth number turns, positive right
---@param elevation number turns, positive up
---@return Vector
function Radar.direction(azimuth, elevation)
    local pointing = Vec3.new(-Angle.TURN * elevation, Angle.TURN * azimuth, 0)
    return Euler.toWorld(pointing, Vec3.new(0, 0, 1))
end

---Where in the world a contact is.
---@param position Vector of the radar
---@param angles Vector from `Sensor.angles`
---@param direction Vector from `Radar.direction`
---@param distance number metres
---@return Vector
function Radar.toWorld(position, angles, direction, distance)
    return Vec3.addScaled(position, Euler.toWorld(angles, direction), distance)
end

return Radar
