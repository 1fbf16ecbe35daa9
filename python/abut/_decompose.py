"""Convex decomposition, by CoACD."""

import math
import operator
from typing import Any

import numpy as np

from ._core import Compound, ConvexHull, Mesh, TetMesh

# CoACD refuses a threshold outside these.
_LEAST_CONCAVITY = 0.01
_MOST_CONCAVITY = 1.0
_MOST_TRIANGLES = 10_000_000


def decompose(
    mesh: Any, concavity: float = 0.05, *, max_hulls: int | None = None, seed: int = 0
) -> Compound:
    """A Compound of convex hulls that approximates a Mesh, a TetMesh or another library's mesh.

    It calls CoACD, needs `pip install "abut[decompose]"`, and takes seconds to minutes. Parts are
    split until they are within `concavity` of their hulls, from 0.01 to 1, where the mesh's longest
    side is 2. With `max_hulls`, they are then merged until there are no more than that. `seed`
    starts CoACD's random search.
    """
    if isinstance(mesh, TetMesh):
        mesh = mesh.boundary
    elif not isinstance(mesh, Mesh):
        mesh = Mesh(mesh)
    if not _LEAST_CONCAVITY <= concavity <= _MOST_CONCAVITY:
        raise ValueError(
            f"concavity is {concavity}, and must be from {_LEAST_CONCAVITY} to {_MOST_CONCAVITY}"
        )
    if max_hulls is not None and operator.index(max_hulls) < 1:
        raise ValueError(f"max_hulls is {max_hulls}, and must be at least 1")
    if len(mesh.triangles) > _MOST_TRIANGLES:
        raise ValueError(
            f"{len(mesh.triangles)} triangles are beyond the limit of {_MOST_TRIANGLES}"
        )
    try:
        import coacd
    except ImportError as error:
        raise ImportError('decompose needs CoACD: pip install "abut[decompose]"') from error
    if len(mesh.triangles) == 0:
        return Compound([])

    # CoACD takes a mesh whose corners are not shared to have holes, and remeshes it coarsely.
    corners = mesh.vertices[mesh.triangles.ravel()]
    vertices, indices = np.unique(corners, axis=0, return_inverse=True)
    size = float(np.ptp(vertices, axis=0).max())
    if math.isclose(size, 0):
        return Compound([ConvexHull(vertices)])
    coacd.set_log_level("off")
    parts = coacd.run_coacd(
        coacd.Mesh(vertices, indices.reshape(-1, 3)),
        threshold=concavity,
        max_convex_hull=max_hulls or -1,
        seed=seed,
    )
    return Compound([ConvexHull(points) for points, _ in parts])
