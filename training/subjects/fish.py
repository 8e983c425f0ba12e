"""Things that swim: fish, sharks, dolphins, whales, seals and snakes. Each is one unit long."""

import numpy as np

from training.dice import Dice
from training.figure import Figure
from training.geometry import along, curl, line, oval, polygon, ray, rounded, tube, union, unit

# The body's radius from tail to nose, as shares of its girth.
_PROFILES = {
    "fish": (0.2, 0.45, 0.8, 1, 1, 0.8, 0.3),
    "dolphin": (0.15, 0.35, 0.7, 0.95, 1, 0.9, 0.6, 0.15),
    "whale": (0.12, 0.3, 0.6, 0.9, 1, 1, 0.85),
    "seal": (0.2, 0.5, 0.85, 1, 1, 0.7, 0.55, 0.45),
    "snake": (0.2, 0.7, 1, 1, 1, 0.9, 0.8, 1.3),
}


def fish(dice: Dice) -> Figure:
    kind = dice.choice(("fish",) * 4 + ("dolphin", "seal") * 3 + ("whale", "snake"))
    figure, colour = Figure("fish", tilt=dice.gauss(0, 9)), dice.colour()
    arch, lift = dice(-70, 20), dice.choice((dice(0, 50), dice(40, 130)))
    girth, heading, turns = {
        "fish": (dice(0.14, 0.34), 90, (dice(-10, 10), dice(-10, 10))),
        "dolphin": (dice(0.1, 0.16), 90 - arch + dice(-45, 45), (arch, arch)),
        "whale": (dice(0.16, 0.26), dice(20, 90), (dice(10, 50), 0)),
        "seal": (dice(0.12, 0.19), 90 - lift, (lift + dice(0, 25), dice(60, 100))),
        "snake": (
            dice(0.02, 0.04),
            dice(40, 140),
            tuple(s * dice(90, 190) for s in (1, -1, 1, -1)),
        ),
    }[kind]
    if kind == "snake" and dice.chance(0.4):  # rearing from its coils
        heading, turns = 90, (0, 175, 0, -175, 0, dice(90, 130), dice(-70, 0))
    spine = along(rounded(curl(0, 1, heading, *turns)), np.linspace(0, 1, 21))
    ahead = np.gradient(spine) / np.abs(np.gradient(spine))
    profile = _PROFILES[kind]
    radii = girth * np.interp(np.linspace(0, 1, 21), np.linspace(0, 1, len(profile)), profile)
    body = tube(spine, radii.tolist())
    if kind == "fish" and dice.chance(0.6):
        body = union(oval(spine[10], 0.52, girth, unit(spine[-1])), oval(0, radii[0]))
    nose = spine[-1] + radii[-1] * ahead[-1] * 0.6
    if kind == "seal":
        nose = spine[-1] + 0.13 * ray(dice(80, 170))
        body = union(body, tube([spine[-1], nose], [radii[-1], 0.025]))
    fin_colour = dice.colour() if kind == "fish" and dice.chance(0.6) else colour
    joins = body if kind != "fish" else None
    tail_tip = spine[0]
    if kind != "snake":
        length, spread = dice(0.15, 0.38 if kind == "fish" else 0.2), dice(0.5, 1.1)
        lobes = [-ahead[0] * length * (1 + 1j * side * spread) for side in (-1, 1)]
        notch = -ahead[0] * length * dice(0.4, 1.1)
        corners = [spine[2], lobes[0], lobes[0], notch, lobes[1], lobes[1]]
        figure.add(polygon(corners, smooth=dice.chance(0.6)), fin_colour)
        for _ in range(dice.choice((0, 4)) * (kind == "fish")):
            figure.mark(line([0, notch + dice(-0.6, 0.6) * (lobes[0] - notch)]))
        tail_tip = -ahead[0] * length * 0.9
    figure.add(body, colour, spine if kind == "snake" else None)
    if dice.chance(0.55):
        figure.pattern(dice, body, 0.035)
    # Each fin's place on the spine, its side (the back is -1) and how often it is drawn.
    fins = {"fish": ((11, -1, 0.85), (13, 1, 0.7), (7, 1, 0.45)), "snake": ()}
    fins |= {"seal": ((13, 1, 1), (11, 1, 0.8)), "whale": ((13, 1, 0.9),)}
    for index, side, often in fins.get(kind, ((10, -1, 0.95), (14, 1, 0.95))):
        if dice.chance(often):
            outward, aft = 1j * side * ahead[index], -ahead[index]
            root = spine[index] + 0.8 * radii[index] * outward
            tip = root + dice(0.13, 0.24) * (
                outward + dice(-0.9 if kind == "seal" else 0.1, 0.9) * aft
            )
            width = dice(0.05, 0.2 if kind == "fish" and side < 0 else 0.08)
            corners = [root - width * aft, tip - 0.5 * width * aft, tip, tip, root + width * aft]
            fin = polygon(corners, smooth=dice.chance(0.6))
            figure.add(fin if joins else fin - body, fin_colour, None, joins)
            figure.label("fore", [root, tip])
    up = -1j * ahead[18]
    figure.eye(dice, spine[18] + 0.3 * radii[18] * up, dice(0.01, 0.022), kind == "fish")
    figure.mark(line([nose, spine[18] - 0.45 * radii[18] * up]))
    if kind == "fish" and dice.chance(0.7):
        figure.mark(line(rounded([spine[16] + up, spine[11], spine[16] - up])) & body)
    figure.joints |= {"hips": spine[7], "chest": spine[13], "neck": spine[15], "skull": spine[17]}
    figure.joints |= {"nose": nose, "crown": spine[18] + radii[18] * up}
    figure.label("tail", [*spine[5::-1], tail_tip])
    return figure
