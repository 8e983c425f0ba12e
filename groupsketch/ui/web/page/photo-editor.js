/** A photo with a frame that crops it and a brush that leaves parts out. Points are its pixels. */

import { boxOf, cornersOf } from "../editor/geometry/curves.js";
import { clamp } from "../editor/model/schema.js";
import { h, render } from "../editor/panels/dom.js";

/**
 * @typedef {{ points: GS.Point[], width: number }} Mark
 * @typedef {{ crop: GS.Box, marks: Mark[] }} Edits
 */

// A smaller crop holds no drawing.
const LEAST_CROP_PIXELS = 16;
const WEBP_QUALITY = 0.98;

/** A line of no length still shows its caps. @param {GS.Point[]} points */
const pathThrough = (points) => `M${points[0]}L${points.join(" ")}`;

export class PhotoEditor {
  /** Of the photo's long side. */
  #brushPercent = 5;
  /** The last is on show. @type {Edits[]} */
  #history;
  /** @type {((at: GS.Point) => Edits) | undefined} */
  #drag;
  /** @type {HTMLElement | undefined} */
  #element;

  /** @param {HTMLImageElement} photo decoded @param {() => void} onEdit */
  constructor(photo, onEdit) {
    this.photo = photo;
    this.onEdit = onEdit;
    /** @type {GS.Point} */
    this.size = [photo.naturalWidth, photo.naturalHeight];
    this.#history = [{ crop: { low: [0, 0], high: this.size }, marks: [] }];
  }

  get #edits() {
    return this.#history[this.#history.length - 1];
  }

  /** @param {HTMLElement | undefined} element */
  drawIn(element = this.#element) {
    this.#element = element;
    if (element) render(element, h("div.photo-editor", {}, this.#picture(), this.#controls()));
  }

  /** Cropped, and transparent wherever it was brushed over. */
  async result() {
    const { crop, marks } = this.#edits;
    const canvas = new OffscreenCanvas(crop.high[0] - crop.low[0], crop.high[1] - crop.low[1]);
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.translate(-crop.low[0], -crop.low[1]);
    context.drawImage(this.photo, 0, 0);
    context.globalCompositeOperation = "destination-out";
    context.lineCap = context.lineJoin = "round";
    for (const { points, width } of marks) {
      context.lineWidth = width;
      context.stroke(new Path2D(`${pathThrough(points)}h0.01`));
    }
    // A browser that cannot write WebP gives a PNG.
    const blob = await canvas.convertToBlob({ type: "image/webp", quality: WEBP_QUALITY });
    return new File([blob], blob.type.replace("image/", "photo."), { type: blob.type });
  }

  #picture() {
    const { crop, marks } = this.#edits;
    const [corners, whole] = [cornersOf(crop), cornersOf({ low: [0, 0], high: this.size })];
    const props = {
      viewBox: `0 0 ${this.size.join(" ")}`,
      style: `background-image: url("${this.photo.src}")`,
      role: "img",
      "aria-label": "The photo",
      onpointerdown: (/** @type {PointerEvent} */ press) => this.#press(press),
      onpointermove: (/** @type {PointerEvent} */ event) => this.#move(event),
      onlostpointercapture: () => this.#release(),
    };
    return h(
      "svg",
      props,
      h("path.outside", { d: `${pathThrough(whole)}Z${pathThrough(corners)}Z` }),
      marks.map(({ points, width }) =>
        h("path.brushed", { d: pathThrough(points), "stroke-width": width }),
      ),
      corners.map((corner, at) => [
        h("path.corner", { d: pathThrough([corner]) }),
        h("path.grip", { d: pathThrough([corner]), "data-corner": at }),
      ]),
    );
  }

  #controls() {
    const oninput = (/** @type {Event} */ { target }) =>
      (this.#brushPercent = /** @type {HTMLInputElement} */ (target).valueAsNumber);
    const onclick = () => {
      this.#history.pop();
      this.drawIn();
      this.onEdit();
    };
    const size = h("input", { type: "range", min: 1, max: 15, value: this.#brushPercent, oninput });
    return h(
      "div",
      {},
      h("label", {}, "Brush", size),
      h("button", { onclick, disabled: this.#history.length < 2 }, "Undo"),
    );
  }

  /** @param {PointerEvent} press */
  #press(press) {
    if (press.button || !press.isPrimary) return;
    const before = this.#edits;
    const { corner } = /** @type {SVGElement} */ (press.target).dataset;
    if (corner) {
      const opposite = cornersOf(before.crop)[(Number(corner) + 2) % 4];
      this.#drag = (at) => {
        const isRoomy = at.every(
          (value, axis) => Math.abs(value - opposite[axis]) >= LEAST_CROP_PIXELS,
        );
        return isRoomy ? { ...before, crop: boxOf([opposite, at]) } : this.#edits;
      };
    } else {
      /** @type {Mark} */
      const mark = { points: [], width: (this.#brushPercent * Math.max(...this.size)) / 100 };
      this.#drag = (at) => {
        mark.points.push(at);
        return { ...before, marks: [...before.marks, mark] };
      };
    }
    /** @type {Element} */ (press.currentTarget).setPointerCapture(press.pointerId);
    this.#history.push(before);
    this.#move(press);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    if (!this.#drag || !event.isPrimary) return;
    const toPhoto = /** @type {SVGSVGElement} */ (event.currentTarget).getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPhoto);
    const at = [x, y].map((value, axis) => Math.round(clamp(value, 0, this.size[axis])));
    this.#history[this.#history.length - 1] = this.#drag(/** @type {GS.Point} */ (at));
    this.drawIn();
  }

  #release() {
    if (!this.#drag) return;
    this.#drag = undefined;
    this.onEdit();
  }
}
