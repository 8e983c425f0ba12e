"""Finding a pretrained model's folder, and saying in one line why it cannot be had."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from groupsketch.core.errors import GroupSketchError, UnavailableError

VIDEO_MODEL = "ali-vilab/text-to-video-ms-1.7b"
TINY_ENCODER = "madebyollin/taesd"
CONTEXT_MODEL = "facebook/dinov2-small"
_LONGEST_CAUSE = 160


def model_folder(name: str, patterns: Sequence[str], revision: str | None = None) -> Path:
    """`name` if it is a folder, or else the hub's files. A whole cached copy needs no network."""
    if Path(name).is_dir():
        return Path(name)
    if name.startswith(("/", ".", "~")):
        raise FileNotFoundError("there is no such folder")
    from huggingface_hub import snapshot_download

    def snapshot(cached: bool) -> Path:
        return Path(
            snapshot_download(
                name, revision=revision, allow_patterns=list(patterns), local_files_only=cached
            )
        )

    with suppress(FileNotFoundError):
        folder = snapshot(cached=True)
        # ZeroGPU leaves dangling links, which a pattern still matches.
        if all(any(map(Path.exists, folder.glob(pattern))) for pattern in patterns):
            return folder
    return snapshot(cached=False)


@contextmanager
def loading(what: str, instead: str) -> Iterator[None]:
    """Keep the libraries' progress bars quiet, and turn their many kinds of error into ours."""
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    try:
        yield
    except (GroupSketchError, MemoryError):
        raise
    except Exception as error:
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:_LONGEST_CAUSE]
        raise UnavailableError(f"Cannot load {what}: {cause.rstrip('.')}. {instead}") from error
