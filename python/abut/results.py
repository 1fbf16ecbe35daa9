"""What queries return. Everything is in the world frame.

For one item, a field is a number or a small array. For a batch, every field is an array that starts
with the batch's axes. An index is -1 where there is no triangle or child to name.
"""

from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

__all__ = ["Contacts", "Crossing", "Distance", "Manifold", "RayHit", "Span", "SurfacePoint"]

Floats = NDArray[np.float64]
# One value, or an array of them. Which it is depends on the shapes of the arguments.
Real: TypeAlias = Any
Integer: TypeAlias = Any
Flag: TypeAlias = Any

_Self = TypeVar("_Self", bound="Result")


class Result:
    __slots__ = ()

    def compute(self: _Self, **options: Any) -> _Self:
        """For a result whose fields are Dask arrays: all of them, computed in one pass."""
        from ._dask import compute_fields

        return type(self)(*compute_fields(self, options))


@dataclass(frozen=True, slots=True, eq=False)
class Distance(Result):
    """How far apart two shapes are: `point_b = point_a + distance * normal`.

    `distance` is at most 0 in overlap. Beyond the cut-off it is infinity, and the vectors are zero.
    """

    distance: Real
    point_a: Floats
    point_b: Floats
    normal: Floats
    error_bound: Real
    triangle_a: Integer
    triangle_b: Integer
    child_a: Integer
    child_b: Integer


@dataclass(frozen=True, slots=True, eq=False)
class Manifold(Result):
    """Where two convex shapes touch, with a `normal` from the first to the second.

    `positions` (8, 3), `penetrations` (8,) and `ids` (8,) are zero beyond the first `count`.
    Positions lie on the second shape, and penetrations are negative in overlap.
    """

    count: Integer
    normal: Floats
    positions: Floats
    penetrations: Floats
    ids: NDArray[np.uint64]
    triangle_a: Integer
    triangle_b: Integer
    child_a: Integer
    child_b: Integer

    def __bool__(self) -> bool:
        return bool(self.count)


@dataclass(frozen=True, slots=True, eq=False)
class Contacts(Manifold):
    """Any number of manifolds. `row` is the index of each one's pair in the flattened batch."""

    row: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.row)

    def __bool__(self) -> bool:
        return len(self) > 0


@dataclass(frozen=True, slots=True, eq=False)
class SurfacePoint(Result):
    """The nearest point of a surface. The query point is at `point + distance * normal`."""

    point: Floats
    distance: Real
    normal: Floats
    triangle: Integer
    child: Integer


@dataclass(frozen=True, slots=True, eq=False)
class _MaybeHit(Result):
    hit: Flag

    def __bool__(self) -> bool:
        return bool(self.hit)


@dataclass(frozen=True, slots=True, eq=False)
class RayHit(_MaybeHit):
    """A hit at `origin + t * direction`, whose `normal` faces the ray. A miss has infinite `t`."""

    t: Real
    normal: Floats
    triangle: Integer
    child: Integer


@dataclass(frozen=True, slots=True, eq=False)
class Span(_MaybeHit):
    """The part of a line, ray or segment that is in a shape, by its own parameter."""

    enter: Real
    exit: Real


@dataclass(frozen=True, slots=True, eq=False)
class Crossing(_MaybeHit):
    """Where a line, ray or segment passes through a flat shape."""

    t: Real
    point: Floats
