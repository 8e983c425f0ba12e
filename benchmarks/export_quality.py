"""How closely exports match `paint` when other programs play them, and how large they are.

    python -m benchmarks.export_quality INPUT ...

Each figure is over the first, middle and last frame at 720 px. A pixel is wrong if a channel
differs by more than a quarter of its range.
"""

import io
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import resvg_py
from PIL import Image
from rlottie_python import LottieAnimation

from benchmarks.export import in_motion
from benchmarks.timing import print_table
from groupsketch.core.errors import InputError, LimitError
from groupsketch.core.saving.link import project_to_fragment
from groupsketch.exporters.painting import paint
from groupsketch.motion.bake import bake
from groupsketch.workflow.exporting import FORMATS, ExportOptions, export
from groupsketch.workflow.opening import open_input


def by_ffmpeg(path: Path, frame: int) -> Image.Image:
    command = ["ffmpeg", "-v", "error", "-i", str(path), "-vf", f"select=eq(n\\,{frame})"]
    output = ["-frames:v", "1", "-pix_fmt", "rgb24", "-c:v", "ppm", "-f", "image2pipe", "-"]
    return Image.open(io.BytesIO(subprocess.check_output(command + output)))


def by_rlottie(path: Path, frame: int) -> Image.Image:
    with LottieAnimation.from_data(path.read_text()) as player:
        return player.render_pillow_frame(frame)


def by_resvg(path: Path, _frame: int) -> Image.Image:
    return Image.open(io.BytesIO(resvg_py.svg_to_bytes(svg_path=str(path), skip_system_fonts=True)))


PLAYERS: dict[str, Callable[[Path, int], Image.Image]] = {
    "svg-frame": by_resvg,
    "mp4": by_ffmpeg,
    "gif": by_ffmpeg,
    "lottie": by_rlottie,
}


def main() -> None:
    misses: dict[str, list[tuple[float, float]]] = defaultdict(list)
    sizes: dict[str, list[int]] = defaultdict(list)
    links, too_large = [], 0
    for source in map(Path, sys.argv[1:]):
        try:
            project = in_motion(open_input(source).project)
        except InputError as error:
            print(f"Left out: {error}", file=sys.stderr)
            continue
        animation = bake(project)
        frames = 0, animation.frames // 2, animation.frames - 1
        for name, play in PLAYERS.items():
            with tempfile.TemporaryDirectory() as folder:
                path, still = Path(folder, f"out{FORMATS[name].extension}"), FORMATS[name].still
                for frame in frames:
                    if still or frame == 0:
                        options = ExportOptions(format=name, frame=frame if still else None)
                        export(project, path, options)
                    painted = paint(animation, frame)[..., :3].astype(int)
                    played = np.asarray(play(path, frame).convert("RGB"))
                    miss = np.abs(played[: len(painted), : painted.shape[1]] - painted)
                    misses[name].append((miss.mean(), 100 * (miss.max(axis=2) > 64).mean()))
                sizes[name].append(path.stat().st_size)
        try:
            links.append(len(project_to_fragment(project)))
        except LimitError:
            too_large += 1
    rows = []
    for name, play in PLAYERS.items():
        (mean, wrong), (_, most_wrong) = np.mean(misses[name], 0), np.max(misses[name], 0)
        player, kilobytes = play.__name__.removeprefix("by_"), np.median(sizes[name]) / 1000
        rows.append(
            [name, player, f"{mean:.2f}", f"{wrong:.3f}", f"{most_wrong:.3f}", f"{kilobytes:.0f}"]
        )
    header = ["Format", "Player", "Mean difference (of 255)", "Wrong pixels (%)", "Worst frame (%)"]
    print_table([*header, "Median kB"], rows)
    lengths = (
        f", median {np.median(links):,.0f} characters, longest {max(links):,}" if links else ""
    )
    print(f"\nLinks: {len(links)} of {len(links) + too_large} fit{lengths}")


if __name__ == "__main__":
    main()
