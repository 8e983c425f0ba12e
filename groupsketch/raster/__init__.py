"""The differentiable rasterizer: all frames' control points in, RGB frames out.

Importing this package does not import torch; asking for `make_rasterizer` does.
"""

from typing import TYPE_CHECKING, Any

from groupsketch.raster.backends import BACKENDS
from groupsketch.raster.scene import fitted_size

if TYPE_CHECKING:
    from groupsketch.raster.rasterizer import Rasterizer, make_rasterizer

__all__ = ["BACKENDS", "Rasterizer", "fitted_size", "make_rasterizer"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from groupsketch.raster import rasterizer

    return getattr(rasterizer, name)
