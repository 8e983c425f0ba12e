"""What all back ends share: stage to pixels, unusable points, and cubics to polylines."""

import warnings
from collections.abc import Callable
from importlib import import_module

import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d

from groupsketch.core.animation import Animation
from groupsketch.core.errors import InputError, UnavailableError
from groupsketch.raster.backends import choose_backend
from groupsketch.raster.blend import Blend
from groupsketch.raster.scene import Polylines, Scene

MAX_SIDE = 8192
# Pixels. Beyond this, float32 cannot place an edge.
FARTHEST = 2.0**20
# Drawings often have edges exactly on the pixel grid, where coverage has a corner and no
# derivative. Every picture is shifted by this much of a pixel to get them off it.
NUDGE = (0.0023, 0.0037)


def _painter(
    backend: str, scene: Scene, device: torch.device
) -> Callable[[Tensor, Tensor], Tensor]:
    """From vertices [F, V, 2] in pixels and the paints' opacity [F, L] to frames [F, 3, H, W]."""
    try:
        module = import_module(f"groupsketch.raster.{backend}_backend")
    except ImportError as error:
        raise UnavailableError(f"The {backend} rasterizer does not load: {error}.") from error
    return module.Painter(scene, device)


class Rasterizer:
    """Paints one animation's shapes at one size. Threads can share it."""

    def __init__(
        self,
        animation: Animation,
        size: int | tuple[int, int],
        *,
        device: str | torch.device = "cpu",
        backend: str = "auto",
        min_width: float = 1.0,
        published_look: bool = False,
        paper: str | None = None,
        samples: int = 1,
    ) -> None:
        """The stage is scaled to fit `size` and centred: pixel = point * scale + offset.

        `min_width` is in pixels. `published_look` is black strokes, 3 pixels in 256, on white.
        With `samples` along each side of a pixel, strokes that share a pixel are told apart.
        """
        device = torch.device(device)
        self.backend = choose_backend(backend, device.type)
        self.size = width, height = (size, size) if isinstance(size, int) else size
        fine = width * samples, height * samples
        if samples < 1 or not 1 <= min(fine) <= max(fine) <= MAX_SIDE:
            raise InputError(f"Cannot paint {fine[0]} by {fine[1]}: a side is 1 to {MAX_SIDE}.")
        stage = animation.stage
        self.scale = scale = min(width / stage.width, height / stage.height)
        self.offset = (width - stage.width * scale) / 2, (height - stage.height * scale) / 2

        polylines = Polylines.of(animation.layout, animation.points, scale)
        style = min_width * samples, published_look, paper
        scene = Scene.of(animation, polylines, fine, scale * samples, *style)
        try:
            self._paint = _painter(self.backend, scene, device)
        except UnavailableError as error:
            if backend != "auto":
                raise
            warnings.warn(f"Using the slower torch rasterizer. {error}", stacklevel=2)
            self.backend, self._paint = "torch", _painter("torch", scene, device)
        self._points_shape = animation.points.shape
        self._shapes, self._samples = len(animation.shapes), samples
        self._shift = (torch.tensor(self.offset) * samples + torch.tensor(NUDGE)).float().to(device)
        self._opacity = torch.as_tensor(scene.opacity, device=device)
        self._paint_shape = torch.as_tensor(scene.shape, device=device)
        self._point_shape = torch.as_tensor(animation.layout.point_shape, device=device)
        self._to_vertices = Blend(
            polylines.points, polylines.weights, len(self._point_shape), device
        )

    @property
    def capturable(self) -> bool:
        """Whether a CUDA graph can hold a call: static shapes, and no waiting for the device."""
        return self.backend == "triton"

    def __call__(self, points: Tensor) -> Tensor:
        """Frames [F, 3, H, W] in 0..1, float32, from points [F, P, 2] in stage units.

        A shape with a non-finite point is left out of that frame and gets no gradient there.
        """
        if points.shape != self._points_shape:
            raise ValueError(f"expected points {self._points_shape}, not {tuple(points.shape)}")
        points = points.float()
        pixels = points.nan_to_num(0, 0, 0) * (self.scale * self._samples) + self._shift
        pixels = pixels.clamp(-FARTHEST, FARTHEST)
        # DiffVG is wanted for what it does with the curves themselves.
        vertices = pixels if self.backend == "diffvg" else self._flatten(pixels)
        frames = self._paint(vertices, self._usable_opacity(points.detach()))
        return frames if self._samples == 1 else avg_pool2d(frames, self._samples)

    def _usable_opacity(self, points: Tensor) -> Tensor:
        # Zero times a number is zero, and times anything else is NaN.
        poison = points.new_zeros(self._shapes, len(points))
        poison.index_add_(0, self._point_shape, (points[..., 0] * 0 + points[..., 1] * 0).T)
        return (self._opacity + poison.index_select(0, self._paint_shape).T).nan_to_num(0)

    def _flatten(self, pixels: Tensor) -> Tensor:
        rows = self._to_vertices(pixels.transpose(0, 1).flatten(1))
        return rows.view(len(rows), len(pixels), 2).transpose(0, 1).contiguous()


make_rasterizer = Rasterizer
