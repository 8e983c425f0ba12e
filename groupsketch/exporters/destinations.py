"""The places that an animation is posted to, and what each of them accepts."""

from dataclasses import dataclass

from groupsketch.core.errors import InputError


@dataclass(frozen=True)
class Destination:
    name: str
    label: str
    formats: tuple[str, ...]  # the first is the usual one
    size: tuple[int, int]
    sticker: bool = False  # cropped to the drawing, on a clear ground, with an outline
    most_bytes: int | None = None
    most_seconds: float | None = None
    most_fps: float = 30


DESTINATIONS = {
    entry.name: entry
    for entry in (
        Destination("whatsapp", "WhatsApp sticker", ("webp",), (512, 512), True, 500_000, 10),
        Destination("telegram", "Telegram sticker", ("webm",), (512, 512), True, 256_000, 3),
        Destination("story", "Story", ("mp4",), (1080, 1920)),
        Destination("post", "Post", ("mp4", "gif"), (1080, 1080)),
        Destination("slides", "Slide", ("mp4", "gif"), (1920, 1080)),
    )
}
TALL_POST = (1080, 1350)


def destination_named(name: str) -> Destination:
    if name.lower() not in DESTINATIONS:
        known = ", ".join(DESTINATIONS)
        raise InputError(f"There is no destination {name[:40]!r}. Choose from {known}.")
    return DESTINATIONS[name.lower()]
