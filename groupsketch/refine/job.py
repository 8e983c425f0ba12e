"""A project made ready for refinement: its trainer, and the way back to a project."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from pydantic import JsonValue

from groupsketch.core.animation import Animation
from groupsketch.core.errors import InputError
from groupsketch.core.geometry import at_thirds
from groupsketch.core.project import Project
from groupsketch.core.refinement import DisplacementField, Refinement
from groupsketch.guidance.base import Guidance
from groupsketch.guidance.clip.matching import ClipMatching
from groupsketch.guidance.text.distillation import ScoreDistillation
from groupsketch.motion.bake import bake_coarse, coarse_with_tracks
from groupsketch.motion.displacement import displaced
from groupsketch.perception.model_files import VIDEO_MODEL
from groupsketch.refine.context import context_features
from groupsketch.refine.devices import device_for
from groupsketch.refine.encodings import frame_code
from groupsketch.refine.models import Models
from groupsketch.refine.network import DisplacementNetwork
from groupsketch.refine.options import RefineOptions
from groupsketch.refine.preflight import movable_groups
from groupsketch.refine.recipes import recipe_for
from groupsketch.refine.regulariser import Regulariser
from groupsketch.refine.scene import Scene
from groupsketch.refine.timing import resampling
from groupsketch.refine.trainer import Trainer, within

_DOUBT = 0.2  # of the strength, for a clip of something else, which could only wreck the drawing
_FEWEST_STORED = 16  # the bake interpolates more simply than we do


class Job:
    """Call `trainer.step` as often as wanted, and `result` at any time.

    A `guidance` that is given takes the place of the one that the options describe.
    """

    def __init__(
        self,
        project: Project,
        options: RefineOptions,
        models: Models,
        guidance: Guidance | None = None,
    ) -> None:
        self.project, self.options = project, options
        self.recipe = recipe_for(options)
        self._coarse = coarse = bake_coarse(project)
        self._period = coarse.frames if coarse.cyclic else None
        self._device = device = device_for(options)
        self.notes = models.notes
        guidance = guidance or self._guidance(models)
        self._times = times = guidance.times
        recipe = self.recipe

        members = self._members()
        scene = Scene(self._base(times, members), members, device)
        rasterizer = guidance.look.rasterizer(scene.sampled, device, options.rasterizer)
        context = None
        if "context" not in options.without:
            frames = rasterizer(scene.tensor(scene.sampled.points))
            context = context_features(models.dinov2, frames)
        code = None
        if "frame-encoding" not in options.without:
            code = frame_code(times / (self._period or times[-1]), coarse.cyclic)
        network = DisplacementNetwork(scene, code, context, recipe.affine, options.seed)
        restraint = Regulariser(scene, times, self._period, recipe.stiffness)
        self.trainer = Trainer(
            scene, network, restraint, rasterizer, guidance, recipe, options.seed
        )

        is_even = np.allclose(times, coarse.even_times(len(times)))
        stored = coarse.even_times(max(len(times) * (1 if is_even else 2), _FEWEST_STORED))
        self._to_stored = resampling(times, stored, self._period)
        self._base_offsets = self._base(stored, members).points - coarse.at(stored).points
        if options.resume and options.state is None:
            self._start_from_refinement()

    def result(self) -> Project:
        trainer = self.trainer
        stored = torch.tensor(np.tensordot(self._to_stored, trainer.offsets(), axes=1))
        # A spline may overshoot.
        offsets = within(stored, self.recipe.reach / trainer.scene.pixels_per_unit).numpy()
        layout, project = self._coarse.layout, self.project
        rest = at_thirds(layout.rest, layout.cubic_points)
        offsets = at_thirds(offsets + self._base_offsets, layout.cubic_points)
        owners = np.array(self._coarse.shape_groups, dtype=object)[layout.point_shape]
        fields = [
            DisplacementField.of(
                rest[own], offsets[:, own], project.stage.long_side, group=group, axes="stage"
            )
            for group in movable_groups(project)
            if (own := owners == group).any()
        ]
        refinement = Refinement(
            fields=tuple(fields),
            fingerprint=project.fingerprint(),
            seed=self.options.seed,
            settings=self._settings(),
        )
        return project.changed(refinement=refinement)

    def _guidance(self, models: Models) -> Guidance:
        options, frames = self.options, self.recipe.frames
        if options.clip is not None:
            clip = ClipMatching(
                options.clip, self._coarse, frames, self._device, options.rasterizer
            )
            if not clip.shows_the_drawing:
                self.recipe = recipe_for(options.changed(strength=options.strength * _DOUBT))
                self.notes += (
                    f"The first frame of {options.clip.name} does not look like the drawing, "
                    "so the strokes follow it only a little. A clip should start from frame 0.",
                )
            return clip
        assert models.video is not None
        return ScoreDistillation(
            models.video, self.project.prompt, self._coarse, frames, low_memory=options.low_memory
        )

    def _members(self) -> list[np.ndarray]:
        """For each subnetwork, which of the painted shapes it moves."""
        owners = np.array(self._coarse.shape_groups, dtype=object)
        members = [owners == group for group in movable_groups(self.project)]
        members = [shapes for shapes in members if shapes.any()]
        if not members:
            raise InputError("There is nothing to refine: no group that may move is shown.")
        return [np.any(members, axis=0)] if "grouping" in self.options.without else members

    def _base(self, times: np.ndarray, members: list[np.ndarray]) -> Animation:
        """What the network displaces, at these moments."""
        sampled = self._coarse.at(times)
        if "trajectory" not in self.options.without:
            return sampled
        movable = np.any(members, axis=0)[sampled.layout.point_shape, None]
        return replace(sampled, points=np.where(movable, sampled.points[0], sampled.points))

    def _start_from_refinement(self) -> None:
        refinement, scene = self.project.refinement, self.trainer.scene
        assert refinement is not None
        refined = displaced(self._coarse, refinement, coarse_with_tracks(self.project)[1])
        offsets = refined.at(self._times).points - scene.sampled.points
        self.trainer.start_from(offsets * scene.pixels_per_unit)
        # So that it goes on with other random draws.
        taken = refinement.settings.get("steps")
        self.trainer.steps_taken = taken if isinstance(taken, int) else 0

    def _settings(self) -> dict[str, JsonValue]:
        """Projects are shared, so a local file is recorded by its name alone."""
        options = self.options
        source: dict[str, JsonValue]
        if options.clip is not None:
            source = {"guidance": "clip", "clip": options.clip.name}
        else:
            model = options.model or VIDEO_MODEL
            name = Path(model).name if Path(model).is_dir() else model
            source = {"guidance": "text", "model": name, "prompt": self.project.prompt}
        return source | {
            "preset": self.recipe.name,
            "steps": self.trainer.steps_taken,
            "skipped": int(self.trainer.skipped),
            "frames": len(self._times),
            "strength": self.recipe.strength,
            "affine": self.recipe.affine.model_dump(),
            "without": list(options.without),
            "rasterizer": self.trainer.rasterizer.backend,
            "device": self._device,
        }
