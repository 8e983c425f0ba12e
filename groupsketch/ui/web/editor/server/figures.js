/** What the engine sees in a group's drawing: its skeleton, and how it would look in each move. */

import { changeGroup, groupOf, shapesOf } from "../model/groups.js";
import { schema } from "../model/schema.js";
import { CallError, callPatiently, readJson } from "./client.js";

/**
 * @typedef {{ url: string, frames: number, seconds: number }} Preview
 * @typedef {Pick<GS.Group, "skeleton" | "limbs">} Rig
 * @typedef {object} Figure a drawing with the joints that it has, whichever group holds it
 * @property {GS.Shape[]} shapes
 * @property {string} joints
 * @property {GS.Group} group as it is sent
 * @property {GS.Project} project that group alone
 * @property {Promise<void>} [search] for its skeleton
 * @property {Rig | null} [found] null if the search was refused
 * @property {string} [refusal]
 * @property {Record<string, Preview | null>} previews null if one was refused
 */

const MOST_FIGURES = 12;
const PREVIEWS_A_CALL = 4;
// A group that is picked only to be dragged or passed over costs the server nothing.
const DWELL_MS = 350;

/** @param {GS.Group} group */
const isUnrigged = ({ skeleton, limbs }) => !skeleton && !limbs.length;

/** @param {GS.Group} group */
const needsSkeleton = (group) =>
  isUnrigged(group) &&
  !group.locked &&
  group.behaviours.some(({ kind }) => schema.moves[kind].rigs);

/** @param {Rig} rig */
const jointsOf = ({ skeleton, limbs }) =>
  JSON.stringify([skeleton, limbs], (name, value) => (name === "keys" ? undefined : value));

/** @param {Figure} figure @param {GS.Shape[]} others */
export const isDrawnAs = ({ shapes }, others) =>
  shapes.length === others.length && shapes.every((shape, at) => shape === others[at]);

export class Figures {
  /** The latest used comes last. @type {Figure[]} */
  #known = [];
  /** @type {{ figure: Figure, kinds: string[] } | null} */
  #wanted = null;
  #isPreviewing = false;
  #isRigging = false;
  /** @type {WeakSet<Figure>} */
  #awaited = new WeakSet();

  /** @param {GS.Editor} editor */
  constructor(editor) {
    this.editor = editor;
    editor.addEventListener("document", () => this.#rigWhatMoves());
  }

  /** @param {GS.Project} project @param {GS.Group} group */
  of(project, group) {
    const [shapes, joints] = [shapesOf(project, group), jointsOf(group)];
    const known = this.#known.find(
      (each) =>
        isDrawnAs(each, shapes) &&
        (each.joints === joints || (each.found && jointsOf(each.found) === joints)),
    );
    const { id, name, pivot, skeleton, limbs } = group;
    const alone = { ...schema.group, id, name, pivot, skeleton, limbs, shapes: group.shapes };
    const scene = { ...schema.blank, stage: project.stage, shapes, groups: [alone] };
    const figure = known ?? { shapes, joints, group: alone, project: scene, previews: {} };
    this.#known = [...this.#known.filter((each) => each !== figure), figure].slice(-MOST_FIGURES);
    return figure;
  }

  /** Fetch these previews, in place of any others. @param {Figure} figure @param {string[]} kinds */
  show(figure, kinds) {
    this.#wanted = { figure, kinds };
    if (!this.#isPreviewing) this.#preview();
  }

  async #preview() {
    this.#isPreviewing = true;
    for (let settled; this.#wanted;) {
      const { figure, kinds } = this.#wanted;
      const missing = kinds.filter((kind) => !(kind in figure.previews)).slice(0, PREVIEWS_A_CALL);
      if (!missing.length || !this.editor.selection.shapes.size) break;
      if (figure !== settled || this.editor.gesture) {
        settled = figure;
        await new Promise((resume) => setTimeout(resume, DWELL_MS));
      } else if (isUnrigged(figure.group) && figure.found === undefined) await this.#search(figure);
      else {
        const project = changeGroup(figure.group.id, figure.found ?? {})(figure.project);
        const previews = await this.#ask("previews", figure, { project, kinds: missing });
        for (const kind of missing) figure.previews[kind] = previews?.[kind] ?? null;
        this.editor.refresh();
      }
    }
    this.#isPreviewing = false;
  }

  /** @param {Figure} figure */
  #search(figure) {
    figure.search ??= this.#ask("skeleton", figure, { project: figure.project }).then((rig) => {
      figure.found = rig;
      this.editor.refresh();
    });
    return figure.search;
  }

  /** @param {string} name @param {Figure} figure @param {object} request */
  async #ask(name, figure, request) {
    try {
      return readJson(await callPatiently(name, { ...request, group: figure.group.id }));
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      figure.refusal = error.message;
      return null;
    }
  }

  /** The document itself says what is owed, so that no outage or reload can lose a skeleton. */
  #rigWhatMoves() {
    const { project, work } = this.editor.history.now;
    const group = work.edited && project.groups.find((each) => this.#isOwed(project, each));
    if (group) this.#rig(this.of(project, group), group.id);
  }

  /** @param {GS.Project} project @param {GS.Group} group */
  #isOwed(project, group) {
    if (!needsSkeleton(group)) return false;
    const figure = this.of(project, group);
    return figure.found !== null || !this.#awaited.has(figure);
  }

  /** It joins the steps that need it, and is no step itself. @param {Figure} figure @param {string} id */
  async #rig(figure, id) {
    const { editor } = this;
    if (this.#isRigging) return;
    this.#isRigging = true;
    editor.asking++;
    this.#awaited.add(figure);
    await this.#search(figure);
    editor.asking--;
    this.#isRigging = false;
    const { found, refusal } = figure;
    if (!found) editor.messages.notify(`${refusal} The figure moves as a whole for now.`);
    editor.amend(null, (project) => {
      const group = groupOf(project, id);
      const isOwed = group && needsSkeleton(group) && isDrawnAs(figure, shapesOf(project, group));
      return found && isOwed ? changeGroup(id, found)(project) : project;
    });
  }
}
