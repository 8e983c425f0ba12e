/** The picked key, or else the one that the group is heading for. */

import { inTurn, limbName } from "../model/groups.js";
import { entryAt, MAX_DEGREES, MAX_SCALE, setKey, setLimbKey, setTrunkKey } from "../model/keys.js";
import { schema } from "../model/schema.js";
import {
  button,
  field,
  menu,
  note,
  numberBox,
  section,
  segments,
  slider,
  titled,
  toggle,
} from "./controls.js";
import { h } from "./dom.js";

/** @type {Record<string, string>} */
const EASE_NAMES = {
  linear: "Steady",
  in: "Speed up",
  out: "Slow down",
  "in-out": "Smooth",
  hold: "Hold, then jump",
};
// How high a new throw goes, at least.
const [THROW_OF_LENGTH, THROW_OF_STAGE] = [0.35, 0.1];
const PATHS = [
  ["line", "Straight"],
  ["smooth", "Curved"],
  ["arc", "Throw"],
];

/** @param {string} ease @param {(ease: string) => unknown} change */
export function easeField(ease, change) {
  const options = schema.eases.map((each) => [each, EASE_NAMES[each] ?? titled(each)]);
  return field("Easing", menu("Easing", ease, options, change));
}

/** @param {GS.Editor} editor @param {GS.Group} group */
export function keySection(editor, group) {
  const marks = editor.marks.filter((mark) => mark.group === group.id);
  const limb = group.limbs.find(({ id }) => id === marks[0]?.limb);
  if (limb) return limbKeySection(editor, group, limb, marks[0].frame);
  if (marks[0]?.lane === "trunk") return trunkKeySection(editor, group, marks[0].frame);
  const picked = marks.flatMap(
    (mark) => (mark.lane === "keys" && entryAt(group.keys, mark.frame)) || [],
  );
  const ahead = editor.playing ? undefined : group.keys.find(({ frame }) => frame >= editor.frame);
  const key = picked[0] ?? ahead ?? group.keys.at(-1);
  if (!key) return section("Keys", note("Drag it on the stage to give it a key."));

  const changed = (/** @type {Partial<GS.Key>} */ fields) => setKey(group.id, key.frame, fields);
  /** @param {string} label @param {Partial<GS.Key>} fields */
  const set = (label, fields) => editor.commit(label, changed(fields));
  /** @param {string} label @param {(key: GS.Key) => Partial<GS.Key>} fields */
  const setAll = (label, fields) =>
    editor.commit(
      label,
      inTurn(
        (picked.length ? picked : [key]).map((each) => setKey(group.id, each.frame, fields(each))),
      ),
    );
  /** @param {string} label @param {keyof GS.Pose} name @param {number} limit */
  const box = (label, name, limit, step = 1) =>
    numberBox(label, key[name], { min: -limit, max: limit, step }, (value) =>
      set(label, { [name]: value }),
    );
  const { coordinate } = schema.limits;
  return section(
    `Key at frame ${key.frame}`,
    segments("Path", key.path, PATHS, (path) =>
      setAll("Path", (each) => withPath(editor.project, group, each, path)),
    ),
    key.path !== "arc" && easeField(key.ease, (ease) => setAll("Easing", () => ({ ease }))),
    field("Offset", box("Offset across", "x", coordinate), box("Offset down", "y", coordinate)),
    h(
      "div.field",
      {},
      h("span", {}, "Turn"),
      box("Turn in degrees", "rotation", MAX_DEGREES, 15),
      button("+360°", () => set("Turn", { rotation: key.rotation + 360 }), {
        title: "Add a full turn",
      }),
    ),
    field(
      "Scale",
      box("Scale across", "scale_x", MAX_SCALE, 0.1),
      box("Scale down", "scale_y", MAX_SCALE, 0.1),
    ),
    slider(editor, "Opacity", key.opacity, [0, 1], (opacity) => changed({ opacity })),
  );
}

/**
 * A throw with no height would look straight, so it gets one.
 * @param {GS.Project} project @param {GS.Group} group @param {GS.Key} key @param {string} path
 * @returns {Partial<GS.Key>}
 */
function withPath({ stage }, group, key, path) {
  if (path === "line") return { path, bend: [0, 0] };
  if (path !== "arc" || key.bend[1]) return { path };
  const from = group.keys.findLast(({ frame }) => frame < key.frame) ?? schema.key;
  const length = Math.hypot(key.x - from.x, key.y - from.y);
  return { path, bend: [0, -Math.max(THROW_OF_LENGTH * length, THROW_OF_STAGE * stage.height)] };
}

/** @param {GS.Editor} editor @param {GS.Group} group @param {GS.Limb} limb @param {number} frame */
function limbKeySection(editor, group, limb, frame) {
  const key = entryAt(limb.keys, frame) ?? schema.limbKey;
  const changed = (/** @type {Partial<GS.LimbKey>} */ fields) =>
    setLimbKey(group.id, limb.id, frame, fields);
  const bends = Array.from({ length: limb.joints.length || 1 }, (_, at) => key.bends[at] ?? 0);
  return section(
    `${limbName(group, limb)} at frame ${frame}`,
    easeField(key.ease, (ease) => editor.commit("Easing", changed({ ease }))),
    turnField(editor, "Angle", key.angle, (angle) => changed({ angle })),
    bends.map((bend, at) =>
      turnField(editor, bends.length > 1 ? `Bend ${at + 1}` : "Bend", bend, (degrees) =>
        changed({ bends: bends.with(at, degrees) }),
      ),
    ),
    slider(editor, "Reach", key.reach, [0.25, 2], (reach) => changed({ reach })),
  );
}

/** @param {GS.Editor} editor @param {GS.Group} group @param {number} frame */
function trunkKeySection(editor, group, frame) {
  const key = entryAt(group.skeleton?.keys ?? [], frame) ?? schema.trunkKey;
  const changed = (/** @type {Partial<GS.TrunkKey>} */ fields) =>
    setTrunkKey(group.id, frame, fields);
  const { coordinate } = schema.limits;
  /** @param {string} label @param {"x" | "y"} name */
  const box = (label, name) =>
    numberBox(label, key[name], { min: -coordinate, max: coordinate }, (value) =>
      editor.commit("Pose body", changed({ [name]: value })),
    );
  return section(
    `Body at frame ${frame}`,
    easeField(key.ease, (ease) => editor.commit("Easing", changed({ ease }))),
    field("Hips", box("Hips across", "x"), box("Hips down", "y")),
    turnField(editor, "Lean", key.lean, (lean) => changed({ lean })),
    turnField(editor, "Bend", key.bend, (bend) => changed({ bend })),
    toggle("Feet stay", key.planted, (planted) => editor.commit("Feet stay", changed({ planted }))),
  );
}

/**
 * @param {GS.Editor} editor @param {string} label @param {number} degrees
 * @param {(degrees: number) => GS.Edit} edit
 */
function turnField(editor, label, degrees, edit) {
  const range = { min: -schema.limits.turn, max: schema.limits.turn, step: 5 };
  return field(
    label,
    numberBox(label, degrees, range, (value) => editor.commit(label, edit(value))),
  );
}
