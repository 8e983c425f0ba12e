/** One animation-frame loop moves the playhead and draws. It runs only while there is work. */

/** @param {GS.Editor} editor @param {() => void} draw */
export function runLoop(editor, draw) {
  let [requested, outdated] = [false, false];
  /** When the frame on show began, while it plays. @type {number | undefined} */
  let since;

  /** Whole frames at the project's own rate, as in the exports. @param {number} now */
  function advance(now) {
    const period = 1000 / editor.project.fps;
    // After a hidden tab it goes on, rather than catching up.
    if (since === undefined || now - since > 2000) since = now;
    // Timestamps jitter. Without the slack, 60 fps on a 60 Hz display would drop frames.
    const frames = Math.floor((now - since + 4) / period);
    if (frames < 1) return;
    since += frames * period;
    editor.frame = (editor.frame + frames) % editor.scene.frames;
    editor.gesture?.tick?.();
    outdated = true;
  }

  /** @param {number} now */
  function tick(now) {
    if (editor.playing) advance(now);
    else since = undefined;
    const mustDraw = outdated;
    [requested, outdated] = [false, false];
    if (editor.playing) request();
    if (mustDraw) draw();
  }

  function request() {
    if (!requested) requestAnimationFrame(tick);
    requested = true;
  }

  editor.addEventListener("view", () => {
    outdated = true;
    request();
  });
}
