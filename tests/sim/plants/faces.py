"""A second model of the force laws: one rocket, in world axes, face by face and fin by fin."""

import numpy as np
from scipy.spatial.transform import Rotation

X, Y, Z = np.eye(3)

# Blocks long, blocks wide, mass, and the area of its rocket fins or of each of four control fins.
SIZES = {
    "booster": (1, 1, 5, 0),
    "fuel": (1, 1, 5, 0),
    "fins": (1, 1, 5, 20),
    "control-fins": (1, 1, 9, 2),
    "battery": (2, 1, 10, 0),
    "microcontroller": (3, 1, 3, 0),
    "sensor": (1, 1, 1, 0),
    "warhead": (2, 1, 15, 0),
    "medium-booster": (4, 3, 20, 0),
    "medium-fins": (3, 3, 20, 120),
    "medium-warhead": (5, 3, 80, 0),
}


class FaceRocket:
    def __init__(self, names, burn_rate, travel):
        cells, self.fins, moment, self.mass, tail = set(), [], 0, 0, 0
        for name in names:
            long, wide, mass, area = SIZES[name.removeprefix("reversed-")]
            across = range(-(wide // 2), wide // 2 + 1)
            cells |= {(x, y, tail + z) for x in across for y in across for z in range(long)}
            middle = tail + (long - 1) / 2
            self.fins += [(name, middle, area)] * bool(area)
            self.mass, moment, tail = self.mass + mass, moment + mass * middle, tail + long
        self.centre = moment / self.mass
        normals = [sign * axis for axis in (X, Y, Z) for sign in (1, -1)]
        faces = [(cell, n) for cell in cells for n in normals if tuple(cell + n) not in cells]
        self.points = np.array([(cell + n / 2 - self.centre * Z) / 4 for cell, n in faces])
        self.normals = np.array([n for _, n in faces])
        width = max(SIZES[name.removeprefix("reversed-")][1] for name in names)
        self.inertia = self.mass * (tail**2 + width**2) / 16 / 12
        self.thrust = 60 * (int(400 * SIZES[names[0]][1] ** 2 * burn_rate) + 1)
        self.travel = travel

    def accelerations(self, turn, velocity, spin, altitude, wind, yaw, pitch):
        """Linear and angular, in the world, of a rocket that `turn` turns from north."""
        thin = (1 - 2.2414e-5 * altitude) ** 5.3595
        arms, normals = turn.apply(self.points), turn.apply(self.normals)
        flow = velocity - wind + np.cross(spin, arms)
        w = np.linalg.norm(flow, axis=1)
        s, q = np.maximum(w - 15, 0), (flow * normals).sum(axis=1) / w
        inward = np.where(
            q > 0,
            abs(q) ** 0.6 * (0.1 * s**2 + 0.05 * s),
            abs(q) ** 0.4 * (0.05 * s**2 + 0.025 * s),
        )
        lift = 0.25 * (1 - abs(q)) * np.maximum(normals[:, 1], 0) * np.minimum(s**2, 2500)
        skin = 6.9e-5 * s**2 * (1 + 8 * np.maximum(w - 50, 0))
        forces = (normals * (lift - inward)[:, None] - flow * (skin / w)[:, None]) * 0.0625 * thin
        force = forces.sum(axis=0) + turn.apply(Z) * self.thrust * thin - 10 * self.mass * Y
        torque = np.cross(arms, forces).sum(axis=0)
        for name, middle, area in self.fins:
            arm = turn.apply(Z * (middle - self.centre) / 4)
            flow = velocity - wind + np.cross(spin, arm)
            pushed = self._fin_force(name, area, turn, flow, altitude, thin, (yaw, pitch))
            force, torque = force + pushed, torque + np.cross(arm, pushed)
        return force / self.mass, torque / self.inertia

    def _fin_force(self, name, area, turn, flow, altitude, thin, commands):
        s, is_control = max(np.linalg.norm(flow) - 15, 0), "control" in name
        force = np.zeros(3)
        for command, hinge, normal in zip(commands, (Y, X), (X, Y), strict=True):
            angle = 0.25 * np.clip(command, -1, 1)
            if not is_control:
                angle = self.travel * np.clip(command / 10, -1, 1)
            angle *= 1 if name.startswith("reversed") else -1
            n = (turn * Rotation.from_rotvec(hinge * angle)).apply(normal)
            if is_control:
                size = flow @ n * 24 * area * min(3e-5 * self.mass, 0.2) * s * thin
                force -= 2 * n * np.clip(size, -5 * self.mass, 5 * self.mass)
            else:
                scale = min(3e-5 * self.mass, 0.01)
                force -= n * (flow @ n) * 10 * area * scale * s * (1 - altitude / 40000)
        return force * min(1, 80 * self.mass / (np.linalg.norm(force) + 1e-12))
