/** Remove whole strokes and fills. */

import { sweeping } from "../gestures/sweep.js";
import { deleteShapes } from "../model/drawing.js";

/** @type {GS.Tool} */
export const eraser = {
  label: "Eraser",
  key: "e",
  cursor: "cell",
  hint: () => "Rub out strokes. To keep a part of one, cut it with the knife first.",
  begin: (editor, pointer) => sweeping(editor, pointer, "Erase", deleteShapes),
};
