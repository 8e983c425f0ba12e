/** Edits to keys, hand-overs and time. */

import { changeGroup, changeLimb, groupOf, inTurn, poseKeysOf } from "./groups.js";
import { clamp, schema, stored, storedPoint } from "./schema.js";

/** @typedef {{ frame: number }} Timed */

// The file's limits.
export const MAX_DEGREES = 360_000;
export const MAX_SCALE = 100;
const MAX_SPEED = 8;
// In other lanes, frame 0 is the drawing itself.
const FROM_FRAME_0 = ["camera", "entrance", "exit"];

/**
 * In frame order. Of two at one frame, the later in the list stays.
 * @template {Timed} T @param {T[]} entries
 */
export const ordered = (entries) =>
  [...new Map(entries.map((entry) => [entry.frame, entry])).values()].sort(
    (a, b) => a.frame - b.frame,
  );

/** @template {Timed} T @param {T[]} entries @param {number} frame */
export const entryAt = (entries, frame) => entries.find((entry) => entry.frame === frame);

/** @param {GS.Key} key @returns {GS.Key} */
export const storedKey = (key) => ({
  ...key,
  x: stored(key.x),
  y: stored(key.y),
  rotation: stored(clamp(key.rotation, -MAX_DEGREES, MAX_DEGREES)),
  scale_x: stored(clamp(key.scale_x, -MAX_SCALE, MAX_SCALE)),
  scale_y: stored(clamp(key.scale_y, -MAX_SCALE, MAX_SCALE)),
  opacity: stored(clamp(key.opacity, 0, 1)),
  bend: storedPoint(key.bend),
});

/**
 * Change the key at this frame, or add one.
 * @param {string} id @param {number} frame @param {Partial<GS.Key>} fields
 */
export const setKey = (id, frame, fields) =>
  changeGroup(id, ({ keys }) => {
    const next = keys.find((key) => key.frame >= frame);
    if (next?.frame === frame)
      return { keys: ordered([...keys, storedKey({ ...next, ...fields })]) };
    // Hand-made moves look best eased. A key put inside a move takes after that move.
    const { ease, path } = next ?? { ease: "in-out", path: "smooth" };
    const key = { ...schema.key, frame, ease, path };
    if (!next) return { keys: [...keys, storedKey({ ...key, ...fields })] };
    // Each part of a parabola bends by the square of its share.
    const start = keys.findLast((each) => each.frame < frame)?.frame ?? 0;
    const share = (frame - start) / (next.frame - start);
    const bent = (/** @type {number} */ part) =>
      storedPoint([next.bend[0] * part ** 2, next.bend[1] * part ** 2]);
    const added = storedKey({ ...key, bend: bent(share), ...fields });
    return { keys: ordered([...keys, added, { ...next, bend: bent(1 - share) }]) };
  });

/**
 * @param {string} id @param {string} limb @param {number} frame @param {Partial<GS.LimbKey>} fields
 */
export const setLimbKey = (id, limb, frame, fields) =>
  changeLimb(id, limb, ({ keys }) => {
    const key = { ...(entryAt(keys, frame) ?? schema.limbKey), frame, ...fields };
    const reach = stored(clamp(key.reach, 0.25, 2));
    const turns = { angle: storedTurn(key.angle), bends: key.bends.map(storedTurn) };
    return { keys: ordered([...keys, { ...key, ...turns, reach }]) };
  });

/** @param {number} degrees */
const storedTurn = (degrees) => stored(clamp(degrees, -schema.limits.turn, schema.limits.turn));

/** @param {string} id @param {(keys: GS.TrunkKey[]) => GS.TrunkKey[]} change */
const changeTrunkKeys = (id, change) =>
  changeGroup(id, ({ skeleton }) => ({
    skeleton: skeleton && { ...skeleton, keys: change(skeleton.keys) },
  }));

/** @param {string} id @param {number} frame @param {Partial<GS.TrunkKey>} fields */
export const setTrunkKey = (id, frame, fields) =>
  changeTrunkKeys(id, (keys) => {
    // A key among others plants the feet if they do.
    const { planted } = keys.find((key) => key.frame >= frame) ?? keys.at(-1) ?? schema.trunkKey;
    const key = { ...(entryAt(keys, frame) ?? { ...schema.trunkKey, planted }), frame, ...fields };
    const [[x, y], lean, bend] = [
      storedPoint([key.x, key.y]),
      storedTurn(key.lean),
      storedTurn(key.bend),
    ];
    return ordered([...keys, { ...key, x, y, lean, bend }]);
  });

/** @param {GS.Mark} a @param {GS.Mark} b */
export const sameMark = (a, b) =>
  a.group === b.group && a.lane === b.lane && a.limb === b.limb && a.frame === b.frame;

/** @param {GS.Project} project @param {GS.Mark} mark @returns {Timed[] | undefined} */
export function laneOf(project, { group, lane, limb }) {
  if (lane === "camera") return project.camera.keys;
  const owner = groupOf(project, group);
  if (lane === "trunk") return owner?.skeleton?.keys;
  if (lane === "limb") return owner?.limbs.find(({ id }) => id === limb)?.keys;
  if (lane === "keys" || lane === "parents") return owner?.[lane];
  const transition = group ? owner?.[lane] : project.entrance;
  return transition === undefined ? undefined : [transition ?? []].flat();
}

/** @param {GS.Project} project @param {GS.Mark} mark */
export const entryOf = (project, mark) => entryAt(laneOf(project, mark) ?? [], mark.frame);

/** @param {GS.Mark} mark @param {(entries: Timed[]) => any[]} change @returns {GS.Edit} */
const changeLane = (mark, change) => (project) => {
  const { group, lane, limb = "" } = mark;
  const before = laneOf(project, mark) ?? [];
  const after = change(before);
  if (lane === "camera") return { ...project, camera: { ...project.camera, keys: after } };
  if (lane === "trunk") return changeTrunkKeys(group, () => after)(project);
  if (lane === "limb") return changeLimb(group, limb, () => ({ keys: after }))(project);
  if (lane === "keys" || lane === "parents") return changeGroup(group, { [lane]: after })(project);
  // There is room for one transition only, and the newcomer gets it.
  const transition = after.find((entry) => !before.includes(entry)) ?? after[0] ?? null;
  return group
    ? changeGroup(group, { [lane]: transition })(project)
    : { ...project, entrance: transition };
};

/** @param {GS.Mark[]} marks */
export const deleteMarks = (marks) =>
  inTurn(marks.map((mark) => changeLane(mark, (all) => all.filter((e) => e.frame !== mark.frame))));

/** @param {GS.Mark} mark @param {number} shift */
export const shifted = (mark, shift) => ({ ...mark, frame: mark.frame + shift });

/**
 * Copy marks of `source` to the places that `target` gives.
 * @param {GS.Project} source @param {GS.Mark[]} marks @param {(mark: GS.Mark) => GS.Mark} target
 */
export const copyMarks = (source, marks, target) =>
  inTurn(
    marks.map((mark) => {
      const copy = { ...entryOf(source, mark), frame: target(mark).frame };
      return changeLane(target(mark), (all) => ordered([...all, copy]));
    }),
  );

/** @param {GS.Mark[]} marks @param {number} shift @returns {GS.Edit} */
export const moveMarks = (marks, shift) => (project) => {
  const present = marks.filter((mark) => entryOf(project, mark));
  return copyMarks(project, present, (mark) => shifted(mark, shift))(deleteMarks(present)(project));
};

/**
 * The marks, with the key that pins the pose at each hand-over among them.
 * @param {GS.Project} project @param {GS.Mark[]} marks @returns {GS.Mark[]}
 */
export function withPins(project, marks) {
  const pins = marks
    .filter(({ lane }) => lane === "parents")
    .map((mark) => /** @type {GS.Mark} */ ({ ...mark, lane: "keys" }))
    .filter((pin) => entryOf(project, pin) && !marks.some((mark) => sameMark(mark, pin)));
  return [...marks, ...pins];
}

/**
 * The shifts at which the marks stay on the timeline and land on no other, in rising order.
 * @param {GS.Project} project without the marks themselves, unless they are being copied
 * @param {GS.Mark[]} marks
 */
export function freeShifts(project, marks) {
  const least = Math.max(
    ...marks.map(({ lane, frame }) => (FROM_FRAME_0.includes(lane) ? 0 : 1) - frame),
  );
  const most = project.frames - 1 - Math.max(...marks.map(({ frame }) => frame));
  return Array.from({ length: most - least + 1 }, (_, at) => least + at).filter(
    (shift) => !marks.some((mark) => entryOf(project, shifted(mark, shift))),
  );
}

/** The nearest of some shifts, or else none. @param {number[]} shifts @param {number} wanted */
export const nearestShift = (shifts, wanted) =>
  shifts.toSorted((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted))[0] ?? 0;

/** With hand-overs and limbs' keys. @param {GS.Project} project */
export const keyCount = ({ groups }) =>
  groups.flatMap((group) => [...group.keys, ...group.parents, ...poseKeysOf(group)]).length;

/** Stretch all motion over this many frames. @param {number} frames @returns {GS.Edit} */
export const retime = (frames) => (project) => {
  const moved = (/** @type {number} */ frame) =>
    frame && clamp(Math.round((frame * (frames - 1)) / (project.frames - 1)), 1, frames - 1);
  /** @template {Timed} T @param {T[]} entries */
  const stretched = (entries) => ordered(entries.map((e) => ({ ...e, frame: moved(e.frame) })));
  const paced = (/** @type {GS.Transition | null} */ transition) =>
    transition && {
      ...transition,
      frame: moved(transition.frame),
      length: moved(transition.length),
    };
  const camera = { ...project.camera, keys: stretched(project.camera.keys) };
  const groups = project.groups.map((group) => ({
    ...group,
    keys: stretched(group.keys),
    parents: stretched(group.parents),
    skeleton: group.skeleton && { ...group.skeleton, keys: stretched(group.skeleton.keys) },
    entrance: paced(group.entrance),
    exit: paced(group.exit),
    limbs: group.limbs.map((limb) => ({ ...limb, keys: stretched(limb.keys) })),
    behaviours: group.behaviours.map((behaviour) => {
      const start = Math.min(moved(behaviour.start), frames - 2);
      const end = behaviour.end === null ? null : Math.max(moved(behaviour.end), start + 1);
      return { ...behaviour, start, end };
    }),
  }));
  return { ...project, frames, camera, entrance: paced(project.entrance), groups };
};

/**
 * Play the same frames at another rate. Behaviours count in seconds, so they are hurried too.
 * @param {number} fps
 * @returns {GS.Edit}
 */
export const setRate = (fps) => (project) => {
  const hurried = (/** @type {GS.Behaviour} */ behaviour) => ({
    ...behaviour,
    speed: stored(clamp((behaviour.speed * fps) / project.fps, -MAX_SPEED, MAX_SPEED)),
  });
  const groups = project.groups.map((g) => ({ ...g, behaviours: g.behaviours.map(hurried) }));
  return { ...project, fps, groups };
};
