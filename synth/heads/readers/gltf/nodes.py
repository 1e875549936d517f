"""Where a glTF scene puts its meshes' vertices: node transforms, instances, morph targets and skins."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.transform import Rotation

from facewright.synth.heads.readers.gltf.accessors import Primitive, read_accessor
from facewright.synth.heads.readers.gltf.document import GltfDocument, Json, extension

_IDENTITY = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


@dataclass(frozen=True, eq=False)
class GltfScene:
    """The default scene of `document`, in the pose that its nodes have before any animation."""

    document: GltfDocument

    @cached_property
    def primitives(self) -> list[tuple[int, Primitive]]:
        """Each primitive that is shown, after the index of its node, in depth-first order."""
        document = self.document
        roots = self._roots
        if document.tree.get("scenes"):
            roots = document.item("scenes", document.tree.get("scene", 0)).get("nodes", [])
        shown = {}
        pending = roots[::-1]
        while pending:
            index = pending.pop()
            node = document.item("nodes", index)
            if index not in shown and extension(node, "KHR_node_visibility").get("visible", True):
                shown[index] = document.item("meshes", node["mesh"])["primitives"] if "mesh" in node else []
                pending += node.get("children", [])[::-1]
        return [(index, Primitive(document, entry)) for index, entries in shown.items() for entry in entries]

    def instance_count(self, index: int) -> int:
        """How many times node `index` shows its mesh."""
        accessors = self._instancing(index).values()
        return max((self.document.item("accessors", accessor)["count"] for accessor in accessors), default=1)

    def place(self, index: int, primitive: Primitive) -> Iterator[tuple[NDArray[np.float64], bool]]:
        """For each instance of `primitive` on node `index`: its vertices in the world, and whether it is mirrored."""
        node = self.document.item("nodes", index)
        positions = np.asarray(self.morphed(index, primitive, "POSITION"), np.float64)
        if "skin" in node and "JOINTS_0" in primitive.entry["attributes"]:
            yield self._skinned(positions, primitive, self.document.item("skins", node["skin"]))
            return
        instances = {key: read_accessor(self.document, accessor) for key, accessor in self._instancing(index).items()}
        for matrix in self._world_from_node[index] @ _matrices(**_IDENTITY | instances):
            yield positions @ matrix[:3, :3].T + matrix[:3, 3], bool(np.linalg.det(matrix[:3, :3]) < 0)

    def _instancing(self, index: int) -> dict[str, int]:
        attributes = extension(self.document.item("nodes", index), "EXT_mesh_gpu_instancing").get("attributes", {})
        return {key: attributes[key.upper()] for key in _IDENTITY if key.upper() in attributes}

    @cached_property
    def _roots(self) -> list[int]:
        nodes = self.document.tree.get("nodes", [])
        return sorted(set(range(len(nodes))).difference(*(node.get("children", []) for node in nodes)))

    @cached_property
    def _world_from_node(self) -> dict[int, NDArray[np.float64]]:
        matrices: dict[int, NDArray[np.float64]] = {}
        pending = [(index, np.eye(4)) for index in self._roots]
        while pending:
            index, world_from_parent = pending.pop()
            if index in matrices:
                raise ValueError(f"node {index} has two parents")
            node = self.document.item("nodes", index)
            if "matrix" in node:
                parent_from_node = np.array(node["matrix"], np.float64).reshape(4, 4).T
            else:
                parent_from_node = _matrices(*(node.get(key, default) for key, default in _IDENTITY.items()))[0]
            matrices[index] = world_from_parent @ parent_from_node
            pending += [(child, matrices[index]) for child in node.get("children", [])]
        if len(matrices) < len(self.document.tree["nodes"]):
            raise ValueError("a node is its own ancestor")
        return matrices

    def morphed(self, index: int, primitive: Primitive, name: str) -> NDArray[Any] | None:
        """The attribute `name` of `primitive` plus its morph targets, at the weights of node `index` or of its mesh."""
        values = primitive.attribute(name)
        node = self.document.item("nodes", index)
        weights = node.get("weights") or self.document.item("meshes", node["mesh"]).get("weights", [])
        for weight, target in zip(weights, primitive.entry.get("targets", []), strict=False):
            if values is not None and weight and name in target:
                values = values + np.float64(weight) * read_accessor(self.document, target[name])
        return values

    def _skinned(
        self, positions: NDArray[np.float64], primitive: Primitive, skin: Json
    ) -> tuple[NDArray[np.float64], bool]:
        """Linear blend skinning. The joints alone place a skinned mesh: its own node's transform does not apply."""
        matrices = np.array([self._world_from_node[joint] for joint in skin["joints"]])
        if "inverseBindMatrices" in skin:
            columns = read_accessor(self.document, skin["inverseBindMatrices"]).reshape(-1, 4, 4)
            matrices = matrices @ columns[: len(matrices)].mT
        handedness = np.sign(np.linalg.det(matrices[:, :3, :3]))
        moved, totals, mirrored = np.zeros_like(positions), np.zeros((len(positions), 1)), 0.0
        for number in count():
            joints, weights = primitive.attribute(f"JOINTS_{number}"), primitive.attribute(f"WEIGHTS_{number}")
            if joints is None or weights is None:
                break
            for joint, weight in zip(joints.T, weights.T, strict=True):
                rows = np.flatnonzero(weight)
                chosen = matrices[joint[rows], :3]
                turned = np.einsum("vij,vj->vi", chosen[..., :3], positions[rows])
                moved[rows] += weight[rows, None] * (turned + chosen[..., 3])
                totals[rows] += weight[rows, None]
                mirrored -= weight[rows] @ handedness[joint[rows]]
        # Quantised weights do not quite add up to 1, and a vertex with no weight stays where it is.
        return np.divide(moved, totals, out=positions.copy(), where=totals != 0), bool(mirrored > 0)


def _matrices(translation: ArrayLike, rotation: ArrayLike, scale: ArrayLike) -> NDArray[np.float64]:
    """(N, 4, 4) matrices that scale, then rotate by an (x, y, z, w) quaternion, then translate."""
    shifts, quaternions, scales = (np.array(part, np.float64, ndmin=2) for part in (translation, rotation, scale))
    matrices = np.tile(np.eye(4), (max(len(shifts), len(quaternions), len(scales)), 1, 1))
    matrices[:, :3, :3] = Rotation.from_quat(quaternions).as_matrix() * scales[:, None]
    matrices[:, :3, 3] = shifts
    return matrices
