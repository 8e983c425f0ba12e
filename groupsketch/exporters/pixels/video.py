"""MP4 and WebM."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from groupsketch.exporters.painting import paint_frames
from groupsketch.exporters.render_job import RenderJob
from groupsketch.exporters.threads import THREADS

# Players guess untagged colours from the size, and Apple's would brighten a BT.709 curve.
_COLOURS = {
    "colorspace": "bt709",
    "color_primaries": "bt709",
    "color_trc": "iec61966-2-1",
    "color_range": "tv",
}
_H264 = {"preset": "veryfast", "crf": "18"}
_VP9 = {"deadline": "realtime", "cpu-used": "7", "crf": "20", "b": "0", "row-mt": "1"}
_VP9_WORST_CRF, _VP9_CRF_PER_QUALITY = 63, 0.3
# For large frames: looking ahead would hold gigabytes of them.
_LARGE_FRAME = 1920 * 1920
_FRUGAL = {"libx264": {"tune": "zerolatency"}, "libvpx-vp9": {"lag-in-frames": "0"}}


def write_mp4(job: RenderJob, path: Path) -> None:
    with _opened(path, "mp4", movflags="+faststart") as video:
        _encode(job, video, "libx264", _H264)


def write_webm(job: RenderJob, path: Path) -> None:
    with _opened(path, "webm") as video:
        _encode(job, video, "libvpx-vp9", _VP9 | _vp9_quality(job.quality))


def _vp9_quality(quality: int | None) -> dict[str, str]:
    """Where size counts, the encoder takes more time too."""
    if quality is None:
        return {}
    return {
        "crf": str(round(_VP9_WORST_CRF - _VP9_CRF_PER_QUALITY * quality)),
        "deadline": "good",
        "cpu-used": "5",
    }


def _opened(path: Path, container: str, **options: str) -> av.container.OutputContainer:
    # FFmpeg would take a relative name with a colon for a URL.
    return av.open(str(path.absolute()), "w", container, container_options=options)


def _encode(
    job: RenderJob, video: av.container.OutputContainer, codec: str, settings: dict[str, str]
) -> None:
    # Colour is stored for blocks of 2 x 2, so an odd side gains a pixel of margin.
    job = replace(job, width=job.width + job.width % 2, height=job.height + job.height % 2)
    rate = Fraction(job.fps).limit_denominator(1001)
    large = job.width * job.height > _LARGE_FRAME
    options = settings | _COLOURS | (_FRUGAL[codec] if large else {})
    stream = video.add_stream(codec, rate=rate, options=options)
    assert isinstance(stream, av.VideoStream)
    stream.width, stream.height = job.width, job.height
    stream.pix_fmt = "yuv420p" if job.opaque else "yuva420p"
    stream.thread_type = "SLICE" if large else "FRAME"
    stream.thread_count = THREADS + 1
    converter = VideoReformatter()
    for index, pixels in enumerate(paint_frames(job)):
        frame = converter.reformat(
            av.VideoFrame.from_numpy_buffer(pixels, "rgba"),
            format=stream.pix_fmt,
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            threads=1,
        )
        frame.pts, frame.time_base = index, 1 / rate
        video.mux(stream.encode(frame))
    video.mux(stream.encode())
