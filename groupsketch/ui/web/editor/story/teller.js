/**
 * Keeps the motion true to the story. After a step that changes a row, or something that a row
 * names, Python compiles the story again, and the result joins that same undo step.
 */

import { groupOf, shapesOf } from "../model/groups.js";
import { remembered } from "../model/schema.js";
import { namedBy } from "./rows.js";
import { nameOf } from "./words.js";

/**
 * @typedef {import("../model/history.js").Step} Step
 * @typedef {object} Retold see `workflow/requests/retelling.py`
 * @property {Partial<GS.Project> & { groups: GS.Group[], story: GS.Story }} fields
 * @property {[number, string][]} problems
 * @property {string[]} replaced
 * @property {string[]} unrigged
 */

const INPUTS = /** @type {const} */ (["shapes", "groups", "story", "frames", "fps", "stage"]);

/** @param {GS.Project} a @param {GS.Project} b */
const haveSameInputs = (a, b) => INPUTS.every((name) => a[name] === b[name]);

/** @param {GS.Group | undefined} group */
const motionOf = (group) =>
  group && JSON.stringify([group.keys, group.parents, group.behaviours, group.limbs]);

/** @param {GS.Group | undefined} group */
const bodyOf = (group) => group && JSON.stringify([group.skeleton, group.pivot, group.hidden]);

export class Teller {
  /** The row that is open in the panel, or -1. */
  picked = -1;
  /** What it is waiting for, if that takes long enough to say. */
  activity = "";
  #editor;
  /** The step that was on show last, and its project then. */
  #last;
  /** @type {WeakSet<Step>} */
  #seen = new WeakSet();
  /** For each step that awaits its compile, the project that was compiled last. @type {WeakMap<Step, GS.Project>} */
  #outdated = new WeakMap();
  /** @type {WeakMap<GS.Action[], [number, string][]>} */
  #problems = new WeakMap();
  /** Groups whose skeleton was asked for, so that a failure is not met again at every edit. */
  #looked = new Set();
  #isWorking = false;

  /** @param {GS.Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    this.#last = { step: editor.history.now, project: editor.history.now.project };
    this.#seen.add(editor.history.now);
    editor.addEventListener("document", () => this.#notice());
  }

  get editor() {
    return this.#editor;
  }

  /** @param {number} row */
  problemsOf(row) {
    const all = this.#problems.get(this.#editor.project.story.actions) ?? [];
    return all.filter(([each]) => each === row).map(([, text]) => text);
  }

  /** @param {number} row */
  pick(row) {
    this.picked = row;
    this.#editor.refresh();
  }

  #notice() {
    const [step, last] = [this.#editor.history.now, this.#last];
    this.#last = { step, project: step.project };
    if (step.work !== last.step.work) [this.picked, this.#looked] = [-1, new Set()];
    if (!this.#seen.has(step)) {
      this.#seen.add(step);
      // Only Python writes roles, so a step that brings its own comes compiled.
      const isEdit =
        step.work === last.step.work && step.project.story.roles === last.project.story.roles;
      const base = this.#outdated.get(last.step) ?? last.project;
      if (isEdit && affectsStory(base, step.project)) this.#outdated.set(step, base);
    }
    if (this.#outdated.has(step) && !this.#isWorking) void this.#work();
  }

  async #work() {
    this.#isWorking = true;
    try {
      for (let step, base; (base = this.#outdated.get((step = this.#editor.history.now)));) {
        const told = await this.#retell("retell", step, requestFor(base, step.project));
        // A step that the server refuses stays as it is, and the next edit tries again.
        this.#outdated.delete(step);
        if (!told) continue;
        if (step.project.story.actions !== base.story.actions) this.#showChange(base, step);
        void this.#rig(step, told.unrigged);
      }
    } finally {
      this.#isWorking = false;
    }
  }

  /** @param {string} call @param {Step} step @param {object} request */
  async #retell(call, step, request) {
    const [editor, sent] = [this.#editor, step.project];
    /** @type {Retold | undefined} */
    const told = await editor.ask(call, request);
    if (!told) return;
    // What is the same stays the same object, and so keeps its bake.
    const groups = told.fields.groups.map((group) => {
      const known = groupOf(sent, group.id);
      return known && JSON.stringify(known) === JSON.stringify(group) ? known : group;
    });
    this.#problems.set(told.fields.story.actions, told.problems);
    editor.amend(step, (now) =>
      haveSameInputs(now, sent) ? { ...now, ...told.fields, groups } : now,
    );
    if (told.replaced.length) {
      const names = told.replaced.map((id) => (id ? `“${nameOf(sent, id)}”` : "the picture"));
      editor.messages.notify(
        `That replaced what you had set for ${names.join(", ")} at that time. Undo brings it back.`,
      );
    }
    return told;
  }

  /** A changed row plays at once, from just before it starts. @param {GS.Project} base @param {Step} step */
  #showChange(base, step) {
    const editor = this.#editor;
    const before = new Set(base.story.actions.map((action) => JSON.stringify(action)));
    const row = step.project.story.actions.find((action) => !before.has(JSON.stringify(action)));
    const isIdle = editor.history.now === step && !editor.gesture && editor.tool === "select";
    if (!row || !isIdle || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    editor.play(Math.min(Math.round(row.start * step.project.fps), step.project.frames - 2));
  }

  /** @param {Step} step @param {string[]} unrigged */
  async #rig(step, unrigged) {
    const groups = unrigged.filter((id) => !this.#looked.has(id));
    if (!groups.length || this.activity) return;
    this.activity = `Finding the skeleton of ${groups.map((id) => nameOf(step.project, id)).join(", ")}…`;
    const told = await this.#retell("retellRigged", step, { project: lean(step.project) });
    this.activity = "";
    this.#editor.refresh();
    const { now } = this.#editor.history;
    // If the user has gone on meanwhile, it is their latest step that needs the skeleton.
    if (told && now !== step && now.work === step.work && !this.#outdated.has(now)) {
      void this.#rig(
        now,
        groups.filter((id) => groupOf(now.project, id)?.skeleton === null),
      );
    } else if (!told) groups.forEach((id) => this.#looked.add(id));
  }
}

export const tellerOf = remembered((/** @type {GS.Editor} */ editor) => new Teller(editor));

/** @param {GS.Project} project */
const lean = (project) => ({ ...project, refinement: null });

/** @param {GS.Project} before @param {GS.Project} after */
const isStretched = (before, after) =>
  before.fps !== after.fps ||
  // A recording can lengthen the timeline too, but leaves the other groups as they are.
  (before.frames !== after.frames && after.groups.every((group) => !before.groups.includes(group)));

/** @param {GS.Project} before @param {GS.Project} after @param {string} id */
function isRedrawn(before, after, id) {
  const [was, is] = [groupOf(before, id), groupOf(after, id)];
  if (!was || !is) return was !== is;
  if (before.shapes === after.shapes && was.shapes === is.shapes) return bodyOf(was) !== bodyOf(is);
  const [old, now] = [shapesOf(before, was), shapesOf(after, is)];
  return old.length !== now.length || old.some((shape, at) => shape !== now[at]);
}

/** @param {GS.Project} before @param {GS.Project} after */
const rekeyed = (before, after) =>
  after.groups
    .filter((group) => !before.groups.includes(group))
    .filter((group) => motionOf(group) !== motionOf(groupOf(before, group.id)))
    .map(({ id }) => id);

/** @param {GS.Project} before @param {GS.Project} after */
export function affectsStory(before, after) {
  const { actions } = after.story;
  if (actions !== before.story.actions) return true;
  if (!actions.length) return false;
  if (isStretched(before, after) || before.stage.width !== after.stage.width) return true;
  if ([...new Set(actions.flatMap(namedBy))].some((id) => isRedrawn(before, after, id)))
    return true;
  const moved = rekeyed(before, after);
  const relates = (/** @type {GS.Action} */ action) => action.item || action.target;
  return actions.some((a) => relates(a) && namedBy(a).some((id) => moved.includes(id)));
}

/** @param {GS.Project} base @param {GS.Project} project */
export function requestFor(base, project) {
  const { actions } = project.story;
  const compiled = lean({ ...project, story: base.story });
  if (actions !== base.story.actions) return { project: compiled, actions };
  if (isStretched(base, project)) {
    const { frames, fps, groups, entrance, camera } = base;
    return { project: compiled, stretched_from: { frames, fps, groups, entrance, camera } };
  }
  const keep = rekeyed(base, project).filter((id) => !isRedrawn(base, project, id));
  return { project: compiled, keep };
}
