"""Telling the user's work from the planner's. A role keeps a digest of each thing that the planner
wrote into its group, so whatever has no digest there was made or changed by the user."""

import base64
import json
import zlib
from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel

from groupsketch.core.document.groups import Group, Key

# The sides of a group that belong to one author as a whole.
Aspect = Literal["shapes", "name", "rig", "pivot", "feel"]
# The sides of a key. Each has its own author, so a fade can join a path that the user drew.
Channel = Literal["place", "rotation", "size", "opacity"]
CHANNEL_FIELDS: dict[Channel, tuple[str, ...]] = {
    "place": ("x", "y", "ease", "path", "bend"),
    "rotation": ("rotation",),
    "size": ("scale_x", "scale_y"),
    "opacity": ("opacity",),
}


def digest(*values: Any) -> str:
    text = json.dumps(_plain(values))
    return base64.urlsafe_b64encode(zlib.crc32(text.encode()).to_bytes(4)).decode().rstrip("=")


def aspect_digest(group: Group, aspect: Aspect) -> str:
    values = {
        # A browser may list a group's shapes in another order.
        "shapes": lambda: sorted(group.shapes),
        "name": lambda: group.name,
        "rig": lambda: (group.skeleton, [(limb.root, limb.tip) for limb in group.limbs]),
        "pivot": lambda: group.pivot,
        "feel": lambda: (group.orient, group.follow_through, group.squash, group.solid),
    }
    return digest(aspect, values[aspect]())


def key_digest(key: Key, channel: Channel) -> str:
    return digest(channel, key.frame, [getattr(key, name) for name in CHANNEL_FIELDS[channel]])


def key_digests(keys: Iterable[Key]) -> list[str]:
    return [key_digest(key, channel) for key in keys for channel in CHANNEL_FIELDS]


def limb_key_digests(group: Group) -> list[str]:
    return [digest(limb.id, key) for limb in group.limbs for key in limb.keys]


def _plain(value: Any) -> Any:
    """The same for a value that has been through a browser, or gained a field with a default."""
    if isinstance(value, BaseModel):
        return _plain(sorted(value.model_dump(exclude_defaults=True).items()))
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return value + 0.0 if isinstance(value, int | float) else value
