/** Panels are functions from the editor to views. Patching keeps focus, scroll and drags alive. */

/**
 * Strings become text nodes, so no name is ever read as markup.
 * @typedef {{ tag: string, props: Record<string, any>, children: (Element | string)[] }} Element
 * @typedef {Element | string | number | false | null | undefined | Views} View
 * @typedef {View[]} Views
 */

const SVG = "http://www.w3.org/2000/svg";
/** @type {WeakMap<Node, Element>} */
const shown = new WeakMap();

/**
 * @param {string} selector "tag.class.class" @param {Record<string, any>} props
 * @param {View[]} children
 * @returns {Element}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, props.class].filter(Boolean).join(" ");
  return { tag, props: { ...props, class: names || undefined }, children: flat(children) };
}

/** @param {View} view @returns {(Element | string)[]} */
function flat(view) {
  if (Array.isArray(view)) return view.flatMap(flat);
  // An absent view keeps its place, so that those after it keep their nodes.
  return [typeof view === "number" ? String(view) : view || ""];
}

/** @param {Node} parent @param {View} view */
export function render(parent, view) {
  const children = flat(view);
  children.forEach((child, at) => {
    /** @type {ChildNode | undefined} */
    const old = parent.childNodes[at];
    const node = old && fits(old, child) ? old : create(child);
    if (typeof child !== "string") patch(/** @type {HTMLElement} */ (node), child);
    else if (node.textContent !== child) node.textContent = child;
    if (!old) parent.appendChild(node);
    else if (node !== old) old.replaceWith(node);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/** @param {Node} node @param {Element | string} view */
function fits(node, view) {
  if (typeof view === "string") return node instanceof Text;
  const old = shown.get(node);
  return (
    old?.tag === view.tag && old.props.key === view.props.key && old.props.type === view.props.type
  );
}

/** @param {Element | string} view */
function create(view) {
  if (typeof view === "string") return new Text();
  const isSvg = view.tag === "svg" || view.tag === "path";
  return isSvg ? document.createElementNS(SVG, view.tag) : document.createElement(view.tag);
}

/** @param {HTMLElement} node @param {Element} view */
function patch(node, view) {
  const before = shown.get(node)?.props ?? {};
  shown.set(node, view);
  render(node, view.children);
  for (const name of Object.keys({ ...before, ...view.props })) {
    const value = view.props[name];
    if (name === "key" || name === "ref") continue;
    if (name === "value" || name === "checked") {
      // What is being typed stays until the document itself changes.
      if (value !== before[name] || !node.matches(":focus")) Object.assign(node, { [name]: value });
    } else if (name.startsWith("on")) node.addEventListener(name.slice(2), dispatch);
    else if (value === before[name]) continue;
    else if (value === undefined || (value === false && !name.startsWith("aria-"))) {
      node.removeAttribute(name);
    } else node.setAttribute(name, String(value));
  }
  view.props.ref?.(node);
}

/** One listener for all nodes, which calls the handler of the latest view. @param {Event} event */
function dispatch(event) {
  shown.get(/** @type {Node} */ (event.currentTarget))?.props[`on${event.type}`]?.(event);
}
