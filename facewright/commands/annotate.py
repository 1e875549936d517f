"""`facewright annotate`: a scan's sidecar, found by the detector."""

from dataclasses import replace
from pathlib import Path

from facewright.commands.arguments import command_parser
from facewright.synth.errors import InputError

EXAMPLES = """examples:
  facewright annotate scans/ada.obj
  facewright annotate scans/bob.glb --texture scans/bob.jpg"""


def main(argv: list[str]) -> int:
    parser = command_parser(
        "annotate",
        "Find the 14 reference points and the 68 landmarks of a scan in any orientation and units.\n"
        "Writes its sidecar, and beside that a picture to check it by.",
        EXAMPLES,
    )
    parser.add_argument("mesh", type=Path, metavar="MESH", help="an OBJ, PLY, GLB, glTF or STL file")
    parser.add_argument("--texture", type=Path, metavar="FILE", help="an image that the mesh file does not name")
    parser.add_argument("--out", type=Path, metavar="FILE", help="a new file (default: <stem>.points.json beside MESH)")
    parser.add_argument("--detector", type=Path, metavar="FILE", help="one from `facewright train`")
    arguments = parser.parse_args(argv)

    from facewright.annotating import annotate  # after parsing, so that --help is quick
    from facewright.synth.heads.mesh_links import check_mesh_file
    from facewright.synth.heads.sidecar import sidecar_path
    from facewright.synth.images import write_image
    from facewright.train.annotation.proof import proof_sheet

    check_mesh_file(arguments.mesh)
    out = arguments.out or sidecar_path(arguments.mesh)
    if out.exists():
        raise InputError(f"{out}: it exists already; delete it, or name another file with --out")
    sidecar, found = annotate(arguments.mesh, arguments.texture, arguments.detector)
    if arguments.texture:
        sidecar = replace(sidecar, texture=_seen_from(out.parent, arguments.texture))
    picture = out.with_name(f"{out.stem}.check.png")
    out.parent.mkdir(parents=True, exist_ok=True)
    write_image(picture, proof_sheet(found))
    with out.open("x", encoding="utf-8") as file:
        file.write(sidecar.text())
    print(out, picture, sep="\n")
    return 0


def _seen_from(folder: Path, path: Path) -> str:
    """Relative if the file lies in or below the folder, so that the two can move together."""
    folder, path = folder.resolve(), path.parent.resolve() / path.name
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()
