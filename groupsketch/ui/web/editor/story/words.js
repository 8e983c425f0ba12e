/** A row in words. */

import { groupOf } from "../model/groups.js";
import { verbOf } from "./rows.js";

/** @type {Record<string, string>} */
export const DIRECTIONS = { left: "left", right: "right", top: "up", bottom: "down" };

/** @param {GS.Project} project @param {string} id */
export const nameOf = (project, id) => groupOf(project, id)?.name || "unnamed";

/** @param {GS.Project} project @param {GS.Action} action */
export function doerOf(project, action) {
  if (verbOf(action).family === "Camera") return "camera";
  return action.who ? nameOf(project, action.who) : "picture";
}

/**
 * The word before its goal, and the goal: "to" and "ball", or "" and "left". Both may be empty.
 * @param {GS.Project} project @param {GS.Action} action
 */
export function goalOf(project, action) {
  const [{ link, target: slot }, { target, at, dx, dy }] = [verbOf(action), action];
  if (slot === "none") return ["", ""];
  if (target) {
    const isSpot = at.includes(",");
    return [link, nameOf(project, target) + (at && !isSpot ? `'s ${at}` : "")];
  }
  if (at in DIRECTIONS) return slot === "direction" ? [link, `the ${at}`] : ["", DIRECTIONS[at]];
  if (at) return [link, "a spot"];
  if (!dx && !dy) return ["", ""];
  if (Math.abs(dx) >= Math.abs(dy)) return ["", dx < 0 ? "left" : "right"];
  return ["", dy < 0 ? "up" : "down"];
}

/** All but the doer: "kicks ball to goal". @param {GS.Project} project @param {GS.Action} action */
export const deedOf = (project, action) =>
  [verbOf(action).words, action.item && nameOf(project, action.item), ...goalOf(project, action)]
    .filter(Boolean)
    .join(" ");
