/** Which part of the stage is on show. Screen points are CSS pixels from the canvas's corner. */

import { apply, between, invert, minus, plus } from "../geometry/affine.js";
import { clamp } from "../model/schema.js";

const [LEAST_ZOOM, MOST_ZOOM] = [0.2, 32];
// In screen pixels.
const [MARGIN, SMALL_MARGIN, SMALL_CANVAS] = [32, 16, 420];

export class Viewport {
  /** 1 fits the stage. */
  zoom = 1;
  /** The stage's centre, from the canvas's. @type {GS.Point} */
  pan = [0, 0];
  /** @type {GS.Point} */
  size = [1, 1];
  /**
   * While a pointer is down, so that pausing does not shift the picture under it.
   * @type {GS.Box | undefined}
   */
  #held;
  #region;

  /** @param {() => GS.Box} region what a zoom of 1 fits */
  constructor(region) {
    this.#region = region;
  }

  /** @param {boolean} isHeld */
  hold(isHeld) {
    this.#held = isHeld ? this.region : undefined;
  }

  get region() {
    return this.#held ?? this.#region();
  }

  /** Screen pixels to a stage unit. */
  get scale() {
    const { low, high } = this.region;
    const margin = Math.min(...this.size) < SMALL_CANVAS ? SMALL_MARGIN : MARGIN;
    const fits = minus(high, low).map((side, axis) => Math.max(this.size[axis] - margin, 1) / side);
    return this.zoom * Math.min(...fits);
  }

  /** @returns {GS.Affine} */
  get matrix() {
    const { scale, size, pan, region } = this;
    const [x, y] = minus(region.high, region.low).map(
      (side, axis) =>
        Math.round((size[axis] - side * scale) / 2 + pan[axis]) - region.low[axis] * scale,
    );
    return [scale, 0, 0, scale, x, y];
  }

  /** @param {GS.Point} point */
  toScreen(point) {
    return apply(this.matrix, point);
  }

  /** @param {GS.Point} point */
  toStage(point) {
    return apply(invert(this.matrix), point);
  }

  fit() {
    [this.zoom, this.pan] = [1, [0, 0]];
  }

  /** @param {GS.Point} shift on the screen */
  panBy(shift) {
    this.pan = plus(this.pan, shift);
  }

  /** @param {number} factor @param {GS.Point} [fixed] the screen point that stays */
  zoomBy(factor, fixed) {
    const zoom = clamp(this.zoom * factor, LEAST_ZOOM, MOST_ZOOM);
    const middle = between([0, 0], this.size, 0.5);
    this.pan = between(minus(fixed ?? middle, middle), this.pan, zoom / this.zoom);
    this.zoom = zoom;
  }
}
