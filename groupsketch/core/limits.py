"""How large a project may be. Readers and writers state their own limits beside their code."""

from groupsketch.core.errors import LimitError

MAX_FILE_BYTES = 64_000_000
MAX_SHAPES = 20_000
MAX_POINTS = 500_000
MAX_GROUPS = 200
MAX_LIMBS = 24
MAX_BEHAVIOURS = 24
MAX_FRAMES = 1_440
MAX_FPS = 60
# Frames times points: 8 bytes each in a baked animation.
MAX_BAKED_POINTS = 40_000_000
MAX_COORDINATE = 1_000_000
MAX_NAME_LENGTH = 200
MAX_PROMPT_LENGTH = 2_000


def check_limit(amount: float, limit: int, what: str) -> None:
    if amount > limit:
        raise LimitError(f"Too many {what}: {amount:,.0f}, and the limit is {limit:,}.")
