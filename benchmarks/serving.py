"""A copy of the app on loopback, and a Chromium to visit it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import psutil
from playwright.sync_api import Page, sync_playwright

from groupsketch.core.document.project import Project
from groupsketch.workflow.examples import examples
from groupsketch.workflow.opening import open_input
from groupsketch.workflow.refining import RefineOptions


@contextmanager
def running_copy() -> Iterator[tuple[str, psutil.Process]]:
    program = "from groupsketch.ui.launch import launch; launch('127.0.0.1')"
    environment = os.environ | {"GROUPSKETCH_PUBLIC": "1"}
    with subprocess.Popen(
        [sys.executable, "-c", program], env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split()[-1], psutil.Process(server.pid)
        finally:
            server.terminate()
            server.communicate()


def endless_refinement() -> tuple[Project, RefineOptions]:
    example = next(example for example in examples() if example.clip_path)
    options = RefineOptions(clip=example.clip_path, steps=20_000)
    return open_input(example.project_path).project, options


@contextmanager
def laptop_browser() -> Iterator[Page]:
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        yield browser.new_page(viewport={"width": 1366, "height": 768})
        browser.close()


def visit(page: Page, address: str) -> None:
    """Returns once the first example is on the stage."""
    page.goto(address, wait_until="domcontentloaded")
    page.wait_for_function("window.groupsketchEditor?.snapshot().project.shapes.length")
