import base64
import json
import struct

import DracoPy
import meshopt
import numpy as np
import pytest

from facewright.core.errors import InputError
from facewright.media.images import write_image
from facewright.synth.heads.readers import mesh_file
from tests.heads.readers.samples import BLUE, GREEN, GREY, PICTURE, RED, assert_shows_picture, color_at, load_mesh

POSITIONS = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], np.float32)
UVS = np.array([(0, 1), (1, 1), (1, 0), (0, 0)], np.float32)
INDICES = np.array([0, 1, 2, 0, 2, 3], np.uint16)
COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Square:
    """A glTF file of the textured unit square, for a test to alter."""

    def __init__(self, folder):
        self.folder, self.data = folder, b""
        write_image(folder / "skin.png", PICTURE)
        self.tree = {"asset": {"version": "2.0"}, "bufferViews": [], "accessors": [], "images": [{"uri": "skin.png"}]}
        self.attributes = {"POSITION": self.accessor(POSITIONS), "TEXCOORD_0": self.accessor(UVS)}
        self.primitive = {"attributes": self.attributes, "indices": self.accessor(INDICES), "material": 0}
        self.node, self.map, self.sampler = {"mesh": 0}, {"index": 0}, {}
        self.material = {"pbrMetallicRoughness": {"baseColorTexture": self.map}}
        self.tree |= {
            "scenes": [{"nodes": [0]}],
            "nodes": [self.node],
            "meshes": [{"primitives": [self.primitive]}],
            "materials": [self.material],
            "textures": [{"source": 0, "sampler": 0}],
            "samplers": [self.sampler],
        }

    def view(self, data, **fields):
        self.tree["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **fields})
        self.data += data + b"\0" * (-len(data) % 4)
        return len(self.tree["bufferViews"]) - 1

    def accessor(self, values, **fields):
        values = values.reshape(len(values), -1)
        entry = {"count": len(values), "type": TYPES[values.shape[1]], "componentType": COMPONENTS[values.dtype.name]}
        self.tree["accessors"].append(entry | {"bufferView": self.view(values.tobytes())} | fields)
        return len(self.tree["accessors"]) - 1

    def write(self, suffix=".glb"):
        path, buffer = self.folder / f"a{suffix}", {"byteLength": len(self.data)}
        if suffix == ".gltf":
            buffer["uri"] = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        text = json.dumps(self.tree | {"buffers": [buffer]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        )
        path.write_bytes(text if suffix == ".gltf" else struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
        return path

    def read(self, suffix=".glb"):
        return load_mesh(self.write(suffix))


@pytest.fixture
def square(tmp_path):
    return Square(tmp_path)


def assert_unchanged(mesh):
    assert_shows_picture(mesh)
    assert np.array([mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)]) == pytest.approx(POSITIONS[::2], abs=1e-3)


@pytest.mark.parametrize("suffix", [".glb", ".gltf", ".vrm"])
def test_containers(square, suffix):
    assert_unchanged(square.read(suffix))


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "uint16"])
def test_normalised_integers(square, dtype):
    for name, values in (("POSITION", POSITIONS), ("TEXCOORD_0", UVS)):
        square.attributes[name] = square.accessor((values * np.iinfo(dtype).max).astype(dtype), normalized=True)
    assert_unchanged(square.read())


def test_quantised_and_meshopt_compressed_as_gltfpack_writes(square):
    def compress(accessor, rows, mode):
        packed = square.tree["bufferViews"][square.view(meshopt.encode_gltf_buffer(rows, mode))]
        packed |= {"count": len(rows), "byteStride": rows[0].nbytes, "mode": mode}
        view = square.tree["bufferViews"][square.tree["accessors"][accessor]["bufferView"]]
        view |= {"buffer": 1, "byteStride": rows[0].nbytes, "extensions": {"EXT_meshopt_compression": packed}}

    rows = np.pad(POSITIONS * 1000 + 24, ((0, 0), (0, 1))).astype(np.uint16)
    square.attributes["POSITION"] = square.accessor(rows[:, :3])
    square.attributes["TEXCOORD_0"] = square.accessor((UVS * 4095).astype(np.uint16), normalized=True)
    compress(square.attributes["POSITION"], rows, "ATTRIBUTES")
    compress(square.primitive["indices"], INDICES, "TRIANGLES")
    square.node |= {"scale": [0.001] * 3, "translation": [-0.024] * 3}
    square.map["extensions"] = {"KHR_texture_transform": {"scale": [16, 16]}}
    square.tree["extensionsRequired"] = ["KHR_mesh_quantization", "EXT_meshopt_compression"]
    assert_unchanged(square.read())


def test_draco(square):
    data = DracoPy.encode(POSITIONS, INDICES.reshape(-1, 3), tex_coord=UVS.astype(float))
    ids = {each["attribute_type"]: each["unique_id"] for each in DracoPy.decode(data).attributes}
    attributes = {"POSITION": ids[DracoPy.AttributeType.POSITION], "TEXCOORD_0": ids[DracoPy.AttributeType.TEX_COORD]}
    settings = {"bufferView": square.view(data), "attributes": attributes}
    square.primitive["extensions"] = {"KHR_draco_mesh_compression": settings}
    for accessor in square.tree["accessors"]:
        del accessor["bufferView"]
    assert_unchanged(square.read())
    square.tree["bufferViews"][-1]["byteLength"] //= 2
    with pytest.raises(InputError, match=r"a\.glb: .*damaged"):
        square.read()


def test_draco_with_normalised_integers(square):
    uvs = (UVS * 65535).astype(np.uint16)
    data = DracoPy.encode(POSITIONS, INDICES.reshape(-1, 3), generic_attributes={7: uvs})
    attributes = {"POSITION": DracoPy.decode(data).get_attribute_by_type(0)["unique_id"], "TEXCOORD_0": 7}
    square.attributes["TEXCOORD_0"] = square.accessor(uvs, normalized=True)
    settings = {"bufferView": square.view(data), "attributes": attributes}
    square.primitive["extensions"] = {"KHR_draco_mesh_compression": settings}
    assert_unchanged(square.read())


def test_interleaved_and_sparse_accessors(square):
    view = square.view(np.hstack([UVS, POSITIONS * np.float32([[1], [1], [9], [1]])]).tobytes(), byteStride=20)
    indices = {"bufferView": square.view(bytes([2])), "componentType": 5121}
    sparse = {"count": 1, "indices": indices, "values": {"bufferView": square.view(POSITIONS[2].tobytes())}}
    square.attributes["POSITION"] = square.accessor(POSITIONS, bufferView=view, byteOffset=8, sparse=sparse)
    square.attributes["TEXCOORD_0"] = square.accessor(UVS, bufferView=view)
    assert_unchanged(square.read())


@pytest.mark.parametrize(("mode", "indices"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])], ids=["strip", "fan"])
def test_strips_and_fans(square, mode, indices):
    square.primitive |= {"mode": mode, "indices": square.accessor(np.uint8(indices))}
    assert_unchanged(square.read())


@pytest.mark.parametrize("node_weights", [None, [0.25]])
def test_default_morph_weights(square, node_weights):
    square.primitive["targets"] = [{"POSITION": square.accessor(4 * POSITIONS)}]
    square.tree["meshes"][0]["weights"] = [0.5]
    square.node |= {"weights": node_weights} if node_weights else {}
    assert square.read().vertices.max() == (2 if node_weights else 3)


def test_joints_alone_place_a_skinned_mesh(square):
    inverse_bind = np.tile(np.eye(4, dtype=np.float32), (2, 1, 1))
    inverse_bind[:, 3, 0] = -1, -2
    square.tree["skins"] = [{"joints": [1, 2], "inverseBindMatrices": square.accessor(inverse_bind)}]
    square.tree["nodes"] += [{"translation": [1, 0, 8], "children": [2]}, {"translation": [1, 4, 0]}]
    square.node |= {"skin": 0, "scale": [9, 9, 9]}
    square.attributes["JOINTS_0"] = square.accessor(np.uint8([[0, 1, 0, 0]] * 4))
    square.attributes["WEIGHTS_0"] = square.accessor(np.float32([[0.75, 0.25, 0, 0]] * 4))
    assert square.read().vertices - POSITIONS == pytest.approx(np.tile([0, 1, 8], (4, 1)))


def test_only_the_default_scene_is_read_with_its_instances(square):
    instances = {"attributes": {"TRANSLATION": square.accessor(np.float32([(3, 0, 0), (5, 0, 0)]))}}
    square.tree["nodes"].append({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": instances}})
    square.tree |= {"scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1]}]}
    assert np.unique(square.read().vertices[:, 0]).tolist() == [3, 4, 5, 6]


def test_a_node_far_from_the_origin_keeps_its_shape(square):
    square.node["translation"] = [5e6, 4e7, 100.5]
    file = mesh_file.load_mesh(square.write())
    assert file.mesh.vertices + file.origin - square.node["translation"] == pytest.approx(POSITIONS)


@pytest.mark.parametrize(
    "material",
    [
        {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "emissiveTexture": {"index": 0}},
        {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "emissiveTexture": {"index": 0}},
        {"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseTexture": {"index": 0}}}},
    ],
    ids=["emissive", "both", "diffuse"],
)
def test_the_image_may_be_in_another_slot(square, material):
    square.tree["materials"] = [material | {"emissiveFactor": [int("emissiveTexture" in material)] * 3}]
    assert_unchanged(square.read())


def test_a_second_uv_set(square):
    square.attributes |= {"TEXCOORD_1": square.attributes["TEXCOORD_0"], "TEXCOORD_0": square.accessor(0 * UVS)}
    square.map["texCoord"] = 1
    assert_unchanged(square.read())


def test_a_texture_is_rotated_and_then_offset(square):
    square.map["extensions"] = {"KHR_texture_transform": {"rotation": np.pi / 2, "offset": [0, 1]}}
    mesh = square.read()  # (u, v) becomes (v, 1 - u)
    assert [color_at(mesh, x, y) for y in (0.7, 0.3) for x in (0.2, 0.8)] == [BLUE, RED, GREY, GREEN]


@pytest.mark.parametrize(("wrap", "beyond"), [(10497, [RED, GREEN]), (33071, [GREEN, GREEN]), (33648, [GREEN, RED])])
def test_wrap_modes(square, wrap, beyond):
    square.attributes["TEXCOORD_0"], square.sampler["wrapS"] = square.accessor(UVS * np.float32([2, 1])), wrap
    mesh = square.read()
    assert [color_at(mesh, x, 0.8) for x in (0.1, 0.4, 0.6, 0.9)] == [RED, GREEN, *beyond]


def test_vertex_colours_multiply_the_texture(square):
    square.attributes["COLOR_0"] = square.accessor(np.uint16([(65535, 13107, 0, 65535)] * 4), normalized=True)
    assert color_at(square.read(), 0.8, 0.3) == (128, 59, 0)


@pytest.mark.parametrize(("mode", "width"), [("OPAQUE", 1), ("MASK", 0.5), ("BLEND", 0.5)])
def test_transparent_parts_are_cut_away(square, mode, width):
    write_image(square.folder / "skin.png", np.dstack([PICTURE, np.uint8([[255] * 4 + [0] * 4] * 8)]))
    square.material["alphaMode"] = mode
    mesh = square.read()
    assert (mesh.vertices[:, 0].max(), color_at(mesh, 0.2, 0.7)) == (pytest.approx(width, abs=0.02), RED)


def test_a_ktx2_texture_is_refused_with_the_way_out(square):
    square.tree["textures"] = [{"extensions": {"KHR_texture_basisu": {"source": 0}}}]
    with pytest.raises(InputError, match=r"KHR_texture_basisu.*export it with PNG"):
        square.read()
