"""One step of refinement. On a GPU nothing in it waits for the device."""

from functools import partial

import numpy as np
import torch
from torch import Tensor

from groupsketch.core.curves.geometry import Floats
from groupsketch.guidance.base import Guidance
from groupsketch.guidance.recipe import Paths, Recipe
from groupsketch.raster import Rasterizer
from groupsketch.refine.devices import Graphs
from groupsketch.refine.network import DisplacementNetwork
from groupsketch.refine.regulariser import Regulariser
from groupsketch.refine.scene import Scene

# How long the size of the guidance's gradient is remembered. Single evaluations keep their weights.
_SIZE_MEMORY = 0.9


class Trainer:
    def __init__(
        self,
        scene: Scene,
        network: DisplacementNetwork,
        rasterizer: Rasterizer,
        guidance: Guidance,
        recipe: Recipe,
        free: Floats,
        period: float | None,
        seed: int,
    ) -> None:
        """`free` [V, K] is the share of the network's output that each vertex takes."""
        self.scene, self.network, self.guidance = scene, network, guidance
        self.rasterizer, self.recipe = rasterizer, recipe
        self._free, self._period, self._seed = scene.tensor(free[..., None]), period, seed
        self.steps_taken = 0
        self._coarse = scene.tensor(scene.sampled.points)
        self.start_from(np.zeros_like(scene.vertices))
        self.skipped = torch.zeros((), device=scene.device)
        # A running sum of the guidance gradient's mean square, and of the weights in that sum.
        self.usual_size = torch.zeros(2, device=scene.device)
        self._generator = torch.Generator(scene.device)
        self._failed = torch.zeros((), device=scene.device)
        self._loss = torch.zeros((), device=scene.device)
        self.optimisers = {paths: self._optimiser(paths) for paths in recipe.evaluations}
        # A graph holds a whole evaluation if the rasterizer allows, or else the guidance alone.
        self._graphs = Graphs() if scene.device.type == "cuda" and guidance.capturable else None
        self._fixed_frames: Tensor | None = None

    def start_from(self, offsets: Floats) -> None:
        """Add the network's output to these offsets [K, V, 2], in pixels."""
        self.start, recipe = self.scene.tensor(offsets.swapaxes(0, 1)), self.recipe
        self._regulariser = Regulariser(
            self.scene,
            self.start,
            self.guidance.times,
            self._period,
            recipe.stiffness,
            recipe.strength,
        )

    def step(self, position: float) -> None:
        """`position` is the share of the schedule that is behind."""
        self._generator.manual_seed(hash((self._seed, self.steps_taken)) % 2**63)
        factor = self.recipe.rate_factor(position)
        skipped = torch.zeros_like(self._failed)
        for paths, optimiser in self.optimisers.items():
            for group in optimiser.param_groups:
                group["lr"].fill_(group["full_rate"] * factor)
            self.guidance.prepare(position, self._generator)
            if self._graphs and self.rasterizer.capturable:
                self._graphs.run(paths, partial(self._evaluate, paths))
            else:
                self._evaluate(paths)
            skipped = torch.maximum(skipped, self._failed)
        self.skipped += skipped
        self.steps_taken += 1

    @torch.no_grad()
    def offsets(self) -> Floats:
        """[K, V, 2] in pixels, with those that it started from."""
        return self._bounded(self._output()).transpose(0, 1).cpu().numpy()

    def _output(self) -> Tensor:
        return self._free * self.scene.at_vertices(self.network())

    def _bounded(self, output: Tensor) -> Tensor:
        return within(self.start + output, self.recipe.max_offset)

    def _evaluate(self, paths: Paths) -> None:
        optimiser, scene = self.optimisers[paths], self.scene
        output = self._output()
        leaf = output.detach().requires_grad_()
        frames = self.rasterizer(
            self._coarse + scene.at_points(self._bounded(leaf)) / scene.pixels_per_unit
        )
        (guided,) = torch.autograd.grad(
            frames, leaf, self._picture_gradient(frames.detach(), paths)
        )
        (regularising,) = torch.autograd.grad(self._regulariser(leaf), leaf)
        gradient = self.recipe.strength * self._normalised(guided * self._free) + regularising
        self._failed.copy_(~(gradient.isfinite().all() & self._loss.isfinite()))
        # Fresh gradients for this optimiser's parameters only, so none is carried over.
        parameters = [value for group in optimiser.param_groups for value in group["params"]]
        gradients = torch.autograd.grad(output, parameters, gradient)
        for parameter, value in zip(parameters, gradients, strict=True):
            parameter.grad = value.contiguous()
        optimiser.step()
        optimiser.zero_grad()

    def _normalised(self, gradient: Tensor) -> Tensor:
        """The guidance's gradient at a usual size of 1, so that its own scale does not matter."""
        gradient[:, 0].zero_()  # frame 0 cannot move
        size = gradient.square().mean()
        updated = _SIZE_MEMORY * self.usual_size + torch.stack([size, torch.ones_like(size)])
        self.usual_size.copy_(updated.where(size.isfinite(), self.usual_size))
        return gradient * (updated[1] / (updated[0] + 1e-30)).sqrt()

    def _picture_gradient(self, frames: Tensor, paths: Paths) -> Tensor:
        if not self._graphs or self.rasterizer.capturable:
            return self._guidance_gradient(frames, paths)
        if self._fixed_frames is None:
            self._fixed_frames = torch.empty_like(frames)
        self._fixed_frames.copy_(frames)
        return self._graphs.run(paths, partial(self._guidance_gradient, self._fixed_frames, paths))

    def _guidance_gradient(self, frames: Tensor, paths: Paths) -> Tensor:
        frames = frames.detach().requires_grad_()
        loss = self.guidance.loss(frames, paths)
        # A rasterizer reads only the pixels near ink, so its gradient may not show a fault.
        self._loss.copy_(loss.detach())
        return torch.autograd.grad(loss, frames)[0]

    def _optimiser(self, paths: Paths) -> torch.optim.Adam:
        network, recipe = self.network, self.recipe
        shared, local = network.shared_parameters(), list(network.local_path.parameters())
        whole = list(network.global_path.parameters())
        rates = {
            "local": [(shared + local, recipe.local_rate)],
            "global": [(shared + whole, recipe.global_rate)],
            "both": [(shared + local, recipe.local_rate), (whole, recipe.global_rate)],
        }[paths]
        groups = [
            {
                "params": values,
                "lr": torch.tensor(rate, device=self.scene.device),
                "full_rate": rate,
            }
            for values, rate in rates
        ]
        on_cuda = self.scene.device.type == "cuda"
        optimiser = torch.optim.Adam(
            groups, betas=(0.9, 0.9), eps=1e-6, fused=True, capturable=on_cuda
        )
        # Adam would make these at its first step, too late for a saved state to be copied in.
        for value in (value for values, _ in rates for value in values):
            moments = {name: torch.zeros_like(value) for name in ("exp_avg", "exp_avg_sq")}
            optimiser.state[value] = {"step": value.new_zeros(()), **moments}
        # As a gradient scaler does it: the fused kernel itself skips the update.
        optimiser.found_inf = self._failed  # type: ignore[attr-defined]
        return optimiser


def within(offsets: Tensor, longest: float) -> Tensor:
    """Offsets [..., 2], shortened to `longest` where they are longer."""
    return offsets * (longest * (offsets.square().sum(-1, keepdim=True) + 1e-12).rsqrt()).clamp(
        max=1
    )
