"""Rasterising with any back end, through one renderer for each thread."""

import threading

from facewright.synth.render.interface import Backend, Renderer, World
from facewright.synth.render.scratch import Scratch, keep_freed_memory
from facewright.synth.render.view import View


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.renderers: dict[Backend, tuple[Renderer, Scratch]] = {}
        self.latest: dict[Backend, tuple[World, View]] = {}


_thread_state = _ThreadState()


def view_of(backend: Backend, world: World) -> View:
    """Return the view that this thread's renderer of the `backend` has of a `world`. The last one is kept."""
    renderers, latest = _thread_state.renderers, _thread_state.latest
    if backend not in renderers:
        keep_freed_memory()
        renderers[backend] = backend.create_renderer(), Scratch()
    if backend not in latest or latest[backend][0] is not world:
        latest.pop(backend, None)  # it is void even if the next one fails
        latest[backend] = world, View(world, *renderers[backend])
    return latest[backend][1]
