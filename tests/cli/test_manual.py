"""The manual's commands and Python, run as they are written, on small files of the same names."""

import ast
import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

from groupsketch import api
from groupsketch.cli.commands import app
from tests.builders import ball_and_box

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]
# These need a key, a GPU, a server, a person's reply or a large model, or are long runs that other
# tests make. Their flags and imports are still checked.
NOT_RUN = re.compile(
    r"anthropic|--base-url|--remote|--preset|--reply|--clip |--video|--prompts|serve|Client\("
    r"|evaluate(?!.*--clip-model none)"
)
SCENE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 200" stroke="#000" fill="none">
<g id="cat"><path d="M30 180V160H70V180M70 160l8-12M30 160l-10-14"/></g>
<g id="dog"><path d="M110 180V155H160V180M160 155l10-14M110 155l-10-10"/></g>
<g id="box"><path d="M230 180V140H280V180Z"/></g><g id="ball"><circle cx="350" cy="170" r="10"/></g>
</svg>"""


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [line for line in lines if line.startswith("groupsketch ")]


@pytest.fixture
def project(run):
    """In the empty folder that `run` works in."""
    project = ball_and_box(frames=72)
    project = project.with_group(project.group("box").changed(name="girl"))
    for name in ("project.json", "refined.json", "scenes/one.json"):
        api.export(project, name)
    api.export(project, "flipbook.gif", api.ExportOptions(size=96, fps=2))
    for name in ("scene.svg", "ball.svg"):
        Path(name).write_text(SCENE)
    shutil.copy(ROOT / "tests/importers/turned-line.heic", "photo.heic")
    shutil.copytree(ROOT / "examples", "examples")
    return project


@pytest.mark.parametrize("page", [*filter(commands, PAGES)], ids=lambda page: page.name)
def test_its_commands_work(page, run, project):
    for line in commands(page):
        _, name, *arguments = shlex.split(line, comments=True)
        if NOT_RUN.search(line):
            typer.main.get_command(app).commands[name].make_context(name, arguments)
        else:
            result = run(name, *arguments)
            assert result.code == 0, (line, result.err)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_its_python_works(page, project):
    names = {"api": api, "project": project}
    for block in blocks(page, "python"):
        code = ast.parse(block)
        if NOT_RUN.search(block):
            code.body = [line for line in code.body if isinstance(line, ast.ImportFrom)]
        exec(compile(code, page.name, "exec"), names)
