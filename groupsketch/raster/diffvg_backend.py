"""DiffVG, where it is installed, called as the published loop calls it: one frame at a time.

It is given the cubics themselves, where the other back ends are given polylines.
"""

from typing import Any

import numpy as np
import pydiffvg
import torch
from torch import Tensor

from groupsketch.core.errors import UnavailableError
from groupsketch.raster.scene import EVENODD, STROKE, Scene

SAMPLES = 2  # along each side of a pixel


class Painter:
    def __init__(self, scene: Scene, device: torch.device) -> None:
        if device.type not in ("cpu", "cuda"):
            raise UnavailableError(f"DiffVG does not run on {device.type}.")
        self._scene, self._device = scene, device
        self._paper = torch.as_tensor(scene.paper, device=device)
        self._contours = np.searchsorted(scene.layout.contour_shape, [scene.shape, scene.shape + 1])

    def __call__(self, points: Tensor, opacity: Tensor) -> Tensor:
        pydiffvg.set_device(self._device)
        alphas = opacity.cpu().numpy()
        # It builds its scene on the host, whichever device paints.
        points = points.cpu().contiguous()
        return torch.stack([self._frame(p, f, alphas[f]) for f, p in enumerate(points)])

    def _frame(self, points: Tensor, frame: int, opacity: np.ndarray) -> Tensor:
        scene = self._scene
        chains = points.split(np.diff(scene.layout.contour_start).tolist())
        paths: list[Any] = []
        groups = []
        for paint in np.flatnonzero(opacity).tolist():
            is_stroke = scene.kind[paint] == STROKE
            own = chains[slice(*self._contours[:, paint])]
            colour = torch.tensor([*scene.colour[paint], opacity[paint]])
            ids = torch.arange(len(paths), len(paths) + len(own))
            if is_stroke:
                # Its gradient is poor for a group of several paths, which only a fill needs.
                groups += [pydiffvg.ShapeGroup(i, None, stroke_color=colour) for i in ids.split(1)]
            else:
                groups.append(pydiffvg.ShapeGroup(ids, colour, bool(scene.kind[paint] == EVENODD)))
            radius = torch.tensor(scene.radius[frame, paint])
            paths += [_path(chain, radius, closed=not is_stroke) for chain in own]
        size = scene.width, scene.height
        if groups:
            arguments = pydiffvg.RenderFunction.serialize_scene(*size, paths, groups)
            ink = pydiffvg.RenderFunction.apply(*size, SAMPLES, SAMPLES, 0, None, *arguments)
        else:
            ink = points[:0].sum().to(self._device).expand(scene.height, scene.width, 4)
        return torch.lerp(self._paper, ink[..., :3], ink[..., 3:]).permute(2, 0, 1)


def _path(chain: Tensor, radius: Tensor, closed: bool) -> Any:
    """What DiffVG calls a stroke's width is its radius. A straight line closes a fill."""
    if (chain == chain[0]).all():  # it refuses outlines that have no length
        chain = chain + torch.linspace(0, 0.01, len(chain))[:, None]
    inner_points = [2] * (len(chain) // 3) + [0] * closed
    return pydiffvg.Path(torch.tensor(inner_points), chain, is_closed=closed, stroke_width=radius)
