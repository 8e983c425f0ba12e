/** Keeps a bake of the project on its way: one call at a time, always for the newest edit. */

import { remembered } from "../model/schema.js";
import { call, CallError } from "./client.js";
import { Motion } from "./motion.js";

// Enough that undo, redo and comparing with a refinement play at once.
const KEPT_BAKES = 6;
const KEPT_BYTES = 100_000_000;
const [FIRST_RETRY_MS, LAST_RETRY_MS] = [400, 4000];
const GONE = 410;

let identities = 0;
const identity = remembered(() => ++identities);

/** All that bears on motion, apart from the two bulky fields. @param {GS.Project} project */
function outline({ format, stage, frames, fps, loop, boil, groups }) {
  const unmarked = groups.map((group) => ({ ...group, colour: null, locked: false }));
  return { format, stage, frames, fps, loop, boil, groups: unmarked };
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
  }

  async #run() {
    this.#running = true;
    let pause = FIRST_RETRY_MS;
    while (this.#wanted && !this.hasBaked(this.#wanted)) {
      const project = this.#wanted;
      if (signature(project) === this.#refused) break;
      try {
        const motion = await this.#bake(project);
        // An undo may have brought back a kept bake meanwhile.
        if (!this.hasBaked(this.#wanted)) this.motion = motion;
        this.#keep(motion);
        [this.problem, this.#refused] = ["", ""];
      } catch (error) {
        if (!(error instanceof CallError)) throw error;
        this.problem = error.passing ? `${error.message} Your edits are kept.` : error.message;
        if (!error.passing) this.#refused = signature(project);
        else {
          this.#onChange();
          await new Promise((resume) => setTimeout(resume, pause));
          pause = Math.min(2 * pause, LAST_RETRY_MS);
        }
      }
      this.#onChange();
    }
    this.#running = false;
  }

  /** @param {GS.Project} project @returns {Promise<Motion>} */
  async #bake(project) {
    const { shapes, refinement } = project;
    const bulky = Object.entries(refinement ? { shapes, refinement } : { shapes });
    const named = bulky.filter(([, value]) => this.#tokens.has(value));
    const bulk = bulky.map(([field, value]) => {
      const token = this.#tokens.get(value);
      return [field, token ? { token } : { text: JSON.stringify(value) }];
    });
    const held = this.motion?.grids ?? new Map();
    try {
      const request = { project: outline(project), bulk: Object.fromEntries(bulk) };
      const bytes = await call("bake", { ...request, held: [...held.keys()] });
      const motion = new Motion(project, bytes, held);
      for (const [field, value] of bulky) this.#tokens.set(value, motion.tokens[field]);
      return motion;
    } catch (error) {
      if (!(error instanceof CallError && error.status === GONE && named.length)) throw error;
      for (const [, value] of named) this.#tokens.delete(value);
      return this.#bake(project);
    }
  }

  /** @param {Motion} motion */
  #keep(motion) {
    this.#kept.set(signature(motion.project), motion);
    const bytes = [...motion.grids.values()].reduce((sum, grid) => sum + grid.byteLength, 1);
    const room = Math.min(KEPT_BAKES, Math.ceil(KEPT_BYTES / bytes));
    this.#kept = new Map([...this.#kept].slice(-room));
  }
}
