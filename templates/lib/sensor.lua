-- The physics sensor's attitude, corrected for the game's NaN.
--
-- Facing due east or west with the wings level, the angle about y is a quarter turn, and the game
-- often gives NaN for it. The other two angles then turn about one axis, and may be mere rounding.
require("vec3")
require("angle")

Sensor = {}

local LOCKED = 0.001 -- the cosine of an angle about y that counts as a quarter turn
local MOST_DISAGREEMENT = 0.002 -- between two correct measures of the nose's height

---The Euler angle about y, or in place of NaN a quarter turn. Right for an upright vehicle.
---@param aboutY number channel 5
---@param eastward number anything that is positive facing east and negative facing west
---@return number radians
function Sensor.aboutY(aboutY, eastward)
    if aboutY ~= aboutY then -- only NaN is unequal to itself
        aboutY = math.atan(eastward, 0)
    end
    return aboutY
end

---Euler angles that are correct at every heading, for `Euler.toLocal` or `Quat.fromEuler`.
---@param angles Vector channels 4 to 6
---@param compass number channel 17
---@param tilt number channel 15, or 0 to go by the angles alone
---@return Vector radians
function Sensor.angles(angles, compass, tilt)
    local aboutY = Sensor.aboutY(angles.y, -compass)
    local dive, climb = angles.x - angles.z * math.sin(aboutY), tilt * Angle.TURN
    local disagreement = math.abs(math.sin(dive) + math.sin(climb))
    if math.abs(math.cos(aboutY)) < LOCKED and climb ~= 0 and disagreement > MOST_DISAGREEMENT then
        return Vec3.new(-climb, -compass * Angle.TURN, 0)
    end
    local upsideDown = aboutY ~= angles.y and math.cos(dive) < 0
    return Vec3.new(angles.x, upsideDown and -aboutY or aboutY, angles.z)
end

---The corrected Euler angles of a physics sensor whose composite is the script's input.
---@return Vector radians
function Sensor.readAngles()
    return Sensor.angles(Vec3.read(4), input.getNumber(17), input.getNumber(15))
end

return Sensor
