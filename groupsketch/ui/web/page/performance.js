/** Choosing what to copy: a figure, and a part of a video that is uploaded or filmed. */

import { editorReady } from "../editor/ready.js";
import { make } from "./elements.js";
import { statusNamed } from "./status.js";

/** @typedef {{file: string, group: string, start: number, end: number | null}} Choice */

const editor = await editorReady;
const COUNTDOWN_SECONDS = 3;

/**
 * @param {import("./types.js").Widget<{value: Choice | null, seconds: number, bytes: number}>} widget
 */
export function mount({ element, props, upload }) {
  const status = statusNamed("refine");
  const figure = make("select", { onchange: publish });
  const video = make("video", { muted: true, playsInline: true, autoplay: true, loop: true });
  const picture = make("img", { alt: "The chosen animation" });
  const [start, end] = ["0", "The end"].map((placeholder) =>
    make("input", { type: "number", min: 0, step: 0.1, placeholder, oninput: publish }),
  );
  const trim = make("div", { className: "pair" }, label("From (s)", start), label("To (s)", end));
  const chooser = make("input", { type: "file", accept: "video/*,.gif,.webp", hidden: true });
  const choose = make("button", { onclick: () => chooser.click() }, "Choose a video");
  const film = make("button", { onclick: () => (stopFilming ? stopFilming() : record()) });
  const sources = make("div", { className: "pair" }, choose, film, chooser);
  const parts = [label("Figure", figure), sources, video, picture, trim];
  element.replaceChildren(make("div", { className: "performance" }, ...parts));

  let [path, address, work] = ["", "", ""];
  /** @type {(() => void) | undefined} */
  let stopFilming;

  function publish() {
    const span = { start: Number(start.value), end: end.value ? Number(end.value) : null };
    props.value = path ? { file: path, group: figure.value, ...span } : null;
  }

  /** @param {File | null} file */
  async function use(file) {
    URL.revokeObjectURL(address);
    const own = (address = file ? URL.createObjectURL(file) : "");
    path = start.value = end.value = "";
    const shown = file && (file.type.startsWith("image/") ? picture : video);
    for (const view of [video, picture]) {
      view.hidden = view !== shown;
      if (view === shown) view.src = address;
      else view.removeAttribute("src");
    }
    trim.hidden = !file;
    film.textContent = "Film yourself";
    publish();
    if (!file) return;
    if (file.size > props.bytes) {
      return refuse(`That video is over the limit of ${props.bytes / 1e6} MB. Use a shorter one.`);
    }
    status.show({ message: "Uploading the video…", busy: true });
    const uploaded = await upload(file).catch(() => undefined);
    if (own !== address) return;
    if (!uploaded?.path) return refuse("The video could not be uploaded. Choose it again.");
    path = uploaded.path;
    status.clearIfIdle();
    publish();
  }

  /** @param {string} message */
  function refuse(message) {
    void use(null);
    status.show({ message, failed: true });
  }

  async function record() {
    const camera = await navigator.mediaDevices?.getUserMedia({ video: true }).catch(() => null);
    if (!camera) return refuse("The camera cannot be used. Allow it, or choose a video instead.");
    await use(null);
    [video.srcObject, video.hidden, choose.disabled] = [camera, false, true];
    const recorder = new MediaRecorder(camera);
    recorder.ondataavailable = ({ data }) => use(new File([data], "film", { type: data.type }));
    let seconds = -COUNTDOWN_SECONDS;
    const tick = () => {
      if (seconds === 0) recorder.start();
      film.textContent = seconds < 0 ? `Step back… ${-seconds}` : `Stop (${seconds} s)`;
      if (seconds++ === props.seconds) stopFilming?.();
    };
    const timer = setInterval(tick, 1000);
    stopFilming = () => {
      clearInterval(timer);
      recorder.stop();
      camera.getTracks().forEach((track) => track.stop());
      [video.srcObject, choose.disabled, stopFilming] = [null, false, undefined];
      void use(null);
    };
    tick();
  }

  chooser.onchange = () => {
    if (chooser.files?.length) void use(chooser.files[0]);
    chooser.value = "";
  };
  // It plays the part that will be copied.
  video.ontimeupdate = () => {
    const [from, to] = [Number(start.value), Number(end.value) || Infinity];
    const isOutside = video.currentTime < from - 0.1 || video.currentTime > to;
    if (isOutside && from < Math.min(to, video.duration)) video.currentTime = from;
  };
  // A browser may not play a file that the server can read.
  video.onerror = () => (video.hidden = true);

  editor.subscribe((snapshot) => {
    if (snapshot.work !== work) void use(null);
    const groups = snapshot.project.groups.filter(({ hidden, locked }) => !hidden && !locked);
    const chosen = figure.value;
    work = snapshot.work;
    const options = groups.map(({ id, name }) => new Option(name, id, false, id === chosen));
    figure.replaceChildren(new Option("The largest figure", ""), ...options);
    publish();
  });
  editor.onPick((id) => {
    figure.value = id;
    if (figure.selectedIndex < 0) figure.value = "";
    publish();
  });
}

/** @param {string} text @param {HTMLElement} field */
const label = (text, field) => make("label", {}, make("span", {}, text), field);
