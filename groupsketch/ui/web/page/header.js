/** The name, the drawing's title, and the switch between light and dark. */

import { editorReady } from "../editor/ready.js";
import { make, withStorage } from "./elements.js";

const SCHEME = "groupsketch-scheme";

/** @param {import("./types.js").Widget} widget */
export function mount({ element }) {
  const logo = make("img", { src: new URL("logo.svg", import.meta.url).href, alt: "" });
  const words = "Switch between light and dark";
  const scheme = make("button", { className: "scheme", title: words, ariaLabel: words });
  const { classList } = document.body;
  scheme.onclick = () => {
    const choice = classList.toggle("dark") ? "dark" : "light";
    withStorage((storage) => storage.setItem(SCHEME, choice));
  };
  const saved = withStorage((storage) => storage.getItem(SCHEME));
  if (saved) classList.toggle("dark", saved === "dark");
  element.replaceChildren(logo, make("h1", {}, "GroupSketch"), titleBox(), scheme);
}

function titleBox() {
  const title = "The drawing's title, which names its files";
  const box = make("input", { ariaLabel: "Title", placeholder: "Untitled drawing", title });
  void editorReady.then((editor) => {
    box.oninput = () => editor.setText({ title: box.value });
    editor.subscribe(({ project }) => box.value === project.title || (box.value = project.title));
  });
  // That puts a phone's keyboard away.
  box.onkeydown = ({ key }) => void (key === "Enter" && box.blur());
  return box;
}
