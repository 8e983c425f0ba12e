"""From a sketch to a refined video, in Chromium, with nothing but the pointer and the keyboard."""

import av
import numpy as np

from groupsketch.core.document.groups import Key
from groupsketch.workflow.exporting import ExportOptions, export
from tests.ui.page.visitor import Visitor

SKETCH = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 256 256">
  <circle cx="50" cy="190" r="20" fill="#e5484d" stroke="black" stroke-width="3"/>
  <path d="M170 100h50v50h-50z" fill="#3e63dd" stroke="black" stroke-width="3"/>
  <path d="M10 235H246" stroke="black" stroke-width="3"/>
</svg>"""


def red_centre(frame):
    red, _, blue = frame.to_ndarray(format="rgb24").astype(int).transpose(2, 0, 1)
    return np.argwhere(red - blue > 80).mean(axis=0)[::-1] * 256 / frame.width


def test_a_sketch_is_grouped_keyed_refined_and_played_as_a_video(visit, laptop, tmp_path):
    person = Visitor(visit(laptop, reduced_motion="reduce"))
    (tmp_path / "sketch.svg").write_text(SKETCH)
    person.upload(tmp_path / "sketch.svg")
    person.reads("draw", "Opened 3 shapes")
    for name, start, end in (("ball", (50, 190), (140, 190)), ("box", (195, 125), (195, 65))):
        person.scrub(0)
        person.click(start)
        person.press("Group")
        person.type_into("Group name", name)
        person.scrub(71)
        person.drag(np.add(start, 8), np.add(end, 8))
        person.settle()
    keyed = person.project
    ends = [(group.keys[-1].frame, group.keys[-1].x, group.keys[-1].y) for group in keyed.groups]
    assert np.allclose(sorted(ends), [(71, 0, -60), (71, 90, 0)], atol=1.5)

    # In the clip the ball also rises, which its keys do not say.
    rising = keyed.group("ball").changed(keys=(Key(frame=71, x=90, y=-12),))
    clip = export(keyed.with_group(rising), tmp_path / "clip.gif", ExportOptions(size=256, fps=8))
    person.step("Refine")
    person.page.get_by_text("Follow a clip").click()
    person.page.locator("#clip input[type=file]").set_input_files(clip)
    person.page.locator("#clip .file-preview").wait_for()
    person.press("Refine")
    person.reads("refine", " steps in ")
    person.until("editor.project.refinement")
    assert person.project.shapes == keyed.shapes
    person.run("editor.pause()")

    person.step("Share")
    person.press("Export")
    person.page.wait_for_function("document.querySelector('#share video')?.currentTime > 0.3")
    path, name = person.download()
    with av.open(str(path)) as video:
        frames = list(video.decode(video=0))
    assert (name, len(frames)) == ("animation.mp4", 72)
    assert np.allclose(red_centre(frames[0]), (50, 190), atol=1.5)
    assert np.allclose(red_centre(frames[-1]), (140, 178), atol=4)
