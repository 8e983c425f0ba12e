/** The menu of drawings that this browser has saved. */

import { paintShapes } from "../stage/painter.js";
import { Scene } from "../stage/scene.js";
import { iconButton, note } from "./controls.js";
import { h } from "./dom.js";

const THUMBNAIL_PIXELS = 96;

/** @typedef {import("../autosave.js").Saved & { superseded: boolean }} Saved */

export class RecentMenu {
  /** Null while it is closed. @type {Saved[] | null} */
  #drawings = null;
  #painted = new WeakSet();

  /**
   * @param {GS.Editor} editor @param {import("../autosave.js").Autosave} autosave
   * @param {GS.Facade} facade
   */
  constructor(editor, autosave, facade) {
    this.editor = editor;
    this.autosave = autosave;
    this.facade = facade;
  }

  view() {
    const drawings = this.#drawings;
    const earlier = drawings?.filter((saved) => saved.superseded) ?? [];
    const onfocusout = (/** @type {FocusEvent} */ { relatedTarget }) => {
      if (!(relatedTarget instanceof Element && relatedTarget.closest(".recent"))) this.#show(null);
    };
    const onkeydown = (/** @type {KeyboardEvent} */ { key }) =>
      key === "Escape" && this.#show(null);
    return h(
      "div.recent",
      { onfocusout, onkeydown },
      iconButton("recent", "Recent drawings", () => (drawings ? this.#show(null) : this.#load()), {
        "aria-expanded": !!drawings,
        disabled: this.autosave.failed,
      }),
      drawings &&
        h(
          "div.popover",
          { tabindex: -1 },
          h("h3", {}, "Recent drawings"),
          drawings.filter((saved) => !saved.superseded).map((saved) => this.#entry(saved)),
          earlier.length > 0 &&
            h(
              "details",
              {},
              h("summary", {}, "Earlier versions"),
              earlier.map((saved) => this.#entry(saved)),
            ),
          !drawings.length &&
            note("Other drawings that you work on are kept here, in this browser."),
        ),
    );
  }

  /** @param {Saved} saved */
  #entry(saved) {
    const { project, savedAt, id } = saved;
    const name = project.title || project.prompt || "Untitled";
    const when = new Date(savedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const onclick = () => {
      this.#show(null);
      void this.facade.reopen(saved);
    };
    const remove = async () => {
      this.#show(null);
      // Left up, it would seem to ask about whatever is on the stage by then.
      const lapse = new AbortController();
      const { signal } = lapse;
      this.editor.addEventListener("document", () => lapse.abort(), { signal });
      addEventListener("keydown", ({ key }) => key === "Escape" && lapse.abort(), { signal });
      const question = `Remove “${name}” of ${when} for good?`;
      const agreed = await this.editor.messages.confirm(question, "Remove", "Keep", signal);
      lapse.abort();
      if (agreed) await this.autosave.remove(id);
    };
    const ref = (/** @type {HTMLCanvasElement} */ canvas) => this.#paint(canvas, project);
    const thumbnail = h("canvas", { width: THUMBNAIL_PIXELS, height: THUMBNAIL_PIXELS, ref });
    const text = h("span", {}, h("b", {}, name), h("small", {}, when));
    return h(
      "div.drawing",
      { key: id },
      h("button.plain", { onclick }, thumbnail, text),
      iconButton("trash", `Remove ${name}`, remove),
    );
  }

  /** @param {HTMLCanvasElement} canvas @param {GS.Project} project */
  #paint(canvas, project) {
    const context = canvas.getContext("2d");
    if (!context || this.#painted.has(canvas)) return;
    this.#painted.add(canvas);
    const { width, height, paper } = project.stage;
    const scale = THUMBNAIL_PIXELS / Math.max(width, height);
    context.fillStyle = paper;
    context.fillRect(0, 0, THUMBNAIL_PIXELS, THUMBNAIL_PIXELS);
    context.setTransform(
      scale,
      0,
      0,
      scale,
      (THUMBNAIL_PIXELS - width * scale) / 2,
      (THUMBNAIL_PIXELS - height * scale) / 2,
    );
    paintShapes(context, new Scene({ ...project, groups: [] }).at(0));
  }

  async #load() {
    this.#show(await this.autosave.others());
  }

  /** @param {Saved[] | null} drawings */
  #show(drawings) {
    this.#drawings = drawings;
    this.editor.refresh();
  }
}
