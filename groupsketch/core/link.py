"""A project as the fragment of a share link."""

import base64
import zlib

from groupsketch.core.project import Project
from groupsketch.core.project_file import project_from_json, project_to_json


def project_to_fragment(project: Project) -> str:
    return "gs0." + base64.urlsafe_b64encode(zlib.compress(project_to_json(project).encode())).decode()


def project_from_fragment(fragment: str) -> Project:
    return project_from_json(zlib.decompress(base64.urlsafe_b64decode(fragment.partition("gs0.")[2])))
