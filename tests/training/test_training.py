import inspect

import numpy as np
import torch
from safetensors import safe_open

from groupsketch.perception.pose.anatomy import PLANS
from groupsketch.perception.pose.network import WEIGHTS
from training.__main__ import main
from training.dataset import load_samples
from training.fit import train
from training.samples import sample


def test_samples_are_seeded_and_have_their_joints_in_the_picture():
    samples = [sample(5, index) for index in range(10)]
    assert {figure.plan for _, figure in samples} == set(PLANS)
    assert sample(5, 0)[0] == samples[0][0] != sample(6, 0)[0]
    for picture, figure in samples:
        joints = np.concatenate([[*figure.joints.values()], *(c.points for c in figure.chains)])
        assert ((joints.real > 0) & (joints.real < picture.width)).all()
        assert ((joints.imag > 0) & (joints.imag < picture.height)).all()


def test_training_lowers_the_loss(tmp_path, capsys):
    network = train(load_samples(5, 1, tmp_path), steps=3, seed=0)
    losses = [
        float(row.split()[3].rstrip(","))
        for row in capsys.readouterr().out.splitlines()
        if "heat" in row
    ]
    assert losses[-1] < losses[0]
    assert all(torch.isfinite(weights).all() for weights in network.parameters())


def test_the_shipped_weights_were_made_with_the_commands_defaults():
    options = inspect.signature(main).parameters
    with safe_open(WEIGHTS, "pt") as weights:
        assert weights.metadata() == {
            name: str(options[name].default) for name in ("samples", "steps", "seed")
        }
