"""A project made ready for refinement: its trainer, and the way back to a project."""

import numpy as np
import torch
from pydantic import JsonValue

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.project import Project
from groupsketch.guidance.base import Guidance
from groupsketch.guidance.source import Start
from groupsketch.motion.bake import coarse_with_tracks
from groupsketch.motion.displacement import (
    catmull_rom,
    displaced,
    kept_fields,
    stored_times,
    with_fields,
)
from groupsketch.refine.context import context_features
from groupsketch.refine.devices import device_for
from groupsketch.refine.encodings import frame_code
from groupsketch.refine.models import Models
from groupsketch.refine.network import DisplacementNetwork
from groupsketch.refine.options import RefineOptions
from groupsketch.refine.preflight import ablated, movable_groups
from groupsketch.refine.scene import Scene
from groupsketch.refine.trainer import Trainer, within
from groupsketch.rig.plane import to_complex


class Job:
    """Call `trainer.step` as often as wanted, and `result` at any time.

    A `guidance` that is given takes the place of the one that the options describe. Without a
    `start`, all that the guidance does before training is done here.
    """

    def __init__(
        self,
        project: Project,
        options: RefineOptions,
        models: Models,
        guidance: Guidance | None = None,
        start: Start | None = None,
    ) -> None:
        if start is None:
            *_, last = options.guidance.prepare(project)
            assert last.start is not None
            start = last.start()
        self.project = project = ablated(start.project, options)
        self.options, self.recipe, self._settings = options, options.recipe, start.settings
        self._device = device = device_for(options)
        groups = trained_groups(start)
        self._coarse, self._tracks = coarse, tracks = coarse_with_tracks(project, groups)
        fields = project.refinement.fields if project.refinement else ()
        earlier = [field for field in fields if start.is_refined and field.group in groups]
        self._kept = (
            [f for f in fields if f.group not in groups]
            if start.is_refined
            else kept_fields(project)
        )
        shown = displaced(coarse, self._kept, tracks)
        begun = displaced(shown, earlier, tracks)
        guidance = guidance or start.guidance(begun, self.recipe.frames, models.video, device)
        self._times = times = guidance.times

        subnetworks = [groups] if "grouping" in options.without else [[group] for group in groups]
        scene = Scene(shown, tracks, project.groups, subnetworks, times, device)
        rasterizer = guidance.look.rasterizer(scene.sampled, device, options.rasterizer)
        context = code = None
        if "context" not in options.without:
            frames = rasterizer(scene.tensor(begun.at(times).points))
            context = context_features(models.dinov2, frames)
        if "frame-encoding" not in options.without:
            code = frame_code(times / (coarse.period or times[-1]), coarse.cyclic)
        network = DisplacementNetwork(scene, code, context, self.recipe.affine, options.seed)
        free = _free_vertices(scene, start, times)
        self.trainer = Trainer(
            scene, network, rasterizer, guidance, self.recipe, free, coarse.period, options.seed
        )
        samples = max((field.samples for field in earlier), default=0)
        self._stored = stored_times(coarse, times, samples)
        self.start_from(scene.mesh.offsets_of(earlier, coarse, tracks, self._stored))
        if earlier and project.refinement:
            # So that it goes on with other random draws.
            taken = project.refinement.settings.get("steps")
            self.trainer.steps_taken = taken if isinstance(taken, int) else 0

    def start_from(self, offsets: Floats) -> None:
        """Add the network's output to offsets [samples, V, 2], in pixels along the groups' axes."""
        self.start = offsets.astype(np.float32)
        spline = catmull_rom(self._stored, self._times, self._coarse.period)
        sampled = np.tensordot(spline, self.start, axes=1)
        self.trainer.start_from(np.einsum("kvij,kvj->kvi", self.trainer.scene.axes, sampled))

    def result(self) -> Project:
        trainer, coarse = self.trainer, self._coarse
        added = to_complex(trainer.offsets() - trainer.start.transpose(0, 1).cpu().numpy())
        added = trainer.scene.mesh.in_group_axes(added, coarse, self._tracks, self._times)
        spline = catmull_rom(self._times, self._stored, coarse.period)
        offsets = torch.view_as_real(torch.tensor(to_complex(self.start) + spline @ added))
        # A spline may overshoot.
        fields = trainer.scene.mesh.fields(to_complex(within(offsets, self.recipe.max_offset)))
        settings: dict[str, JsonValue] = self._settings | {
            "preset": self.recipe.name,
            "steps": trainer.steps_taken,
            "skipped": int(trainer.skipped),
            "frames": len(self._times),
            "strength": self.recipe.strength,
            "affine": self.recipe.affine.model_dump(),
            "without": list(self.options.without),
            "rasterizer": trainer.rasterizer.backend,
            "device": self._device,
        }
        return with_fields(self.project, [*self._kept, *fields], self.options.seed, settings)


def trained_groups(start: Start) -> list[str | None]:
    movable = movable_groups(start.project)
    return movable if start.moments is None else [g for g in movable if g in start.moments]


def _free_vertices(scene: Scene, start: Start, times: Floats) -> Floats:
    """[V, K]: 1 where the network may move a vertex, and 0 where its group was not followed."""
    moments, mesh = start.moments or {}, scene.mesh
    always = times, np.ones(len(times))
    return mesh.per_vertex(
        [np.interp(times, *moments.get(patch.owner[0] or "", always)) for patch in mesh.patches]
    )
