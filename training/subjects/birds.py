"""Things that fly: birds from the side, the front and below, and butterflies."""

import numpy as np
from shapely import Geometry

from training.dice import Colour, Dice, shaded
from training.figure import Figure
from training.geometry import (
    along,
    chain,
    curl,
    line,
    mix,
    oval,
    polygon,
    ragged,
    ray,
    rounded,
    tube,
    union,
    unit,
)


def bird(dice: Dice) -> Figure:
    return dice.choice((_standing, _standing, _flying, _flying, _flying, _frontal, _butterfly))(
        dice
    )


def _standing(dice: Dice) -> Figure:
    figure, colour = Figure("bird", tilt=dice.gauss(0, 4)), dice.colour()
    ahead, girth = ray(dice(90, 150)), dice(0.35, 0.62)
    length, thickness = dice.choice((dice(0.35, 0.7), dice(0.5, 1.7))), dice(0.015, 0.045)
    for far, x in ((True, dice(0.1, 0.3)), (False, dice(-0.15, 0))):
        _leg(dice, figure, 0.3 * ahead + x + 0.75j * girth, length, dice(-20, 20), thickness, far)
    _tail(dice, figure, -0.2 * ahead, -ahead * ray(90 - dice(-10, 70)), colour)
    body = _body(dice, figure, ahead, girth, colour)
    root = 0.65 * ahead
    wing = [root, 0.2 * ahead + 0.08j, -dice(0.1, 0.5) * ahead]
    if dice.chance(0.85):
        figure.add(
            tube(wing, [0.4 * girth, 0.55 * girth, 0.03]), dice.choice((colour, dice.colour()))
        )
        figure.label("fore", wing)
    neck = dice.choice((dice(0.3, 0.55), dice(0.3, 0.55), dice(0.6, 1.5)))
    _head(dice, figure, body, neck, dice(135, 185), dice(0.2, 0.45 if neck < 0.6 else 0.26), colour)
    return figure


def _flying(dice: Dice) -> Figure:
    figure, colour = Figure("bird", tilt=dice(-35, 35)), dice.colour()
    span, chord, girth = dice(1.3, 2.8), dice(0.5, 1.25), dice(0.2, 0.42)
    raised = dice(170, 235)
    near, far = dice.choice(
        (
            (raised, raised - dice(20, 75)),
            (dice(205, 250), dice(110, 160)),
            (dice(-45, 10), dice(165, 215)),
            (dice(-45, -5), dice(10, 50)),
        )
    )
    feathers = dice.choice((0, dice(0.04, 0.14)))
    _wing(dice, figure, 0.7, span * dice(0.65, 1), chord, far, feathers, shaded(colour, 0.85), None)
    if dice.chance(0.45):
        swing = dice(-75, 40)
        for is_far in (True, False):
            root = 0.15 + 0.1 * is_far + 0.7j * girth
            _leg(dice, figure, root, dice(0.4, 0.7), swing + dice(-15, 15), 0.04, is_far)
    _tail(dice, figure, -0.1, -ray(90 + dice(-15, 25)), colour)
    body = _body(dice, figure, 1, girth, colour)
    _head(dice, figure, body, dice(0.35, 0.8), dice(80, 125), dice(0.16, 0.33), colour)
    _wing(dice, figure, 0.6, span, chord, near, feathers, colour, body)
    return figure


def _frontal(dice: Dice) -> Figure:
    """An owl, a penguin or a chick."""
    figure, colour = Figure("bird", "front", dice.gauss(0, 4)), dice.colour()
    girth, size, length = dice(0.45, 0.75), dice(0.4, 0.85), dice(0.25, 0.9)
    spread, span = dice.choice((dice(5, 30), dice(5, 30), dice(30, 130))), dice(0.7, 1.3)
    wing_colour, thickness = dice.choice((colour, dice.colour())), dice(0.02, 0.13)
    for side in (-1, 1):
        _leg(dice, figure, side * 0.4 * girth + 0.25j, length, side * dice(0, 8), thickness, False)
    body = tube([0, -0.7j], [girth * dice(0.65, 1), girth])
    centre = -(0.9 + 0.6 * size) * 1j
    head = oval(centre, size, size * dice(0.7, 1))
    figure.add(union(body, head, fillet=dice(0.05, 1)), colour)
    figure.pattern(dice, body, 0.1)
    for side in (-1, 1):
        path = curl(side * 0.85 * girth - 0.75j, span, side * (spread + 15), -side * dice(10, 35))
        wing = tube(path, [0.12, dice(0.15, 0.3), 0.05])
        figure.add(ragged(dice, wing, 0.04, 9) if dice.chance(0.4) else wing, wing_colour, path)
        figure.label("fore", path)
        if size > 0.6:
            tuft = centre + size * (side * 0.6 - 0.6j)
            figure.mark(polygon([tuft - 0.15, tuft + side * 0.15 - 0.3j, tuft + 0.15]), colour)
    if dice.chance(0.5):
        figure.mark(
            union(*(oval(centre + s * 0.35 * size, 0.5 * size) for s in (-1, 1))), dice.colour()
        )
    for side in (-1, 1):
        figure.eye(dice, centre + size * (side * 0.38 - 0.1j), 0.11 * size, True)
    nose = centre + 0.35j * size
    figure.add(polygon([nose - 0.12 - 0.12j, nose + 0.12 - 0.12j, nose + 0.14j]), dice.colour())
    figure.joints |= {"hips": 0.1j, "chest": -0.65j, "neck": -0.85j, "skull": centre + 0.45j * size}
    figure.joints |= {"nose": nose, "crown": centre - 0.85j * size}
    return figure


def _butterfly(dice: Dice) -> Figure:
    figure, colour = Figure("bird", "front", dice(-50, 50)), dice.colour()
    pointed = dice.chance(0.6)
    rise, span, width = dice(100, 145), dice(1.3, 2.2), dice(0.35, 0.7)
    for side in (-1, 1):
        root, reach = side * 0.08 - 0.5j, span * dice(0.7, 1.1)
        lower = tube(
            [root + 0.1j, root + 0.55 * reach * ray(side * dice(35, 60))], [0.08, 0.85 * width]
        )
        outward = ray(side * (rise + dice(-20, 20)))
        upper = tube([root, root + (reach - width) * outward], [0.08, width])
        if pointed:
            upper = union(
                upper, oval(root + reach * outward * ray(90 + side * 15), 0.1)
            ).convex_hull
        for wing in (lower, upper):
            figure.pattern(dice, figure.add(wing, colour), 0.12)
            for _ in range(dice.choice((0, 4))):
                figure.mark(line([root, root + 2 * ray(side * dice(30, 150))]) & wing)
        figure.label("fore", [root, root + reach * outward])
        figure.stroke(*curl(-1j, dice(0.4, 0.8), 180 - side * 15, -side * 40))
    figure.add(tube([0.3j, -0.6j], [0.06, dice(0.08, 0.17)]), dice.colour(), [0.3j, -0.8j])
    figure.add(oval(-0.9j, dice(0.1, 0.2)), dice.colour())
    figure.joints |= {"hips": 0, "chest": -0.55j, "neck": -0.7j, "skull": -0.8j}
    figure.joints |= {"nose": -0.95j, "crown": -1.05j}
    return figure


def _body(dice: Dice, figure: Figure, ahead: complex, girth: float, colour: Colour) -> Geometry:
    body = tube([-0.15 * ahead, 0.35 * ahead, 0.65 * ahead], [0.5 * girth, girth, 0.9 * girth])
    figure.add(body, colour)
    if dice.chance(0.3):
        figure.pattern(dice, body, 0.08)
    figure.joints |= {"hips": 0.1 * ahead, "chest": 0.65 * ahead}
    return body


def _head(
    dice: Dice,
    figure: Figure,
    body: Geometry,
    neck: float,
    rise: float,
    size: float,
    colour: Colour,
) -> None:
    chest = figure.joints["chest"]
    centre, forward = chest + (neck + 0.4 * size) * ray(rise), ray(dice(60, 105))
    path = rounded([chest, mix(chest, centre, 0.5) + dice(-0.1, 0.2) * neck, centre])
    nose = centre + (size + dice.choice((dice(0.12, 0.3), dice(0.15, 0.6)))) * forward
    if dice.chance(0.2):
        figure.mark(ragged(dice, oval(centre - 1j * size, 0.7 * size), 0.06, 6), dice.colour())
    figure.add(tube([centre, nose], [size * dice(0.4, 0.7), 0.015]), dice.colour())
    throat = size * (0.5 if neck > 0.6 else 0.85)
    head = union(tube(path, [1.3 * throat, throat, throat]), oval(centre, size), fillet=0.1)
    figure.add(head, dice.choice((colour, colour, dice.colour())), None, body)
    figure.eye(dice, centre + size * forward * (0.3 - 0.2j), 0.13 * size, dice.chance(0.3))
    base, skull = along(path, [0.3, 0.8])
    figure.joints |= {"neck": base, "skull": skull, "nose": nose, "crown": centre - 1j * size}


def _wing(
    dice: Dice,
    figure: Figure,
    root: complex,
    span: float,
    chord: float,
    degrees: float,
    feathers: float,
    colour: Colour,
    body: Geometry | None,
) -> None:
    """A spread wing. The far one has no `body` to join."""
    back = -1 if ray(degrees).imag > 0 else 1  # the turn that sweeps it toward the tail
    sweep = back * dice(0, 50)
    _, wrist, tip = chain(
        root, (0.45 * span, degrees - sweep / 2), (0.55 * span, degrees + sweep / 2)
    )
    aft = ray(degrees + back * 90) * chord
    leading = rounded([root - 0.3 * aft, wrist - 0.35 * aft, tip])
    edge = [tip, mix(wrist, tip, 0.65) + dice(0.3, 0.7) * aft, wrist + 0.7 * aft, root + 0.45 * aft]
    trailing = along(rounded(edge), np.linspace(0, 1, 2 * dice.randint(6, 11)))
    quills = along([wrist, root], np.linspace(0, 1, len(trailing)))
    trailing[1::2] += 2 * feathers * (quills - trailing)[1::2]
    figure.add(polygon([*leading, *trailing]), colour, None, body)
    if dice.chance(0.6):
        start = dice(0, 0.6)
        for quill, end in zip(quills[1::2], trailing[1::2], strict=True):
            figure.mark(line([mix(quill, end, start), end]))
    figure.label("fore", [root, wrist, tip], far=body is None)


def _tail(dice: Dice, figure: Figure, root: complex, direction: complex, colour: Colour) -> None:
    tip, width = root + dice(0.45, 1.1) * direction, dice(0.05, 0.38)
    across = 1j * direction
    end = [tip + width * across, tip + dice(-0.25, 0.15) * direction, tip - width * across]
    figure.add(polygon([root + 0.13 * across, *end, root - 0.13 * across]), colour, [root, tip])
    for _ in range(dice.choice((0, 3))):
        figure.mark(line([root, tip + dice(-width, width) * across]))
    figure.label("tail", [root, tip])


def _leg(
    dice: Dice, figure: Figure, root: complex, length: float, swing: float, radius: float, far: bool
) -> None:
    crook = dice(0, 22)
    path = chain(root, (length / 2, swing - crook), (length / 2, swing + crook))
    down = unit(path[2] - path[1])
    toes = [tube([path[2], path[2] + 0.2 * down * ray(90 + a)], [radius]) for a in (-75, 45, 90)]
    leg = union(tube(path, [radius * dice(1, 2.5), radius, radius]), *toes)
    figure.add(leg, dice.colour(), path)
    figure.label("hind", [*path, path[2] + radius * down], far)
