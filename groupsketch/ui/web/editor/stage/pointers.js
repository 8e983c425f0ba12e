/** Mouse, pen and fingers on the canvas, turned into the tool's gestures and into zoom and pan. */

import { between, distance, minus } from "../geometry/affine.js";
import { clamp } from "../model/schema.js";
import { TOOLS } from "../tools/tools.js";

// In screen pixels: how near is a hit, and how far a press must move to be a drag.
const FINE = { tolerance: 7, slop: 3 };
const FINGER = { tolerance: 16, slop: 8 };
const DOUBLE_TAP_MS = 450;
const MIDDLE_BUTTON = 1;
// In pixels of scrolling. A pinch on a trackpad sends many small steps, and a wheel a few large ones.
const [LINE_HEIGHT, LARGEST_STEP, ZOOM_E_FOLD] = [20, 25, 100];

export class Pointers {
  /** Where each pressed pointer is on the screen. @type {Map<number, GS.Point>} */
  #pressed = new Map();
  /** @type {{ id: number, from: GS.Point, moved: boolean, type: string } | null} */
  #press = null;
  /** @type {{ at: GS.Point, time: number } | null} */
  #lastTap = null;

  /** @param {GS.Editor} editor @param {HTMLCanvasElement} canvas */
  constructor(editor, canvas) {
    this.editor = editor;
    this.canvas = canvas;
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#up(event));
    canvas.addEventListener("pointercancel", (event) => this.#up(event));
    canvas.addEventListener("dblclick", (event) => this.#doubleClick(event));
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    // Otherwise Chromium takes a quick drag for a fling, and spends the next tap on stopping it.
    canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  }

  /** @param {MouseEvent} event @returns {GS.Point} */
  #onScreen(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @param {MouseEvent & { pointerType?: string }} event @returns {GS.Pointer} */
  #pointer(event) {
    const { viewport } = this.editor;
    return {
      at: viewport.toStage(this.#onScreen(event)),
      tolerance: (event.pointerType === "touch" ? FINGER : FINE).tolerance / viewport.scale,
      shift: event.shiftKey,
      alt: event.altKey || event.ctrlKey || event.metaKey,
    };
  }

  /** @param {PointerEvent} event */
  #down(event) {
    const { editor } = this;
    // The hand that holds a pen rests on the screen.
    if (event.button > MIDDLE_BUTTON || this.#press?.type === "pen") return;
    if (event.pointerType === "pen") this.#pressed.clear();
    this.canvas.setPointerCapture(event.pointerId);
    const from = this.#onScreen(event);
    this.#pressed.set(event.pointerId, from);
    editor.cancelGesture();
    this.#press = null;
    if (editor.space) editor.space = "panned";
    const pans = editor.space || editor.tool === "hand" || event.button === MIDDLE_BUTTON;
    if (pans || this.#pressed.size > 1) return;
    editor.viewport.hold(true);
    this.#press = { id: event.pointerId, from, moved: false, type: event.pointerType };
    editor.begin(TOOLS[editor.tool].begin(editor, this.#pointer(event)));
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const { editor } = this;
    const [press, at] = [this.#press, this.#onScreen(event)];
    if (press?.id === event.pointerId) {
      this.#pressed.set(event.pointerId, at);
      press.moved ||= distance(at, press.from) > (press.type === "touch" ? FINGER : FINE).slop;
      if (!press.moved) return;
      const wantsAll = editor.tool === "pen" && event.getCoalescedEvents?.().length;
      for (const step of wantsAll ? event.getCoalescedEvents() : [event]) {
        editor.gesture?.move(this.#pointer(step));
      }
      editor.repaint();
    } else if (this.#pressed.has(event.pointerId)) {
      this.#panAndPinch(event.pointerId, at);
    } else {
      const tool = TOOLS[editor.tool];
      this.canvas.style.cursor = tool.cursorAt?.(editor, this.#pointer(event)) ?? tool.cursor;
    }
  }

  /** @param {number} id @param {GS.Point} at */
  #panAndPinch(id, at) {
    const { viewport } = this.editor;
    const before = this.#pressed.get(id) ?? at;
    const other = [...this.#pressed].find(([each]) => each !== id)?.[1];
    viewport.panBy(between([0, 0], minus(at, before), 1 / this.#pressed.size));
    if (other) {
      viewport.zoomBy(
        distance(at, other) / (distance(before, other) || 1),
        between(at, other, 0.5),
      );
    }
    this.#pressed.set(id, at);
    this.editor.refresh();
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const { editor } = this;
    const press = this.#press;
    this.#pressed.delete(event.pointerId);
    if (!this.#pressed.size) editor.viewport.hold(false);
    if (press?.id !== event.pointerId) return;
    this.#press = null;
    if (event.type === "pointercancel") return editor.cancelGesture();
    editor.endGesture(press.moved);
    // Not all touch screens send a dblclick.
    if (press.type !== "touch") return;
    const last = this.#lastTap;
    const isSecond =
      last &&
      event.timeStamp - last.time < DOUBLE_TAP_MS &&
      distance(last.at, press.from) < FINGER.slop;
    this.#lastTap = press.moved || isSecond ? null : { at: press.from, time: event.timeStamp };
    if (isSecond && !press.moved) this.#doubleClick(event);
  }

  /** @param {MouseEvent} event */
  #doubleClick(event) {
    TOOLS[this.editor.tool].doubleClick?.(this.editor, this.#pointer(event));
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    const { viewport } = this.editor;
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_HEIGHT;
    if (event.ctrlKey || event.metaKey) {
      const step = clamp(event.deltaY * unit, -LARGEST_STEP, LARGEST_STEP);
      viewport.zoomBy(Math.exp(-step / ZOOM_E_FOLD), this.#onScreen(event));
    } else if (viewport.zoom > 1) viewport.panBy([-event.deltaX * unit, -event.deltaY * unit]);
    else return;
    event.preventDefault();
    this.editor.refresh();
  }
}
