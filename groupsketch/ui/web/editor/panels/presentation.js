/** The inspector's sections for entrances, exits and the camera. */

import { groupSelection } from "../gestures/aims.js";
import { changeGroup, inTurn } from "../model/groups.js";
import { entryAt } from "../model/keys.js";
import * as edits from "../model/presentation.js";
import { schema } from "../model/schema.js";
import { button, field, menu, numberBox, section, segments, slider, titled } from "./controls.js";
import { h } from "./dom.js";
import { easeField } from "./key.js";

const TRANSITION_NAMES = {
  entrance: { cut: "Appear", fade: "Fade in", pop: "Pop in", slide: "Slide in", draw: "Draw on" },
  exit: { cut: "Vanish", fade: "Fade out", pop: "Pop out", slide: "Slide out", draw: "Rub out" },
};
const EDGES = ["left", "right", "top", "bottom"].map((edge) => [edge, titled(edge)]);
// A new transition is played from this long before it.
const LEAD_IN_SECONDS = 0.4;

/**
 * @param {GS.Editor} editor @param {"entrance" | "exit"} lane @param {GS.Transition | null} transition
 * @param {{ fresh(kind: string): GS.Transition, edit(next: GS.Transition | null): GS.Edit }} owner
 */
function transitionFields(editor, lane, transition, { fresh, edit }) {
  const { frames, fps } = editor.project;
  const [label, none, way] =
    lane === "entrance" ? ["Enters", "Always there", "From"] : ["Leaves", "Never", "To"];
  const choose = (/** @type {string} */ kind) => {
    const next = kind ? { ...fresh(kind), ...(transition && { frame: transition.frame }) } : null;
    editor.commit(titled(lane), edit(next));
    if (next) editor.play(Math.max(next.frame - Math.round(LEAD_IN_SECONDS * fps), 0));
  };
  const kinds = [["", none], ...Object.entries(TRANSITION_NAMES[lane])];
  const chooser = field(label, menu(label, transition?.kind ?? "", kinds, choose));
  if (!transition) return chooser;
  const set = (/** @type {Partial<GS.Transition>} */ change) =>
    editor.commit(titled(lane), edit({ ...transition, ...change }));
  /** @param {string} name @param {"frame" | "length"} part @param {number} least in frames */
  const seconds = (name, part, least) =>
    numberBox(
      `${label} ${name}, in seconds`,
      transition[part] / fps,
      { min: least / fps, max: (frames - 1) / fps, step: 0.1 },
      (value) => set({ [part]: Math.round(value * fps) }),
    );
  return [
    chooser,
    h(
      "div.field.minor",
      {},
      h("span", {}, "At"),
      seconds("at", "frame", 0),
      transition.kind !== "cut" && [h("small", {}, "for"), seconds("over", "length", 1)],
      h("small", {}, "s"),
    ),
    transition.kind === "slide" &&
      h(
        "div.field.minor",
        {},
        h("span", {}, way),
        menu(`${label} by the edge`, transition.edge, EDGES, (edge) => set({ edge })),
      ),
  ];
}

/** @param {GS.Editor} editor @param {GS.Group | undefined} group none for loose strokes */
export function transitionSection(editor, group) {
  const fields = (/** @type {"entrance" | "exit"} */ lane) =>
    transitionFields(editor, lane, group?.[lane] ?? null, {
      fresh(kind) {
        const playhead = editor.playing ? 0 : editor.frame;
        const otherwise = lane === "exit" ? Infinity : 1;
        return edits.newTransition(editor.project, kind, playhead || otherwise);
      },
      edit(next) {
        const { grouping } = groupSelection(editor);
        return inTurn([grouping, changeGroup(editor.selection.groups[0].id, { [lane]: next })]);
      },
    });
  return section("Comes and goes", fields("entrance"), fields("exit"));
}

/** @param {GS.Editor} editor @param {GS.Group[]} groups in the order in which they will enter */
export function inTurnField(editor, groups) {
  const choose = (/** @type {string} */ kind) => {
    editor.commit("Enter one by one", edits.enterInTurn(groups, kind));
    editor.play(0);
  };
  const kinds = [["", "Choose…"], ...Object.entries(TRANSITION_NAMES.entrance)];
  return groups.length > 1 && field("One by one", menu("Enter one by one", "", kinds, choose));
}

/** @param {GS.Editor} editor @param {GS.Group[]} groups back to front */
export function pictureSection(editor, groups) {
  return section(
    "The whole picture",
    transitionFields(editor, "entrance", editor.project.entrance, {
      fresh: (kind) => edits.pictureEntrance(editor.project, kind),
      edit: (entrance) => (now) => ({ ...now, entrance }),
    }),
    inTurnField(editor, groups),
  );
}

/** @param {GS.Editor} editor */
export function cameraSection(editor) {
  const { project, frame, view, tool } = editor;
  const { aspect, follow, keys } = project.camera;
  /** @param {string} label @param {Partial<GS.Camera>} change */
  const set = (label, change) => editor.commit(label, edits.changeCamera(change));
  const aspects = schema.aspects.map((each) => [each, each === "stage" ? "As drawn" : each]);
  const subjects = [["", "Nothing"], ...project.groups.map(({ id, name }) => [id, name])];
  const key = entryAt(keys, frame);
  const keyed = (/** @type {Partial<GS.CameraKey>} */ change) =>
    edits.setCameraKey(frame, { ...view.pose, ...change });
  const keyFields = [
    slider(editor, "Zoom", view.pose.zoom, [0.5, 4], (zoom) => keyed({ zoom })),
    key && frame > 0 && easeField(key.ease, (ease) => editor.commit("Easing", keyed({ ease }))),
    h(
      "div.buttons",
      {},
      button("Reset", () => set("Reset the camera", { keys: [] }), {
        disabled: !keys.length,
      }),
      button("Done", () => editor.setTool("select"), { class: "primary" }),
    ),
  ];
  return section(
    "Camera",
    segments("Shape", aspect, aspects, (shape) => set("Shape", { aspect: shape })),
    field(
      "Follows",
      menu("Follows", follow ?? "", subjects, (id) => set("Follow", { follow: id || null })),
    ),
    tool === "camera"
      ? !editor.playing && keyFields
      : button("Pan and zoom", () => editor.setTool("camera")),
  );
}
