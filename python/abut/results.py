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
    """The base of the results of queries, which are frozen dataclasses."""

    __slots__ = ()

    def compute(self: _Self, **options: Any) -> _Self:
        """A copy of a result of Dask arrays, with all its fields computed in one pass."""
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

    `distance` is at most 0 in overlap, and within `error_bound` of the true one. Beyond
    `max_distance` it is infinity, and the vectors are zero. `point_a` and `point_b` are the witness
    points, and `normal` is a unit vector from the first shape to the second.

    `triangle_a` and `triangle_b` are the triangles that the points lie on, and `child_a` and
    `child_b` the children, cells or cloud points. Each is -1 where there is none to name.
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
    """Where two convex shapes touch, with a unit `normal` from the first to the second.

    `positions` (8, 3), `penetrations` (8,) and `ids` (8,) are zero beyond the first `count`.
    Positions lie on the second shape, and penetrations are negative in overlap. An id stays the
    same while the same features touch.

    `triangle_a`, `triangle_b`, `child_a` and `child_b` name the pieces in contact, or are -1.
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
    """The result of `contacts`: the fields of `Manifold`, with one row for each manifold.

    `row` is the index of each manifold's pair in the flattened batch.
    """

    row: NDArray[np.int64]


@dataclass(frozen=True, slots=True, eq=False)
class SurfacePoint(Result):
    """The nearest `point` of a surface. The query point is at `point + distance * normal`.

    `distance` is never negative. `triangle` and `child` name what the point lies on, or are -1.
    """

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
    """Where a ray meets a surface: at `origin + t * direction`.

    The unit `normal` faces the ray. `triangle` and `child` name what was hit, or are -1. For a
    miss, `hit` is false and `t` is infinite.
    """

    t: Real
    normal: Floats
    triangle: Integer
    child: Integer


@dataclass(frozen=True, slots=True, eq=False)
class RayHits(_Rows, RayHit):
    """The result of `raycast_all`: the fields of `RayHit`, with one row for each crossing.

    Each ray's are nearest first. `row` is the ray's index in the flattened batch.
    """

    row: NDArray[np.int64]


@dataclass(frozen=True, slots=True, eq=False)
class Span(_MaybeHit):
    """The part of a line, ray or segment that is in a shape, if `hit` is true.

    It runs from `enter` to `exit`, in the line's own parameter.
    """

    enter: Real
    exit: Real


@dataclass(frozen=True, slots=True, eq=False)
class Crossing(_MaybeHit):
    """Where a line, ray or segment passes through a flat shape, if `hit` is true.

    `t` is the line's own parameter at `point`.
    """

    t: Real
    point: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Impact(_MaybeHit):
    """The first contact in a motion, at a `time` from 0 to 1 that is never late.

    `point` lies on the second shape, and `normal` goes from the first to the second. `triangle_a`,
    `triangle_b`, `child_a` and `child_b` name the pieces that make contact, or are -1.

    Where `converged` is false, the search was cut short: the motion is free until `time`, and
    unknown beyond. A miss in a batch has a false `hit` and an infinite `time`.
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
    """The boxes of a BroadPhase that rays reach, with one row for each, nearest first.

    The ray enters the box `id` at `origin + t * direction`; `t` is 0 if it starts inside. `row` is
    the ray's index in the flattened batch.
    """

    id: NDArray[np.int32]
    t: Floats
    row: NDArray[np.int64]


@dataclass(frozen=True, slots=True, eq=False)
class Body(Result):
    """What a World holds of a body, other than its shape. The fields are as in `World.add`."""

    pose: Floats
    layer: Integer
    mask: Integer
    is_static: Flag
    user_data: Integer


@dataclass(frozen=True, slots=True, eq=False)
class BodyContacts(Manifold):
    """The result of `World.contacts`: the fields of `Manifold`, with one row for each manifold.

    `a` and `b` are the ids of its bodies, and its normal points from `a` to `b`. A pair that
    touches and has no manifold, such as a line and a box, has a row with `count` 0.
    """

    a: NDArray[np.uint64]
    b: NDArray[np.uint64]

    def __len__(self) -> int:
        return len(self.a)

    def __bool__(self) -> bool:
        return len(self) > 0


@dataclass(frozen=True, slots=True, eq=False)
class Collision(_MaybeHit):
    """The result of `World.any_collision`: the ids `a` and `b` of two bodies that collide.

    If there are none, `hit` is false and the ids are 0.
    """

    a: Integer
    b: Integer


@dataclass(frozen=True, slots=True, eq=False)
class BodyPairDistance(Distance):
    """The `Distance` from the body `a` to the body `b`. The ids are 0 if none were found."""

    a: Integer
    b: Integer


@dataclass(frozen=True, slots=True, eq=False)
class BodyDistance(Distance):
    """The `Distance` from a shape to a `body`, whose id is 0 if none was found."""

    body: Integer


@dataclass(frozen=True, slots=True, eq=False)
class BodyImpact(Impact):
    """The first `Impact` of a moving shape with a `body`, whose id is 0 for a miss."""

    body: Integer


@dataclass(frozen=True, slots=True, eq=False)
class BodyImpacts(_Rows, BodyImpact):
    """The result of `World.cast_all`: the fields of `BodyImpact`, with a row for each body hit.

    Each motion's are earliest first. `row` is the motion's index in the flattened batch.
    """

    row: NDArray[np.int64]


@dataclass(frozen=True, slots=True, eq=False)
class BodyRayHit(RayHit):
    """The `RayHit` of a ray on a `body`, whose id is 0 for a miss."""

    body: Integer


@dataclass(frozen=True, slots=True, eq=False)
class BodyRayHits(_Rows, BodyRayHit):
    """The result of `World.raycast_all`: the fields of `BodyRayHit`, with a row for each crossing.

    Each ray's are nearest first. `row` is the ray's index in the flattened batch.
    """

    row: NDArray[np.int64]


@dataclass(frozen=True, slots=True, eq=False)
class FeatureImpact(_MaybeHit):
    """The first contact of two features in a step, at a `time` from 0 to 1 that is never late.

    `kind` is the pair that was tested: "vertex_face", "edge_edge", or "rigid" against a rigid
    shape. `vertices` (4,) are those of the first feature and then of the second, with -1 for the
    rest. The barycentric `weights` of the first add up to -1, and those of the second to 1.
    `normal` goes from the first to the second, and `point` lies on the second.

    Where `converged` is false, the search was cut short: the step is free until `time`, and unknown
    beyond. A miss in a batch has a false `hit` and an infinite `time`.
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
        """What the contact lies on, for each side: "vertex", "edge", "face" or "rigid".

        The shape is (..., 2). A pair of the `kind` "vertex_face" may touch at an edge of the face.
        """
        return nearest_features(self.vertices, self.weights)


@dataclass(frozen=True, slots=True, eq=False)
class BodyFeatureImpact(FeatureImpact):
    """A `FeatureImpact` in a World: the first feature is of the body `a`, the second of `b`."""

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
    """Every pair of a deformable's features that comes into contact in a step.

    `vertex_face` (k, 4) has a vertex and a face's three in each row, and `edge_edge` (k, 4) the
    ends of two edges. Each kind has its own arrays of times, `converged` flags and weights, which
    are as in `FeatureImpact`. In a result that abut 0.1.0 pickled, the weights and features are
    None.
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
        """What each vertex–face impact lies on: (k, 2) of "vertex", "edge" or "face"."""
        weights = self.vertex_face_weights
        return None if weights is None else self._features("faces", self.vertex_face, weights)

    @property
    def edge_edge_features(self) -> Names | None:
        """What each edge–edge impact lies on: (k, 2) of "vertex" or "edge"."""
        weights = self.edge_edge_weights
        return None if weights is None else self._features("edges", self.edge_edge, weights)


# Pickles hold the fields in order, so the constructor gives those that one lacks their defaults.
Impacts.__setstate__ = lambda self, state: Impacts.__init__(self, *state)  # type: ignore[attr-defined]


@dataclass(frozen=True, slots=True, eq=False)
class Proximities(_FeatureRows):
    """The pairs of features that are near each other, with one row for each.

    `kinds`, `vertices`, `weights`, `normals` and `points` are as in `FeatureImpact`. `distances`
    are less each pair's thickness, so they are negative where that overlaps. The weighted sum of a
    row's vertices is `(distance + thickness) * normal`; for the kind "rigid", add its point to that
    sum.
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
        """What holds each side's nearest point: (k, 2) of "vertex", "edge", "face" or "rigid".

        `kinds` names the pair that was tested, and this says where it is nearest. The vertices that
        are in neither feature have a weight of exactly 0.
        """
        return self._features("rows", self.vertices, self.weights)


@dataclass(frozen=True, slots=True, eq=False)
class BodyProximities(Proximities):
    """The `Proximities` among the bodies of a World.

    `bodies` (k, 2) are the ids of the first and the second feature's bodies. A vertex's index is
    within its own body.
    """

    bodies: NDArray[np.uint64]


@dataclass(frozen=True, slots=True, eq=False)
class BodyFeatureImpacts(BodyProximities):
    """Every impact of a step in a World, with one row for each.

    `times` are from 0 to 1 and never late, and the fields of `BodyProximities` are as at those
    times. Where `converged` is false, the pair is free until its time, and unknown beyond.
    """

    times: Floats
    converged: NDArray[np.bool_]


@dataclass(frozen=True, slots=True, eq=False)
class Regions(Result):
    """The pairs of oriented boxes that a BudgetedQuery has yet to compare.

    Each box is a 4×4 pose and half extents, around a part of the first body or of the second. What
    the two hold is at least `gap` apart, which is negative where the boxes overlap.
    """

    pose_a: Floats
    half_extents_a: Floats
    pose_b: Floats
    half_extents_b: Floats
    gap: Real


@dataclass(frozen=True, slots=True, eq=False)
class Polygons(Result):
    """The convex polygons of a BspTree, as `front_to_back` orders them.

    Polygon `i` has `corners[starts[i] : starts[i + 1]]`, and is a piece of the mesh's triangle
    `triangles[i]`.
    """

    corners: Floats
    starts: NDArray[np.int64]
    triangles: NDArray[np.int32]


@dataclass(frozen=True, slots=True, eq=False)
class Backtrack(Result):
    """The `time` that a step reached, its `vertices`, and the `contacts` within `epsilon` there.

    `obstacles` (k, 2) has the index of the obstacle that each contact's first and second feature
    belong to, or -1 for the body itself. `converged` is false if the step had to stop short with a
    gap above `epsilon`, as a step function that jumps can cause.
    """

    time: float
    vertices: Floats
    contacts: Proximities
    obstacles: NDArray[np.int32]
    converged: bool


@dataclass(frozen=True, slots=True, eq=False)
class RobotCollision(_MaybeHit):
    """A `link` that collides with either `other_link` or `body`, if `hit` is true.

    Links are indices into `Robot.link_names`, or -1 for none. A body's id is 0 for none.
    """

    link: Integer
    other_link: Integer
    body: Integer


@dataclass(frozen=True, slots=True, eq=False)
class RobotImpact(RobotCollision):
    """The first `RobotCollision` on a line in joint space, at a `time` from 0 to 1.

    `time` is never late, and is infinity for a free line. If `converged` is false, the search was
    cut short: the line is free until `time`, and unknown beyond.
    """

    time: Real
    converged: Flag


@dataclass(frozen=True, slots=True, eq=False)
class LinkDistances(Result):
    """What is nearest to each link: `point_b = point_a + distance * normal`.

    `distance` is (..., links), negative in overlap, and within `error_bound` of the true one.
    `gradient` (..., links, joints) is its derivative by each joint. `point_a` is on the link, and
    `point_b` on `other_link` or on `body`. Where nothing is within `max_distance`, the distance is
    infinity and the vectors are zero.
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
    """The distances from each link to the `world`, and in `self` to the robot's other links."""

    world: LinkDistances
    self: LinkDistances
