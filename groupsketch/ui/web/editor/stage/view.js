/** What the camera sees at a frame: as baked, corrected for a key that has changed since. */

import { between, minus, plus } from "../geometry/affine.js";
import { centreOf } from "../geometry/curves.js";
import { entryAt } from "../model/keys.js";
import { isAtRest } from "../model/presentation.js";

/** @param {GS.Stage} stage @returns {GS.Box} */
export const stageBox = ({ width, height }) => ({ low: [0, 0], high: [width, height] });

/** @param {GS.Point} centre @param {GS.Point} size @returns {GS.Box} */
function boxAround(centre, size) {
  const half = between([0, 0], size, 0.5);
  return { low: minus(centre, half), high: plus(centre, half) };
}

/** The bake, if it tells of a camera on this stage. @param {import("./scene.js").Scene} scene */
function cameraBake({ project: { stage, camera }, motion }) {
  const baked = motion?.project.stage;
  const fits = baked?.width === stage.width && baked.height === stage.height;
  return fits && !isAtRest(camera) ? motion : undefined;
}

/**
 * @param {import("./scene.js").Scene} scene @param {number} frame
 * @returns {{ box: GS.Box, pose: GS.CameraPose }}
 */
export function viewAt(scene, frame) {
  const { stage, camera } = scene.project;
  const [motion, then] = [cameraBake(scene), scene.inBake(frame)];
  const [left, top, width, height] = motion?.views.subarray(4 * then) ?? [
    0,
    0,
    stage.width,
    stage.height,
  ];
  const [x, y, zoom] = motion?.cameraPoses.subarray(3 * then) ?? [0, 0, 1];
  const key = entryAt(camera.keys, frame) ?? { x, y, zoom };
  const growth = zoom / key.zoom;
  const box = boxAround(
    [left + width / 2 + key.x - x, top + height / 2 + key.y - y],
    [width * growth, height * growth],
  );
  return { box, pose: { x: key.x, y: key.y, zoom: key.zoom } };
}

/** The stage, with any paper that the camera's shape adds. @param {import("./scene.js").Scene} scene */
export function editingBox(scene) {
  const [stage, motion] = [stageBox(scene.project.stage), cameraBake(scene)];
  return motion && !scene.project.camera.follow
    ? boxAround(centreOf(stage), motion.wholeView)
    : stage;
}
