"""What has no skeleton: vehicles, furniture, plants, balls, buildings and scenery."""

from itertools import product

import numpy as np

from training.dice import INK, WHITE, Dice
from training.figure import Figure
from training.geometry import (
    box,
    curl,
    line,
    oval,
    point_in,
    polygon,
    ragged,
    ray,
    rounded,
    tube,
    union,
)


def thing(dice: Dice) -> Figure:
    vehicles = (_car, _car, _lorry, _lorry, _aircraft, _aircraft, _aircraft, _boat, _bicycle)
    others = (_furniture, _furniture, _plant, _ball, _vessel, _building, _scenery, _frame, _junk)
    draw = dice.choice((*vehicles, *others, _scenery, _junk))
    figure = Figure("none", "right" if draw in vehicles else "front", dice.gauss(0, 3))
    draw(dice, figure)
    return figure


def _wheels(dice: Dice, figure: Figure, places: list[float], radius: float) -> None:
    tyre, hub = dice.choice((INK, dice.colour())), dice(0.3, 0.8)
    for x in places:
        figure.add(oval(x, radius), tyre)
        figure.mark(oval(x, hub * radius), WHITE)


def _car(dice: Dice, figure: Figure) -> None:
    colour, waist, roof = dice.colour(), -dice(0.35, 0.55), -dice(0.7, 1)
    if dice.chance(0.25):  # from the front or behind
        figure.facing = "front"
        for x in (-0.45, 0.45):
            figure.add(box(x - 0.1, -0.1, x + 0.1, 0.2), INK)
        cabin = [-0.55 + waist * 1j, -0.4 + roof * 1j, 0.4 + roof * 1j, 0.55 + waist * 1j]
        figure.add(union(polygon(cabin), box(-0.6, waist, 0.6, 0)).buffer(0.05), colour)
        figure.add(polygon(cabin).buffer(-0.04), WHITE)
        for x in (-0.42, 0, 0.42):
            figure.mark(oval(x + 0.5j * waist, 0.12, 0.07), WHITE)
        return
    back, screen = dice(-1, -0.6), dice(0.35, 0.6)
    cabin = [back + waist * 1j, back + dice(0.05, 0.35) + roof * 1j]
    cabin += [screen - dice(0.25, 0.45) + roof * 1j, screen + waist * 1j]
    body = polygon([-1, -1 + waist * 1j, screen + waist * 1j, 1.1 + 0.7j * waist, 1.15])
    figure.add(union(body, polygon(cabin), fillet=0.1).buffer(dice(0.01, 0.1)), colour)
    figure.add(polygon(cabin).buffer(-0.04) - box(-0.2, -2, -0.14, 0), WHITE)
    figure.mark(oval(1.05 + 0.5j * waist, 0.07), dice.colour())
    _wheels(dice, figure, [-0.58, 0.68], dice(0.18, 0.3))


def _lorry(dice: Dice, figure: Figure) -> None:
    """Or a bus, a locomotive, a tank or a digger."""
    kind, height = dice.choice(("lorry", "bus", "engine", "tank", "digger")), dice(0.6, 1.1)
    colour = dice.colour()
    if kind == "lorry":
        figure.add(box(-1, -height, 0.45, -0.1), dice.colour())
        figure.add(polygon([0.5, 0.5 - 0.75j, 0.85 - 0.75j, 1.1 - 0.4j, 1.1]), colour)
        figure.add(box(0.6, -0.67, 0.85, -0.42), WHITE)
    elif kind == "bus":
        figure.facing = "front"
        figure.add(box(-1.1, -height, 1.1, 0).buffer(0.06), colour)
        for x in np.arange(-1, 0.9, 0.35):
            figure.add(box(x, -0.9 * height, x + 0.25, -0.5 * height), WHITE)
    elif kind == "engine":
        figure.add(tube([0.7 - 0.5j, 0.7 - 1.1j], [0.08, 0.15], True), dice.colour())
        figure.add(tube([-0.4 - 0.4j, 0.8 - 0.4j], [0.3]), colour)
        figure.add(box(-1, -1.1, -0.35, -0.1), dice.colour())
        figure.add(box(-0.85, -0.95, -0.5, -0.6), WHITE)
    else:
        barrel = [-0.65j, dice(1.1, 1.6) - dice(0.6, 1) * 1j]
        boom = [-0.5j, 1 - 1.5j, 1.7 - dice(0.2, 0.9) * 1j]
        figure.add(tube(barrel if kind == "tank" else boom, [dice(0.04, 0.1)]), colour)
        figure.add(box(-0.6, -0.8 if kind == "tank" else -1.1, 0.3, -0.3).buffer(0.06), colour)
        figure.add(box(-0.9, -0.45, 0.8, -0.1), colour)
        figure.add(tube([-0.8, 0.8], [0.22]), dice.colour())
    count = dice.randint(2, 3) if kind in ("lorry", "bus") else dice.randint(3, 6)
    _wheels(dice, figure, np.linspace(-0.7, 0.75, count).tolist(), min(0.22, 0.75 / count))


def _aircraft(dice: Dice, figure: Figure) -> None:
    colour, girth, kind = (
        dice.colour(),
        dice(0.09, 0.22),
        dice.choice(("jet", "jet", "rotor", "rocket")),
    )
    figure.tilt = dice(-30, 12)
    if kind == "rotor":
        figure.add(tube([-1.3 - 0.15j, 0], [0.04, 0.15]), colour)
        figure.add(oval(0.2, 0.55, dice(0.25, 0.4)), colour)
        figure.add(oval(0.48 - 0.08j, 0.2, 0.15), WHITE)
        figure.add(oval(-1.3 - 0.2j, 0.15), WHITE)
        figure.add(oval(0.1 - 0.55j, 1.1, 0.04, ray(dice(82, 98))), INK)
        figure.stroke(0.1 - 0.3j, 0.1 - 0.55j)
        figure.stroke(
            -0.3 + 0.55j, 0.55j, 0.3j, 0.55j, 0.45 + 0.55j, 0.4 + 0.3j, 0.45 + 0.55j, 0.8 + 0.5j
        )
        return
    at, span, sweep = dice(-0.2, 0.3), dice(0.5, 0.95) ** 2, dice(0.3, 0.7)
    if kind == "rocket":
        figure.facing, figure.tilt, at, span, girth = (
            "front",
            dice(-100, -60),
            -0.6,
            0.5,
            girth + 0.08,
        )
        figure.mark(ragged(dice, oval(-1.25, 0.35, 0.15), 0.06, 7), dice.colour())
    else:
        figure.add(polygon([-0.6, -0.95 - 0.5j, -1.1 - 0.5j, -0.98]), dice.colour())
    wings = [
        polygon(
            [
                at + 0.2,
                at - sweep + side * span * 1j,
                at - sweep - 0.15 + side * span * 1j,
                at - 0.35,
            ]
        )
        for side in (-dice(0.1, 1), 1)
    ]
    figure.add(wings[0], colour)
    body = figure.add(
        tube([-1, -0.4, 0.2, 0.7, 1.05], [0.5 * girth, girth, girth, girth, 0.03]), colour
    )
    figure.add(wings[1], colour, None, body)
    for x in np.linspace(0.7, -0.4, dice.randint(1, 7)):
        figure.mark(oval(x - 0.3j * girth, 0.3 * girth), WHITE)


def _boat(dice: Dice, figure: Figure) -> None:
    depth = dice(0.15, 0.45)
    if dice.chance(0.4):
        top = -dice(1, 1.8) * 1j
        figure.stroke(0, top)
        figure.add(polygon([top, -0.15j, -0.85 - 0.15j]), dice.colour())
        figure.add(polygon([top + 0.05, 0.05 - 0.15j, 0.65 - 0.15j]), dice.colour())
    else:
        for deck in range(dice.randint(1, 4)):
            half = 0.6 / (1 + deck) ** 1.3
            figure.add(
                box(-0.25 - half, -0.16 * (deck + 1), half - 0.25, -0.16 * deck), dice.colour()
            )
    figure.add(polygon([-1, 1.2 - 0.08j, 0.75 + depth * 1j, -0.9 + depth * 1j]), dice.colour())
    for x in np.linspace(-0.6, 0.6, dice.randint(0, 5)):
        figure.mark(oval(x + 0.45j * depth, 0.05), WHITE)


def _bicycle(dice: Dice, figure: Figure) -> None:
    colour, radius = dice.colour(), dice(0.015, 0.06)
    _wheels(dice, figure, [-0.65, 0.65], dice(0.3, 0.43))
    frame = [-0.65, -0.3 - 0.6j, -0.1, -0.65, -0.1, 0.45 - 0.6j, -0.3 - 0.6j]
    for path in (frame, [0.65, 0.4 - 0.85j, 0.2 - 0.9j]):
        figure.add(tube(path, [radius]), colour, path)
    figure.add(oval(-0.35 - 0.7j, 0.2, 0.05), INK)
    if dice.chance(0.6):
        figure.pattern(dice, figure.add(oval(-0.42j, 0.55, 0.25), colour), 0.07)


def _furniture(dice: Dice, figure: Figure) -> None:
    """A table, a chair, a stool or a bench."""
    width, height, radius = dice(0.6, 2.2), dice(0.5, 1.2), dice(0.02, 0.09)
    across, deep = width * ray(dice(72, 108)), dice(0, 0.9) * ray(dice.sign() * dice(110, 160))
    colour, splay = dice.colour(), dice(0, 0.25)
    for back, side in product((1, 0), (0.06, 0.94)):
        top = back * deep + side * across
        leg = [top, top + height * 1j + splay * (side - 0.5)]
        figure.add(tube(leg, [radius, radius * dice(0.7, 1.2)], square=True), colour, leg)
    if dice.chance(0.25):
        figure.stroke(0.6j * height, across + 0.6j * height)
    seat, top_colour = [0, across, across + deep - 0.01j, deep - 0.01j], dice.colour()
    figure.add(
        union(polygon(seat), polygon(np.add(seat, dice(0.04, 0.2) * 1j))).convex_hull, colour
    )
    figure.add(polygon(seat), top_colour)
    if dice.chance(0.5):
        rise = -dice(0.6, 1.2) * 1j
        for side in (0.06, 0.94):
            figure.add(tube([deep + side * across, deep + side * across + rise], [radius]), colour)
        for share in np.linspace(1, 0.45, dice.randint(1, 3)):
            slat = [deep + share * rise, deep + share * rise + across]
            figure.add(tube(slat, [dice(0.07, 0.15)], square=True), top_colour)


def _plant(dice: Dice, figure: Figure) -> None:
    kind, green = dice.choice(("tree", "tree", "fir", "flower", "bare")), dice.colour()
    stem = curl(0, dice(1, 2), 180 + dice(-10, 10), dice(-20, 20))
    radius = 0.03 if kind == "flower" else dice(0.06, 0.22)
    branches = [
        curl(dice.choice(stem[1:]), dice(0.4, 0.9), 180 + s * dice(30, 85), -s * dice(0, 80))
        for s in (-1, 1) * dice.randint(1, 3)
    ]
    wood = union(
        tube(stem, [radius, 0.7 * radius], True),
        *(tube(b, [0.6 * radius, 0.4 * radius]) for b in branches),
    )
    figure.add(wood, dice.colour())
    if kind == "tree":
        crown = ragged(dice, oval(stem[-1], dice(0.6, 1.1), dice(0.5, 0.9)), 0.12, 11, True)
        figure.pattern(dice, figure.add(crown, green), 0.08)
    elif kind == "fir":
        for level, at in enumerate(stem[1:]):
            half = 0.9 - 0.18 * level
            figure.add(polygon([at - half, at + half, at - 0.8j]), green)
    elif kind == "flower":
        for branch in branches[:2]:
            figure.add(tube(branch, [0.02, 0.14, 0.01]), green)
        petal = dice.colour()
        for degrees in np.linspace(0, 360, dice.randint(5, 10), endpoint=False):
            figure.add(oval(stem[-1] + 0.35 * ray(degrees), 0.25, 0.13, ray(degrees)), petal)
        figure.add(oval(stem[-1], 0.17), dice.colour())


def _ball(dice: Dice, figure: Figure) -> None:
    """Or a sun, a star, a cloud or a balloon."""
    kind, disc = dice.choice(("ball", "ball", "sun", "star", "cloud", "balloon")), oval(0, 1)
    if kind == "star":
        disc = ragged(dice, disc, 0.4, dice.randint(5, 9))
    elif kind == "cloud":
        disc = union(
            *(oval(complex(dice(-1, 1), dice(-0.3, 0.3)), dice(0.3, 0.6)) for _ in range(9))
        )
    elif kind == "balloon":
        figure.stroke(*curl(1j, dice(1, 3), 0, 30, -60))
    elif kind == "sun":
        for degrees in np.linspace(0, 360, dice.randint(8, 15), endpoint=False):
            figure.stroke(1.1 * ray(degrees), dice(1.5, 1.9) * ray(degrees))
    figure.add(disc, dice.colour())
    if kind == "ball":
        for _ in range(dice.randint(0, 4)):
            figure.add(oval(0, 1, dice(0.1, 0.8), ray(dice(0, 180))).boundary, INK)
        figure.pattern(dice, disc, 0.2)
    elif dice.chance(0.3):
        for x in (-0.3, 0.3):
            figure.eye(dice, x - 0.15j, 0.07, False)
        figure.mark(line(rounded([-0.35 + 0.25j, 0.6j, 0.35 + 0.25j])))


def _vessel(dice: Dice, figure: Figure) -> None:
    """Anything turned on a lathe: a bottle, a glass, a lamp, a bowl."""
    heights = np.linspace(0, -dice(0.5, 3), dice.randint(2, 6))
    side = np.array([complex(dice.choice((0.5, dice(0.06, 0.7))), y) for y in heights])
    side = rounded(side) if dice.chance(0.5) else side
    if dice.chance(0.25):
        figure.add(
            oval(side[len(side) // 2], 0.35) - oval(side[len(side) // 2], 0.25), dice.colour()
        )
    body = figure.add(polygon([*side, *-side[::-1].conj()]), dice.colour())
    figure.add(oval(1j * heights[-1], side[-1].real, 0.25 * side[-1].real), dice.colour())
    if dice.chance(0.5):
        figure.pattern(dice, body, 0.12)
    figure.tilt = dice.choice((0, 0, dice(-130, 130)))


def _building(dice: Dice, figure: Figure) -> None:
    width, height = dice(0.4, 1.3), dice(0.7, 2.5)
    figure.add(box(-width, -height, width, 0), dice.colour())
    if dice.chance(0.6):
        eaves = -height * 1j
        figure.add(
            polygon([eaves - 1.15 * width, eaves - dice(0.4, 1) * 1j, eaves + 1.15 * width]),
            dice.colour(),
        )
    for x, y in product(
        np.arange(0.15 - width, width - 0.3, 0.5), np.arange(0.15 - height, -0.5, 0.55)
    ):
        figure.mark(box(x, y, x + 0.28, y + 0.3), WHITE)
    figure.mark(box(-0.15, -0.45, 0.15, 0), dice.colour())


def _scenery(dice: Dice, figure: Figure) -> None:
    kind = dice.choice(("mountains", "grass", "road", "cliff", "waves"))
    if kind == "mountains":
        for _ in range(dice.randint(1, 4)):
            x, height = dice(-1, 1), dice(0.5, 1.5)
            ridge = [
                x + s - height * (1 - abs(s)) * 1j + dice.offset(0.07)
                for s in np.linspace(-1, 1, 7)
            ]
            figure.pattern(dice, figure.add(polygon(ridge), dice.colour()), 0.1)
        return
    for index in range(dice.randint(2, 5) if kind == "road" else dice.randint(5, 30)):
        path = {
            "grass": curl(dice(-1, 1), dice(0.3, 0.8), dice(155, 205), dice(-40, 40)),
            "road": curl(index * 0.3, dice(2, 3), dice(120, 200), dice(-120, 120), dice(-120, 120)),
            "cliff": curl(
                dice.offset(0.35), dice(0.5, 2), dice(-15, 15), dice(-40, 40), dice(-40, 40)
            ),
            "waves": curl(dice.offset(0.35), dice(0.5, 2), 60, 60, -60, 60),
        }[kind]
        figure.stroke(*rounded(path))


def _frame(dice: Dice, figure: Figure) -> None:
    """Posts and bars: a ladder, a fence, a goal, a crane, a street light."""
    width, height, colour, radius = dice(0.2, 2), dice(0.6, 2.5), dice.colour(), dice(0.01, 0.06)
    bars = [
        [x, x + dice(-0.1, 0.1) - height * 1j] for x in np.linspace(0, width, dice.randint(1, 5))
    ]
    bars += [[y * 1j - 0.1, y * 1j + width] for y in np.linspace(-height, -0.2, dice.randint(1, 6))]
    bars += [[dice.choice(bars)[0], dice.choice(bars)[1] + 0.01] for _ in range(dice.randint(0, 3))]
    for bar in bars:
        figure.add(tube(bar, [radius], square=True), colour, bar)
    if dice.chance(0.3):
        figure.add(
            tube([width - 0.8j * height, width - 0.3j * height], [dice(0.1, 0.25)]), dice.colour()
        )


def _junk(dice: Dice, figure: Figure) -> None:
    """A heap of shapes and scribbles, for all that is not listed."""
    bounds = box(0, 0, dice(0.3, 2), dice(0.3, 2))
    for _ in range(dice.randint(1, 8)):
        at, size = point_in(dice, bounds), dice(0.15, 0.8)
        corners = [at + dice.offset(size) for _ in range(dice.randint(4, 7))]
        area = dice.choice(
            (
                box(at.real, at.imag, at.real + size, at.imag + dice.about(size, 0.6)),
                oval(at, size, dice.about(size, 0.5)),
                polygon(corners, smooth=True).convex_hull,
                line(rounded(corners)),
            )
        )
        figure.add(area, dice.colour())
