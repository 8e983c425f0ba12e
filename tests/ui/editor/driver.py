"""The editor in a page, worked as a person works it, with places given on the stage."""

import base64
import io
from contextlib import contextmanager

import numpy as np
from PIL import Image

from groupsketch.core.saving.project_file import project_from_data, project_to_data

BAKE_ROUTE = "**/editor/bake"


class Driver:
    def __init__(self, page):
        self.page = page
        self.canvas = page.get_by_role("application", name="Stage")
        self.wait_for_mount()

    def wait_for_mount(self):
        self.page.wait_for_function("window.groupsketchEditor")
        # Previews of every picked group would run a model behind most tests.
        self.run("editor.figures.show = () => {}")

    def run(self, script, argument=None):
        """In the script, `facade` is what the page sees, and `editor` the state behind it."""
        scope = "const facade = groupsketchEditor, {editor, autosave} = facade.internals;"
        return self.page.evaluate(f"async (arg) => {{ {scope} return {script}; }}", argument)

    def until(self, condition):
        scope = "const {editor, autosave} = groupsketchEditor.internals;"
        self.page.wait_for_function(f"() => {{ {scope} return {condition}; }}")

    def painted(self):
        self.run("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def settle(self):
        self.until("!editor.isBusy && !autosave.writing")
        self.painted()

    def start(self, example, shared=None):
        choices = {
            "example": project_to_data(example),
            "shared": shared and project_to_data(shared),
        }
        outcome = self.run("facade.start(arg)", choices)
        self.run("editor.seek(0)")
        self.settle()
        return outcome

    def open(self, project):
        self.run("facade.open(arg), editor.seek(0)", project_to_data(project))
        self.settle()

    def reload(self):
        self.page.reload(wait_until="domcontentloaded")
        self.wait_for_mount()

    @property
    def project(self):
        """As it is now. Whatever the editor makes must be a valid project."""
        return project_from_data(self.run("facade.snapshot().project"))

    @property
    def revision(self):
        return self.run("facade.snapshot().revision")

    @property
    def picked(self):
        return set(self.run("[...editor.selection.shapes]"))

    def centre_of(self, shape):
        """Of the points that the canvas paints for it now."""
        script = "editor.still.lines(editor.still.scene.items.find((it) => it.shape.id === arg))"
        points = np.concatenate(self.run(script, shape))
        return tuple((points.min(axis=0) + points.max(axis=0)) / 2)

    def in_window(self, *points):
        box = self.canvas.bounding_box()
        places = self.run(
            "arg.map((point) => editor.viewport.toScreen(point))", np.array(points).tolist()
        )
        return [(box["x"] + x, box["y"] + y) for x, y in places]

    @property
    def pixel(self):
        return 1 / self.run("editor.viewport.scale")

    @contextmanager
    def holding(self, key):
        if key:
            self.page.keyboard.down(key)
        yield
        if key:
            self.page.keyboard.up(key)

    def click(self, point, key=None, count=1):
        with self.holding(key):
            self.page.mouse.click(*self.in_window(point)[0], click_count=count)

    def drag(self, *points, key=None, release=True):
        self.drag_in_window(*self.in_window(*points), key=key, release=release)

    def drag_in_window(self, first, *rest, key=None, release=True):
        with self.holding(key):
            self.page.mouse.move(*first)
            self.page.mouse.down()
            for place in rest:
                self.page.mouse.move(*place, steps=2)
            if release:
                self.page.mouse.up()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()
        self.painted()  # or the next click could aim at a row that is about to move

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def type_into(self, label, value):
        self.field(label).fill(str(value))
        self.field(label).press("Tab")

    def on_ruler(self, frame):
        box = self.page.locator(".ruler .frames").bounding_box()
        return box["x"] + box["width"] * frame / (self.run("editor.project.frames") - 1), box[
            "y"
        ] + 9

    def scrub(self, frame):
        self.page.mouse.click(*self.on_ruler(frame))

    def undo(self):
        self.press("Undo")

    def picture(self):
        """The stage's part of the canvas, as RGB."""
        self.painted()
        address = self.canvas.evaluate("(canvas) => canvas.toDataURL()")
        image = Image.open(io.BytesIO(base64.b64decode(address.split(",")[1]))).convert("RGB")
        corners = (
            "Object.values(editor.viewport.region).flatMap((at) => editor.viewport.toScreen(at))"
        )
        return np.asarray(image.crop([round(side) for side in self.run(corners)]))

    @contextmanager
    def replies_held(self):
        """Calls wait in the list until the test lets them go on, or the block ends."""
        held = []
        self.page.route(BAKE_ROUTE, lambda route: held.append(route))
        try:
            yield held
        finally:
            self.page.route(BAKE_ROUTE, lambda route: route.continue_())
            while held:
                held.pop(0).continue_()
            self.page.unroute_all(behavior="wait")
