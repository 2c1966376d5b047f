"""When the guidance template detonates, and above all when it does not."""

import pytest

from tests.templates.guidance import EAST, NORTH, START, Rocket, script

FAR = START + 3000 * NORTH + 500 * EAST
ZEROS = 0 * NORTH


@pytest.fixture(
    params=[("guidance", "speed"), ("guidance", "signal"), ("true-pn", "speed")], ids=str
)
def rocket(request):
    """With both options, and a fuze that is live at once."""
    name, launch = request.param
    options = {"fuze": True, "arming_delay": 0, "self_destruct": True, "self_destruct_time": 2}
    return Rocket(name, launch=launch, **options)


def fuze_ticks(aside, **settings):
    """The ticks on which the fuze is on, for a closest approach on tick 100 of the flight."""
    rocket = Rocket(fuze=True, **settings)
    rocket.tick(target=START + 800 * NORTH + aside * EAST)
    return [tick for tick in range(1, 130) if rocket.tick(8 * NORTH, launch=True)["detonate"]]


def test_the_fuze_fires_early_by_its_lead_and_stays_on():
    assert fuze_ticks(4, fuze_lead=4, fuze_radius=5) == [*range(96, 130)]
    assert fuze_ticks(0, fuze_lead=0)[0] == 100


def test_the_fuze_ignores_a_pass_beyond_the_blast_and_one_before_it_is_armed():
    assert fuze_ticks(2.2)
    assert fuze_ticks(2.3) == fuze_ticks(0, arming_delay=1.8) == []


def test_it_destroys_itself_after_a_real_launch_even_once_the_target_is_lost(rocket):
    rocket.tick(3 * NORTH, 2, target=FAR, launch=True)
    assert not rocket.tick(3 * NORTH, 119, target=ZEROS, launch=False)["detonate"]
    assert rocket.tick(3 * NORTH)["detonate"]


def test_a_jolt_of_the_launcher_is_no_launch(rocket):
    rocket.tick(times=5, target=FAR)
    rocket.tick(30 * NORTH)
    assert not rocket.tick(times=200)["detonate"]


def test_a_fast_carrier_is_no_launch_even_if_it_passes_through_the_target(rocket):
    assert not rocket.tick(2 * NORTH, 300, target=START + 400 * NORTH)["detonate"]


def test_a_rocket_that_fails_to_light_stays_safe(rocket):
    assert not rocket.tick(times=200, target=START + NORTH, launch=True)["detonate"]


def test_without_a_target_it_never_detonates_even_at_the_origin(rocket):
    rocket.position = -301 * NORTH
    assert not rocket.tick(3 * NORTH, 200, launch=True)["detonate"]


@pytest.mark.parametrize("lost", [("position",), ("target",), ("position", "target")], ids=str)
@pytest.mark.parametrize("ticks", [1, 3])
def test_a_loss_of_power_is_no_pass(rocket, lost, ticks):
    rocket.position = 1000 * NORTH
    target = 500 * NORTH  # between the rocket and the origin
    rocket.tick(-3 * NORTH, 30, target=target, launch=True)
    rocket.tick(-3 * NORTH, ticks, **dict.fromkeys(lost, ZEROS))
    assert not rocket.tick(-3 * NORTH, 30, target=target)["detonate"]


def test_coordinates_that_jump_across_the_rocket_are_no_pass(rocket):
    rocket.tick(3 * NORTH, 30, target=START + 2000 * NORTH, launch=True)
    assert not rocket.tick(3 * NORTH, 30, target=START + 1000 * NORTH)["detonate"]


def test_the_fuze_does_not_fire_on_a_track_that_has_gone_stale():
    rocket = Rocket(fuze=True)
    rocket.tick(3 * NORTH, 2, target=START + 600 * NORTH, launch=True)
    assert not rocket.tick(3 * NORTH, 250, target=ZEROS)["detonate"]


@pytest.mark.parametrize("option", ["fuze", "self_destruct"])
def test_the_build_says_that_the_launch_signal_is_needed(option):
    by_speed = script(**{option: True})
    assert "launch" in [signal.name for signal in by_speed.wiring.inputs]
    assert any("need the launch signal" in note for note in by_speed.notes)
    assert not script(**{option: True}, launch="signal").notes
