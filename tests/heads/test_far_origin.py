import numpy as np
import pytest

import facewright
from facewright.core.errors import InputError
from facewright.synth.heads.look import Look
from facewright.synth.heads.model_preset import Preset
from facewright.synth.heads.morphable import MorphablePopulation
from facewright.synth.heads.scans import MeshPopulation
from facewright.synth.heads.sidecar import read_sidecar
from facewright.synth.heads.template import template

MEAN = template()
SURVEY = np.array([512_345.678, 5_412_345.678, 321.0])  # where single precision has steps of half a metre
LANDMARKS = MEAN.landmarks.corners[np.arange(68), MEAN.landmarks.weights.argmax(axis=1)].tolist()


def write(head_files, name, vertices):
    path = head_files.folder / name
    if path.suffix == ".obj":
        return head_files.mesh(name, vertices)
    path.parent.mkdir(exist_ok=True)
    rows = [" ".join(map(str, row)) for row in vertices.tolist()]
    if path.suffix == ".stl":
        facets = ("facet\nouter loop\n" + "".join(f"vertex {rows[i]}\n" for i in each) for each in MEAN.triangles)
        lines = ["solid", *(facet + "endloop\nendfacet" for facet in facets), "endsolid"]
    else:
        lines = ["ply", "format ascii 1.0", f"element vertex {len(rows)}", *(f"property double {x}" for x in "xyz")]
        lines += [f"element face {len(MEAN.triangles)}", "property list uchar int vertex_indices", "end_header"]
        lines += rows + [f"3 {a} {b} {c}" for a, b, c in MEAN.triangles.tolist()]
    path.write_text("\n".join(lines))
    return path


@pytest.mark.parametrize("suffix", [".obj", ".ply", ".stl"])
def test_a_scan_and_one_that_shares_its_sidecar(head_files, suffix):
    write(head_files, f"a{suffix}", MEAN.vertices + SURVEY)
    write(head_files, f"b{suffix}", MEAN.vertices + np.zeros(3))
    head_files.sidecar("a", MEAN.vertices + SURVEY, landmarks=MEAN.landmarks.locate(MEAN.vertices) + SURVEY)
    far, near = (MeshPopulation(head_files.folder).head(index, Look()).mesh for index in range(2))
    assert np.abs(far.vertices[far.triangles] - near.vertices[near.triangles]).max() < 1e-6


def test_a_wrong_sidecar_is_told_the_files_own_coordinates(head_files):
    head_files.sidecar("a")
    with pytest.raises(InputError, match=r"run from \[512345\.\d+, 541234\d\.\d+, 320\.\d+\]"):
        MeshPopulation(write(head_files, "a.obj", MEAN.vertices + SURVEY))


@pytest.mark.parametrize("preset", [None, Preset("0.obj", "[12].obj"), Preset("0.obj", "[12].obj", {}, LANDMARKS)])
def test_a_morphable_folder(head_files, preset):
    shapes = []
    for folder, origin in (("near", np.zeros(3)), ("far", SURVEY)):
        for index, offsets in enumerate([0, *MEAN.features[:2]]):
            write(head_files, f"{folder}/{index}.obj", MEAN.vertices + offsets + origin)
        head_files.sidecar(f"{folder}/0", MEAN.vertices + origin)
        shapes.append(MorphablePopulation(head_files.folder / folder, preset).head(0, Look(seed=(1,))).mesh.vertices)
    assert np.abs(shapes[0] - shapes[1]).max() < 1e-4


def test_annotate_writes_the_files_own_coordinates(head_files):
    path = write(head_files, "a.ply", MEAN.vertices + SURVEY)
    sidecar = read_sidecar(facewright.annotate(path)[0])
    assert np.linalg.norm(sidecar.points - SURVEY - MEAN.points.locate(MEAN.vertices), axis=1).mean() < 0.0045
    assert MeshPopulation(path).head(0, Look()).landmarks is not None
