"""The verbs in which one thing takes, holds, strikes or moves another."""

from dataclasses import replace

import numpy as np
import shapely
from scipy.spatial import KDTree

from groupsketch.core.document.behaviour import JUMP_LANDING, JUMP_TAKE_OFF, MOVES, BehaviourKind
from groupsketch.core.document.skeleton import LimbKind
from groupsketch.core.document.story import Action
from groupsketch.core.document.verbs import VERBS
from groupsketch.planning.compiler.cast import Actor, nearest_limb
from groupsketch.planning.compiler.places import Place
from groupsketch.planning.staging.acting import perform
from groupsketch.planning.staging.blocking import Blocking, Cue
from groupsketch.planning.staging.going import (
    SMALL,
    approach,
    carry_along,
    footing,
    heading_ahead,
    leap,
    travel,
    travels,
    with_offset,
)

# As shares of the doer's size:
_TOUCHING = 0.02
_IN_HAND = 0.05  # a thing this near to a hand is held
_IN_REACH = 0.25  # and this near to the body needs no walk
_HIGHEST_JUMP = 1.2
_KNOCK_BACK = 0.2
# As shares of the row:
_WALK_SHARE = 0.35
_FETCH_SHARE = 0.4
_MOVE_SHARE = 0.6  # the most that a throw or a kick takes of what is left
_TAKING_SHARE = 0.75  # when a thing that lies still is taken
_DROP_SHARE = 0.35  # of a flight that ends in the air
_SNAP_SECONDS = 0.2  # in which a thing comes the last of the way to a hand
_DROP_SECONDS = 0.45  # in which a thing in the air comes down to a foot or a mouth
_MOUNT_SECONDS = 0.9
_SPIN_DEGREES, _RECOIL_DEGREES = 360, 14


def hold_what_is_drawn_held(blocking: Blocking) -> None:
    """A ball in a hand, a rider and a flag on a boat go along, until a row moves them."""
    cues = blocking.cues
    holders = {cue.who.id: cue.who for cue in cues}
    named = set().union(*(cue.action.groups for cue in cues))
    carriers = {c.action.target if c.action.do == "ride" else c.who.id for c in cues if c.other}
    for who in holders.values():
        goals = {cue.action.target for cue in cues if cue.who is who and travels(cue)}
        for thing in blocking.state.cast.values():
            if thing.id in carriers | goals or thing.group.locked or _is_keyed(thing, blocking):
                continue
            grip = None
            is_small = not thing.is_creature and thing.size < SMALL * who.size
            if is_small and who.plan != "none":
                grip = _hand_on(who, thing)
            elif is_small and thing.id not in named and _is_fixed_to(thing, who):
                grip = who.whole
            if who.plan == "quadruped" and _sits_on(thing, who, blocking, 0):
                grip = who.whole
            if grip:
                action = Action(who=who.id, do="carry")
                throughout = Cue(None, action, who, 0, blocking.last_frame, grip, np.zeros(2))
                blocking.hold(throughout, thing, grip, loose=True)


def _is_fixed_to(thing: Actor, who: Actor) -> bool:
    """It touches the other's ink, and is neither beside it nor under it."""
    (left, _), (right, foot) = who.outline.min(axis=0), who.outline.max(axis=0)
    if who.is_creature or thing.group.text or not left < thing.whole.drawn[0] < right:
        return False
    if thing.outline[:, 1].max() > foot - _IN_REACH * np.ptp(who.outline[:, 1]):
        return False
    gaps, _ = KDTree(who.ink).query(thing.ink)
    return bool(gaps.min() < _TOUCHING * who.size)


def _sits_on(rider: Actor, mount: Actor, blocking: Blocking, frame: int) -> bool:
    """Its middle is over the mount's middle half, and its foot is down in the mount's outline."""
    (left, top), (right, bottom) = blocking.box(mount, frame)
    (x, y), foot = blocking.centre(rider, frame), blocking.box(rider, frame)[1, 1]
    is_over = abs(x - (left + right) / 2) < (right - left) / 4 and y < (top + bottom) / 2
    return bool(is_over and top < foot < bottom and rider.size < mount.size)


def _is_keyed(thing: Actor, blocking: Blocking) -> bool:
    users = blocking.state.project.group(thing.id)
    return bool(users.keys or users.parents)


def _hand_on(who: Actor, thing: Actor) -> Place | None:
    outline = shapely.multipoints(thing.outline).convex_hull
    gaps = {limb: outline.distance(shapely.Point(limb.tip)) for limb in who.limbs_of("arm")}
    hand = min(gaps, key=gaps.__getitem__, default=None)
    return who.tip(hand) if hand and gaps[hand] < _IN_HAND * who.size else None


def _grip(cue: Cue, blocking: Blocking, thing: Actor, *kinds: LimbKind) -> Place:
    """With what the doer takes or strikes a thing: the part that the row names, or the nearest."""
    who = cue.who
    if not cue.part.is_whole:
        return cue.part
    if not kinds:
        for step in blocking.steps:
            is_holding = (step.kind, step.group, step.owner) == ("carry", who.id, thing.id)
            if is_holding and step.start <= cue.start < step.end and not step.part.is_whole:
                return step.part
    way = blocking.way(who, blocking.centre(thing, cue.start), cue.start)
    # What has a front turns to the thing first.
    toward = who.whole.drawn + np.array([(who.facing or way) * who.size, 0])
    if _distance(cue, blocking, thing) < _IN_HAND and cue.start == 0:
        toward = thing.whole.drawn
    limb = nearest_limb(who.limbs_of(*kinds, "arm", "head"), toward)
    return who.tip(limb) if limb else who.side(way)


def _distance(cue: Cue, blocking: Blocking, thing: Actor) -> float:
    """Between the two boxes, as a share of the doer's size."""
    own, theirs = blocking.box(cue.who, cue.start), blocking.box(thing, cue.start)
    gaps = np.maximum(np.maximum(own[0] - theirs[1], theirs[0] - own[1]), 0)
    return float(np.linalg.norm(gaps)) / cue.who.size


def _is_out_of_reach(cue: Cue, blocking: Blocking, thing: Actor, grip: Place) -> bool:
    """It is small and lies still, well above the grip as that is drawn."""
    height = blocking.spot(grip, cue.start)[1] - blocking.box(thing, cue.start)[1, 1]
    is_free = not thing.is_creature and not _arrival(cue, blocking, thing)
    return is_free and thing.size < SMALL * cue.who.size and height > _IN_REACH * cue.who.size / 2


def _act(cue: Cue, blocking: Blocking, move: BehaviourKind, grip: Place, contact: int) -> None:
    """Perform a move with that limb, so timed that its moment of contact is this frame."""
    facts = MOVES[move]
    assert facts.contact
    moment = facts.contact.moment
    length = min(
        blocking.frames(facts.seconds),
        (contact - cue.start) / moment,
        (blocking.last_frame - contact) / (1 - moment),
    )
    start = round(contact - moment * length)
    limbs = [grip.limb] if grip.limb else []
    blocking.perform(cue.during(start, round(start + length)), move, limbs=limbs)


def _step_up(cue: Cue, blocking: Blocking, thing: Actor, grip: Place, contact: int) -> None:
    """Go so far that the grip is level with the thing's near side at the frame of contact."""
    who = cue.who
    if _distance(cue, blocking, thing) < _IN_HAND and not _arrival(cue, blocking, thing):
        return
    way = blocking.way(who, blocking.centre(thing, contact), cue.start)
    blocking.face(cue, way)
    if blocking.carrier(who.id, cue.start) or any(map(travels, blocking.meanwhile(cue, who))):
        return
    flies = who.plan == "fish" or (who.plan == "bird" and not who.limbs_of("leg"))
    # As a fixed spot, since the thing may itself come the last of the way to the grip.
    near_side = Place.point(None, blocking.spot(thing.side(-way), contact))
    trip = cue.aside(who, part=grip, target=near_side)
    rise = np.array([0, 0 if flies else footing(cue, blocking, thing)])
    step = blocking.add(trip, "move", offset=rise, level=not flies, meets=contact)
    if step.estimate[0] * way > 0:
        carry_along(trip, blocking, step)


def _take(cue: Cue, blocking: Blocking, thing: Actor, grip: Place, contact: int) -> None:
    """Go to a thing, jumping if it is high up, and have it from the frame of `contact`."""
    who, snap = cue.who, min(blocking.frames(_SNAP_SECONDS), (contact - cue.start) // 2)
    height = blocking.spot(grip, cue.start)[1] - blocking.box(thing, contact)[1, 1]
    flight = blocking.frames(MOVES["jump"].seconds)
    jumps = who.plan in ("biped", "quadruped") and height > _IN_REACH * who.size
    _step_up(cue.during(cue.start, contact - snap), blocking, thing, grip, contact)
    if jumps and contact + flight // 2 <= blocking.last_frame and contact >= flight // 2:
        amount = min(height, _HIGHEST_JUMP * who.size) / blocking.state.unit
        start = max(round(contact - flight * (JUMP_TAKE_OFF + JUMP_LANDING) / 2), 0)
        hop = cue.aside(who, action=Action(who=who.id, do="jump", amount=amount))
        leap(hop.during(start, start + flight), blocking, "hop")
    if who.is_creature:
        _act(cue, blocking, "reach", grip, contact)
    if not _arrival(cue, blocking, thing):
        _bring(cue.during(contact - snap, contact), blocking, thing, grip)
    blocking.hold(cue.during(contact, blocking.last_frame), thing, grip, loose=True)


def _bring(cue: Cue, blocking: Blocking, thing: Actor, grip: Place) -> None:
    blocking.add(cue.aside(thing, target=grip), "move")


def _arrival(cue: Cue, blocking: Blocking, thing: Actor) -> int | None:
    """The frame at which a thing that is in flight during this row comes down."""
    flights = (s for s in blocking.steps if (s.group, s.kind) == (thing.id, "arc"))
    return next((step.end for step in flights if cue.start < step.end <= cue.end + 1), None)


def _fetched(cue: Cue, blocking: Blocking, thing: Actor) -> tuple[Cue, Place]:
    """The rest of the row, after the doer has the thing, and with what it holds it."""
    grip, start = _grip(cue, blocking, thing), cue.start
    if blocking.carrier(thing.id, start) == cue.who.id:
        return cue, grip
    if _distance(cue, blocking, thing) > _IN_REACH:
        start = cue.at(_FETCH_SHARE)
        _take(
            cue.during(cue.start, start),
            blocking,
            thing,
            grip,
            cue.at(_FETCH_SHARE * _TAKING_SHARE),
        )
    else:
        held = min(cue.start + blocking.frames(_SNAP_SECONDS), cue.at(_FETCH_SHARE))
        _bring(cue.during(cue.start, held), blocking, thing, grip)
        blocking.hold(cue.during(held, blocking.last_frame), thing, grip, loose=True)
    return cue.during(start, cue.end), grip


def _contact(cue: Cue, blocking: Blocking, move: BehaviourKind) -> int:
    facts = MOVES[move]
    assert facts.contact
    length = min(blocking.frames(facts.seconds), _MOVE_SHARE * (cue.end - cue.start))
    return cue.start + max(round(facts.contact.moment * length), 1)


def _way_sent(cue: Cue, blocking: Blocking, thing: Actor) -> int:
    if cue.target:
        return blocking.way(thing, blocking.spot(cue.target, cue.end), cue.start)
    across = cue.offset[0] or (cue.direction[0] if cue.direction else 0)
    return int(np.sign(across)) or blocking.ahead(cue.who, cue.start)[0]


def throw(cue: Cue, blocking: Blocking) -> None:
    assert cue.item
    cue, grip = _fetched(cue, blocking, cue.item)
    assert cue.item
    release = _contact(cue, blocking, "throw")
    if cue.action.target == cue.who.id and not cue.action.at:
        _toss(cue, blocking, cue.item, grip, release)
        return
    way = _way_sent(cue, blocking, cue.who)
    blocking.face(cue, way)
    _act(cue, blocking, "throw", grip, release)
    _send(cue.during(release, cue.end), blocking, cue.item, way)


def _toss(cue: Cue, blocking: Blocking, thing: Actor, grip: Place, release: int) -> None:
    """Straight up, and back to what threw it."""
    _act(cue, blocking, "reach", grip, release)
    blocking.let_go(thing.id, release)
    flight = cue.aside(thing).during(release, cue.end)
    blocking.add(flight, "arc", target=grip, amount=cue.action.amount)
    if not thing.is_creature:
        blocking.add(flight, "turn", amount=_SPIN_DEGREES, pacing="linear")
    if cue.end < blocking.last_frame:
        _act(cue.during(release, cue.end), blocking, "reach", grip, cue.end)
        blocking.hold(cue.during(cue.end, blocking.last_frame), thing, grip, loose=True)


def strike(cue: Cue, blocking: Blocking) -> None:
    """ "kick" and "punch"."""
    move, thing = VERBS[cue.action.do].move, cue.item
    assert move
    facts = MOVES[move].contact
    assert facts
    if thing is None:
        blocking.perform(cue, move)
        return
    walked = cue.at(_WALK_SHARE) if _distance(cue, blocking, thing) > _IN_REACH else cue.start
    rest = cue.during(walked, cue.end)
    contact, grip = _contact(rest, blocking, move), _grip(cue, blocking, thing, facts.limb)
    way = blocking.way(cue.who, blocking.centre(thing, contact), cue.start)
    if blocking.carrier(thing.id, cue.start) != cue.who.id:
        arrived = walked if walked > cue.start else contact
        _step_up(cue.during(cue.start, arrived), blocking, thing, grip, contact)
    _act(rest, blocking, move, grip, contact)
    if move == "kick" and _is_out_of_reach(rest, blocking, thing, grip):
        dropped = max(contact - blocking.frames(_DROP_SECONDS), rest.start)
        blocking.add(rest.aside(thing, target=grip).during(dropped, contact), "fall")
    after = cue.during(contact, cue.end)
    if cue.has_goal or thing.size < SMALL * cue.who.size:
        _send(after, blocking, thing, way)
        return
    if blocking.meanwhile(after, thing):
        return  # the story says what becomes of it
    foot = blocking.box(cue.who, contact)[1, 1]
    if (
        not thing.is_creature
        and foot - blocking.box(thing, contact)[1, 1] > _IN_REACH * cue.who.size
    ):
        # It is off the ground, so it hangs.
        blocking.add(after.aside(thing), "swing", amount=-way * _RECOIL_DEGREES)
        return
    room = abs(blocking.room(thing, contact, (way, 0))[0])
    recoil = after.aside(thing).during(contact, after.at(_MOVE_SHARE))
    back = np.array([way * min(room, _KNOCK_BACK * cue.who.size), 0])
    blocking.add(recoil, "move", offset=back, repeat=1, pacing="out")
    blocking.add(recoil, "turn", amount=way * _RECOIL_DEGREES, repeat=1, pacing="out")


def _send(cue: Cue, blocking: Blocking, thing: Actor, way: int) -> None:
    """A flight to the cue's goal. Unless the story goes on with the thing, it comes to rest."""
    blocking.let_go(thing.id, cue.start)
    flight = cue.aside(thing, target=cue.target, offset=cue.offset)
    later = [c for c in blocking.cues if c.row != cue.row and c.end > cue.start]
    goes_on = any(c.who is thing and travels(c) for c in later)
    floor = blocking.box(cue.who, cue.start)[1, 1]
    catcher = (
        cue.other if cue.other and cue.other.is_creature and cue.other is not cue.who else None
    )
    if catcher and cue.target and cue.target.is_whole:
        catch = cue.aside(catcher)
        blocking.face(catch, blocking.way(catcher, blocking.centre(thing, cue.start), cue.start))
        grip = _grip(catch, blocking, thing)
        blocking.add(flight, "arc", target=grip, amount=cue.action.amount)
        _act(catch, blocking, "reach", grip, cue.end)
        if cue.end < blocking.last_frame:
            blocking.hold(catch.during(cue.end, blocking.last_frame), thing, grip, loose=True)
    elif cue.target:
        aim = cue.other.heart if cue.other and cue.target.is_whole else cue.target
        if cue.other:
            top, foot = blocking.box(cue.other, cue.end)[:, 1]
            floor = foot if floor - foot < foot - top else floor
        drop = floor - blocking.spot(aim, cue.end)[1] - np.ptp(thing.outline[:, 1]) / 2
        drops = cue.other and cue.target.is_whole and not goes_on and drop > thing.size / 2
        arrival = cue.at(1 - _DROP_SHARE) if drops else cue.end
        blocking.add(flight.during(cue.start, arrival), "arc", target=aim, amount=cue.action.amount)
        if drops and arrival < cue.end:
            falling = cue.aside(thing, offset=np.array([0, drop])).during(arrival, cue.end)
            blocking.add(falling, "fall", pacing="bounce" if drop > 2 * thing.size else "auto")
    else:
        amount, offset = cue.action.amount, cue.offset
        if not offset.any():
            offset = blocking.room(thing, cue.start, cue.direction or (way, 0))
            if offset[1] < 0:
                amount, offset = amount or -offset[1] / blocking.state.unit, np.zeros(2)
            offset[1] = max(floor - blocking.box(thing, cue.start)[1, 1], 0)
        blocking.add(flight, "arc", offset=offset, amount=amount)
    if not thing.is_creature and not thing.role.steers:
        blocking.add(cue.aside(thing), "turn", amount=way * _SPIN_DEGREES, pacing="linear")


def catch(cue: Cue, blocking: Blocking) -> None:
    assert cue.other
    thing = cue.other
    if any(c.item is thing and c.other is cue.who and c.end > cue.start for c in blocking.cues):
        return  # a throw to the doer has its catch
    contact = min(_arrival(cue, blocking, thing) or cue.at(_TAKING_SHARE), blocking.last_frame - 1)
    if thing.size > cue.who.size:
        approach(cue, blocking, thing)
    elif blocking.carrier(thing.id, cue.start) != cue.who.id:
        _take(cue, blocking, thing, _grip(cue, blocking, thing), contact)


def give(cue: Cue, blocking: Blocking) -> None:
    assert cue.item and cue.other
    thing, taker = cue.item, cue.other
    cue, grip = _fetched(cue, blocking, thing)
    arrived, given = cue.at(1 - _MOVE_SHARE + _WALK_SHARE / 2), cue.at(1 - _WALK_SHARE / 2)
    approach(cue.aside(cue.who).during(cue.start, arrived), blocking, taker)
    taking = cue.aside(taker).during(arrived, cue.end)
    blocking.face(taking, blocking.way(taker, blocking.centre(cue.who, arrived), arrived))
    hand = _grip(taking, blocking, cue.who)
    _act(cue.during(arrived, cue.end), blocking, "reach", grip, given)
    if taker.is_creature:
        _act(taking, blocking, "reach", hand, given)
    _bring(
        cue.during(max(given - blocking.frames(_SNAP_SECONDS), arrived), given),
        blocking,
        thing,
        hand,
    )
    blocking.hold(taking.during(given, blocking.last_frame), thing, hand, loose=True)


def eat(cue: Cue, blocking: Blocking) -> None:
    food = cue.other
    if food and blocking.carrier(food.id, cue.start) != cue.who.id:
        arrived = cue.at(_WALK_SHARE)
        mouth = _grip(cue, blocking, food, "head")
        _step_up(cue.during(cue.start, arrived), blocking, food, mouth, arrived)
        cue = cue.during(arrived, cue.end)
        if _is_out_of_reach(cue, blocking, food, mouth):
            falling = cue.during(arrived, min(arrived + blocking.frames(_DROP_SECONDS), cue.end))
            blocking.add(falling.aside(food, target=mouth), "fall")
    perform(replace(cue, other=None), blocking)
    if food and food.size < SMALL * cue.who.size:
        eaten = cue.aside(food).during(cue.at(_WALK_SHARE), cue.end)
        blocking.add(eaten, "scale", pacing="in")
        blocking.add(eaten.during(cue.end - 1, cue.end), "fade")


def carry(cue: Cue, blocking: Blocking) -> None:
    assert cue.other
    who, thing = cue.who, cue.other
    can_lift = who.plan != "none" and thing.size < SMALL * who.size and cue.part.is_whole
    if can_lift and _distance(cue, blocking, thing) > _IN_REACH:
        cue, grip = _fetched(cue, blocking, thing)
    else:
        grip = (_hand_on(who, thing) if can_lift else None) or cue.part
    blocking.hold(cue, thing, grip)


def release(cue: Cue, blocking: Blocking) -> None:
    assert cue.other
    blocking.let_go(cue.other.id, cue.start)


def ride(cue: Cue, blocking: Blocking) -> None:
    assert cue.other
    rider, mount = cue.who, cue.other
    (left, _), (right, _) = blocking.box(mount, cue.start)
    is_aboard = left < blocking.centre(rider, cue.start)[0] < right
    if not is_aboard or _distance(cue, blocking, mount) > _IN_HAND:
        seated = min(cue.start + blocking.frames(_MOUNT_SECONDS), cue.at(0.5))
        seat = np.array([0, np.ptp(rider.outline[:, 1]) * _IN_REACH])
        hop = cue.aside(rider, part=rider.side(0, 1), target=mount.side(0, -1), offset=seat)
        blocking.add(hop.during(cue.start, seated), "hop")
        cue = cue.during(seated, cue.end)
    blocking.hold(cue.aside(mount), rider, mount.whole)
    if not any(map(travels, blocking.others(cue, mount))) and not _is_keyed(mount, blocking):
        travel(heading_ahead(cue.aside(mount), blocking), blocking)


def shove(cue: Cue, blocking: Blocking) -> None:
    """ "push" and "pull"."""
    assert cue.item
    who, thing, pushes = cue.who, cue.item, cue.action.do == "push"
    toward = blocking.way(who, blocking.centre(thing, cue.start), cue.start)
    way = _way_sent(cue, blocking, thing) if cue.has_goal else toward if pushes else -toward
    side = way if pushes else -way
    blocking.let_go(thing.id, cue.start)
    if side != toward or _distance(cue, blocking, thing) > _IN_HAND:
        arrived = cue.at(_WALK_SHARE)
        approach(cue.aside(who).during(cue.start, arrived), blocking, thing, side)
        cue = cue.during(arrived, cue.end)
    goal = cue.aside(thing, other=cue.other, target=cue.target, offset=cue.offset)
    if not goal.has_goal:
        leader = cue.aside(thing if pushes else who, direction=cue.direction or (way, 0))
        goal = replace(goal, offset=with_offset(leader, blocking).offset)
    shift = travel(goal, blocking).estimate
    travel(cue.aside(who, offset=shift), blocking)
