"""Frame 0 of every SVG in a folder against Chromium's picture of it.

A pixel is wrong if a channel differs by more than 64 of 255 at a long side of 720 pixels. The score
is wrong pixels as a share of those that have ink in either picture, so a small drawing on a large
page gains nothing. Chromium has the machine's fonts, and Noto Sans CJK.
"""

import argparse
import base64
import io
import os
import shutil
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.timing import print_table
from groupsketch.core.colours import rgb_of
from groupsketch.core.errors import InputError
from groupsketch.exporters.painting import paint
from groupsketch.importers.kinds import read_content
from groupsketch.motion.bake import bake

SIZE = 720
WRONG = 64
INK = 16
MATCH = 0.01
FONTS = f"""<fontconfig><include ignore_missing="yes">/etc/fonts/fonts.conf</include>
<dir>{files("noto_cjk_sans_jp_regular")}</dir></fontconfig>"""


def by_chromium(page: Page, content: bytes, size: tuple[int, ...], paper: str) -> np.ndarray:
    source = f"data:image/svg+xml;base64,{base64.b64encode(content).decode()}"
    page.set_viewport_size({"width": size[1], "height": size[0]})
    page.set_content(
        f'<body style="margin: 0; background: {paper}">'
        f'<img src="{source}" style="display: block; width: 100vw; height: 100vh">'
    )
    return np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), dtype=int)


def compared(page: Page, path: Path, pictures: Path | None) -> tuple[int, float, float]:
    """Its shapes, the share of wrong pixels, and the mean difference over inked pixels."""
    project = read_content(content := path.read_bytes(), path.name).project
    ours = paint(bake(project, [0]), 0, SIZE)[..., :3].astype(int)
    theirs = by_chromium(page, content, ours.shape, project.stage.paper)
    if pictures:
        pair = np.hstack([theirs, ours]).astype(np.uint8)
        Image.fromarray(pair).save(pictures / f"{path.stem}.png")
    paper = 255 * rgb_of(project.stage.paper)
    inked = (np.abs(np.stack([ours, theirs]) - paper) > INK).any(axis=(0, 3))
    errors = np.abs(ours - theirs).max(axis=2)[inked]
    return len(project.shapes), float((errors > WRONG).mean()), float(errors.mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, nargs="+", help="SVG files, or folders of them")
    parser.add_argument("--pictures", type=Path, help="a folder for both pictures, side by side")
    arguments = parser.parse_args()
    paths = [file for it in arguments.paths for file in sorted(it.glob("*.svg")) or [it]]
    rows, matches = [], 0
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        (fonts := Path(folder, "fonts.conf")).write_text(FONTS)
        environment = os.environ | {"FONTCONFIG_FILE": str(fonts)}
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), env={**environment}
        )
        page = browser.new_page()
        for path in paths:
            try:
                shapes, wrong, mean = compared(page, path, arguments.pictures)
            except InputError as error:
                rows.append((path.name, 0, str(error), "-"))
                continue
            matches += wrong <= MATCH
            rows.append((path.name, shapes, f"{wrong:.2%}", f"{mean:.1f}"))
    print_table(("File", "Shapes", "Wrong", "Mean difference"), rows)
    print(f"\nOf {len(rows)} files, {matches} are within {MATCH:.0%}.")


if __name__ == "__main__":
    main()
