"""The people who appear in a dataset."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from facewright.core.errors import InputError
from facewright.synth.heads.attach import with_points
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look
from facewright.synth.heads.population import Population
from facewright.synth.scene.scene import Scene

# Between the numbers of an endless crowd's members. No sweep or split has a number this large for its own people.
_CROWD_STRIDE = 10**9


@dataclass(frozen=True, eq=False)
class Cast:
    """Every `step`th person of a population from `first` on."""

    population: Population
    seed: int
    count: int | None  # None if they never run out
    points: Mapping[str, tuple[float, float, float]] = field(default_factory=dict)  # added to the 14, on the mean head
    first: int = 0
    step: int = 1

    def head(self, scene: Scene, person: int, cell: int) -> Head:
        index = self.first + self.step * (person % self.count if self.count else person)
        look = Look((self.seed, index), _detail_px(scene), **scene.draw("head", cell, self.seed, index))
        head = self.population.head(index, look)
        return with_points(head, self.points) if self.points else head

    def crowd(self, person: int, faces: int, most_faces: int) -> list[int]:
        """Who is in an image of so many `faces`: a sweep's `person`, and others whom the next person's crowd lacks.

        A set cast is cut into `most_faces` stretches, and each place in the crowd starts on its own. So everyone
        appears before anyone returns, and equally often, even where the later places are often empty.
        """
        if self.count is None:
            return [person + place * _CROWD_STRIDE for place in range(faces)]
        places = min(max(faces, most_faces), self.count)
        return [(person + place * self.count // places) % self.count for place in range(faces)]

    def split(self, shares: Mapping[str, float]) -> dict[str, Self]:
        """Casts that have nobody in common. The first takes those whom the others' shares leave."""
        if self.count is None:
            return {name: replace(self, first=k, step=3) for k, name in enumerate(shares)}
        counts = [max(round(self.count * share), 1) for share in shares.values()]
        counts[0] = self.count - sum(counts[1:])
        if counts[0] < 1:
            raise InputError(f"splits: {self.count} heads are too few to give each of {len(shares)} splits its own")
        return {name: replace(self, first=sum(counts[:k]), count=counts[k]) for k, name in enumerate(shares)}


def _detail_px(scene: Scene) -> int:
    """A skin texture whose texels are a little smaller than the pixels of the largest face that is usual here."""
    camera = scene.groups["camera"]
    box_px = camera.high("face_size") * min(camera.high("width"), camera.high("height"))
    return int(min(max(64 * round(2.4 * box_px / 64), 128), 1024))
