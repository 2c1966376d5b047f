-- Drives a control surface, which stops at 1, against the roll rate.

local function dampRoll()
    local rate = Attitude.toLocal(${read.angular}).z * TURN
    ${write.roll}(clamp(-${roll_gain} * rate, -1, 1))
end
