/** The examples, and what the page shows first. */

import { editorReady } from "../editor/ready.js";
import { make, served } from "./elements.js";
import { open, statusNamed } from "./status.js";

/** @typedef {{name: string, title: string, url: string}} Card */
/**
 * A call that fails gives undefined.
 * @typedef {object} Server
 * @property {(name: string) => Promise<string | undefined>} read_example
 * @property {(fragment: string) => Promise<{project?: string, error?: string} | undefined>} read_link
 */

const NO_ANSWER = "The server did not answer. Try again in a moment.";
const editor = await editorReady;
const status = statusNamed("draw");

/** @param {import("./types.js").Widget<{cards: Card[]}, Server>} widget */
export async function mount({ element, props, server }) {
  /** @param {string} name */
  async function example(name) {
    const text = await server.read_example(name);
    if (!text) complain(NO_ANSWER);
    return text && JSON.parse(text);
  }

  async function linked() {
    if (!location.hash) return undefined;
    const { project, error } = (await server.read_link(location.hash)) ?? { error: NO_ANSWER };
    if (error) complain(error);
    return project && JSON.parse(project);
  }

  const cards = props.cards.map(({ name, title, url }) => {
    const picture = make("img", { src: served(url), alt: "" });
    const card = make("button", { className: "card" }, picture, make("span", {}, title));
    card.onclick = async () => {
      const project = await example(name);
      if (project) open(project, "Open an example");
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
  // A link pasted into an open tab does not reload it.
  addEventListener("hashchange", async () => {
    const project = await linked();
    if (project) open(project, "Open a link");
  });
}

/** @param {string} message */
function complain(message) {
  status.show({ message, failed: true });
  editor.notify(message);
}
