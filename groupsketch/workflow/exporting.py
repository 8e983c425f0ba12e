"""Writing a project out in any format."""

from pathlib import Path

from PIL import Image

from groupsketch.core.files import written_whole
from groupsketch.core.project import Project
from groupsketch.core.project_file import project_to_json
from groupsketch.exporters.formats import FORMATS, format_for
from groupsketch.exporters.options import ExportOptions
from groupsketch.exporters.painting import paint

__all__ = ["FORMATS", "ExportOptions", "export"]


def export(project: Project, path: Path | str, options: ExportOptions | None = None) -> Path:
    path, options = Path(path), options or ExportOptions()
    name = format_for(path, options.format, options.frame is not None).name
    with written_whole(path) as scratch:
        if name == "project":
            scratch.write_text(project_to_json(project), encoding="utf-8")
            return path
        from groupsketch.motion.bake import bake

        animation = bake(project)
        frames = [options.frame or 0] if name == "png" else range(animation.frames)
        first, *rest = (
            Image.fromarray(paint(animation, n, options.size or 720, options.background))
            for n in frames
        )
        if name == "mp4":
            import av

            with av.open(str(scratch), "w") as video:
                stream = video.add_stream("libx264", rate=round(animation.fps))
                stream.width, stream.height = first.width // 2 * 2, first.height // 2 * 2
                for image in (first, *rest):
                    video.mux(stream.encode(av.VideoFrame.from_image(image)))
                video.mux(stream.encode())
        else:
            first.save(scratch, append_images=rest, duration=1000 / animation.fps, loop=0)
    return path
