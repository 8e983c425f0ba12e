import numpy as np
import pytest
from PIL import Image, ImageDraw

from groupsketch.core.errors import InputError
from groupsketch.motion.hierarchy import solve
from groupsketch.perception.pose import following
from groupsketch.workflow import mimic as mimicking
from groupsketch.workflow.mimic import mimic
from tests.builders import project_of
from tests.motion.figures import one_group
from tests.motion.test_retargeting import rigged
from tests.perception.drawings import PERSON, TABLE, arm_raiser, save_gif


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    frames = [arm_raiser(degrees) for degrees in (140, 90, 20, 50, 80, 110, 140)]
    return save_gif(tmp_path_factory.mktemp("clips") / "lift.gif", frames, fps=10)


def test_a_trimmed_move_is_copied_to_the_same_side_and_a_stop_has_a_result(video, monkeypatch):
    monkeypatch.setattr(mimicking, "_RESULT_INTERVAL_SECONDS", 0)
    reports = list(mimic(project_of(*PERSON), video, start=0.2))
    fractions = [report.fraction for report in reports]
    assert fractions == sorted(fractions) and fractions[-1] == 1
    early, *_, final = (report.project for report in reports if report.project)
    assert early.moves and early.frames < final.frames == 17
    [track] = solve(final).values()
    left, right = (track.limbs[name].joints[6:17, -1, 1] for name in ("left arm", "right arm"))
    assert left[0] > 110 and left[-1] < 55
    assert np.ptp(right) < 15 and right.min() > 110


def test_a_video_with_no_figure_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(following, "_PROBED_SHARES", (0.5,))
    frames = [Image.new("RGB", (200, 150), "#eeeeee") for _ in range(4)]
    for index, frame in enumerate(frames):
        ImageDraw.Draw(frame).circle((40 + 30 * index, 75), 25, "#d03030")
    with pytest.raises(InputError, match="No person or animal"):
        list(mimic(rigged(), save_gif(tmp_path / "ball.gif", frames)))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"start": -1}, "0 seconds or more"),
        ({"start": 0.3, "end": 0.2}, "later than"),
        ({"start": 5}, "0.7 seconds in all"),
        ({"group": "cat"}, "no group 'cat'"),
    ],
)
def test_bad_options_name_their_cause(video, options, cause):
    with pytest.raises(InputError, match=cause):
        list(mimic(rigged(), video, **options))


def test_a_thing_with_no_body_is_refused(video):
    with pytest.raises(InputError, match="no figure with a body"):
        list(mimic(one_group(TABLE), video))
