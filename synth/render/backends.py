"""The back ends by name."""

import threading

from facewright.core.errors import InputError
from facewright.synth.render.cpu import CpuRenderer
from facewright.synth.render.interface import Rasterization, Renderer, World

NAMES = ("cpu", "pyrender")


class _OfThread(threading.local):
    def __init__(self) -> None:
        self.renderers: dict[str, Renderer] = {}
        self.views: dict[str, tuple[World, Rasterization]] = {}


_of_thread = _OfThread()


def renderer(name: str) -> Renderer:
    """A new back end."""
    if name == "cpu":
        return CpuRenderer()
    if name == "pyrender":
        from facewright.synth.render.opengl import PyrenderRenderer

        return PyrenderRenderer()
    raise InputError(f"renderer={name}: choose from {', '.join(NAMES)}")


def rasterize(name: str, world: World) -> Rasterization:
    """The stage as this thread's back end sees it. Asking again for the same stage costs nothing."""
    renderers, views = _of_thread.renderers, _of_thread.views
    if name not in renderers:
        renderers[name] = renderer(name)
    if name not in views or views[name][0] is not world:
        views.pop(name, None)  # it is void even if the next one fails
        views[name] = world, renderers[name].view(world)
    return views[name][1]
