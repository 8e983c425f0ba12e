/** A bake, read from the bytes that `ui/editor/preview.py` writes. */

import { ownersOf } from "../model/groups.js";
import { pointCount } from "../model/schema.js";
import { readJson } from "./client.js";

const [TRACK_COLUMNS, LIMB_COLUMNS, PART_COLUMNS] = [18, 6, 8];

/** A group's points over time. */
export class Part {
  /** The number of points. */
  size = 0;

  /** @param {Float32Array} rows @param {Uint16Array | undefined} grid x then y, for each frame */
  constructor(rows, grid) {
    this.rows = rows;
    this.grid = grid;
  }

  /** @param {number} frame */
  at(frame) {
    const row = this.rows.subarray(frame * PART_COLUMNS);
    const matrix = /** @type {GS.Affine} */ ([...row.subarray(0, 6)]);
    return { matrix, opacity: row[6], widthScale: row[7] };
  }
}

/** What the handles need to know of a group over time. */
class Track {
  /** @param {GS.Group} group as it was baked @param {Float32Array} rows */
  constructor(group, rows) {
    this.group = group;
    this.rows = rows;
  }

  /** @param {number} frame */
  at(frame) {
    const columns = TRACK_COLUMNS + LIMB_COLUMNS * this.group.limbs.length;
    const row = [...this.rows.subarray(frame * columns, (frame + 1) * columns)];
    const [x, y, rotation, scale_x, scale_y, opacity] = row;
    const point = (/** @type {number} */ at) => /** @type {GS.Point} */ (row.slice(at, at + 2));
    return {
      pose: { x, y, rotation, scale_x, scale_y, opacity },
      pivot: point(6),
      basis: /** @type {GS.Affine} */ ([...row.slice(8, 12), 0, 0]),
      matrix: /** @type {GS.Affine} */ (row.slice(12, 18)),
      limbs: this.group.limbs.map((limb, index) => {
        const at = TRACK_COLUMNS + LIMB_COLUMNS * index;
        return {
          limb,
          root: point(at),
          tip: point(at + 2),
          angle: row[at + 4],
          reach: row[at + 5],
        };
      }),
    };
  }
}

/**
 * @typedef {{ shape: GS.Shape, group: string | null, part?: Part, offset: number, added?: boolean }} Painted
 */

export class Motion {
  /**
   * @param {GS.Project} project @param {ArrayBuffer} bytes @param {Map<string, Uint16Array>} held
   */
  constructor(project, bytes, held) {
    const start = 4 + new DataView(bytes).getUint32(0, true);
    const header = readJson(new Uint8Array(bytes, 4, start - 4));
    // Copies, so that a grid which outlives this bake does not hold on to the whole reply.
    const cut = (/** @type {number[]} */ [offset, length], /** @type {number} */ width) =>
      bytes.slice(start + offset, start + offset + length * width);

    this.project = project;
    /** With a loop's way back. @type {number} */
    this.frames = header.frames;
    /** Whether edits came after the refinement. @type {boolean} */
    this.stale = header.stale;
    /** @type {boolean} */
    this.moves = header.moves;
    /** @type {Record<string, string>} */
    this.tokens = header.tokens;
    /** @type {Map<string, Uint16Array>} */
    this.grids = new Map();
    /** @type {Map<string | null, Part>} */
    this.parts = new Map();
    for (const { group, rows, digest, grid } of header.parts) {
      const points = grid ? new Uint16Array(cut(grid, 2)) : held.get(digest);
      if (points) this.grids.set(digest, points);
      this.parts.set(group, new Part(new Float32Array(cut(rows, 4)), points));
    }
    /** @type {Map<string, Track>} */
    this.tracks = new Map();
    for (const { group: id, rows } of header.tracks) {
      const [group] = project.groups.filter((each) => each.id === id);
      this.tracks.set(id, new Track(group, new Float32Array(cut(rows, 4))));
    }
    /** In paint order. @type {Map<GS.Shape, Painted>} */
    this.painted = new Map();
    for (const entry of header.painted) {
      const added = typeof entry !== "number";
      const shape = added ? entry.shape : project.shapes[entry];
      const group = added ? entry.group : (ownersOf(project.groups).get(shape.id)?.id ?? null);
      const part = /** @type {Part} */ (this.parts.get(group));
      this.painted.set(shape, { shape, group, part, offset: part.size, added });
      part.size += pointCount(shape);
    }
  }
}
