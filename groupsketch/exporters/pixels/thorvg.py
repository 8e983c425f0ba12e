"""The few C functions of ThorVG that we call, from the library that thorvg-python ships.

Its own methods copy points one at a time, and declare their types anew at every call, which is
slow and not safe across threads.
"""

from collections.abc import Callable
from ctypes import CFUNCTYPE, PYFUNCTYPE, c_bool, c_float, c_int, c_uint8, c_uint32, c_void_p
from typing import Any

from thorvg_python import Engine

_ENGINE = Engine()


def _quick(name: str, *parameters: Any, result: Any = c_int) -> Callable[..., int]:
    """It keeps the GIL, which also guards the little that canvases share."""
    return PYFUNCTYPE(result, *parameters)((f"tvg_{name}", _ENGINE.thorvg_lib))


def _slow(name: str, *parameters: Any) -> Callable[..., int]:
    """Other threads run meanwhile."""
    return CFUNCTYPE(c_int, *parameters)((f"tvg_{name}", _ENGINE.thorvg_lib))


new_canvas = _quick("swcanvas_create", c_int, result=c_void_p)
set_target = _quick("swcanvas_set_target", c_void_p, c_void_p, *[c_uint32] * 3, c_int)
add = _quick("canvas_add", c_void_p, c_void_p)
destroy = _quick("canvas_destroy", c_void_p)
update = _slow("canvas_update", c_void_p)
draw = _slow("canvas_draw", c_void_p, c_bool)
sync = _slow("canvas_sync", c_void_p)

new_shape = _quick("shape_new", result=c_void_p)
reset = _quick("shape_reset", c_void_p)
append_path = _quick("shape_append_path", c_void_p, c_void_p, c_uint32, c_void_p, c_uint32)
append_rect = _quick("shape_append_rect", c_void_p, *[c_float] * 6, c_bool)
set_fill_colour = _quick("shape_set_fill_color", c_void_p, *[c_uint8] * 4)
set_fill_rule = _quick("shape_set_fill_rule", c_void_p, c_int)
set_stroke_colour = _quick("shape_set_stroke_color", c_void_p, *[c_uint8] * 4)
set_stroke_width = _quick("shape_set_stroke_width", c_void_p, c_float)
set_cap = _quick("shape_set_stroke_cap", c_void_p, c_int)
set_join = _quick("shape_set_stroke_join", c_void_p, c_int)
set_miter_limit = _quick("shape_set_stroke_miterlimit", c_void_p, c_float)
set_dashes = _quick("shape_set_stroke_dash", c_void_p, c_void_p, c_uint32, c_float)

new_linear_gradient = _quick("linear_gradient_new", result=c_void_p)
new_radial_gradient = _quick("radial_gradient_new", result=c_void_p)
set_linear = _quick("linear_gradient_set", c_void_p, *[c_float] * 4)
set_radial = _quick("radial_gradient_set", c_void_p, *[c_float] * 6)
set_stops = _quick("gradient_set_color_stops", c_void_p, c_void_p, c_uint32)
set_gradient_transform = _quick("gradient_set_transform", c_void_p, c_void_p)
# The shape takes the gradient over, and frees the one that it had.
set_fill_gradient = _quick("shape_set_gradient", c_void_p, c_void_p)
set_stroke_gradient = _quick("shape_set_stroke_gradient", c_void_p, c_void_p)
