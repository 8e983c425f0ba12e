"""The editor's geometry, model and gestures, tested in Node: see `scripts/`."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from groupsketch.ui.editor.schema import browser_schema

SUITES = sorted((Path(__file__).parent / "scripts").glob("*.test.js"))


@pytest.mark.parametrize("suite", SUITES, ids=lambda path: path.name)
def test_in_node(suite):
    run = subprocess.run(
        ["node", "--test-reporter=spec", suite],
        env=os.environ | {"GROUPSKETCH_SCHEMA": json.dumps(browser_schema())},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert run.returncode == 0, run.stdout + run.stderr
