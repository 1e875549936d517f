"""Recently used heads, within a memory budget."""

import threading
from collections.abc import Callable, Hashable

from facewright.synth.heads.head import Head


class HeadCache:
    """Keeps the most recently used heads that fit in `max_bytes`, and always the last one."""

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self._heads: dict[Hashable, Head] = {}  # the most recently used last
        self.bytes = 0
        self._lock = threading.RLock()  # one head's loading may ask for another

    def get(self, key: Hashable, load: Callable[[], Head]) -> Head:
        with self._lock:
            head = self._heads.pop(key, None)
            if head is None:
                head = load()
                self.bytes += _size(head)
            self._heads[key] = head
            while self.bytes > self.max_bytes and len(self._heads) > 1:
                self.bytes -= _size(self._heads.pop(next(iter(self._heads))))
            return head


def _size(head: Head) -> int:
    mesh = head.mesh
    textures = sum(material.texture.nbytes for material in set(mesh.materials))
    return 3 * mesh.vertices.nbytes + mesh.triangles.nbytes + mesh.uvs.nbytes + 3 * textures  # with their mipmaps
