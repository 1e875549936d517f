import json
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image
from scipy.spatial.transform import Rotation

import facewright
from facewright.cli import main
from facewright.core.face_points import POINT_NAMES
from facewright.media.images import read_image, write_image
from facewright.models.detector import Detector
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.look import Look
from facewright.synth.heads.scans import MeshPopulation
from facewright.synth.heads.sidecar import read_sidecar
from facewright.synth.heads.template import template
from facewright.train.annotation import annotator

MEAN = template()


def person(seed):
    return BuiltinPopulation().head(0, Look(seed=(seed,))).mesh


def write_bare(path, vertices, triangles=MEAN.triangles):
    path.parent.mkdir(exist_ok=True)
    trimesh.Trimesh(vertices, triangles, process=False).export(path)
    return path


def errors_mm(sidecar, vertices, unit):
    """Of the points, the inner landmarks and the jaw."""
    points = np.linalg.norm(sidecar.points - MEAN.points.locate(vertices), axis=1)
    landmarks = np.linalg.norm(sidecar.landmarks - MEAN.landmarks.locate(vertices), axis=1)
    return np.array([points.mean(), landmarks[17:].mean(), landmarks[:17].mean()]) / unit * 1000


def test_a_mesh_with_no_colours_in_any_axes_and_units(tmp_path, capsys, refusal):
    vertices = (Rotation.from_euler("xyz", (100, -140, 65), degrees=True).apply(person(1).vertices) + 2) * 1000
    mesh = write_bare(tmp_path / "a.stl", vertices)
    assert main(["annotate", str(mesh)]) == 0
    sidecar, picture = capsys.readouterr().out.splitlines()
    assert sidecar == str(tmp_path / "a.points.json")
    assert (errors_mm(read_sidecar(tmp_path / "a.points.json"), vertices, 1000) < (4.5, 4.5, 10)).all()
    assert read_image(picture).std() > 10
    assert MeshPopulation(mesh).head(0, Look()).landmarks is not None

    written = (tmp_path / "a.points.json").read_text()
    assert "exists already" in refusal("annotate", mesh) and (tmp_path / "a.points.json").read_text() == written
    (tmp_path / "a.points.json").unlink()
    assert main(["annotate", str(mesh)]) == 0  # its own picture is replaced
    (tmp_path / "a.points.json").unlink()
    capsys.readouterr()
    write_image(picture, read_image(picture)[::2])
    assert "check.png: it exists already" in refusal("annotate", mesh) and not (tmp_path / "a.points.json").exists()


def test_an_upside_down_texture_and_empty_eye_sockets(tmp_path):
    mesh, skin = person(2), MEAN.tissues == Tissue.SKIN
    corners = mesh.vertices[mesh.triangles[skin]].reshape(-1, 3) * 0.01
    visual = trimesh.visual.TextureVisuals(mesh.uvs[skin].reshape(-1, 2) * (1, -1) + (0, 1))
    trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3), visual=visual, process=False).export(
        tmp_path / "a.glb"
    )
    write_image(tmp_path / "skin.png", mesh.materials[0].texture[::-1, :, :3])
    out = tmp_path / "elsewhere" / "marks.json"
    assert main(["annotate", str(tmp_path / "a.glb"), "--texture", str(tmp_path / "skin.png"), "--out", str(out)]) == 0
    sidecar = read_sidecar(out)
    assert sidecar.flip_texture and (out.parent / sidecar.texture).samefile(tmp_path / "skin.png")
    assert (errors_mm(sidecar, mesh.vertices * 0.01, 0.01) < (4.5, 4.5, 10)).all()
    assert not (tmp_path / "a.points.json").exists()


@pytest.mark.parametrize("kind", ["ring", "portrait"])
def test_a_mesh_with_no_face_is_refused(tmp_path, refusal, monkeypatch, kind):
    monkeypatch.setattr(annotator, "_SIDES_PX", annotator._SIDES_PX[:1])  # the closer search takes ten times as long
    mesh = trimesh.creation.torus(1, 0.4)
    if kind == "portrait":
        image = facewright.faces("count=1", "pose=frontal", "occluders=none", "light=soft")[0]["image"]
        assert Detector.load().detect(image)
        mesh = trimesh.Trimesh([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], [(0, 1, 2), (0, 2, 3)])
        mesh = mesh.subdivide().subdivide().subdivide().subdivide()
        mesh.visual = trimesh.visual.TextureVisuals(mesh.vertices[:, :2].copy(), image=Image.fromarray(image))
        mesh.vertices[:, 2] = np.sqrt(0.26 - (mesh.vertices[:, 0] - 0.5) ** 2)  # as on a bottle
    mesh.export(tmp_path / "a.glb")
    assert "a.glb: no face" in refusal("annotate", tmp_path / "a.glb")
    assert [path.name for path in tmp_path.iterdir()] == ["a.glb"]


def test_a_landmark_model_that_has_learned_no_landmarks_is_refused(tmp_path, refusal):
    Detector.load(Path(__file__).with_name("formats") / "version1/detector.npz").without_refinement().save(
        tmp_path / "rough.npz"
    )
    mesh = write_bare(tmp_path / "a.ply", MEAN.vertices)
    assert "rough.npz: this detector has learned no" in refusal("annotate", mesh, "--landmarks", tmp_path / "rough.npz")


def test_render_annotates_each_topology_once_and_into_its_own_output(tmp_path, caplog):
    scans, out = tmp_path / "scans", tmp_path / "out"
    write_bare(scans / "a.ply", person(3).vertices)
    write_bare(scans / "b.ply", person(4).vertices)
    write_bare(scans / "c.ply", person(5).vertices * 100, MEAN.triangles[::-1][1:])
    command = ["render", f"out={out}", "heads=meshes", f"heads.path={scans}", "heads.images=1", "jobs=1"]
    assert main([*command, "count=3"]) == 0
    assert sorted(path.name for path in scans.iterdir()) == ["a.ply", "b.ply", "c.ply"]
    assert sorted(path.name for path in (out / "sidecars").iterdir()) == ["a.points.json", "c.points.json"]
    assert errors_mm(read_sidecar(out / "sidecars" / "c.points.json"), person(5).vertices * 100, 100)[0] < 4.5

    edited = out / "sidecars" / "a.points.json"
    edited.write_text(mine := edited.read_text() + "\n")
    (out / "sidecars" / "c.points.json").unlink()
    assert main([*command, "count=6"]) == 0
    assert edited.read_text() == mine and "a.points.json seems to be edited" in caplog.text
    assert (out / "sidecars" / "c.points.json").exists()
    faces = [json.loads(line)["faces"][0] for line in (out / "metadata.jsonl").read_text().splitlines()]
    assert sorted(face["head"] for face in faces) == ["a", "a", "b", "b", "c", "c"]
    assert all(tuple(face["points"]) == POINT_NAMES and len(face["landmarks"]) == 68 for face in faces)
