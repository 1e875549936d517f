"""Giving the people of a dataset the user's own meshes."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from facewright.core.files import digest
from facewright.core.streams import HashedUniforms
from facewright.synth.heads.appearance.accessories.fit import surface_anatomy
from facewright.synth.heads.head import Head, Stance
from facewright.synth.render.mesh import Mesh
from facewright.synth.scene.cast import Cast
from facewright.synth.scene.parameter import Parameter, value_at
from facewright.synth.scene.pose import CAMERA_FROM_FRONTAL, Pose
from facewright.synth.scene.scene import Scene

if TYPE_CHECKING:  # the mesh readers are slow to import
    from facewright.synth.heads.attachment_file import AttachmentFile

_AHEAD = np.array([0.0, 0.0, 1.0])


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

    def given_to(self, head: Head, seed: tuple[int, ...]) -> Head:
        """Return a `head` that has this attachment or not, as a `seed` decides, with a trait that says which."""
        shares = HashedUniforms(f"attachment {self.name}", *seed)
        is_given = shares["chance"] < self.chance
        head = head.having(**{f"has_{self.name}": is_given})
        if not is_given:
            return head
        x, y, z, *angles = (value_at(each, shares[str(k)]) for k, each in enumerate(self.position + self.turn_deg))
        mesh = self.file.mesh()
        vertices = (mesh.vertices @ (CAMERA_FROM_FRONTAL @ Pose(*angles).rotation(_AHEAD)).T + (x, y, z)).astype(
            np.float32
        )
        if self.held:
            return head.followed_by(partial(_holding, replace(mesh, vertices=vertices)))
        if self.fit and head.mesh.canonical is not None:
            vertices = surface_anatomy(head.mesh).carry(vertices, head.mesh.vertices)
        return head.wearing(replace(mesh, vertices=vertices))


@dataclass(frozen=True, eq=False)
class CastWithAttachments(Cast):
    """People who may get the user's `attachments`."""

    attachments: tuple[Attachment, ...] = ()

    def head(self, scene: Scene, person: int, cell: int, outfit: tuple[int, ...] = (), detail_px: int = 0) -> Head:
        """See `Cast.head`, whose `scene`, `person`, `cell`, `outfit` and `detail_px` these are."""
        head = super().head(scene, person, cell, outfit, detail_px)
        index = self.first + self.step * (person % self.count if self.count else person)
        for attachment in self.attachments:
            head = attachment.given_to(head, (self.seed, index, *outfit))
        return head

    @property
    def sources(self) -> dict[str, str]:
        """Digests of the files that the people are made from."""
        return {
            "heads": self.population.fingerprint,
            "attachments": digest([], *(each.file.fingerprint for each in self.attachments)),
        }

    @property
    def parts(self) -> dict[str, int]:
        """The attachments' values in the `segmentation` label, by name."""
        return {attachment.label: attachment.file.part for attachment in self.attachments}


def _holding(mesh: Mesh, head: Head, stance: Stance) -> Head:
    """The `head` with a `mesh` whose axes are those of a face that looks at the camera."""
    ray = stance.camera_from_head.translation
    turn = stance.camera_from_head.rotation.T @ Pose().rotation(ray / np.linalg.norm(ray))
    return head.wearing(replace(mesh, vertices=(mesh.vertices @ turn.T).astype(np.float32)))
