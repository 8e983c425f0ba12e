"""The loss, the optimiser and the loop."""

from collections.abc import Iterable
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from groupsketch.perception.pose.anatomy import FIELDS
from groupsketch.perception.pose.network import Features, PoseNetwork, Prediction
from training.dataset import Sample, batches

_BATCH = 8  # for each of the shapes in a step
_SHAPES_IN_A_STEP = 2
_MATRIX_RATE, _OTHER_RATE = 0.012, 0.004
_WEIGHT_DECAY = 0.03
_MOMENTUM = 0.9
_WARM_UP_STEPS = 20
_COOLING_SHARE = 0.6  # of the steps
_FEATURE_DROPOUT = 0.25
_FIELD_WEIGHT, _CLASS_WEIGHT = 2.0, 10.0
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
_REPORTS = 10


def train(samples: list[Sample], steps: int, seed: int) -> PoseNetwork:
    torch.manual_seed(seed)
    network = PoseNetwork()
    tokens = torch.cat([each["tokens"] for each in samples[:200]]).float()
    network.mean, network.deviation = tokens.mean(dim=0), tokens.std(dim=0)
    matrices: list[Tensor] = []
    others: list[Tensor] = []
    for name, parameter in network.named_parameters():
        is_hidden = parameter.ndim > 1 and not name.startswith(("to_", "edges"))
        (matrices if is_hidden else others).append(parameter)
    velocities = [torch.zeros_like(matrix) for matrix in matrices]
    adam = torch.optim.Adam(others, betas=(_MOMENTUM, 0.99))
    stream, recent = batches(samples, _BATCH, Random(seed)), []
    for step in range(1, steps + 1):
        network.zero_grad()
        for _ in range(_SHAPES_IN_A_STEP):
            batch = next(stream)
            keep = functional.dropout(torch.ones(_BATCH, 1, len(network.mean)), _FEATURE_DROPOUT)
            features = Features(batch["tokens"].float(), batch["colours"].float())
            losses = _losses(network(features, keep), batch)
            losses.sum().backward()
            recent.append(losses.detach())
        pace = min(step / _WARM_UP_STEPS, 1, (steps + 1 - step) / (_COOLING_SHARE * steps))
        adam.param_groups[0]["lr"] = pace * _OTHER_RATE
        adam.step()
        _muon_step(matrices, velocities, pace * _MATRIX_RATE)
        if step % max(1, steps // _REPORTS) == 0:
            heat, fields, classes = torch.stack(recent).mean(dim=0)
            print(f"step {step}: heat {heat:.1f}, fields {fields:.1f}, classes {classes:.2f}")
            recent.clear()
    return network


def _losses(prediction: Prediction, batch: Sample) -> Tensor:
    maps, target, heats = prediction.maps, batch["maps"].float(), slice(FIELDS.start)
    heat = functional.binary_cross_entropy_with_logits(
        maps[:, heats], target[:, heats], reduction="sum"
    )
    fields = functional.mse_loss(maps[:, FIELDS], target[:, FIELDS], reduction="sum")
    plan, facing = (
        functional.cross_entropy(logits, batch[name], label_smoothing=0.03, reduction="sum")
        for name, logits in (("plan", prediction.plan), ("facing", prediction.facing))
    )
    return torch.stack([heat, _FIELD_WEIGHT * fields, _CLASS_WEIGHT * (plan + facing)]) / len(maps)


@torch.no_grad()
def _muon_step(matrices: Iterable[Tensor], velocities: Iterable[Tensor], rate: float) -> None:
    """Muon (Jordan et al. 2024). Torch's own works in bfloat16, which most CPUs only emulate."""
    a, b, c = _NEWTON_SCHULZ
    for matrix, velocity in zip(matrices, velocities, strict=True):
        assert matrix.grad is not None
        velocity.lerp_(matrix.grad, 1 - _MOMENTUM)
        update = matrix.grad.lerp(velocity, _MOMENTUM).flatten(1)
        is_tall = update.shape[0] > update.shape[1]
        update = (update.T if is_tall else update) / (update.norm() + 1e-12)
        for _ in range(5):
            gram = update @ update.T
            update = a * update + (b * gram + c * gram @ gram) @ update
        matrix.mul_(1 - rate * _WEIGHT_DECAY)
        matrix.sub_((update.T if is_tall else update).reshape(matrix.shape), alpha=rate)
