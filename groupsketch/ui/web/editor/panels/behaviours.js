/** The move picker, and the settings of the moves that a group has. */

import { addMove, performerOf } from "../actions/moves.js";
import { changeGroup, limbName } from "../model/groups.js";
import { schema } from "../model/schema.js";
import {
  button,
  field,
  iconButton,
  menu,
  note,
  numberBox,
  section,
  segments,
  slider,
} from "./controls.js";
import { h } from "./dom.js";

const FIRST_SHOWN = 6;
const JOININGS = [
  ["instead", "Instead"],
  ["after", "After it"],
  ["with", "As well"],
];
const picker = { showsAll: false, joining: "instead" };

/** @param {GS.Editor} editor @param {GS.Group | undefined} group none for loose strokes */
export function behaviourSection(editor, group) {
  const { project } = editor.history.now;
  const figure = editor.figures.of(project, performerOf(editor));
  const plan = (figure.found ?? figure.group).skeleton?.plan;
  const ranked = schema.suitedMoves[plan ?? "biped"];
  const kinds = picker.showsAll ? ranked : ranked.slice(0, FIRST_SHOWN);
  const ref = (/** @type {HTMLElement} */ grid) =>
    requestAnimationFrame(() => grid.offsetWidth && editor.figures.show(figure, kinds));
  const set = (/** @type {Partial<typeof picker>} */ change) => {
    Object.assign(picker, change);
    editor.refresh();
  };
  const tile = (/** @type {string} */ kind) => {
    const isOn = !!group?.behaviours.some((behaviour) => behaviour.kind === kind);
    const onclick = () => {
      if (!group || !isOn || picker.joining === "after")
        return addMove(editor, kind, picker.joining);
      const behaviours = group.behaviours.filter((behaviour) => behaviour.kind !== kind);
      editor.commit(`Remove ${kind}`, changeGroup(group.id, { behaviours }));
    };
    const picture = preview(figure.previews[kind]);
    return h("button", { "aria-pressed": isOn, onclick }, picture, schema.moves[kind].label);
  };
  return section(
    "Moves",
    h("div.moves", { ref }, kinds.map(tile)),
    figure.search && figure.found === undefined && note("Looking for its head, arms and legs…"),
    figure.refusal && note(figure.refusal),
    button(picker.showsAll ? "Fewer moves" : "More moves", () =>
      set({ showsAll: !picker.showsAll }),
    ),
    // Below the moves, so that they do not shift under a finger once one is chosen.
    !!group?.behaviours.length && [
      note("The next move that you choose comes:"),
      segments("The next move", picker.joining, JOININGS, (joining) => set({ joining })),
    ],
    group?.behaviours.map((_, index) => settings(editor, group, index)),
  );
}

/** A row of frames, which CSS steps through. @param {import("../server/figures.js").Preview | null} row */
function preview(row) {
  const style = row && `--frames: ${row.frames}; --seconds: ${row.seconds}s`;
  return h(
    "span.preview",
    {},
    row && h("img", { src: row.url, alt: "", style, draggable: "false" }),
  );
}

/** @param {GS.Editor} editor @param {GS.Group} group @param {number} index */
function settings(editor, group, index) {
  const { kind, amount, speed, start, end, limbs } = group.behaviours[index];
  const { label, rigs } = schema.moves[kind];
  const last = editor.project.frames - 1;
  const changed = (/** @type {Partial<GS.Behaviour>} */ change) =>
    changeGroup(group.id, ({ behaviours }) => ({
      behaviours: behaviours.map((each, at) => (at === index ? { ...each, ...change } : each)),
    }));
  const set = (/** @type {Partial<GS.Behaviour>} */ change) =>
    editor.commit(label, changed(change));
  const remove = changeGroup(group.id, { behaviours: group.behaviours.toSpliced(index, 1) });
  const choices = [
    ["[]", "Those that suit it"],
    ...group.limbs.map((limb) => [JSON.stringify([limb.id]), limbName(group, limb)]),
    ...(limbs.length > 1 ? [[JSON.stringify(limbs), `${limbs.length} limbs`]] : []),
  ];
  const usesLimbs = group.limbs.length > 0 && (rigs || limbs.length > 0 || kind === "sway");
  return h(
    "div.card",
    { role: "group", "aria-label": `${label} settings` },
    h(
      "h4",
      {},
      h("span", {}, label),
      numberBox("First frame", start, { min: 0, max: (end ?? last) - 1, whole: true }, (frame) =>
        set({ start: frame }),
      ),
      h("small", {}, "to"),
      numberBox(
        "Last frame",
        end ?? last,
        { min: Math.min(start + 1, last), max: last, whole: true },
        (frame) => set({ end: frame === last ? null : frame }),
      ),
      iconButton("close", `Remove ${kind}`, () => editor.commit(`Remove ${kind}`, remove)),
    ),
    slider(editor, "Amount", amount, [0, 3], (value) => changed({ amount: value })),
    kind !== "roll" &&
      slider(editor, "Speed", speed, [kind === "spin" ? -4 : 0.1, 4], (value) =>
        changed({ speed: value }),
      ),
    usesLimbs &&
      field(
        "Limbs",
        menu("Limbs", JSON.stringify(limbs), choices, (ids) => set({ limbs: JSON.parse(ids) })),
      ),
  );
}
