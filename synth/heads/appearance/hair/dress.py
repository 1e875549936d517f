"""Giving a head its hair."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from facewright.core.frozen import replace
from facewright.synth.heads.anatomy import Anatomy
from facewright.synth.heads.appearance import palette
from facewright.synth.heads.appearance.hair import ropes
from facewright.synth.heads.appearance.hair.braids import braided
from facewright.synth.heads.appearance.hair.detail import LASHES_PX, LEAST_BOX_PX, Detail
from facewright.synth.heads.appearance.hair.envelope import Envelope
from facewright.synth.heads.appearance.hair.groom import Groom
from facewright.synth.heads.appearance.hair.lashes import Lashes, lash_shades
from facewright.synth.heads.appearance.hair.plan import HairPlan, plan_of
from facewright.synth.heads.appearance.hair.rooted import Rooted
from facewright.synth.heads.appearance.hair.shell import shell_mesh
from facewright.synth.heads.appearance.hair.swing import swung
from facewright.synth.heads.head import Head, Stance
from facewright.synth.heads.look import Look
from facewright.synth.heads.look.trait_names import numbered
from facewright.synth.render.mesh import Mesh

_STUBBLE_SCALE = 2  # of the detail at which a buzz cut has strands; below it the hair is only painted


def with_hair(head: Head, anatomy: Anatomy, look: Look) -> Head:
    """Return a `head` of this `anatomy` with the hair, beard, brows and lashes of a `look`."""
    plan = plan_of(look)
    beard, shades = plan.beard, lash_shades(anatomy, look)
    if beard is not None:
        shades = shades * beard.shades(anatomy, look)
    head = replace(
        head, mesh=replace(head.mesh, colors=shades if head.mesh.colors is None else head.mesh.colors * shades)
    )
    return head.followed_by(_Hair(plan, anatomy, look, head.mesh.vertices)).having(
        hair=plan.cut is not None,
        hair_curl=plan.cut.curl if plan.cut else 0,
        hair_grey=plan.color.grey,
        baldness=plan.hairline.baldness,
        facial_hair=beard.density if beard else 0,
        **numbered(hair_style=plan.cut.style if plan.cut else "", facial_hair_style=beard.style if beard else ""),
    )


class _Hair:
    """The follower that adds all of one person's hair to a posed head. Each piece is built when it is first seen."""

    def __init__(self, plan: HairPlan, anatomy: Anatomy, look: Look, vertices: NDArray[np.float32]) -> None:
        self._plan, self._anatomy, self._look, self._vertices = plan, anatomy, look, vertices
        self._detail = Detail(look.detail_px)

    def __call__(self, head: Head, stance: Stance) -> Head:
        if stance.box_px < LEAST_BOX_PX:
            return head.wearing(*self._bare_meshes)
        vertices, meshes = head.mesh.vertices, self._meshes
        strands = [self._lashes.on(vertices, stance.expression)] if self._look.detail_px >= LASHES_PX else []
        strands += [rooted.on(vertices) for rooted in self._on_face]
        if (cut := self._plan.cut) and (cut.hem_m is not None or cut.style == "ponytail"):
            meshes = [swung(mesh, stance.head_from_torso) for mesh in meshes]
        mesh = replace(head.mesh, strands=(*head.mesh.strands, *strands)) if strands else head.mesh
        return replace(head, mesh=mesh, attire=(*head.attire, *meshes))

    @cached_property
    def _lashes(self) -> Lashes:
        return Lashes.of(self._look, self._anatomy)

    @cached_property
    def _on_face(self) -> list[Rooted]:
        growths = {"brow hairs": self._plan.brows, "whiskers": self._plan.beard}
        grown = (g.hairs(self._anatomy, self._detail, self._look.random(name)) for name, g in growths.items() if g)
        return [rooted for rooted in grown if rooted]

    @cached_property
    def _groom(self) -> Groom | None:
        plan = self._plan
        if plan.cut is None or (plan.cover and plan.cover.headwear.encloses):
            return None
        if plan.cut.style == "buzz" and self._detail.scale < _STUBBLE_SCALE:
            return None
        rng = self._look.random("hair's fall", "hair")
        envelope = Envelope.of(plan.cut, plan.hairline, plan.cover, self._anatomy, self._vertices, rng)
        return Groom(plan.cut, plan.hairline, envelope, plan.color, palette.skin_albedo(self._look))

    @cached_property
    def _bare_meshes(self) -> list[Mesh]:
        if (groom := self._groom) is None:
            return []
        meshes = [shell_mesh(groom, is_fine=False, is_bare=True)]
        if groom.cut.combing == "tied":
            meshes.append(ropes.tied_hair(groom, self._detail, self._look.random("ropes", "hair")).core(groom))
        return meshes

    @cached_property
    def _meshes(self) -> list[Mesh]:
        if (groom := self._groom) is None:
            return []
        detail, style, rng = self._detail, groom.cut.style, self._look.random("ropes", "hair")
        shell = shell_mesh(groom, is_fine=detail.scale > 1.5, is_bare=False)
        if style in ("braids", "locs", "cornrows"):
            return [shell, braided(groom, detail, rng)]
        meshes = [replace(shell, strands=(groom.strands(detail, self._look.random("locks", "hair")),))]
        if groom.cut.combing == "tied":
            tied = ropes.tied_hair(groom, detail, rng)
            meshes.append(replace(tied.core(groom), strands=(tied.strands(groom, detail, rng),)))
        return meshes
