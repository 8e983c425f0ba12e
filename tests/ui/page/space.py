"""app.py under the real `spaces` package, with only the GPU itself taken out."""

import sys
from pathlib import Path
from unittest.mock import Mock

from groupsketch.guidance import devices
from groupsketch.refine import models
from groupsketch.ui.launch import launch
from tests.refine.teachers import save_tiny_video_model, tiny_dinov2

# The part of it that fakes CUDA and moves the weights needs a CUDA build of torch.
sys.modules["spaces.zero.torch"] = Mock(
    **{"is_in_bad_fork.return_value": False, "pack.return_value": 0, "size.return_value": 0}
)
devices.best_device = lambda: "cpu"
save_tiny_video_model(Path(sys.argv[1]), variant="fp16")
dinov2 = tiny_dinov2()
models.load_dinov2 = lambda *_: dinov2
launch("127.0.0.1")
