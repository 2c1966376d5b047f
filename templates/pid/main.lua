-- Drives a measured value to its set point.
require("pid")

local controller = Pid.new(${kp}, ${ki}, ${kd}, ${min_output}, ${max_output}, ${wrap})

function onTick()
    local setpoint = ${read.setpoint}
    local process = ${read.process}
    local command = Pid.update(controller, setpoint, process)
    --% if not always_on
    if not ${read.enable} then
        Pid.reset(controller)
        command = 0
    end
    --% endif
    ${write.output}(command)
end
