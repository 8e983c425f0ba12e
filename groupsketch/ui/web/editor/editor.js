/** The editor's state: the document, the edit under way, what is picked and the frame on show. */

import { Messages } from "./messages.js";
import { dissolvedGroups, groupOf } from "./model/groups.js";
import { History, newWork } from "./model/history.js";
import { entryOf } from "./model/keys.js";
import { clamp, overLimit, schema } from "./model/schema.js";
import { Selection } from "./model/selection.js";
import { Baker } from "./server/baker.js";
import { CallError, callPatiently, readJson } from "./server/client.js";
import { Figures } from "./server/figures.js";
import { objects } from "./server/objects.js";
import { Scene } from "./stage/scene.js";
import { editingBox, viewAt } from "./stage/view.js";
import { Viewport } from "./stage/viewport.js";
import { askToChoose } from "./tools/choose.js";
import { TOOLS } from "./tools/tools.js";

// Of what has not come yet, or has gone. The tools that work on the drawing itself show it whole.
const GHOST_OPACITY = 0.25;

/** Fires "document" when a step or the bake changes, "view" when anything on show does, and "sheet". */
export class Editor extends EventTarget {
  history = new History(schema.blank, newWork());
  figures = new Figures(this);
  baker = new Baker(() => this.#announce());
  /** It plays as the camera sees it, and is edited with the whole stage in sight. */
  viewport = new Viewport(() => (this.playing ? this.view.box : editingBox(this.scene)));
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
   * The one panel that a small screen has room for. With none, the page shows its own.
   * @type {"" | "inspector" | "timeline" | "tools"}
   */
  sheet = "";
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
   * @type {{ revision: string, edit: GS.Edit } | null}
   */
  live = null;
  /** @type {{ marks: GS.Mark[], project: GS.Project, revision: string } | null} */
  copied = null;
  /** Calls whose answers will finish an edit. */
  asking = 0;
  /** Whether the panels, and not only the picture, must be drawn again. */
  panelsOutdated = true;
  /** A field that takes the focus once the panels are drawn, as a selector. */
  wantsFocus = "";

  /** @type {GS.Edit | null} */
  #draft = null;
  /** @type {import("./model/selection.js").Picked} */
  #picked = {};
  /** @type {GS.Mark[]} */
  #marks = [];
  #selection = new Selection(this.project, this.#picked);
  #scene = new Scene(this.project);
  #playsOnceBaked = false;

  get scene() {
    const [{ project }, { motion }] = [this, this.baker];
    if (this.#scene.project !== project || this.#scene.motion !== motion) {
      this.#scene = new Scene(project, motion);
    }
    return this.#scene;
  }

  get still() {
    if (this.playing) return this.scene.at(this.frame);
    return this.scene.editableAt(this.frame, TOOLS[this.tool].still ? 1 : GHOST_OPACITY);
  }

  get view() {
    return viewAt(this.scene, this.frame);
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

  /** Whether an answer from the engine is awaited. */
  get isBusy() {
    return this.asking > 0 || objects.asking || !this.baker.hasBaked(this.project);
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
    const before = this.history.now.project;
    const project = edit?.(before) ?? before;
    const names = dissolvedGroups(before, project).map(({ name }) => `“${name}”`);
    if (names.length) {
      this.messages.notify(`That dropped the motion of ${names.join(", ")}. Undo brings it back.`);
    }
    return this.push(label, project, run);
  }

  /**
   * Make a whole project one undo step.
   * @param {string} label @param {GS.Project} project @param {string} [run]
   */
  push(label, project, run) {
    const { project: before, work } = this.history.now;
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

  /**
   * These are in the document, but typing them is no undo step.
   * @param {{ prompt?: string, title?: string }} text
   */
  setText(text) {
    const { project, work } = this.history.now;
    const prompt = (text.prompt ?? project.prompt).slice(0, schema.limits.prompt);
    const title = (text.title ?? project.title).slice(0, schema.limits.name);
    if (prompt === project.prompt && title === project.title) return;
    work.edited = true;
    this.amend(null, (each) => ({ ...each, prompt, title }));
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
    this.latest = this.live && this.isRefining ? this.live.edit(project) : project;
    this.#announce();
  }

  #announce() {
    this.#derive();
    void objects.want(this.latest, () => this.refresh());
    if (this.#playsOnceBaked) this.playIfItMoves();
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
   * Ask the engine, waiting for it if it is away. A refusal is shown, and gives undefined.
   * @param {string} name @param {object} request
   */
  async ask(name, request) {
    this.asking++;
    try {
      return readJson(await callPatiently(name, request));
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      this.messages.notify(error.message);
    } finally {
      this.asking--;
      this.refresh();
    }
  }

  /** Have the user point at something in the drawing. @param {string} question */
  pick(question) {
    return askToChoose(this, question);
  }

  /** @param {GS.Gesture | null} gesture */
  begin(gesture) {
    [this.gesture, this.#playsOnceBaked] = [gesture, false];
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
    const hasPanel = !["select", "choose"].includes(name);
    if (this.sheet === "tools" || (hasPanel && !this.sheet)) this.openSheet("inspector");
    this.refresh();
  }

  /** @param {Editor["sheet"]} sheet */
  openSheet(sheet) {
    this.sheet = sheet;
    this.dispatchEvent(new Event("sheet"));
    this.refresh();
  }

  /** @param {number} frame */
  seek(frame) {
    this.playing = this.#playsOnceBaked = false;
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

  /** Only the bake knows whether it does. Any gesture or seek before then calls this off. */
  playIfItMoves() {
    this.#playsOnceBaked = !this.baker.hasBaked(this.project);
    if (!this.#playsOnceBaked && this.baker.motion?.moves) this.play();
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
