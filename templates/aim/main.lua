-- Points two pivots at a place in the world, from a vehicle that moves and rolls.
--
-- Angles are in turns from the vehicle's nose, positive right and up. The pitch pivot rides on the
-- yaw pivot. Local axes are the physics sensor's: x right, y up, z forward.
--% set looks_ahead = lead or target_age or drive == "speed"
require("angle")
require("quat")
require("scalar")
require("sensor")

local TICKS = 60 -- in a second

-- A limit that is the pivot's whole travel is left out of the script.
local YAW_IS_LIMITED = ${min_yaw} ~= -0.5 or ${max_yaw} ~= 0.5
local PITCH_IS_LIMITED = ${min_pitch} > -0.25 or ${max_pitch} < 0.25

-- The nearest angles that the pivots can reach. Yaw is wrapped about the middle of its travel, so
-- a target outside it draws the pivot to the nearer end.
local function withinTravel(yaw, pitch)
    if YAW_IS_LIMITED then
        local middle = (${min_yaw} + ${max_yaw}) / 2
        yaw = Scalar.clamp(middle + Angle.difference(yaw, middle), ${min_yaw}, ${max_yaw})
    end
    if PITCH_IS_LIMITED then
        pitch = Scalar.clamp(pitch, ${min_pitch}, ${max_pitch})
    end
    return yaw, pitch
end

--% if looks_ahead
-- `sight` as the vehicle will see it after so many seconds, if all motions keep on.
local function later(sight, attitude, seconds)
    --% if target_age
    sight = Vec3.addScaled(sight, ${read.target_velocity}, ${target_age} / TICKS)
    --% endif
    local velocity = Vec3.sub(${read.target_velocity}, Quat.toWorld(attitude, ${read.velocity}))
    local turn = Quat.fromRotation(Vec3.scale(${read.angular}, Angle.TURN * seconds))
    return Quat.toLocal(turn, Vec3.addScaled(sight, velocity, seconds))
end

--% endif
-- The pivots' angles for a target, so many seconds from now.
local function anglesTo(target, seconds)
    local attitude = Quat.fromEuler(Sensor.angles(${read.euler}, ${read.compass}, ${read.tilt_z}))
    local sight = Vec3.sub(target, ${read.position})
    --% if looks_ahead
    sight = later(sight, attitude, seconds)
    --% endif
    sight = Quat.toLocal(attitude, sight)
    if ${offset_right} ~= 0 or ${offset_up} ~= 0 or ${offset_forward} ~= 0 then
        sight = Vec3.sub(sight, Vec3.new(${offset_right}, ${offset_up}, ${offset_forward}))
    end
    local level = (sight.x ^ 2 + sight.z ^ 2) ^ 0.5
    return withinTravel(math.atan(sight.x, sight.z) / Angle.TURN, math.atan(sight.y, level) / Angle.TURN)
end

--% if drive == "speed"
-- The command for a pivot that reports `angle`, and should be at `wanted`, then a tick later at
-- `following`. Its report is as late as the sensor's, so the lead is taken off again. Only a pivot
-- that `turnsFreely` goes the short way round: for another, that way may be barred.
local function speedFor(angle, wanted, following, turnsFreely)
    local step = turnsFreely and Angle.difference(following, wanted) or following - wanted
    local gap = wanted - step * ${lead} - angle
    gap = turnsFreely and Angle.wrap(gap) or gap
    return Scalar.clamp((${speed_gain} * gap + step * TICKS) / ${full_speed}, -1, 1)
end

--% endif
local yaw, pitch = withinTravel(0, 0)

function onTick()
    local target = ${read.target}
    --% if drive == "speed"
    local nextYaw, nextPitch = yaw, pitch
    --% endif
    if Vec3.dot(target, target) > 0 then -- all zeros is no target, and the pivots stay
        yaw, pitch = anglesTo(target, ${lead} / TICKS)
        --% if drive == "speed"
        nextYaw, nextPitch = anglesTo(target, (${lead} + 1) / TICKS)
        --% endif
    end
    --% if drive == "speed"
    ${write.yaw_speed}(speedFor(${read.pivot_yaw}, yaw, nextYaw, not YAW_IS_LIMITED))
    ${write.pitch_speed}(speedFor(${read.pivot_pitch}, pitch, nextPitch, false))
    --% endif
    ${write.yaw}(yaw * ${output_scale})
    ${write.pitch}(pitch * ${output_scale})
end
