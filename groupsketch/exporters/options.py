"""What a person may choose about an export."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ExportOptions:
    size: int | None = None
    fps: float | None = None
    loop: bool = True
    background: str | None = None
    frame: int | None = None
    format: str | None = None
