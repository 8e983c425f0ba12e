"""A small edit and a small export, while four other tabs preview and export the costliest project.

python -m benchmarks.stalling

The copy runs on loopback. Then the four tabs leave, and the clock runs until its workers idle.
"""

import asyncio
import json
import time
from contextlib import suppress
from typing import Any

import httpx
import numpy as np
import psutil

from benchmarks.load import memory_of, spread
from benchmarks.serving import running_copy
from benchmarks.timing import print_table
from groupsketch.core.curves.geometry import polyline_chain
from groupsketch.core.document.behaviour import Behaviour
from groupsketch.core.document.groups import Group
from groupsketch.core.document.project import Project
from groupsketch.core.document.skeleton import Limb
from groupsketch.core.document.sketch import Contour, Shape, Stage, Stroke
from groupsketch.core.limits import MAX_FRAMES, MAX_GROUPS, MAX_LIMBS
from groupsketch.core.saving.project_file import project_to_data
from groupsketch.motion.cost import MAX_BAKE_SECONDS, bake_seconds
from groupsketch.workflow.examples import examples
from groupsketch.workflow.opening import open_input

TABS, EDITS = 4, 30
SAMPLE_SECONDS = 0.2
IDLE_SHARE = 0.1  # of one core


def costliest_project() -> Project:
    """Stars of the most limbs, over the most frames: as many as the bake accepts."""
    project = Project(stage=Stage(width=1000, height=1000), shapes=(), frames=MAX_FRAMES)
    turns = np.linspace(0, 2 * np.pi, MAX_LIMBS, endpoint=False)
    spokes = np.column_stack([np.cos(turns), np.sin(turns)])
    for star in range(MAX_GROUPS):
        centre = np.array([100 + 80 * (star % 10), 100 + 40 * (star // 10)])
        shapes, limbs = [], []
        for number, spoke in enumerate(spokes):
            root, tip = centre + 8 * spoke, centre + 40 * spoke
            contour = Contour.from_chain(polyline_chain([centre, tip]))
            shapes.append(Shape(id=f"{star}-{number}", contours=(contour,), stroke=Stroke()))
            limbs.append(Limb(id=str(number), root=tuple(root), tip=tuple(tip)))
        group = Group(
            id=str(star),
            name=str(star),
            shapes=tuple(shape.id for shape in shapes),
            limbs=tuple(limbs),
            behaviours=(Behaviour(kind="sway"),),
        )
        larger = project.changed(shapes=(*project.shapes, *shapes)).with_group(group)
        if bake_seconds(larger) > MAX_BAKE_SECONDS:
            break
        project = larger
    return project


async def preview(http: httpx.AsyncClient, project: dict[str, Any]) -> None:
    (await http.post("editor/bake", json={"project": project, "bulk": {}})).raise_for_status()


async def export(http: httpx.AsyncClient, project: dict[str, Any], kind: str, size: int) -> str:
    call = {"data": [json.dumps(project), kind, {"size": size}]}
    event = (await http.post("gradio_api/call/export", json=call)).json()["event_id"]
    return (await http.get(f"gradio_api/call/export/{event}")).text


async def keep_previewing(http: httpx.AsyncClient, project: dict[str, Any]) -> None:
    while True:
        await preview(http, project)


def cpu_seconds(server: psutil.Process) -> dict[int, float]:
    used = {}
    for worker in server.children():
        with suppress(psutil.Error):
            used[worker.pid] = sum(worker.cpu_times()[:2])
    return used


async def seconds_until_idle(server: psutil.Process) -> float:
    began = time.monotonic()
    for _ in range(round(30 / SAMPLE_SECONDS)):
        quiet_since, before = time.monotonic(), cpu_seconds(server)
        await asyncio.sleep(SAMPLE_SECONDS)
        spent = sum(used - before.get(pid, 0) for pid, used in cpu_seconds(server).items())
        if spent < IDLE_SHARE * SAMPLE_SECONDS:
            break
    return quiet_since - began


async def measure(address: str, server: psutil.Process) -> list[tuple[str, str]]:
    small = project_to_data(open_input(examples()[0].project_path).project)
    costly = project_to_data(costliest_project())
    async with httpx.AsyncClient(base_url=address, timeout=120) as http:
        await preview(http, small)
        await export(http, small, "png", 64)
        tabs: list[asyncio.Task[Any]] = []
        for _ in range(TABS):
            tabs.append(asyncio.create_task(keep_previewing(http, costly)))
            tabs.append(asyncio.create_task(export(http, costly, "mp4", 1080)))
        edits, memory = [], 0.0
        for _ in range(EDITS):
            await asyncio.sleep(0.5)
            began = time.monotonic()
            await preview(http, small)
            edits.append(time.monotonic() - began)
            memory = max(memory, memory_of(server))
        began = time.monotonic()
        assert "event: complete" in await export(http, small, "png", 64)
        small_export = time.monotonic() - began
        if failed := [tab.exception() for tab in tabs if tab.done() and tab.exception()]:
            raise RuntimeError(f"The costly project was refused: {failed[0]}")
        for tab in tabs:
            tab.cancel()
        return [
            ("A small edit's preview", spread(edits)),
            ("A 64 px PNG", f"{small_export:.2f} s"),
            ("Most memory, with the workers", f"{memory:.0f} MB"),
            ("From leaving until all work stops", f"{await seconds_until_idle(server):.1f} s"),
        ]


def main() -> None:
    with running_copy() as (address, server):
        print_table(["Beside four costly tabs", "Result"], asyncio.run(measure(address, server)))


if __name__ == "__main__":
    main()
