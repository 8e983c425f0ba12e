"""Reading some frames of a video or an animated picture, within limits and from its bytes alone."""

import io
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageSequence

from groupsketch.core.curves.geometry import Ints
from groupsketch.core.errors import GroupSketchError, InputError, LimitError
from groupsketch.core.files import read_bytes
from groupsketch.core.limits import check_limit

MAX_CLIP_FRAMES = 3_600
MAX_FRAME_PIXELS = 4096 * 2304
MAX_CLIP_PIXELS = 4_000_000_000  # a minute of 1080p at 30 fps
_KEPT_SIDE = 512
_PICTURES = ("GIF", "PNG", "WEBP")
# Only containers that hold their own data: a playlist or a concat script names other files.
_CONTAINERS = {"format_whitelist": "mov,matroska,avi", "protocol_whitelist": "none"}

_USUAL_FPS = 10  # at which browsers play a GIF that states no delays


@dataclass(frozen=True)
class Video:
    """Some frames of a video. A held frame counts as many, so `count / fps` is its length."""

    frames: list[Image.Image]  # RGB, 512 px at most
    numbers: Ints  # which of its frames these are
    count: int
    fps: float


@dataclass(frozen=True)
class Sampling:
    """Evenly spread frames from `start` to `end` seconds, both included."""

    most: int
    fps: float = math.inf  # at most about this many for each second
    start: float = 0
    end: float = math.inf
    fewest: int = 1  # whatever `fps` says, if there are that many

    def numbers(self, count: int, fps: float) -> Ints:
        first, last = (round(min(time * fps, count - 1)) for time in (self.start, self.end))
        stride = max(round(fps / self.fps), 1)
        span = max(last - first, 0)
        wanted = min(max(math.ceil(span / stride) + 1, self.fewest), span + 1, self.most)
        return np.rint(np.linspace(first, last, wanted)).astype(int)


# Given each stored frame's seconds, it returns the stored frames to decode.
Chooser = Callable[[Sequence[float]], Ints]


def read_video(path: Path, sampling: Sampling, paper: str = "#ffffff") -> Video:
    """What is transparent shows `paper`."""
    content, name = read_bytes(path), path.name
    video = Video([], np.zeros(0, int), 0, _USUAL_FPS)

    def choose(durations: Sequence[float]) -> Ints:
        nonlocal video
        ends = _frame_ends(durations, name)
        count, seconds = int(ends[-1]), sum(durations)
        fps = count / seconds if seconds > 0 else _USUAL_FPS
        video = Video([], sampling.numbers(count, fps), count, fps)
        return np.searchsorted(ends, video.numbers, side="right")

    with _decoding(name):
        try:
            picture = Image.open(io.BytesIO(content), formats=_PICTURES)
        except Image.UnidentifiedImageError:
            frames = _video_frames(content, choose, name)
        else:
            frames = _picture_frames(picture, choose, name)
        kept = [_kept(frame, paper) for frame in frames]
    return replace(video, frames=kept)


@contextmanager
def _decoding(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # our limit is lower
            yield
    except GroupSketchError:
        raise
    except Image.DecompressionBombError:
        raise LimitError(f"{name} has frames of over {MAX_FRAME_PIXELS:,} pixels.") from None
    except Exception as error:  # decoders raise almost every kind on a damaged file
        raise InputError(
            f"Cannot read {name} as a clip: it is damaged, or is not MP4, MOV, WebM, MKV, AVI, "
            "GIF, animated PNG or animated WebP."
        ) from error


def _check_size(frames: int, width: int, height: int, name: str) -> None:
    check_limit(width * height, MAX_FRAME_PIXELS, f"pixels in a frame of {name}")
    check_limit(frames, MAX_CLIP_FRAMES, f"frames in {name}")
    check_limit(frames * width * height, MAX_CLIP_PIXELS, f"pixels over all frames of {name}")


def _frame_ends(durations: Sequence[float], name: str) -> Ints:
    """The frames played by each stored one's end. Writers merge equal frames into a long one."""
    if len(durations) < 2:
        raise InputError(f"{name} is a still picture: a clip needs two frames or more.")
    usual = np.percentile(durations, 25, method="lower")
    repeats = np.rint(np.divide(durations, usual) - 0.01) if usual > 0 else np.ones(len(durations))
    return np.cumsum(np.clip(repeats, 1, MAX_CLIP_FRAMES).astype(int))


def _picture_frames(picture: Any, choose: Chooser, name: str) -> Iterator[Image.Image]:
    _check_size(1, picture.width, picture.height, name)
    _check_size(getattr(picture, "n_frames", 1), picture.width, picture.height, name)
    durations: list[float] = []
    for frame in ImageSequence.Iterator(picture):
        _check_size(len(durations) + 1, *frame.size, name)  # a GIF's frame may enlarge it
        frame.load()
        durations.append(frame.info.get("duration", 0) / 1000)
    for index in choose(durations):
        picture.seek(int(index))
        yield picture


def _video_frames(content: bytes, choose: Chooser, name: str) -> Iterator[Image.Image]:
    import av

    def opened() -> Any:
        # The limit also binds the frames that are decoded to probe the stream.
        limit = {"max_pixels": str(4 * MAX_FRAME_PIXELS)}
        return av.open(
            io.BytesIO(content),
            container_options=_CONTAINERS,
            options=limit,
            metadata_errors="ignore",
        )

    with opened() as container:
        if not container.streams.video:
            raise InputError(f"{name} has no pictures in it.")
        stream = container.streams.video[0]
        _check_size(max(stream.frames, 1), stream.width, stream.height, name)
        starts, end = [], 0.0
        for packet in container.demux():
            if packet.is_corrupt:  # cut short, so its frames would be spread over too much time
                raise EOFError
            end = max(end, ((packet.pts or 0) + (packet.duration or 0)) * packet.time_base)
            if packet.stream is stream and packet.size and not packet.is_discard:
                starts.append(packet.pts or 0)
                _check_size(len(starts), stream.width, stream.height, name)
        gaps = (np.diff(sorted(starts)) * float(stream.time_base)).tolist()
        # Matroska that is cut short just ends, before the time that its header states.
        slack = max(gaps, default=0)
        stated = (container.duration or 0) / av.time_base
        if "matroska" in container.format.name and end + slack < 0.9 * stated:
            raise EOFError
    wanted = choose([*gaps, min(gaps, default=0)]).tolist()
    with opened() as container:
        container.streams.video[0].codec_context.options["max_pixels"] = str(2 * MAX_FRAME_PIXELS)
        for index, frame in enumerate(container.decode(video=0)):
            _check_size(index + 1, frame.width, frame.height, name)
            while wanted and wanted[0] == index:
                wanted.pop(0)
                upright = np.rot90(frame.to_ndarray(format="rgba"), round(frame.rotation / 90))
                yield Image.fromarray(upright)
            if not wanted:
                return
    raise EOFError


def _kept(frame: Image.Image, paper: str) -> Image.Image:
    small = frame.convert("RGBA")
    small.thumbnail((_KEPT_SIDE, _KEPT_SIDE), Image.Resampling.BILINEAR)
    return Image.alpha_composite(Image.new("RGBA", small.size, paper), small).convert("RGB")
