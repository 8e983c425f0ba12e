/** The editor's state: the document, the edit under way, what is picked and the frame on show. */

import { Messages } from "./messages.js";
import { groupOf } from "./model/groups.js";
import { History, newWork } from "./model/history.js";
import { entryOf } from "./model/keys.js";
import { clamp, overLimit, schema } from "./model/schema.js";
import { Selection } from "./model/selection.js";
import { Baker } from "./server/baker.js";
import { call, CallError, readJson } from "./server/client.js";
import { Camera } from "./stage/camera.js";
import { Scene } from "./stage/scene.js";
import { TOOLS } from "./tools/tools.js";

/** Fires "document" when a step or the bake changes, and "view" when anything on show does. */
export class Editor extends EventTarget {
  history = new History(schema.blank, newWork());
  baker = new Baker(() => this.#announce());
  camera = new Camera(() => this.project.stage);
  /** The document with any refinement that is still running. */
  latest = schema.blank;
  /** That, with the edit under way. */
  project = schema.blank;
  /** @type {GS.Gesture | null} */
  gesture = null;
  tool = "select";
  frame = 0;
  playing = false;
  onion = false;
  /**
   * The space bar pans while it is held, and plays if it did not.
   * @type {"" | "held" | "panned"}
   */
  space = "";
  /** The width is in thousandths of the stage. An empty colour stands out from the paper. */
  pen = { colour: "", width: 6, filled: false, fill: "#ffd43b" };
  messages = new Messages(() => this.refresh());
  /**
   * A refinement that is still running.
   * @type {{ revision: string, refinement: GS.Refinement } | null}
   */
  live = null;
  /** @type {{ marks: GS.Mark[], project: GS.Project, revision: string } | null} */
  copied = null;
  /** Calls whose answers will finish an edit. */
  asking = 0;
  /** Whether the panels, and not only the picture, must be drawn again. */
  panelsOutdated = true;

  /** @type {GS.Edit | null} */
  #draft = null;
  /** @type {import("./model/selection.js").Picked} */
  #picked = {};
  /** @type {GS.Mark[]} */
  #marks = [];
  #selection = new Selection(this.project, this.#picked);
  #scene = new Scene(this.project);

  get scene() {
    const [{ project }, { motion }] = [this, this.baker];
    if (this.#scene.project !== project || this.#scene.motion !== motion) {
      this.#scene = new Scene(project, motion);
    }
    return this.#scene;
  }

  get still() {
    return this.scene.at(this.frame);
  }

  get selection() {
    if (this.#selection.project !== this.project || this.#selection.picked !== this.#picked) {
      this.#selection = new Selection(this.project, this.#picked);
    }
    return this.#selection;
  }

  /** The picked marks of the timeline. */
  get marks() {
    const { project } = this;
    return this.#marks.filter(
      (mark) => entryOf(project, mark) && !groupOf(project, mark.group)?.locked,
    );
  }

  /** Whether marks were picked last, even if they are gone by now. */
  get isOnMarks() {
    return this.#marks.length > 0;
  }

  get isRefining() {
    return !!this.live && this.history.isOfThisWork(this.live.revision);
  }

  /** Whether edits came after the refinement. */
  get isStale() {
    const [{ refinement }, { motion }] = [this.history.now.project, this.baker];
    return !!motion?.stale && motion.project.refinement?.fingerprint === refinement?.fingerprint;
  }

  /** @param {import("./model/selection.js").Picked} picked @param {GS.Mark[]} marks */
  select(picked, marks = []) {
    [this.#picked, this.#marks] = [picked, marks];
    this.refresh();
  }

  /** Show an edit without making it a step. @param {GS.Edit | null} edit */
  draft(edit) {
    this.#draft = edit;
    this.#derive();
  }

  /**
   * Make an edit, or else the draft, one undo step.
   * @param {string} label @param {GS.Edit | null} edit @param {string} [run] see `History.push`
   */
  commit(label, edit = this.#draft, run) {
    const { project: before, work } = this.history.now;
    const project = edit?.(before) ?? before;
    // A reply can land in the middle of a drag, which goes on.
    if (!this.gesture) this.#draft = null;
    const refusal = overLimit(project);
    if (refusal) this.messages.notify(refusal);
    else if (project !== before) {
      work.edited = true;
      this.history.push(project, label, work, run);
    }
    this.changed();
    return this.history.now;
  }

  /**
   * See `History.amend`.
   * @param {import("./model/history.js").Step | null} from @param {GS.Edit} edit
   */
  amend(from, edit) {
    this.history.amend(from, edit);
    this.changed();
  }

  /** @param {number} steps negative to undo */
  travel(steps) {
    if (this.gesture) return this.cancelGesture();
    this.#draft = null;
    this.history.travel(steps);
    this.changed();
  }

  /** Call this after changing the history. */
  changed() {
    const { project } = this.history.now;
    this.latest =
      this.live && this.isRefining ? { ...project, refinement: this.live.refinement } : project;
    this.#announce();
  }

  #announce() {
    this.#derive();
    this.dispatchEvent(new Event("document"));
  }

  #derive() {
    const base = this.latest;
    this.project = this.#draft?.(base) ?? base;
    // Sending every shape again at each move of a drag would only slow it down.
    this.baker.want(this.project.shapes === base.shapes ? this.project : base);
    this.frame = Math.min(this.frame, (this.playing ? this.scene : this.project).frames - 1);
    this.refresh();
  }

  /**
   * Ask the engine. A failure is shown, and gives undefined.
   * @param {string} name @param {object} request
   */
  async ask(name, request) {
    this.asking++;
    try {
      return readJson(await call(name, request));
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      this.messages.notify(error.message);
    } finally {
      this.asking--;
      this.refresh();
    }
  }

  /** @param {GS.Gesture | null} gesture */
  begin(gesture) {
    this.gesture = gesture;
    this.refresh();
  }

  /** @param {boolean} moved */
  endGesture(moved) {
    const { gesture } = this;
    this.gesture = null;
    if (moved || !gesture?.click) gesture?.commit();
    else gesture.click();
    this.draft(null);
  }

  cancelGesture() {
    const { gesture } = this;
    if (!gesture) return;
    this.gesture = null;
    gesture.cancel?.();
    this.draft(null);
  }

  /** @param {string} name */
  setTool(name) {
    this.cancelGesture();
    if (TOOLS[name].still || name === "record") this.seek(0);
    else if (name !== "select" && name !== "hand") this.pause();
    this.tool = name;
    this.refresh();
  }

  /** @param {number} frame */
  seek(frame) {
    this.playing = false;
    this.frame = clamp(Math.round(frame), 0, this.project.frames - 1);
    if (this.frame && TOOLS[this.tool].still) this.tool = "select";
    this.refresh();
  }

  /** @param {number} from */
  play(from = this.frame) {
    if (TOOLS[this.tool].still) this.tool = "select";
    [this.playing, this.frame] = [true, from];
    this.refresh();
  }

  pause() {
    this.seek(this.scene.onTimeline(this.frame));
  }

  refresh() {
    this.panelsOutdated = true;
    this.repaint();
  }

  repaint() {
    this.dispatchEvent(new Event("view"));
  }
}
