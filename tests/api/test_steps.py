import pytest

from groupsketch import api
from groupsketch.core.errors import UnavailableError
from groupsketch.refine.progress import Progress
from groupsketch.workflow.running import runner
from tests.builders import ball_and_box


def test_a_refinement_that_fails_on_its_way_keeps_its_result(tmp_path, monkeypatch):
    def failing(project, options, should_stop):
        yield Progress(project.changed(title="so far"), "Refining", step=3, steps=9)
        raise UnavailableError("Out of memory.")

    monkeypatch.setattr(runner, "refine", failing)
    source = api.export(ball_and_box(), tmp_path / "in.json")
    with pytest.raises(api.RefinementCutShortError, match=r"Out of memory.*out\.project\.json"):
        api.animate(source, tmp_path / "out.mp4", pipeline=api.Pipeline(refine=True))
    assert api.load(tmp_path / "out.project.json").title == "so far"
