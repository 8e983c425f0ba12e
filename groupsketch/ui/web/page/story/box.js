/** The project's sentence. Every panel's box shows the document, so none can lag behind it. */

import { schema } from "../../editor/model/schema.js";
import { h } from "../../editor/panels/dom.js";
import { findIdeasForEachDrawing } from "./ideas.js";
import { ask, editor, session, show } from "./session.js";

/** @param {Event} event */
export const typed = (event) => /** @type {HTMLInputElement} */ (event.target).value;

/** Enter sends, unless it ends a word that is being composed. @param {() => void} send */
export const onEnter = (send) => (/** @type {KeyboardEvent} */ event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  send();
};

/** @param {string} place @param {GS.View} footer with none, Enter sends nothing */
export function sentenceBox(place, footer = null) {
  const id = `${place}-words`;
  const box = h("textarea", {
    id,
    rows: 2,
    maxlength: schema.limits.prompt,
    placeholder: session.ideas.sentences[0] ?? "Say what happens: the dog runs, then jumps.",
    enterkeyhint: footer ? "go" : undefined,
    value: editor.project.prompt,
    oninput: (/** @type {Event} */ event) => editor.setText({ prompt: typed(event) }),
    onkeydown: footer ? onEnter(ask) : undefined,
  });
  return [h("label.title", { for: id }, "What happens?"), h("div.sentence", {}, box, footer)];
}

export const animateButton = () =>
  h(
    "button.go",
    { onclick: () => ask() },
    session.planner === "chat" ? "Write the request" : "Animate",
  );

export function ideas() {
  const { sentences, activity } = session.ideas;
  if (activity) return h("p.working", { role: "status" }, activity);
  const idea = (/** @type {string} */ prompt) => {
    const onclick = () => {
      editor.setText({ prompt });
      ask();
    };
    return h("button", { onclick }, prompt);
  };
  const others = sentences.filter((sentence) => sentence !== editor.project.prompt);
  return (
    others.length > 0 && h("div.ideas", { role: "group", "aria-label": "Ideas" }, others.map(idea))
  );
}

/** @param {import("../types.js").Widget<{ place: string }>} widget */
export function mount({ element, props: { place } }) {
  const starts = place === "draw";
  if (starts) findIdeasForEachDrawing();
  show(element, () =>
    h(
      "div.story",
      {},
      sentenceBox(place, starts && h("div.footer", {}, animateButton())),
      starts && ideas(),
    ),
  );
}
