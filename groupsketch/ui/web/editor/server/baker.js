/** Keeps a bake of the project on its way: one call at a time, always for the newest edit. */

import { remembered } from "../model/schema.js";
import { backOff, call, CallError } from "./client.js";
import { Motion } from "./motion.js";

// Enough that undo, redo and comparing with a refinement play at once.
const KEPT_BAKES = 6;
const KEPT_BYTES = 100_000_000;
// A quicker bake is left to finish, even if outdated: stopping one costs the server a worker.
const ABORTABLE_AFTER_MS = 1500;
// They are sent apart, or have no bearing on the picture.
const LEFT_OUT = ["shapes", "refinement", "title", "prompt", "plan", "story"];
const GONE = 410;

let identities = 0;
const identity = remembered(() => ++identities);

/** All that bears on motion, apart from the two bulky fields. @param {GS.Project} project */
function outline(project) {
  const fields = Object.entries(project).filter(([name]) => !LEFT_OUT.includes(name));
  const groups = project.groups.map((group) => ({ ...group, colour: null, locked: false }));
  return { ...Object.fromEntries(fields), groups };
}

const signature = remembered((/** @type {GS.Project} */ project) => {
  const { shapes, refinement } = project;
  return JSON.stringify([outline(project), identity(shapes), refinement && identity(refinement)]);
});

export class Baker {
  /**
   * The bake of the wanted project, or else the latest, over which newer edits are drawn.
   * @type {Motion | undefined}
   */
  motion;
  /** Why the wanted project has no bake. */
  problem = "";
  /** @type {GS.Project | undefined} */
  #wanted;
  #refused = "";
  #running = false;
  #abortIfOutdated = () => {};
  /** @type {Map<string, Motion>} */
  #kept = new Map();
  /** What the server calls the bulky fields that it has seen. @type {WeakMap<object, string>} */
  #tokens = new WeakMap();
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {GS.Project} project */
  hasBaked(project) {
    return !!this.motion && signature(this.motion.project) === signature(project);
  }

  /** @param {GS.Project} project */
  want(project) {
    this.#wanted = project;
    this.motion = this.#kept.get(signature(project)) ?? this.motion;
    if (this.hasBaked(project)) [this.problem, this.#refused] = ["", ""];
    else if (!this.#running) void this.#run();
    this.#abortIfOutdated();
  }

  async #run() {
    this.#running = true;
    let failures = 0;
    while (this.#wanted && !this.hasBaked(this.#wanted)) {
      const project = this.#wanted;
      if (signature(project) === this.#refused) break;
      const attempt = new AbortController();
      const timer = setTimeout(() => {
        this.#abortIfOutdated = () => {
          if (this.#wanted && signature(this.#wanted) !== signature(project)) attempt.abort();
        };
        this.#abortIfOutdated();
      }, ABORTABLE_AFTER_MS);
      try {
        const motion = await this.#bake(project, attempt.signal);
        // An undo may have brought back a kept bake meanwhile.
        if (!this.hasBaked(this.#wanted)) this.motion = motion;
        this.#keep(motion);
        [this.problem, this.#refused] = ["", ""];
      } catch (error) {
        if (attempt.signal.aborted) continue;
        if (!(error instanceof CallError)) throw error;
        this.problem = error.passing ? `${error.message} Your edits are kept.` : error.message;
        if (!error.passing) this.#refused = signature(project);
        else {
          this.#onChange();
          await backOff(failures++);
        }
      } finally {
        clearTimeout(timer);
      }
      this.#onChange();
    }
    this.#running = false;
  }

  /** @param {GS.Project} project @param {AbortSignal} signal @returns {Promise<Motion>} */
  async #bake(project, signal) {
    const { shapes, refinement } = project;
    const bulky = Object.entries(refinement ? { shapes, refinement } : { shapes });
    const named = bulky.filter(([, value]) => this.#tokens.has(value));
    const bulk = bulky.map(([field, value]) => {
      const token = this.#tokens.get(value);
      return [field, token ? { token } : { text: JSON.stringify(value) }];
    });
    const held = this.motion?.blobs ?? new Map();
    try {
      const request = { project: outline(project), bulk: Object.fromEntries(bulk) };
      const bytes = await call("bake", { ...request, held: [...held.keys()] }, signal);
      const motion = new Motion(project, bytes, held);
      for (const [field, value] of bulky) this.#tokens.set(value, motion.tokens[field]);
      return motion;
    } catch (error) {
      if (!(error instanceof CallError && error.status === GONE && named.length)) throw error;
      for (const [, value] of named) this.#tokens.delete(value);
      return this.#bake(project, signal);
    }
  }

  /** @param {Motion} motion */
  #keep(motion) {
    this.#kept.set(signature(motion.project), motion);
    const bytes = [...motion.blobs.values()].reduce((sum, blob) => sum + blob.byteLength, 1);
    const room = Math.min(KEPT_BAKES, Math.ceil(KEPT_BYTES / bytes));
    this.#kept = new Map([...this.#kept].slice(-room));
  }
}
