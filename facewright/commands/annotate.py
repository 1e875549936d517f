"""`facewright annotate`: a scan's sidecar, found by the detector."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from facewright.commands.arguments import command_parser
from facewright.commands.model_options import add_model_options
from facewright.core.errors import InputError

if TYPE_CHECKING:
    from facewright.models.loading import DetectorSource, LandmarkSource

EXAMPLES = """examples:
  facewright annotate scans/ada.obj
  facewright annotate scans/bob.glb --texture scans/bob.jpg"""


def main(argv: list[str]) -> int:
    """Run the command with the arguments `argv`, and return its exit status."""
    parser = command_parser(
        "annotate",
        "Find the 14 reference points and the 68 landmarks of a scan in any orientation and units.\n"
        "Writes its sidecar, and beside that a picture to check it by.",
        EXAMPLES,
    )
    parser.add_argument("mesh", type=Path, metavar="MESH", help="an OBJ, PLY, GLB, glTF, VRM or STL file")
    parser.add_argument("--texture", type=Path, metavar="FILE", help="an image that the mesh file does not name")
    parser.add_argument("--out", type=Path, metavar="FILE", help="a new file (default: <stem>.points.json beside MESH)")
    add_model_options(parser)
    arguments = parser.parse_args(argv)
    print(
        *annotate(arguments.mesh, arguments.out, arguments.texture, arguments.detector, arguments.landmarks), sep="\n"
    )
    return 0


def annotate(
    mesh: Path | str,
    out: Path | str | None = None,
    texture: Path | str | None = None,
    detector: "DetectorSource" = None,
    landmarks: "LandmarkSource" = None,
) -> list[Path]:
    """`facewright annotate`. Returns the files written: the sidecar, and the picture to check it by.

    Args:
        mesh: An OBJ, PLY, GLB, glTF, VRM or STL file.
        out: A new file for the sidecar; by default it goes beside the mesh.
        texture: An image that the mesh file does not name.
        detector: A model file or any `FaceDetector`; by default the one that comes with Facewright.
        landmarks: A model file or any `LandmarkModel`; by default the detector's own, or else the shipped one.
    """
    from facewright.core.files import create_together
    from facewright.media.png_digest import encode_png, is_unchanged
    from facewright.synth.heads.readers.formats import check_mesh_file
    from facewright.synth.heads.sidecar import sidecar_path
    from facewright.train.annotation.check_sheet import check_sheet
    from facewright.train.annotation.sidecars import search_mesh

    mesh, texture = Path(mesh), Path(texture) if texture else None
    check_mesh_file(mesh)
    out = Path(out) if out else sidecar_path(mesh)
    picture = out.with_name(f"{out.stem}.check.png")
    for path in (out, picture):
        if os.path.lexists(path) and not (path == picture and is_unchanged(picture)):
            raise InputError(f"{path}: it exists already; delete it, or name another file with --out")
    sidecar, found = search_mesh(mesh, texture, detector, landmarks)
    if texture:
        sidecar = replace(sidecar, texture=_seen_from(out.parent, texture))
    files = {out: sidecar.text().encode(), picture: encode_png(check_sheet(found))}
    if is_unchanged(picture):  # it shows a sidecar that has since been deleted
        picture.unlink()
    create_together(files)
    return [out, picture]


def _seen_from(folder: Path, path: Path) -> str:
    """Relative if the file lies in or below the folder, so that the two can move together."""
    folder, path = folder.resolve(), path.parent.resolve() / path.name
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()
