import pytest

from groupsketch.guidance.text.source import PAPER, QUICK
from groupsketch.refine.pacing import Pacing
from groupsketch.workflow.refining import RefineOptions


def paced(durations, steps, deadline):
    pacing, now, positions = Pacing(steps, 0, 0, deadline), 0, []
    while pacing.has_room(now):
        positions.append(pacing.position)
        began, now = now, now + durations(pacing.step)
        pacing.record(began, now)
    return pacing, now, positions


@pytest.mark.parametrize(
    "durations",
    [lambda n: 0.1, lambda n: 3 if n < 3 else 0.1, lambda n: 0.1 + n / 500],
    ids=["steady", "slow start", "slowing"],
)
def test_a_budget_squeezes_the_whole_schedule_inside_it(durations):
    pacing, now, positions = paced(durations, 500, 20)
    assert 19 < now <= 20
    assert pacing.step < 500
    assert positions == sorted(positions)
    assert positions[-1] > 0.95


def test_a_budget_that_is_not_needed_changes_nothing():
    assert paced(lambda n: 0.01, 100, 20)[2] == [n / 100 for n in range(100)]


def test_time_left_comes_from_the_measured_steps():
    pacing = Pacing(500, 0, 0, deadline=20)
    assert pacing.seconds_left is None
    for began, now in [(0, 3), (3, 3.5), (3.5, 4)]:
        pacing.record(began, now)
    assert (pacing.steps, pacing.seconds_left) == (3 + 32, 16)


def test_the_paper_preset_has_the_published_settings():
    assert RefineOptions().recipe == PAPER
    assert (PAPER.frames, PAPER.steps, PAPER.evaluations) == (24, 500, ("local", "global"))
    assert (PAPER.local_rate, PAPER.global_rate) == (5e-3, 1e-4)
    assert (QUICK.frames, QUICK.evaluations) == (16, ("both",))
    factors = [PAPER.rate_factor(step / 500) for step in (0, 50, 100, 500)]
    assert factors == pytest.approx([0.1, (0.1 + 0.9 * 0.5**0.5) * 0.4**0.1, 0.4**0.2, 0.4])
