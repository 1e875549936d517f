"""Cut-outs of furniture, vehicles, plants and small things, drawn from Sweet Home 3D's libraries of models."""

import math
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.streams import stream
from facewright.media.color import LINEAR_FROM_BYTE, encode
from facewright.synth.heads.readers.mesh_file import load_mesh
from facewright.synth.render.camera import Camera
from facewright.synth.render.interface import PlacedMesh, World
from facewright.synth.render.maps import PixelMaps
from facewright.synth.render.mesh import Material, Mesh
from facewright.synth.render.transform import Transform

LIBRARIES = "BlendSwap-CC-0", "BlendSwap-CC-BY", "KatorLegaz", "Scopia"

# By group: the picture's longer side in pixels, the most that a model is turned in degrees, and the models.
# There are no dolls, mannequins or framed photos, because those have faces.
MODELS = {
    "vehicle": (320, 90, """seat_leon peugeot-308 renault-scenic suv chevrolet van smart-car cityBus bus truck fordFocus
        dafTruck scooter2 yamaha-yzr-r6 bicycle bike forkLift VW-new-beetle"""),
    "tree": (320, 90, """acacia ficusTree copperBeech cypress poplar palm peachBlossom pine sycamoreMaple
        coconutTree sabalPalmeto"""),
    "bush": (256, 30, "bush bamboo hedgeTextured"),
    "street": (224, 40, """farola1 classic-lamppost park-trashcan residential-trashcan fire-hydrant painted-bench cone
        wood_bank barnum umbrella pedestrianRailing1 iron-railing-2 barrel crate wheelbarrow stroller fountain
        basketball_net_and_board campingTent porch-column-01 stoneLantern horse2 rock1 wood_logs"""),
    "window": (224, 0, """window_2x3_arched window_2x3 window_2x4 window_4x3 window_3x1 window_2x1_with_sliders
        window-01 window-08"""),
    "door": (256, 0, "door double_door exterior-door-01 exterior-door-03 exterior-door-05 puerta elevator-door"),
    "furniture": (288, 20, """full-bookcase bookcase wardrobe1 utility-shelving glassDoorCabinet largeFridge
        piano fireplace1 fireplace2 clothes-rack japanese_style_screen water_cooler flipper dresserWithDrawers
        lockedLocker dressing-table christmas_tree ficus yuccaPlant mediumIndoorPlant saloon_lamp living_lamp
        step-ladder-wood fitnessTower whiteBoard filing-cabinet aquarium office_furniture1"""),
    "seat": (256, 50, """winchesterSofa winchesterArmchair leather_sofa burlap_sofa couch armchair2 office_chair
        antiqueChair thonet rattanArmchair plaidChair foldingChair wheelchair clothes_washing_machine indoor-bike
        open-cardboard-box suitcase electricGuitar speaker2 bulldog dog"""),
    "table": (256, 15, "oakTable folding-table tableWithTablecloth wooden_table_office"),
    "small": (128, 40, """old_jar pottery vase1 vase2 vase3 jar wine_bottle apple_pc desk_lamp1 little_lamp1
        little_lamp2 table_lamp apples coffee_machine teapot phone birthday_cake mini_stereo
        reflex_camera sneakers bonsai-tree roasted-chicken bowlWithFruits toaster tableFan teddyBear
        basketball ballonFoot bread orchids handbag lantern kitchenaid radio microwave laptop backpack gift tulips
        spider_plant siameseCat rabbit hamburger casque chapeau headphones fireExtinguisher pedestal-vase-lamp
        speaker3 espressokettle kitchenScale gant-textured woman_shoes"""),
    "hanging": (192, 0, """clock cuckooClock dart_game kalender emergencySign wall-flat-tv kitchenTools upperShelves
        kitchenGlassDoorCabinet porch-light external-unity-air-conditioning blouson robe jupe suit
        hanging-clothes1 hanging-clothes2 tennisRacket window-blinds letters_box"""),
    "socket": (64, 0, "rounded-plug-TypeB rounded-plug-TypeE square-plug-TypeG wallDoubleSocket"),
    "lamp": (160, 30, "chandelier-lamp ceiling-lamp ceilingFan track-lights hangingLight"),
}  # fmt: skip

_LYING = "blouson", "robe", "jupe", "tennisRacket"  # these are seen from above
_SUPERSAMPLING = 2
_DISTANCE = 5.0  # of the camera, in lengths of the model's diagonal
_PITCH_DEG = 7  # things that are turned are also seen a little from above
_TOWARDS_LIGHT = np.array([-0.35, -0.7, -0.62])
_CREASE_COS = 0.9  # where smooth normals stray further than this from the facet, the model has a hard edge


def catalogue(folder: Path) -> dict[str, dict[str, str]]:
    """Return each model's properties by its name, from the libraries that are unpacked in `folder`."""
    models = {}
    for library in LIBRARIES:
        text = (folder / library / "PluginFurnitureCatalog.properties").read_text("latin1")
        entries: dict[str, dict[str, str]] = defaultdict(dict)
        for key, number, value in re.findall(r"^(\w+)#(\d+)=(.*)$", text, re.MULTILINE):
            entries[number][key] = value
        for entry in entries.values():
            models[Path(entry["icon"]).stem] = entry | {"model": f"{folder / library}{entry['model']}"}
    return models


def cutout(name: str, entry: dict[str, str], side_px: int, turn_deg: float) -> tuple[NDArray[np.uint8], float]:
    """Return the RGBA picture of the model `name` with this catalogue `entry`, and its height in metres.

    Its longer side is at most `side_px`, and the model is turned by at most `turn_deg`.
    """
    mesh = _without_glass(Path(entry["model"]), keep=turn_deg == 90)
    upright = np.array(entry.get("modelRotation", "1 0 0 0 1 0 0 0 1").split(), float).reshape(3, 3)
    yaw = math.radians(turn_deg) * stream(name).uniform(-1, 1)
    pitch = math.radians(90 if name in _LYING else _PITCH_DEG if 0 < turn_deg < 90 else 0)
    rotation = cv2.Rodrigues(np.array([math.pi + pitch, 0, 0]))[0] @ cv2.Rodrigues(np.array([0, yaw, 0]))[0] @ upright
    points = mesh.vertices @ rotation.T
    extent, side = np.ptp(points, axis=0), side_px * _SUPERSAMPLING
    distance = _DISTANCE * float(np.linalg.norm(extent))
    shift = np.array([0, 0, distance]) - (points.min(0) + points.max(0)) / 2
    camera = Camera(side, side, 0.99 * side * (distance - extent[2] / 2) / extent[:2].max())
    maps = PixelMaps(World(camera, (PlacedMesh(mesh, Transform(rotation, shift)),), shift))
    depth_px = maps.depth() * np.float32(camera.focal_px / distance)
    covered = depth_px > 0
    linear = _shaded(
        np.where(covered, depth_px, depth_px.max() + side), maps.normals(), LINEAR_FROM_BYTE[maps.albedo()]
    )
    left, top, width, height = cv2.boundingRect(covered.astype(np.uint8))
    rgba = np.dstack([encode(linear), covered * np.uint8(255)])[top : top + height, left : left + width]
    metres_per_unit = float(entry["height"]) / 100 / np.ptp(mesh.vertices @ upright[1])
    size = max(width // _SUPERSAMPLING, 1), max(height // _SUPERSAMPLING, 1)
    premultiplied = cv2.resize(rgba * (rgba[..., 3:] > 0), size, interpolation=cv2.INTER_AREA)
    return np.asarray(premultiplied), height * distance / camera.focal_px * metres_per_unit


def _without_glass(path: Path, keep: bool) -> Mesh:
    """The mesh reader takes glass for paint, so it is left out, or darkened if it is to be kept, as in cars."""
    file = load_mesh(path)
    blocks = "".join(each.read_text("latin1") for each in path.parent.glob("*.mtl")).split("newmtl ")[1:]
    clear = {block.split("\n")[0].strip() for block in blocks if re.search(r"^d 0(\.[0-8]|$)", block, re.MULTILINE)}
    mesh, is_glass = file.mesh, np.array([name in clear for name in file.material_names])
    if keep:
        dark = Material(np.full((1, 1, 3), (36, 44, 50), np.uint8))
        materials = (dark if glass else own for glass, own in zip(is_glass, mesh.materials, strict=True))
        return replace(mesh, materials=tuple(materials))
    if mesh.material_ids is None or is_glass.all():
        return mesh
    solid = ~is_glass[mesh.material_ids]
    return replace(mesh, triangles=mesh.triangles[solid], uvs=mesh.uvs[solid], material_ids=mesh.material_ids[solid])


def _shaded(depth_px: NDArray, smooth: NDArray, albedo: NDArray) -> NDArray:
    """Soft light from above, with ambient occlusion and shadows taken from the depth map, and a sky's reflection."""
    down, across = np.gradient(depth_px)
    facets = np.dstack([across, down, -np.ones_like(down)])
    facets /= np.linalg.norm(facets, axis=2, keepdims=True)
    normals = np.where(((facets * smooth).sum(2) > _CREASE_COS)[..., None] | (facets[..., 2:] > -0.1), smooth, facets)
    side, blocked = len(depth_px), np.zeros_like(depth_px)
    steps = [(share * side, 2.4 * k) for k, share in enumerate(np.geomspace(0.004, 0.15, 28))]
    for reach, angle in steps:
        dx, dy = round(reach * math.cos(angle)), round(reach * (math.sin(angle) - 0.35))
        dz = np.roll(depth_px, (-dy, -dx), (0, 1)) - depth_px
        rise = (normals[..., 0] * dx + normals[..., 1] * dy + normals[..., 2] * dz) / np.hypot(reach, dz)
        blocked += np.clip(1.6 * rise - 0.15, 0, 1) / len(steps)
    openness = np.clip(1 - 1.5 * blocked, 0.04, 1) ** 1.5
    light = (0.33 - 0.22 * normals[..., 1] + 0.9 * np.maximum(normals @ _TOWARDS_LIGHT, 0)) * openness
    mirrored_up = 2 * normals[..., 2] * normals[..., 1]
    fresnel = 0.02 + 0.25 * (1 - np.abs(normals[..., 2])) ** 4
    halfway = _TOWARDS_LIGHT - (0, 0, 1)
    highlight = np.maximum(normals @ (halfway / np.linalg.norm(halfway)), 0) ** 90
    gloss = (fresnel * np.clip(0.2 + 3 * mirrored_up, 0.1, 1.5) + 0.3 * highlight) * openness
    return albedo * light[..., None] + gloss[..., None]
