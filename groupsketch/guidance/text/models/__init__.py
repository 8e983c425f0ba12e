"""The video models. Each module here is found by itself, so a new model is one new file.

A module has `claims(name)`, which says whether a hub id or folder is its kind, and
`load(name, device, tiny_encoder)`, which returns a `VideoModel` and any notes for the user.
"""

from importlib import import_module
from pkgutil import iter_modules

from groupsketch.guidance.text.models import modelscope
from groupsketch.guidance.text.video_model import VideoModel


def load_video_model(
    name: str, device: str, tiny_encoder: str | None
) -> tuple[VideoModel, tuple[str, ...]]:
    """A name that no module claims is tried in ModelScope's layout, which many models share."""
    modules = (import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__))
    module = next((each for each in modules if each.claims(name)), modelscope)
    return module.load(name, device, tiny_encoder)
