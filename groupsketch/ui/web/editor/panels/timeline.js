/** The group list and the timeline in one: a row for each group, the frontmost first. */

import { dragMark, dragRow, pickMark, scrub } from "../gestures/timeline.js";
import { changeGroup, colourOf, frontToBack, groupOf, limbName } from "../model/groups.js";
import { sameMark } from "../model/keys.js";
import { spanLanes } from "../story/spans.js";
import { iconButton, titled } from "./controls.js";
import { h } from "./dom.js";

/** @typedef {Pick<GS.Group, "id" | "name" | "locked">} Owner of a row */

const TICK_SECONDS = [0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 300];

/** @param {GS.Project} project @param {number} frames */
const percent = (project, frames) => `${(100 * frames) / (project.frames - 1)}%`;

/** @param {GS.Editor} editor @param {Record<string, any>} props @param {GS.View[]} children */
function lane(editor, props, ...children) {
  const onpointerdown = (/** @type {PointerEvent} */ press) => scrub(editor, press);
  return h("div.lane", { onpointerdown, ...props }, h("div.frames", {}, children));
}

/** @param {GS.Editor} editor */
export function ruler(editor) {
  const { project } = editor;
  const seconds = (project.frames - 1) / project.fps;
  const step = TICK_SECONDS.find((each) => seconds / each < 8) ?? seconds;
  const ticks = Array.from({ length: Math.floor((0.96 * seconds) / step) + 1 }, (_, at) => {
    const style = `left: ${percent(project, at * step * project.fps)}`;
    return h("span.tick", { style }, `${Number((at * step).toFixed(2))}s`);
  });
  const slider = {
    role: "slider",
    tabindex: 0,
    "aria-label": "Frame",
    "aria-valuemin": 0,
    "aria-valuemax": project.frames - 1,
    "aria-valuenow": editor.scene.onTimeline(editor.frame),
  };
  return lane(editor, slider, ticks);
}

/** @param {GS.Editor} editor */
export function rows(editor) {
  const groups = frontToBack(editor.project);
  const empty = h("p.note.empty", {}, "Each thing that you move gets a row here.");
  const groupRows = groups.map((group) => {
    const isPicked = editor.selection.groups.includes(group);
    /**
     * @param {GS.Mark["lane"]} kind @param {{ frame: number }[]} entries @param {string} what
     * @param {string} [limb]
     */
    const marksOf = (kind, entries, what, limb) =>
      entries.map(({ frame }) => {
        const mark = { group: group.id, lane: kind, limb, frame };
        return markButton(editor, group, mark, what, { tabindex: isPicked ? 0 : -1 });
      });
    /** @param {string} name @param {{ frame: number }[]} keys @param {string} [limb] */
    const poseRow = (name, keys, limb) => {
      const buttons = marksOf(limb ? "limb" : "trunk", keys, `${name} key`, limb);
      const track = lane(editor, {}, [span(editor.project, keys), buttons]);
      return keys.length > 0 && h("div.row.minor", {}, h("div.head", {}, name), track);
    };
    const limbRows = [
      poseRow("Body", group.skeleton?.keys ?? []),
      group.limbs.map((limb) => poseRow(limbName(group, limb), limb.keys, limb.id)),
    ];
    const own = [
      h(
        "span",
        {},
        group.behaviours.map((behaviour) => behaviourBar(editor.project, behaviour)),
      ),
      span(editor.project, group.keys),
      transitionBar(editor, group, "entrance", group.entrance),
      transitionBar(editor, group, "exit", group.exit),
      h(
        "span",
        {},
        marksOf(
          "parents",
          group.parents.filter(({ frame }) => frame),
          "Hand-over",
        ),
      ),
      marksOf("keys", group.keys, "Key"),
    ];
    const onpointerdown = (/** @type {PointerEvent} */ press) => scrub(editor, press, group.id);
    const style = `--colour: ${colourOf(editor.project, group)}`;
    return h(
      "div.group",
      { style, class: `${isPicked ? "picked" : ""} ${group.hidden ? "unseen" : ""}` },
      h("div.row", {}, head(editor, group, isPicked), lane(editor, { onpointerdown }, own)),
      storyRows(editor, group.id, isPicked),
      limbRows,
    );
  });
  const scene = h("div.group.scene", {}, storyRows(editor, "", true, "Scene"));
  return [pictureRow(editor), scene, groups.length ? groupRows : empty];
}

/** @param {GS.Editor} editor @param {string} who @param {boolean} inFull */
const storyRows = (editor, who, inFull, title = "") =>
  h(
    "div",
    {},
    spanLanes(editor, who, inFull).map((bars, at) =>
      h("div.row.minor.deeds", {}, h("div.head", {}, !at && title), lane(editor, {}, bars)),
    ),
  );

/** The camera's keys and the whole picture's entrance. @param {GS.Editor} editor */
function pictureRow(editor) {
  const { camera, entrance } = editor.project;
  const picture = { id: "", name: "the picture", locked: false };
  const keys = camera.keys.map(({ frame }) => {
    /** @type {GS.Mark} */
    const mark = { group: "", lane: "camera", frame };
    return markButton(editor, picture, mark, "Camera key", {});
  });
  const own = [transitionBar(editor, picture, "entrance", entrance), keys];
  const name = keys.length ? "Camera" : "Whole picture";
  const row = h("div.row.picture", {}, h("div.head", {}, name), lane(editor, {}, own));
  return (!!entrance || keys.length > 0) && row;
}

/**
 * A wedge over the frames that it takes, and a shade over those in which its owner is away.
 * @param {GS.Editor} editor @param {Owner} owner @param {"entrance" | "exit"} kind
 * @param {GS.Transition | null} transition
 */
function transitionBar(editor, owner, kind, transition) {
  if (!transition) return null;
  const { project } = editor;
  const last = project.frames - 1;
  const start = Math.min(transition.frame, last);
  const end = transition.kind === "cut" ? start : Math.min(start + transition.length, last);
  /** @param {number} from @param {number} to */
  const over = (from, to) =>
    `left: ${percent(project, from)}; width: ${percent(project, to - from)}`;
  const mark = { group: owner.id, lane: kind, frame: transition.frame };
  return h(
    "span",
    {},
    h("span.away", { style: kind === "entrance" ? over(0, start) : over(end, last) }),
    markButton(editor, owner, mark, titled(kind), { style: over(start, end) }),
  );
}

/** @param {GS.Editor} editor */
const pickedInOrder = ({ selection: { picked, groups } }) =>
  picked.groups ?? groups.map(({ id }) => id);

/** @param {GS.Editor} editor @param {GS.Group} group @param {boolean} isPicked */
function head(editor, group, isPicked) {
  const { id, name, hidden, locked } = group;
  const onclick = (/** @type {MouseEvent} */ { shiftKey, ctrlKey, metaKey }) => {
    const kept = shiftKey || ctrlKey || metaKey ? pickedInOrder(editor) : [];
    editor.select({
      groups: kept.includes(id) ? kept.filter((each) => each !== id) : [...kept, id],
    });
  };
  const onpointerdown = (/** @type {PointerEvent} */ press) => dragRow(editor, press, group);
  const ondblclick = () => {
    editor.wantsFocus = "input.name";
    editor.openSheet("inspector");
  };
  const parent = groupOf(editor.project, group.parents.find(({ group }) => group)?.group);
  /** @param {string} label @param {Partial<GS.Group>} change */
  const set = (label, change) => () => editor.commit(label, changeGroup(id, change));
  return h(
    "div.head",
    {},
    h(
      "button.label",
      {
        "aria-pressed": isPicked,
        "aria-label": name,
        title: name,
        onclick,
        onpointerdown,
        ondblclick,
      },
      h("i"),
      h("span", {}, name, parent && h("small", {}, ` on ${parent.name}`)),
    ),
    iconButton(locked ? "locked" : "unlocked", `Lock ${name}`, set("Lock", { locked: !locked }), {
      pressed: locked,
    }),
    iconButton(hidden ? "hidden" : "shown", `Hide ${name}`, set("Hide", { hidden: !hidden }), {
      pressed: hidden,
    }),
  );
}

/**
 * @param {GS.Editor} editor @param {Owner} group @param {GS.Mark} mark @param {string} what
 * @param {object} props
 */
function markButton(editor, group, mark, what, props) {
  const label = `${what} of ${group.name} at frame ${mark.frame}`;
  return h(`button.mark.${mark.lane}`, {
    style: `left: ${percent(editor.project, mark.frame)}`,
    title: label,
    "aria-label": label,
    "aria-pressed": editor.marks.some((each) => sameMark(each, mark)),
    disabled: group.locked,
    onpointerdown: (/** @type {PointerEvent} */ press) =>
      group.locked || dragMark(editor, press, mark),
    // A click that no pointer made comes from the keyboard.
    onclick: (/** @type {MouseEvent} */ click) =>
      click.detail || pickMark(editor, mark, click.shiftKey),
    ...props,
  });
}

/** @param {GS.Project} project @param {{ frame: number }[]} keys */
const span = (project, keys) =>
  h("span.span", { style: `width: ${percent(project, keys.at(-1)?.frame ?? 0)}` });

/** @param {GS.Project} project @param {GS.Behaviour} behaviour */
function behaviourBar(project, { kind, start, end }) {
  const last = project.frames - 1;
  const [from, to] = [Math.min(start, last), Math.min(end ?? last, last)];
  const style = `left: ${percent(project, from)}; width: ${percent(project, to - from)}`;
  return h("span.cycle", { style, title: titled(kind) });
}
