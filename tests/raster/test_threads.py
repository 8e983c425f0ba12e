import threading

import pytest
import torch

from groupsketch.raster import threads


@pytest.fixture(params=["torch's pool", "plain threads"], autouse=True)
def two_threads(request, monkeypatch):
    if request.param == "plain threads":
        monkeypatch.setattr(threads, "_start_openmp_team", None)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 2)


def test_each_number_is_worked_once_and_two_at_a_time():
    both, seen = threading.Barrier(2, timeout=60), []
    threads.for_each(lambda index: (both.wait(), seen.append(index)), 6)
    assert sorted(seen) == list(range(6))


@pytest.mark.parametrize("error", [MemoryError, KeyboardInterrupt])
def test_an_error_reaches_the_caller(error):
    def work(index):
        if index == 3:
            raise error

    with pytest.raises(error):
        threads.for_each(work, 6)
