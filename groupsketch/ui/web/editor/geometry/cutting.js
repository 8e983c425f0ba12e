/** A shape cut along a straight line. The pieces keep its curves exactly. */

import { contourOf } from "../model/drawing.js";
import { between, cross, distance, dot, minus, plus } from "./affine.js";
import { covers, flatten, linesOf, pairs, splitCubic, straightChain } from "./curves.js";

const SEARCH_STEPS = 16;
// Of the longest cubic: about a pixel of a usual export.
const OVERLAP = 1 / 40;

/**
 * @typedef {[GS.Point, GS.Point]} Blade
 * @typedef {{ contour: number, cubic: number, t: number, along: number, rising: boolean }} Crossing
 * @typedef {{ chain: GS.Point[], from?: Crossing, to?: Crossing }} Arc
 * @typedef {Omit<GS.Shape, "id">} Piece
 */

/**
 * Fills come first, then outlines, so that together they look as the shape did.
 * @param {GS.Shape} shape @param {Blade} blade @param {number} longest cubic of a new edge
 * @returns {Piece[]} none if the blade parts nothing
 */
export function cutShape(shape, blade, longest) {
  const { contours, stroke, fill } = shape;
  if (!contours.some(({ points }) => crossingsOf(closedChain(points, longest), blade, 0).length)) {
    return [];
  }
  const fills = fill ? cutFill(shape, blade, longest) : [];
  const outlines = stroke ? contours.flatMap((contour) => cutOutline(contour, blade)) : [];
  const opened = !fill && outlines.some((outline) => !contours.includes(outline));
  if (fills.length < 2 && !opened) return [];
  return [
    ...fills.map((island) => ({ contours: island, fill, stroke: null })),
    ...outlines.map((outline) => ({ contours: [outline], fill: null, stroke })),
  ];
}

/** @param {number[]} points @param {number} longest */
function closedChain(points, longest) {
  const chain = pairs(points);
  const ends = [chain[chain.length - 1], chain[0]];
  return distance(ends[0], ends[1]) ? [...chain, ...straightChain(ends, longest).slice(1)] : chain;
}

/**
 * In the chain's own order.
 * @param {GS.Point[]} chain @param {Blade} blade @param {number} contour
 */
function crossingsOf(chain, [start, end], contour) {
  const span = minus(end, start);
  const side = (/** @type {GS.Point} */ point) => cross(span, minus(point, start)) > 0;
  /** @type {Crossing[]} */
  const found = [];
  for (let cubic = 0; 3 * cubic + 3 < chain.length; cubic++) {
    const controls = chain.slice(3 * cubic, 3 * cubic + 4);
    if (controls.every((point) => side(point) === side(controls[0]))) continue;
    const at = (/** @type {number} */ t) => (t < 1 ? splitCubic(controls, t)[3] : controls[3]);
    for (let step = 0; step < SEARCH_STEPS; step++) {
      let [low, high] = [step / SEARCH_STEPS, (step + 1) / SEARCH_STEPS];
      const rising = side(at(high));
      if (side(at(low)) === rising) continue;
      while (high - low > 1e-7) {
        if (side(at((low + high) / 2)) === rising) high = (low + high) / 2;
        else low = (low + high) / 2;
      }
      const along = dot(minus(at(low), start), span) / dot(span, span);
      if (along >= 0 && along <= 1) found.push({ contour, cubic, t: low, along, rising });
    }
  }
  return found;
}

/**
 * The parts between crossings.
 * @param {GS.Point[]} chain @param {Crossing[]} crossings @param {boolean} closed
 */
function arcsOf(chain, crossings, closed) {
  /** @type {Arc[]} */
  const arcs = [];
  let rest = chain;
  /** @type {Crossing | undefined} */
  let to;
  // From the far end, so that the cubics still to be cut keep their numbers.
  for (const from of crossings.toReversed()) {
    const at = 3 * from.cubic;
    const left = to?.cubic === from.cubic ? to.t : 1;
    const parts = splitCubic(rest.slice(at, at + 4), left && from.t / left);
    arcs.unshift({ chain: [...parts.slice(3), ...rest.slice(at + 4)], from, to });
    rest = [...rest.slice(0, at), ...parts.slice(0, 4)];
    to = from;
  }
  const last = closed ? arcs.pop() : undefined;
  const first = last ? { ...last, chain: [...last.chain, ...rest.slice(1)] } : { chain: rest };
  return [{ ...first, to }, ...arcs];
}

/** @param {GS.Contour} contour @param {Blade} blade */
function cutOutline(contour, blade) {
  const chain = pairs(contour.points);
  const crossings = crossingsOf(chain, blade, 0);
  if (!crossings.length) return [contour];
  return arcsOf(chain, crossings, contour.closed).map((arc) => contourOf(arc.chain));
}

/** Each island's contours. @param {GS.Shape} shape @param {Blade} blade @param {number} longest */
function cutFill(shape, blade, longest) {
  const chains = shape.contours.map(({ points }) => closedChain(points, longest));
  const crossings = chains.flatMap((chain, contour) => crossingsOf(chain, blade, contour));
  const partners = pairUp(crossings, (along) =>
    covers(linesOf(shape), between(...blade, along), shape.fill?.rule),
  );
  const arcs = chains.flatMap((chain, contour) => {
    const own = crossings.filter((each) => each.contour === contour && partners.has(each));
    return arcsOf(chain, own, true);
  });
  // Two soft edges that only meet leave a pale seam. Where paint is clear, an overlap would show.
  const overlap = shape.fill?.opacity === 1 ? OVERLAP * longest : 0;
  /** @param {GS.Point[]} ring @param {GS.Point} point */
  const edge = (ring, point) => straightChain(bulging(ring, point, overlap), longest);
  return islandsOf(joinArcs(arcs, partners, edge).map((ring) => contourOf(ring, true)));
}

/**
 * The corners of a way from a ring's end to a point, set off to the side away from the ring.
 * @param {GS.Point[]} ring @param {GS.Point} to @param {number} depth @returns {GS.Point[]}
 */
function bulging(ring, to, depth) {
  const from = ring[ring.length - 1];
  const [span, length] = [minus(to, from), distance(from, to)];
  if (!depth || length < 8 * depth) return [from, to];
  const behind = ring.findLast(
    (point) => Math.abs(cross(span, minus(point, from))) > depth * length,
  );
  const away = (-Math.sign(cross(span, minus(behind ?? from, from))) * depth) / length;
  const corner = (/** @type {number} */ t) =>
    plus(between(from, to, t), [-span[1] * away, span[0] * away]);
  return [from, corner((2 * depth) / length), corner(1 - (2 * depth) / length), to];
}

/**
 * Where the blade goes into the paint, with where it comes out. A nick pairs with nothing.
 * @param {Crossing[]} crossings @param {(along: number) => boolean} painted
 */
function pairUp(crossings, painted) {
  const sorted = crossings.toSorted((a, b) => a.along - b.along);
  /** @type {Map<Crossing, Crossing>} */
  const partners = new Map();
  let first = painted(0) ? -1 : 0;
  sorted.forEach((crossing, at) => {
    if (painted((crossing.along + (sorted[at + 1]?.along ?? 1)) / 2)) return;
    for (let [low, high] = [first, at]; first >= 0 && low < high; low++, high--) {
      partners.set(sorted[low], sorted[high]).set(sorted[high], sorted[low]);
    }
    first = at + 1;
  });
  return partners;
}

/**
 * Rings that follow an arc to the blade, run along it, and leave on the side that they came from.
 * @param {Arc[]} arcs @param {Map<Crossing, Crossing>} partners
 * @param {(ring: GS.Point[], to: GS.Point) => GS.Point[]} edge the chain along the blade
 */
function joinArcs(arcs, partners, edge) {
  const unused = new Set(arcs);
  const rings = [];
  for (const first of unused) {
    const ring = [...first.chain];
    const runTo = (/** @type {GS.Point} */ point) =>
      ring.push(...edge(ring, point).slice(1, -1), point);
    unused.delete(first);
    for (let end = first.to, side = !end?.rising; end;) {
      const partner = partners.get(end);
      const onward = partner?.rising === side;
      const next = [...unused].find((arc) => (onward ? arc.from : arc.to) === partner);
      const chain = onward ? next?.chain : next?.chain.toReversed();
      runTo((chain ?? ring)[0]);
      if (!next || !chain) break;
      unused.delete(next);
      ring.push(...chain.slice(1));
      end = onward ? next.to : next.from;
      side = end?.rising !== onward;
    }
    rings.push(ring);
  }
  return rings;
}

/** Each outermost contour with those inside it. @param {GS.Contour[]} contours */
function islandsOf(contours) {
  const lines = contours.map(({ points }) => flatten(points));
  const area = (/** @type {GS.Point[]} */ line) =>
    Math.abs(line.reduce((sum, point, at) => sum + cross(point, line[(at + 1) % line.length]), 0));
  const largestFirst = [...lines.keys()].sort((a, b) => area(lines[b]) - area(lines[a]));
  /** @type {Map<number, GS.Contour[]>} */
  const islands = new Map();
  for (const index of largestFirst) {
    // The first cubic lies on the shape's own outline, never on the cut that two islands share.
    const outer = [...islands.keys()].find((other) => covers([lines[other]], lines[index][4]));
    islands.set(outer ?? index, [...(islands.get(outer ?? index) ?? []), contours[index]]);
  }
  return [...islands.values()];
}
