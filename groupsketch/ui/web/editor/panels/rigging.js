/** A group's limbs and pivot. */

import { addLimbs } from "../actions/limbs.js";
import { changeGroup, changeLimb, limbName, removeLimb } from "../model/groups.js";
import { schema } from "../model/schema.js";
import { button, iconButton, menu, section, titled } from "./controls.js";
import { h } from "./dom.js";

/** @param {GS.Editor} editor @param {GS.Group} group */
export function limbSection(editor, group) {
  const kinds = schema.limbKinds.map((kind) => [kind, titled(kind)]);
  const row = (/** @type {GS.Limb} */ limb) => {
    const name = limbName(group, limb);
    const setKind = (/** @type {string} */ kind) =>
      editor.commit(
        "Limb kind",
        changeLimb(group.id, limb.id, () => ({ kind })),
      );
    return h(
      "div.field",
      {},
      h("span", {}, name),
      menu(`Kind of ${name}`, limb.kind, kinds, setKind),
      iconButton("close", `Remove ${name}`, () =>
        editor.commit("Remove limb", removeLimb(group.id, limb.id)),
      ),
    );
  };
  const isRigging = editor.tool === "rig";
  const centre = () => editor.commit("Centre pivot", changeGroup(group.id, { pivot: null }));
  return section(
    "Limbs and pivot",
    h(
      "div.buttons",
      {},
      button("Find limbs", () => addLimbs(editor, group.id), { disabled: !group.shapes.length }),
      button(isRigging ? "Done" : "Edit", () => editor.setTool(isRigging ? "select" : "rig"), {
        class: isRigging && "primary",
      }),
    ),
    isRigging && group.pivot && button("Centre the pivot", centre),
    group.limbs.map(row),
  );
}
