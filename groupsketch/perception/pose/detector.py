"""Running the network. This is the part of pose estimation that needs torch."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from PIL import Image, ImageOps
from safetensors.torch import load_file

from groupsketch.perception.dinov2 import load_dinov2
from groupsketch.perception.model_files import CONTEXT_MODEL
from groupsketch.perception.pose.anatomy import FIELDS
from groupsketch.perception.pose.framing import View
from groupsketch.perception.pose.maps import JointMaps
from groupsketch.perception.pose.network import WEIGHTS, PoseNetwork, features_of

_INSTEAD = "You can still place a skeleton by hand, in the editor."
_MIRRORED_FACINGS = [1, 0, 2]


@cache
def _network() -> PoseNetwork:
    network = PoseNetwork().eval()
    network.load_state_dict(load_file(WEIGHTS))
    return network


@torch.inference_mode()
def detect(pictures: Sequence[Image.Image], view: View) -> JointMaps:
    """The mean of what is seen in pictures of one view. Every second one is seen in a mirror."""
    dinov2 = load_dinov2(CONTEXT_MODEL, "cpu", _INSTEAD)
    shown = [ImageOps.mirror(each) if index % 2 else each for index, each in enumerate(pictures)]
    maps, plan, facing = _network()(features_of(dinov2, shown))
    maps[:, : FIELDS.start].sigmoid_()
    maps[1::2] = maps[1::2].flip(-1)
    maps[1::2, FIELDS.start :: 2] *= -1
    facing[1::2] = facing[1::2, _MIRRORED_FACINGS]
    plan, facing = (logits.mean(dim=0).softmax(dim=0) for logits in (plan, facing))
    return JointMaps(np.ascontiguousarray(maps.mean(dim=0)), plan.numpy(), facing.numpy(), view)
