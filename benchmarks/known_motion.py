"""The known-answer task: bend an animation smoothly, film it, and see how much refinement finds.

The film is painted by resvg, which shares nothing with the rasterizer that refinement uses.
"""

import io
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import resvg_py
from PIL import Image
from scipy.spatial import KDTree

from benchmarks.spoiling import write_mp4
from groupsketch.core.animation import Animation
from groupsketch.core.curves.geometry import sample_cubics
from groupsketch.core.document.project import Project
from groupsketch.motion.bake import bake_coarse, coarse_with_tracks
from groupsketch.motion.displacement import displaced
from groupsketch.refine.preflight import movable_groups
from groupsketch.rig.plane import to_complex


@dataclass(frozen=True)
class Filming:
    extension: str = "gif"
    frames: int = 24
    size: tuple[int, int] = (256, 256)
    paper: str | None = None  # None: the stage's
    ink: str | None = None  # None: each stroke's own
    line_weight: float = 1
    bars: str | None = None  # the colour around the stage; None: the paper's


def bent(project: Project, pixels: float = 15, seed: int = 0) -> Animation:
    """The coarse animation with two waves through each group, `pixels` of 256 at the most."""
    coarse, random = bake_coarse(project), np.random.default_rng(seed)
    owners = np.array(coarse.shape_groups, dtype=object)[coarse.layout.point_shape]
    side, points = coarse.stage.long_side, coarse.points.copy()
    time = np.linspace(0, 1, coarse.frames, endpoint=not coarse.cyclic)[:, None]
    for group in movable_groups(project):
        rest = coarse.layout.rest[owners == group] / side
        offsets = np.zeros((coarse.frames, len(rest)), dtype=complex)
        for cycles in (1, 2) if coarse.cyclic else random.uniform((0.25, 1), (1, 2)):
            along, push, phase = np.exp(2j * np.pi * random.random(3))
            distance = (rest @ [along.real, along.imag]) / random.uniform(0.5, 1.2)
            wave = (phase * np.exp(2j * np.pi * distance)).real
            offsets += push * wave * np.sin(2 * np.pi * cycles * time)
        offsets *= pixels * side / 256 / np.abs(offsets).max(initial=1e-9)
        points[:, owners == group] += np.stack([offsets.real, offsets.imag], axis=-1)
    return replace(coarse, points=points)


def point_error(project: Project, truth: Animation) -> float:
    """The mean distance of the curves from the truth, in pixels of 256.

    Points are paired by where they are drawn, since the bake may have cut either one's curves.
    """
    found, scale = coarse_and_refined(project)[1], 256 / truth.stage.long_side
    ours, theirs = (each.at(each.even_times(truth.frames)) for each in (found, truth))
    drawn = sample_cubics(ours.layout.cubics, 4).reshape(-1, 2)
    dense = sample_cubics(theirs.layout.cubics, 31).reshape(-1, 2)
    distance, nearest = KDTree(dense).query(drawn)
    moved, wanted = (
        sample_cubics(each.points[:, each.layout.cubic_points], count).reshape(truth.frames, -1, 2)
        - rest
        for each, count, rest in ((ours, 4, drawn), (theirs, 31, dense))
    )
    misses = (moved - wanted[:, nearest])[:, distance * scale < 1]
    return float(np.linalg.norm(misses, axis=-1).mean()) * scale


def coarse_and_refined(project: Project) -> tuple[Animation, Animation]:
    coarse, tracks = coarse_with_tracks(project)
    return coarse, displaced(
        coarse, project.refinement.fields if project.refinement else (), tracks
    )


def least_area(project: Project, smallest: float = 60) -> float:
    """The least share of its drawn area that any closed outline keeps in any frame.

    Those under `smallest` square pixels are left out. A limb is one such outline or several.
    """
    animation = coarse_and_refined(project)[1]
    layout = animation.layout
    curves = to_complex(sample_cubics(animation.points[:, layout.cubic_points], 7))
    swept = (curves[..., :-1].conj() * curves[..., 1:]).imag.sum(axis=-1) / 2
    swept *= layout.contour_closed[layout.cubic_contour] * (256 / animation.stage.long_side) ** 2
    areas = np.array([np.bincount(layout.cubic_shape, frame) for frame in swept])
    is_large = abs(areas[0]) > smallest
    return float((areas[:, is_large] / areas[0, is_large]).min(initial=1))


def film(animation: Animation, folder: Path, filming: Filming = Filming()) -> Path:
    sampled = animation.at(animation.even_times(filming.frames))
    frames = [_picture(sampled, frame, filming) for frame in range(filming.frames)]
    path = folder / f"clip.{filming.extension}"
    if filming.extension != "mp4":
        frames[0].save(path, save_all=True, append_images=frames[1:], duration=100)
        return path
    return write_mp4(frames, path)


def _picture(animation: Animation, frame: int, filming: Filming) -> Image.Image:
    stage, layout, paths = animation.stage, animation.layout, []
    chains = iter(np.split(animation.points[frame], layout.contour_start[1:-1]))
    for index, shape in enumerate(animation.shapes):
        outline = ""
        for _ in shape.contours:
            first, *others = (f"{x:.2f},{y:.2f}" for x, y in next(chains).tolist())
            outline += f"M{first}C{' '.join(others)}"
        style = f'opacity="{animation.opacity[frame, index]}"'
        if fill := shape.fill:
            style += f' fill="{fill.colour}" fill-rule="{fill.rule}" fill-opacity="{fill.opacity}"'
        if stroke := shape.stroke:
            width = stroke.width * filming.line_weight * animation.width_scale[frame, index]
            style += f' stroke="{filming.ink or stroke.colour}" stroke-width="{width}"'
        paths.append(f'<path d="{outline}" {style}/>')
    paper, (width, height) = filming.paper or stage.paper, filming.size
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">'
        f'<rect width="100%" height="100%" fill="{filming.bars or paper}"/>'
        f'<svg viewBox="0 0 {stage.width} {stage.height}" fill="none" stroke-linecap="round">'
        f'<rect width="100%" height="100%" fill="{paper}"/>{"".join(paths)}</svg></svg>'
    )
    picture = resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True)
    return Image.open(io.BytesIO(bytes(picture))).convert("RGB")
