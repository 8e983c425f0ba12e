/** One animation-frame loop moves the playhead and draws. It runs only while there is work. */

// After a longer gap, as in a hidden tab, playback goes on and does not catch up.
const LONGEST_GAP_MS = 2000;
// Timestamps jitter. Without the slack, 60 fps on a 60 Hz display would drop frames.
const SLACK_MS = 4;

/** @param {GS.Editor} editor @param {() => void} draw */
export function runLoop(editor, draw) {
  let [requested, outdated] = [false, false];
  /** When the frame on show began, while it plays. @type {number | undefined} */
  let since;

  /** Whole frames at the project's own rate, as in the exports. @param {number} now */
  function advance(now) {
    const period = 1000 / editor.project.fps;
    if (since === undefined || now - since > LONGEST_GAP_MS) since = now;
    const frames = Math.floor((now - since + SLACK_MS) / period);
    if (frames < 1) return;
    since += frames * period;
    editor.frame += frames;
    // A recording lengthens the timeline in place of going round.
    if (editor.gesture?.tick) editor.gesture.tick();
    else editor.frame %= editor.scene.frames;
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
