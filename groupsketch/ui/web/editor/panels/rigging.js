/** A group's limbs and pivot, and what it rides on. */

import { addLimbs } from "../actions/limbs.js";
import { canRide, changeGroup, changeLimb, limbName, removeLimb } from "../model/groups.js";
import { entryAt, ordered } from "../model/keys.js";
import { schema } from "../model/schema.js";
import { button, field, iconButton, menu, section, titled } from "./controls.js";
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

/** @param {GS.Editor} editor @param {GS.Group} group */
export function rideSection(editor, group) {
  const { project, playing } = editor;
  /** @param {string | null} carrier @param {string | null} limb */
  const seat = (carrier, limb) => JSON.stringify({ group: carrier, limb });
  const seats = project.groups
    .filter(({ id }) => canRide(project, group.id, id))
    .flatMap((carrier) => [
      [seat(carrier.id, null), carrier.name],
      ...carrier.limbs.map((limb) => [
        seat(carrier.id, limb.id),
        `${carrier.name}: ${limbName(carrier, limb)}`,
      ]),
    ]);
  const options = [[seat(null, null), "Nothing"], ...seats];
  /** @param {string} label @param {GS.Parent[]} parents */
  const set = (label, parents) => {
    const needed = ordered(parents).filter((parent) => parent.frame || parent.group);
    editor.commit(label, changeGroup(group.id, { parents: needed }));
  };
  /** @param {string} label @param {GS.Parent} parent */
  const seatMenu = (label, { frame, group: carrier, limb }) =>
    menu(label, seat(carrier, limb), options, (value) =>
      set("Ride", [...group.parents, { frame, ...JSON.parse(value) }]),
    );
  const handOver = (/** @type {GS.Parent} */ parent) =>
    h(
      "div.field",
      {},
      h("span", {}, `Frame ${parent.frame}`),
      seatMenu(`Rides from frame ${parent.frame}`, parent),
      iconButton("close", `Remove the hand-over at frame ${parent.frame}`, () =>
        set(
          "Remove hand-over",
          group.parents.filter((each) => each !== parent),
        ),
      ),
    );
  const free = { frame: editor.frame, group: null, limb: null };
  const canHandOver = !playing && free.frame > 0 && !entryAt(group.parents, free.frame);
  return section(
    "Rides on",
    field(
      "From the start",
      seatMenu("Rides from the start", entryAt(group.parents, 0) ?? { ...free, frame: 0 }),
    ),
    group.parents.filter(({ frame }) => frame).map(handOver),
    button(
      `Hand over at ${canHandOver ? `frame ${free.frame}` : "the playhead"}`,
      () => set("Hand over", [...group.parents, free]),
      {
        disabled: !canHandOver,
        title: "From that frame it lets go, or rides on something else",
      },
    ),
  );
}
