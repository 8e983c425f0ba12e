"""Many visitors edit and export on a copy on loopback, beside a refinement and the planner.

python -m benchmarks.load [--visitors 30] [--seconds 45]
"""

import argparse
import hashlib
import io
import itertools
import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

import httpx
import numpy as np
import psutil
from PIL import Image

from benchmarks.serving import endless_refinement, running_copy
from benchmarks.timing import print_table
from groupsketch.core.document.groups import Key
from groupsketch.core.saving.project_file import project_to_data, project_to_json
from groupsketch.ui.editor.calls import answer
from groupsketch.workflow.examples import examples
from groupsketch.workflow.opening import open_input
from groupsketch.workflow.running.remote import refine_remotely

MAX_VISITORS, MAX_SECONDS = 60, 150
SECONDS_BETWEEN_EDITS, SECONDS_BETWEEN_EXPORTS = 2, 30
EXPORT = {"size": 480}


@dataclass
class Visitor:
    """Each has an example on paper of their own colour, so a swapped result shows."""

    number: int
    http: httpx.Client
    edit_seconds: list[float] = field(default_factory=list)
    export_seconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    bakes: list[tuple[dict[str, Any], bytes]] = field(default_factory=list)
    mixed_exports: int = 0

    def __post_init__(self) -> None:
        project = open_input(examples()[self.number % len(examples())].project_path).project
        self.paper = (240, 4 * self.number, 240)
        stage = project.stage.changed(paper="#" + bytes(self.paper).hex())
        self.project = project.changed(stage=stage)
        self._shapes = json.dumps(project_to_data(project)["shapes"])
        self._random = random.Random(self.number)
        self._token = ""

    def stay(self, until: float) -> None:
        next_export = time.monotonic() + self._random.uniform(0, SECONDS_BETWEEN_EXPORTS)
        while True:
            time.sleep(self._random.uniform(0, 2 * SECONDS_BETWEEN_EDITS))
            if (started := time.monotonic()) > until:
                return
            exporting = started > next_export
            next_export += exporting * SECONDS_BETWEEN_EXPORTS
            try:
                self.export() if exporting else self.edit()
            except (httpx.HTTPError, ValueError, OSError) as error:
                self.errors.append(repr(error))

    def edit(self) -> None:
        """Moves a key, and asks for the preview as the browser does."""
        group = max(self.project.groups, key=lambda group: len(group.keys))
        last = group.keys[-1] if group.keys else Key(frame=self.project.frames - 1)
        moved = last.changed(x=self._random.uniform(-50, 50))
        self.project = self.project.with_group(group.changed(keys=(*group.keys[:-1], moved)))
        outline = self.project.model_dump(mode="json", exclude={"shapes", "refinement"})
        whole = {"shapes": {"text": self._shapes}}
        bulk = {"shapes": {"token": self._token}} if self._token else whole
        call = {"project": outline, "bulk": bulk}
        started = time.monotonic()
        reply = self.http.post("editor/bake", json=call)
        if reply.status_code == HTTPStatus.GONE:
            reply = self.http.post("editor/bake", json=call | {"bulk": whole})
        reply.raise_for_status()
        self.edit_seconds.append(time.monotonic() - started)
        header, digest = _parts(reply.content)
        self._token = header["tokens"]["shapes"]
        self.bakes.append(({"project": outline, "bulk": whole}, digest))

    def export(self) -> None:
        started = time.monotonic()
        call = {"data": [project_to_json(self.project), "gif", EXPORT]}
        event = self.http.post("gradio_api/call/export", json=call).raise_for_status().json()
        events = self.http.get(f"gradio_api/call/export/{event['event_id']}").text
        [file] = json.loads(events.partition("event: complete\ndata: ")[2])
        content = self.http.get(file["url"]).raise_for_status().content
        self.export_seconds.append(time.monotonic() - started)
        pixels = np.asarray(Image.open(io.BytesIO(content)).convert("RGB"), dtype=int)
        self.mixed_exports += (np.abs(pixels - self.paper).max(axis=2) <= 1).mean() < 0.2

    def mixed_results(self) -> int:
        """Every preview is baked again here, once the load is over, and compared."""
        return self.mixed_exports + sum(
            _parts(answer(False, "bake", json.dumps(request).encode(), b""))[1] != digest
            for request, digest in self.bakes
        )


def _parts(preview: bytes) -> tuple[dict[str, Any], bytes]:
    end = 4 + int.from_bytes(preview[:4], "little")
    return json.loads(preview[4:end]), hashlib.sha256(preview[end:]).digest()


def memory_of(server: psutil.Process) -> float:
    """Resident MB of the server and its workers, in which shared libraries count for each."""
    total = 0
    for process in (server, *server.children()):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 1e6


def keep_planning(http: httpx.Client, until: float) -> list[float]:
    """One more visitor sends sentence after sentence, for a drawing with no names or skeletons."""
    example = next(example for example in examples() if example.name == "fetch")
    drawing = project_to_json(open_input(example.drawing_path).project.changed(groups=()))
    seconds: list[float] = []
    while not seconds or time.monotonic() < until:
        started, call = time.monotonic(), {"project": drawing, "prompt": "The dog runs to the tree"}
        event = http.post("gradio_api/call/v2/plan", json=call).json()["event_id"]
        if "event: complete" not in http.get(f"gradio_api/call/v2/plan/{event}").text:
            raise RuntimeError("The sentence was refused.")
        seconds.append(time.monotonic() - started)
    return seconds


def spread(seconds: list[float]) -> str:
    if not seconds:
        return "none"
    median, most, worst = 1000 * np.percentile(seconds, [50, 95, 100])
    return f"{len(seconds)}: median {median:.0f} ms, 95% {most:.0f} ms, worst {worst:.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=45)
    asked = parser.parse_args()
    if not (0 < asked.visitors <= MAX_VISITORS and 5 <= asked.seconds <= MAX_SECONDS):
        parser.error(f"at most {MAX_VISITORS} visitors, for 5 to {MAX_SECONDS} seconds")

    with running_copy() as (address, server), httpx.Client(base_url=address, timeout=120) as http:
        # One visitor to each example first, so that imports and first bakes are not counted.
        alone = [Visitor(number, http) for number in range(len(examples()))]
        for visitor in alone:
            visitor.edit()
            visitor.export()
            visitor.edit_seconds.clear()
            for _ in range(5):
                visitor.edit()
        keep_planning(http, until=0)
        visitors = [Visitor(number, http) for number in range(asked.visitors)]
        reports = refine_remotely(*endless_refinement(), address)
        with closing(reports), ThreadPoolExecutor(len(visitors) + 1) as pool:
            first = last = next(report for report in reports if report.step)
            until, memory = time.monotonic() + asked.seconds, []
            stays = [pool.submit(visitor.stay, until) for visitor in visitors]
            sentences = pool.submit(keep_planning, http, until)
            while not all(stay.done() for stay in stays):
                last = next(reports)
                memory.append(memory_of(server))
            for stay in stays:
                stay.result()

    def of(group: list[Visitor], name: str) -> list[Any]:
        return list(itertools.chain.from_iterable(getattr(visitor, name) for visitor in group))

    errors, mixed = of(visitors, "errors"), sum(visitor.mixed_results() for visitor in visitors)
    thirds = " / ".join(f"{np.median(part):.0f}" for part in np.array_split(memory, 3))
    rows = [
        ("Edits, alone", spread(of(alone, "edit_seconds"))),
        ("Edits, under load", spread(of(visitors, "edit_seconds"))),
        ("GIF exports, under load", spread(of(visitors, "export_seconds"))),
        ("Sentences, under load", spread(sentences.result())),
        ("Refinement steps meanwhile", last.step - first.step),
        ("Memory with the workers, by thirds of the run", f"{thirds} MB"),
        ("Errors", len(errors)),
        ("Mixed results", mixed),
    ]
    print_table([f"{asked.visitors} visitors for {asked.seconds:.0f} s", "Result"], rows)
    if errors or mixed:
        sys.exit("\n".join(errors[:5]) or "A visitor got a result that was not theirs.")


if __name__ == "__main__":
    main()
