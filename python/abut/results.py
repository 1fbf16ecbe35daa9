"""What queries return. Everything is in the world frame.

For one item, a field is a number or a small array. For a batch, every field is an array that starts
with the batch's axes. An index is -1 where there is no triangle or child to name.
"""

from dataclasses import dataclass, fields
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._features import nearest_features

__all__ = [
    "Polygons",
    "Regions",
    "Backtrack",
    "BodyFeatureImpact",
    "BodyFeatureImpacts",
    "BodyProximities",
    "FeatureImpact",
    "Impacts",
    "Proximities",
    "Body",
    "BodyContacts",
    "BodyDistance",
    "BodyImpact",
    "BodyImpacts",
    "BodyPairDistance",
    "BodyRayHit",
    "BodyRayHits",
    "BoxHits",
    "Collision",
    "Contacts",
    "Crossing",
    "Distance",
    "Impact",
    "LinkDistances",
    "Manifold",
    "RayHit",
    "RayHits",
    "RobotCollision",
    "RobotDistances",
    "RobotImpact",
    "Span",
    "SurfacePoint",
]

Floats = NDArray[np.float64]
Names = NDArray[np.str_]
# One value, or an array of them. Which it is depends on the shapes of the arguments.
Real: TypeAlias = Any
Integer: TypeAlias = Any
Flag: TypeAlias = Any

_Self = TypeVar("_Self", bound="Result")


class Result:
    __slots__ = ()

    def compute(self: _Self, **options: Any) -> _Self:
        """For a result whose fields are Dask arrays: all of them, computed in one pass."""
        import dask  # an extra, so it is not imported with the package

        lazy = (getattr(self, name) for name in field_names(self))
        return type(self)(*dask.compute(*lazy, **options))


class _Rows:
    """A result with any number of rows for each item. It is true if it has any."""

    __slots__ = ()
    row: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.row)

    def __bool__(self) -> bool:
        return len(self) > 0


def field_names(result: Any) -> list[str]:
    return [field.name for field in fields(result)]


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
class Contacts(_Rows, Manifold):
    """Any number of manifolds. `row` is the index of each one's pair in the flattened batch."""

    row: NDArray[np.int64]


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
class RayHits(_Rows, RayHit):
    """Every crossing, nearest first for each ray. `row` is the ray's flattened index."""

    row: NDArray[np.int64]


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


@dataclass(frozen=True, slots=True, eq=False)
class Impact(_MaybeHit):
    """The first contact in a motion, at a `time` from 0 to 1 that is never late.

    `point` lies on the second shape. Where `converged` is false, the search was cut short: the
    motion is free until `time`, and unknown beyond. A miss in a batch has an infinite `time`.
    """

    time: Real
    point: Floats
    normal: Floats
    converged: Flag
    triangle_a: Integer
    triangle_b: Integer
    child_a: Integer
    child_b: Integer


@dataclass(frozen=True, slots=True, eq=False)
class BoxHits(Result):
    """The boxes that rays reach, nearest first for each. `row` is the ray's flattened index."""

    id: NDArray[np.int32]
    t: Floats
    row: NDArray[np.int64]


@dataclass(frozen=True, slots=True, eq=False)
class Body(Result):
    """What a World holds of a body, other than its shape."""

    pose: Floats
    layer: Integer
    mask: Integer
    is_static: Flag
    user_data: Integer


@dataclass(frozen=True, slots=True, eq=False)
class BodyContacts(Manifold):
    """One row for each manifold between the bodies `a` and `b`.

    A pair that touches and has no manifold, such as a line and a box, has a row with `count` 0.
    """

    a: NDArray[np.uint64]
    b: NDArray[np.uint64]

    def __len__(self) -> int:
        return len(self.a)

    def __bool__(self) -> bool:
        return len(self) > 0


@dataclass(frozen=True, slots=True, eq=False)
class Collision(_MaybeHit):
    """Two bodies that collide. The ids are 0 if there are none."""

    a: Integer
    b: Integer


@dataclass(frozen=True, slots=True, eq=False)
class BodyPairDistance(Distance):
    """The distance between the bodies `a` and `b`. The ids are 0 if none were found."""

    a: Integer
    b: Integer


@dataclass(frozen=True, slots=True, eq=False)
class BodyDistance(Distance):
    """The distance from a shape to a `body`, whose id is 0 if none was found."""

    body: Integer


@dataclass(frozen=True, slots=True, eq=False)
class BodyImpact(Impact):
    """The first contact of a moving shape with a `body`, whose id is 0 for a miss."""

    body: Integer


@dataclass(frozen=True, slots=True, eq=False)
class BodyImpacts(_Rows, BodyImpact):
    """One impact for each body, earliest first for each motion. `row` is its flattened index."""

    row: NDArray[np.int64]


@dataclass(frozen=True, slots=True, eq=False)
class BodyRayHit(RayHit):
    """Where a ray first meets a `body`, whose id is 0 for a miss."""

    body: Integer


@dataclass(frozen=True, slots=True, eq=False)
class BodyRayHits(_Rows, BodyRayHit):
    """Every crossing, nearest first for each ray. `row` is the ray's flattened index."""

    row: NDArray[np.int64]


@dataclass(frozen=True, slots=True, eq=False)
class FeatureImpact(_MaybeHit):
    """The first contact of two features in a step, at a `time` from 0 to 1 that is never late.

    `kind` is "vertex_face", "edge_edge" or "rigid". The `weights` of the first feature's `vertices`
    add up to -1 and those of the second to 1. `normal` goes from the first to the second, and
    `point` lies on the second. A miss in a batch has an infinite `time`.
    """

    time: Real
    kind: Any
    vertices: NDArray[np.int32]
    weights: Floats
    normal: Floats
    point: Floats
    converged: Flag

    @property
    def features(self) -> Names:
        """The two nearest features, as in Proximities."""
        return nearest_features(self.vertices, self.weights)


@dataclass(frozen=True, slots=True, eq=False)
class BodyFeatureImpact(FeatureImpact):
    """The same in a World. The first feature belongs to the body `a`, and the second to `b`."""

    a: int
    b: int


class _FeatureRows(Result):
    """Rows of features, whose names are worked out when they are first asked for."""

    __slots__ = ("_names",)
    _names: dict[str, Names]

    def _features(self, key: str, vertices: NDArray[np.int32], weights: Floats) -> Names:
        if not hasattr(self, "_names"):
            object.__setattr__(self, "_names", {})
        if key not in self._names:
            self._names[key] = nearest_features(vertices, weights)
        return self._names[key]


@dataclass(frozen=True, slots=True, eq=False)
class Impacts(_FeatureRows):
    """Every pair of features that comes into contact in a step, as (k, 4) vertex indices.

    The weights and the features are as in Proximities. A result that abut 0.1.0 pickled has None.
    """

    vertex_face: NDArray[np.int32]
    vertex_face_times: Floats
    vertex_face_converged: NDArray[np.bool_]
    edge_edge: NDArray[np.int32]
    edge_edge_times: Floats
    edge_edge_converged: NDArray[np.bool_]
    vertex_face_weights: Floats | None = None
    edge_edge_weights: Floats | None = None

    @property
    def vertex_face_features(self) -> Names | None:
        weights = self.vertex_face_weights
        return None if weights is None else self._features("faces", self.vertex_face, weights)

    @property
    def edge_edge_features(self) -> Names | None:
        weights = self.edge_edge_weights
        return None if weights is None else self._features("edges", self.edge_edge, weights)


# Pickles hold the fields in order, so the constructor gives those that one lacks their defaults.
Impacts.__setstate__ = lambda self, state: Impacts.__init__(self, *state)  # type: ignore[attr-defined]


@dataclass(frozen=True, slots=True, eq=False)
class Proximities(_FeatureRows):
    """One row for each near pair of features, with fields as in FeatureImpact.

    The weighted sum of a row's vertices is `(distance + thickness) * normal`.
    """

    kinds: Names
    vertices: NDArray[np.int32]
    weights: Floats
    normals: Floats
    distances: Floats
    points: Floats

    def __len__(self) -> int:
        return len(self.distances)

    @property
    def features(self) -> Names:
        """(k, 2): "vertex", "edge", "face" or "rigid", for what holds each side's nearest point.

        The vertices that are in neither of the two have a weight of exactly 0.
        """
        return self._features("rows", self.vertices, self.weights)


@dataclass(frozen=True, slots=True, eq=False)
class BodyProximities(Proximities):
    """The same in a World. `bodies` (k, 2) are those of the first and the second feature."""

    bodies: NDArray[np.uint64]


@dataclass(frozen=True, slots=True, eq=False)
class BodyFeatureImpacts(BodyProximities):
    """Every impact of a step in a World. The other fields of a row are as at its time."""

    times: Floats
    converged: NDArray[np.bool_]


@dataclass(frozen=True, slots=True, eq=False)
class Regions(Result):
    """Pairs of boxes that a BudgetedQuery has yet to compare. What they hold is `gap` apart."""

    pose_a: Floats
    half_extents_a: Floats
    pose_b: Floats
    half_extents_b: Floats
    gap: Real


@dataclass(frozen=True, slots=True, eq=False)
class Polygons(Result):
    """Polygon `i` has `corners[starts[i] : starts[i + 1]]`, and is a piece of `triangles[i]`."""

    corners: Floats
    starts: NDArray[np.int64]
    triangles: NDArray[np.int32]


@dataclass(frozen=True, slots=True, eq=False)
class Backtrack(Result):
    """The `time` that a step reached, its `vertices`, and the `contacts` within epsilon there.

    `obstacles` (k, 2) says whose the two features of each contact are, with -1 for the body itself.
    """

    time: float
    vertices: Floats
    contacts: Proximities
    obstacles: NDArray[np.int32]
    converged: bool


@dataclass(frozen=True, slots=True, eq=False)
class RobotCollision(_MaybeHit):
    """A `link` that collides with either `other_link` or `body`.

    Links are indices into `link_names`, or -1 for none. A body's id is 0 for none.
    """

    link: Integer
    other_link: Integer
    body: Integer


@dataclass(frozen=True, slots=True, eq=False)
class RobotImpact(RobotCollision):
    """The first collision on a line in joint space. `time` is never late, and infinity for none.

    If `converged` is false, the search was cut short: the line is free until `time`, and unknown
    beyond.
    """

    time: Real
    converged: Flag


@dataclass(frozen=True, slots=True, eq=False)
class LinkDistances(Result):
    """What is nearest to each link: `point_b = point_a + distance * normal`.

    `distance` is (..., links), and `gradient` (..., links, joints) is its derivative by each joint.
    `point_a` is on the link, and `point_b` on `other_link` or on `body`. Where nothing is within
    the cut-off, the distance is infinity and the vectors are zero.
    """

    distance: Floats
    point_a: Floats
    point_b: Floats
    normal: Floats
    error_bound: Floats
    other_link: NDArray[np.int32]
    body: NDArray[np.uint64]
    gradient: Floats


@dataclass(frozen=True, slots=True, eq=False)
class RobotDistances(Result):
    """The distances from each link to the `world`, and to the robot's other links."""

    world: LinkDistances
    self: LinkDistances
