"""STEP and IFC, tessellated by the libraries that the extras install."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

NAMES_SHOWN = 5


@dataclass(frozen=True)
class Element:
    """One of the meshes, placed by a 4 × 4 matrix. The other fields are those of a `Part`."""

    mesh: int
    matrix: NDArray[np.float64]
    name: str
    path: str
    id: str = ""
    type: str = ""


@dataclass
class Tessellation:
    """What the compiled readers take over. `unit` is in metres, and the other lengths in that."""

    unit: float
    deflection: float
    rounding: float = 0.0
    meshes: list[tuple[NDArray[np.float64], NDArray[np.int32]]] = field(default_factory=list)
    elements: list[Element] = field(default_factory=list)
    _indices: dict[tuple[bytes, bytes], int] = field(default_factory=dict)

    def index_of(self, vertices: ArrayLike, triangles: ArrayLike) -> int:
        """Adds a mesh, unless an equal one is there already."""
        points = np.array(vertices, np.float64).reshape(-1, 3)
        corners = np.array(triangles, np.int32).reshape(-1, 3)
        index = self._indices.setdefault((points.tobytes(), corners.tobytes()), len(self.meshes))
        if index == len(self.meshes):
            self.meshes.append((points, corners))
        return index


def refuse_untessellated(names: list[str]) -> None:
    """Raises unless `names` is empty."""
    if names:
        more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
        raise ValueError(f"could not tessellate {', '.join(names[:NAMES_SHOWN])}{more}")
