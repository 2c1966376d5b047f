"""A rigid body that the laws' forces move, worked out once a tick as the game does."""

from collections.abc import Callable

import numpy as np

from stormgen.base.game import GRAVITY
from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import DT, Array, clamp, length, level
from stormgen.sim.plants.rocket.body import RAIL, Body
from stormgen.sim.plants.rocket.parts import laws
from stormgen.sim.plants.rocket.parts.layout import FinSection, Layout
from stormgen.sim.plants.rocket.parts.shots import layouts_of, straight_flights

# A stall: under power, this far sideways to the air, and under this share of its top speed.
_STALL_COSINE = np.cos(np.radians(30))
_STALL_SPEED = 2 / 3

# Tail fins ring at up to some 10 rad/s, though they turn the rocket far more slowly than that.
_FULL_RATE = 10.0
_NO_FIN = FinSection(laws.ROCKET_FIN, 0, 0, 1)  # pads a rocket with fewer sections than another


class PartsBody(Body):
    """Forces are found at points on the long axis: one for each fin section and strip of hull.

    Arrays over those points have a row for each. Forces are in local axes, and are kept divided
    by the mass.
    """

    def __init__(self, draws: Draws, position: Array, axes: Array) -> None:
        super().__init__(draws, position, axes)
        layouts = layouts_of(draws)

        def each(value: Callable[[Layout], object]) -> Array:
            return np.ascontiguousarray(np.array([value(layout) for layout in layouts], float).T)

        mass = each(lambda layout: layout.mass)
        self._turn_ease = mass / each(lambda layout: layout.inertia)
        self.sensor_arm = each(lambda layout: layout.arm_of("sensor") or 0)
        self.radar_arm = each(lambda layout: layout.arm_of("radar") or layout.arms[-1])
        self.full_rate = np.full(draws.count, _FULL_RATE)
        self.full_command: Array = each(
            lambda layout: max(fin.law.full_input for fin in layout.fins)
        )

        burnt = laws.fuel_a_tick(each(lambda layout: layout.parts[0].width), draws["burn_rate"])
        self._thrust = laws.THRUST_A_FUEL * burnt / mass
        fuel = each(lambda layout: layout.fuel if draws.airframe.runs_out else np.inf)
        self.burnout = self.ignition + np.ceil(fuel / burnt)

        middle = each(lambda layout: layout.hull_arm)
        areas, arms = each(lambda layout: layout.strips[0]), each(lambda layout: layout.strips[1])
        hull_arms = middle + (arms - middle) * draws.whole("hull_spread")
        # Each strip takes its share of the two ends, whose forces have no arm across the axis.
        ends = areas * each(lambda layout: layout.front_area / layout.side_area)
        self._areas = np.array([areas, areas, ends]) / mass  # facing along each local axis
        self._skin_areas = (4 * areas + 2 * ends) / mass

        sections = max(len(layout.fins) for layout in layouts)

        def each_fin(value: Callable[[FinSection], float]) -> Array:
            return each(
                lambda layout: [*map(value, [*layout.fins, *[_NO_FIN] * sections])][:sections]
            )

        self._is_rocket_fin = each_fin(lambda fin: fin.law == laws.ROCKET_FIN) > 0
        factor = np.where(self._is_rocket_fin, draws["fin_factor"], 1)
        self._stiffness = each_fin(lambda fin: fin.stiffness) * factor / mass
        travel = each_fin(lambda fin: fin.law.travel or 0)
        travel = np.where(self._is_rocket_fin, draws.radians("fin_angle"), travel)
        self._travel = travel * each_fin(lambda fin: fin.sign)
        self._input_scale = self.full_command / each_fin(lambda fin: fin.law.full_input)
        self._plane_limit = each_fin(lambda fin: fin.law.plane_limit)
        self._section_limit = each_fin(lambda fin: fin.law.section_limit)
        self._arms = np.concatenate([hull_arms, each_fin(lambda fin: fin.arm)])

        self._wind = level(draws.angle("wind_bearing")) * draws["wind"]
        self._roll_drift = draws["roll_drift"]
        self._turn_kept = np.exp(-draws["turn_damping"] * DT)
        self._speed_damping = draws["speed_damping"]
        self.rail_left = np.full(draws.count, RAIL)  # m
        self.top_speed = straight_flights(draws)[0]
        self.stalled = np.zeros(draws.count, bool)

    def step(self, tick: int, commands: Array) -> None:
        thinning = laws.pressure(self.position[1])
        airflow = self.to_local(self.velocity - self._wind)
        burning = (tick >= self.ignition) & (tick < self.burnout)
        push, pitching, yawing = self._air_forces(airflow, thinning, commands)
        push[2] += self._thrust * thinning * burning
        push -= self.axes[:, 1] * GRAVITY

        # The physics engine damps first, and then adds what the forces give.
        turn_kept = (1 - laws.turn_damping(self.speed)) ** DT * self._turn_kept
        pitch_rate = self.rates[0] * turn_kept + pitching * self._turn_ease * DT
        yaw_rate = self.rates[1] * turn_kept + yawing * self._turn_ease * DT
        self.rates = np.array([pitch_rate, yaw_rate, self._roll_drift])
        airspeed = length(airflow)
        slow = airspeed < _STALL_SPEED * self.top_speed
        self.stalled = burning & slow & (airflow[2] < _STALL_COSINE * airspeed)
        if (held := self.rail_left > 0).any():  # the rail lets it slide forward, and nothing else
            along = np.maximum(push[2], -self.speed / DT) * (tick >= self.ignition)
            push = np.where(held, np.array([[0], [0], [1]]) * along, push)
            self.rates *= ~held
            self.stalled &= ~held
            self.rail_left = self.rail_left - self.speed * DT

        speed_kept = (1 - self._speed_damping * thinning) ** DT
        self.velocity = self.velocity * speed_kept + self.to_world(push) * DT
        self.speed = length(self.velocity)
        self.position = self.position + self.velocity * DT
        self.rotate()

    def _air_forces(
        self, airflow: Array, thinning: Array, commands: Array
    ) -> tuple[Array, Array, Array]:
        """The force of the hull and the fins together, and its pitching and yawing moments."""
        flows = np.empty((3, *self._arms.shape))  # each point's own velocity through the air
        flows[0] = airflow[0] + self.rates[1] * self._arms
        flows[1] = airflow[1] - self.rates[0] * self._arms
        flows[2] = airflow[2]
        speeds = length(flows) + 1e-9
        strips = len(self._skin_areas)
        hull = self._hull_forces(flows[:, :strips], speeds[:strips]) * thinning
        fins = self._fin_forces(flows[:, strips:], speeds[strips:], thinning, commands)
        forces = np.concatenate([hull, fins], axis=1)
        rows = np.concatenate([forces, forces[:2] * self._arms])
        # Added point by point, since numpy's own sum rounds differently for a single shot.
        total = sum(rows.swapaxes(0, 1), np.zeros(1))
        return total[:3], -total[4], total[3]

    def _hull_forces(self, flows: Array, speeds: Array) -> Array:
        """On each strip: the pressure and lift on its pairs of opposite faces, and its drag."""
        directions = flows / speeds
        cosines = abs(directions)
        lift = laws.hull_lift(speeds, cosines) * self.axes[:, 1, None]
        pressure = laws.hull_pressure(speeds, cosines) * np.sign(directions)
        drag = laws.skin_drag(speeds) * self._skin_areas
        return np.asarray((lift - pressure) * self._areas - directions * drag)

    def _fin_forces(self, flows: Array, speeds: Array, thinning: Array, commands: Array) -> Array:
        """On each section: each of its two planes pushes against the flow through it."""
        # For a right turn the tail must go left, and to lower the nose it must go up.
        sideways = np.array([commands[1], -commands[0]])[:, None]
        angles = clamp(sideways * self._input_scale) * self._travel
        sines, cosines = np.sin(angles), np.cos(angles)
        rocket_air = np.maximum(1 - self.position[1] / laws.TOP_OF_THE_AIR, 0)
        air = np.where(self._is_rocket_fin, rocket_air, thinning) * laws.excess(speeds)
        through = flows[:2] * cosines + flows[2] * sines
        normal = clamp(through * (-air * self._stiffness), self._plane_limit)
        backward = normal * sines
        forces = np.concatenate([normal * cosines, backward[:1] + backward[1:]])
        return np.asarray(forces / np.maximum(length(forces) / self._section_limit, 1))
