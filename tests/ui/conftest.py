"""A real server on loopback, and a real Chromium to visit it."""

from contextlib import contextmanager

import pytest

# Generous, because a wait ends as soon as its condition holds.
PATIENCE_MS = 60_000
# With any other planner, each drawing that is opened would be shown to the models.
_NO_PLANNER = "try { localStorage['groupsketch-planner'] ??= 'none' } catch {}"


@pytest.fixture(scope="session")
def serve():
    """Launch a `gr.Blocks` and give its address."""
    running = []

    def launch(blocks, **options):
        defaults = {"server_name": "127.0.0.1", "quiet": True, "ssr_mode": False}
        _, url, _ = blocks.launch(prevent_thread_lock=True, **defaults | options)
        running.append(blocks)
        return url

    yield launch
    for blocks in running:
        blocks.close(verbose=False)


@contextmanager
def lasting_page(browser, url, **options):
    """A page for many tests, and its script errors. Loading Gradio takes longer than most tests."""
    page = browser.new_page(**options)
    page.set_default_timeout(PATIENCE_MS)
    page.add_init_script(_NO_PLANNER)
    errors = []
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.goto(url, wait_until="domcontentloaded")
    yield page, errors
    page.close()


@pytest.fixture
def visit(browser):
    """Open an address as a new visitor. An uncaught script error fails the test."""
    contexts, errors = [], []

    def open_page(url, **options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(_NO_PLANNER)
        context.on(
            "weberror", lambda fault: errors.append(fault.error.stack or fault.error.message)
        )
        page = context.new_page()
        page.goto(url, wait_until="domcontentloaded")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
