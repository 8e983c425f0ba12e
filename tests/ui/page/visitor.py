"""The whole page, worked as a person works it."""

from pathlib import Path

from playwright.sync_api import expect

from tests.ui.conftest import PATIENCE_MS
from tests.ui.editor.driver import Driver


class Visitor(Driver):
    def __init__(self, page):
        super().__init__(page)
        self.until("editor.project.shapes.length")
        self.settle()

    def step(self, name):
        self.page.get_by_role("tab", name=name).click()

    def choose(self, label, option):
        self.field(label).click()
        self.page.get_by_role("option", name=option).first.click()

    def plan_with(self, planner):
        self.step("Story")
        self.painted()
        self.field("Planner").select_option(planner)

    def report(self, panel):
        return self.page.locator(f"#{panel}-status")

    def reads(self, panel, words):
        expect(self.report(panel)).to_contain_text(words, timeout=2 * PATIENCE_MS)

    def upload(self, *files, to="#opener"):
        self.step("Draw")
        self.page.locator(f"{to} input[type=file]").set_input_files(files)

    def download(self):
        with self.page.expect_download() as started:
            self.page.get_by_role("link", name="Download").click()
        return Path(started.value.path()), started.value.suggested_filename

    @property
    def undo_label(self):
        return self.run("editor.history.undoLabel")
