/** Shows the clip that comes with the open example, and drops one chosen for another drawing. */

import { editorReady } from "../editor/ready.js";
import { make, served } from "./elements.js";

const editor = await editorReady;

/** @param {import("./types.js").Widget<{clips: [title: string, url: string][]}>} widget */
export function mount({ element, props, trigger }) {
  const clips = new Map(props.clips);
  const picture = make("img", { alt: "The example's clip", loading: "lazy" });
  const words = make("p");
  element.replaceChildren(make("div", { className: "clip-note" }, picture, words));
  let shown = editor.snapshot().work;
  editor.subscribe(({ project, work }) => {
    if (work !== shown) trigger("clear");
    shown = work;
    const url = clips.get(project.title);
    picture.hidden = !url;
    if (url && picture.getAttribute("src") !== served(url)) picture.src = served(url);
    words.textContent = url
      ? "This example comes with a clip. Press Refine, and the strokes follow it."
      : "Bring a rough flipbook, or export frame 0 and let an image-to-video service move it. " +
        `To try it first, open the example “${[...clips.keys()][0]}”.`;
  });
}
