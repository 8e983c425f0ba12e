"""The folder that holds visitors' uploads and exports for a while."""

import atexit
import os
import secrets
import shutil
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from groupsketch.core.errors import InputError

KEEP_SECONDS = 3600
MAX_KEPT_BYTES = 2_000_000_000
_SWEEP_SECONDS = 30


@cache
def scratch_root() -> Path:
    """Made on first use, which must come before any component is built: they note the path.

    Gradio's own clean-up misses the files that it does not track, and has no bound on size.
    """
    parent = Path(os.environ.get("GRADIO_TEMP_DIR") or tempfile.gettempdir())
    parent.mkdir(parents=True, exist_ok=True)
    root = Path(tempfile.mkdtemp(prefix="groupsketch-", dir=parent)).resolve()
    os.environ["GRADIO_TEMP_DIR"] = str(root)
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    threading.Thread(target=_keep_sweeping, args=(root,), daemon=True).start()
    return root


def new_folder() -> Path:
    """Anyone who knows a file's path can download it, so the name cannot be guessed."""
    folder = scratch_root() / secrets.token_hex(16)
    folder.mkdir()
    return folder


def uploaded(path: str) -> Path:
    """A path that a visitor sent, once it is known to be an upload."""
    file = Path(os.path.realpath(path))
    if not (file.is_relative_to(scratch_root()) and file.is_file()):
        raise InputError("That file is not on the server, or no longer. Upload it again.")
    return file


def gathered(files: Sequence[Path]) -> Path:
    """One file as it is; several, which Gradio stores apart, as the folder that they came from."""
    if len(files) == 1:
        return files[0]
    drawing = next((file for file in files if file.suffix.lower() == ".svg"), files[0])
    folder = new_folder() / (drawing.stem.strip(".") or "scene")
    folder.mkdir()
    for file in {file.name: file for file in files}.values():
        shutil.copyfile(file, folder / file.name)
    return folder


def sweep(root: Path, now: float, max_bytes: int = MAX_KEPT_BYTES) -> None:
    """Delete what is old, and the oldest of the rest until it fits."""
    entries = []
    for entry in root.iterdir():
        with suppress(OSError):  # a request may remove its own files meanwhile
            stats = [path.stat() for path in (entry, *entry.rglob("*"))]
            size = sum(stat.st_size for stat in stats)
            entries.append((max(stat.st_mtime for stat in stats), size, entry))
    total = 0
    for changed, size, entry in sorted(entries, reverse=True):
        total += size
        if total > max_bytes or now - changed > KEEP_SECONDS:
            with suppress(OSError):
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


def _keep_sweeping(root: Path) -> None:
    while root.exists():
        sweep(root, time.time())
        time.sleep(_SWEEP_SECONDS)
