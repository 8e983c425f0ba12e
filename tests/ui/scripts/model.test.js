import assert from "node:assert/strict";
import { test } from "node:test";

import { translation } from "#editor/geometry/affine.js";
import { deleteShapes, transformShapes } from "#editor/model/drawing.js";
import * as groups from "#editor/model/groups.js";
import { History, newWork } from "#editor/model/history.js";
import * as keys from "#editor/model/keys.js";
import { keepingText, mergingMotion } from "#editor/model/merging.js";
import { changeCamera, enterInTurn } from "#editor/model/presentation.js";
import { Selection } from "#editor/model/selection.js";
import { cornerOf, court, framesOf, group, key, parent, projectOf, square } from "./builders.js";

const { groupOf, changeGroup } = groups;
const flag = { group: "ball", lane: "parents", frame: 16 };

test("a run of edits is one step, and an edit after an undo ends the redo", () => {
  const work = newWork();
  const history = new History("start", work);
  for (const project of ["a", "b"]) history.push(project, "Nudge", work, "run");
  history.travel(-1);
  assert.deepEqual([history.now.project, history.redoLabel], ["start", "Nudge"]);
  history.push("c", "Draw", work);
  assert.equal(history.redoLabel, undefined);
});

test("an amendment reaches later steps of its own work only", () => {
  const work = newWork();
  const history = new History("a", work);
  const from = history.now;
  history.push("b", "", work);
  history.push("other", "", newWork());
  history.amend(from, (text) => `${text}!`);
  assert.equal(history.now.project, "other");
  history.travel(-1);
  assert.equal(history.now.project, "b!");
});

test("a group is picked once all its shapes are", () => {
  const project = projectOf(
    [square("a", 0, 0), square("b", 0, 0)],
    [group("a", { shapes: ["a", "b"] })],
  );
  assert.equal(new Selection(project, { shapes: ["a"] }).loose, true);
  assert.equal(new Selection(project, { shapes: ["a", "b", "gone"] }).group.id, "a");
});

test("deleting a parent frees its children and drops its refinement", () => {
  const refinement = { fields: [{ group: "player" }, { group: "ball" }, { group: null }] };
  const project = deleteShapes(new Set(["player"]))({ ...court(), refinement });
  assert.deepEqual(groupOf(project, "ball").parents, []);
  assert.deepEqual(project.refinement.fields, refinement.fields.slice(1));
});

test("no group may become its own ancestor", () => {
  const allowed = ["player", "ball", "hoop"].map((id) => groups.canParent(court(), "player", id));
  assert.deepEqual(allowed, [false, false, true]);
});

test("a key put inside a bent move keeps to its parabola", () => {
  const project = projectOf([], [group("a", { keys: [key(20, { bend: [0, -40] })] })]);
  const bends = groupOf(keys.setKey("a", 10, {})(project), "a").keys.map(({ bend }) => bend[1]);
  assert.deepEqual(bends, [-10, -10]);
});

test("a hand-over moves with its pin, and stops beside another key", () => {
  const moving = keys.withPins(court(), [flag]);
  const free = keys.freeShifts(keys.deleteMarks(moving)(court()), moving);
  const ball = groupOf(keys.moveMarks(moving, keys.nearestShift(free, 21.9))(court()), "ball");
  assert.deepEqual(
    [framesOf(ball.parents), framesOf(ball.keys)],
    [
      [0, 37],
      [37, 38],
    ],
  );
  assert.deepEqual([free[0], free.at(-1)], [1 - 16, 71 - 16]);
});

test("an arranged player takes his ball along, and it still reaches the hoop", () => {
  const project = transformShapes(new Set(["player"]), translation([30, 5]), false)(court());
  assert.deepEqual(cornerOf(project, "ball"), [80, 125]);
  const offsets = groupOf(project, "ball").keys.map(({ x, y }) => [x, y]);
  assert.deepEqual(offsets, [
    [0, 0],
    [120, -85],
  ]);
  assert.deepEqual(cornerOf(project, "hoop"), cornerOf(court(), "hoop"));
});

test("arranging everything keeps every path", () => {
  const all = new Set(court().shapes.map(({ id }) => id));
  assert.deepEqual(
    transformShapes(all, translation([30, 5]), false)(court()).groups,
    court().groups,
  );
});

test("text typed during a job outlasts its result", () => {
  const asked = { ...court(), prompt: "old" };
  const merged = keepingText(asked, { ...asked, title: "Named", boil: 1 })({
    ...asked,
    prompt: "new",
  });
  assert.deepEqual([merged.prompt, merged.title, merged.boil], ["new", "Named", 1]);
});

test("a refinement's groups are merged with the edits made meanwhile", () => {
  const asked = { ...court(), shapes: [...court().shapes, square("bird", 0, 0)] };
  const tracked = [...asked.groups, group("bird", { parents: [parent(0, "hoop")] })];
  const result = {
    ...asked,
    frames: 143,
    groups: tracked.map((g) => ({ ...g, keys: [key(142)] })),
  };
  const now = groups.inTurn([
    changeGroup("player", { name: "Ada" }),
    keys.setKey("ball", 71, { x: 1 }),
    deleteShapes(new Set(["hoop"])),
  ])(asked);
  const merged = mergingMotion(asked, result)(now);
  const summary = merged.groups.map(({ name, keys }) => [name, framesOf(keys)]);
  assert.deepEqual(summary, [
    ["Ada", [142]],
    ["ball", [32, 76, 142]],
    ["net", [86]],
    ["bird", [142]],
  ]);
  assert.equal(groupOf(merged, "bird").parents[0].group, null);
});

test("groups enter one by one, children with their parents, and a new length keeps the order", () => {
  const project = enterInTurn(court().groups, "pop")(court());
  const starts = ({ groups }) => groups.map(({ entrance }) => entrance?.frame);
  assert.deepEqual(starts(project), [1, undefined, 27, undefined]);
  assert.deepEqual(starts(keys.retime(143)(project)), [2, undefined, 54, undefined]);
});

test("the camera stops following a group that is gone", () => {
  const project = changeCamera({ follow: "ball" })(court());
  assert.equal(groups.removeGroups(["hoop"])(project).camera.follow, "ball");
  assert.equal(groups.removeGroups(["ball"])(project).camera.follow, null);
});
