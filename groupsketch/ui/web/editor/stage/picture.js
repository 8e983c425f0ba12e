/** The canvas: the paper, the frame on show and what the tool draws over it. */

import { minus } from "../geometry/affine.js";
import { colourOf } from "../model/groups.js";
import { isAtRest } from "../model/presentation.js";
import { TOOLS } from "../tools/tools.js";
import { ACCENT, Overlay, silhouetteOf } from "./overlay.js";
import { paintGlow, paintOutlines, paintShapes } from "./painter.js";
import { Still } from "./still.js";
import { stageBox } from "./view.js";

// A larger selection is marked with thin lines, which are quicker to paint.
const MOST_GLOWING = 150;
const GLOW_PIXELS = 3;
// It shows on the desk of either theme.
const GREY = "#8a8892";
const ONION_SECONDS = 1 / 6;
/**
 * How many steps away each skin is, and its colour: red before, green after.
 * @type {[number, string][]}
 */
const ONION_SKINS = [
  [-2, "#e5484d38"],
  [2, "#12a17a38"],
  [-1, "#e5484d80"],
  [1, "#12a17a80"],
];

/** @param {GS.Box} box */
function pathOf({ low, high }) {
  const path = new Path2D();
  path.rect(...low, ...minus(high, low));
  return path;
}

export class Picture {
  /** @param {GS.Editor} editor @param {HTMLCanvasElement} canvas */
  constructor(editor, canvas) {
    this.editor = editor;
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    new ResizeObserver(() => this.#measure()).observe(canvas);
  }

  #measure() {
    const { canvas } = this;
    this.editor.viewport.size = [canvas.clientWidth, canvas.clientHeight];
    this.paint();
  }

  paint() {
    const { editor, canvas, context } = this;
    const { viewport, still, project } = editor;
    const [across, down] = viewport.size.map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) {
      Object.assign(canvas, { width: across, height: down });
    }
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    context.transform(...viewport.matrix);
    const [stage, view] = [pathOf(stageBox(project.stage)), pathOf(editor.view.box)];
    const page = new Path2D(view);
    if (!editor.playing) page.addPath(stage);
    context.fillStyle = project.stage.paper;
    context.fill(page);

    const overlay = new Overlay(context, still, viewport.scale);
    if (editor.onion && !editor.playing) this.#paintOnion(1 / viewport.scale);
    context.save();
    if (editor.playing) context.clip(page);
    const { selection, gesture } = editor;
    const isMarked = !editor.playing && !gesture?.plain;
    const marked = isMarked ? silhouetteOf(still, selection.shapes) : [];
    const glows = !selection.loose && marked.length <= MOST_GLOWING;
    this.#paintShapes(glows ? marked : []);
    context.restore();
    if (!editor.playing) this.#veil(stage, view);
    context.strokeStyle = `${GREY}50`;
    context.lineWidth = 1 / viewport.scale;
    context.stroke(view);

    if (isMarked) {
      if (!glows) {
        for (const group of selection.groups) {
          overlay.highlight(new Set(group.shapes), colourOf(project, group));
        }
      }
      if (selection.loose) overlay.highlight(selection.shapes, ACCENT);
      TOOLS[editor.tool].draw?.(editor, overlay);
    }
    gesture?.draw?.(overlay);
  }

  /** @param {import("./scene.js").Item[]} glowing */
  #paintShapes(glowing) {
    const { still, project, viewport, selection } = this.editor;
    const { items } = still.scene;
    let painted = 0;
    for (const id of new Set(glowing.map((item) => item.group))) {
      const [group] = selection.groups.filter((each) => each.id === id);
      const first = items.findIndex((item) => item.group === id);
      paintShapes(this.context, still, items.slice(painted, first));
      painted = Math.max(painted, first);
      const own = glowing.filter((item) => item.group === id);
      const colour = `${colourOf(project, group)}50`;
      paintGlow(this.context, still, own, colour, GLOW_PIXELS / viewport.scale);
    }
    paintShapes(this.context, still, items.slice(painted));
  }

  /** What the camera does not see can be reached, but will not be exported. @param {Path2D} stage @param {Path2D} view */
  #veil(stage, view) {
    const { context } = this;
    const { viewport } = this.editor;
    const all = pathOf({ low: viewport.toStage([0, 0]), high: viewport.toStage(viewport.size) });
    const clipBeyond = (/** @type {Path2D} */ path) => {
      const beyond = new Path2D(all);
      beyond.addPath(path);
      context.clip(beyond, "evenodd");
    };
    context.save();
    context.fillStyle = `${GREY}70`;
    clipBeyond(view);
    context.globalCompositeOperation = "source-atop";
    if (!isAtRest(this.editor.project.camera)) context.fill(stage);
    clipBeyond(stage);
    context.globalCompositeOperation = "source-in";
    context.fill(all);
    context.restore();
  }

  /** @param {number} width */
  #paintOnion(width) {
    const { scene, frame, project, selection } = this.editor;
    const moving = scene.items.filter(({ group, shape }) =>
      selection.groups.length ? selection.shapes.has(shape.id) : group !== null,
    );
    for (const [steps, colour] of ONION_SKINS) {
      const other = frame + steps * Math.ceil(ONION_SECONDS * project.fps);
      if (other < 0 || other >= project.frames) continue;
      paintOutlines(this.context, new Still(scene, other), moving, colour, width);
    }
  }
}
