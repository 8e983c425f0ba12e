import assert from "node:assert/strict";
import { test } from "node:test";

import {
  assertNear,
  click,
  cornerOf,
  court,
  drag,
  editorOf,
  framesOf,
  group,
  groupIn,
  key,
  parent,
  pointer,
  press,
  projectOf,
  square,
} from "./builders.js";

import * as commands from "#editor/actions/commands.js";
import { boundsOf } from "#editor/geometry/curves.js";
import { schema } from "#editor/model/schema.js";

const mark = (id, frame) => ({ group: id, lane: "keys", frame });

test("dragging a hoop and its net at frame 0 keys the hoop alone", () => {
  const editor = editorOf(court());
  editor.select({ groups: ["hoop", "net"] });
  drag(editor, [210, 50], [180, 60]);
  assertNear(
    groupIn(editor, "hoop").keys.map(({ frame, x, y }) => [frame, x, y]),
    [71, -30, 10],
  );
  assert.deepEqual(groupIn(editor, "net"), court().groups[3]);
});

test("a thing whose keys go nowhere stays where it is put at frame 0", () => {
  const editor = editorOf(court());
  drag(editor, [30, 160], [60, 160]);
  assert.deepEqual(cornerOf(editor.project, "player"), [50, 150]);
  assert.deepEqual(groupIn(editor, "player").keys, court().groups[0].keys);
});

test("a ball that is dragged after its hand-over stays in the hand until then", () => {
  const ball = group("ball", { parents: [parent(0, "hand"), parent(30, null)] });
  const editor = editorOf(
    projectOf([square("hand", 0, 0), square("ball", 50, 50)], [group("hand"), ball]),
  );
  editor.seek(65);
  drag(editor, [60, 60], [160, 60]);
  assertNear(
    groupIn(editor, "ball").keys.map(({ frame, x }) => [frame, x]),
    [30, 0, 65, 100],
  );
});

test("keys are pasted into the picked group, and a replaced key is reported", () => {
  const editor = editorOf(court());
  editor.select({ groups: ["ball"] }, [mark("ball", 38)]);
  commands.copyKeys(editor);
  editor.select({ groups: ["net"] });
  editor.seek(43);
  commands.pasteKeys(editor);
  assert.deepEqual(groupIn(editor, "net").keys, [key(43, { x: 150, y: -80 })]);
  assert.deepEqual(groupIn(editor, "ball"), court().groups[1]);
  assert.match(editor.messages.notice, /replaced/);
});

test("an arrow key steps a key over its neighbour", () => {
  const editor = editorOf(projectOf([square("a", 0, 0)], [group("a", { keys: [key(5), key(6)] })]));
  editor.select({ groups: ["a"] }, [mark("a", 5)]);
  commands.shiftKeys(editor, 1);
  assert.deepEqual(framesOf(groupIn(editor, "a").keys), [6, 7]);
});

test("merging or ungrouping says whose motion it drops, and deleting does not", () => {
  for (const [command, notice] of [
    [commands.group, /“player”\./],
    [commands.ungroup, /“ball”/],
    [commands.deleteSelection, /^$/],
  ]) {
    const editor = editorOf(court());
    editor.select({ groups: ["player", "ball"] });
    command(editor);
    assert.match(editor.messages.notice, notice);
  }
});

function recordUntil(last) {
  const editor = editorOf(court());
  editor.setTool("record");
  press(editor, [210, 50]);
  for (let frame = 0; frame <= last && editor.gesture; frame += 10) {
    editor.frame = frame;
    editor.gesture.move(pointer([210 - frame / 10, 50]));
  }
  if (editor.gesture) editor.endGesture(true);
  return editor;
}

test("a long recording lengthens the timeline and leaves other keys at their frames", () => {
  const editor = recordUntil(100);
  const { frame, x } = groupIn(editor, "hoop").keys.at(-1);
  assertNear([editor.project.frames, frame, x], [101, 100, -10]);
  assert.deepEqual(groupIn(editor, "ball"), court().groups[1]);
  assert.equal(recordUntil(30).project.frames, 72);
});

test("a recording ends, and says so, at the longest timeline", (context) => {
  const { limits } = schema;
  context.after(() => (schema.limits = limits));
  schema.limits = { ...limits, frames: 85 };
  const editor = recordUntil(200);
  assert.deepEqual([editor.project.frames, groupIn(editor, "hoop").keys.at(-1).frame], [85, 84]);
  assert.match(editor.messages.notice, /ended/);
});

test("a question on the stage is answered by a click, and dropped with the tool", async () => {
  globalThis.addEventListener = () => {};
  const editor = editorOf(court());
  const asked = editor.pick("Which?");
  click(editor, [210, 50]);
  assert.deepEqual(await asked, {
    shape: "hoop",
    group: "hoop",
    shapes: ["hoop"],
    point: [210, 50],
  });
  const dropped = editor.pick("Which?");
  editor.setTool("pen");
  assert.deepEqual([await dropped, editor.tool, editor.messages.questions], [null, "pen", []]);
});

test("the knife picks all the paint on what it cuts off a traced figure, or else refuses", () => {
  const shapes = [
    square("coat", 0, 0, 100),
    square("across", 70, 10),
    square("on", 88, 60, 8),
    square("off", 20, 60),
  ];
  const figure = projectOf(shapes, [group("figure", { shapes: shapes.map(({ id }) => id) })]);
  const editor = editorOf(figure);
  editor.setTool("knife");
  drag(editor, [80, -10], [80, 50]);
  assert.equal(editor.project, figure);
  drag(editor, [80, -10], [80, 110]);
  const picked = editor.project.shapes.filter(({ id }) => editor.selection.shapes.has(id));
  assert.equal(picked.length, 3);
  assertNear(Object.values(boundsOf(picked)), [80, 0, 100, 100], 0.5);
});
