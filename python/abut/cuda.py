"""Whole batches of convex bodies on a GPU.

An array that lies on the GPU, such as one of PyTorch, CuPy or JAX, is read in place, and the
results are arrays of the same library. Any other array is uploaded, and its results are NumPy's.
Poses or boxes of float32 are worked on in that precision.

Work is queued on `stream`, a CUDA stream or its handle. By default that is the current stream of
PyTorch or CuPy for their arrays, and otherwise CUDA's default one. The work has finished when a
call returns. Each object keeps its buffers between calls.
"""

import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._gpu import pool
from ._gpu.arrays import POSE_CELLS, Borrowed, DeviceArray, converter_for
from ._gpu.outputs import FIELDS, PAIR, Outputs, result_of
from ._gpu.streams import stream_handle
from ._gpu.verbs import naming_faults_of
from .results import Distance, Manifold

__all__ = [
    "BroadPhase",
    "DeviceArray",
    "NarrowPhase",
    "Scene",
    "SceneContacts",
    "memory_in_use",
    "release_buffers",
]


@dataclass(frozen=True, slots=True, eq=False)
class SceneContacts:
    """The result of `Scene.contacts`.

    `pairs` are the sorted (k, 2) indices of the bodies that are within the margin, and `manifolds`
    has a row for each pair.
    """

    pairs: Any
    manifolds: Manifold


class _Bodies:
    """The arguments `poses` and `shapes`, as the device reads them."""

    def __init__(self, poses: Any, shapes: Any, stream: Any) -> None:
        self.stream = stream_handle(stream, poses)
        self.poses = Borrowed(poses, "poses", self.stream)
        self.is_float = bool(self.poses.dtype == np.float32)
        self._shapes = None if shapes is None else Borrowed(shapes, "shapes", self.stream)
        self.views = (
            self.poses.rows(*POSE_CELLS),
            self._shapes and self._shapes.rows((), whole=True),
        )


class BroadPhase:
    """A broad phase on the GPU, which finds the overlapping pairs among axis-aligned boxes."""

    def __init__(self) -> None:
        self._own = _core._cuda().BroadPhase()

    def find_pairs(self, boxes: Any, *, refit: bool = False, stream: Any = None) -> Any:
        """The sorted (k, 2) pairs that touch or overlap, among (n, 2, 3) or (n, 6) boxes.

        A box is its least corner and then its greatest. `refit` refits the tree of the last call,
        which is quicker while the boxes have moved little, and changes no answer. `stream` is a
        CUDA stream or its handle, and by default the current one of the array's library.
        """
        handle = stream_handle(stream, boxes)
        lent = Borrowed(boxes, "boxes", handle)
        is_float = bool(lent.dtype == np.float32)
        outputs = Outputs([PAIR], is_float, handle)
        self._own.find_pairs(
            is_float, lent.rows((2, 3), (6,)), bool(refit), outputs.allocate, handle
        )
        return outputs.finish(converter_for(boxes))[0]


class NarrowPhase:
    """A narrow phase on the GPU, for bodies whose `shapes` are any mix of primitives and hulls.

    In each method, body `i` is at `poses[i]`, a 4×4 or 3×4 matrix. Its shape is the one with the
    index `shapes[i]`, or `i` if the method's `shapes` is None. `pairs` is (k, 2) indices of bodies,
    and there is a result for each. `stream` is a CUDA stream or its handle, and by default the
    current one of the library of `poses`.
    """

    def __init__(self, shapes: Iterable[Any]) -> None:
        self._own = _core._cuda().NarrowPhase(list(shapes))

    def intersects(
        self, poses: Any, pairs: Any, shapes: Any = None, *, margin: float = 0.0, stream: Any = None
    ) -> Any:
        """Whether each pair touches, overlaps or is within `margin`."""
        return self._solve("intersects", (float(margin), True, 1), poses, pairs, shapes, stream)

    def distance(
        self,
        poses: Any,
        pairs: Any,
        shapes: Any = None,
        *,
        max_distance: float = math.inf,
        depth: bool = True,
        stream: Any = None,
    ) -> Distance:
        """The signed distance of each pair, as `abut.distance` gives it."""
        options = (float(max_distance), bool(depth), 1)
        gaps: Distance = self._solve("distance", options, poses, pairs, shapes, stream)
        return gaps

    def contact(
        self,
        poses: Any,
        pairs: Any,
        shapes: Any = None,
        *,
        margin: float = 0.0,
        max_contacts: int = 8,
        stream: Any = None,
    ) -> Manifold:
        """The manifold of each pair, as `abut.contact` gives it."""
        options = (float(margin), True, operator.index(max_contacts))
        manifolds: Manifold = self._solve("contact", options, poses, pairs, shapes, stream)
        return manifolds

    def _solve(
        self, verb: str, options: tuple[Any, ...], poses: Any, pairs: Any, shapes: Any, stream: Any
    ) -> Any:
        back_end = _core._cuda()
        request = back_end.Request(back_end.Verb[verb], *options)
        bodies = _Bodies(poses, shapes, stream)
        lent = Borrowed(pairs, "pairs", bodies.stream)
        listed = lent.rows((2,), whole=True)
        if lent.shape[0] > back_end.MOST_PAIRS:
            raise ValueError(
                f"there are {lent.shape[0]} pairs, and the limit is {back_end.MOST_PAIRS}"
            )
        outputs = Outputs(FIELDS[verb], bodies.is_float, bodies.stream)
        columns = outputs.allocate(lent.shape[0])
        with naming_faults_of(bodies.poses):
            self._own.solve(request, bodies.is_float, *bodies.views, listed, columns, bodies.stream)
        return result_of(verb, outputs.finish(converter_for(poses)))


class Scene:
    """A broad and a narrow phase on the GPU, for bodies whose `shapes` are primitives and hulls."""

    def __init__(self, shapes: Iterable[Any]) -> None:
        self._own = _core._cuda().Scene(list(shapes))

    def contacts(
        self,
        poses: Any,
        shapes: Any = None,
        *,
        margin: float = 0.0,
        max_contacts: int = 8,
        refit: bool = False,
        stream: Any = None,
    ) -> SceneContacts:
        """Every pair of bodies within `margin`, with a manifold of up to `max_contacts` points.

        Body `i` is at `poses[i]`, a 4×4 or 3×4 matrix. Its shape is the one with the index
        `shapes[i]`, or `i` if `shapes` is None. Pairs that have no manifold, such as two
        half-spaces, are left out. `refit` and `stream` are as in `BroadPhase.find_pairs`.
        """
        bodies = _Bodies(poses, shapes, stream)
        outputs = Outputs([*FIELDS["contact"], PAIR], bodies.is_float, bodies.stream)
        options = (float(margin), operator.index(max_contacts), bool(refit))
        with naming_faults_of(bodies.poses):
            self._own.contacts(
                bodies.is_float, *bodies.views, *options, outputs.allocate, bodies.stream
            )
        *fields, pairs = outputs.finish(converter_for(poses))
        return SceneContacts(pairs, Manifold(*fields))


def memory_in_use() -> int:
    """The bytes of device memory that abut holds now: for objects, results and kept buffers."""
    return int(_core._cuda().memory_in_use())


def release_buffers() -> None:
    """Frees the device memory that is kept for later results and for calls with `device="cuda"`."""
    pool.release_idle()
    _core._cuda().release_matchers()
