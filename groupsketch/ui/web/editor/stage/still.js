/** One frame of a scene: every control point on the stage. */

import { compose, determinant, distance, IDENTITY, minus } from "../geometry/affine.js";
import { flatten } from "../geometry/curves.js";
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
   * By the bake's part, or by the group's id for shapes that are not baked yet.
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
  look({ part, group }) {
    let look = this.#looks.get(part ?? group);
    if (look) return look;
    const placement = this.#placementOf(group);
    const baked = part?.at(this.scene.inBake(this.frame));
    const change = (baked ? placement?.correction : placement?.matrix) ?? IDENTITY;
    look = {
      matrix: compose(change, baked?.matrix ?? IDENTITY),
      opacity: baked ? baked.opacity * (placement?.fade ?? 1) : (placement?.pose.opacity ?? 1),
      widthScale: (baked?.widthScale ?? 1) * Math.sqrt(Math.abs(determinant(change))),
    };
    this.#looks.set(part ?? group, look);
    return look;
  }

  /** x0, y0, x1, ... of all items. Each has its own from `start` to `end`. */
  get points() {
    if (this.#points) return this.#points;
    const points = (this.#points = new Float32Array(this.scene.size));
    const frame = this.scene.inBake(this.frame);
    for (const item of this.scene.items) {
      const [a, b, c, d, e, f] = this.look(item).matrix;
      let at = item.start;
      const put = (/** @type {number} */ x, /** @type {number} */ y) => {
        points[at++] = a * x + c * y + e;
        points[at++] = b * x + d * y + f;
      };
      if (item.part?.grid) {
        const { grid, size } = item.part;
        for (let from = 2 * frame * size + item.offset; at < item.end; from++) {
          put(grid[from], grid[from + size]);
        }
      } else {
        for (const { points: drawn } of item.shape.contours) {
          for (let from = 0; from < drawn.length; from += 2) put(drawn[from], drawn[from + 1]);
        }
      }
    }
    for (const group of this.scene.project.groups) {
      for (const limb of this.placement(group).limbs) this.#pull(points, group.id, limb);
    }
    return points;
  }

  /** An item's contours, each as a line. @param {Item} item */
  lines({ shape, start }) {
    return shape.contours.map(({ points }) =>
      flatten(this.points.subarray(start, (start += points.length))),
    );
  }

  /**
   * Until the bake bends a limb properly, ink near it follows its tip.
   * @param {Float32Array} points @param {string} group
   * @param {import("./placement.js").LimbPlacement} limb
   */
  #pull(points, group, { limb, root, tip, bakedTip }) {
    const length = distance(limb.root, limb.tip);
    if (!length || distance(tip, bakedTip) <= 1e-3 * distance(root, tip)) return;
    const [[spanX, spanY], [pullX, pullY]] = [minus(limb.tip, limb.root), minus(tip, bakedTip)];
    for (const { shape, start } of this.scene.items.filter((item) => item.group === group)) {
      // Nearness is judged in the drawing: on the stage, another leg may be passing by.
      const drawn = shape.contours.flatMap((contour) => contour.points);
      for (let at = 0; at < drawn.length; at += 2) {
        const [x, y] = [drawn[at] - limb.root[0], drawn[at + 1] - limb.root[1]];
        const along = Math.min(Math.max((x * spanX + y * spanY) / length ** 2, 0), 1);
        const aside = Math.hypot(x - along * spanX, y - along * spanY) / (0.4 * length);
        const weight = along * Math.exp(-(aside ** 4));
        points[start + at] += weight * pullX;
        points[start + at + 1] += weight * pullY;
      }
    }
  }
}
