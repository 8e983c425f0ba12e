"""From files to the table, with tiny random models in the real ones' layout."""

import json
import subprocess
import sys

import pytest
import torch

from benchmarks.known_motion import bent, film
from groupsketch.core.errors import InputError, UnavailableError
from groupsketch.core.saving.project_file import project_to_json
from groupsketch.evaluation.scenes import scene_paths
from groupsketch.guidance import devices
from groupsketch.workflow import evaluating
from groupsketch.workflow.evaluating import ABLATIONS, EvaluateOptions, RefineOptions, evaluate
from tests.builders import ball_and_box, with_refinement
from tests.refine.teachers import tiny_dinov2

PROJECT = ball_and_box(prompt="a ball rolls", frames=12)


def save(path, project):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(project_to_json(project))
    return path


def lifted(project):
    """Refined so that everything is 8 units higher after frame 0."""
    return with_refinement(project, [(0, 0), *[(0, -8)] * (project.frames - 1)])


def report_of(*inputs, **options):
    defaults = {"refine": None, "clip_model": None, "xclip_model": None}
    *_, last = evaluate(inputs, EvaluateOptions(**defaults | options))
    return last.report


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    from transformers import CLIPConfig, CLIPModel, CLIPTokenizer, XCLIPConfig, XCLIPModel

    folder = tmp_path_factory.mktemp("scorers")
    letters = [letter + end for letter in "abcdefghijklmnopqrstuvwxyz" for end in ("", "</w>")]
    words = {word: n for n, word in enumerate([*letters, "<|startoftext|>", "<|endoftext|>"])}
    size = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
    text = size | {"vocab_size": len(words), "bos_token_id": 52, "eos_token_id": 53}
    vision = size | {"image_size": 32, "patch_size": 8, "num_attention_heads": 2}
    frames = {"mit_hidden_size": 16, "mit_intermediate_size": 16, "num_frames": 4}
    both = {"text_config": text, "projection_dim": 16}
    torch.manual_seed(0)
    CLIPModel(CLIPConfig(vision_config=vision, **both)).save_pretrained(folder / "clip")
    XCLIPModel(XCLIPConfig(vision_config=vision | frames, **both)).save_pretrained(folder / "xclip")
    CLIPTokenizer(words, []).save_pretrained(folder / "xclip")
    for name in ("clip", "xclip"):
        settings = {"image_mean": [0.5] * 3, "image_std": [0.25] * 3}
        (folder / name / "preprocessor_config.json").write_text(json.dumps(settings))
    return {"clip_model": str(folder / "clip"), "xclip_model": str(folder / "xclip")}


def test_a_refinement_is_scored_beside_the_still_and_the_coarse_animation(tmp_path, models):
    path = save(tmp_path / "ball.json", lifted(PROJECT))
    report = report_of(path, **models)
    scores = json.loads(report.as_json())["scenes"][str(path)]
    assert list(scores) == ["still", "coarse", "refined"]
    assert scores["still"]["clip"] == pytest.approx(1)
    assert scores["refined"]["clip"] < scores["coarse"]["clip"] < 1 - 1e-5
    assert len({version["xclip"] for version in scores.values()}) == 3
    assert scores["refined"]["off_path"] == pytest.approx(8 * 11 / 12, abs=0.01)
    assert "| still | 1.000 |" in report.as_markdown()


def test_the_text_score_reads_each_prompt_and_names_the_scenes_without_one(tmp_path, models):
    for name, prompt in {"a": "a ball", "b": "a box " * 300, "c": ""}.items():
        save(tmp_path / f"{name}.json", PROJECT.changed(prompt=prompt))
    report = report_of(tmp_path, xclip_model=models["xclip_model"])
    first, second, third = (scene["coarse"]["xclip"] for scene in report.scenes.values())
    assert first != second and abs(first) <= 1 and third is None
    assert report.notes[0].endswith("c.json.")


def test_a_missing_model_is_an_error_if_named_and_a_note_if_default(tmp_path, models, monkeypatch):
    path, empty = save(tmp_path / "ball.json", PROJECT), str(tmp_path)
    for wrong in (empty, models["xclip_model"]):
        with pytest.raises(UnavailableError, match="Cannot load CLIP"):
            report_of(path, clip_model=wrong)
    monkeypatch.setattr(evaluating, "CLIP_MODEL", empty)
    table = report_of(path, clip_model=empty).as_markdown()
    assert "| coarse | not measured |" in table and "Cannot load CLIP" in table


def test_without_a_gpu_unrefined_scenes_get_their_own_table_and_a_note(tmp_path, monkeypatch):
    monkeypatch.setattr(devices, "best_device", lambda: "cpu")
    save(tmp_path / "done.json", lifted(PROJECT))
    save(tmp_path / "plain.json", PROJECT)
    save(tmp_path / "stale.json", lifted(PROJECT).changed(frames=20))
    (tmp_path / "scores.json").write_text("{}")
    table = report_of(tmp_path, refine=RefineOptions(), keep=tmp_path / "kept").as_markdown()
    assert table.count("| refined |") == 1
    assert "| 1 scene |" in table and "| Mean of 2 scenes |" in table
    assert "needs a GPU" in table and "Left out" in table
    assert not (tmp_path / "kept").exists()


def test_scenes_are_refined_once_for_each_ablation_and_kept(tmp_path, monkeypatch):
    save(tmp_path / "ball.json", PROJECT)
    tiny_dinov2().save_pretrained(tmp_path / ".dinov2")
    clip = film(bent(PROJECT), tmp_path)
    settings = RefineOptions(clip=clip, steps=2, frames=3, context_model=str(tmp_path / ".dinov2"))
    options = {"refine": settings, "ablations": True, "keep": tmp_path / "kept"}
    report = report_of(tmp_path, **options)
    [scores] = report.scenes.values()
    assert list(scores) == ["still", "coarse", "refined", *ABLATIONS]
    assert scores["refined"]["articulation"] > 0.001
    assert scores["without trajectory"]["off_path"] > 20 > scores["refined"]["off_path"]

    def refuse(*_):
        raise RuntimeError("refined again")

    monkeypatch.setattr(evaluating, "refine", refuse)
    assert report_of(tmp_path, **options).scenes == report.scenes
    with pytest.raises(RuntimeError, match="refined again"):
        report_of(tmp_path, **options | {"refine": settings.changed(seed=1)})


def test_bad_input_is_refused_before_any_work(tmp_path):
    with pytest.raises(InputError, match="no scenes"):
        next(evaluate([tmp_path]))
    with pytest.raises(InputError, match=r"missing\.svg"):
        next(evaluate([tmp_path / "missing.svg"]))
    save(tmp_path / "mute.json", PROJECT.changed(prompt=""))
    with pytest.raises(InputError, match=r"mute\.json.*prompt"):
        next(evaluate([tmp_path], EvaluateOptions(refine=RefineOptions(model="any"))))


def test_scenes_are_found_in_each_kind_of_folder(tmp_path):
    peers = ["cat/cat.svg", "cat/cat_semantic.txt"]
    for name in ["a.svg", "._a.svg", *peers, "dog/dog.svg", "dog/project.json", "kept/x.json"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = scene_paths(tmp_path, skip=tmp_path / "kept")
    assert found == [tmp_path / name for name in ("a.svg", "cat", "dog/project.json")]


def test_the_motion_measures_need_no_torch(tmp_path):
    script = (
        "import sys; from groupsketch.workflow.evaluating import *\n"
        "options = EvaluateOptions(refine=None, clip_model=None, xclip_model=None)\n"
        "list(evaluate(sys.argv[1:], options))\n"
        "sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, save(tmp_path / "a.json", PROJECT)], check=True)
