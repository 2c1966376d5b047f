"""A drawn value depends on the seed, the shot's number and its own name, and on nothing else."""

from typing import Annotated

import numpy as np

from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.settings import AirframeSettings, ScenarioSettings, Span, Within


class Extended(AirframeSettings, frozen=True, kw_only=True):
    unused: Annotated[Span, Within(0, 1)] = (0, 1)


def draws(shots, airframe=AirframeSettings, seed=0):
    return Draws(ScenarioSettings(), airframe(), seed, shots)


def test_another_key_or_other_shots_change_no_value():
    extended = draws([7, 3], Extended)
    assert extended["unused"].tolist() != extended["sensor_delay_share"].tolist()
    assert extended["wait"].tolist() == draws(range(9))["wait"][[7, 3]].tolist()
    assert extended["wait"].tolist() != draws([7, 3], seed=1)["wait"].tolist()


def test_names_are_independent_and_noise_does_not_repeat():
    many = draws(range(2000))
    assert abs(np.corrcoef(many.share("a"), many.share("b"))[0, 1]) < 0.06
    noise = draws([0]).noise("a")
    stream = np.concatenate([noise.take(3) for _ in range(700)])
    assert len(np.unique(stream)) == 2100 and abs(stream.mean()) < 0.05
    assert -1 <= stream.min() < -0.99 and 0.99 < stream.max() <= 1
