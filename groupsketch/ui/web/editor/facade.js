/** All that the page around the editor may do with it. */

import { History, newWork } from "./model/history.js";
import { schema } from "./model/schema.js";

/** @typedef {{ project: GS.Project, revision: string, frame: number, stale: boolean }} Snapshot */

/** @param {GS.Project} project */
const moves = ({ groups, boil, refinement }) =>
  !!(boil || refinement) ||
  groups.some((g) => g.keys.length || g.behaviours.length || g.limbs.some((l) => l.keys.length));

export class Facade {
  #editor;
  #autosave;

  /** @param {GS.Editor} editor @param {import("./autosave.js").Autosave} autosave */
  constructor(editor, autosave) {
    this.#editor = editor;
    this.#autosave = autosave;
  }

  /** The editor's own state, for tests and benchmarks. */
  get internals() {
    return { editor: this.#editor, autosave: this.#autosave };
  }

  /** @returns {Snapshot} */
  snapshot() {
    const { history, scene, frame, isStale } = this.#editor;
    const { project, revision } = history.now;
    return { project, revision, frame: scene.onTimeline(frame), stale: isStale };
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

  /**
   * Show a shared link, or else saved work, or else the example.
   * @param {{ example: GS.Project, shared?: GS.Project | null }} choices
   * @returns {Promise<"shared" | "saved" | "example">}
   */
  async start({ example, shared }) {
    const editor = this.#editor;
    const { own, newest } = await this.#autosave.restorable();

    // A reload keeps the link in the address, though the visitor may have edited it since.
    const saved = shared ? own?.link === location.hash && own : (own ?? newest);
    const origin = saved || { project: shared ?? example };
    const isUntouched = editor.history.undoLabel === undefined;
    if (isUntouched) {
      editor.history = new History(origin.project, this.#autosave.resume(origin, true));
      this.#show();
    } else if (shared) this.open(shared);
    return saved || !isUntouched ? "saved" : shared ? "shared" : "example";
  }

  /** Another drawing, as one undo step. @param {GS.Project} project */
  open(project, { label = "Open" } = {}) {
    this.#switchTo(project, label, newWork());
  }

  /** @param {import("./autosave.js").Saved} saved */
  reopen(saved) {
    this.#switchTo(saved.project, "Open", this.#autosave.resume(saved, false));
  }

  openBlank() {
    this.open({ ...schema.blank }, { label: "New drawing" });
  }

  /**
   * A changed version of the snapshot with this revision. Over newer edits it needs the user's say.
   * @param {GS.Project} project
   * @param {{ label?: string, revision?: string, place?: boolean }} options
   */
  async apply(project, { label = "Change", revision, place = false } = {}) {
    const editor = this.#editor;
    if (revision && (revision !== editor.history.now.revision || editor.gesture)) {
      const text = `You have edited since asking for “${label}”. Applying it replaces those edits.`;
      if (!(await editor.messages.confirm(text, "Apply", "Keep my edits"))) return false;
      if (!editor.history.isOfThisWork(revision)) {
        this.#switchTo(project, label, newWork(true));
        return true;
      }
    }
    editor.cancelGesture();
    const before = editor.history.now.project.shapes;
    // The same shapes keep their bake, their place on the server and their share of memory.
    const isSame = JSON.stringify(project.shapes) === JSON.stringify(before);
    editor.commit(label, () => (isSame ? { ...project, shapes: before } : project));
    if (place) {
      const known = new Set(before.map(({ id }) => id));
      editor.setTool("arrange");
      editor.select({ shapes: project.shapes.map(({ id }) => id).filter((id) => !known.has(id)) });
    } else this.#show();
    return true;
  }

  /**
   * Play a refinement that is still running. Null ends it.
   * @param {GS.Refinement | null} refinement @param {{ revision?: string }} options
   */
  previewRefinement(refinement, { revision = this.snapshot().revision } = {}) {
    const editor = this.#editor;
    const isFirst = !editor.live;
    editor.live = refinement && { refinement, revision };
    editor.changed();
    if (isFirst && editor.isRefining) this.#playIfIdle();
  }

  /**
   * Only the refinement is taken, so edits made meanwhile stay.
   * @param {GS.Project} project @param {{ revision?: string }} options
   */
  async applyRefinement(project, { revision = this.snapshot().revision } = {}) {
    const editor = this.#editor;
    editor.live = null;
    if (editor.history.isOfThisWork(revision)) {
      editor.commit("Refine", (now) => ({ ...now, refinement: project.refinement }));
      return this.#playIfIdle();
    }
    editor.changed();
    const text = "The refinement of your earlier drawing is ready.";
    if (await editor.messages.confirm(text, "Open it", "Discard it")) {
      this.#switchTo(project, "Refine", newWork(true));
    }
  }

  /**
   * These are in the document, but typing them is no undo step.
   * @param {{ prompt?: string, title?: string }} text
   */
  setText(text) {
    const { project, work } = this.#editor.history.now;
    const prompt = (text.prompt ?? project.prompt).slice(0, schema.limits.prompt);
    const title = (text.title ?? project.title).slice(0, schema.limits.name);
    if (prompt === project.prompt && title === project.title) return;
    work.edited = true;
    this.#editor.amend(null, (each) => ({ ...each, prompt, title }));
  }

  /** @param {string} text */
  notify(text) {
    this.#editor.messages.notify(text);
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
    editor.changed();
    editor.camera.fit();
    editor.select({});
    editor.seek(0);
    editor.setTool(editor.project.shapes.length ? "select" : "pen");
    const isWelcome = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (moves(editor.project) && isWelcome) editor.play();
  }

  #playIfIdle() {
    const { gesture, tool, selection } = this.#editor;
    if (!gesture && tool === "select" && !selection.shapes.size) this.#editor.play();
  }
}
