"""Animated SVG. It is SMIL with no script, so it plays in an img tag."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from groupsketch.core.document.sketch import Shape
from groupsketch.exporters.render_job import RenderJob
from groupsketch.exporters.vector.layers import Layer, layers_of, units_per_pixel
from groupsketch.exporters.vector.svg_markup import (
    document,
    gradient_elements,
    group,
    number,
    path_data,
    style,
)
from groupsketch.exporters.vector.tracks import Track


def write_svg(job: RenderJob, path: Path) -> None:
    path.write_text(animated_svg(job), encoding="utf-8")


def animated_svg(job: RenderJob) -> str:
    """Plain attributes hold frame 0, for programs that do not animate."""
    layers, frames = layers_of(job)
    clock = _Clock(frames, job.frames / job.fps, job.loop)
    units = units_per_pixel(job)
    body = "".join(_layer(layer, job.scale * units, clock) for layer in layers)
    # A box of another shape would show what waits off the stage. Pages may inline several files,
    # so the id is shared only by clips that are alike.
    width, height = job.width * units, job.height * units
    name = f"stage-{width}-{height}"
    clip = f'<clipPath id="{name}"><rect width="{width}" height="{height}"/></clipPath>'
    return document(job, f'{clip}<g clip-path="url(#{name})">{body}</g>')


@dataclass(frozen=True)
class _Clock:
    frames: int
    seconds: float
    loop: bool

    def animate(self, opening: str, track: Track, values: Sequence[str]) -> str:
        """The element that plays these written values at the track's keys."""
        decimals = len(str(self.frames)) + 3
        times = [number(frame / self.frames, decimals) for frame in track.frames]
        if track.frames[-1] < self.frames:
            times, values = [*times, "1"], [*values, values[-1]]
        ending = 'repeatCount="indefinite"' if self.loop else 'fill="freeze"'
        return (
            f'<{opening} dur="{self.seconds:.7g}s" {ending} '
            f'keyTimes="{";".join(times)}" values="{";".join(values)}"/>'
        )


def _written(track: Track, decimals: int) -> list[str]:
    rows = track.values.reshape(len(track.frames), -1).tolist()
    return [" ".join(number(value, decimals) for value in row) for row in rows]


def _layer(layer: Layer, unit: float, clock: _Clock) -> str:
    steps = [
        (kind, track, _written(track, decimals))
        for kind, track, decimals, neutral in (
            ("translate", layer.shift, 0, 0),
            ("rotate", layer.degrees, 2, 0),
            ("scale", layer.scale, 4, 1),
        )
        if not (track.still and np.allclose(track.values, neutral, atol=1e-4))
    ]
    content = []
    for index, (kind, track, values) in enumerate(steps):
        opening = f'animateTransform attributeName="transform" type="{kind}"'
        content.append(clock.animate(opening + ' additive="sum"' * bool(index), track, values))
    gradients, servers = gradient_elements(
        layer.shapes, layer.gradients, lambda track: _gradient_motion(track, clock)
    )
    content.append(gradients)
    paths = zip(layer.shapes, servers, _paths(layer, clock), strict=True)
    for (*_, own), run in groupby(paths, lambda it: (it[0].stroke, it[0].fill, it[1])):
        shapes, _, elements = zip(*run, strict=True)
        look = style(shapes[0], unit, layer.opacity.values[0], layer.width_scale.values[0], own)
        content.append(group("", [*_restyling(layer, shapes[0], unit, clock), *elements], look))
    transform = "".join(f"{kind}({values[0]})" for kind, _, values in steps)
    return group(layer.name, content, f' transform="{transform}"' if steps else "")


def _gradient_motion(poses: Track, clock: _Clock) -> str:
    if poses.still:
        return ""
    transform = 'animateTransform attributeName="gradientTransform" type='
    tracks = {
        f'{transform}"translate"': poses.columns(0, 1),
        f'{transform}"rotate" additive="sum"': poses.columns(2),
        f'{transform}"scale" additive="sum"': poses.columns(3, 4),
    }
    if poses.values[:, 5:].any():
        tracks['animate attributeName="fx"'] = poses.columns(5)
        tracks['animate attributeName="fy"'] = poses.columns(6)
    return "".join(clock.animate(tag, track, _written(track, 3)) for tag, track in tracks.items())


def _paths(layer: Layer, clock: _Clock) -> Iterator[str]:
    track = layer.points
    keys = [path_data(layer.layout, points, lines=track.still) for points in track.values]
    for outlines in zip(*keys, strict=True):
        if len(set(outlines)) == 1:
            yield f'<path d="{outlines[0]}"/>'
        else:
            bending = clock.animate('animate attributeName="d"', track, outlines)
            yield f'<path d="{outlines[0]}">{bending}</path>'


def _restyling(layer: Layer, shape: Shape, unit: float, clock: _Clock) -> Iterator[str]:
    tracks = {}
    if shape.fill:
        tracks["fill-opacity"] = layer.opacity.times(shape.fill.opacity), 3
    if shape.stroke:
        tracks["stroke-opacity"] = layer.opacity.times(shape.stroke.opacity), 3
        tracks["stroke-width"] = layer.width_scale.times(shape.stroke.width * unit), 1
    for name, (track, decimals) in tracks.items():
        if not track.still:
            yield clock.animate(f'animate attributeName="{name}"', track, _written(track, decimals))
