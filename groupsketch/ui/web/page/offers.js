/** What a report gives the visitor to take away: files that play, links and text to copy. */

import { make, served, sizeOf } from "./elements.js";

/** @typedef {import("./types.js").Offer} Offer */

const LOCAL_HOSTS = ["localhost", "127.0.0.1", "[::1]"];
const COPIED_MS = 1500;
/** @type {Record<string, string>} */
const MEDIA_TYPES = {
  mp4: "video/mp4",
  webm: "video/webm",
  gif: "image/gif",
  webp: "image/webp",
  png: "image/png",
  svg: "image/svg+xml",
  html: "text/html",
};

/**
 * @param {Offer} offer @param {AbortSignal} withdrawn
 * @returns {HTMLElement[]}
 */
export function offerElements(offer, withdrawn) {
  switch (offer.kind) {
    case "picture":
      return [make("img", { className: "picture", src: served(offer.url), alt: offer.name })];
    case "file":
      return [fileOffer(offer, withdrawn)];
    case "attachment":
      return attachment(offer);
    case "text":
      return [copyable(offer.name, offer.text)];
    case "link":
      return link(offer);
  }
}

/**
 * The file is fetched at once, because the server drops it after an hour or at a restart, and
 * because a share sheet opens only if the file is at hand when it is asked for.
 * @param {{name: string, url: string, bytes: number}} offer @param {AbortSignal} withdrawn
 */
function fileOffer({ name, url, bytes }, withdrawn) {
  const view = make("div", { className: "file" }, make("p", {}, `Fetching ${sizeOf(bytes)}…`));
  const show = async (/** @type {File} */ file) => {
    const href = URL.createObjectURL(file);
    withdrawn.addEventListener("abort", () => URL.revokeObjectURL(href));
    const words = [make("span", {}, `Download ${name}`), make("small", {}, sizeOf(bytes))];
    const download = make("a", { className: "take primary", href, download: name }, ...words);
    const ways = make("div", { className: "ways" }, ...shareButton({ files: [file] }), download);
    view.replaceChildren(ways, ...(await player(file, href)));
    // On a phone there is room for only one of them.
    for (const each of [view, ways]) each.scrollIntoView({ block: "nearest" });
  };
  fetchFile(served(url), name, withdrawn).then(show, () => {
    view.replaceChildren(make("p", {}, "The file did not arrive. Export it again."));
  });
  return view;
}

/** @param {string} url @param {string} name @param {AbortSignal} [signal] */
async function fetchFile(url, name, signal) {
  const reply = await fetch(url, { signal });
  if (!reply.ok) throw new Error(reply.statusText);
  // The server sends most types as plain bytes, so that nothing in them can run.
  const type = MEDIA_TYPES[name.split(".").at(-1) ?? ""] ?? "application/octet-stream";
  return new File([await reply.blob()], name, { type });
}

/** In the formats that a browser plays. @param {File} file @param {string} src */
async function player(file, src) {
  const className = "player";
  if (file.type.startsWith("video/")) {
    const playing = { autoplay: true, loop: true, muted: true, playsInline: true, controls: true };
    const video = make("video", { className, src, ...playing });
    video.onerror = () =>
      video.replaceWith(make("p", { className: "aside" }, "This browser cannot play it here."));
    return [video];
  }
  if (file.type === MEDIA_TYPES.html) {
    const frame = make("iframe", { className, title: "Preview" });
    frame.sandbox.add("allow-scripts");
    return [Object.assign(frame, { srcdoc: await file.text() })];
  }
  return file.type.startsWith("image/") ? [make("img", { className, src, alt: "Preview" })] : [];
}

/** The system's share sheet, where there is one that takes this. @param {ShareData} data */
function shareButton(data) {
  if (!navigator.canShare?.(data)) return [];
  const button = make("button", { className: "take primary" }, "Share…");
  button.onclick = () =>
    navigator.share(data).catch(({ name }) => {
      // Closing the sheet is an AbortError.
      if (name !== "AbortError")
        Object.assign(button, { textContent: "Cannot share", disabled: true });
    });
  return [button];
}

/** @param {{name: string, url: string, bytes: number}} file a PNG for a chat assistant */
function attachment(file) {
  const url = served(file.url);
  const copy = copyButton("Copy the picture", () =>
    navigator.clipboard.write([new ClipboardItem({ "image/png": fetchFile(url, file.name) })]),
  );
  const picture = make("img", { src: url, alt: "The numbered pieces of the drawing" });
  const save = make("a", { href: url, download: file.name, title: "Save the picture" }, picture);
  return [make("div", { className: "copyable" }, save, copy)];
}

/** @param {{name: string, text: string, url: string | null}} offer */
function link({ name, text, url }) {
  // Never the query: on a private Space it holds the visitor's access token.
  const base = url ?? location.origin + location.pathname;
  const address = `${base}#${text}`;
  /** @type {HTMLElement[]} */
  const elements = [...shareButton({ url: address }), copyable(name, address)];
  if (!url && LOCAL_HOSTS.includes(location.hostname)) {
    const warning = "This address works only on this computer. For others, export a web page.";
    elements.push(make("p", { className: "aside" }, warning));
  }
  return [make("div", { className: "link" }, ...elements)];
}

/**
 * The text stays in view, for browsers that keep the clipboard from the page.
 * @param {string} label
 * @param {string} text
 */
function copyable(label, text) {
  const field = make("textarea", { value: text, readOnly: true, rows: 2, ariaLabel: label });
  field.onfocus = () => field.select();
  const copy = copyButton(label, async () => {
    field.select();
    await navigator.clipboard.writeText(text);
  });
  return make("div", { className: "copyable" }, field, copy);
}

/**
 * @param {string} label
 * @param {() => Promise<void>} copy
 */
function copyButton(label, copy) {
  const button = make("button", { className: "take" }, label);
  button.onclick = async () => {
    try {
      await copy();
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), COPIED_MS);
    } catch {
      button.textContent = "Copy it by hand";
    }
  };
  return button;
}
