/**
 * Pan. Any tool does with the space bar, the middle button or two fingers: see `stage/pointers.js`.
 */

/** @type {GS.Tool} */
export const hand = {
  label: "Pan",
  key: "h",
  cursor: "grab",
  hint: () => "Drag to pan. Pinch, or scroll with Ctrl, to zoom.",
  begin: () => null,
};
