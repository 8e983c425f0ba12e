/** What the story's widgets share: the planner's settings, the job under way, and redrawing. */

import { render } from "../../editor/panels/dom.js";
import { editorReady } from "../../editor/ready.js";
import { withStorage } from "../elements.js";

/**
 * @typedef {{ noun: string, text: string }} Question
 * @typedef {{ question?: Question, code?: string, done?: boolean, signedIn?: boolean, serial?: string }} Outcome
 * @typedef {{ change?: string, answers?: Record<string, string[]>, reply?: string }} Asking
 */

const PLANNER = "groupsketch-planner";
const facade = await editorReady;
export const teller = facade.story;
export const { editor } = teller;

/** @type {Map<HTMLElement, () => GS.View>} */
const views = new Map();
let isDrawDue = false;

export const rememberedPlanner = () => withStorage((storage) => storage.getItem(PLANNER));

export const session = {
  planner: rememberedPlanner() ?? "",
  /** For the chosen planner alone, and never stored. */
  settings: { key: "", model: "", address: "", review: false },
  /** A change in words, and a chat assistant's reply, as far as they are typed. */
  change: "",
  reply: "",
  /** What was asked last about this drawing. @type {Asking | null} */
  asked: null,
  /** Of the request that a chat assistant was given. */
  code: "",
  /** Sentences that suit the drawing, and what is being done to find them. */
  ideas: { sentences: /** @type {string[]} */ ([]), activity: "" },
};

/** @type {(send: (request: object) => void) => void} */
export let connectForm;
/** Gradio mounts the form, whose event carries the job, only once its step has been shown. */
const form = new Promise((resolve) => (connectForm = resolve));

/** @param {HTMLElement} element @param {() => GS.View} view */
export function show(element, view) {
  views.set(element, view);
  element.replaceChildren();
  redraw();
}

export function redraw() {
  if (isDrawDue) return;
  isDrawDue = true;
  queueMicrotask(() => {
    isDrawDue = false;
    views.forEach((view, element) => render(element, view()));
  });
}

/** What was typed for one planner must not go to the next. @param {string} planner */
export function choosePlanner(planner) {
  Object.assign(session, { planner, settings: { key: "", model: "", address: "", review: false } });
  withStorage((storage) => storage.setItem(PLANNER, planner));
  redraw();
}

/** The job takes the sentence from the project, which has every letter typed. @param {Asking} asking */
export async function ask(asking = {}) {
  session.asked = asking;
  document.getElementById("story-button")?.click();
  const send = await form;
  const { planner, settings, code } = session;
  send({ planner, ...settings, ...asking, code });
  redraw();
}

/** @param {Outcome} outcome */
export async function receive({ question, code, done, signedIn }) {
  const { asked } = session;
  if (signedIn && !rememberedPlanner()) session.planner = "huggingface";
  if (code) session.code = code;
  if (done) {
    session.reply = "";
    if (session.change === asked?.change) session.change = "";
  }
  redraw();
  if (!question) return;
  let choice = await editor.pick(question.text);
  while (choice && !choice.shape)
    choice = await editor.pick(`That is empty paper. ${question.text}`);
  if (!choice?.shape || session.asked !== asked) return;
  await ask({ ...asked, answers: { ...asked?.answers, [question.noun]: [choice.shape] } });
}

// The picture is redrawn at every frame, but these panels only when what they show may differ.
/** @type {unknown[]} */
let shown = [];
editor.addEventListener("view", () => {
  const { project, history } = editor;
  const now = [history.now.work, project, teller.picked, teller.activity];
  if (now[0] !== shown[0]) Object.assign(session, { asked: null, code: "", change: "", reply: "" });
  if (now.some((value, at) => value !== shown[at])) redraw();
  shown = now;
});
