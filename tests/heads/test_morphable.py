import pickle
from dataclasses import replace

import numpy as np
import pytest

from facewright.core.errors import InputError
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.head import Stance
from facewright.synth.heads.look import Hair, Look, Shape, Skin
from facewright.synth.heads.model_preset import Preset, read_preset
from facewright.synth.heads.morphable import MorphablePopulation
from facewright.synth.heads.registration import mean_points
from facewright.synth.heads.scans import MeshPopulation
from facewright.synth.heads.template import template
from facewright.synth.render.transform import Transform

MEAN = template()
AVERAGE = Look(shape=Shape(spread=0))
PRESET = Preset(
    mean="mean.obj",
    identities="id*.obj",
    expressions={"jawOpen": "jaw_?.obj", "eyeBlinkLeft": "absent.obj"},
    landmarks=MEAN.landmarks.corners[np.arange(68), MEAN.landmarks.weights.argmax(axis=1)].tolist(),
    materials={"tissue1": "eye", "tissue2": "drop"},
)


def sample(population, seed, **shape):
    return population.head(seed, Look(seed=(seed,), shape=Shape(**shape)))


def write_examples(head_files, suffix, colors):
    for index, color in enumerate(colors):
        head_files.mesh(f"{index}{suffix}", (MEAN.vertices + 2 * MEAN.features[index]) * 10**index, color)
    head_files.sidecar("0", MEAN.vertices + 2 * MEAN.features[0])
    return head_files.folder


@pytest.fixture
def kit(head_files):
    """A model in centimetres with z up, a folder below the one that is given."""
    jaw = MEAN.expressions["jawOpen"] / 2
    for stem, offsets in {
        "mean": 0,
        "id0": MEAN.features[0],
        "id1": MEAN.features[1],
        "jaw_L": jaw,
        "jaw_R": jaw,
    }.items():
        head_files.mesh(f"model/{stem}.obj", in_kit_axes(MEAN.vertices + offsets))
    return head_files.folder


def in_kit_axes(vertices):
    return vertices[:, [2, 0, 1]] * 100 + 7


def test_samples_have_the_examples_mean_and_spread(head_files):
    folder = write_examples(head_files, ".ply", [(200, 100, 50)] * 3)
    examples, population = MeshPopulation(folder), MorphablePopulation(folder)
    shapes = np.array([examples.head(index, Look()).mesh.vertices for index in range(3)])
    samples = np.array([sample(population, seed).mesh.vertices for seed in range(300)])
    assert population.size is None
    assert population.head(0, AVERAGE).mesh.vertices == pytest.approx(shapes.mean(axis=0), abs=1e-6)
    assert samples.var(axis=0).sum() == pytest.approx(shapes.var(axis=0, ddof=1).sum(), rel=0.2)


def test_textures_are_blended_as_the_shapes_are(head_files):
    population = MorphablePopulation(write_examples(head_files, ".obj", [(200, 0, 0), (0, 0, 200)]))
    assert population.head(0, AVERAGE).mesh.materials[0].texture[0, 0].tolist() == [100, 0, 100]
    heads = sorted((sample(population, seed) for seed in range(12)), key=lambda head: np.diff(head.identity).item())
    red, green, blue = np.array([head.mesh.materials[0].texture[0, 0] for head in heads], int).T
    assert (np.diff(red) <= 0).all()
    assert len(set(red)) > 6
    assert red + green + blue == pytest.approx(200, abs=1)


def test_grey_textures_count_as_colours(head_files):
    population = MorphablePopulation(write_examples(head_files, ".obj", [50, 150]))
    assert (population.head(0, AVERAGE).mesh.materials[0].texture == 100).all()


def test_vertex_colours_are_blended(head_files):
    population = MorphablePopulation(write_examples(head_files, ".ply", [(255, 0, 0), (0, 0, 255)]))
    assert population.head(0, AVERAGE).mesh.colors[0] == pytest.approx([0.5, 0, 0.5])


def test_bare_examples_get_procedural_skin_and_hair(head_files):
    population = MorphablePopulation(write_examples(head_files, ".ply", [None, None]))
    light, dark = (population.head(0, Look(skin=Skin(tone))).mesh.materials[0].texture for tone in (0, 1))
    assert light.mean() > dark.mean() + 30


def test_a_preset_gives_shapes_expressions_points_and_appearance(kit):
    population = MorphablePopulation(kit, PRESET)
    mean = population.head(0, replace(AVERAGE, hair=Hair(chance=1, length=0.6)))
    assert mean.points.locate(mean.mesh.vertices) == pytest.approx(mean_points(), abs=0.006)  # brows are coarse
    assert len(mean.mesh.triangles) == np.sum(MEAN.tissues != Tissue.TEETH)
    assert list(mean.expressions) == ["jawOpen"]
    still = Transform(np.eye(3), np.zeros(3))
    assert any(mesh.strands for mesh in mean.completed(Stance({}, still, still, 100)).attire)

    def chin(head):
        return head.landmarks.locate(head.mesh.vertices)[8]

    vertex = PRESET.landmarks[8]
    opened = chin(mean.expressing({"jawOpen": 1})) - chin(mean)
    assert opened == pytest.approx(MEAN.expressions["jawOpen"][vertex], abs=0.002)
    head = sample(population, 3, spread=2)
    offsets = np.tensordot(head.identity, MEAN.features[:2], 1)
    offsets -= MEAN.points.locate(offsets)[:2].mean(axis=0)
    expected = offsets[PRESET.landmarks]
    moved = head.landmarks.locate(head.mesh.vertices) - mean.landmarks.locate(mean.mesh.vertices)
    assert np.linalg.norm(moved - expected) < 0.15 * np.linalg.norm(expected)
    assert head.identity == pytest.approx(2 * sample(population, 3).identity)


def test_a_sidecar_can_stand_in_for_the_landmarks(kit, head_files):
    with pytest.raises(InputError, match=r"landmarks in the preset, or its points in mean\.points\.json"):
        MorphablePopulation(kit, replace(PRESET, landmarks=None))
    head_files.sidecar("model/mean", in_kit_axes(MEAN.vertices))
    head = MorphablePopulation(kit, replace(PRESET, landmarks=None)).head(0, AVERAGE)
    assert head.points.locate(head.mesh.vertices) == pytest.approx(mean_points(), abs=0.003)


def test_another_process_rebuilds_the_same_heads_from_a_small_pickle(kit):
    population = MorphablePopulation(kit, PRESET)
    first, pickled = sample(population, 5), pickle.dumps(population)
    MorphablePopulation._model.cache_clear()
    second = sample(pickle.loads(pickled), 5)
    assert len(pickled) < 5000
    assert np.array_equal(first.mesh.vertices, second.mesh.vertices)
    assert np.array_equal(first.mesh.uvs, second.mesh.uvs)
    assert MorphablePopulation(kit, replace(PRESET, expressions={})).fingerprint != population.fingerprint


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"mean": "other.obj"}, "needs one other.obj"),
        ({"identities": "person*.obj"}, "no mesh matches"),
        ({"identities": "odd.obj"}, "odd.obj: it has 1 vertices"),
        ({"materials": {"eyes": "eye"}}, "no material eyes"),
        ({"landmarks": [10**7] * 68}, "must be from 0"),
        ({"landmarks": PRESET.landmarks[::-1]}, "not in iBUG order"),
    ],
)
def test_a_preset_that_does_not_fit_is_refused(kit, change, cause):
    (kit / "model" / "odd.obj").write_text("v 0 0 0\n")
    with pytest.raises(InputError, match=cause):
        MorphablePopulation(kit, replace(PRESET, **change))


def test_folders_that_are_no_model_are_refused(head_files):
    head_files.mesh("a.ply")
    with pytest.raises(InputError, match=r"a\.points\.json is missing.*heads\.preset=ict"):
        MorphablePopulation(head_files.folder)
    head_files.sidecar("a")
    with pytest.raises(InputError, match="at least two"):
        MorphablePopulation(head_files.folder)


def test_the_ict_preset_names_the_built_in_expressions():
    assert set(read_preset("ict").expressions) == set(MEAN.expressions) - {"tongueOut"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "nor one of: ict"),
        ("mean: a.obj", "needs mean and identities"),
        ("mean: a.obj\nidentities: b.obj\nlandmark: []", "and no more"),
        ("mean: a.obj\nidentities: *.obj", "line 2"),
        ("mean: a.obj\nidentities: b.obj\nlandmarks: [1, 2]", "68 vertex numbers"),
        ("mean: a.obj\nidentities: b.obj\nmaterials: {M: eyes}", "choose from skin, eye"),
        ("mean: a.obj\nidentities: b.obj\nexpressions: {jaw_open: c.obj}", "did you mean jawOpen"),
    ],
)
def test_a_bad_preset_file_is_refused(tmp_path, text, cause):
    if text is not None:
        (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=rf"(?s)mine\.yaml.*{cause}"):
        read_preset(tmp_path / "mine.yaml")
