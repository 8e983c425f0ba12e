"""The Python API. docs/python-api.md describes it."""

from groupsketch.core.animation import Animation
from groupsketch.core.document.behaviour import Behaviour
from groupsketch.core.document.groups import Group, Key, Parent
from groupsketch.core.document.presentation import Camera, CameraKey, Transition
from groupsketch.core.document.project import Project
from groupsketch.core.document.skeleton import Limb, LimbKey, Skeleton, TrunkKey
from groupsketch.core.document.story import Action
from groupsketch.core.errors import GroupSketchError
from groupsketch.exporters.options import ExportOptions
from groupsketch.motion.bake import bake
from groupsketch.refine.options import RefineOptions
from groupsketch.workflow.examples import examples
from groupsketch.workflow.pipeline import Outcome, Pipeline, animate, animate_all
from groupsketch.workflow.requests.moves import with_behaviour
from groupsketch.workflow.requests.retelling import with_story
from groupsketch.workflow.rigging import with_skeletons
from groupsketch.workflow.steps import (
    RefinementCutShortError,
    add_text,
    export,
    load,
    mimic,
    plan,
    plan_from_reply,
    refine,
)
from llm_priors.providers import ProviderSettings

__all__ = [
    "Action",
    "Animation",
    "Behaviour",
    "Camera",
    "CameraKey",
    "ExportOptions",
    "Group",
    "GroupSketchError",
    "Key",
    "Limb",
    "LimbKey",
    "Outcome",
    "Parent",
    "Pipeline",
    "Project",
    "ProviderSettings",
    "RefineOptions",
    "RefinementCutShortError",
    "Skeleton",
    "Transition",
    "TrunkKey",
    "add_text",
    "animate",
    "animate_all",
    "bake",
    "examples",
    "export",
    "load",
    "mimic",
    "plan",
    "plan_from_reply",
    "refine",
    "with_behaviour",
    "with_skeletons",
    "with_story",
]
