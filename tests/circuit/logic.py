"""Runs a saved microcontroller as the game does. It is read by sw-mc-lib, not by stormgen."""

from itertools import combinations

import numpy as np
import sw_mc_lib
from sw_mc_lib.Types import NodeMode, SignalType

from stormgen.sandbox import Sandbox

EMPTY = {}  # a composite is a dict by ("number" or "boolean", channel); 0 where it has no entry


def load(path):
    """The microcontroller in a file, after checking that it fits its grid and has no overlap."""
    controller = sw_mc_lib.Microcontroller.from_xml(sw_mc_lib.parse(path.read_bytes().decode()))
    assert 1 <= controller.width <= 6 and 1 <= controller.length <= 6
    cells = []
    for node in controller.nodes:
        x, z = (node.input_position.x, node.input_position.z) if node.input_position else (0, 0)
        assert x < controller.width and z < controller.length
        cells.append((x, z, SignalType.Number if node.type == SignalType.Boolean else node.type))
    assert len(set(cells)) == len(cells)

    boxes = {}
    for block in (*controller.components, *controller.nodes):
        x, y = (block.position.x, block.position.y) if block.position else (0, 0)
        boxes[block.component_id] = x, y, y + getattr(block, "height", 0.5)
    assert len(boxes) == len(controller.components) + len(controller.nodes)
    for (x, bottom, top), (other_x, other_bottom, other_top) in combinations(boxes.values(), 2):
        assert abs(x - other_x) >= 1 or bottom >= other_top or other_bottom >= top
    for block in (*controller.components, *controller.nodes):
        wires = [*vars(block).values(), *getattr(block, "channel_inputs", {}).values()]
        for wire in wires:
            if isinstance(wire, sw_mc_lib.Input):
                assert boxes[wire.component_id][0] + 1 <= boxes[block.component_id][0]
    return controller


def blocks_of(controller, kind):
    return [block for block in controller.components if block.type.name.startswith(kind)]


def properties_of(controller):
    values = {block.name: block.value_property for block in blocks_of(controller, "Property")}
    return {
        label: float(value.text) if hasattr(value, "text") else value
        for label, value in values.items()
        if not label.startswith("stormgen")
    }


def gains_of(pid):
    settings = pid.proportional_property, pid.integral_property, pid.derivative_property
    return tuple(float(setting.text) for setting in settings)


class Logic:
    """Each tick, every block works from what the others gave on the tick before."""

    def __init__(self, controller):
        self._controller = controller
        (lua,) = blocks_of(controller, "LuaScript")
        self._sandbox = Sandbox(lua.script_property, properties_of(controller))
        self._values = {}
        self._pids = {}

    def tick(self, inputs):
        """Takes and gives values by node label. What it gives is for the next tick."""
        nodes = self._controller.nodes
        for node in nodes:
            if node.mode == NodeMode.Input and node.label in inputs:
                self._values[node.component_id] = inputs[node.label]
        self._values = {
            block.component_id: self._run(block) for block in self._controller.components
        }
        return {
            node.label: self._get(node.input, EMPTY if node.type == SignalType.Composite else 0)
            for node in nodes
            if node.mode == NodeMode.Output
        }

    def _get(self, wire, unwired=0):
        return self._values.get(wire.component_id, unwired) if wire else unwired

    def _run(self, block):
        name = block.type.name
        kind = "boolean" if name.endswith("Boolean") else "number"
        if name.startswith("CompositeRead"):
            signal = self._get(block.composite_signal_input, EMPTY)
            return signal.get((kind, block.channel_property), 0)
        if name.startswith("CompositeWrite"):
            return self._get(block.composite_signal_input, EMPTY) | {
                (kind, block.start_channel_property + at): self._get(
                    block.channel_inputs.get(at + 1)
                )
                for at in range(block.channel_count_property)
            }
        if name == "LuaScript":
            signal = self._get(block.data_input, EMPTY)
            numbers, booleans = self._sandbox.tick(
                *([signal.get((of, at), 0) for at in range(1, 33)] for of in ("number", "boolean"))
            )
            return {
                (of, at): value
                for of, values in (("number", numbers), ("boolean", booleans))
                for at, value in enumerate(values, 1)
            }
        if name == "PIDController":
            return self._pid(block)
        if name == "Add":
            return self._get(block.a_input) + self._get(block.b_input)
        if name == "OR":
            return bool(self._get(block.a_input) or self._get(block.b_input))
        if name == "ConstantNumber":
            return float(block.value_property.text)
        assert name == "ConstantOn" or name.startswith("Property")
        return True

    def _pid(self, block):
        if not self._get(block.active_input):
            self._pids.pop(block.component_id, None)
            return 0
        error = np.float32(
            self._get(block.setpoint_input) - self._get(block.process_variable_input)
        )
        total, last = self._pids.get(block.component_id, (0, error))
        self._pids[block.component_id] = total + error, error
        kp, ki, kd = gains_of(block)
        return float(kp * error + ki * (total + error) + kd * (error - last))
