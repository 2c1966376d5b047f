-- From the turn that the law asks for to the outputs. A positive turn about the rocket's y axis is
-- to the right, and one about its x axis is down.

local function toLocal(v)
    return Euler.toLocal(${read.euler}, v)
end

--% if drive == "fins"
-- How much the turn rate changes in a tick when a fin moves by 1. It differs twentyfold between
-- rockets and speeds, so it is measured in flight, and the gains are divided by it.
local authority = 0.3

local function newAxis()
    return {
        rate = 0, -- the last turn rate measured
        recent = 0, -- a fading mean of the fin's positions
        trim = 0, -- the integral term
    }
end

local yaw, pitch = newAxis(), newAxis()

-- The fin position that takes one axis from its turn `rate` to the `wanted` one.
local function steer(axis, wanted, rate)
    local gain = ${fin_gain} / authority

    -- Anti-windup: the integral is held to what it takes to trim out a crooked airframe.
    axis.trim = clamp(axis.trim + (wanted - rate) * gain / 40, -2, 2)

    -- What the fin did lately has not yet shown in the rocket's path. Counting it as done allows
    -- for the delay and the airframe's lags: the fin kicks at a change, then eases off.
    local fin = clamp((wanted - ${rate_damping} * rate) * gain + axis.trim - 9 * axis.recent, -1, 1)
    local step = fin - axis.recent
    axis.recent = axis.recent + step / 25

    -- Sizes alone are compared, so no delay can fool the estimate. A fin at rest teaches nothing.
    local misjudged = math.abs(step * (rate - axis.rate)) - authority * step ^ 2
    authority = clamp(authority + misjudged / (70 * step ^ 2 + 0.2), 0.1, 2)
    axis.rate = rate
    return fin
end

local function drive(turn, gain)
    turn = toLocal(turn)
    local rates = toLocal(${read.angular})
    ${write.yaw}(steer(yaw, turn.y * gain, rates.y * TURN))
    ${write.pitch}(steer(pitch, turn.x * gain, rates.x * TURN))
end
--% else
-- The limit keeps every output finite, even as a 32-bit number.
local function writeLimited(channel, value)
    --% if drive == "pid-blocks"
    ${write_number}(channel, clamp(value, -${max_rate}, ${max_rate}))
    --% else
    ${write_number}(channel, clamp(value, -1, 1))
    --% endif
end

local function writeTurn(yawChannel, pitchChannel, turn, gain)
    turn = toLocal(turn)
    writeLimited(yawChannel, turn.y * gain)
    writeLimited(pitchChannel, turn.x * gain)
end

--% if drive == "pid-blocks"
-- Set points and measured rates for two of the game's PID blocks, in radians a second.
local function drive(turn, gain)
    writeTurn(${outputs.yaw}, ${outputs.pitch}, turn, gain)
    writeTurn(${outputs.yaw_rate}, ${outputs.pitch_rate}, ${read.angular}, TURN)
end
--% else
-- No feedback: the turn rate, times the range, goes straight to the fins.
local function drive(turn, gain, sight)
    writeTurn(${outputs.yaw}, ${outputs.pitch}, turn, gain * Vec3.length(sight) * ${direct_gain})
end
--% endif
--% endif
--% if roll_damping

local function dampRoll()
    local rate = toLocal(${read.angular}).z * TURN
    ${write.roll}(clamp(-${roll_gain} * rate, -1, 1))
end
--% endif
