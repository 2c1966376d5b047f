"""Which reading is the target: given coordinates, a radar contact, or one and then the other."""

import math

from stormgen.reference.geometry import Attitude, Vector
from stormgen.reference.guidance.tracker import Tracker
from stormgen.reference.guidance.units import STEP, Named

_RADAR_NOISE = 0.02  # of the distance; forgiven before a contact is held against the gate


def given_target(params: Named, inputs: Named) -> Vector:
    if params["coordinates"] == "keypad":
        return Vector(inputs["target_east"], inputs["target_altitude"], inputs["target_north"])
    return Vector(inputs["target_x"], inputs["target_y"], inputs["target_z"])


class Seeker:
    """Feeds a tracker."""

    def __init__(self, params: Named) -> None:
        self.tracker = Tracker()
        self._params = params
        self._last_given = Vector()
        self._on_radar = False

    def target(self) -> tuple[Vector, Vector, Vector]:
        """Its position, velocity and acceleration now, which given coordinates may lag."""
        given = self._params["seeker"] != "radar" and not self._on_radar
        return self.tracker.ahead(self._params["target_age"] * STEP if given else 0)

    def update(
        self, inputs: Named, position: Vector, attitude: Attitude | None, launched: bool
    ) -> None:
        """Take in one tick. Without an `attitude`, the radar's contacts cannot be placed."""
        params, tracker = self._params, self.tracker
        tracker.predict()

        if params["seeker"] == "radar":
            contact = self._contact(inputs, position, attitude, locked=launched and tracker.found)
            if contact is not None:
                tracker.correct(contact)
            return

        near = tracker.found and abs(tracker.position - position) < params["handover_range"]
        if params["seeker"] == "handover" and near:
            contact = self._contact(inputs, position, attitude, locked=True)
            if contact is not None:
                (tracker.correct if self._on_radar else tracker.rebase)(contact)
                self._on_radar = True
        if tracker.stale:
            self._on_radar = False
        if not self._on_radar:
            self._use_given(given_target(params, inputs))

    def _use_given(self, fix: Vector) -> None:
        held = abs(fix - self._last_given) == 0 and not self.tracker.stale
        lost = self._params["coast"] and abs(fix) == 0
        self._last_given = fix
        if not (held or lost):
            self.tracker.correct(fix)

    def _contact(
        self, inputs: Named, position: Vector, attitude: Attitude | None, *, locked: bool
    ) -> Vector | None:
        """The fresh contact nearest to the track if `locked`, or else nearest to the nose."""
        if attitude is None:
            return None
        found = inputs["radar_found"]
        candidates = []
        for slot, present in enumerate(found if isinstance(found, tuple) else (found,)):
            distance, azimuth, elevation, age = inputs["radar"][4 * slot : 4 * slot + 4]
            if not present or age >= 1:
                continue
            right, up = azimuth * math.tau, elevation * math.tau
            level = math.cos(up)
            pointing = Vector(level * math.sin(right), math.sin(up), level * math.cos(right))
            point = position + attitude.to_world(pointing * distance)
            offset = abs(point - self.tracker.position) - distance * _RADAR_NOISE
            if not locked:
                candidates.append((-pointing.z, slot, point))
            elif offset < self._params["radar_gate"] + self.tracker.age:
                candidates.append((offset, slot, point))
        return min(candidates)[2] if candidates else None
