/** Edits to which groups there are, what they hold and how they are stacked. */

import { namer, remembered, schema } from "./schema.js";

const COLOURS = "#e5484d #0d8bd9 #2f9e63 #e8850c #9455d3 #0f9fa8 #d6409f #8a7a1e".split(" ");

/** Each grouped shape's group. */
export const ownersOf = remembered((/** @type {GS.Group[]} */ groups) => {
  /** @type {Map<string, GS.Group>} */
  const owners = new Map();
  for (const group of groups) for (const id of group.shapes) owners.set(id, group);
  return owners;
});

/** Each shape's place in paint order. */
export const ranksOf = remembered(
  (/** @type {GS.Shape[]} */ shapes) => new Map(shapes.map((shape, rank) => [shape.id, rank])),
);

/** @param {GS.Project} project @param {string | null | undefined} id */
export const groupOf = (project, id) => project.groups.find((group) => group.id === id);

/** @param {GS.Project} project @param {GS.Group} group */
export function shapesOf(project, group) {
  const members = new Set(group.shapes);
  return project.shapes.filter((shape) => members.has(shape.id));
}

/** @param {GS.Project} project @param {GS.Group} group */
export const colourOf = (project, group) =>
  group.colour ?? COLOURS[project.groups.findIndex(({ id }) => id === group.id) % COLOURS.length];

/**
 * @param {string} id
 * @param {Partial<GS.Group> | ((group: GS.Group) => Partial<GS.Group>)} change
 * @returns {GS.Edit}
 */
export const changeGroup = (id, change) => (project) => ({
  ...project,
  groups: project.groups.map((group) =>
    group.id === id
      ? { ...group, ...(change instanceof Function ? change(group) : change) }
      : group,
  ),
});

/** @param {GS.Edit[]} edits @returns {GS.Edit} */
export const inTurn = (edits) => (project) => edits.reduce((result, edit) => edit(result), project);

/** An empty group with a free id, name and colour. @param {GS.Project} project */
export function newGroup(project) {
  const used = project.groups.map((group) => colourOf(project, group));
  const taken = project.groups.flatMap(({ id, name }) => [id, name]);
  return {
    ...schema.group,
    id: namer("group", taken)(),
    name: namer("Group ", taken)(),
    colour: COLOURS.find((colour) => !used.includes(colour)) ?? null,
  };
}

/**
 * Add a group of these shapes. If they were a part of one group, that becomes its parent, so that
 * they go on moving as they did.
 * @param {GS.Group} group @param {Set<string>} shapes @returns {GS.Edit}
 */
export const addGroup = (group, shapes) => (project) => {
  const sources = new Set([...shapes].map((id) => ownersOf(project.groups).get(id)));
  const [source] = sources;
  const isPart = sources.size === 1 && source && source.shapes.length > shapes.size;
  const parents = isPart ? [{ frame: 0, group: source.id, limb: null }] : [];
  const groups = [...project.groups, { ...group, parents }];
  return assignShapes(shapes, group.id)({ ...project, groups });
};

/**
 * Move shapes to a group, or with null to the background. A group that loses its last is removed.
 * @param {Set<string>} shapes @param {string | null} id @returns {GS.Edit}
 */
export const assignShapes = (shapes, id) => (project) => {
  const present = [...shapes].filter((shape) => ranksOf(project.shapes).has(shape));
  const groups = project.groups.map((group) => {
    const kept = group.shapes.filter((shape) => !shapes.has(shape));
    // Rewording would delete the newcomers along with the letters.
    if (group.id === id) return { ...group, shapes: [...kept, ...present], text: null };
    return kept.length === group.shapes.length ? group : { ...group, shapes: kept };
  });
  const emptied = groups.filter(
    (group, at) => !group.shapes.length && group !== project.groups[at],
  );
  return removeGroups(emptied.map((group) => group.id))({ ...project, groups });
};

/**
 * Their shapes stay, as background, and their children are let go.
 * @param {string[]} ids
 * @returns {GS.Edit}
 */
export const removeGroups = (ids) => (project) => {
  const gone = (/** @type {GS.Parent} */ parent) => ids.includes(parent.group ?? "");
  const released = (/** @type {GS.Group} */ group) => {
    const parents = group.parents.map((p) => (gone(p) ? { ...p, group: null, limb: null } : p));
    return { ...group, parents: parents.some((parent) => parent.group) ? parents : [] };
  };
  const groups = project.groups
    .filter((group) => !ids.includes(group.id))
    .map((group) => (group.parents.some(gone) ? released(group) : group));
  const { refinement } = project;
  const fields = refinement?.fields.filter((field) => !ids.includes(field.group ?? "")) ?? [];
  const isIntact = !refinement || fields.length === refinement.fields.length;
  const isFollowed = ids.includes(project.camera.follow ?? "");
  const camera = isFollowed ? { ...project.camera, follow: null } : project.camera;
  return {
    ...project,
    groups,
    camera,
    refinement: isIntact ? refinement : { ...refinement, fields },
  };
};

/**
 * The target keeps its motion, and takes over the others' children.
 * @param {string} target @param {string[]} others
 * @returns {GS.Edit}
 */
export const mergeGroups = (target, others) => (project) => {
  const merged = project.groups.filter((group) => others.includes(group.id));
  const groups = project.groups.map((group) => ({
    ...group,
    parents: group.parents.map((parent) =>
      others.includes(parent.group ?? "") && canParent(project, group.id, target)
        ? { ...parent, group: target, limb: null }
        : parent,
    ),
  }));
  const shapes = new Set(merged.flatMap((group) => group.shapes));
  return removeGroups(others)(assignShapes(shapes, target)({ ...project, groups }));
};

/**
 * Not itself, nor any group that is ever its descendant.
 * @param {GS.Project} project @param {string} child @param {string} parent
 */
export function canParent(project, child, parent) {
  const ancestors = new Set([parent]);
  for (const id of ancestors) {
    for (const { group } of groupOf(project, id)?.parents ?? []) if (group) ancestors.add(group);
  }
  return !ancestors.has(child);
}

/**
 * The group that carries this one into a frame. A hand-over takes effect after its own frame.
 * @param {GS.Project} project @param {GS.Group} group @param {number} frame
 */
export const parentAt = (project, group, frame) =>
  groupOf(project, group.parents.findLast((entry) => entry.frame < Math.max(frame, 1))?.group);

/**
 * Whether one of these groups carries this one into a frame, directly or through others.
 * @param {GS.Project} project @param {GS.Group} group @param {number} frame @param {string[]} ids
 * @returns {boolean}
 */
export function isCarriedBy(project, group, frame, ids) {
  const parent = parentAt(project, group, frame);
  return !!parent && (ids.includes(parent.id) || isCarriedBy(project, parent, frame, ids));
}

/**
 * The groups with keys or behaviours that an edit dissolved, although their shapes remain.
 * @param {GS.Project} before @param {GS.Project} after
 */
export const dissolvedGroups = (before, after) =>
  before.groups.filter(
    (group) =>
      motionCount(group) > 0 &&
      !groupOf(after, group.id) &&
      group.shapes.some((id) => ranksOf(after.shapes).has(id)),
  );

/** Of its trunk and its limbs. @param {GS.Group} group @returns {{ frame: number }[]} */
export const poseKeysOf = ({ skeleton, limbs }) => [
  ...(skeleton?.keys ?? []),
  ...limbs.flatMap((limb) => limb.keys),
];

/** How many keys, behaviours and transitions it has. @param {GS.Group} group */
export const motionCount = (group) =>
  [group.keys, group.behaviours, poseKeysOf(group), group.entrance ?? [], group.exit ?? []].flat()
    .length;

/** The groups by their topmost shape, the frontmost first. */
export const frontToBack = remembered((/** @type {GS.Project} */ project) => {
  const owners = ownersOf(project.groups);
  const painted = project.shapes.flatMap((shape) => owners.get(shape.id) ?? []).reverse();
  return [...new Set([...painted, ...project.groups])];
});

/**
 * Paint a group just in front of or behind another, or with no other, of everything.
 * @param {string} id @param {"front" | "back"} side @param {string} [other] @returns {GS.Edit}
 */
export const restack = (id, side, other) => (project) => {
  const owner = (/** @type {GS.Shape} */ shape) => ownersOf(project.groups).get(shape.id)?.id;
  const own = project.shapes.filter((shape) => owner(shape) === id);
  const rest = project.shapes.filter((shape) => owner(shape) !== id);
  const passed = (/** @type {GS.Shape} */ shape) => !other || owner(shape) === other;
  const at = side === "front" ? rest.findLastIndex(passed) + 1 : rest.findIndex(passed);
  return { ...project, shapes: rest.toSpliced(Math.max(at, 0), 0, ...own) };
};

/** @param {string} id @param {string} limb @param {(limb: GS.Limb) => Partial<GS.Limb>} change */
export const changeLimb = (id, limb, change) =>
  changeGroup(id, ({ limbs }) => ({
    limbs: limbs.map((each) => (each.id === limb ? { ...each, ...change(each) } : each)),
  }));

/**
 * The limb's children become the body's.
 * @param {string} id @param {string} limb
 * @returns {GS.Edit}
 */
export const removeLimb = (id, limb) => (project) => {
  const groups = project.groups.map((group) => ({
    ...group,
    parents: group.parents.map((p) =>
      p.group === id && p.limb === limb ? { ...p, limb: null } : p,
    ),
  }));
  return changeGroup(id, ({ limbs, behaviours }) => ({
    limbs: limbs.filter((each) => each.id !== limb),
    behaviours: behaviours.map((b) => ({ ...b, limbs: b.limbs.filter((name) => name !== limb) })),
  }))({ ...project, groups });
};

/** "Left leg", or else "Leg 2". @param {GS.Group} group @param {GS.Limb} limb */
export function limbName(group, limb) {
  if (limb.id.includes(" ")) return limb.id[0].toUpperCase() + limb.id.slice(1);
  const alike = group.limbs.filter(({ kind }) => kind === limb.kind);
  const name = limb.kind[0].toUpperCase() + limb.kind.slice(1);
  return alike.length > 1 ? `${name} ${alike.indexOf(limb) + 1}` : name;
}
