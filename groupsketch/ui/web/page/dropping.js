/** Files dropped or pasted anywhere on the page open as if chosen with the Open button. */

// Places that take files themselves.
const OWN_TARGETS = "#clip";
const MAX_FOLDER_FILES = 100;

export function mount() {
  /** @param {DragEvent} event */
  const isOurs = (event) =>
    Boolean(event.dataTransfer?.types.includes("Files")) &&
    !(event.target instanceof Element && event.target.closest(OWN_TARGETS));
  /** @param {boolean} shown */
  const invite = (shown) => document.body.toggleAttribute("data-dropping", shown);

  addEventListener("dragover", (event) => {
    invite(isOurs(event));
    // Or the browser would leave the page to show the file.
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("dragleave", (event) => event.relatedTarget || invite(false));
  addEventListener("drop", async (event) => {
    invite(false);
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    if (!isOurs(event)) return;
    const items = [...(event.dataTransfer?.items ?? [])];
    open((await Promise.all(items.map(filesOf))).flat());
  });
  addEventListener("paste", (event) => {
    const typing = event.target instanceof Element && event.target.closest("input, textarea");
    if (!typing) open([...(event.clipboardData?.files ?? [])]);
  });
}

/**
 * A file, or the files in a folder and in the folders just below it.
 * @param {DataTransferItem} item
 */
async function filesOf(item) {
  const entry = item.webkitGetAsEntry();
  if (entry?.isDirectory) return (await filesUnder(entry, 2)).slice(0, MAX_FOLDER_FILES);
  const file = item.getAsFile();
  return file ? [file] : [];
}

/**
 * @param {FileSystemEntry} entry
 * @param {number} depth
 * @returns {Promise<File[]>}
 */
async function filesUnder(entry, depth) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return [await new Promise((resolve, reject) => file.file(resolve, reject))];
  }
  if (!depth) return [];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {FileSystemEntry[]} */
  const children = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  return (await Promise.all(children.map((child) => filesUnder(child, depth - 1)))).flat();
}

/** @param {File[]} files */
function open(files) {
  const input = document.querySelector("#opener input[type=file]");
  if (!files.length || !(input instanceof HTMLInputElement)) return;
  const transfer = new DataTransfer();
  files.forEach((file) => transfer.items.add(file));
  input.files = transfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
  // The first step is where the outcome is reported.
  document.getElementById("draw-button")?.click();
}
