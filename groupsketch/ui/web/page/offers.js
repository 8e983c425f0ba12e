/** What a report gives the visitor to take away: files that play, links and text to copy. */

import { make, served } from "./elements.js";

/** @typedef {import("./types.js").Offer} Offer */

const LOCAL_HOSTS = ["localhost", "127.0.0.1", "[::1]"];
const COPIED_MS = 1500;

/**
 * @param {Offer} offer
 * @returns {HTMLElement[]}
 */
export function offerElements(offer) {
  switch (offer.kind) {
    case "picture":
      return [make("img", { className: "picture", src: served(offer.url), alt: offer.name })];
    case "file":
      return [...player(offer.name, served(offer.url)), download(offer, "primary")];
    case "attachment":
      return attachment(offer);
    case "text":
      return [copyable(offer.name, offer.text)];
    case "link":
      return link(offer);
  }
}

/**
 * The exported file itself, in the formats that a browser plays.
 * @param {string} name
 * @param {string} url
 */
function player(name, url) {
  const className = "player";
  if (/\.(mp4|webm)$/.test(name)) {
    const playing = { autoplay: true, loop: true, muted: true, playsInline: true, controls: true };
    return [make("video", { className, src: url, ...playing })];
  }
  if (name.endsWith(".html")) {
    const frame = make("iframe", { className, title: "Preview" });
    frame.sandbox.add("allow-scripts");
    fetch(url).then(async (reply) => (frame.srcdoc = await reply.text()));
    return [frame];
  }
  const picture = make("img", { className, alt: "Preview" });
  if (name.endsWith(".svg")) {
    // The server sends an SVG as a download. As a picture, nothing in it can run.
    picture.onload = () => URL.revokeObjectURL(picture.src);
    typed(url, "image/svg+xml").then((blob) => (picture.src = URL.createObjectURL(blob)));
    return [picture];
  }
  return /\.(gif|webp|png)$/.test(name) ? [Object.assign(picture, { src: url })] : [];
}

/**
 * @param {string} url
 * @param {string} type
 */
async function typed(url, type) {
  return new Blob([await (await fetch(url)).arrayBuffer()], { type });
}

/**
 * @param {{name: string, url: string, bytes: number}} file
 * @param {string} look
 */
function download({ name, url, bytes }, look) {
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  const properties = { className: `take ${look}`, href: served(url), download: name };
  return make("a", properties, make("span", {}, `Download ${name}`), make("small", {}, size));
}

/** @param {{name: string, url: string, bytes: number}} file a PNG for a chat assistant */
function attachment(file) {
  const url = served(file.url);
  const copy = copyButton("Copy the picture", () =>
    navigator.clipboard.write([new ClipboardItem({ "image/png": typed(url, "image/png") })]),
  );
  const picture = make("img", { src: url, alt: "The numbered pieces of the drawing" });
  const save = make("a", { href: url, download: file.name, title: "Save the picture" }, picture);
  return [make("div", { className: "copyable" }, save, copy)];
}

/** @param {{name: string, text: string, url: string | null}} offer */
function link({ name, text, url }) {
  // Never the query: on a private Space it holds the visitor's access token.
  const base = url ?? location.origin + location.pathname;
  const elements = [copyable(name, `${base}#${text}`)];
  if (!url && LOCAL_HOSTS.includes(location.hostname)) {
    const warning = "This address works only on this computer. For others, export a web page.";
    elements.push(make("p", { className: "aside" }, warning));
  }
  return elements;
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
