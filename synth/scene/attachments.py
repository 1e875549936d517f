"""Giving the people of a dataset the user's own meshes."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from facewright.core.streams import HashedUniforms
from facewright.synth.heads.appearance.accessories.fit import surface_anatomy
from facewright.synth.heads.head import Head
from facewright.synth.render.mesh import Mesh
from facewright.synth.scene.parameter import Parameter, value_at
from facewright.synth.scene.pose import Pose

if TYPE_CHECKING:  # the mesh readers are slow to import
    from facewright.synth.heads.attachment_file import AttachmentFile


@dataclass(frozen=True)
class Attachment:
    """One of the user's meshes, and how people get it.

    Attributes:
        name: The user's name for it.
        file: Its mesh.
        label: The name of its part in the `segmentation` label.
        chance: The share of heads, or of outfits, that get it.
        position: Where its origin goes, in metres from between the eyes.
        turn_deg: Its yaw, pitch and roll about that origin, which are measured as a head's are.
        held: Whether it keeps facing the camera while the head turns.
        fit: Whether what is worn is stretched from the mean head to each head's own shape.
    """

    name: str
    file: "AttachmentFile"
    label: str
    chance: float
    position: tuple[Parameter, ...]
    turn_deg: tuple[Parameter, ...]
    held: bool
    fit: bool

    def drawn(self, seed: tuple[int, ...]) -> Mesh | None:
        """Return its mesh at the place that a person's `seed` draws, or None if that person does not get it."""
        shares = HashedUniforms(f"attachment {self.name}", *seed)
        if shares["chance"] >= self.chance:
            return None
        x, y, z, *angles = (value_at(each, shares[str(k)]) for k, each in enumerate(self.position + self.turn_deg))
        mesh = self.file.mesh()
        return replace(mesh, vertices=(mesh.vertices @ Pose(*angles).turn.T + (x, y, z)).astype(np.float32))

    def given_to(self, head: Head, seed: tuple[int, ...]) -> Head:
        """Return a `head` with the trait that says whether this `seed` gets it, and wearing it unless it is held."""
        mesh = self.drawn(seed)
        head = head.having(**{f"has_{self.name}": mesh is not None})
        if mesh is None or self.held:
            return head
        if self.fit and head.mesh.canonical is not None:
            mesh = replace(mesh, vertices=surface_anatomy(head.mesh).carry(mesh.vertices, head.mesh.vertices))
        return head.wearing(mesh)
