/** All that the page around the editor may do with it. */

import { BUILT_IN, isLink } from "./autosave.js";
import { History, newWork } from "./model/history.js";
import { keepingText, mergingMotion } from "./model/merging.js";
import { remembered, schema } from "./model/schema.js";
import { tellerOf } from "./story/teller.js";

/**
 * @typedef {object} Snapshot
 * @property {GS.Project} project as the stage plays it, with any refinement that is still running
 * @property {string} revision
 * @property {string} work changes when another drawing is opened
 * @property {string} link the fragment of the link that holds just this drawing, or ""
 * @property {number} frame
 * @property {boolean} stale
 *
 * @typedef {{ revision?: string, asked?: GS.Project }} Asking the snapshot that a job was given
 */

/** @param {string | undefined} source see `Work` */
const workFrom = (source) => newWork({ source, family: isLink(source) ? source : undefined });

export class Facade {
  #editor;
  #autosave;

  /** @param {GS.Editor} editor @param {import("./autosave.js").Autosave} autosave */
  constructor(editor, autosave) {
    this.#editor = editor;
    this.#autosave = autosave;
  }

  /** For the story's panel, which is outside the editor. */
  get story() {
    return tellerOf(this.#editor);
  }

  /** The editor's own state, for tests and benchmarks. */
  get internals() {
    return { editor: this.#editor, autosave: this.#autosave };
  }

  /** Whether a question on the stage waits for the user. */
  get isAsking() {
    return this.#editor.messages.questions.length > 0;
  }

  /** @returns {Snapshot} */
  snapshot() {
    const { history, latest, scene, frame, isStale } = this.#editor;
    const { work, revision } = history.now;
    const { id, edited, source = "" } = work;
    return {
      project: latest,
      revision,
      work: id,
      link: isLink(source) && !edited ? source : "",
      frame: scene.onTimeline(frame),
      stale: isStale,
    };
  }

  /**
   * Called now, and after every change of the document.
   * @param {(snapshot: Snapshot) => void} listener
   */
  subscribe(listener) {
    /** @type {Snapshot | undefined} */
    let told;
    const tell = () => {
      const now = this.snapshot();
      if (now.project !== told?.project || now.stale !== told.stale) listener((told = now));
    };
    this.#editor.addEventListener("document", tell);
    tell();
    return () => this.#editor.removeEventListener("document", tell);
  }

  /** Called when another group is picked. @param {(id: string) => void} listener */
  onPick(listener) {
    let told = "";
    this.#editor.addEventListener("view", () => {
      const id = this.#editor.selection.group?.id ?? told;
      if (id !== told) listener((told = id));
    });
  }

  /**
   * Show a shared link, or else saved work, or else the example.
   * @param {{ example: GS.Project, shared?: GS.Project | null }} choices
   * @returns {Promise<"shared" | "saved" | "example">}
   */
  async start({ example, shared }) {
    const editor = this.#editor;
    const { own, newest } = await this.#autosave.restorable();
    // The Hub's page keeps a link in its address, and hands it to our frame at every reload.
    const isRemix = parent !== window && own?.family === location.hash;
    const record = shared && !isRemix ? undefined : (own ?? newest);
    const saved = record && (await this.#upgraded(record.project));
    if (editor.history.undoLabel !== undefined) {
      if (shared) this.open(shared, { link: location.hash });
      return "saved";
    }
    const source = shared ? location.hash : BUILT_IN + example.title;
    const work = saved ? this.#autosave.resume(record) : workFrom(source);
    editor.history = new History(saved ?? shared ?? example, work);
    this.#show();
    if (saved) return "saved";
    return shared ? "shared" : "example";
  }

  /**
   * Another drawing, as one undo step.
   * @param {GS.Project} project @param {{ label?: string, link?: string, builtIn?: boolean }} options
   */
  open(project, { label = "Open", link, builtIn } = {}) {
    this.#switchTo(project, label, workFrom(builtIn ? BUILT_IN + project.title : link));
  }

  /** @param {import("./autosave.js").Saved} saved */
  async reopen(saved) {
    const project = await this.#upgraded(saved.project);
    if (project) this.#switchTo(project, "Open", this.#autosave.resume(saved));
  }

  openBlank() {
    this.open({ ...schema.blank }, { label: "New drawing", builtIn: true });
  }

  /**
   * A changed version of a snapshot. Over newer edits it needs the user's say.
   * @param {GS.Project} project @param {Asking & { label?: string, place?: boolean }} options
   * @returns {Promise<boolean>} whether it was applied
   */
  async apply(project, { label = "Change", revision, asked, place = false } = {}) {
    const editor = this.#editor;
    if (revision && (revision !== editor.history.now.revision || editor.gesture)) {
      const text = `You have edited since asking for “${label}”. Applying it replaces those edits.`;
      if (!(await editor.messages.confirm(text, "Apply", "Keep my edits"))) return false;
      if (!editor.history.isOfThisWork(revision)) {
        this.#switchTo(project, label, newWork({ edited: true }));
        return true;
      }
    }
    editor.cancelGesture();
    const now = editor.history.now.project;
    // The same shapes keep their bake, their place on the server and their share of memory.
    const isSame = JSON.stringify(project.shapes) === JSON.stringify(now.shapes);
    const result = isSame ? { ...project, shapes: now.shapes } : project;
    editor.push(label, keepingText(asked ?? now, result)(now));
    if (place) {
      const known = new Set(now.shapes.map(({ id }) => id));
      editor.setTool("arrange");
      editor.select({ shapes: project.shapes.map(({ id }) => id).filter((id) => !known.has(id)) });
    } else this.#show();
    return true;
  }

  /**
   * Play the result so far of a refinement that is still running.
   * @param {GS.Project} project @param {Asking} options
   */
  previewRefinement(project, options = {}) {
    const editor = this.#editor;
    const { revision = editor.history.now.revision, asked = editor.history.now.project } = options;
    const isFirst = !editor.live;
    editor.live = { revision, edit: remembered(mergingMotion(asked, project)) };
    editor.changed();
    if (isFirst && editor.isRefining) this.#playIfIdle();
  }

  /** Edits made meanwhile stay. @param {GS.Project} project @param {Asking} options */
  async applyRefinement(project, options = {}) {
    const editor = this.#editor;
    const now = editor.history.now;
    const { revision = now.revision, asked = now.project } = options;
    editor.live = null;
    if (editor.history.isOfThisWork(revision)) {
      editor.push("Refine", mergingMotion(asked, project)(now.project));
      return this.#playIfIdle();
    }
    editor.changed();
    const text = "The refinement of your earlier drawing is ready.";
    if (await editor.messages.confirm(text, "Open it", "Discard it")) {
      this.#switchTo(project, "Refine", newWork({ edited: true }));
    }
  }

  /** @param {{ prompt?: string, title?: string }} text */
  setText(text) {
    this.#editor.setText(text);
  }

  /** @param {(isOpen: boolean) => void} listener see `Editor.sheet` */
  watchSheet(listener) {
    this.#editor.addEventListener("sheet", () => listener(!!this.#editor.sheet));
  }

  closeSheet() {
    this.#editor.openSheet("");
  }

  /** @param {string} text */
  notify(text) {
    this.#editor.messages.notify(text);
  }

  /**
   * A browser keeps drawings over upgrades, and Python owns the migrations.
   * @param {GS.Project} saved @returns {Promise<GS.Project | undefined>}
   */
  async #upgraded(saved) {
    return saved.format === schema.blank.format ? saved : this.#editor.ask("upgrade", { saved });
  }

  /**
   * @param {GS.Project} project @param {string} label
   * @param {import("./model/history.js").Work} work
   */
  #switchTo(project, label, work) {
    this.#editor.cancelGesture();
    this.#editor.history.push(project, label, work);
    this.#show();
  }

  #show() {
    const editor = this.#editor;
    editor.viewport.fit();
    editor.changed();
    editor.select({});
    editor.seek(0);
    editor.setTool(editor.project.shapes.length ? "select" : "pen");
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) editor.playIfItMoves();
  }

  #playIfIdle() {
    const { gesture, tool, selection } = this.#editor;
    if (!gesture && tool === "select" && !selection.shapes.size) this.#editor.play();
  }
}
