"""A run's network and optimisers as safetensors bytes, which hold numbers and never code."""

import hashlib

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from groupsketch.core.errors import InputError
from groupsketch.refine.job import Job


def save_state(job: Job, position: float) -> bytes:
    """`position` is the share of the schedule that is behind."""
    run = torch.tensor([position, job.trainer.steps_taken], dtype=torch.float64)
    tensors = _live_tensors(job) | {"run": run, "identity": _identity(job)}
    return save({name: value.detach().cpu().contiguous() for name, value in tensors.items()})


def state_bytes(job: Job) -> int:
    return sum(value.nbytes for value in _live_tensors(job).values())


def restore_state(job: Job, state: bytes) -> float:
    """Returns the position at which the run stopped."""
    try:
        saved = load(state)
    except (SafetensorError, KeyError):
        raise InputError("The saved state is damaged, or is not one.") from None
    live, identity = _live_tensors(job), _identity(job)
    expected = live | {"run": torch.zeros(2, dtype=torch.float64), "identity": identity}
    if _layout(saved) != _layout(expected) or not saved["identity"].equal(identity):
        raise InputError(
            "The saved state belongs to another project or to other settings. "
            "Continue without it, from the project's own refinement."
        )
    position, steps_taken = saved["run"].tolist()
    if not all(value.isfinite().all() for value in saved.values()) or not 0 <= position <= 1:
        raise InputError("The saved state is damaged: some of its numbers are out of range.")
    with torch.no_grad():
        for name, value in live.items():
            value.copy_(saved[name])
    job.start_from(saved["start"].numpy())
    job.trainer.steps_taken = int(steps_taken)
    return position


def _live_tensors(job: Job) -> dict[str, Tensor]:
    trainer = job.trainer
    tensors = {
        "start": torch.tensor(job.start),
        "usual_size": trainer.usual_size,
        "skipped": trainer.skipped,
    }
    for name, parameter in trainer.network.named_parameters():
        tensors[f"network.{name}"] = parameter
        for paths, optimiser in trainer.optimisers.items():
            for moment, value in optimiser.state.get(parameter, {}).items():
                tensors[f"{paths}.{moment}.{name}"] = value
    return tensors


def _layout(tensors: dict[str, Tensor]) -> dict[str, object]:
    return {name: (value.shape, value.dtype) for name, value in tensors.items()}


def _identity(job: Job) -> Tensor:
    """A digest of all that the same weights need in order to give the same motion."""
    facts = (
        job.project.fingerprint(),
        [patch.owner for patch in job.trainer.scene.mesh.patches],
        job.trainer.guidance.times.round(3).tolist(),
        job.recipe.affine.model_dump(),
        sorted(set(job.options.without)),
    )
    return torch.tensor(list(hashlib.sha256(repr(facts).encode()).digest()), dtype=torch.uint8)
