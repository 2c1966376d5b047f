import pytest

from tests.linker.programs import KINDS, fault_in


@pytest.mark.parametrize("kind", KINDS)
def test_random_programs_do_what_their_judge_does(kind, tmp_path):
    for seed in range(60):
        assert not fault_in(kind, seed, tmp_path)
