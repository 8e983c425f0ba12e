/** Line icons on a 24 x 24 grid. */

import { h } from "./dom.js";

/** @param {number} x @param {number} y @param {number} r */
const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const EYE = "M3 12c2-4 5-6 9-6s7 2 9 6c-2 4-5 6-9 6s-7-2-9-6z";

/** @type {Record<string, string>} */
const PATHS = {
  select: "M6 4l13 7.5-6 1.7-2.8 5.8z",
  record: ring(12, 12, 8) + ring(12, 12, 3) + ring(12, 12, 1.3),
  rig: `${ring(6, 18, 2.2) + ring(10, 7, 2.2) + ring(19, 9, 1.4)}M6.8 15.9l2.4-6.8M12.2 7.5l5.4 1.2`,
  lasso: `M8 15.3C5.6 14.4 4 12.6 4 10.5 4 7.4 7.6 5 12 5s8 2.4 8 5.5-3.6 5.5-8 5.5${ring(10, 16, 2)}M9.5 18c0 1.5-1 2.5-2.5 3`,
  brush: "M20 4c-4 2-8 6-10 9l2 2c3-3 6.5-7 8-11zM9.5 13.5C6 14 7 18 4 19.5c4 1 8-.5 7.5-4",
  knife: `${ring(6.5, 17.5, 2.7) + ring(17.5, 17.5, 2.7)}M8.2 15.4L17.5 3.5M15.8 15.4L6.5 3.5`,
  pen: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  eraser: "M9 19l-5-5L14 4l6.5 6.5L12 19zM8.5 9.5L15 16M12 19h8",
  arrange:
    "M12 3v18M3 12h18M9.5 5.5L12 3l2.5 2.5M9.5 18.5L12 21l2.5-2.5M5.5 9.5L3 12l2.5 2.5M18.5 9.5L21 12l-2.5 2.5",
  hand: "M8 14V6.5a1.5 1.5 0 013 0V11 5a1.5 1.5 0 013 0v6-4.5a1.5 1.5 0 013 0V12 9.5a1.5 1.5 0 013 0V15c0 3.5-2.5 6-6 6-3 0-4.5-1-6-3l-3.2-4.5c-1-1.5.9-2.7 2-1.4z",
  camera: "M3 7h12v10H3zM15 10.5l6-3v9l-6-3",
  text: "M5 7.5V5h14v2.5M12 5v14M9 19h6",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 010 10h-4",
  redo: "M16 5l4 4-4 4M20 9H10a5 5 0 000 10h4",
  recent: `${ring(12, 12, 8)}M12 7.5V12l3 2`,
  play: "M8 5.5v13l10.5-6.5z",
  pause: "M7.5 6h2.5v12H7.5zM14 6h2.5v12H14z",
  start: "M6 6v12M18 6.5v11L9.5 12z",
  onion: `${ring(15, 12, 5.5)}M9.5 7a5.5 5.5 0 000 10M5.5 8a6 6 0 000 8`,
  key: "M10 7l6 6-6 6-6-6zM19 3v6M16 6h6",
  copy: "M9 9h11v11H9zM15 5.5V4H4v11h1.5",
  paste: "M8.5 5H5.5v16h13V5h-3M8.5 3h7v4h-7z",
  trash: "M4.5 7h15M9.5 7V4h5v3M6.5 7l1 13h9l1-13M10.5 11v5M13.5 11v5",
  shown: EYE + ring(12, 12, 2.3),
  hidden: "M3 10c2 3.5 5 5 9 5s7-1.5 9-5M6 13.5L4.5 16M12 15v3M18 13.5l1.5 2.5",
  locked: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 017 0v3",
  unlocked: "M6 11h12v9H6zM8.5 11V7.5a3.5 3.5 0 016.7-1.4",
  front: "M12 15V4M8 8l4-4 4 4M5 19.5h14",
  back: "M12 9v11M8 16l4 4 4-4M5 4.5h14",
  ungroup: "M4 4h7v7H4zM13 13h7v7h-7zM15 6h3v3M9 18H6v-3",
  earlier: "M12 19V5M6.5 10.5L12 5l5.5 5.5",
  later: "M12 5v14M6.5 13.5L12 19l5.5-5.5",
  close: "M7 7l10 10M17 7L7 17",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
};

/** @param {string} name */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] }));
