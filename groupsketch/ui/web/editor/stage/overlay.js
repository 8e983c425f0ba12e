/** What tools draw over the picture. Places are on the stage, and sizes are screen pixels. */

import { boundsOf, longSideOf } from "../geometry/curves.js";
import { paintOutlines } from "./painter.js";

// These lie on the drawing's paper, so they do not follow the page's theme.
export const ACCENT = "#6152f0";
export const ALERT = "#e5484d";
const LIMB = "#f08c00";
const [MOST_THICK_LINES, MOST_OUTLINED_FILLS] = [200, 30];
// Of the largest fill's size.
const FLECK_SHARE = 0.4;

/**
 * @type {Record<GS.Handle["look"], { radius: number, fill: string, edge: string, corners?: number }>}
 */
const LOOKS = {
  corner: { radius: 5.5, fill: "#fff", edge: ACCENT, corners: Math.PI / 4 },
  turn: { radius: 5.5, fill: "#fff", edge: ACCENT },
  key: { radius: 6, fill: ACCENT, edge: "#fff", corners: 0 },
  bend: { radius: 4, fill: "#fff", edge: ACCENT },
  tip: { radius: 6, fill: LIMB, edge: "#fff" },
  joint: { radius: 4, fill: LIMB, edge: "#fff" },
  hips: { radius: 7, fill: LIMB, edge: "#fff", corners: Math.PI / 4 },
  root: { radius: 5, fill: "#fff", edge: LIMB },
  pivot: { radius: 7, fill: "#ffffff99", edge: ACCENT },
};

/**
 * The items whose outlines mark these shapes. Those of all a traced figure's flecks would hide it.
 * @param {GS.Still} still @param {Set<string>} ids
 */
export function silhouetteOf({ scene }, ids) {
  const items = scene.items.filter(({ shape }) => ids.has(shape.id));
  const fills = items.filter(({ shape }) => !shape.stroke);
  if (fills.length <= MOST_OUTLINED_FILLS) return items;
  const size = (/** @type {(typeof items)[0]} */ { shape }) => longSideOf(boundsOf([shape]));
  const least = FLECK_SHARE * Math.max(...fills.map(size));
  return items.filter((item) => item.shape.stroke || size(item) >= least);
}

export class Overlay {
  /** @param {CanvasRenderingContext2D} context @param {GS.Still} still @param {number} scale */
  constructor(context, still, scale) {
    this.context = context;
    this.still = still;
    this.pixel = 1 / scale;
    context.lineCap = context.lineJoin = "round";
  }

  /**
   * @param {GS.Point[]} points
   * @param {{ colour?: string, width?: number, dashes?: number[], closed?: boolean, fill?: string }} style
   */
  line(points, { colour = ACCENT, width = 1.25, dashes = [], closed, fill } = {}) {
    const { context, pixel } = this;
    context.beginPath();
    for (const point of points) context.lineTo(...point);
    if (closed) context.closePath();
    context.setLineDash(dashes.map((length) => length * pixel));
    this.#paint(fill, colour, width);
    context.setLineDash([]);
  }

  /** @param {GS.Point} at @param {number} radius @param {string} fill @param {string} [edge] */
  dot(at, radius, fill, edge) {
    this.context.beginPath();
    this.context.arc(...at, radius * this.pixel, 0, 2 * Math.PI);
    this.#paint(fill, edge, 1.5);
  }

  /** @param {Pick<GS.Handle, "at" | "look">} handle */
  handle({ at, look }) {
    const { radius, fill, edge, corners } = LOOKS[look];
    /** @param {number} angle @param {number} length @returns {GS.Point} */
    const spoke = (angle, length) => [
      at[0] + Math.cos(angle) * length * this.pixel,
      at[1] + Math.sin(angle) * length * this.pixel,
    ];
    const quarters = [0, 1, 2, 3].map((quarter) => (quarter * Math.PI) / 2);
    if (corners === undefined) this.dot(at, radius, fill, edge);
    else {
      const outline = quarters.map((angle) => spoke(angle + corners, radius));
      this.line(outline, { colour: edge, fill, width: 1.5, closed: true });
    }
    if (look === "pivot")
      for (const angle of quarters) this.line([spoke(angle, 3), spoke(angle, 11)]);
  }

  /** Edged with white, so that they show on any colour. @param {GS.Point[]} joints */
  bones(joints) {
    this.line(joints, { colour: "#ffffffb0", width: 4 });
    this.line(joints, { colour: LIMB, width: 2 });
  }

  /** Mark shapes by their centre lines. @param {Set<string>} ids @param {string} colour */
  highlight(ids, colour) {
    const items = silhouetteOf(this.still, ids);
    // Lines of a pixel take a much quicker way through the browser's painter.
    const width = items.length > MOST_THICK_LINES ? 1 / devicePixelRatio : 2;
    paintOutlines(this.context, this.still, items, colour, width * this.pixel);
  }

  /** @param {string | undefined} fill @param {string | undefined} edge @param {number} width */
  #paint(fill, edge, width) {
    const { context } = this;
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (edge) {
      context.strokeStyle = edge;
      context.lineWidth = width * this.pixel;
      context.stroke();
    }
  }
}
