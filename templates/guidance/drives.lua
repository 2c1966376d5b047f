-- The drives that learn nothing. A positive turn about the rocket's y axis is to the right, and
-- one about its x axis is down.

-- The limit keeps every output finite, even as a 32-bit number.
local function writeLimited(channel, value)
    --% if drive == "pid-blocks"
    ${write_number}(channel, clamp(value, -${max_rate}, ${max_rate}))
    --% else
    ${write_number}(channel, clamp(value, -${full_fin}, ${full_fin}))
    --% endif
end

--% if drive == "pid-blocks"
-- A measured rate has no `ahead`, and gets no help to turn around.
local function writeRates(yawChannel, pitchChannel, turn, gain, ahead)
    turn = Attitude.toLocal(turn)
    writeLimited(yawChannel, turn.y * gain + turnAround(turn.y, ahead))
    writeLimited(pitchChannel, turn.x * gain)
end

-- Set points and measured rates for two of the game's PID blocks, in radians a second.
local function drive(turn, gain, sight, velocity)
    writeRates(${outputs.yaw}, ${outputs.pitch}, turn, gain, aheadness(velocity, sight))
    writeRates(${outputs.yaw_rate}, ${outputs.pitch_rate}, ${read.angular}, TURN)
end
--% else
-- No feedback: the turn rate, times the range, goes straight to the fins.
local function drive(turn, gain, sight, velocity)
    turn = Attitude.toLocal(turn)
    local yaw = turn.y * gain + turnAround(turn.y, aheadness(velocity, sight))
    local scale = Vec3.length(sight) * ${direct_gain}
    writeLimited(${outputs.yaw}, yaw * scale)
    writeLimited(${outputs.pitch}, turn.x * gain * scale)
end
--% endif
