/** Edits to keys, hand-overs and time. */

import { changeGroup, changeLimb, groupOf, inTurn } from "./groups.js";
import { clamp, schema, stored, storedPoint } from "./schema.js";

/** @typedef {{ frame: number }} Timed */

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
  rotation: stored(clamp(key.rotation, -360_000, 360_000)),
  scale_x: stored(clamp(key.scale_x, -100, 100)),
  scale_y: stored(clamp(key.scale_y, -100, 100)),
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
    const angle = stored(clamp(key.angle, -180, 180));
    return {
      keys: ordered([...keys, { ...key, angle, reach: stored(clamp(key.reach, 0.25, 2)) }]),
    };
  });

/** @param {GS.Mark} a @param {GS.Mark} b */
export const sameMark = (a, b) =>
  a.group === b.group && a.lane === b.lane && a.limb === b.limb && a.frame === b.frame;

/** @param {GS.Project} project @param {GS.Mark} mark @returns {Timed | undefined} */
export function entryOf(project, { group, lane, limb, frame }) {
  const owner = groupOf(project, group);
  /** @type {Timed[] | undefined} */
  const entries =
    lane === "limb" ? owner?.limbs.find(({ id }) => id === limb)?.keys : owner?.[lane];
  return entryAt(entries ?? [], frame);
}

/** @param {GS.Mark} mark @param {<T extends Timed>(entries: T[]) => T[]} change */
const changeLane = ({ group, lane, limb = "" }, change) =>
  lane === "limb"
    ? changeLimb(group, limb, ({ keys }) => ({ keys: change(keys) }))
    : changeGroup(group, ({ keys, parents }) =>
        lane === "keys" ? { keys: change(keys) } : { parents: change(parents) },
      );

/** @param {GS.Mark[]} marks */
export const deleteMarks = (marks) =>
  inTurn(marks.map((mark) => changeLane(mark, (all) => all.filter((e) => e.frame !== mark.frame))));

/**
 * Copy marks of `source`, `shift` frames later.
 * @param {GS.Project} source @param {GS.Mark[]} marks @param {number} shift
 */
export const copyMarks = (source, marks, shift) =>
  inTurn(
    marks.map((mark) => {
      const copy = { ...entryOf(source, mark), frame: mark.frame + shift };
      return changeLane(mark, (all) => ordered([...all, /** @type {(typeof all)[0]} */ (copy)]));
    }),
  );

/** @param {GS.Mark[]} marks @param {number} shift @returns {GS.Edit} */
export const moveMarks = (marks, shift) => (project) => {
  const present = marks.filter((mark) => entryOf(project, mark));
  return copyMarks(project, present, shift)(deleteMarks(present)(project));
};

/**
 * The nearest shift that keeps the marks on the timeline.
 * @param {GS.Project} project @param {GS.Mark[]} marks @param {number} shift
 */
export function allowedShift(project, marks, shift) {
  const frames = marks.map((mark) => mark.frame);
  return clamp(shift, 1 - Math.min(...frames), project.frames - 1 - Math.max(...frames));
}

/** With hand-overs and limbs' keys. @param {GS.Project} project */
export const keyCount = ({ groups }) =>
  groups.flatMap(({ keys, parents, limbs }) => [keys, parents, ...limbs.map((l) => l.keys)]).flat()
    .length;

/** Stretch all motion over this many frames. @param {number} frames @returns {GS.Edit} */
export const retime = (frames) => (project) => {
  const moved = (/** @type {number} */ frame) =>
    frame && clamp(Math.round((frame * (frames - 1)) / (project.frames - 1)), 1, frames - 1);
  /** @template {Timed} T @param {T[]} entries */
  const stretched = (entries) => ordered(entries.map((e) => ({ ...e, frame: moved(e.frame) })));
  const groups = project.groups.map((group) => ({
    ...group,
    keys: stretched(group.keys),
    parents: stretched(group.parents),
    limbs: group.limbs.map((limb) => ({ ...limb, keys: stretched(limb.keys) })),
    behaviours: group.behaviours.map((behaviour) => {
      const start = Math.min(moved(behaviour.start), frames - 2);
      const end = behaviour.end === null ? null : Math.max(moved(behaviour.end), start + 1);
      return { ...behaviour, start, end };
    }),
  }));
  return { ...project, frames, groups };
};

/**
 * Play the same frames at another rate. Behaviours count in seconds, so they are hurried too.
 * @param {number} fps
 * @returns {GS.Edit}
 */
export const setRate = (fps) => (project) => {
  const hurried = (/** @type {GS.Behaviour} */ behaviour) => ({
    ...behaviour,
    speed: stored(clamp((behaviour.speed * fps) / project.fps, -8, 8)),
  });
  const groups = project.groups.map((g) => ({ ...g, behaviours: g.behaviours.map(hurried) }));
  return { ...project, fps, groups };
};
