-- Angles that wrap. They are in turns, as the game's compass, radar and pivots are.
Angle = {}

---Radians in one turn.
Angle.TURN = 2 * math.pi

---The same angle, from -period / 2 up to period / 2. The period is 360 for degrees.
---@param angle number
---@param period number
---@return number
function Angle.wrapTo(angle, period)
    return (angle + period / 2) % period - period / 2
end

---The same angle, from -0.5 up to 0.5 turn.
---@param turns number
---@return number
function Angle.wrap(turns)
    return Angle.wrapTo(turns, 1)
end

---The short way round from `from` to `to`.
---@param to number
---@param from number
---@return number
function Angle.difference(to, from)
    return Angle.wrap(to - from)
end

---The direction of a step on the map, clockwise from north: east is 0.25.
---@param east number
---@param north number
---@return number
function Angle.bearing(east, north)
    return math.atan(east, north) / Angle.TURN
end

---A compass reading as a bearing. The game's compass counts the other way: east is -0.25.
---@param compass number
---@return number
function Angle.heading(compass)
    return -compass
end

return Angle
