"""Each format's writer, imported when it is first wanted: the codecs are slow to load."""

from importlib import import_module
from pathlib import Path

from groupsketch.core.document.project import Project
from groupsketch.exporters.render_job import RenderJob

_WRITERS = {
    "mp4": ("pixels.video", "write_mp4"),
    "webm": ("pixels.video", "write_webm"),
    "gif": ("pixels.gif", "write_gif"),
    "webp": ("pixels.webp", "write_webp"),
    "png": ("pixels.png", "write_png"),
    "png-frames": ("pixels.png", "write_png_frames"),
    "sprites": ("pixels.png", "write_sprites"),
    "svg": ("vector.svg_animation", "write_svg"),
    "svg-frame": ("vector.svg_frames", "write_svg_frame"),
    "svg-frames": ("vector.svg_frames", "write_svg_frames"),
    "lottie": ("vector.lottie", "write_lottie"),
    "dotlottie": ("vector.lottie", "write_dotlottie"),
}


def write(format_name: str, job: RenderJob, project: Project, path: Path) -> None:
    if format_name == "html":
        from groupsketch.exporters.vector.web_page import write_html

        write_html(job, project, path)
    else:
        module, function = _WRITERS[format_name]
        getattr(import_module(f"groupsketch.exporters.{module}"), function)(job, path)
