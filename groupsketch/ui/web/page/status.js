/** The browser's half of `ui/status.py`: starts jobs, shows reports, hands edits to the editor. */

import { editorReady } from "../editor/ready.js";
import { watchConnection } from "./connection.js";
import { make } from "./elements.js";
import { offerElements } from "./offers.js";

/** @typedef {import("./types.js").Report} Report */
/** @typedef {import("./types.js").Edit} Edit */
/** @typedef {{ticket: string, revision: string, asked: GS.Project, refined?: Edit}} Job */

const editor = await editorReady;
/** @type {Map<string, Status>} */
const statuses = new Map();
let tickets = 0;
// A job that takes longer shows how long it has run.
const QUIET_SECONDS = 3;

watchConnection((ticket, ahead) => statuses.forEach((status) => status.queued(ticket, ahead)));

class Status {
  #view = make("div", { className: "report" });
  #line = make("p", { role: "status" });
  #bar = make("progress", { ariaLabel: "Progress" });
  #elapsed = make("small", { className: "elapsed" });
  #timer = 0;
  #rest = make("div", { className: "results" });
  /** @type {Job | null} */
  #job = null;
  /** @type {GS.Project | null} What the offers on show were made from. */
  #offeredFor = null;
  #withdrawal = new AbortController();

  constructor() {
    const outdated = make(
      "p",
      { className: "outdated" },
      "You have changed things since. Make it again.",
    );
    this.#view.append(this.#line, this.#bar, this.#elapsed, outdated, this.#rest);
    this.show({ message: "" });
    editor.subscribe(() => this.#markOutdated());
  }

  /** @param {HTMLElement} element */
  drawIn(element) {
    if (this.#view.parentElement !== element) element.replaceChildren(this.#view);
  }

  /**
   * @param {string} message
   * @param {unknown[]} values the job's own inputs
   * @returns {unknown[]} all that the server gets
   */
  begin(message, values) {
    this.#end();
    const { project, revision, frame } = editor.snapshot();
    const ticket = String((tickets += 1));
    this.#job = { ticket, revision, asked: project };
    this.show({ message, busy: true });
    this.#view.scrollIntoView({ block: "nearest" });
    const began = performance.now();
    this.#timer = setInterval(() => {
      const seconds = Math.round((performance.now() - began) / 1000);
      if (seconds >= QUIET_SECONDS) this.#elapsed.textContent = `${seconds} s`;
    }, 1000);
    return [[ticket, Math.round(frame), JSON.stringify(project)].join("\n"), ...values];
  }

  /** @param {Report | null} report */
  receive(report) {
    const job = this.#job;
    // Reports still arrive after a stop, and Gradio sends a stream's last one twice.
    if (!job || report?.ticket !== job.ticket) return;
    const delivery = report.edit && this.#deliver(report.edit, job);
    if (report.busy) return this.show(report);
    this.#offeredFor = report.offers?.length ? job.asked : null;
    this.#finish(report);
    if (!delivery || !editor.isAsking) return;
    // The editor may have to ask first, and the report is not true until it has its answer.
    this.show({ message: "It is ready. Answer the question on the stage." });
    void delivery.then((applied) => {
      if (!this.#job)
        this.show(applied ? report : { message: "Not applied. Your edits are kept." });
    });
  }

  /** @param {string} ticket @param {number} ahead */
  queued(ticket, ahead) {
    if (ticket !== this.#job?.ticket || !ahead) return;
    this.show({ message: `Waiting for a turn: ${ahead} ahead of you.`, busy: true });
  }

  /** @param {string} message */
  stop(message) {
    if (this.#job) this.#finish({ message });
  }

  lose() {
    const message = "The server is out of reach, or too busy. Your drawing is safe. Try again.";
    if (this.#job) this.#finish({ message, failed: true });
  }

  clear() {
    this.#end();
    this.show({ message: "" });
  }

  clearIfIdle() {
    if (!this.#job) this.clear();
  }

  /** @param {Report} report */
  show({ message, details = [], failed = false, busy = false, fraction = null, offers = [] }) {
    this.#line.textContent = message;
    this.#view.classList.toggle("failed", failed);
    this.#view.classList.toggle("empty", !message && !details.length && !offers.length);
    const panel = this.#view.closest(".step, #photo");
    panel?.toggleAttribute("data-busy", busy);
    document.getElementById(`${panel?.id}-button`)?.toggleAttribute("data-busy", busy);
    this.#bar.hidden = !busy;
    if (fraction === null) this.#bar.removeAttribute("value");
    else this.#bar.value = fraction;
    // A preview stays until the next is ready, so that it does not blink.
    if (busy && this.#rest.querySelector(".picture")) return;
    const list = make("ul", {}, ...details.map((line) => make("li", {}, line)));
    this.#withdrawal.abort();
    const { signal } = (this.#withdrawal = new AbortController());
    const offered = offers.flatMap((offer) => offerElements(offer, signal));
    this.#rest.replaceChildren(...offered, ...(details.length ? [list] : []));
    if (!offers.length) this.#offeredFor = null;
    this.#markOutdated();
  }

  /** @param {Report} report */
  #finish(report) {
    const kept = this.#job?.refined && (report.failed || !report.ticket);
    this.#end();
    this.show(
      kept ? { ...report, message: `${report.message} The result so far is kept.` } : report,
    );
    if (report.edit?.kind !== "open") this.#view.scrollIntoView({ block: "nearest" });
  }

  /** However a refinement ends, its last preview becomes the result. */
  #end() {
    const job = this.#job;
    this.#job = null;
    clearInterval(this.#timer);
    this.#elapsed.textContent = "";
    if (job?.refined) editor.applyRefinement(JSON.parse(job.refined.project), job);
  }

  /**
   * @param {Edit} edit
   * @param {Job} job
   * @returns {Promise<boolean> | undefined} whether a change was applied
   */
  #deliver(edit, job) {
    const { kind, label } = edit;
    if (edit.project === job.refined?.project) return;
    const project = JSON.parse(edit.project);
    if (kind === "refinement") {
      job.refined = edit;
      editor.previewRefinement(project, job);
    } else if (kind === "open") {
      open(project, { label });
    } else {
      return editor.apply(project, { ...job, label, place: kind === "place" });
    }
  }

  #markOutdated() {
    const changed = !!this.#offeredFor && this.#offeredFor !== editor.snapshot().project;
    this.#view.classList.toggle("is-outdated", changed);
  }
}

/**
 * Another drawing, or a blank page. What was said about the last one goes.
 * @param {GS.Project | null} project @param {Parameters<GS.Facade["open"]>[1]} [options]
 */
export function open(project, options) {
  statuses.forEach((status) => status.clearIfIdle());
  if (project) editor.open(project, options);
  else editor.openBlank();
}

/** @param {string} name */
export function statusNamed(name) {
  const status = statuses.get(name) ?? new Status();
  statuses.set(name, status);
  return status;
}

/** @param {import("./types.js").Widget<{value: Report | null, name: string}>} widget */
export function mount({ element, props, watch }) {
  const status = statusNamed(props.name);
  const update = () => {
    status.drawIn(element);
    status.receive(props.value);
  };
  watch("value", update);
  update();
}
