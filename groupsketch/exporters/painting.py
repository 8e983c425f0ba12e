"""Frames as pixels."""

import io

import numpy as np
import resvg_py
from numpy.typing import NDArray
from PIL import Image

from groupsketch.core.animation import Animation


def paint(
    animation: Animation, frame: float = 0, size: int = 720, background: str | None = None
) -> NDArray[np.uint8]:
    moment, layout, stage = animation.at(frame), animation.layout, animation.stage
    width, height = (max(1, round(size * s / stage.long_side)) for s in (stage.width, stage.height))
    parts, contour = [], 0
    for index, shape in enumerate(animation.shapes):
        data = ""
        for each in shape.contours:
            start, end = layout.contour_start[contour : contour + 2]
            x, y, *rest = (f"{v:.6g}" for v in moment.points[0, start:end].ravel().tolist())
            data += f"M{x} {y}C{' '.join(rest)}{'Z' * each.closed}"
            contour += 1
        fade, style = moment.opacity[0, index], 'fill="none"'
        if f := shape.fill:
            style = f'fill="{f.colour}" fill-opacity="{f.opacity * fade}" fill-rule="{f.rule}"'
        if s := shape.stroke:
            style += (
                f' stroke="{s.colour}" stroke-opacity="{s.opacity * fade}"'
                f' stroke-width="{s.width * moment.width_scale[0, index]}"'
                f' stroke-linecap="{s.cap}" stroke-linejoin="{s.join}"'
            )
        parts.append(f'<path d="{data}" {style}/>')
    png = resvg_py.svg_to_bytes(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {stage.width} {stage.height}" preserveAspectRatio="none">'
        f"{''.join(parts)}</svg>",
        background=background or stage.paper,
        skip_system_fonts=True,
    )
    return np.array(Image.open(io.BytesIO(png)).convert("RGBA"))
