/**
 * The browser's half of the photo dialog.
 *
 * As an event's input or output, Gradio's image editor uploads three full-size PNGs at every status
 * message. So it is neither: its pictures are taken here, and one small file goes up for each edit.
 */

import { served } from "./elements.js";
import { statusNamed } from "./status.js";

/** @typedef {{file: string, url?: string, adding?: boolean} | null} Source */
/** @typedef {{id: string, type: "background" | "layer" | "composite", file: File}} Part */

// The image editor takes a while to hand an edit over, and hands nothing over after a pan.
const LONGEST_HAND_OVER_MS = 4000;

/** @type {import("./types.js").Widget<{value: Source, long_side: number}>} */
let widget;
/** @type {Part[]} What the image editor has sent of its newest state. */
let parts = [];
let awaitingEdit = 0;

/** @param {typeof widget} mounted */
export function mount(mounted) {
  widget = mounted;
  widget.watch("value", () => widget.props.value?.url && widget.trigger("upload"));
}

/**
 * Updates for the dialog, its chooser, its image editor and its two ways out.
 * @param {boolean} withSource edit the picture that the server has just read
 */
export function opening(withSource) {
  if (!withSource) widget.props.value = null;
  parts = [];
  statusNamed("photo").clear();
  flag("brushed", false);
  // A picture that was brought to be added is not offered in place of the scene.
  const adding = Boolean(widget.props.value?.adding);
  return [
    { __type__: "update", visible: true },
    { __type__: "update", visible: !withSource, value: null },
    { __type__: "update", value: null, visible: withSource },
    { __type__: "update", variant: adding ? "primary" : "secondary" },
    { __type__: "update", visible: !adding },
  ];
}

/** The update that fills the image editor, once it is on the page. */
export function opened() {
  makeModal();
  const url = widget.props.value?.url;
  if (!url) return { __type__: "update" };
  widget.trigger("edit");
  const picture = { url: served(url), path: url, meta: { _type: "gradio.FileData" } };
  return {
    __type__: "update",
    attached_events: ["change"],
    server: { accept_blobs: accept },
    value: { background: picture, layers: [], composite: picture },
  };
}

/** Focus moves into the dialog, and Escape cancels it. */
function makeModal() {
  const dialog = document.getElementById("photo");
  if (!dialog) return;
  Object.assign(dialog, { role: "dialog", ariaModal: "true", ariaLabel: "Trace a photo" });
  dialog.tabIndex = -1;
  dialog.onkeydown = (event) => {
    if (event.key === "Escape") document.getElementById("photo-cancel")?.click();
    // The editor's shortcuts would change the drawing behind the dialog.
    event.stopPropagation();
  };
  dialog.addEventListener("pointerup", expectEdit, true);
  const workspace = document.getElementById("workspace");
  const watcher = new ResizeObserver(() => {
    if (workspace) workspace.inert = dialog.offsetWidth > 0;
    if (!dialog.offsetWidth) watcher.disconnect();
  });
  watcher.observe(dialog);
  dialog.focus();
  dialog.scrollIntoView();
}

/** For `photo.css`. @param {"brushed" | "editing"} name @param {boolean} on */
const flag = (name, on) => document.getElementById("photo")?.toggleAttribute(`data-${name}`, on);

/** Until its trace is under way, the buttons would use the picture as it was. @param {Event} event */
function expectEdit({ target }) {
  const editing = "#picture :is(canvas, [title=Undo], [title=Redo], .crop-confirm-button)";
  if (!(target instanceof Element && target.closest(editing))) return;
  flag("editing", true);
  clearTimeout(awaitingEdit);
  awaitingEdit = setTimeout(() => flag("editing", false), LONGEST_HAND_OVER_MS);
}

/** @param {{data: Part}} call one of several in the same turn, which share an id */
function accept({ data }) {
  if (parts[0]?.id !== data.id) {
    parts = [];
    const state = parts;
    queueMicrotask(() => send(state));
  }
  parts.push(data);
}

/** @param {Part[]} state */
async function send(state) {
  statusNamed("photo").show({ message: "Tracing…", busy: true });
  flag("editing", false);
  const picture = await erased(state);
  const file = picture && (await widget.upload(picture)).path;
  if (state !== parts) return;
  widget.props.value = file ? { file } : null;
  widget.trigger("edit");
}

/**
 * The photo, transparent wherever it was brushed over.
 * @param {Part[]} state
 */
async function erased(state) {
  const background = state.find((part) => part.type === "background");
  if (!background) return null;
  const photo = await createImageBitmap(background.file);
  const scale = Math.min(1, widget.props.long_side / Math.max(photo.width, photo.height));
  const [width, height] = [photo.width, photo.height].map((side) => Math.ceil(side * scale));
  const canvas = new OffscreenCanvas(width, height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.imageSmoothingQuality = "high";
  for (const layer of state.filter((part) => part.type === "layer")) {
    context.drawImage(await createImageBitmap(layer.file), 0, 0, width, height);
  }
  flag("brushed", context.getImageData(0, 0, width, height).data.some(Boolean));
  context.globalCompositeOperation = "source-out";
  context.drawImage(photo, 0, 0, width, height);
  // A browser that cannot write WebP gives a PNG.
  const blob = await canvas.convertToBlob({ type: "image/webp", quality: 0.98 });
  return new File([blob], blob.type.replace("image/", "photo."), { type: blob.type });
}
