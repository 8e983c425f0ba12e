import { arrange } from "./arrange.js";
import { brush } from "./brush.js";
import { camera } from "./camera.js";
import { choose } from "./choose.js";
import { eraser } from "./eraser.js";
import { hand } from "./hand.js";
import { knife } from "./knife.js";
import { lasso } from "./lasso.js";
import { pen } from "./pen.js";
import { record } from "./record.js";
import { rig } from "./rig.js";
import { select } from "./select.js";
import { text } from "./text.js";

/** @type {Record<string, GS.Tool>} */
export const TOOLS = {
  select,
  record,
  rig,
  lasso,
  brush,
  knife,
  pen,
  text,
  eraser,
  arrange,
  camera,
  hand,
  choose,
};
