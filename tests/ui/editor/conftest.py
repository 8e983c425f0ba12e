import gradio as gr
import pytest

from groupsketch.ui.editor.component import Editor
from groupsketch.ui.editor.routes import editor_route
from groupsketch.ui.theme import theme
from tests.ui.conftest import lasting_page
from tests.ui.editor.driver import Driver

WINDOW = {"width": 1100, "height": 760}


@pytest.fixture(scope="session")
def editor_url(serve):
    with gr.Blocks(analytics_enabled=False, fill_width=True) as page:
        Editor()
    return serve(
        page,
        app_kwargs={"routes": [editor_route()]},
        theme=theme(),
        head="<style>#editor { height: 700px; }</style>",
    )


@pytest.fixture(scope="session")
def _shared_page(browser, editor_url):
    with lasting_page(browser, editor_url, viewport=WINDOW) as (page, errors):
        yield Driver(page), errors


@pytest.fixture
def editor(_shared_page):
    """Each test opens its own drawing in it."""
    driver, errors = _shared_page
    errors.clear()
    yield driver
    driver.run("editor.cancelGesture(), editor.pause(), editor.messages.notify('')")
    driver.page.mouse.up()
    assert not errors


@pytest.fixture
def newcomer(visit, editor_url):
    """The editor in a browser that has saved nothing."""
    return lambda **options: Driver(visit(editor_url, **{"viewport": WINDOW} | options))
