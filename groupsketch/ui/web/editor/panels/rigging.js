/** A group's skeleton, limbs and pivot. */

import { findSkeleton } from "../actions/limbs.js";
import { about, scaling } from "../geometry/affine.js";
import { centreOf } from "../geometry/curves.js";
import { changeGroup, changeLimb, limbName, removeLimb } from "../model/groups.js";
import { schema } from "../model/schema.js";
import { movedRig, setRig, templateIn, TEMPLATES } from "../model/skeletons.js";
import { button, iconButton, menu, note, section, segments, titled } from "./controls.js";
import { h } from "./dom.js";

const FACINGS = [
  ["left", "Left"],
  ["front", "Front"],
  ["right", "Right"],
];

/** @param {GS.Editor} editor @param {GS.Group} group */
export function limbSection(editor, group) {
  const isRigging = editor.tool === "rig";
  const toggleTool = () => {
    editor.setTool(isRigging ? "select" : "rig");
    // While joints are edited, this section comes first, which may be out of view.
    if (!isRigging) document.querySelector(".inspector")?.scrollTo(0, 0);
  };
  const disabled = !group.shapes.length;
  return section(
    "Skeleton",
    h(
      "div.buttons",
      {},
      button("Find skeleton", () => findSkeleton(editor, group.id), { disabled }),
      button(isRigging ? "Done" : "Edit", toggleTool, {
        class: isRigging && "primary",
        disabled,
      }),
    ),
    isRigging
      ? riggingControls(editor, group)
      : group.limbs.length > 0 && note("Drag an orange joint on the stage to pose it."),
  );
}

/** @param {GS.Editor} editor @param {GS.Group} group */
function riggingControls(editor, group) {
  const { id, skeleton } = group;
  const bounds = editor.scene.boundsOf(group);
  const templates = Object.entries(TEMPLATES).map(([plan, { label }]) =>
    button(label, () => editor.commit("Place skeleton", setRig(id, templateIn(plan, bounds))), {
      title: "Lay this template over the drawing, and then drag its joints into place",
    }),
  );
  const mirrored = () => movedRig(group, about(centreOf(bounds), scaling(-1, 1)));
  const flip = () => editor.commit("Flip skeleton", changeGroup(id, mirrored()));
  const centre = () => editor.commit("Centre pivot", changeGroup(id, { pivot: null }));
  return [
    h("div.buttons", {}, templates),
    skeleton &&
      segments("Faces", skeleton.facing, FACINGS, (facing) =>
        editor.commit("Facing", changeGroup(id, { skeleton: { ...skeleton, facing } })),
      ),
    h(
      "div.buttons",
      {},
      group.limbs.length > 0 && button("Flip skeleton", flip),
      group.pivot && button("Centre the pivot", centre),
    ),
    group.limbs.map((limb) => limbRow(editor, group, limb)),
  ];
}

/** @param {GS.Editor} editor @param {GS.Group} group @param {GS.Limb} limb */
function limbRow(editor, group, limb) {
  const name = limbName(group, limb);
  const kinds = schema.limbKinds.flatMap((kind) => [
    [kind, titled(kind)],
    ...(kind === "head" ? [] : [[`far ${kind}`, `Far ${kind}`]]),
  ]);
  const setKind = (/** @type {string} */ choice) => {
    const fields = { kind: choice.replace("far ", ""), far: choice.startsWith("far ") };
    editor.commit(
      "Limb kind",
      changeLimb(group.id, limb.id, () => fields),
    );
  };
  return h(
    "div.field",
    {},
    h("span", {}, name),
    menu(`Kind of ${name}`, `${limb.far ? "far " : ""}${limb.kind}`, kinds, setKind),
    iconButton("close", `Remove ${name}`, () =>
      editor.commit("Remove limb", removeLimb(group.id, limb.id)),
    ),
  );
}
