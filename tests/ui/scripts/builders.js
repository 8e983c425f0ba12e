/** Small drawings, and an editor whose server never answers. `test_scripts.py` gives the schema. */

import assert from "node:assert/strict";
import { mock } from "node:test";

import { straightChain } from "#editor/geometry/curves.js";
import { contourOf } from "#editor/model/drawing.js";
import { History, newWork } from "#editor/model/history.js";
import { schema } from "#editor/model/schema.js";

Object.assign(schema, JSON.parse(process.env.GROUPSKETCH_SCHEMA));
mock.timers.enable({ apis: ["setTimeout"] });
globalThis.window = { gradio_config: { root: "" } };
globalThis.fetch = () => new Promise(() => {});
const { Editor } = await import("#editor/editor.js");
const { TOOLS } = await import("#editor/tools/tools.js");

export const line = (id, ...corners) => ({
  id,
  contours: [contourOf(straightChain(corners, 24))],
  stroke: schema.stroke,
  fill: null,
});

export const area = (id, ...corners) => ({
  id,
  contours: [contourOf(straightChain([...corners, corners[0]], 24), true)],
  stroke: null,
  fill: schema.fill,
});

export const square = (id, x, y, side = 20) =>
  area(id, [x, y], [x + side, y], [x + side, y + side], [x, y + side]);

export const key = (frame, fields) => ({ ...schema.key, frame, ...fields });

export const parent = (frame, group) => ({ frame, group, limb: null });

export const group = (id, fields) => ({ ...schema.group, id, name: id, shapes: [id], ...fields });

export const projectOf = (shapes, groups = [], fields = {}) => ({
  ...schema.blank,
  stage: { ...schema.blank.stage, width: 256, height: 256 },
  shapes,
  groups,
  ...fields,
});

/** The player holds the ball until frame 16, and it is at the hoop at frame 38. */
export const court = () =>
  projectOf(
    [
      square("player", 20, 150),
      square("ball", 50, 120),
      square("hoop", 200, 40),
      square("net", 200, 70),
    ],
    [
      group("player", { keys: [key(10, { scale_y: 0.9 })] }),
      group("ball", {
        parents: [parent(0, "player"), parent(16, null)],
        keys: [key(16), key(38, { x: 150, y: -80 })],
      }),
      group("hoop"),
      group("net", { parents: [parent(0, "hoop")], keys: [key(43, { scale_y: 1.3 })] }),
    ],
  );

export function editorOf(project) {
  const editor = new Editor();
  editor.history = new History(project, newWork());
  editor.viewport.size = [1056, 1056];
  editor.changed();
  return editor;
}

export const pointer = (at, held = {}) => ({ at, tolerance: 2, shift: false, alt: false, ...held });

export function press(editor, at, held) {
  editor.begin(TOOLS[editor.tool].begin(editor, pointer(at, held)));
}

export function click(editor, at, held) {
  press(editor, at, held);
  editor.endGesture(false);
}

export function drag(editor, from, ...places) {
  press(editor, from);
  for (const at of places) editor.gesture.move(pointer(at));
  editor.endGesture(true);
}

export const groupIn = (editor, id) => editor.project.groups.find((each) => each.id === id);

export const cornerOf = ({ shapes }, id) =>
  shapes.find((shape) => shape.id === id).contours[0].points.slice(0, 2);

export const framesOf = (entries) => entries.map(({ frame }) => frame);

export function assertNear(actual, expected, tolerance = 1e-3) {
  const [got, wanted] = [[actual].flat(2), [expected].flat(2)];
  const isNear = got.every((value, at) => Math.abs(value - wanted[at]) <= tolerance);
  assert.ok(isNear && got.length === wanted.length, `${got} is not ${wanted}`);
}

/** Seeded numbers from 0 to 1, by Park and Miller's generator. */
export const randoms = (seed) => () => (seed = (seed * 48271) % 2147483647) / 2147483647;
