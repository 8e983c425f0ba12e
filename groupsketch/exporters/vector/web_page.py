"""One HTML file that plays offline and carries its project."""

import base64
import hashlib
from pathlib import Path

from groupsketch.core.document.project import Project
from groupsketch.core.limits import MAX_FILE_BYTES, check_limit
from groupsketch.core.saving.link import project_to_html
from groupsketch.exporters.render_job import RenderJob
from groupsketch.exporters.vector.svg_animation import animated_svg
from groupsketch.exporters.vector.svg_markup import text

_STYLE = """
:root { font: 16px/1.4 system-ui, sans-serif; }
body { margin: 0; min-height: 100vh; display: grid; place-items: center; }
.opaque { color-scheme: light dark; background: light-dark(#f1f0ec, #19191b); }
main { width: min(100vw - 32px, max(280px, min(var(--width), 74vh * var(--aspect)))); }
main > svg { display: block; margin: 16px auto 0; max-width: 100%; height: auto; }
nav { display: flex; gap: 12px; margin: 12px 0; }
nav[hidden] { display: none; }
button { font: inherit; width: 5.5em; min-height: 40px; }
input { flex: 1; min-width: 0; }
h1 { font-size: 1.15em; margin: 12px 0 0; }
h1, p { overflow-wrap: anywhere; }
p { margin: 4px 0 12px; }
small { display: block; margin-bottom: 16px; opacity: 0.65; }
"""

# The picture plays by itself, so a mail preview that blocks scripts only loses the controls.
_CONTROLS = """
const picture = document.querySelector("main > svg");
const [controls, button, slider] = document.querySelectorAll("nav, button, input");
const fps = Number(controls.dataset.fps);
const loops = "loops" in controls.dataset;
const last = Number(slider.max);
const seek = (frame) => picture.setCurrentTime(frame / fps);
button.onclick = () => {
  if (!picture.animationsPaused()) return picture.pauseAnimations();
  if (Number(slider.value) === last) seek(0);
  picture.unpauseAnimations();
};
slider.oninput = () => {
  picture.pauseAnimations();
  seek(Number(slider.value));
};
(function follow() {
  if (!picture.animationsPaused()) {
    const frame = Math.floor(picture.getCurrentTime() * fps);
    slider.value = loops ? frame % (last + 1) : frame;
    if (!loops && frame > last) picture.pauseAnimations();
  }
  const label = picture.animationsPaused() ? "Play" : "Pause";
  if (button.textContent !== label) button.textContent = label;
  requestAnimationFrame(follow);
})();
controls.hidden = false;
"""


def write_html(job: RenderJob, project: Project, path: Path) -> None:
    digest = base64.b64encode(hashlib.sha256(_CONTROLS.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    captions = (("h1", job.title), ("p", job.description))
    page = f"""<!doctype html>
<html lang="en" class="{"opaque" if job.opaque else "clear"}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{text(job.title or "Animation")}</title>
<style>{_STYLE}</style>
<main style="--width: {job.width}px; --aspect: {job.width / job.height:.4f}">
{animated_svg(job)}
<nav hidden data-fps="{job.fps}"{" data-loops" * job.loop}>
<button>Pause</button><input type="range" aria-label="Frame" max="{job.frames - 1}" value="0">
</nav>
{"".join(f'<{tag} dir="auto">{text(words)}</{tag}>' for tag, words in captions if words)}
<small>Open this file in GroupSketch to change it.</small>
</main>
<script>{_CONTROLS}</script>
{project_to_html(project)}
</html>
""".encode()
    # Past this it could not be opened again.
    check_limit(len(page), MAX_FILE_BYTES, "bytes in the web page")
    path.write_bytes(page)
