"""`facewright export`: a rendered dataset in another tool's format."""

from pathlib import Path

from facewright.commands.arguments import command_parser

EXAMPLES = """examples:
  facewright export faces --format coco --out faces-coco
  facewright export faces --format dlib --points 68-outline --out faces-dlib
  facewright export crowds --format yolo --box face_box --out crowds-yolo
  facewright export people --format aligned --out crops   # 112 x 112 crops by person, and pairs.txt as in LFW
  facewright export drives --format video --out clips     # an MP4 file and its labels for each sequence"""


def main(argv: list[str]) -> int:
    """Run the command with the arguments `argv`, and return its exit status."""
    parser = command_parser(
        "export", "Write a rendered dataset in another tool's format, linking its images where possible.", EXAMPLES
    )
    parser.add_argument("dataset", type=Path, metavar="DATASET", help="a folder that `facewright render` wrote")
    parser.add_argument("--format", required=True, choices=("coco", "yolo", "dlib", "webdataset", "aligned", "video"))
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="a new or empty folder")
    parser.add_argument(
        "--points",
        default="named",
        choices=("named", "14", "68", "68-outline"),
        help="the 14 reference points with any that were added (default) or without, or the 68 landmarks with the "
        "jaw on the skin or along the outline; webdataset and video keep every label",
    )
    parser.add_argument(
        "--box",
        default="box",
        choices=("box", "face_box"),
        help="the square box, whose size does not change with the pose (default), or the tight one of WIDER FACE",
    )
    arguments = parser.parse_args(argv)

    from facewright.synth.dataset.export import export  # after parsing, so that --help is quick

    count = export(arguments.dataset, arguments.format, arguments.out, arguments.points, arguments.box)
    print(f"{arguments.out}: {count:,} image{'s' * (count != 1)} exported as {arguments.format}")
    return 0
