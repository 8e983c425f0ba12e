/** The examples, and what the page shows first. */

import { editorReady } from "../editor/ready.js";
import { call, CallError, readJson } from "../editor/server/client.js";
import { make, served } from "./elements.js";
import { open, statusNamed } from "./status.js";

/** @typedef {{name: string, title: string, url: string}} Card */

const editor = await editorReady;
const status = statusNamed("draw");

/** @param {string} name */
const example = (name) => fetched("example", { name });
const linked = () => (location.hash ? fetched("link", { fragment: location.hash }) : undefined);

/** @param {import("./types.js").Widget<{cards: Card[]}>} widget */
export async function mount({ element, props }) {
  const cards = props.cards.map(({ name, title, url }) => {
    const picture = make("img", { src: served(url), alt: "" });
    const card = make("button", { className: "card" }, picture, make("span", {}, title));
    card.onclick = async () => {
      const project = await example(name);
      if (project) open(project, { label: "Open an example", builtIn: true });
    };
    editor.subscribe(({ project }) => (card.ariaCurrent = String(project.title === title)));
    return card;
  });
  element.replaceChildren(
    make("h3", {}, "Examples"),
    make("div", { className: "cards" }, ...cards),
  );

  const [first, shared] = await Promise.all([example(props.cards[0].name), linked()]);
  await editor.start({ example: first || editor.snapshot().project, shared });
  // A link that could not be read stays in the address, to be tried again.
  let shown = location.hash && !shared ? editor.snapshot() : undefined;
  editor.subscribe((now) => {
    if (now.work !== shown?.work || now.link !== shown.link) showInAddress(now.link);
    shown = now;
  });
  // A link pasted into an open tab does not reload it.
  addEventListener("hashchange", async () => {
    const [link, project] = [location.hash, await linked()];
    if (project) open(project, { label: "Open a link", link });
  });
}

/** The address holds a link only while that is what the stage shows. @param {string} hash */
function showInAddress(hash) {
  history.replaceState(null, "", location.pathname + location.search + hash);
}

/** @param {string} name @param {object} request @returns {Promise<GS.Project | undefined>} */
async function fetched(name, request) {
  try {
    return readJson(await call(name, request)) ?? undefined;
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    status.show({ message: error.message, failed: true });
    editor.notify(error.message);
    return undefined;
  }
}
