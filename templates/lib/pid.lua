-- A PID controller with output limits and anti-windup. Gains are per second and not negative.
require("angle")
require("scalar")

Pid = {}

local TICKS_PER_SECOND = 60

---@class Pid
---@field kp number
---@field ki number
---@field kd number
---@field low number
---@field high number
---@field wrap number
---@field integral number
---@field previous number?

---A controller whose output stays from `low` to `high`.
---@param kp number
---@param ki number
---@param kd number
---@param low number
---@param high number
---@param wrap number? For an angle, one whole turn: it then goes the short way round.
---@return Pid
function Pid.new(kp, ki, kd, low, high, wrap)
    return {
        kp = kp,
        ki = ki,
        kd = kd,
        low = low,
        high = high,
        wrap = wrap or 0,
        integral = 0,
        previous = nil,
    }
end

---Forgets the past, as if the controller were new.
---@param pid Pid
function Pid.reset(pid)
    pid.integral = 0
    pid.previous = nil
end

local function shortWay(pid, change)
    if pid.wrap ~= 0 then
        return Angle.wrapTo(change, pid.wrap)
    end
    return change
end

---Runs one tick and returns the output. A term whose gain is a fixed 0 is left out of the script.
---@param pid Pid
---@param setpoint number
---@param process number
---@return number
function Pid.update(pid, setpoint, process)
    local offset = shortWay(pid, setpoint - process)
    local command = pid.kp * offset

    -- Anti-windup: the integral grows only until it and the proportional term reach a limit.
    if pid.ki ~= 0 then
        pid.integral = Scalar.clamp(
            pid.integral + offset * pid.ki / TICKS_PER_SECOND,
            math.min(pid.integral, pid.low - command),
            math.max(pid.integral, pid.high - command)
        )
        command = command + pid.integral
    end

    -- The derivative follows the process alone, so a new set point gives no kick.
    if pid.kd ~= 0 then
        local fall = shortWay(pid, (pid.previous or process) - process)
        command = command + pid.kd * TICKS_PER_SECOND * fall
        pid.previous = process
    end

    return Scalar.clamp(command, pid.low, pid.high)
end

return Pid
