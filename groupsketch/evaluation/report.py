"""The scores of several scenes, as the paper's table and as JSON."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass
from statistics import fmean

Scores = dict[str, float | None]  # by the keys of COLUMNS; None where it was not measured

COLUMNS = {
    "clip": ("CLIP to sketch", ".3f"),
    "xclip": ("X-CLIP to text", ".3f"),
    "travel": ("Travel (px)", ".1f"),
    "articulation": ("Articulation (px)", ".2f"),
    "roughness": ("Roughness (px)", ".3f"),
    "distortion": ("Distortion (%)", ".1f"),
    "off_path": ("Off path (px)", ".1f"),
}


@dataclass(frozen=True)
class Report:
    scenes: dict[str, dict[str, Scores]]  # by scene, then by version: still, coarse, refined, ...
    notes: tuple[str, ...] = ()

    def as_json(self) -> str:
        return json.dumps(asdict(self), indent=1, ensure_ascii=False)

    def as_markdown(self) -> str:
        """Means over scenes. Those with other versions get their own table, so rows compare."""
        alike = defaultdict(list)
        for versions in self.scenes.values():
            alike[tuple(versions)].append(versions)
        return "\n\n".join([*map(_table, alike.values()), *self.notes])


def _table(scenes: list[dict[str, Scores]]) -> str:
    subject = "1 scene" if len(scenes) == 1 else f"Mean of {len(scenes)} scenes"
    rows = [[subject, *(title for title, _ in COLUMNS.values())], ["---"] * (len(COLUMNS) + 1)]
    for version in scenes[0]:
        rows.append([version])
        for key, (_, style) in COLUMNS.items():
            known = [value for scene in scenes if (value := scene[version][key]) is not None]
            rows[-1].append(format(fmean(known), style) if known else "not measured")
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
