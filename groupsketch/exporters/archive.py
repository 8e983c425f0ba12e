"""A ZIP with a file for each frame."""

import zipfile
from collections.abc import Iterable
from pathlib import Path


def write_frames(path: Path, extension: str, frames: Iterable[bytes]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for index, content in enumerate(frames):
            archive.writestr(f"frame-{index:04}{extension}", content)
