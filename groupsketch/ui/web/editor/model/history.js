/** The document and its past. Projects are immutable, so steps share all that they left alone. */

const MOST_STEPS = 200;

/**
 * One drawing through all its edits. Opening another starts another work.
 * @typedef {object} Work
 * @property {string} id
 * @property {boolean} edited
 * @property {string} [source] the example, link or saved drawing that it is until it is edited
 * @property {string} [family] shared by the versions of one drawing
 *
 * @typedef {{ project: GS.Project, work: Work, revision: string, label: string, run?: string }} Step
 */

/** @param {Partial<Work>} known @returns {Work} */
export const newWork = (known = {}) => ({
  id: crypto.getRandomValues(new Uint32Array(2)).join("-"),
  edited: false,
  ...known,
});

export class History {
  /** @type {Step[]} */
  #steps = [];
  #index = -1;
  #count = 0;

  /** @param {GS.Project} project @param {Work} work */
  constructor(project, work) {
    this.push(project, "", work);
  }

  get now() {
    return this.#steps[this.#index];
  }

  get undoLabel() {
    return this.#index > 0 ? this.now.label : undefined;
  }

  get redoLabel() {
    return this.#steps[this.#index + 1]?.label;
  }

  /**
   * Consecutive changes with the same `run`, such as presses of an arrow key, are one step.
   * @param {GS.Project} project @param {string} label @param {Work} work @param {string} [run]
   */
  push(project, label, work, run) {
    const continues = run && run === this.now.run && this.redoLabel === undefined;
    const kept = this.#steps.slice(0, this.#index + (continues ? 0 : 1)).slice(-MOST_STEPS);
    this.#steps = [...kept, { project, work, label, run, revision: `${work.id}:${++this.#count}` }];
    this.#index = kept.length;
  }

  /** @param {number} steps back if negative */
  travel(steps) {
    if (this.#steps[this.#index + steps]) this.#index += steps;
  }

  /**
   * Change a step and those after it in the same work, without adding one.
   * @param {Step | null} from null for the whole work @param {GS.Edit} edit
   */
  amend(from, edit) {
    const start = from ? this.#steps.indexOf(from) : 0;
    if (start < 0) return;
    const { work } = from ?? this.now;
    for (const step of this.#steps.slice(start)) {
      if (step.work === work) step.project = edit(step.project);
    }
  }

  /** @param {string} revision */
  isOfThisWork(revision) {
    return revision.startsWith(`${this.now.work.id}:`);
  }
}
