"""What the tests of loaded programs share."""

import pytest

from stormgen.base.errors import StormgenError
from stormgen.sandbox import Sandbox

COUNTED = "loads = (loads or 0) + 1\n"
VALUED = COUNTED + "local M = {n = 5}\nreturn M -- no final newline"


def logs(source, ticks=2):
    sandbox = Sandbox(source)
    sandbox.tick(times=ticks)
    return sandbox.logs


def refusal(load, files, **options):
    with pytest.raises(StormgenError) as caught:
        load(files, **options)
    return caught.value
