"""Each format's writer, imported when it is first wanted: the codecs are slow to load."""

from importlib import import_module
from pathlib import Path

from groupsketch.core.project import Project
from groupsketch.exporters.render_job import RenderJob

_WRITERS = {
    "mp4": ("video", "write_mp4"),
    "webm": ("video", "write_webm"),
    "gif": ("gif", "write_gif"),
    "webp": ("webp", "write_webp"),
    "png": ("png", "write_png"),
    "png-frames": ("png", "write_png_frames"),
    "sprites": ("png", "write_sprites"),
    "svg": ("svg_animation", "write_svg"),
    "svg-frame": ("svg_frames", "write_svg_frame"),
    "svg-frames": ("svg_frames", "write_svg_frames"),
    "lottie": ("lottie", "write_lottie"),
    "dotlottie": ("lottie", "write_dotlottie"),
}


def write(format_name: str, reel: RenderJob, project: Project, path: Path) -> None:
    if format_name == "html":
        from groupsketch.exporters.web_page import write_html

        write_html(reel, project, path)
    else:
        module, function = _WRITERS[format_name]
        getattr(import_module(f"groupsketch.exporters.{module}"), function)(reel, path)
