/** The canvas: the paper, the frame on show and what the tool draws over it. */

import { colourOf } from "../model/groups.js";
import { TOOLS } from "../tools/tools.js";
import { ACCENT, Overlay } from "./overlay.js";
import { paintGlow, paintOutlines, paintShapes } from "./painter.js";
import { Still } from "./still.js";

// A larger selection is marked with thin lines, which are quicker to paint.
const MOST_GLOWING = 150;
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
    this.editor.camera.size = [canvas.clientWidth, canvas.clientHeight];
    this.paint();
  }

  paint() {
    const { editor, canvas, context } = this;
    const { camera, still, project } = editor;
    const [across, down] = camera.size.map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) {
      Object.assign(canvas, { width: across, height: down });
    }
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    context.transform(...camera.matrix);
    const { width, height, paper } = project.stage;
    const page = new Path2D();
    page.rect(0, 0, width, height);
    context.fillStyle = paper;
    context.fillRect(0, 0, width, height);

    const overlay = new Overlay(context, still, camera.scale);
    if (editor.onion && !editor.playing) this.#paintOnion(1 / camera.scale);
    context.save();
    if (editor.playing) context.clip(page);
    const { selection, gesture } = editor;
    const isMarked = !editor.playing && !gesture?.plain;
    const glows = isMarked && !selection.loose && selection.shapes.size <= MOST_GLOWING;
    this.#paintShapes(glows ? selection.groups : []);
    context.restore();
    if (!editor.playing) this.#veilBeyond(page);
    context.strokeStyle = `${GREY}50`;
    context.lineWidth = 1 / camera.scale;
    context.strokeRect(0, 0, width, height);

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

  /** @param {GS.Group[]} glowing */
  #paintShapes(glowing) {
    const { still, project, camera } = this.editor;
    const { items } = still.scene;
    const firsts = glowing.map((group) => ({
      group,
      at: items.findIndex((item) => item.group === group.id),
    }));
    let painted = 0;
    for (const { group, at } of firsts.filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at)) {
      paintShapes(this.context, still, items.slice(painted, (painted = at)));
      const own = items.filter((item) => item.group === group.id);
      paintGlow(this.context, still, own, `${colourOf(project, group)}50`, 3 / camera.scale);
    }
    paintShapes(this.context, still, items.slice(painted));
  }

  /** What is off the stage can be reached, but will not be exported. @param {Path2D} page */
  #veilBeyond(page) {
    const { context } = this;
    const { camera } = this.editor;
    const beyond = new Path2D(page);
    const [width, height] = camera.size.map((side) => side / camera.scale);
    beyond.rect(...camera.toStage([0, 0]), width, height);
    context.save();
    context.globalCompositeOperation = "source-in";
    context.clip(beyond, "evenodd");
    context.fillStyle = `${GREY}70`;
    context.fill(beyond, "evenodd");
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
