/** Which part of the stage is on show. Screen points are CSS pixels from the canvas's corner. */

import { apply, between, invert, minus, plus } from "../geometry/affine.js";
import { clamp } from "../model/schema.js";

const [LEAST_ZOOM, MOST_ZOOM] = [0.2, 32];

export class Camera {
  /** 1 fits the stage. */
  zoom = 1;
  /** The stage's centre, from the canvas's. @type {GS.Point} */
  pan = [0, 0];
  /** @type {GS.Point} */
  size = [1, 1];
  #stage;

  /** @param {() => GS.Stage} stage */
  constructor(stage) {
    this.#stage = stage;
  }

  /** Screen pixels to a stage unit. */
  get scale() {
    const { width, height } = this.#stage();
    const margin = Math.min(...this.size) < 420 ? 16 : 32;
    const room = this.size.map((side) => Math.max(side - margin, 1));
    return this.zoom * Math.min(room[0] / width, room[1] / height);
  }

  /** @returns {GS.Affine} */
  get matrix() {
    const [{ width, height }, { scale, size, pan }] = [this.#stage(), this];
    const corner = [(size[0] - width * scale) / 2, (size[1] - height * scale) / 2];
    return [scale, 0, 0, scale, Math.round(corner[0] + pan[0]), Math.round(corner[1] + pan[1])];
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
