"""What a running refinement reports. Nothing here imports torch, and all of it can be pickled."""

from dataclasses import dataclass, field

from groupsketch.core.document.project import Project


@dataclass(frozen=True)
class Progress:
    project: Project  # the result so far; until the first step, the project as it was given
    activity: str  # such as "Loading the video model"
    step: int = 0  # counts a clip's followed frames, and then the network's steps
    steps: int = 0  # 0 during set-up; a time budget may lower it on the way
    seconds: float = 0
    seconds_left: float | None = None
    skipped: int = 0  # steps left out because their gradient was not finite
    notes: tuple[str, ...] = ()  # what the user should know about this run
    done: bool = False
    # In the last report, if asked for: safetensors bytes for `RefineOptions.state`, MBs a group.
    state: bytes | None = field(default=None, repr=False)

    @property
    def fraction(self) -> float:
        return self.step / self.steps if self.steps else float(self.done)

    @property
    def summary(self) -> str:
        """One line for a status bar."""
        if self.done:
            line = f"{self.activity} after {self.step} steps in {self.seconds:.0f} s"
        elif self.seconds_left is None:
            line = self.activity
        else:
            line = f"Step {self.step} of {self.steps}, about {self.seconds_left:.0f} s left"
        return line + (f" ({self.skipped} skipped as not finite)" if self.skipped else "")
