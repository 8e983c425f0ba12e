"""The README's front matter, which is all that tells a Space how to build and what to preload."""

from fnmatch import filter as matching
from pathlib import Path

import gradio
from huggingface_hub import SpaceCard

from groupsketch.guidance.text.models import modelscope
from groupsketch.perception import downloads, model_files

ROOT = Path(__file__).parents[3]
CARD = SpaceCard.load(ROOT / "README.md").data


def test_it_starts_the_app_on_the_gradio_that_is_tested():
    assert (ROOT / CARD.app_file).is_file()
    assert CARD.sdk_version.split(".")[:2] == gradio.__version__.split(".")[:2]
    assert len(CARD.short_description) <= 60


def test_it_preloads_all_that_planning_and_refining_would_download(monkeypatch, tmp_path):
    preloaded = {name: rest for name, *rest in map(str.split, CARD.preload_from_hub)}
    video = model_files.VIDEO_MODEL
    small = (downloads.NAMING_MODEL, downloads.WORD_MODEL, downloads.SKELETON_MODEL)
    assert preloaded.keys() == {video, model_files.TINY_ENCODER, *(model.name for model in small)}
    assert all(preloaded[model.name] == [",".join(model.files)] for model in small)
    files, commit = preloaded[video]
    for file in files.split(","):
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).touch()

    def from_the_preload(name, patterns, revision=None):
        assert revision == commit
        assert all(matching(files.split(","), pattern) for pattern in patterns)
        return tmp_path

    monkeypatch.setattr(modelscope, "model_folder", from_the_preload)
    assert modelscope._download(video) == tmp_path
