-- Plain numbers.
Scalar = {}

---`value`, kept from `low` to `high`.
---@param value number
---@param low number
---@param high number
---@return number
function Scalar.clamp(value, low, high)
    return math.max(low, math.min(high, value))
end

return Scalar
