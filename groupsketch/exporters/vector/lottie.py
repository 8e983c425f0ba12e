"""Lottie, bare or in a dotLottie archive. It holds only shape layers, which every player has."""

import itertools
import json
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from groupsketch.core.colours import Rgba, rgb_of, rgba_of
from groupsketch.core.curves.geometry import Floats, cubics_of
from groupsketch.core.document.sketch import Gradient, Stroke
from groupsketch.core.saving.link import inert_json
from groupsketch.exporters.render_job import RenderJob
from groupsketch.exporters.vector.layers import Layer, layers_of, straight, units_per_pixel
from groupsketch.exporters.vector.tracks import Track

Json = dict[str, Any]

_SHAPE_LAYER = 4
_CAPS = {"butt": 1, "round": 2, "square": 3}
_JOINS = {"miter": 1, "round": 2, "bevel": 3}
_RULES = {"nonzero": 1, "evenodd": 2}
_PAINT_TYPES = {"fill": ("fl", "gf"), "stroke": ("st", "gs")}
_GRADIENTS = {"linear": 1, "radial": 2}
_LINEAR = {"o": {"x": 0, "y": 0}, "i": {"x": 1, "y": 1}}


def write_lottie(job: RenderJob, path: Path) -> None:
    path.write_text(_lottie(job), encoding="utf-8")


def write_dotlottie(job: RenderJob, path: Path) -> None:
    entry = {"id": "animation", "autoplay": True, "loop": job.loop}
    manifest = {"version": "1.0", "generator": "GroupSketch", "animations": [entry]}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", json.dumps(manifest))
        archive.writestr("animations/animation.json", _lottie(job))


def _lottie(job: RenderJob) -> str:
    layers, frames = layers_of(job)
    units = units_per_pixel(job)
    writer = _Writer(job.frames, job.frames / frames, job.scale * units, 1 / units)
    # Lottie lists everything from the front to the back. Text takes far less memory than lists.
    paper = [writer.paper(job)] if job.background[3] else []
    entries = itertools.chain(map(writer.layer, reversed(layers)), paper)
    written = [_compact({"ind": index} | entry) for index, entry in enumerate(entries, 1)]
    header = {"v": "5.7.0", "nm": job.title, "fr": job.fps, "ip": 0, "op": job.frames}
    header |= {"w": job.width, "h": job.height, "assets": []}
    return f'{_compact(header)[:-1]},"layers":[{",".join(written)}]}}'


def _compact(data: Json) -> str:
    return inert_json(json.dumps(data, separators=(",", ":")))


def _rounded(values: Any, decimals: int) -> Any:
    """Lists of numbers, with no ".0" if all are whole."""
    rounded = np.round(np.asarray(values, dtype=float), decimals)
    return (rounded if (rounded % 1).any() else rounded.astype(np.int64)).tolist()


def _fixed(value: Any) -> Json:
    return {"a": 0, "k": value}


def _colour(colour: Rgba) -> Json:
    # Some players round down, so each channel sits a little above its level.
    return _fixed([*_rounded(np.ceil(np.array(colour[:3]) / 0.255) / 1000, 3), 1])


def _group(items: list[Json], **pose: Json) -> Json:
    identity = {"p": _fixed([0, 0]), "a": _fixed([0, 0]), "s": _fixed([100, 100])}
    identity |= {"r": _fixed(0), "o": _fixed(100)}
    return {"ty": "gr", "it": [*items, {"ty": "tr", **identity, **pose}]}


def _stops(gradient: Gradient) -> Json:
    """All the colours, and then the opacities if any is below 1."""
    values = [value for stop in gradient.stops for value in (stop.offset, *rgb_of(stop.colour))]
    if any(stop.opacity < 1 for stop in gradient.stops):
        values += [value for stop in gradient.stops for value in (stop.offset, stop.opacity)]
    return {"p": len(gradient.stops), "k": _fixed(_rounded(values, 4))}


def _outlines(chains: Floats, closed: bool) -> list[Json]:
    """One contour at each of its keys [K, 3n + 1, 2]: corners, with handles measured from them."""
    whole = np.rint(chains).astype(np.int64)
    # Some players drop a line of no length, though its caps make a dot.
    whole[(whole == whole[:, :1]).all(axis=(1, 2)), 2:, 0] += 1
    corners = whole[:, ::3]
    leaving, arriving = np.zeros_like(corners), np.zeros_like(corners)
    curved = ~straight(cubics_of(chains[0]))[:, None] if len(chains) == 1 else 1
    leaving[:, :-1] = (whole[:, 1::3] - corners[:, :-1]) * curved
    arriving[:, 1:] = (whole[:, 2::3] - corners[:, 1:]) * curved
    # The last corner repeats the first, but players skip a path that has only one.
    if closed and corners.shape[1] > 2:
        arriving[:, 0] = arriving[:, -1]
        corners, leaving, arriving = corners[:, :-1], leaving[:, :-1], arriving[:, :-1]
    keys = zip(corners.tolist(), leaving.tolist(), arriving.tolist(), strict=True)
    return [{"c": closed, "v": v, "o": o, "i": i} for v, o, i in keys]


@dataclass(frozen=True)
class _Writer:
    frames: int
    pace: float  # the file's frames for each frame of a track
    unit: float  # grid units per stage unit
    pixel: float  # pixels per grid unit

    def layer(self, layer: Layer) -> Json:
        percent = layer.scale.times(100 * self.pixel)
        pose = {
            "p": self._property(layer.shift.times(self.pixel), 2),
            "r": self._property(layer.degrees, 2),
            "s": self._property(Track(percent.frames, np.outer(percent.values, [1, 1])), 4),
        }
        return self._shape_layer(layer.name, pose, list(self._groups(layer))[::-1])

    def paper(self, job: RenderJob) -> Json:
        size = [job.width, job.height]
        box = {"ty": "rc", "p": _fixed([side / 2 for side in size]), "s": _fixed(size)}
        opacity = _fixed(_rounded(job.background[3] / 2.55, 1))
        fill = {"ty": "fl", "c": _colour(job.background), "o": opacity, "r": 1}
        pose = {"p": _fixed([0, 0]), "r": _fixed(0), "s": _fixed([100, 100])}
        return self._shape_layer("Background", pose, [_group([box | {"r": _fixed(0)}, fill])])

    def _shape_layer(self, name: str, pose: Json, groups: list[Json]) -> Json:
        transform = pose | {"a": _fixed([0, 0]), "o": _fixed(100)}
        span = {"ip": 0, "op": self.frames, "st": 0, "sr": 1, "ddd": 0}
        return {"ty": _SHAPE_LAYER, "nm": name, **span, "ks": transform, "shapes": groups}

    def _groups(self, layer: Layer) -> Iterator[Json]:
        """Opaque lines of one style share their paint. In others it would show at overlaps."""
        paths = self._paths(layer)
        unfaded = layer.opacity.values.min() >= 1

        def likeness(index: int) -> object:
            shape = layer.shapes[index]
            opaque_line = shape.stroke and shape.stroke.opacity == 1 and not shape.fill
            return shape.stroke if opaque_line and unfaded and not shape.has_gradient else index

        for _, run in itertools.groupby(range(len(layer.shapes)), likeness):
            members = list(run)
            outlines = [next(paths) for index in members for _ in layer.shapes[index].contours]
            yield from self._painted(layer, members[0], outlines)

    def _painted(self, layer: Layer, index: int, outlines: list[Json]) -> Iterator[Json]:
        """The lowest first."""
        paints = list(self._paints(layer, index))
        poses = layer.gradients.get((index, "fill"))
        if poses and not np.allclose(poses.values[:, 3], poses.values[:, 4], rtol=1e-3):
            yield self._elliptical(outlines, paints.pop(), poses)
        if paints:
            yield _group([*outlines, *paints])

    def _elliptical(self, outlines: list[Json], paint: Json, poses: Track) -> Json:
        """Lottie's gradients are round. So a group is flattened, and undoes that for its paths."""
        centre, degrees = self._property(poses.columns(0, 1), 1), poses.values[:, 2]
        flattening = poses.values[:, 4] / poses.values[:, 3]

        def keyed(values: Floats) -> Json:
            return self._property(Track(poses.frames, values), 4)

        def scale(factors: Floats) -> Json:
            return keyed(100 * np.stack([np.ones_like(factors), factors], axis=1))

        unturned = _group(outlines, a=centre, r=keyed(-degrees))
        at_origin = Track(poses.frames, poses.values * (0, 0, 0, 1, 1, 1, 1))
        items = [_group([unturned], s=scale(1 / flattening)), paint | self._axis(at_origin)]
        return _group(items, p=centre, r=keyed(degrees), s=scale(flattening))

    def _axis(self, poses: Track) -> Json:
        """A gradient's start and end, and its highlight's distance in percent and its angle."""
        x, y, degrees, radius, _, focus_x, focus_y = poses.values.T
        end, focus = x + 1j * y + radius * np.exp(1j * np.radians(degrees)), focus_x + 1j * focus_y
        values = {
            "s": np.stack([x, y], axis=1),
            "e": np.stack([end.real, end.imag], axis=1),
            "h": 100 * np.abs(focus),
            "a": np.degrees(np.unwrap(np.angle(focus))),
        }
        return {name: self._property(Track(poses.frames, it), 1) for name, it in values.items()}

    def _ink(self, layer: Layer, index: int, part: str) -> Json:
        """The type and the colour or gradient of its "fill" or its "stroke"."""
        paint = getattr(layer.shapes[index], part)
        flat, graded = _PAINT_TYPES[part]
        if not paint.gradient:
            return {"ty": flat, "c": _colour(rgba_of(paint.colour))}
        kind, axis = _GRADIENTS[paint.gradient.kind], self._axis(layer.gradients[index, part])
        return {"ty": graded, "t": kind, "g": _stops(paint.gradient), **axis}

    def _paths(self, layer: Layer) -> Iterator[Json]:
        track, starts = layer.points, layer.layout.contour_start
        for index, closed in enumerate(layer.layout.contour_closed.tolist()):
            chains = track.values[:, starts[index] : starts[index + 1]]
            yield {"ty": "sh", "ks": self._keyed(track, _outlines(chains, closed))}

    def _paints(self, layer: Layer, index: int) -> Iterator[Json]:
        shape = layer.shapes[index]
        if stroke := shape.stroke:
            yield {
                **self._ink(layer, index, "stroke"),
                "o": self._property(layer.opacity.times(100 * stroke.opacity), 1),
                "w": self._property(layer.width_scale.times(stroke.width * self.unit), 1),
                "lc": _CAPS[stroke.cap],
                "lj": _JOINS[stroke.join],
                "ml": _rounded(stroke.miter_limit, 2),
                **({"d": self._dashes(stroke)} if any(stroke.dashes) else {}),
            }
        if fill := shape.fill:
            yield {
                **self._ink(layer, index, "fill"),
                "o": self._property(layer.opacity.times(100 * fill.opacity), 1),
                "r": _RULES[fill.rule],
            }

    def _dashes(self, stroke: Stroke) -> list[Json]:
        lengths = stroke.dashes * (1 + len(stroke.dashes) % 2)
        kinds = "dg" * (len(lengths) // 2) + "o"
        values = np.array([*lengths, stroke.dash_offset % sum(lengths)]) * self.unit
        # lottie-web wants each entry to have a name of its own.
        return [
            {"n": kind, "nm": f"{kind}{index}", "v": _fixed(_rounded(value, 3))}
            for index, (kind, value) in enumerate(zip(kinds, values, strict=True))
        ]

    def _property(self, track: Track, decimals: int) -> Json:
        return self._keyed(track, _rounded(track.values, decimals))

    def _keyed(self, track: Track, values: list[Any]) -> Json:
        if track.still:
            return _fixed(values[0])
        times = _rounded(np.array(track.frames) * self.pace, 3)
        keys = [
            {"t": time, "s": value if isinstance(value, list) else [value], **_LINEAR}
            for time, value in zip(times, values, strict=True)
        ]
        return {"a": 1, "k": [*keys[:-1], {"t": times[-1], "s": keys[-1]["s"]}]}
