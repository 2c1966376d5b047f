"""Worker processes: their results, and how they end."""

import os
import signal
import time

import psutil
import pytest

from stormgen.base.workers import Workers, parallel_map
from tests.projects import failure


def test_results_come_in_order_from_other_processes():
    results = list(parallel_map(lambda job: (job, os.getpid()), range(5), workers=2))
    assert [job for job, _ in results] == [0, 1, 2, 3, 4]
    assert os.getpid() not in {pid for _, pid in results}


def test_a_worker_that_dies_is_an_error():
    with Workers(2) as pool:
        assert "worker process ended" in failure(list, pool.map(os._exit, [1])).message


def test_an_interrupt_ends_busy_workers():
    with pytest.raises(KeyboardInterrupt), Workers(2) as pool:
        workers = list(pool._pool._processes)
        for _ in pool.map(time.sleep, [0, *[3600] * 5]):
            raise KeyboardInterrupt
    assert [psutil.pid_exists(pid) for pid in workers] == [False, False]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot hold a signal back")
def test_ctrl_c_does_not_break_into_a_worker_that_is_starting():
    with Workers(2) as pool:
        for worker in pool._pool._processes:
            os.kill(worker, signal.SIGINT)
        assert list(pool.map(abs, [-1, -2])) == [1, 2]
