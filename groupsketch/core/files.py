"""Reading a user's file within the size limit, and writing one whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from groupsketch.core.errors import InputError
from groupsketch.core.limits import MAX_FILE_BYTES, check_limit


def read_bytes(path: Path) -> bytes:
    try:
        check_limit(path.stat().st_size, MAX_FILE_BYTES, f"bytes in {path.name}")
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES)
    except OSError as error:
        raise InputError(f"Cannot read {path.name}: {error.strerror}.") from None
    if not content.strip():
        raise InputError(f"{path.name} is empty.")
    return content


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text.") from None


def is_same_file(first: Path, second: Path) -> bool:
    return os.path.exists(first) and os.path.exists(second) and first.samefile(second)  # noqa: PTH110


def check_writable(path: Path, *inputs: Path | None) -> None:
    """Ask before a long job, whose result would otherwise be lost. It may replace no input."""
    if any(other and is_same_file(path, other) for other in inputs):
        raise InputError(f"{path} is an input, and would be lost. Choose another output.")
    folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
    if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write {path}: it is a folder, or lies in no writable one.")


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """A scratch path of the same name, which replaces `path` only if the block succeeds."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".groupsketch-") as folder:
            scratch = Path(folder, path.name)
            yield scratch
            scratch.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
