"""Figures whose joints are known, drawn by other code than the training's generator."""

import numpy as np
from PIL import Image, ImageDraw

from tests.builders import ellipse, line, polygon

HANDS, FEET = [(62, 128), (196, 60)], [(100, 232), (156, 232)]
PERSON = (
    ellipse("head", 128, 42, 22),
    ellipse("left eye", 120, 38, 2),
    ellipse("right eye", 136, 38, 2),
    line("mouth", (119, 50), (128, 55), (137, 50)),
    polygon("shirt", (108, 66), (148, 66), (150, 142), (106, 142), fill="#e5484d"),
    line("left arm", (108, 72), (84, 98), HANDS[0], width=4),
    line("right arm", (148, 72), (178, 84), HANDS[1], width=4),
    line("left leg", (116, 142), (110, 188), (106, 230), (92, 232), width=4),
    line("right leg", (140, 142), (146, 188), (150, 230), (164, 232), width=4),
)
TABLE = (
    polygon("top", (30, 110), (190, 110), (226, 80), (66, 80), fill="#c9a066"),
    *(
        polygon(f"leg{x}", (x, 110), (x + 8, 110), (x + 8, y), (x, y), fill="#805020")
        for x, y in ((32, 200), (70, 172), (180, 200), (212, 172))
    ),
)


def save_gif(path, frames, fps=12):
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=1000 / fps)
    return path


def arm_raiser(degrees):
    """A character, small and to one side, who lifts the picture's left arm from hanging."""
    picture = Image.new("RGB", (400, 240), "#dde8f0")
    canvas = ImageDraw.Draw(picture)
    lift = np.radians(degrees)
    hand = (276 - 58 * np.sin(lift), 84 + 58 * np.cos(lift))
    for start, end in (((276, 84), hand), ((304, 84), (322, 138))):
        canvas.line([start, end], "#e0a070", 9)
        canvas.circle(end, 6, "#e0a070")
    for side in (-1, 1):
        canvas.line([(290 + 9 * side, 135), (290 + 16 * side, 208)], "#203070", 14)
        canvas.line([(290 + 10 * side, 212), (290 + 30 * side, 212)], "#302020", 8)
    canvas.rounded_rectangle((272, 76, 308, 142), 6, "#30a050")
    canvas.circle((290, 54), 19, "#402810")
    canvas.circle((290, 60), 16, "#e0a070")
    for x in (284, 296):
        canvas.circle((x, 57), 2, "black")
    return picture
