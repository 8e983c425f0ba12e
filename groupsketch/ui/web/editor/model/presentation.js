/** Edits to entrances, exits and the camera. */

import { changeGroup, inTurn, isCarriedBy } from "./groups.js";
import { entryAt, ordered } from "./keys.js";
import { clamp, schema, stored } from "./schema.js";

// The file's limits.
export const [LEAST_ZOOM, MOST_ZOOM] = [0.25, 16];
const [TRANSITION_SECONDS, DRAWING_SECONDS] = [0.5, 1.5];
// Entrances leave the end of the timeline free, for the whole picture to be seen.
const ENTRANCES_SHARE = 0.75;

/**
 * One of the usual length, at a frame or as near to it as fits.
 * @param {GS.Project} project @param {string} kind @param {number} frame @returns {GS.Transition}
 */
export function newTransition({ frames, fps }, kind, frame) {
  const seconds = kind === "draw" ? DRAWING_SECONDS : TRANSITION_SECONDS;
  const length = clamp(Math.round(seconds * fps), 1, frames - 1);
  const latest = frames - 1 - (kind === "cut" ? 0 : length);
  return { ...schema.transition, kind, frame: Math.min(frame, latest), length };
}

/** For the whole picture, which takes longer to draw. @param {GS.Project} project @param {string} kind */
export function pictureEntrance(project, kind) {
  const usual = newTransition(project, kind, kind === "cut" ? 1 : 0);
  return kind === "draw"
    ? { ...usual, length: Math.ceil(ENTRANCES_SHARE * (project.frames - 1)) }
    : usual;
}

/**
 * Each enters as the one before has come. Children come with their parents.
 * @param {GS.Group[]} groups @param {string} kind @returns {GS.Edit}
 */
export const enterInTurn = (groups, kind) => (project) => {
  const ids = groups.map(({ id }) => id);
  const leaders = groups.filter((group) => !group.locked && !isCarriedBy(project, group, 0, ids));
  const turn = (ENTRANCES_SHARE * (project.frames - 1)) / leaders.length;
  const usual = newTransition(project, kind, 0);
  const length = clamp(Math.floor(turn), 1, usual.length);
  const edits = leaders.map(({ id }, at) =>
    changeGroup(id, { entrance: { ...usual, length, frame: 1 + Math.floor(at * turn) } }),
  );
  return inTurn(edits)(project);
};

/** @param {Partial<GS.Camera>} change @returns {GS.Edit} */
export const changeCamera = (change) => (project) => ({
  ...project,
  camera: { ...project.camera, ...change },
});

/** @param {number} frame @param {GS.CameraPose & { ease?: string }} pose @returns {GS.Edit} */
export const setCameraKey = (frame, pose) => (project) => {
  const { keys } = project.camera;
  const [x, y, zoom] = [pose.x, pose.y, clamp(pose.zoom, LEAST_ZOOM, MOST_ZOOM)].map(stored);
  const key = { ...(entryAt(keys, frame) ?? schema.cameraKey), ...pose, frame, x, y, zoom };
  return changeCamera({ keys: ordered([...keys, key]) })(project);
};

/** Whether it shows just the stage. @param {GS.Camera} camera */
export const isAtRest = ({ aspect, follow, keys }) => aspect === "stage" && !follow && !keys.length;
