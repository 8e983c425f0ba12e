import numpy as np
import pytest
import torch

from groupsketch.core.document.groups import Group
from groupsketch.guidance.recipe import AffineWeights
from groupsketch.refine.models import Models
from groupsketch.refine.network import affine_offsets
from tests.builders import line, project_of
from tests.refine.teachers import PictureGuidance, figure_and_kite, offsets_of, tiny_dinov2, trained

NOISE = PictureGuidance(lambda frames, noise: (frames * noise).sum())
SQUARE = torch.tensor([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])


def network_after(steps, project=None, **options):
    models = Models(dinov2=tiny_dinov2())
    return trained(project or figure_and_kite(), steps, NOISE, models, **options).trainer.network


def test_step_0_is_the_coarse_animation():
    job = trained(figure_and_kite(), 0, NOISE, Models(dinov2=tiny_dinov2()))
    assert job.result().refinement is not None
    assert not offsets_of(job.result()).any()


@pytest.mark.parametrize("without", [(), ("context",), ("frame-encoding",)])
def test_every_parameter_of_every_group_gets_a_gradient(without):
    network = network_after(2, without=without)
    network().square().sum().backward()
    for name, parameter in network.named_parameters():
        assert parameter.grad[1].abs().max() > 0, name
        if "frame-encoding" not in without:  # or else the still figure's frames may be alike
            assert parameter.grad[0].abs().max() > 0, name


def test_it_has_the_papers_width_and_six_layers():
    network = network_after(0)
    assert network.fused_features().shape[-1] == 128
    assert len(network.motion_context.blocks) == 6


def test_its_size_follows_the_groups_and_not_the_strokes():
    def size(strokes, groups):
        shapes = [line(f"s{n}", (n, 10), (n, 30)) for n in range(strokes)]
        ids = [shape.id for shape in shapes]
        parts = [Group(id=f"g{n}", name="", shapes=ids[n::groups]) for n in range(groups)]
        network = network_after(0, project_of(*shapes, groups=parts, frames=12))
        return sum(parameter.numel() for parameter in network.parameters())

    assert size(2, 1) == size(200, 1) == size(200, 2) / 2


def test_subnetworks_are_independent():
    network = network_after(2)
    network()[0].square().sum().backward()
    assert not any(parameter.grad[1].any() for parameter in network.parameters())


@pytest.mark.parametrize("silenced", ["local_path", "global_path"])
@pytest.mark.parametrize("source", ["motion_context.embed", "by_frame", "by_point", "lift"])
def test_each_path_reads_the_fused_features(silenced, source):
    network = network_after(2)
    getattr(network, silenced).last.data.zero_()
    network().square().sum().backward()
    assert network.get_submodule(source).weight.grad.any()


def test_there_is_no_dropout():
    network = network_after(2).train()
    assert network().equal(network())


@pytest.mark.parametrize(
    ("output", "linear", "shift"),
    [
        (0, [[1.05, 0], [0, 1]], (0, 0)),
        (1, [[1, 0], [0, 1.05]], (0, 0)),
        (2, [[1, 0.1], [0, 1]], (0, 0)),
        (3, [[1, 0], [0.1, 1]], (0, 0)),
        (4, [[np.cos(0.01), -np.sin(0.01)], [np.sin(0.01), np.cos(0.01)]], (0, 0)),
        (5, [[1, 0], [0, 1]], (0.01, 0)),
        (6, [[1, 0], [0, 1]], (0, 0.01)),
    ],
)
def test_each_output_has_its_own_lambda_and_pivots_on_its_own_group(output, linear, shift):
    groups = torch.stack([SQUARE + 20, SQUARE + 200])[:, None]
    offsets = affine_offsets(groups, torch.eye(7)[output].expand(2, 1, 7), AffineWeights())
    expected = SQUARE.numpy() @ (np.array(linear) - np.eye(2)).T + shift
    np.testing.assert_allclose(offsets[:, 0], [expected, expected], atol=1e-6)


def test_the_last_layer_moves_a_point_about_a_quarter_pixel_a_step():
    network = network_after(0)
    network()[0, 2, 5, 0].backward()
    assert 0.15 < 5e-3 * network.local_path.last.grad.abs().sum() < 0.4
