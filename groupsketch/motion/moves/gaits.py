"""Footstep planning: where each foot stands, from the distance that the body travels.

Places are on the ground that passes under the drawing, so a standing foot has just one.
"""

import numpy as np

from groupsketch.core.curves.easing import smoothstep
from groupsketch.core.curves.geometry import Floats
from groupsketch.motion.moves.clip import Clip, Gait
from groupsketch.motion.moves.figure import Cast, Figure
from groupsketch.motion.moves.timing import Timing
from groupsketch.rig.bones import Chain
from groupsketch.rig.plane import Complexes

# Steps are planned this far beyond the timeline, so that those at its ends are whole.
MARGIN_SECONDS = 3
SHORTEST_SWING_SECONDS = 0.14
FEWEST_FRAMES_A_CYCLE = 7
# Of the figure's size. With less travel than this it steps on the spot.
LEAST_TRAVEL = 0.08
# Of the gait's own. Beyond the longest stroke a foot stands for less of the cycle.
LONGEST_STROKE, SLOWEST_CADENCE = 1.1, 0.65
# Of the gait's own speed: from here on the whole body takes part.
FULL_EFFORT_SPEED = 0.22
# How far hips that are drawn from the front close up, as they would on turning to the side.
HIPS_CLOSING = 0.65
CLIMBING_TUCK = 0.28  # leg lengths


class Footsteps:
    def __init__(
        self, figure: Figure, cast: Cast, clip: Clip, gait: Gait, timing: Timing, steps: Complexes
    ) -> None:
        """`steps` [F] are the body's since the tick before, in the drawing."""
        self.figure, self.cast, self.clip, self.gait, self.timing = figure, cast, clip, gait, timing
        fps = timing.clock.fps
        margin = round(MARGIN_SECONDS * fps)
        self.ticks = np.arange(-margin, len(steps) + margin, dtype=float)
        self.shown = slice(margin, -margin)
        self.travels = abs(steps[timing.active]).sum() > LEAST_TRAVEL * figure.body.size
        stroke = gait.stroke * figure.leg_length
        usual = max(abs(timing.hertz), 0.05) / fps  # cycles a frame
        if self.travels:
            # The timeline's last tick repeats a held key, and is never shown.
            known = steps[1:] if timing.clock.cyclic or len(steps) < 4 else steps[1:-1]
            after = len(self.ticks) - len(known) - margin - 1
            steps = np.pad(known, (margin + 1, after), mode="edge")
            speed = _smoothed(abs(steps), fps / 6)
            # A leg has less room to move up and down than to and fro.
            steep = abs(steps.imag).sum() / abs(steps).sum() * (not gait.climbs)
            stroke *= 1 - 0.6 * steep
            pace = speed * gait.duty / (stroke * usual)
            cadence = usual * np.maximum(np.sqrt(pace), pace / LONGEST_STROKE).clip(SLOWEST_CADENCE)
            cadence = np.minimum(cadence, 1 / FEWEST_FRAMES_A_CYCLE)
            effort = smoothstep(pace / FULL_EFFORT_SPEED)
        else:
            cadence = np.full(len(self.ticks), max(timing.beats_a_second, 0.05) / fps)
            speed, effort = cadence * stroke / gait.duty, np.ones(len(self.ticks))
            steps = speed * (-1j if gait.climbs else figure.forward) + 0j
        self.stroke, self.efforts = stroke, effort
        self.duties = np.minimum(gait.duty, LONGEST_STROKE * stroke * cadence / (speed + 1e-12))
        self.places, phases = np.cumsum(steps), np.cumsum(cadence)
        self.phases = phases - np.interp(timing.start, self.ticks, phases) + self._drawn_phase()

    @property
    def phase(self) -> Floats:
        return self.phases[self.shown]

    @property
    def effort(self) -> Floats:
        """[F]: 1 on the move, and 0 at a standstill."""
        return self.efforts[self.shown]

    def _lands_at(self, leg: Chain) -> float:
        return self.gait.steps[self.cast.roles[leg.id][0]]

    def _drawn_phase(self) -> float:
        """The moment of the cycle that is most like the drawing."""
        phases, duty = np.linspace(0, 1, 24, endpoint=False), self.gait.duty
        misfit = np.zeros(len(phases))
        for leg in self.figure.legs:
            own = (phases - self._lands_at(leg)) % 1
            ahead = np.interp(own, [0, duty, 1], [0.5, -0.5, 0.5]) * self.stroke
            lifted = self.clip.curves["swing.y"]((own - duty) / (1 - duty)) * leg.length
            place = self._centre(leg) + self.figure.forward * ahead - 1j * lifted
            misfit += abs(place - leg.tip) ** 2
        return float(phases[misfit.argmin()])

    def _centre(self, leg: Chain) -> complex:
        """The middle of a standing foot's way under the body."""
        figure = self.figure
        if self.gait.climbs:
            return figure.foothold(leg) - 1j * CLIMBING_TUCK * leg.length
        pair = figure.fore if leg in figure.fore else figure.hind
        middle = np.mean([figure.under_hip(other).real for other in pair])
        under = figure.under_hip(leg)
        return under + figure.is_frontal * HIPS_CLOSING * (middle - under.real)

    def foot(self, leg: Chain) -> Complexes:
        """[F]: where the foot is in the drawing."""
        own = self.phases - self._lands_at(leg)
        cycles = np.arange(np.ceil(own[0]), np.floor(own[-1]) + 1)
        lands = np.interp(cycles, own, self.ticks)
        lifts = np.interp(cycles + np.interp(lands, self.ticks, self.duties), own, self.ticks)
        middles, standing = (lands + lifts) / 2, self.figure.foothold(leg)
        effort = np.interp(middles, self.ticks, self.efforts)
        holds = self._place(middles) + standing + effort * (self._centre(leg) - standing)
        timing = self.timing
        if self.travels and not timing.follows:
            lands, lifts, holds = self._from_drawing(leg, timing.start, 1, lands, lifts, holds)
        if self.travels and timing.stops and not timing.is_followed:
            # Coming to rest is setting off, with time running backward.
            back = self._from_drawing(leg, -timing.end, -1, -lifts[::-1], -lands[::-1], holds[::-1])
            lands, lifts, holds = -back[1][::-1], -back[0][::-1], back[2][::-1]
        ticks = timing.clock.ticks
        if len(holds) < 2:
            return np.full(len(ticks), leg.tip)
        step = (np.searchsorted(lands, ticks, side="right") - 1).clip(0, len(holds) - 2)
        swing = ((ticks - lifts[step]) / np.maximum(lands[step + 1] - lifts[step], 1e-6)).clip(0, 1)
        stride = holds[step + 1] - holds[step]
        # A foot with no way to go stays down, which is how the figure stops.
        vigour = smoothstep(abs(stride) / (0.45 * self.stroke)) * min(timing.amount, 1.4)
        curves = self.clip.curves
        arc = self.figure.forward * curves["swing.x"](swing) - 1j * curves["swing.y"](swing)
        # Once in the air, a foot keeps pace with the body, however that speeds up or slows down.
        left, met = self._place(lifts[step]), self._place(lands[step + 1])
        along, here = smoothstep(swing), self.places[self.shown]
        flying = (holds[step] - left) * (1 - along) + (holds[step + 1] - met) * along
        planned = holds[step] + stride * along - here
        free = 0.75 * smoothstep(np.minimum(swing, 1 - swing) / 0.25)
        return planned + free * (flying - planned) + vigour * leg.length * arc

    def _from_drawing(
        self, leg: Chain, start: float, time: int, lands: Floats, lifts: Floats, holds: Complexes
    ) -> tuple[Floats, Floats, Complexes]:
        """The steps, with those before `start` replaced by the foot standing where it is drawn."""
        shortest = SHORTEST_SWING_SECONDS * self.timing.clock.fps
        later = lifts > start + 1.5 * shortest
        later &= lands > start
        hold = self._place(np.array([time * start])) + leg.tip
        due = max(lifts[~later].max(initial=start), start)
        # It leaves early if it is drawn in the air, or would be left too far behind.
        waiting = np.linspace(start, due, 12)
        trailing = abs(hold - self._place(time * waiting) - self._centre(leg))
        must_go = (trailing > 0.6 * self.stroke) & (np.gradient(trailing) > 0)
        must_go |= self.figure.floor(leg) != leg.tip.imag
        lift = waiting[must_go].min(initial=due)
        lands, lifts = lands[later].copy(), lifts[later]
        lands[:1] = np.minimum(np.maximum(lands[:1], lift + shortest), lifts[:1])
        return np.append(-1e9, lands), np.append(lift, lifts), np.append(hold, holds[later])

    def _place(self, ticks: Floats) -> Complexes:
        return np.interp(ticks, self.ticks, self.places).astype(complex)


def _smoothed(values: Floats, radius: float) -> Floats:
    window = np.hanning(2 * round(radius) + 3)[1:-1]
    return np.convolve(np.pad(values, round(radius), mode="edge"), window / window.sum(), "valid")
