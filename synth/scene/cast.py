"""The people who appear in a dataset."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from facewright.core.errors import InputError
from facewright.core.files import digest
from facewright.synth.heads.anchoring import with_points
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look
from facewright.synth.heads.measures import TEXELS_PER_BOX_PX
from facewright.synth.heads.population import Population
from facewright.synth.render.mesh import Mesh
from facewright.synth.scene.attachments import Attachment
from facewright.synth.scene.scene import Scene

# Between the numbers of an endless crowd's members. No sweep or split has a number this large for its own people.
_CROWD_STRIDE = 10**9
_MOST_SPLITS = 3  # endless people are dealt to the splits in turn


@dataclass(frozen=True, eq=False)
class Cast:
    """The people that a dataset takes from a population.

    Attributes:
        population: Where the heads come from.
        seed: The seed of every person's look.
        count: How many people there are, or None if they never run out.
        points: Named points to add to the 14, as places on the mean head.
        attachments: The user's own meshes, which people may get.
        first: The population's index of the first person.
        step: The distance between the indices of two people in a row.
    """

    population: Population
    seed: int
    count: int | None
    points: Mapping[str, tuple[float, float, float]] = field(default_factory=dict)
    attachments: tuple[Attachment, ...] = ()
    first: int = 0
    step: int = 1

    @property
    def sources(self) -> dict[str, str]:
        """Digests of the files that the people are made from."""
        sources = {"heads": self.population.fingerprint}
        if self.attachments:
            sources["attachments"] = digest([], *(each.file.fingerprint for each in self.attachments))
        return sources

    @property
    def parts(self) -> dict[str, int]:
        """The values that the user's own meshes have in the `segmentation` label, by name."""
        return {attachment.label: attachment.file.part for attachment in self.attachments}

    def head(self, scene: Scene, person: int, cell: int, outfit: tuple[int, ...] = (), detail_px: int = 0) -> Head:
        """Build one person's head.

        Args:
            scene: The parameters that the look is drawn from.
            person: Which of these people it is.
            cell: The cell in the grid of looks.
            outfit: The seed of what the scene redraws. Without one, the look is the person's own.
            detail_px: The side of the skin's texture, if it is not the scene's usual one.
        """
        look = self.look(scene, person, cell, outfit, detail_px)
        head = self.population.head(look.seed[1], look)
        if self.points:
            head = with_points(head, self.points)
        for attachment in self.attachments:
            head = attachment.given_to(head, (*look.seed, *outfit))
        return head

    def held_by(self, person: int, outfit: tuple[int, ...]) -> list[Mesh]:
        """Return the attachments that a `person` holds in an `outfit`, which are no part of their `head`."""
        drawn = (each.drawn((*self._seed_of(person), *outfit)) for each in self.attachments if each.held)
        return [mesh for mesh in drawn if mesh is not None]

    def look(self, scene: Scene, person: int, cell: int, outfit: tuple[int, ...] = (), detail_px: int = 0) -> Look:
        """Return what `head` builds from, whose `scene`, `person`, `cell`, `outfit` and `detail_px` these are."""
        seed = self._seed_of(person)
        look = Look(seed, detail_px or usual_detail_px(scene), **scene.draw("head", cell, *seed))
        if outfit:
            look = scene.redraw.apply(look, scene.draw("head", cell, *seed, *outfit), outfit)
        return look

    def crowd(self, person: int, faces: int, most_faces: int) -> list[int]:
        """Who is in an image of so many `faces`: a sweep's `person`, and others whom the next person's crowd lacks.

        A limited cast is cut into `most_faces` stretches, and each place in the crowd starts on its own. So everyone
        appears before anyone returns, and equally often, even where the later places are often empty.
        """
        if self.count is None:
            return [person + place * _CROWD_STRIDE for place in range(faces)]
        places = min(max(faces, most_faces), self.count)
        return [(person + place * self.count // places) % self.count for place in range(faces)]

    def split(self, shares: Mapping[str, float]) -> dict[str, Self]:
        """Divide the people by `shares` into casts with nobody in common. The first takes those who are left."""
        if self.count is None:
            return {name: replace(self, first=k, step=_MOST_SPLITS) for k, name in enumerate(shares)}
        counts = [max(round(self.count * share), 1) for share in shares.values()]
        counts[0] = self.count - sum(counts[1:])
        if counts[0] < 1:
            raise InputError(f"splits: {self.count} heads are too few to give each of {len(shares)} splits its own")
        return {name: replace(self, first=sum(counts[:k]), count=counts[k]) for k, name in enumerate(shares)}

    def _seed_of(self, person: int) -> tuple[int, int]:
        """The cast's seed, and the person's index in the population."""
        return self.seed, self.first + self.step * (person % self.count if self.count else person)


def usual_detail_px(scene: Scene) -> int:
    """Return the side of a skin texture that is fine enough for the largest face that is usual in a `scene`."""
    camera = scene.groups["camera"]
    box_px = camera.high("face_size") * min(camera.high("width"), camera.high("height"))
    return int(min(max(64 * round(TEXELS_PER_BOX_PX * box_px / 64), 128), 1024))


def detail_px_for(box_px: float) -> int:
    """Return the side of a skin texture for a face's box of `box_px`. The steps are few, so that heads are reused."""
    return next((side for side in (128, 320, 640) if TEXELS_PER_BOX_PX * box_px <= 1.25 * side), 1024)
