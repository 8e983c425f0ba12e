"""How far a run is through its schedule, by its steps or by its time budget."""

import math
from collections import deque

_RECENT_STEPS = 5
_SAFETY = 1.5  # a step may take this much longer than the slowest recent one


class Pacing:
    """Times are seconds on any one clock. A budget squeezes the schedule and never cuts it off."""

    def __init__(self, steps: int, position: float, now: float, deadline: float = math.inf) -> None:
        self.step = min(round(position * steps), max(steps - 1, 0))
        self.position = self._first_position = position
        self._steps, self._deadline = steps, deadline
        self._started = self._now = now
        self._durations: deque[float] = deque(maxlen=_RECENT_STEPS)

    def has_room(self, now: float) -> bool:
        """Whether to take another step."""
        longest = max(self._durations, default=0)
        return self.step < self._steps and now + _SAFETY * longest < self._deadline

    def record(self, began: float, now: float) -> None:
        self._durations.append(now - began)
        self._now = now
        self.step += 1
        spent = (now - self._started) / (self._deadline - self._started)
        by_time = self._first_position + (1 - self._first_position) * spent
        self.position = min(max(self.step / self._steps, by_time), 1)

    @property
    def steps(self) -> int:
        """How many there will be, as far as is known."""
        if not self._durations or math.isinf(self._deadline):
            return self._steps
        fitting = int(max(self._deadline - self._now, 0) / self._usual_duration)
        return min(self._steps, self.step + fitting)

    @property
    def seconds_left(self) -> float | None:
        return (self.steps - self.step) * self._usual_duration if self._durations else None

    @property
    def _usual_duration(self) -> float:
        """The lower median, since the first steps also compile and capture."""
        return max(sorted(self._durations)[(len(self._durations) - 1) // 2], 1e-9)
