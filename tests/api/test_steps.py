import re
from pathlib import Path

import av
import pytest

from groupsketch import api
from groupsketch.core.errors import UnavailableError
from groupsketch.refine.progress import Progress
from groupsketch.workflow import runner
from tests.builders import ball_and_box

ROOT = Path(__file__).parents[2]


def test_the_manuals_first_example_runs(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs/python-api.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})
    with av.open("fetch.mp4") as video:
        assert video.streams.video[0].frames == 72


def test_a_refinement_that_fails_on_its_way_keeps_its_result(tmp_path, monkeypatch):
    def failing(project, options, should_stop):
        yield Progress(project.changed(title="so far"), "Refining", step=3, steps=9)
        raise UnavailableError("Out of memory.")

    monkeypatch.setattr(runner, "refine", failing)
    source = api.export(ball_and_box(), tmp_path / "in.json")
    with pytest.raises(api.RefinementCutShortError, match=r"Out of memory.*out\.project\.json"):
        api.animate(source, tmp_path / "out.mp4", pipeline=api.Pipeline(refine=True))
    assert api.load(tmp_path / "out.project.json").title == "so far"
