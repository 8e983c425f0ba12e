"""A Space's start under the real CUDA emulation of `spaces`, which packs and prunes the weights."""

import sys
from pathlib import Path

import torch

from tests.refine.teachers import save_tiny_video_model, tiny_dinov2

# A CPU build of torch lacks these, which the emulation reads as it is imported.
if torch.version.cuda is None:
    torch._C._cuda_init = lambda: None
    torch.version.cuda = "12.8"
    torch.cuda._is_in_bad_fork = bool

if __name__ == "__main__":
    model, snapshot = map(Path, sys.argv[1:])
    save_tiny_video_model(model, variant="fp16")
    tiny_dinov2().save_pretrained(snapshot)
    import spaces  # noqa: F401

    torch.version.cuda = None
    from groupsketch.ui.launch import launch

    launch("127.0.0.1", block=False)
    packed = sys.modules["spaces.zero.torch"].size()
    print("packed", packed)
