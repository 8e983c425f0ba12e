"""How a group bends within its own drawing: by its bones, and by the warps of its whole body."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from groupsketch.core.curves.geometry import Floats, Ints
from groupsketch.core.document.sketch import Shape
from groupsketch.motion.moves.additive import Warp
from groupsketch.rig.bones import HIPS, Bones
from groupsketch.rig.plane import Complexes, to_complex, to_pairs
from groupsketch.rig.pose import Pose, PosedBones, forward_kinematics

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from groupsketch.rig.mesh import Mesh
    from groupsketch.rig.parts.binding import Binding
    from groupsketch.rig.parts.puppet import Puppet


@dataclass(frozen=True, eq=False)
class Skinned:
    """A mesh whose points at frame f are `weights @ controls[f]`, in the drawing."""

    mesh: "Mesh"
    weights: "csr_array"  # [P, K]
    controls: Complexes  # [F, K]

    def points(self, frames: slice | Ints) -> Floats:
        """[F, P, 2]."""
        columns = np.ascontiguousarray(self.controls[frames].T, dtype=np.complex64)
        blended = (self.weights @ columns.view(np.float32)).view(np.complex64)
        return np.ascontiguousarray(blended.T)[..., None].view(np.float32)


@dataclass(frozen=True, eq=False)
class Deformation:
    """SciPy and Shapely are slow to import, so they wait until something bends."""

    shapes: tuple[Shape, ...]
    bones: Bones
    pose: Pose
    warps: list[Warp]
    is_refined: bool = False  # a refinement bends it, so it is cut as if it were posed
    _controls: list[Complexes] = field(default_factory=list)

    @cached_property
    def posed(self) -> PosedBones:
        return forward_kinematics(self.bones, self.pose)

    @cached_property
    def is_posed(self) -> bool:
        return bool(self.shapes and self.bones.chains) and (
            self.is_refined or not self.pose.is_rest
        )

    @property
    def is_rigid(self) -> bool:
        return not self.shapes or (self.pose.is_rest and not self.warps and not self.is_refined)

    def puppet(self, paper: str | None) -> "Puppet":
        from groupsketch.rig.parts.puppet import puppet_of

        return puppet_of(self.shapes, self.bones, paper)

    def skinned(self, paper: str | None, matte: tuple[Shape, ...]) -> Skinned:
        """A figure that is posed gets mattes of this `paper`, and anything else this `matte`."""
        from groupsketch.rig.mesh import mesh_of

        if self.is_posed:
            puppet = self.puppet(paper)
            mesh, controls = puppet.mesh, self._controls_of(puppet.binding)
        else:
            mesh, controls = mesh_of(matte + self.shapes), self.posed.carry(HIPS, [1, 1j, 0])
            controls[:, :2] -= controls[:, 2:]
        if not self.warps:
            return Skinned(mesh, mesh.bone_weights, controls)
        offsets = sum(warp(mesh.lattice.nodes) for warp in self.warps)
        return Skinned(mesh, mesh.warped_weights, np.column_stack([controls, offsets]))

    def _controls_of(self, binding: "Binding") -> Complexes:
        """They are the same for every cut of the figure, and so are worked out once."""
        if not self._controls:
            self._controls.append(binding.controls(self.posed))
        return self._controls[0]

    def carry(self, bones: list[int], points: Complexes) -> Floats:
        """[F, N, 2]: where points [N] of the drawing go if each is fixed to its bone."""
        carried = np.column_stack(list(map(self.posed.carry, bones, points)))
        return self._warped(carried, points)

    def _warped(self, moved: Complexes, rest: Complexes) -> Floats:
        return to_pairs(moved + sum(warp(rest) for warp in self.warps))

    def apply(self, points: Floats, part: str | None = "") -> Floats:
        """[F, N, 2]: where points [N, 2] go with a limb's ink, the trunk's (None), or their own."""
        rest = to_complex(points)
        if not self.is_posed:
            return self._warped(self.posed.carry(HIPS, rest), rest)
        from groupsketch.rig.parts.puppet import survey_of

        binding = survey_of(self.shapes, self.bones).binding
        parts = binding.owner[binding.grid.cell_at(points)]
        if part in binding.names:
            parts[:] = binding.names.index(part)
        moved = (binding.weights(points, parts, points) @ self._controls_of(binding).T).T
        return self._warped(moved, rest)
