/** The top of the Story step: the sentence, who reads it, and what that reader needs. */

import { h } from "../../editor/panels/dom.js";
import { animateButton, ideas, sentenceBox, typed } from "./box.js";
import { findIdeas } from "./ideas.js";
import { choosePlanner, connectForm, redraw, session, show } from "./session.js";
import { word } from "./word.js";

/** @typedef {{ value: string, planners: [string, string][], ready: string, canSignIn: boolean }} Props */

const KEYLESS = ["builtin", "chat", "none"];
/** @type {Record<string, string>} */
const NOTES = {
  chat: "Copy a request into any assistant that reads pictures, and paste back its reply.",
  none: "It gives each object gentle motion. It reads no sentence and downloads nothing.",
};

/** @param {import("../types.js").Widget<Props>} widget */
export function mount({ element, props, trigger }) {
  if (!props.planners.some(([name]) => name === session.planner)) session.planner = props.ready;
  connectForm((request) => {
    props.value = JSON.stringify(request);
    trigger("submit");
  });
  // What is drawn by hand is looked at when its maker turns to the story.
  new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && findIdeas()).observe(
    element,
  );
  show(element, () => {
    const { planner } = session;
    const shown = Object.fromEntries(props.planners)[planner];
    const menu = word("Planner", shown, planner, [["", props.planners]], choosePlanner, {
      class: "planner",
    });
    return h(
      "div.story",
      {},
      sentenceBox("story", h("div.footer", {}, menu, animateButton())),
      ideas(),
      planner in NOTES && h("p.note", {}, NOTES[planner]),
      !KEYLESS.includes(planner) && modelSettings(props),
    );
  });
}

/** @param {Props} props */
function modelSettings({ ready, canSignIn }) {
  const { planner, settings } = session;
  /** @param {"key" | "model" | "address"} name @param {string} label @param {object} props */
  const field = (name, label, props) => {
    const oninput = (/** @type {Event} */ event) => {
      settings[name] = typed(event);
      redraw();
    };
    const input = h("input", {
      key: planner,
      type: "text",
      value: settings[name],
      oninput,
      ...props,
    });
    return h("label.field", {}, h("span", {}, label), input);
  };
  const isOwn = planner === "compatible";
  let placeholder = isOwn ? "If it needs one" : "Used only here, and never saved";
  if (planner === ready) placeholder = "Not needed";
  else if (planner === "huggingface" && canSignIn) placeholder = "Or sign in, at the top";
  const onchange = () => {
    settings.review = !settings.review;
    redraw();
  };
  const review = h("input", { type: "checkbox", checked: settings.review, onchange });
  return h(
    "div.settings",
    {},
    isOwn && field("address", "Server address", { placeholder: "http://localhost:11434/v1" }),
    field("key", "API key", { type: "password", autocomplete: "off", placeholder }),
    field("model", "Model", {
      placeholder: isOwn ? "One that reads pictures" : "The provider's default",
    }),
    h("label.check", {}, review, "Let the model review its own frames"),
  );
}
