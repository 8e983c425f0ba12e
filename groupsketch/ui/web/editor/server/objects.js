/** Which loose shapes make one object, and which are backdrop. `workflow/requests/objects.py` decides. */

import { ownersOf } from "../model/groups.js";
import { schema } from "../model/schema.js";
import { CallError, callPatiently, readJson } from "./client.js";

/**
 * @param {GS.Stage} stage @param {GS.Shape[]} shapes
 * @returns {Promise<{ objects: string[][], backdrop: string[] }>} none, if the engine refuses
 */
export async function findObjects(stage, shapes) {
  const project = { format: schema.blank.format, frames: 2, stage, shapes };
  try {
    return readJson(await callPatiently("objects", { project }));
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    return { objects: shapes.map(({ id }) => [id]), backdrop: [] };
  }
}

/** @param {GS.Project} project */
const looseShapes = ({ shapes, groups }) => shapes.filter(({ id }) => !ownersOf(groups).has(id));

/** The latest answer. It is asked for ahead of time, so that a press never waits. */
class Objects {
  asking = false;
  /** @type {GS.Project | undefined} */
  #wanted;
  /** @type {Set<GS.Shape>} */
  #seen = new Set();
  /** @type {Map<string, string[]>} */
  #objectOf = new Map();
  /** @type {Set<string>} */
  #backdrop = new Set();

  /** @param {GS.Project} project @param {() => void} onAnswer */
  async want(project, onAnswer) {
    this.#wanted = project;
    const loose = looseShapes(project);
    if (this.asking || loose.every((shape) => this.#seen.has(shape))) return;
    this.asking = true;
    const answer = await findObjects(project.stage, loose);
    this.asking = false;
    this.learn(loose, answer);
    void this.want(this.#wanted, onAnswer);
    onAnswer();
  }

  /** @param {GS.Shape[]} shapes @param {Awaited<ReturnType<typeof findObjects>>} answer */
  learn(shapes, { objects, backdrop }) {
    const all = [...objects, ...backdrop.map((id) => [id])];
    this.#seen = new Set(shapes);
    this.#objectOf = new Map(all.flatMap((ids) => ids.map((id) => [id, ids])));
    this.#backdrop = new Set(backdrop);
  }

  /** @param {string} id */
  isBackdrop(id) {
    return this.#backdrop.has(id);
  }

  /**
   * The ids of a loose shape's object. Those drawn since the last answer count as one.
   * @param {GS.Project} project @param {string} id
   */
  around(project, id) {
    const object = this.#objectOf.get(id);
    return looseShapes(project)
      .map((shape) => shape.id)
      .filter((each) => this.#objectOf.get(each) === object);
  }
}

export const objects = new Objects();
