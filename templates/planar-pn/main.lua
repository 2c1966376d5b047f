-- Proportional navigation in the plane, for boats and torpedoes:
-- turn a fixed number of times as fast as the line of sight to the target does.

require("angle")
require("scalar")

local TICKS_PER_SECOND = 60
local ABEAM = 0.25 -- turns off the nose

local NAVIGATION_CONSTANT = ${navigation_constant}
local WINDOW_TICKS = math.max(1, (${window} * TICKS_PER_SECOND + 0.5) // 1)
local MAX_TURN_RATE = ${max_turn_rate}
local CONE = ${cone} / 360
local RELOCK = ${relock}

local bearings = {} -- the line of sight on each tick of the window, newest first
local seeking = true

function onTick()
    local targetEast = ${read.target_x}
    local targetNorth = ${read.target_z}

    -- The bearing is taken from north, not from the nose, so our own turn is no part of its change.
    local bearing = Angle.bearing(targetEast - ${read.position_x}, targetNorth - ${read.position_z})
    local offNose = bearing - Angle.heading(${read.compass})

    -- A keypad that has not been set gives zeros.
    local hasTarget = targetEast ~= 0 or targetNorth ~= 0
    local locked = seeking and hasTarget and (offNose + CONE) % 1 <= 2 * CONE

    local turn = 0
    if locked then
        table.insert(bearings, 1, bearing)
        bearings[WINDOW_TICKS + 2] = nil
        local change = Angle.difference(bearing, bearings[#bearings])
        local radiansPerTick = change * Angle.TURN / math.max(1, #bearings - 1)
        local wanted = NAVIGATION_CONSTANT * TICKS_PER_SECOND * radiansPerTick
        turn = Scalar.clamp(wanted, -MAX_TURN_RATE, MAX_TURN_RATE)
    elseif bearings[1] then -- the lock has just dropped
        bearings = {}
        seeking = RELOCK
    end

    -- The line of sight to a target behind hardly turns, so it would never bring the nose round.
    local toTheRight = Angle.wrap(offNose)
    if RELOCK and hasTarget and (not locked or math.abs(toTheRight) > ABEAM) then
        turn = toTheRight > 0 and MAX_TURN_RATE or -MAX_TURN_RATE
    end

    ${write.turn}(turn)
    ${write.locked}(locked)
end
