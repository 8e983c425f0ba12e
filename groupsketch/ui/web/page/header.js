/** The name, and the switch between light and dark. */

import { make } from "./elements.js";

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
  const tagline = make("p", {}, "Bring a drawing to life");
  // For narrow screens, where the steps are below the editor.
  const steps = make("button", { className: "to-steps" }, "Open or share");
  steps.onclick = () => document.getElementById("steps")?.scrollIntoView({ behavior: "smooth" });
  element.replaceChildren(logo, make("h1", {}, "GroupSketch"), tagline, steps, scheme);
}

/**
 * A page in another site's frame may be refused storage, and then follows the system.
 * @template Result
 * @param {(storage: Storage) => Result} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
