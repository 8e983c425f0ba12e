/** A bake, read from the bytes that `ui/editor/preview.py` writes. */

import { pairs } from "../geometry/curves.js";
import { pointCount, remembered } from "../model/schema.js";
import { readJson } from "./client.js";

const [GROUP_COLUMNS, TRUNK_COLUMNS] = [18, 10];

/** A sparse matrix, row by row. */
const weightsIn = remembered((/** @type {ArrayBuffer} */ blob) => {
  const numbers = new Uint32Array(blob);
  const [rows, columns] = numbers;
  const starts = numbers.subarray(2, rows + 3);
  const indices = numbers.subarray(rows + 3, rows + 3 + starts[rows]);
  return {
    columns,
    starts,
    indices,
    values: new Float32Array(blob, 4 * (rows + 3 + starts[rows])),
  };
});

/** @type {(blob: ArrayBuffer) => (GS.Shape & { limb: string | null })[]} */
const shapesIn = remembered((blob) => readJson(new Uint8Array(blob)));

/** The points of some shapes over time: an affine, of a skin, a grid or else their drawing. */
export class Part {
  /** The number of points. */
  size = 0;

  /**
   * @param {Float32Array} affines
   * @param {{ grid?: ArrayBuffer, weights?: ArrayBuffer, controls?: ArrayBuffer }} blobs
   */
  constructor(affines, { grid, weights, controls }) {
    this.affines = affines;
    this.grid = grid && new Uint16Array(grid);
    this.weights = weights && weightsIn(weights);
    this.controls = controls && new Float32Array(controls);
  }

  /** @param {number} frame */
  matrixAt(frame) {
    return /** @type {GS.Affine} */ ([...this.affines.subarray(6 * frame, 6 * frame + 6)]);
  }

  /**
   * Hand each point of a shape to `put`, before the affine.
   * @param {Painted} painted @param {number} frame @param {(x: number, y: number) => void} put
   */
  eachPoint({ shape, offset }, frame, put) {
    const { grid, weights, controls, size } = this;
    const end = offset + pointCount(shape);
    if (grid) {
      const row = grid.subarray(2 * frame * size);
      for (let point = offset; point < end; point++) put(row[point], row[point + size]);
    } else if (weights && controls) {
      const { starts, indices, values } = weights;
      const row = controls.subarray(2 * frame * weights.columns);
      for (let point = offset; point < end; point++) {
        let x = 0;
        let y = 0;
        for (let at = starts[point]; at < starts[point + 1]; at++) {
          x += values[at] * row[2 * indices[at]];
          y += values[at] * row[2 * indices[at] + 1];
        }
        put(x, y);
      }
    } else eachDrawnPoint(shape, put);
  }
}

/** @param {GS.Shape} shape @param {(x: number, y: number) => void} put */
export function eachDrawnPoint(shape, put) {
  for (const { points } of shape.contours) {
    for (let at = 0; at < points.length; at += 2) put(points[at], points[at + 1]);
  }
}

/** A limb with no inner joint is given one. @param {GS.Limb} limb */
const innerJoints = (limb) => limb.joints.length || 1;

/** What the handles need to know of a group over time. */
class Track {
  /** @param {GS.Group} group as it was baked @param {Float32Array} rows */
  constructor(group, rows) {
    this.group = group;
    this.rows = rows;
    const limbs = group.limbs.reduce((sum, limb) => sum + 6 + 3 * innerJoints(limb), 0);
    this.columns = GROUP_COLUMNS + (group.skeleton ? TRUNK_COLUMNS : 0) + limbs;
  }

  /** @param {number} frame */
  at(frame) {
    const row = [...this.rows.subarray(frame * this.columns, (frame + 1) * this.columns)];
    const take = (/** @type {number} */ count) => row.splice(0, count);
    const [x, y, rotation, scale_x, scale_y, opacity] = take(6);
    const trunk = () => {
      const [x, y, lean, bend] = take(4);
      return { pose: { x, y, lean, bend }, joints: pairs(take(6)) };
    };
    return {
      pose: { x, y, rotation, scale_x, scale_y, opacity },
      pivot: /** @type {GS.Point} */ (take(2)),
      basis: /** @type {GS.Affine} */ ([...take(4), 0, 0]),
      matrix: /** @type {GS.Affine} */ (take(6)),
      trunk: this.group.skeleton ? trunk() : undefined,
      limbs: this.group.limbs.map((limb) => {
        const [angle, reach] = take(2);
        const bends = take(innerJoints(limb));
        return { limb, angle, reach, bends, joints: pairs(take(2 * bends.length + 4)) };
      }),
    };
  }
}

/**
 * @typedef {object} Painted
 * @property {GS.Shape} shape a piece of a cut shape has the id of the whole
 * @property {string | null} group
 * @property {Part} [part]
 * @property {number} offset of its points in the part
 * @property {Float32Array} [look] opacity and width scale, for each frame
 * @property {string | null} [limb] that it belongs to, or null for the trunk, if its figure is cut
 * @property {boolean} [added] by the bake, so that it cannot be picked
 */

export class Motion {
  /**
   * @param {GS.Project} project @param {ArrayBuffer} bytes @param {Map<string, ArrayBuffer>} held
   */
  constructor(project, bytes, held) {
    const start = 4 + new DataView(bytes).getUint32(0, true);
    const header = readJson(new Uint8Array(bytes, 4, start - 4));
    // Copies, so that a blob which outlives this bake does not hold on to the whole reply.
    const cut = (/** @type {number[]} */ [offset, length]) =>
      bytes.slice(start + offset, start + offset + length);
    const floats = (/** @type {number[]} */ span) => new Float32Array(cut(span));
    /** @type {Map<string, ArrayBuffer>} */
    this.blobs = new Map();
    const blob = (/** @type {string} */ digest) => {
      const found = held.get(digest) ?? (digest in header.blobs ? cut(header.blobs[digest]) : null);
      return found ? this.blobs.set(digest, found).get(digest) : undefined;
    };

    this.project = project;
    /** With a loop's way back. @type {number} */
    this.frames = header.frames;
    /** Whether anything does. @type {boolean} */
    this.moves = header.moves;
    /** Whether edits came after the refinement. @type {boolean} */
    this.stale = header.stale;
    /** @type {boolean} */
    this.moves = header.moves;
    /** @type {Record<string, string>} */
    this.tokens = header.tokens;
    /** The camera's left, top, width and height, for each frame. */
    this.views = floats(header.views);
    /** Its keyed x, y and zoom, for each frame. */
    this.cameraPoses = floats(header.camera_poses);
    /** Its width and height when it holds the whole stage. @type {GS.Point} */
    this.wholeView = header.whole_view;
    /** @type {Map<string, Track>} */
    this.tracks = new Map();
    for (const { group: id, rows } of header.tracks) {
      const [group] = project.groups.filter((each) => each.id === id);
      this.tracks.set(id, new Track(group, floats(rows)));
    }
    const parts = header.parts.map((/** @type {any} */ each) => {
      const [grid, weights, controls] = [each.grid, each.weights, each.controls].map(blob);
      const shapes = blob(each.shapes);
      return {
        group: each.group,
        part: new Part(floats(each.affines), { grid, weights, controls }),
        looks: each.looks.map(floats),
        made: (shapes ? shapesIn(shapes) : []).values(),
      };
    });
    /** In paint order. @type {Painted[]} */
    this.painted = header.painted.map((/** @type {number[]} */ [number, look, source, isDrawn]) => {
      const { group, part, looks, made } = parts[number];
      const shape = isDrawn ? project.shapes[source] : made.next().value;
      const [offset, added] = [part.size, source === null];
      part.size += pointCount(shape);
      return { shape, group, part, offset, look: looks[look], limb: shape.limb, added };
    });
  }
}
