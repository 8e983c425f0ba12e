/** One-click behaviours, and the settings of those that a group has. */

import { addBehaviour } from "../actions/limbs.js";
import { changeGroup, limbName } from "../model/groups.js";
import { schema } from "../model/schema.js";
import { field, iconButton, menu, numberBox, section, slider, titled } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @param {GS.Editor} editor @param {GS.Group | undefined} group none for loose strokes */
export function behaviourSection(editor, group) {
  const chip = (/** @type {string} */ kind) => {
    const isOn = !!group?.behaviours.some((behaviour) => behaviour.kind === kind);
    const onclick = () => {
      if (!group || !isOn) return addBehaviour(editor, kind);
      const behaviours = group.behaviours.filter((behaviour) => behaviour.kind !== kind);
      editor.commit(`Remove ${kind}`, changeGroup(group.id, { behaviours }));
    };
    return h("button", { "aria-pressed": isOn, onclick }, icon(kind), titled(kind));
  };
  return section(
    "Behaviours",
    h("div.chips", {}, schema.behaviourKinds.map(chip)),
    group?.behaviours.map((_, index) => settings(editor, group, index)),
  );
}

/** @param {GS.Editor} editor @param {GS.Group} group @param {number} index */
function settings(editor, group, index) {
  const { kind, amount, speed, start, end, limbs } = group.behaviours[index];
  const last = editor.project.frames - 1;
  const changed = (/** @type {Partial<GS.Behaviour>} */ change) =>
    changeGroup(group.id, ({ behaviours }) => ({
      behaviours: behaviours.map((each, at) => (at === index ? { ...each, ...change } : each)),
    }));
  const set = (/** @type {Partial<GS.Behaviour>} */ change) =>
    editor.commit(titled(kind), changed(change));
  const remove = changeGroup(group.id, { behaviours: group.behaviours.toSpliced(index, 1) });
  const choices = [
    ["[]", "Those that suit it"],
    ...group.limbs.map((limb) => [JSON.stringify([limb.id]), limbName(group, limb)]),
    ...(limbs.length > 1 ? [[JSON.stringify(limbs), `${limbs.length} limbs`]] : []),
  ];
  const usesLimbs = group.limbs.length > 0 && !["bounce", "spin", "roll"].includes(kind);
  return h(
    "div.card",
    { role: "group", "aria-label": `${titled(kind)} settings` },
    h(
      "h4",
      {},
      h("span", {}, titled(kind)),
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
