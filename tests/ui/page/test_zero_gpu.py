"""A Space on loopback: real forks and pickles, a tiny random model, and our own scheduler."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import closing
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from groupsketch.core.errors import UnavailableError
from groupsketch.workflow.refining import RefineOptions
from groupsketch.workflow.running.remote import refine_remotely
from tests.builders import ball_and_box

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="ZeroGPU runs on Linux")

PROJECT = ball_and_box(frames=12, prompt="A ball rolls.")
SHORT, LONG = (RefineOptions(steps=steps, frames=2) for steps in (3, 20_000))


@pytest.fixture(scope="module")
def running(stand_in, tmp_path_factory):
    space = SimpleNamespace(quota=120, refusal=0, calls=[], released=threading.Event())

    def scheduler(path, *_):
        route, query = urlsplit(path).path, dict(parse_qsl(urlsplit(path).query))
        space.calls.append((route, query))
        if route == "/release":
            space.released.set()
        if route != "/schedule":
            return 200, "{}"
        if space.refusal:
            return space.refusal, "{}"
        if int(query["durationSeconds"]) > space.quota:
            return 429, json.dumps({"left": space.quota, "wait": 3600})
        return 200, json.dumps(
            {"idle": False, "nvidiaIndex": 0, "nvidiaUUID": "", "allowToken": ""}
        )

    model = tmp_path_factory.mktemp("model")
    environment = os.environ | {
        "SPACE_ID": "someone/sketch",
        "SPACES_ZERO_GPU": "true",
        "SPACES_ZERO_DEVICE_API_URL": stand_in(scheduler),
        "GROUPSKETCH_VIDEO_MODEL": str(model),
        "ZEROGPU_PROC_SELF_CGROUP_PATH": str(model / "cgroup"),
        "HF_HUB_OFFLINE": "1",
        "OMP_NUM_THREADS": "1",
    }
    (model / "cgroup").write_text("0::/space\n")
    command = [sys.executable, "-m", "tests.ui.page.space", str(model)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            greeting = next(line for line in process.stdout if "is running at" in line)
            space.address, space.pid = greeting.split()[-1], process.pid
            assert space.calls == [("/startup-report", {})]
            yield space
        finally:
            process.terminate()


@pytest.fixture
def space(running):
    running.quota, running.refusal = 120, 0
    running.calls.clear()
    running.released.clear()
    return running


def asked(space, route):
    return [query for called, query in space.calls if called == route]


def until_a_result(reports):
    return next(report for report in reports if report.project.refinement)


def test_a_refinement_is_one_forked_quick_call_and_two_fit_a_visitors_day(space):
    *_, last = refine_remotely(PROJECT, SHORT, space.address)
    assert (last.done, last.step) == (True, 3)
    assert last.project.refinement.settings["preset"] == "quick"
    [call], [worker] = asked(space, "/schedule"), asked(space, "/allow")
    assert int(call["durationSeconds"]) <= 120 / 2
    assert int(worker["pid"]) != space.pid


def test_a_cancel_gives_the_gpu_back(space):
    with closing(refine_remotely(PROJECT, LONG, space.address)) as reports:
        until_a_result(reports)
    # Left alone, the run would last its 52 seconds.
    assert space.released.wait(20)
    assert asked(space, "/release")[0]["fail"] == "false"


def test_a_killed_worker_leaves_a_result_to_go_on_from(space):
    reports = refine_remotely(PROJECT, LONG, space.address)
    kept = until_a_result(reports).project
    os.kill(int(asked(space, "/allow")[0]["pid"]), signal.SIGKILL)
    with pytest.raises(UnavailableError, match="Refine more"):
        list(reports)
    *_, last = refine_remotely(kept, SHORT.changed(resume=True), space.address)
    assert last.done
    assert last.project.refinement != kept.refinement


def test_a_spent_quota_says_what_still_works(space):
    space.quota = 10
    with pytest.raises(UnavailableError, match=r"used up.*clip"):
        list(refine_remotely(PROJECT, SHORT, space.address))


@pytest.mark.parametrize(("status", "words"), [(503, "No GPU came free"), (401, "Reload it")])
def test_each_refusal_of_the_platform_has_its_own_next_step(space, status, words):
    space.refusal = status
    with pytest.raises(UnavailableError, match=words):
        list(refine_remotely(PROJECT, SHORT, space.address))


def test_a_refusal_costs_no_gpu_time(space):
    with pytest.raises(UnavailableError, match="needs a prompt"):
        list(refine_remotely(PROJECT.changed(prompt=""), SHORT, space.address))
    assert not space.calls


def test_a_refusal_inside_the_call_keeps_its_words(space):
    with pytest.raises(UnavailableError, match="no mps device"):
        list(refine_remotely(PROJECT, SHORT.changed(device="mps"), space.address))
    assert asked(space, "/allow")


def test_the_start_leaves_dinov2s_weights_for_the_cpu_to_load(stand_in, tmp_path):
    cached = tmp_path / "hub" / "models--facebook--dinov2-small"
    snapshot = cached / "snapshots" / ("0" * 40)
    (cached / "refs").mkdir(parents=True)
    (cached / "refs" / "main").write_text(snapshot.name)
    (tmp_path / "cgroup").write_text("0::/space\n")
    environment = os.environ | {
        "SPACE_ID": "someone/sketch",
        "SPACES_ZERO_GPU": "true",
        "SPACES_ZERO_DEVICE_API_URL": stand_in(lambda *_: (200, "{}")),
        "ZEROGPU_PROC_SELF_CGROUP_PATH": str(tmp_path / "cgroup"),
        "ZEROGPU_OFFLOAD_DIR": str(tmp_path / "offload"),
        "ZEROGPU_MMAP_AUTOPRUNE_PATTERN": str(snapshot / "*"),
        "GROUPSKETCH_VIDEO_MODEL": str(tmp_path / "model"),
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": "1",
    }
    command = [sys.executable, "-m", "tests.ui.page.space_start", tmp_path / "model", snapshot]
    started = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert started.returncode == 0, started.stderr
    assert int(started.stdout.split("packed")[-1]) > 0
    assert (snapshot / "model.safetensors").is_file()
