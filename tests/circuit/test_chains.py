"""Exported microcontrollers, wired to one another by their nodes' labels."""

import numpy as np
import pytest

from tests.circuit.logic import Logic, load
from tests.circuit.test_flight import exported, to_nodes
from tests.flights import conditions_for
from tests.templates.poses import bearings

ALL = ("radar", "radar_found", "compass", "tilt_z", "yaw", "pitch")
ALL += tuple(f"{name}_x" for name in ("position", "euler", "velocity", "angular"))


def chain(folder, name, settings, plant):
    """Each tick's output nodes of a script that radar-tracker feeds, until the shot is over."""
    tracker, user = (
        Logic(load(exported(folder / each, each, changes)))
        for each, changes in (("radar-tracker", {}), (name, settings))
    )
    track, tick = {}, 0
    while not plant.over(tick).all():
        nodes = to_nodes(plant.read(tick))
        parts = {label: nodes[label] for label in ("Physics sensor", "Radar")}
        yield tick, user.tick(parts | track)
        track, tick = tracker.tick(parts), tick + 1


@pytest.mark.parametrize("motion", ["straight", "turning"])
def test_a_tracker_on_a_rocket_feeds_guidance_and_it_hits(tmp_path, motion):
    conditions = conditions_for("airframe", {"base": "crowd", "motions": [motion]})
    rocket = conditions.plant(conditions.draws([0]), ALL)
    for tick, outputs in chain(tmp_path, "guidance", {"target_age": 4}, rocket):
        fins = [outputs["Fins"].get(("number", channel), 0.0) for channel in (1, 2)]
        rocket.step(tick, dict(zip(("yaw", "pitch"), np.array(fins)[:, None], strict=True)))
    assert rocket.score.miss.item() <= 2.5


def test_a_tracker_on_a_deck_feeds_aim(tmp_path):
    conditions = conditions_for("lookout", {"time_limit": 5, "motions": ["straight"]})
    lookout, errors = conditions.plant(conditions.draws([0]), ALL), []
    for tick, outputs in chain(tmp_path, "aim", {"lead": 4, "target_age": 4}, lookout):
        sight = lookout._deck.to_local(lookout._target - lookout._deck.position)[:, 0]
        errors.append(abs([outputs["Yaw"], outputs["Pitch"]] - bearings(sight)).max())
        lookout.step(tick, dict.fromkeys(lookout.steering, np.zeros(1)))
    assert max(errors[180:]) < 0.001
