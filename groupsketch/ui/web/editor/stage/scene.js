/**
 * The project as it is now, drawn from the latest bake. When edits are newer than the bake, the
 * difference is estimated on top of it, so nothing waits for the server and no reply undoes an
 * edit.
 */

import { boundsOf } from "../geometry/curves.js";
import { ownersOf, shapesOf } from "../model/groups.js";
import { pointCount } from "../model/schema.js";
import { Still } from "./still.js";

/** @typedef {import("../server/motion.js").Painted & { start: number, end: number, ghost?: number }} Item */

export class Scene {
  /** @type {Still | undefined} */
  #still;
  /** @type {Map<string, GS.Box>} */
  #bounds = new Map();

  /** @type {Map<string, Scene>} */
  #withLastGhosts = new Map();

  /**
   * @param {GS.Project} project @param {GS.Motion} [motion]
   * @param {{ groups: Set<string | null>, opacity: number }} [ghosts] see `editableAt`
   */
  constructor(project, motion, ghosts) {
    this.project = project;
    this.motion = motion;
    this.groups = new Map(project.groups.map((group) => [group.id, group]));
    /** The bake's tracks that are about the same drawing. @type {GS.Motion["tracks"]} */
    this.tracks = new Map();
    /** How many numbers the points of one frame take. */
    this.size = 0;
    const painted = this.#painted();
    for (const { group, part } of painted) {
      const track = part && group !== null && motion?.tracks.get(group);
      if (track) this.tracks.set(group, track);
    }
    /** What is painted, in order. @type {Item[]} */
    this.items = (ghosts ? this.#withGhosts(painted, ghosts) : painted).map((item) => {
      const start = this.size;
      this.size += 2 * pointCount(item.shape);
      return { ...item, start, end: this.size };
    });
    const baked = motion?.project;
    const sameTiming = baked?.frames === project.frames && baked.loop === project.loop;
    /** With a loop's way back. */
    this.frames = motion && sameTiming ? motion.frames : project.frames;
  }

  /** @param {number} frame */
  at(frame) {
    if (this.#still?.frame !== frame) this.#still = new Still(this, frame);
    return this.#still;
  }

  /**
   * A frame in which the groups that cannot be seen are shown as drawn, so that they can be picked.
   * @param {number} frame @param {number} opacity theirs
   */
  editableAt(frame, opacity) {
    const still = this.at(frame);
    const groups = new Set(this.items.map(({ group }) => group));
    for (const item of this.items) if (still.look(item).opacity > 0) groups.delete(item.group);
    if (!groups.size) return still;
    const key = JSON.stringify([opacity, ...groups]);
    const scene =
      this.#withLastGhosts.get(key) ?? new Scene(this.project, this.motion, { groups, opacity });
    this.#withLastGhosts = new Map([[key, scene]]);
    return scene.at(frame);
  }

  /**
   * @param {import("../server/motion.js").Painted[]} painted
   * @param {{ groups: Set<string | null>, opacity: number }} ghosts
   */
  #withGhosts(painted, { groups, opacity }) {
    const waiting = new Map(this.project.shapes.map((shape) => [shape.id, shape]));
    return painted.flatMap((item) => {
      if (!groups.has(item.group)) return item;
      // The pieces of a cut shape all have its id.
      const shape = waiting.get(item.shape.id);
      waiting.delete(item.shape.id);
      return shape ? { shape, group: item.group, offset: 0, ghost: opacity } : [];
    });
  }

  /** Where the playhead stands for a frame of a loop's way back. @param {number} frame */
  onTimeline(frame) {
    const last = this.project.frames - 1;
    if (frame <= last) return frame;
    return this.project.loop === "ping-pong" ? Math.max(2 * last - frame, 0) : last;
  }

  /** The bake's frame for this one: the length may have changed since. @param {number} frame */
  inBake(frame) {
    if (!this.motion) return 0;
    const isSameLength = this.motion.project.frames === this.project.frames;
    return Math.min(frame, (isSameLength ? this.motion : this.motion.project).frames - 1);
  }

  /** In the drawing. @param {GS.Group} group */
  boundsOf(group) {
    const bounds = this.#bounds.get(group.id) ?? boundsOf(shapesOf(this.project, group));
    this.#bounds.set(group.id, bounds);
    return bounds;
  }

  /** @returns {import("../server/motion.js").Painted[]} */
  #painted() {
    const { project, motion } = this;
    const baked = motion?.painted ?? [];
    const sameCast =
      motion?.project.shapes === project.shapes &&
      motion.project.groups.length === project.groups.length &&
      motion.project.groups.every(({ id, shapes, hidden }) => {
        const group = this.groups.get(id);
        return group?.shapes === shapes && group.hidden === hidden;
      });
    if (sameCast) return baked;

    const owners = ownersOf(project.groups);
    const drawn = new Set(motion?.project.shapes);
    const known = new Map(baked.map((item) => [item.shape, item]));
    // What the bake has cut or added to stands or falls with its whole group.
    const remade = new Set(
      baked.filter(({ shape }) => !drawn.has(shape)).map(({ group }) => group),
    );
    const intact = new Map(
      project.groups
        .filter((group) => remade.has(group.id) && this.#isAsBaked(group))
        .map(({ id }) => [id, baked.filter(({ group }) => group === id)]),
    );
    return project.shapes.flatMap((shape) => {
      const owner = owners.get(shape.id);
      if (owner?.hidden) return [];
      const [group, item] = [owner?.id ?? null, known.get(shape)];
      const whole = intact.get(group ?? "");
      if (whole) return whole.splice(0);
      return item?.group === group ? item : { shape, group, offset: 0 };
    });
  }

  /** @param {GS.Group} group */
  #isAsBaked(group) {
    const old = this.motion?.tracks.get(group.id)?.group;
    if (!this.motion || !old) return false;
    const [before, now] = [shapesOf(this.motion.project, old), shapesOf(this.project, group)];
    return before.length === now.length && before.every((shape, at) => shape === now[at]);
  }
}
