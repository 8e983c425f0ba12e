"""A Gaussian blur of some marks, as soft shading."""

from dataclasses import replace
from itertools import groupby

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from groupsketch.core.curves.geometry import Floats, transform
from groupsketch.importers.marks import Mark
from groupsketch.importers.svg.effects.regions import Effort, flatten, is_inside
from groupsketch.importers.svg.syntax.units import unit_box
from groupsketch.importers.tracing.shading import shading

CELLS_RANGE = (8, 240)  # along each side of the grid
CELLS_PER_SIGMA = 2
SPREAD_SIGMAS = 3
SUPERSAMPLING = 3
LAYER_STEPS = 8_000  # what a layer of shading costs


def blurred(
    marks: list[Mark],
    matrix: Floats,
    sigma: Floats,
    gain: float,
    region: Floats,
    most_layers: int,
    effort: Effort,
) -> list[Mark]:
    """`sigma` [2] and the box `region` are in the coordinates that `matrix` takes to the stage."""
    inverse, shaded = np.linalg.inv(matrix), []
    coats = [coat for mark in marks for coat in mark.coats]
    for colour, same in groupby(coats, lambda coat: coat.paint.colour):
        run = list(same)
        local = [coat.moved(inverse) for coat in run]
        spread = SPREAD_SIGMAS * sigma + max(it.stroke.width if it.stroke else 0 for it in local)
        boxes = np.concatenate([coat.box for coat in local])
        # What lies outside the filter's region is neither read nor shown.
        box = np.clip([boxes.min(axis=0) - spread, boxes.max(axis=0) + spread], *region)
        if not ((extent := box[1] - box[0]) > 0).all():
            continue
        cell = max(sigma.max() / CELLS_PER_SIGMA, extent.max() / CELLS_RANGE[1])
        cells = np.clip(np.ceil(extent / cell), *CELLS_RANGE).astype(int)
        from_cells = unit_box(box) @ np.diag([*(1 / cells), 1])
        effort.spend(cells.prod() * (3 + sum(len(coat.curves) for coat in run) / 5))
        alpha = _coverage(local, np.linalg.inv(from_cells), cells)
        alpha = ndimage.gaussian_filter(
            alpha, (sigma * cells / extent)[::-1].clip(0, 99), mode="constant"
        )
        layers = shading(np.minimum(alpha * gain, 1), colour, most_layers)
        effort.spend(LAYER_STEPS * sum(1 + len(layer.curves) / 4 for layer in layers))
        shaded += [replace(it.moved(matrix @ from_cells), source=run[0].source) for it in layers]
    return shaded


def _coverage(coats: list[Mark], to_cells: Floats, cells: np.ndarray) -> Floats:
    """[H, W]: the alpha that they leave."""
    matrix = np.diag([SUPERSAMPLING, SUPERSAMPLING, 1]) @ to_cells
    scale, size = np.sqrt(abs(np.linalg.det(matrix))), tuple((SUPERSAMPLING * cells).tolist())
    alpha = np.zeros(size[::-1], np.float32)
    for coat in coats:
        turns = np.zeros(alpha.shape, np.int16)
        for run in flatten(coat.curves, 0.3 / scale, close=False):
            points = (transform(matrix, run) - 0.5).round().clip(-max(size), 2 * max(size))
            draw = ImageDraw.Draw(covered := Image.new("1", size))
            if coat.stroke:
                width = min(coat.stroke.width * scale, max(size))
                draw.line(points.ravel().tolist(), 1, max(1, round(width)), "curve")
                turns |= np.asarray(covered)
            else:
                draw.polygon(points.ravel().tolist(), 1)
                x, y = run.T
                turns += np.asarray(covered) * (1 if x @ np.roll(y, 1) > y @ np.roll(x, 1) else -1)
        inside = is_inside(turns, coat.fill.rule if coat.fill else "nonzero")
        alpha[inside] += (1 - alpha[inside]) * coat.paint.mean_opacity
    return np.asarray(Image.fromarray(alpha).reduce(SUPERSAMPLING))
