import json
import signal
import subprocess
import sys
from pathlib import Path

import av
import pytest
from PIL import Image

from groupsketch import api
from groupsketch.core.saving.link import project_from_fragment
from groupsketch.workflow.refining import has_gpu
from groupsketch.workflow.running import runner
from tests.builders import ball_and_box

EXAMPLES = {example.name: example for example in api.examples()}
BASKETBALL, JELLYFISH = EXAMPLES["basketball"], EXAMPLES["jellyfish"]


def test_import_plan_refine_export(run):
    assert run("import", JELLYFISH.drawing_path, "-o", "a.json").code == 0
    planned = run("plan", "a.json", "--prompt", "It swims.", "--provider", "none", "-o", "b.json")
    assert planned.code == 0 and "not used" in planned.err
    refined = run(
        "refine",
        "b.json",
        "--clip",
        JELLYFISH.clip_path,
        "--steps",
        3,
        "--without",
        "context",
        "-o",
        "c.json",
    )
    assert refined.code == 0, refined.err
    saved = json.loads(Path("c.json").read_text())
    assert saved["shapes"] == json.loads(Path("b.json").read_text())["shapes"]
    assert saved["refinement"]["fields"] and saved["prompt"] == "It swims."
    assert run("export", "c.json", "-o", "d.mp4", "--size", 240).code == 0
    with av.open("d.mp4") as video:
        assert (video.streams.video[0].width, video.streams.video[0].height) == (240, 160)


def test_a_key_with_no_sentence_is_not_used(run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-unused")
    api.export(ball_and_box(frames=4).changed(groups=()), "still.json")
    assert run("animate", "still.json", "-o", "idle.json").code == 0
    assert api.load("idle.json").moves


@pytest.mark.parametrize(("flags", "is_sent"), [((), True), (("--clip", "missing.gif"), False)])
def test_the_remote_in_the_environment_gets_prompts_and_no_clips(run, monkeypatch, flags, is_sent):
    sent = []
    monkeypatch.setenv("GROUPSKETCH_REMOTE", "someone/sketch")
    monkeypatch.setattr(runner, "refine_remotely", lambda *call: sent.append(call) or ())
    run("refine", JELLYFISH.project_path, *flags, "-o", "out.json")
    assert bool(sent) == is_sent


def test_a_size_may_be_a_whole_frame(run):
    assert run("export", BASKETBALL.project_path, "-o", "f.png", "--size", "90x160").code == 0
    assert Image.open("f.png").size == (90, 160)


def test_one_frame_on_another_background(run):
    run("export", BASKETBALL.project_path, "-o", "f.png", "--frame", 9, "--background", "red")
    assert Image.open("f.png").convert("RGB").getpixel((0, 0)) == (255, 0, 0)


def test_evaluate_shows_the_still_beside_the_animation(run):
    flags = ("--no-refine", "--clip-model", "none", "--xclip-model", "none", "-o", "scores.json")
    result = run("evaluate", JELLYFISH.project_path, *flags)
    assert "still" in result.out and "coarse" in result.out
    assert "jellyfish" in Path("scores.json").read_text()


def test_a_link_holds_the_project(run):
    printed = run("link", BASKETBALL.project_path).out.strip()
    assert project_from_fragment(printed) == api.load(BASKETBALL.project_path)


def test_a_request_is_written_and_a_bad_reply_changes_nothing(run):
    asking = ("plan", BASKETBALL.drawing_path, "--prompt", "He scores.")
    assert run(*asking, "--request", "ask.txt").code == 0
    assert "He scores." in Path("ask.txt").read_text() and Image.open("ask.txt.png").width > 256
    Path("reply.txt").write_text("Sorry, I cannot see a picture.")
    assert run(*asking, "--reply", "reply.txt", "-o", "p.json").code == 1
    assert not Path("p.json").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ('<svg xmlns="http://www.w3.org/2000/svg"><path d="M0', "XML|cut short"),
        ("Dear diary", "not a"),
        ('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', "no shapes"),
        ('{"format": 99}', "newer"),
    ],
)
def test_bad_input_gets_one_line_and_the_old_output_stays(run, content, cause):
    Path("in.svg").write_text(content)
    Path("out.json").write_text("old")
    result = run("import", "in.svg", "-o", "out.json")
    assert result.code == 1 and result.err.count("\n") == 1
    assert any(word in result.err for word in cause.split("|")), result.err
    assert Path("out.json").read_text() == "old"


@pytest.mark.parametrize(
    "arguments",
    [
        ("export", "-o", "out.xyz"),
        ("export", "-o", "out.png", "--frame", 999),
        ("export", "-o", "out.png", "--size", "big"),
        ("export",),
        ("refine", "-o", "out.json", "--preset", "slow"),
        ("refine", "-o", "out.json", "--clip", "missing.gif"),
        ("plan", "-o", "out.json", "--provider", "openai"),
    ],
)
def test_bad_options_get_one_line_and_no_output(run, arguments):
    result = run(*arguments, BASKETBALL.project_path)
    assert result.code != 0 and result.err.count("\n") == 1, result.err
    assert not list(Path().iterdir())


def test_with_no_gpu_and_no_clip_refine_says_what_works(run):
    if has_gpu():
        pytest.skip("this machine has a GPU")
    result = run("refine", BASKETBALL.project_path, "-o", "out.json")
    assert result.code == 1 and "GPU" in result.err and "Give a clip" in result.err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_keeps_the_result_so_far(run, monkeypatch, number):
    from groupsketch.refine.trainer import Trainer

    def step_then_interrupt(*arguments, step=Trainer.step):
        result = step(*arguments)
        signal.raise_signal(number)
        return result

    monkeypatch.setattr(Trainer, "step", step_then_interrupt)
    options = ("--clip", JELLYFISH.clip_path, "--without", "context", "--state", "state.bin")
    result = run("refine", JELLYFISH.project_path, *options, "-o", "out.json")
    assert result.code == 0 and "Stopped" in result.err
    assert api.load("out.json").refinement is not None and Path("state.bin").exists()


def test_a_batch_goes_past_a_bad_file_and_a_rerun_skips_what_is_done(run):
    for folder in ("a", "b"):
        api.export(ball_and_box(frames=4), Path(folder, "toy.json"))
    Path("bad.svg").write_text("<svg")
    Path("prompts.txt").write_text("a/toy.json\tIt rolls.\r\n\r\nbad\tNothing.\n", "utf-8-sig")
    batch = ("animate", "a/toy.json", "bad.svg", "b/toy.json", "-o", "out", "--no-refine")
    batch += ("--format", "gif", "--size", 32, "--prompts", "prompts.txt", "--keep-project")
    batch += ("--provider", "none")

    first = run(*batch)
    assert first.code == 1 and "1 of 3 inputs failed" in first.err
    assert Image.open("out/a-toy.gif").n_frames == Image.open("out/b-toy.gif").n_frames == 4
    assert api.load("out/a-toy.project.json").prompt == "It rolls."
    assert run(*batch).err.count("Already done") == 2
    api.export(ball_and_box(frames=6), "b/toy.json")
    assert run(*batch).err.count("Already done") == 1
    assert Image.open("out/b-toy.gif").n_frames == 6
    Path("out/a-toy.project.json").unlink()
    assert run(*batch).err.count("Already done") == 1 and Path("out/a-toy.project.json").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        ("export", "p.json", "--format", "lottie", "-o", "p.json"),
        ("export", "d.svg", "-o", "./d.svg"),
        ("animate", "d.svg", "-o", "d.svg"),
        ("animate", "d.svg", "--format", "svg", "-o", "."),
        ("animate", "p.json", "--clip", "c.gif", "-o", "c.gif"),
        ("import", "d.svg", "--add", "p.json", "-o", "p.json"),
        ("plan", "d.svg", "--prompt", "It swims.", "--request", "d.svg"),
        ("refine", "p.json", "--clip", "c.gif", "--state", "p.json", "-o", "out.json"),
        ("evaluate", "p.json", "-o", "p.json"),
    ],
)
def test_no_output_replaces_an_input(run, arguments):
    files = {"p.json": "project_path", "d.svg": "drawing_path", "c.gif": "clip_path"}
    before = {Path(name): getattr(JELLYFISH, kind).read_bytes() for name, kind in files.items()}
    for path, content in before.items():
        path.write_bytes(content)
    result = run(*arguments)
    assert result.code == 1 and "is an input" in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_project_can_be_saved_over_itself(run):
    run("import", JELLYFISH.drawing_path, "-o", "p.json")
    assert run("plan", "p.json", "-o", "p.json").code == 0
    assert api.load("p.json").moves


def test_ctrl_c_before_the_first_step_writes_nothing_and_a_batch_says_what_is_left(
    run, monkeypatch
):
    monkeypatch.setattr(
        "groupsketch.workflow.refining.check", lambda *_: signal.raise_signal(signal.SIGINT)
    )
    options = ("--clip", JELLYFISH.clip_path, "--without", "context")
    assert run("refine", JELLYFISH.project_path, *options, "--state", "s", "-o", "p.json").code == 1
    batch = run("animate", JELLYFISH.project_path, BASKETBALL.project_path, *options, "-o", "out")
    assert batch.code == 1 and "1 of 2 inputs not begun" in batch.err
    assert not list(Path().iterdir())


def test_a_bare_drawing_is_animated_with_no_key_and_no_torch(tmp_path):
    output = tmp_path / "out.gif"
    command = ["-X", "importtime", "-m", "groupsketch", "animate", BASKETBALL.drawing_path]
    result = subprocess.run(
        [sys.executable, *command, "-o", output, "--size", "96"], capture_output=True, text=True
    )
    assert result.returncode == 0 and "Not refined" in result.stderr
    assert Image.open(output).n_frames > 24
    assert "| torch\n" not in result.stderr and "gradio" not in result.stderr
