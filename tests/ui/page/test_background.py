import asyncio
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from groupsketch.core.errors import InputError, LimitError, UnavailableError
from groupsketch.ui.streaming import latest_of
from groupsketch.workflow.running.pools import Lanes, Pool, result_of
from groupsketch.workflow.running.worker import Limits, Worker
from tests.ui.page import jobs


@pytest.fixture(scope="module")
def worker():
    worker = Pool(1, Worker("job", stop_seconds=60))
    yield worker
    worker.close()


def news(stream):
    return (item for item in stream if item is not None)


def process_id(worker):
    [found] = news(worker.stream(os.getpid))
    return found


def finished(coroutine):
    """In a thread, since Playwright keeps an event loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def test_jobs_run_in_one_other_process_that_may_print(worker):
    first = process_id(worker)
    assert list(news(worker.stream(jobs.chatty, 3))) == [0, 1, 2]
    assert process_id(worker) == first != os.getpid()


def test_closing_a_stream_stops_its_job_and_nothing_of_it_reaches_the_next(worker, tmp_path):
    before, stream = process_id(worker), worker.stream(jobs.endless, tmp_path / "closed")
    assert next(news(stream)) == 0
    stream.close()
    assert (tmp_path / "closed").exists()
    assert process_id(worker) == before


def test_a_job_that_will_not_stop_loses_its_process():
    worker = Pool(1, Worker("job", stop_seconds=0))
    before, stream = process_id(worker), worker.stream(jobs.stuck)
    assert next(news(stream)) == "started"
    stream.close()
    assert process_id(worker) != before
    worker.close()


@pytest.mark.parametrize(
    ("job", "error", "words"),
    [(jobs.refused, InputError, "No such thing"), (jobs.dying, UnavailableError, "unexpectedly")],
)
def test_a_failure_comes_after_the_results_and_the_worker_goes_on(worker, job, error, words):
    stream = news(worker.stream(job))
    assert next(stream) == "started"
    with pytest.raises(error, match=words):
        next(stream)
    assert list(news(worker.stream(jobs.chatty, 1))) == [0]


@pytest.mark.parametrize(
    ("limits", "words"), [(Limits(seconds=0.1), "seconds"), (Limits(memory_bytes=1), "memory")]
)
def test_a_job_past_its_limits_is_ended_and_the_worker_goes_on(worker, limits, words):
    with pytest.raises(LimitError, match=words):
        list(worker.stream(jobs.stuck, limits=limits))
    assert worker.run(jobs.chatty, 2) == 1


def test_a_small_job_does_not_wait_for_a_costly_one(worker):
    slow = Pool(1, Worker("job", stop_seconds=0))
    lanes = Lanes(worker, slow)
    costly = lanes.stream(jobs.sized, True)
    assert next(news(costly)) == "started"
    assert result_of(lanes.stream(jobs.sized, False)) == process_id(worker)
    costly.close()


def test_a_slow_reader_skips_to_the_last_item_and_then_gets_the_error():
    seen, ended = [], threading.Event()

    def job():
        yield from range(100)
        ended.set()
        raise InputError("late")

    async def read():
        async for item in latest_of(job()):
            seen.append(item)
            ended.wait(60)

    with pytest.raises(InputError, match="late"):
        finished(read())
    assert seen[-1] == 99
    assert len(seen) <= 2


def test_leaving_a_stream_does_not_wait_for_the_job_but_closes_it():
    step_may_end, closed = threading.Event(), threading.Event()

    def job():
        try:
            while True:
                yield
                step_may_end.wait(60)
        finally:
            closed.set()

    async def leave():
        stream = latest_of(job())
        await anext(stream)
        await stream.aclose()

    finished(leave())
    assert not closed.is_set()
    step_may_end.set()
    assert closed.wait(60)
