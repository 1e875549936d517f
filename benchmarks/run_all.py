"""Run every benchmark in turn, with its peers, and print the results as Markdown. Use an idle machine.

    uv run --all-groups benchmarks/run_all.py [NAME ...] [--faces TRUTH.json] [--photos DIR] [--people SET ...]

With names, only the benchmarks that start with one of them run. Those on real photos run only if given their paths.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path


def benchmark_arguments(options: argparse.Namespace) -> dict[str, list[object] | None]:
    """Each benchmark's arguments from the command line's `options`, or None if it lacks its photos."""
    predictor = ["--predictor", Path(options.dlib, "shape_predictor_68_face_landmarks.dat")] if options.dlib else []
    return {
        "command_speed": [],
        "render_cost": [options.other] if options.other else [],
        "render_scale": [],
        "render_speed": ["--scan", options.scan] if options.scan else [],
        "cluster_overhead": [],
        "grow_speed": [],
        "report_cost": [],
        "detect_speed": options.photos and [options.photos, *predictor],
        "detect_yunet": options.photos and options.yunet and [options.photos, options.yunet],
        "detect_occlusion": options.faces and [options.faces],
        "peer_detectors": options.faces and [options.faces],
        "fit_error": [],
        "identify_accuracy": options.people,
        "identify_misfiled": options.people,
        "identify_family": [],
        "identify_speed": ["--dlib", options.dlib] if options.dlib else [],
    }


def main() -> int:
    """Run the chosen benchmarks, and return 1 if any failed."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--faces", metavar="TRUTH.json", help="COCO keypoints of faces in real photos")
    parser.add_argument("--photos", metavar="DIR", help="photos of people to time detectors on")
    parser.add_argument("--people", nargs="+", metavar="SET", help="folders with enroll/ and probe/")
    parser.add_argument("--scan", metavar="MESH", help="a head with its sidecar, to render beside the built-in one")
    parser.add_argument("--other", metavar="PYTHON", help="another installation, to time beside this one")
    parser.add_argument("--dlib", metavar="MODELS", help="the folder of dlib's face recognition models")
    parser.add_argument("--yunet", metavar="FILE", help="YuNet's ONNX file")
    options, failed = parser.parse_args(), []
    for name, arguments in benchmark_arguments(options).items():
        if not name.startswith(tuple(options.names) or ""):
            continue
        print(f"\n## {name}\n", flush=True)
        if arguments is None:
            print("Not run: it needs real photos or a peer's file; see --help.")
            continue
        start, script = time.perf_counter(), Path(__file__).with_name(f"{name}.py")
        if subprocess.run([sys.executable, script, *map(str, arguments)]).returncode:
            failed.append(name)
        print(f"{name}: {'failed after ' * (name in failed)}{time.perf_counter() - start:.0f} s", file=sys.stderr)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
