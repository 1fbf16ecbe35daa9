"""Which features of a pair are nearest to each other, from the weights of its vertices."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_NAMES = np.array(["rigid", "vertex", "edge", "face"])


def nearest_features(vertices: Any, weights: Any) -> NDArray[np.str_]:
    """From arrays (..., 4) to names (..., 2)."""
    vertices, sides = np.asarray(vertices), np.sign(np.asarray(weights))
    # An edge or a particle may be a face that repeats a corner.
    for j, k in ((1, 2), (1, 3), (2, 3)):
        repeats = (vertices[..., j] == vertices[..., k]) & (sides[..., j] == sides[..., k])
        sides[..., k] *= ~repeats
    return _NAMES.take(np.stack([(sides < 0).sum(-1), (sides > 0).sum(-1)], -1))
