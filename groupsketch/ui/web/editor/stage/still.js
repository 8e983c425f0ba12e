/** One frame of a scene: every control point on the stage. */

import { compose, determinant, IDENTITY } from "../geometry/affine.js";
import { flatten } from "../geometry/curves.js";
import { eachDrawnPoint } from "../server/motion.js";
import { place } from "./placement.js";

/**
 * @typedef {import("./scene.js").Item} Item
 * @typedef {import("./placement.js").Placement} Placement
 * @typedef {{ matrix: GS.Affine, opacity: number, widthScale: number }} Look
 */

export class Still {
  /** @type {Map<string, Placement>} */
  #placements = new Map();
  /**
   * By the bake's look, or by the group's id for shapes that are not baked yet.
   * @type {Map<unknown, Look>}
   */
  #looks = new Map();
  /** @type {Float32Array | undefined} */
  #points;

  /** @param {import("./scene.js").Scene} scene @param {number} frame */
  constructor(scene, frame) {
    this.scene = scene;
    this.frame = frame;
  }

  /** @param {GS.Group} group @returns {Placement} */
  placement(group) {
    const { scene } = this;
    const placement =
      this.#placements.get(group.id) ??
      place(scene, group, scene.onTimeline(this.frame), (id) => this.#placementOf(id));
    this.#placements.set(group.id, placement);
    return placement;
  }

  /** @param {string | null} id */
  #placementOf(id) {
    const group = this.scene.groups.get(id ?? "");
    return group && this.placement(group);
  }

  /** @param {Item} item @returns {Look} */
  look({ part, group, look: rows, ghost }) {
    let look = this.#looks.get(rows ?? group);
    if (look) return look;
    const placement = this.#placementOf(group);
    const frame = this.scene.inBake(this.frame);
    const change = (part ? placement?.correction : placement?.matrix) ?? IDENTITY;
    look = {
      matrix: compose(change, part?.matrixAt(frame) ?? IDENTITY),
      opacity: rows
        ? rows[2 * frame] * (placement?.fade ?? 1)
        : (ghost ?? placement?.pose.opacity ?? 1),
      widthScale: (rows?.[2 * frame + 1] ?? 1) * Math.sqrt(Math.abs(determinant(change))),
    };
    this.#looks.set(rows ?? group, look);
    return look;
  }

  /** x0, y0, x1, ... of all items. Each has its own from `start` to `end`. */
  get points() {
    if (this.#points) return this.#points;
    const points = (this.#points = new Float32Array(this.scene.size));
    const frame = this.scene.inBake(this.frame);
    for (const item of this.scene.items) {
      const { matrix } = this.look(item);
      const posing =
        item.limb !== undefined && this.#placementOf(item.group)?.posing.get(item.limb);
      const [a, b, c, d, e, f] = posing ? compose(posing, matrix) : matrix;
      let at = item.start;
      const put = (/** @type {number} */ x, /** @type {number} */ y) => {
        points[at++] = a * x + c * y + e;
        points[at++] = b * x + d * y + f;
      };
      if (item.part) item.part.eachPoint(item, frame, put);
      else eachDrawnPoint(item.shape, put);
    }
    return points;
  }

  /** An item's contours, each as a line. @param {Item} item */
  lines({ shape, start }) {
    return shape.contours.map(({ points }) =>
      flatten(this.points.subarray(start, (start += points.length))),
    );
  }
}
