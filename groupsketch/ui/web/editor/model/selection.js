/** What is picked, read against the project as it is now, so that it outlives undo. */

import { groupOf, ownersOf, ranksOf } from "./groups.js";

/** @typedef {{ shapes?: Iterable<string>, groups?: string[] }} Picked */

export class Selection {
  /** @param {GS.Project} project @param {Picked} picked */
  constructor(project, picked) {
    this.project = project;
    this.picked = picked;
    const named = (picked.groups ?? []).flatMap((id) => groupOf(project, id) ?? []);
    const ids = [...(picked.shapes ?? []), ...named.flatMap((group) => group.shapes)];
    this.shapes = new Set(ids.filter((id) => ranksOf(project.shapes).has(id)));
    const owners = new Set([...this.shapes].map((id) => ownersOf(project.groups).get(id)));
    /** The groups that are picked whole. */
    this.groups = project.groups.filter(
      (group) =>
        named.includes(group) ||
        (owners.has(group) && group.shapes.every((id) => this.shapes.has(id))),
    );
    /** Whether it holds strokes besides whole groups. */
    this.loose = [...owners].some((owner) => !owner || !this.groups.includes(owner));
    this.locked = [...owners].some((owner) => owner?.locked);
    /** The one group, if that is all that is picked. */
    this.group = this.groups.length === 1 && !this.loose ? this.groups[0] : undefined;
    /** Whether any of it can be seen and changed on the stage. */
    this.movable = this.shapes.size > 0 && !this.locked && ![...owners].some((g) => g?.hidden);
  }

  /**
   * With these shapes added, or taken out if all are in.
   * @param {string[]} ids
   * @returns {Picked}
   */
  toggled(ids) {
    const toggling = new Set(ids);
    if (ids.some((id) => !this.shapes.has(id))) return { shapes: [...this.shapes, ...ids] };
    return { shapes: [...this.shapes].filter((id) => !toggling.has(id)) };
  }
}
