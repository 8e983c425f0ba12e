/**
 * The project as it is now, drawn from the latest bake. When edits are newer than the bake, the
 * difference is estimated on top of it, so nothing waits for the server and no reply undoes an
 * edit.
 */

import { boundsOf } from "../geometry/curves.js";
import { ownersOf, shapesOf } from "../model/groups.js";
import { pointCount } from "../model/schema.js";
import { Still } from "./still.js";

/** @typedef {import("../server/motion.js").Painted & { start: number, end: number }} Item */

export class Scene {
  /** @type {Still | undefined} */
  #still;
  /** @type {Map<string, GS.Box>} */
  #bounds = new Map();

  /** @param {GS.Project} project @param {GS.Motion} [motion] */
  constructor(project, motion) {
    this.project = project;
    this.motion = motion;
    this.groups = new Map(project.groups.map((group) => [group.id, group]));
    /** The bake's tracks that are about the same drawing. @type {GS.Motion["tracks"]} */
    this.tracks = new Map();
    /** How many numbers the points of one frame take. */
    this.size = 0;
    /** What is painted, in order. @type {Item[]} */
    this.items = this.#painted().map((painted) => {
      const { shape, group, part } = painted;
      const track = part && group !== null && motion?.tracks.get(group);
      if (track) this.tracks.set(group, track);
      const start = this.size;
      this.size += 2 * pointCount(shape);
      return { ...painted, start, end: this.size };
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
