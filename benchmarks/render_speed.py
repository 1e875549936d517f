"""How many frames each back end makes per CPU-second. Needs the `pyrender` extra, and prints Markdown tables.

    python benchmarks/render_speed.py [--scan HEAD.obj]

`frames` draws one head with its hair and body, kept between frames, in a new pose under a new directional light with
shadows and an ambient light, with four samples a pixel. A back end only rasterises, so both share the shading, and the
column for pyrender's own shaders shows it alone, without strands. `command` times the whole
`facewright render` process, start-up, sampling, labels, PNG encoding and writing included. Each back end runs
for a time in proportion to its start-up, so that start-up takes the same share of both and tilts no ratio. Both
tables count user and system time.

With a GPU, pyrender's work leaves the CPU, and these figures flatter it.
"""

import argparse
import itertools
import math
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation
from threadpoolctl import threadpool_limits
from timing import FACEWRIGHT, print_table, timed

from facewright.config.backends import build_backend
from facewright.config.compose import compose
from facewright.config.scenes import build_dataset
from facewright.config.targets import builtin_targets
from facewright.synth.dataset.encoding import Encoding
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.head import Head, Stance
from facewright.synth.heads.look import Hair, Look
from facewright.synth.heads.scans import MeshPopulation
from facewright.synth.render.backends import view_of
from facewright.synth.render.camera import Camera
from facewright.synth.render.interface import Backend, PlacedMesh, World
from facewright.synth.render.light import Light
from facewright.synth.render.transform import Transform
from facewright.synth.scene.pose import CAMERA_FROM_FRONTAL

AMBIENT = Light("ambient", 0.2)
FOCUS = np.array([0.0, 0.0, 0.6])
FOCAL_PER_SIDE = 2.1  # the face's box is then half the image, as by default


def rate(steps: Iterable[Callable[[], object]], seconds: float) -> float:
    """Repeat the `steps` for so many CPU-`seconds` over all threads, and return the steps per CPU-second."""
    start = time.process_time()
    for count, step in enumerate(itertools.cycle(steps), 1):
        step()
        if (spent := time.process_time() - start) >= seconds:
            return count / spent
    raise ValueError("there is no step to time")


def frames_row(head: Head, size: int, seconds: float) -> list[str]:
    """Time each back end for so many `seconds`, as it draws the `head` in frames of `size` pixels a side."""
    frontal = Transform(CAMERA_FROM_FRONTAL, FOCUS)
    head = head.completed(Stance({}, Transform(np.eye(3), np.zeros(3)), frontal, box_px=size / 2))
    meshes, rng, views = (head.mesh, *head.attire), np.random.default_rng(0), []
    for _ in range(24):
        turn = Rotation.from_euler("yx", rng.uniform(-1, 1, 2) * (60, 15), degrees=True).as_matrix()
        pose = Transform(CAMERA_FROM_FRONTAL @ turn, FOCUS)
        world = World(
            Camera(size, size, FOCAL_PER_SIDE * size), tuple(PlacedMesh(mesh, pose) for mesh in meshes), FOCUS
        )
        key = Light("directional", 0.8, azimuth_deg=rng.uniform(-70, 70), elevation_deg=rng.uniform(0, 50))
        views.append((world, replace(key, shadows=True)))
    background = np.full((size, size, 3), 128, np.uint8)

    def draw(backend: Backend, world: World, key: Light) -> object:
        return view_of(backend, replace(world)).shade([key, AMBIENT], background)  # a copy, which no cache knows

    draw_calls: list[Callable[..., object]] = [partial(draw, build_backend(name)) for name in ("cpu", "pyrender")]
    draw_calls[1](*views[0])
    from stock_pyrender import StockPyrender  # only now has PyOpenGL been told to use EGL

    stock, rates = StockPyrender(views[0][0]), []
    draw_calls.append(partial(stock.draw, ambient=AMBIENT))
    for draw_call in draw_calls:
        draw_call(*views[0])  # compiles and uploads
        rates.append(rate([partial(draw_call, *view) for view in views], seconds))
    stock.close()
    cpu, tuned, plain = rates
    triangles = sum(len(mesh.triangles) for mesh in meshes)
    figures = f"{cpu:.0f}", f"{tuned:.1f}", f"{cpu / tuned:.1f}×", f"{plain:.1f}", f"{cpu / plain:.1f}×"
    return [head.name, f"{triangles:,}", f"{size}²", *figures]


@dataclass(frozen=True)
class Command:
    """A `facewright render` command with these `overrides`, for any number of images."""

    overrides: tuple[str, ...]

    def sized(self, count: int) -> list[str]:
        """Overrides for at least `count` images. A grid gets more poses, since `count` would shuffle it."""
        if "sweep=grid" not in self.overrides:
            return [*self.overrides, f"count={count}"]
        lights = len(build_dataset(compose("render", [*self.overrides, "pose.yaw_deg=0"])))
        poses = math.ceil(count / lights)
        yaws = ",".join(f"{120 * (index + 0.5) / poses - 60:.3f}" for index in range(poses))
        return [*self.overrides, f"pose.yaw_deg=[{yaws}]"]

    def rough_rate(self) -> float:
        """Images per CPU-second, to choose a count by. It also fills the caches of compiled code."""
        dataset = build_dataset(compose("render", self.sized(1000)))

        def write(index: int) -> object:
            return Encoding().encode("image", dataset[index]["image"])

        write(-1)
        return rate([partial(write, index) for index in range(len(dataset))], 0.5)


def run(overrides: list[str]) -> tuple[int, float]:
    """Render with these `overrides`, in one process so that all its time counts. Returns the images and CPU-seconds."""
    with tempfile.TemporaryDirectory() as folder:
        timing = timed([*FACEWRIGHT, "render", f"out={folder}", "jobs=1", *overrides])
        return sum(1 for _ in Path(folder, "images").rglob("*.png")), timing.cpu_seconds


def command_rows(name: str, heads: list[str], options: argparse.Namespace) -> Iterator[list[str]]:
    """Rows under this `name` for the heads that the keys `heads` choose, at each sweep and size in the `options`."""
    start_up = {}
    for renderer in builtin_targets("renderer"):
        Command((*heads, f"renderer={renderer}")).rough_rate()
        start_up[renderer] = run([*heads, f"renderer={renderer}", "count=1"])[1]
    for sweep, size in itertools.product(options.sweeps, options.sizes or (100, 256, 512)):
        rates, notes = [], []
        for renderer in builtin_targets("renderer"):
            sizes = f"camera.width={size}", f"camera.height={size}"
            command = Command((*heads, f"sweep={sweep}", *sizes, f"renderer={renderer}"))
            seconds = options.seconds * start_up[renderer] / statistics.mean(start_up.values())
            count, spent = run(command.sized(math.ceil(command.rough_rate() * seconds)))
            rates.append(count / spent)
            notes.append(f"{count:,} ({start_up[renderer] / spent:.0%})")
        cpu, peer = rates
        yield [name, sweep, f"{size}²", f"{cpu:.0f}", f"{peer:.1f}", f"{cpu / peer:.1f}×", *notes]


def main() -> None:
    """Run the benchmark with the command line's options, and print the results."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scan", type=Path, help="a mesh with its sidecar, for rows beside the built-in head's")
    parser.add_argument("--no-builtin", action="store_true", help="leave out the built-in head's rows")
    parser.add_argument("--tables", nargs="+", choices=("frames", "command"), default=("frames", "command"))
    parser.add_argument("--sweeps", nargs="+", choices=("random", "grid"), default=("random", "grid"))
    parser.add_argument("--sizes", nargs="+", type=int, help="default: 100 256, and 512 too for the command")
    parser.add_argument("--seconds", type=float, default=10, help="of rendering in a mean run; a fifth for frames")
    options = parser.parse_args()

    look = Look(hair=Hair(chance=1))
    heads: list[tuple[Head, list[str]]] = [] if options.no_builtin else [(BuiltinPopulation().head(0, look), [])]
    if options.scan:
        heads.append((MeshPopulation(options.scan).head(0, look), ["heads=meshes", f"heads.path={options.scan}"]))

    if "frames" in options.tables:
        columns = ["Head", "Triangles", "Size", "cpu", "pyrender", "Ratio", "pyrender's own shaders", "Ratio"]
        cases = itertools.product(heads, options.sizes or (100, 256))
        rows = (frames_row(head, size, options.seconds / 5) for (head, _), size in cases)
        print_table("Drawing alone: frames per CPU-second", columns, rows)
    if "command" in options.tables:
        columns = ["Head", "Sweep", "Size", "cpu", "pyrender", "Ratio"]
        columns += [f"{name} images (start-up's share)" for name in builtin_targets("renderer")]
        tables = (command_rows(head.name if keys else "builtin", keys, options) for head, keys in heads)
        print_table("The whole command: images per CPU-second", columns, itertools.chain.from_iterable(tables))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
