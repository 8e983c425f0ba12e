/** The browser's half of the photo dialog. One small file goes up for each edit. */

import { served } from "./elements.js";
import { PhotoEditor } from "./photo-editor.js";
import { statusNamed } from "./status.js";

/** @typedef {{file: string, url?: string, adding?: boolean} | null} Source */

/** Its value names the uploaded picture as it now stands. @type {import("./types.js").Widget<{value: Source}>} */
let source;
/** @type {HTMLElement | undefined} */
let place;
/** @type {PhotoEditor | undefined} */
let editor;
let edits = 0;

/**
 * For two widgets: the source, and the editor's place, which comes and goes with the dialog.
 * @param {import("./types.js").Widget<{value: Source, is_source?: boolean}>} widget
 */
export function mount(widget) {
  if (widget.props.is_source) {
    source = widget;
    source.watch("value", () => source.props.value?.url && source.trigger("upload"));
  } else {
    place = widget.element;
    editor?.drawIn(place);
  }
}

/**
 * Updates for the dialog, its chooser, its editor and its two ways out.
 * @param {boolean} withSource edit the picture that the server has just read
 */
export function opening(withSource) {
  if (!withSource) source.props.value = null;
  editor = undefined;
  edits++;
  place?.replaceChildren();
  statusNamed("photo").clear();
  // A picture that was brought to be added is not offered in place of the scene.
  const adding = Boolean(source.props.value?.adding);
  return [
    { __type__: "update", visible: true },
    { __type__: "update", visible: !withSource, value: null },
    { __type__: "update", visible: withSource },
    { __type__: "update", variant: adding ? "primary" : "secondary" },
    { __type__: "update", visible: !adding },
  ];
}

/** Once the dialog is on the page. */
export async function opened() {
  makeModal();
  const url = source.props.value?.url;
  if (!url) return;
  source.trigger("edit");
  const photo = Object.assign(new Image(), { src: served(url) });
  await photo.decode();
  editor = new PhotoEditor(photo, send);
  editor.drawIn(place);
}

/** The update that closes the dialog. */
export function closing() {
  setInert(false);
  return { __type__: "update", visible: false };
}

/** @param {boolean} inert */
const setInert = (inert) => document.getElementById("workspace")?.toggleAttribute("inert", inert);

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
  setInert(true);
  dialog.removeAttribute("data-editing");
  dialog.focus();
}

async function send() {
  const [edit, dialog, status] = [++edits, document.getElementById("photo"), statusNamed("photo")];
  if (!editor) return;
  // Until its trace is under way, the buttons would use the picture as it was.
  dialog?.setAttribute("data-editing", "");
  status.show({ message: "Tracing…", busy: true });
  const upload = await source.upload(await editor.result()).catch(() => null);
  if (edit !== edits) return;
  if (!upload)
    return status.show({
      message: "The photo did not reach the server. Try that edit again.",
      failed: true,
    });
  dialog?.removeAttribute("data-editing");
  source.props.value = { file: upload.path };
  source.trigger("edit");
}
