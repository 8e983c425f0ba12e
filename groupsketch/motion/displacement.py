"""A refinement's offsets: into a project, and out again onto the whole timeline."""

from dataclasses import replace

import numpy as np
from pydantic import JsonValue

from groupsketch.core.animation import Animation
from groupsketch.core.geometry import Floats
from groupsketch.core.project import Project
from groupsketch.core.refinement import Refinement, encode_offsets, storage_unit


def with_refinement(
    project: Project, coarse: Animation, offsets: Floats, seed: int, settings: dict[str, JsonValue]
) -> Project:
    """Store offsets [K, P, 2] from the coarse animation at `coarse.even_times(K)`."""
    unit = storage_unit(offsets, project.stage.long_side)
    by_shape = {
        shape.id: offsets[:, coarse.layout.points_of(index)]
        for index, shape in enumerate(coarse.shapes)
    }
    refinement = Refinement(
        samples=len(offsets),
        unit=unit,
        displacements={
            name: encode_offsets(part, unit) for name, part in by_shape.items() if part.any()
        },
        fingerprint=project.fingerprint(),
        seed=seed,
        settings=settings,
    )
    return project.changed(refinement=refinement)


def stored_offsets(refinement: Refinement, coarse: Animation) -> Floats:
    """[K, P, 2]. A shape that was added or cut since the refinement has none."""
    offsets = np.zeros((refinement.samples, *coarse.points.shape[1:]), dtype=np.float32)
    for index, shape in enumerate(coarse.shapes):
        if shape.id in refinement.displacements:
            stored, target = (
                refinement.offsets(shape.id),
                offsets[:, coarse.layout.points_of(index)],
            )
            if stored.shape == target.shape:
                target[:] = stored
    return offsets


def displaced(coarse: Animation, offsets: Floats) -> Animation:
    """The coarse animation plus offsets [K, P, 2], on a smooth curve through their K moments."""
    count = len(offsets)
    place = np.arange(coarse.frames) / coarse.even_times(count)[1]
    before = np.floor(place + 1e-9).astype(int)
    u = place - before
    catmull_rom = [
        u * ((2 - u) * u - 1) / 2,
        (u * u * (3 * u - 5) + 2) / 2,
        u * ((4 - 3 * u) * u + 1) / 2,
        u * u * (u - 1) / 2,
    ]
    weights = np.zeros((coarse.frames, count), dtype=np.float32)
    for step, weight in enumerate(catmull_rom, start=-1):
        sample = (before + step) % count if coarse.cyclic else (before + step).clip(0, count - 1)
        weights[np.arange(coarse.frames), sample] += weight
    return replace(
        coarse, points=coarse.points + np.tensordot(weights, offsets.astype(np.float32), 1)
    )
