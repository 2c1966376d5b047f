-- Proportional navigation in the plane, for boats and torpedoes:
-- turn a fixed number of times as fast as the line of sight to the target does.

local TICKS_PER_SECOND = 60
local TURN = 2 * math.pi -- radians; angles are kept in turns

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
    local bearing = math.atan(targetEast - ${read.position_x}, targetNorth - ${read.position_z}) / TURN
    -- The compass counts turns to the left, and bearings go to the right.
    local offNose = bearing + ${read.compass}

    -- A keypad that has not been set gives zeros.
    local locked = seeking
        and (targetEast ~= 0 or targetNorth ~= 0)
        and (offNose + CONE) % 1 <= 2 * CONE

    local turn = 0
    if locked then
        table.insert(bearings, 1, bearing)
        bearings[WINDOW_TICKS + 2] = nil
        local change = (bearing - bearings[#bearings] + 0.5) % 1 - 0.5
        local radiansPerTick = change * TURN / math.max(1, #bearings - 1)
        local wanted = NAVIGATION_CONSTANT * TICKS_PER_SECOND * radiansPerTick
        turn = math.max(-MAX_TURN_RATE, math.min(MAX_TURN_RATE, wanted))
    elseif bearings[1] then -- the lock has just dropped
        bearings = {}
        seeking = RELOCK
    end

    ${write.turn}(turn)
    ${write.locked}(locked)
end
