/** A group's parent constraints: what it rides on, and its hand-overs. */

import { pinning } from "../gestures/aims.js";
import { canParent, changeGroup, inTurn, limbName } from "../model/groups.js";
import { entryAt, ordered } from "../model/keys.js";
import { button, field, iconButton, menu, section } from "./controls.js";
import { h } from "./dom.js";

/** A menu's value. @param {string | null} group @param {string | null} limb */
const optionOf = (group, limb) => JSON.stringify({ group, limb });

/** @param {GS.Editor} editor @param {GS.Group} group */
export function parentSection(editor, group) {
  const { project, playing, frame } = editor;
  const candidates = project.groups
    .filter(({ id }) => canParent(project, group.id, id))
    .flatMap((parent) => [
      [optionOf(parent.id, null), parent.name],
      ...parent.limbs.map((limb) => [
        optionOf(parent.id, limb.id),
        `${parent.name}: ${limbName(parent, limb)}`,
      ]),
    ]);
  const options = [[optionOf(null, null), "Nothing"], ...candidates];
  /** @param {GS.Parent[]} parents */
  const withParents = (parents) =>
    changeGroup(group.id, { parents: ordered(parents).filter((each) => each.frame || each.group) });
  /** @param {string} label @param {GS.Parent} parent */
  const parentMenu = (label, parent) =>
    menu(label, optionOf(parent.group, parent.limb), options, (value) =>
      editor.commit("Ride", withParents([...group.parents, { ...parent, ...JSON.parse(value) }])),
    );
  const handOverRow = (/** @type {GS.Parent} */ parent) => {
    const without = withParents(group.parents.filter((each) => each !== parent));
    return h(
      "div.field",
      {},
      h("span", {}, `Frame ${parent.frame}`),
      parentMenu(`Rides from frame ${parent.frame}`, parent),
      iconButton("close", `Remove the hand-over at frame ${parent.frame}`, () =>
        editor.commit("Remove hand-over", without),
      ),
    );
  };
  const free = { frame, group: null, limb: null };
  const canHandOver = !playing && frame > 0 && !entryAt(group.parents, frame);
  const handOver = () => {
    const pin = pinning(editor.scene, group, [frame]);
    editor.commit("Hand over", inTurn([withParents([...group.parents, free]), pin]));
  };
  return section(
    "Rides on",
    field(
      "From the start",
      parentMenu("Rides from the start", entryAt(group.parents, 0) ?? { ...free, frame: 0 }),
    ),
    group.parents.filter((parent) => parent.frame).map(handOverRow),
    button(`Hand over at ${canHandOver ? `frame ${frame}` : "the playhead"}`, handOver, {
      disabled: !canHandOver,
      title: "From that frame it lets go, or rides on something else",
    }),
  );
}
