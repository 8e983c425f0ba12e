import { announce } from "./ready.js";

export function mount(element) {
  let project = null, count = 0;
  const listeners = new Set();
  const snapshot = () => ({ project, revision: String(count), frame: 0, stale: false });
  const set = (next) => {
    project = next; count += 1;
    element.textContent = `${project.shapes.length} shapes, ${project.groups.length} groups`;
    listeners.forEach((listener) => listener(snapshot()));
    return true;
  };
  const editor = {
    snapshot, open: set, apply: async (next) => set(next), applyRefinement: set,
    start: async ({ example, shared }) => (set(shared ?? example), shared ? "shared" : "example"),
    openBlank: () => set({ ...project, shapes: [], groups: [] }),
    previewRefinement() {}, notify() {},
    setText: (text) => { project = { ...project, ...text }; },
    subscribe(listener) { listeners.add(listener); if (project) listener(snapshot()); return () => listeners.delete(listener); },
  };
  window.groupsketchEditor = editor;
  announce(editor);
}
