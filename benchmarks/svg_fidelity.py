"""Frame 0 of every SVG in a folder against rsvg-convert's picture of it.

A pixel is wrong if a channel differs by more than 96 of 255 at a long side of 720 pixels. The score
is wrong pixels as a share of those that have ink in either picture, so a small drawing on a large
page gains nothing. Text and embedded pictures are listed approximations, so each file is scored
again with those elements taken out of both sides.
"""

import argparse
import io
import subprocess
from pathlib import Path

import numpy as np
from lxml import etree
from PIL import Image

from benchmarks.timing import print_table
from groupsketch.core.colours import rgb_of
from groupsketch.core.errors import InputError
from groupsketch.exporters.painting import paint
from groupsketch.importers.imported import Imported
from groupsketch.importers.kinds import read_content
from groupsketch.motion.bake import bake

SIZE = 720
WRONG = 96
INK = 16
MATCH = 0.01


def wrong_share(content: bytes, imported: Imported) -> float:
    ours = paint(bake(imported.project.changed(frames=2)), 0, SIZE)[..., :3].astype(int)
    paper = imported.project.stage.paper
    command = ["rsvg-convert", "-w", str(ours.shape[1]), "-h", str(ours.shape[0]), "-b", paper]
    png = subprocess.run(command, input=content, capture_output=True, check=True).stdout
    theirs = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int)
    inked = (np.abs(np.stack([ours, theirs]) - 255 * rgb_of(paper)) > INK).any(axis=(0, 3))
    return float((np.abs(ours - theirs).max(axis=2) > WRONG).sum() / max(inked.sum(), 1))


def without_text_and_pictures(content: bytes) -> bytes:
    root = etree.fromstring(content, etree.XMLParser(huge_tree=True))
    etree.strip_elements(root, "{*}text", "{*}image")
    return etree.tostring(root)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    rows, scores = [], []
    for path in sorted(parser.parse_args().folder.glob("*.svg")):
        content = path.read_bytes()
        imported = read_content(content, path.name)
        whole, bare = wrong_share(content, imported), without_text_and_pictures(content)
        try:
            rest = wrong_share(bare, read_content(bare, path.name))
        except InputError:  # nothing is left
            rest = np.nan
        scores.append((whole, rest))
        shapes = len(imported.project.shapes)
        rows.append((path.name, shapes, f"{whole:.2%}", f"{rest:.2%}", len(imported.notes)))
    print_table(("File", "Shapes", "Wrong", "Without text and pictures", "Notes"), rows)
    whole_files, bare_files = (np.array(scores) <= MATCH).sum(axis=0)
    print(
        f"\nOf {len(rows)} files, {whole_files} are within {MATCH:.0%} as they are, "
        f"and {bare_files} without text and pictures."
    )


if __name__ == "__main__":
    main()
