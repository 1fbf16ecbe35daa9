import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import results as _results
from .joints import Joint as _Joint

class _HasMatrix(Protocol):
    def as_matrix(self) -> Any: ...

class _HasDlpack(Protocol):
    def __dlpack_device__(self) -> Any: ...

class _ForeignMesh(Protocol):
    @property
    def vertices(self) -> Any: ...
    @property
    def faces(self) -> Any: ...

_Floats: TypeAlias = NDArray[np.float64]
_Indices: TypeAlias = NDArray[np.int32]
_Turn: TypeAlias = ArrayLike | _HasMatrix | _HasDlpack
_Body: TypeAlias = Shape | Placed | _ForeignMesh
_BodyState: TypeAlias = float | Mapping[int, ArrayLike]
_Path: TypeAlias = str | os.PathLike[str]
# One value, or an array of them for a batch.
_Flags: TypeAlias = bool | Any
_Reals: TypeAlias = float | Any

__version__: str

class Shape:
    def at(self, pose: _Turn) -> Placed: ...
    def moving(self, start: _Turn, end: _Turn) -> Moving: ...

class Placed:
    shape: Shape
    pose: _Floats
    def __init__(self, shape: Shape, pose: _Turn) -> None: ...
    def at(self, pose: _Turn) -> Placed: ...
    def moving(self, start: _Turn, end: _Turn) -> Moving: ...

class Moving:
    shape: Shape | Placed
    start: _Floats
    end: _Floats
    def __init__(self, shape: _Body, start: _Turn, end: _Turn) -> None: ...

class Point(Shape):
    position: _Floats
    def __init__(self, position: ArrayLike = ...) -> None: ...

class Line(Shape):
    origin: _Floats
    direction: _Floats
    def __init__(self, origin: ArrayLike = ..., direction: ArrayLike = ...) -> None: ...

class Ray(Shape):
    origin: _Floats
    direction: _Floats
    def __init__(self, origin: ArrayLike = ..., direction: ArrayLike = ...) -> None: ...

class Segment(Shape):
    start: _Floats
    end: _Floats
    def __init__(self, start: ArrayLike, end: ArrayLike) -> None: ...

class Plane(Shape):
    point: _Floats
    normal: _Floats
    def __init__(self, point: ArrayLike = ..., normal: ArrayLike = ...) -> None: ...

class HalfSpace(Shape):
    point: _Floats
    normal: _Floats
    def __init__(self, point: ArrayLike = ..., normal: ArrayLike = ...) -> None: ...

class Triangle(Shape):
    a: _Floats
    b: _Floats
    c: _Floats
    def __init__(self, a: ArrayLike, b: ArrayLike, c: ArrayLike) -> None: ...

class Tetrahedron(Shape):
    a: _Floats
    b: _Floats
    c: _Floats
    d: _Floats
    def __init__(self, a: ArrayLike, b: ArrayLike, c: ArrayLike, d: ArrayLike) -> None: ...

class Rectangle(Shape):
    half_extents: _Floats
    center: _Floats
    axes: _Floats
    def __init__(
        self, half_extents: ArrayLike, center: ArrayLike = ..., axes: _Turn | None = None
    ) -> None: ...

class Disk(Shape):
    radius: float
    center: _Floats
    axes: _Floats
    def __init__(
        self, radius: float, center: ArrayLike = ..., axes: _Turn | None = None
    ) -> None: ...
    @staticmethod
    def from_normal(center: ArrayLike, normal: ArrayLike, radius: float) -> Disk: ...

class Sphere(Shape):
    radius: float
    center: _Floats
    def __init__(self, radius: float, center: ArrayLike = ...) -> None: ...

class Capsule(Shape):
    radius: float
    start: _Floats
    end: _Floats
    def __init__(
        self,
        radius: float,
        half_height: float | None = None,
        *,
        start: ArrayLike | None = None,
        end: ArrayLike | None = None,
    ) -> None: ...
    @staticmethod
    def along_z(radius: float, half_height: float) -> Capsule: ...

class Aabb(Shape):
    min: _Floats
    max: _Floats
    def __init__(self, min: ArrayLike, max: ArrayLike) -> None: ...

class Box(Shape):
    half_extents: _Floats
    center: _Floats
    axes: _Floats
    def __init__(
        self, half_extents: ArrayLike, center: ArrayLike = ..., axes: _Turn | None = None
    ) -> None: ...
    @staticmethod
    def from_axes(
        center: ArrayLike, half_extents: ArrayLike, x: ArrayLike, y: ArrayLike, z: ArrayLike
    ) -> Box: ...
    @staticmethod
    def from_quaternion(center: ArrayLike, half_extents: ArrayLike, quaternion: _Turn) -> Box: ...

class Cylinder(Shape):
    radius: float
    half_height: float
    center: _Floats
    axes: _Floats
    def __init__(
        self, radius: float, half_height: float, center: ArrayLike = ..., axes: _Turn | None = None
    ) -> None: ...

class Cone(Shape):
    radius: float
    half_height: float
    center: _Floats
    axes: _Floats
    def __init__(
        self, radius: float, half_height: float, center: ArrayLike = ..., axes: _Turn | None = None
    ) -> None: ...

class Ellipsoid(Shape):
    radii: _Floats
    center: _Floats
    axes: _Floats
    def __init__(
        self, radii: ArrayLike, center: ArrayLike = ..., axes: _Turn | None = None
    ) -> None: ...

class ConvexHull(Shape):
    vertices: _Floats
    triangles: _Indices
    def __init__(self, vertices: ArrayLike | Mesh | _ForeignMesh) -> None: ...

class MinkowskiSum(Shape):
    a: Shape | Placed
    b: Shape | Placed
    def __init__(self, a: Shape | Placed, b: Shape | Placed) -> None: ...

class Mesh(Shape):
    vertices: _Floats
    triangles: _Indices
    solid: bool | None
    one_sided: bool
    is_closed: bool
    is_solid: bool
    memory: int
    volume: str
    def __init__(
        self,
        vertices: ArrayLike | _ForeignMesh,
        triangles: ArrayLike | None = None,
        solid: bool | None = None,
        *,
        one_sided: bool = False,
        volume: str = ...,
        threads: int | None = None,
    ) -> None: ...

class TetMesh(Shape):
    vertices: _Floats
    tetrahedra: _Indices
    solid: bool
    boundary: Mesh
    def __init__(
        self,
        vertices: ArrayLike,
        tetrahedra: ArrayLike,
        solid: bool | None = None,
        *,
        threads: int | None = None,
    ) -> None: ...

class HeightField(Shape):
    heights: _Floats
    spacing: tuple[float, float]
    holes: NDArray[np.bool_] | None
    memory: int
    def __init__(
        self,
        heights: ArrayLike,
        spacing: ArrayLike = ...,
        holes: ArrayLike | None = None,
        *,
        threads: int | None = None,
    ) -> None: ...
    def with_heights(self, heights: ArrayLike, row: int = 0, column: int = 0) -> HeightField: ...
    def with_holes(self, holes: ArrayLike, row: int = 0, column: int = 0) -> HeightField: ...

class PointCloud(Shape):
    points: _Floats
    radius: float
    dropped: int
    memory: int
    def __init__(
        self,
        points: ArrayLike,
        radius: float = 0.0,
        *,
        drop_nan: bool = False,
        threads: int | None = None,
    ) -> None: ...

class Voxels(Shape):
    cells: NDArray[np.int64]
    points: _Floats
    size: float
    memory: int
    def __init__(
        self, points: ArrayLike, size: float, *, drop_nan: bool = False, threads: int | None = None
    ) -> None: ...

class Deformable(Shape):
    vertices: _Floats
    triangles: _Indices
    tetrahedra: _Indices | None
    edges: _Indices | None
    particles: _Indices | None
    thickness: _Reals
    rest_vertices: _Floats | None
    solid: bool | None
    is_solid: bool
    refit: str
    volume: str
    def __init__(
        self,
        vertices: ArrayLike | Mesh | TetMesh | _ForeignMesh,
        triangles: ArrayLike | None = None,
        *,
        tetrahedra: ArrayLike | None = None,
        edges: ArrayLike | None = None,
        particles: ArrayLike | None = None,
        thickness: ArrayLike = 0.0,
        rest_vertices: ArrayLike | None = None,
        solid: bool | None = None,
        refit: str = ...,
        volume: str = ...,
        threads: int | None = None,
    ) -> None: ...
    def update(self, vertices: ArrayLike, *, threads: int | None = None) -> None: ...
    def proximities(
        self, margin: float, thickness: float = 0.0, *, threads: int | None = None
    ) -> _results.Proximities: ...
    def first_impact(
        self,
        next_vertices: ArrayLike,
        thickness: float = 0.0,
        *,
        skip_initial: bool = False,
        skip_separating: bool = False,
        threads: int | None = None,
    ) -> _results.FeatureImpact | None: ...
    def impacts(
        self,
        next_vertices: ArrayLike,
        thickness: float = 0.0,
        *,
        skip_initial: bool = False,
        skip_separating: bool = False,
        threads: int | None = None,
    ) -> _results.Impacts: ...
    def candidates(
        self,
        next_vertices: ArrayLike,
        margin: float,
        thickness: float = 0.0,
        *,
        threads: int | None = None,
    ) -> Candidates: ...
    def backtrack(
        self,
        step: Callable[[float], ArrayLike],
        time_step: float,
        epsilon: float,
        *,
        obstacles: Iterable[_Body] = ...,
        thickness: float = 0.0,
        threads: int | None = None,
    ) -> _results.Backtrack: ...

class Candidates:
    margin: float
    def __len__(self) -> int: ...
    def covers(self, state: ArrayLike, margin: float | None = None) -> bool: ...
    def proximities(
        self, state: ArrayLike, margin: float | None = None, *, threads: int | None = None
    ) -> _results.Proximities: ...
    def first_impact(
        self,
        end: ArrayLike = 1.0,
        *,
        start: ArrayLike = 0.0,
        skip_initial: bool = False,
        skip_separating: bool = False,
        threads: int | None = None,
    ) -> _results.FeatureImpact | None: ...
    def impacts(
        self,
        end: ArrayLike = 1.0,
        *,
        start: ArrayLike = 0.0,
        skip_initial: bool = False,
        skip_separating: bool = False,
        threads: int | None = None,
    ) -> _results.Impacts: ...

class Compound(Shape):
    children: tuple[Shape | Placed, ...]
    def __init__(self, children: Iterable[_Body]) -> None: ...

class Cache:
    def __init__(self) -> None: ...

def pose(position: ArrayLike = ..., quaternion: _Turn = ...) -> _Floats: ...
def at(shape: _Body, pose: _Turn) -> Placed: ...
def moving(shape: _Body, start: _Turn, end: _Turn) -> Moving: ...
def minkowski_sum(a: Shape | Placed, b: Shape | Placed) -> MinkowskiSum: ...
def load_points(
    path: _Path, radius: float = 0.0, *, drop_nan: bool = False, threads: int | None = None
) -> PointCloud: ...
def load_tet_mesh(
    path: _Path, solid: bool | None = None, *, threads: int | None = None
) -> TetMesh: ...
def load_mesh(
    path: _Path,
    solid: bool | None = None,
    *,
    one_sided: bool = False,
    volume: str = ...,
    threads: int | None = None,
) -> Mesh: ...

# Measures

def length(shape: Shape | Placed) -> _Reals: ...
def area(shape: Shape | Placed) -> _Reals: ...
def volume(shape: Shape | Placed | Kdop) -> _Reals: ...
def signed_volume(shape: Shape | Placed) -> _Reals: ...
def centroid(shape: Shape | Placed) -> _Floats: ...
def circumcenter(shape: Shape | Placed) -> _Floats: ...
def barycentric(tetrahedron: Tetrahedron, point: ArrayLike) -> _Floats: ...
def bounds(shape: _Body, *, threads: int | None = None) -> _Floats: ...
def support(shape: Shape | Placed, direction: ArrayLike) -> _Floats: ...
def intersection(a: Aabb, b: Aabb) -> Aabb | None: ...
def side(box: Aabb, axis: int) -> float: ...

# Pairs

def intersects(
    a: _Body,
    b: _Body,
    margin: float = 0.0,
    *,
    cache: Cache | None = None,
    front: Front | None = None,
    stats: QueryStats | None = None,
    threads: int | None = None,
    device: Literal["cpu", "cuda"] = "cpu",
    stream: Any = None,
) -> _Flags: ...
def distance(
    a: _Body,
    b: _Body,
    max_distance: float = ...,
    *,
    depth: bool = True,
    cache: Cache | None = None,
    front: Front | None = None,
    stats: QueryStats | None = None,
    threads: int | None = None,
    device: Literal["cpu", "cuda"] = "cpu",
    stream: Any = None,
) -> _results.Distance: ...
def contact(
    a: _Body,
    b: _Body,
    margin: float = 0.0,
    *,
    max_contacts: int = 8,
    cache: Cache | None = None,
    threads: int | None = None,
    device: Literal["cpu", "cuda"] = "cpu",
    stream: Any = None,
) -> _results.Manifold: ...
def cuda_available() -> bool: ...
def _cuda() -> Any: ...
def contacts(
    a: _Body,
    b: _Body,
    margin: float = 0.0,
    *,
    max_contacts: int = 8,
    reduce: bool = False,
    threads: int | None = None,
) -> _results.Contacts: ...
def intersecting_triangles(
    a: _Body,
    b: _Body,
    *,
    front: Front | None = None,
    stats: QueryStats | None = None,
    threads: int | None = None,
) -> NDArray[np.signedinteger[Any]]: ...
def vertex_face_impact(
    x: ArrayLike, thickness: float = 0.0, *, threads: int | None = None
) -> _results.FeatureImpact: ...
def edge_edge_impact(
    x: ArrayLike, thickness: float = 0.0, *, threads: int | None = None
) -> _results.FeatureImpact: ...
def self_intersections(
    mesh: _Body,
    *,
    skip_neighbors: bool = False,
    front: Front | None = None,
    stats: QueryStats | None = None,
    threads: int | None = None,
) -> _Indices: ...
def time_of_impact(
    a: _Body | Moving,
    b: _Body | Moving,
    margin: float = 0.0,
    *,
    skip_separating: bool = False,
    threads: int | None = None,
) -> _results.Impact | Any: ...
def degenerate_triangles(mesh: _Body) -> _Indices: ...

# Points, rays and lines

def raycast(
    shape: _Body,
    ray: Ray | Placed | ArrayLike,
    direction: ArrayLike | None = None,
    *,
    max_t: float = ...,
    threads: int | None = None,
) -> _results.RayHit: ...
def raycast_all(
    shape: _Body,
    ray: Ray | Placed | ArrayLike,
    direction: ArrayLike | None = None,
    *,
    max_t: float = ...,
    threads: int | None = None,
) -> _results.RayHits: ...
def closest_point(
    shape: _Body, point: ArrayLike, *, threads: int | None = None
) -> _results.SurfacePoint: ...
def signed_distance(shape: _Body, point: ArrayLike, *, threads: int | None = None) -> _Reals: ...
def contains(shape: _Body, point: ArrayLike, *, threads: int | None = None) -> _Flags: ...
def span_inside(
    line: Shape | Placed, shape: Shape | Placed, *, threads: int | None = None
) -> _results.Span: ...
def crossing(
    line: Shape | Placed, shape: Shape | Placed, *, threads: int | None = None
) -> _results.Crossing: ...

# Volumes, trees and coherence

class Kdop:
    min: _Floats
    max: _Floats
    directions: _Floats
    def __init__(self, min: ArrayLike, max: ArrayLike) -> None: ...

_AnyVolume: TypeAlias = Aabb | Sphere | Box | Kdop
_Volume = TypeVar("_Volume", Aabb, Sphere, Box, Kdop)

def fit(points: ArrayLike, volume: str = ...) -> _AnyVolume | Any: ...
def merge(a: _Volume, b: _Volume) -> _Volume: ...
def overlaps(a: _Volume, b: _Volume) -> bool: ...
def distance_bound(a: _Volume, b: _Volume) -> float: ...

class Bvh:
    volume: str
    def __init__(
        self,
        objects: Iterable[_AnyVolume] | ArrayLike,
        volume: str | None = None,
        *,
        threads: int | None = None,
    ) -> None: ...
    def __len__(self) -> int: ...
    def refitted(
        self, objects: Iterable[_AnyVolume] | ArrayLike, *, threads: int | None = None
    ) -> Bvh: ...
    def pairs(self, other: Bvh | None = None, pose: _Turn | None = None) -> _Indices: ...
    def overlapping(self, volume: _AnyVolume) -> _Indices: ...
    def raycast(
        self,
        ray: Ray | Placed | ArrayLike,
        direction: ArrayLike | None = None,
        *,
        max_t: float = ...,
        threads: int | None = None,
    ) -> NDArray[np.signedinteger[Any]]: ...

class BspTree:
    mesh: Mesh
    node_count: int
    def __init__(self, mesh: Mesh | _ForeignMesh) -> None: ...
    def contains(self, point: ArrayLike, *, threads: int | None = None) -> _Flags: ...
    def first_hit(
        self, start: ArrayLike, end: ArrayLike, *, threads: int | None = None
    ) -> _results.RayHit: ...
    def front_to_back(self, viewpoint: ArrayLike) -> _results.Polygons: ...

class Front:
    memory: int
    def __init__(self, max_bytes: int = ...) -> None: ...
    def clear(self) -> None: ...

class QueryStats:
    volume_tests: int
    triangle_tests: int
    def __init__(self, volume_tests: int = 0, triangle_tests: int = 0) -> None: ...

class BudgetedQuery:
    verdict: str
    is_done: bool
    lower_bound: float
    upper_bound: float
    nearest: _results.Distance
    def __init__(
        self,
        a: _Body,
        b: _Body,
        question: str = ...,
        *,
        priority: Callable[[_results.Regions], float] | None = None,
    ) -> None: ...
    def run(self, seconds: float = ..., tests: int | None = None) -> str: ...
    def pairs(self) -> _Indices: ...
    def regions(self) -> _results.Regions: ...

# Many bodies

_Ids: TypeAlias = NDArray[np.uint64]

class BroadPhase:
    def __init__(self) -> None: ...
    def __len__(self) -> int: ...
    def __contains__(self, id: object) -> bool: ...
    def add(self, boxes: Aabb | ArrayLike) -> int | Any: ...
    def move(
        self, ids: ArrayLike, boxes: Aabb | ArrayLike, *, threads: int | None = None
    ) -> None: ...
    def remove(self, ids: ArrayLike) -> None: ...
    def box(self, ids: ArrayLike) -> _Floats: ...
    def pairs(self, *, threads: int | None = None) -> _Indices: ...
    def overlapping(
        self, boxes: Aabb | ArrayLike, *, threads: int | None = None
    ) -> NDArray[np.signedinteger[Any]]: ...
    def raycast(
        self,
        ray: Ray | Placed | ArrayLike,
        direction: ArrayLike | None = None,
        *,
        max_t: float = ...,
        threads: int | None = None,
    ) -> _results.BoxHits: ...

class BodyCandidates:
    margin: float
    def __len__(self) -> int: ...
    def covers(self, state: _BodyState, margin: float | None = None) -> bool: ...
    def proximities(
        self, state: _BodyState, margin: float | None = None, *, threads: int | None = None
    ) -> _results.BodyProximities: ...
    def first_impact(
        self,
        end: _BodyState = 1.0,
        *,
        start: _BodyState = 0.0,
        skip_initial: bool = False,
        skip_separating: bool = False,
        threads: int | None = None,
    ) -> _results.BodyFeatureImpact | None: ...
    def impacts(
        self,
        end: _BodyState = 1.0,
        *,
        start: _BodyState = 0.0,
        skip_initial: bool = False,
        skip_separating: bool = False,
        threads: int | None = None,
    ) -> _results.BodyFeatureImpacts: ...

class World:
    margin: float
    max_contacts: int
    reduce: bool
    reuse_distance: float
    def __init__(
        self,
        margin: float = 0.0,
        *,
        max_contacts: int = 8,
        reduce: bool = False,
        reuse_distance: float = 0.0,
    ) -> None: ...
    def __len__(self) -> int: ...
    def __contains__(self, id: object) -> bool: ...
    def add(
        self,
        shape: _Body,
        pose: _Turn | None = None,
        *,
        layer: ArrayLike = 1,
        mask: ArrayLike = ...,
        is_static: ArrayLike = False,
        user_data: ArrayLike = 0,
    ) -> int | Any: ...
    def remove(self, ids: ArrayLike) -> None: ...
    def move(self, ids: ArrayLike, poses: _Turn, *, threads: int | None = None) -> None: ...
    def replace(
        self,
        ids: ArrayLike,
        *,
        shape: _Body | None = None,
        layer: ArrayLike | None = None,
        mask: ArrayLike | None = None,
        is_static: ArrayLike | None = None,
        user_data: ArrayLike | None = None,
    ) -> None: ...
    def deform(self, id: int, vertices: ArrayLike, *, threads: int | None = None) -> None: ...
    def proximities(
        self,
        margin: float,
        thickness: float = 0.0,
        *,
        mask: int = ...,
        ignore: ArrayLike | None = None,
        threads: int | None = None,
    ) -> _results.BodyProximities: ...
    def first_impact(
        self,
        step: Mapping[int, _Turn],
        thickness: float = 0.0,
        *,
        skip_initial: bool = False,
        skip_separating: bool = False,
        mask: int = ...,
        ignore: ArrayLike | None = None,
        threads: int | None = None,
    ) -> _results.BodyFeatureImpact | None: ...
    def impacts(
        self,
        step: Mapping[int, _Turn],
        thickness: float = 0.0,
        *,
        skip_initial: bool = False,
        skip_separating: bool = False,
        mask: int = ...,
        ignore: ArrayLike | None = None,
        threads: int | None = None,
    ) -> _results.BodyFeatureImpacts: ...
    def candidates(
        self,
        step: Mapping[int, _Turn],
        margin: float,
        thickness: float = 0.0,
        *,
        mask: int = ...,
        ignore: ArrayLike | None = None,
        threads: int | None = None,
    ) -> BodyCandidates: ...
    def ids(self) -> _Ids: ...
    def body(self, ids: ArrayLike) -> _results.Body: ...
    def shape(self, id: int) -> Shape | Placed: ...
    def exclude(self, a: ArrayLike, b: ArrayLike) -> None: ...
    def include(self, a: ArrayLike, b: ArrayLike) -> None: ...
    def is_excluded(self, a: ArrayLike, b: ArrayLike) -> _Flags: ...
    def update(self, *, threads: int | None = None) -> None: ...
    def contacts(self) -> _results.BodyContacts: ...
    def began(self) -> _Ids: ...
    def persisted(self) -> _Ids: ...
    def ended(self) -> _Ids: ...
    def any_collision(
        self,
        ids: ArrayLike | None = None,
        poses: _Turn | None = None,
        *,
        margin: float = 0.0,
        mask: int = ...,
        ignore: ArrayLike | None = None,
        threads: int | None = None,
    ) -> _results.Collision: ...
    def colliding_pairs(
        self,
        margin: float = 0.0,
        *,
        mask: int = ...,
        ignore: ArrayLike | None = None,
        threads: int | None = None,
    ) -> _Ids: ...
    def closest_pair(
        self,
        ids: ArrayLike | None = None,
        poses: _Turn | None = None,
        *,
        max_distance: float = ...,
        depth: bool = True,
        mask: int = ...,
        ignore: ArrayLike | None = None,
        threads: int | None = None,
    ) -> _results.BodyPairDistance: ...
    def overlapping(
        self,
        shape: _Body,
        margin: float = 0.0,
        *,
        mask: int = ...,
        ignore: ArrayLike | None = None,
        threads: int | None = None,
    ) -> _Ids: ...
    def closest_body(
        self,
        shape: _Body,
        max_distance: float = ...,
        *,
        depth: bool = True,
        mask: int = ...,
        ignore: ArrayLike | None = None,
        threads: int | None = None,
    ) -> _results.BodyDistance: ...
    def cast(
        self,
        shape: _Body | Moving,
        margin: float = 0.0,
        *,
        skip_separating: bool = False,
        mask: int = ...,
        ignore: ArrayLike | None = None,
        threads: int | None = None,
    ) -> _results.BodyImpact | Any: ...
    def cast_all(
        self,
        shape: _Body | Moving,
        margin: float = 0.0,
        *,
        skip_separating: bool = False,
        mask: int = ...,
        ignore: ArrayLike | None = None,
        threads: int | None = None,
    ) -> _results.BodyImpacts: ...
    def raycast(
        self,
        ray: Ray | Placed | ArrayLike,
        direction: ArrayLike | None = None,
        *,
        max_t: float = ...,
        mask: int = ...,
        ignore: ArrayLike | None = None,
        threads: int | None = None,
    ) -> _results.BodyRayHit: ...
    def raycast_all(
        self,
        ray: Ray | Placed | ArrayLike,
        direction: ArrayLike | None = None,
        *,
        max_t: float = ...,
        mask: int = ...,
        ignore: ArrayLike | None = None,
        threads: int | None = None,
    ) -> _results.BodyRayHits: ...

# For the modules of this package

def _load_parts(
    path: _Path, solid: bool | None, groups: bool, deflection: float | None, threads: int | None
) -> list[Any]: ...
def _load_assembly(
    paths: Sequence[_Path],
    solid: bool | None,
    groups: bool,
    deflection: float | None,
    threads: int | None,
) -> list[Any]: ...
def _shape_from_json(text: str, folder: _Path) -> Shape | Placed: ...
def _check(
    parts: Iterable[Any],
    clearance: float,
    touch: float | None,
    each_part: bool,
    ignore: set[tuple[int, int]],
    against: Iterable[Any] | None,
    threads: int | None,
) -> tuple[Any, ...]: ...
def _triangle_contacts(a: Placed, b: Placed) -> tuple[Any, Any, Any, Any]: ...
def _overlap_distance(a: Placed, b: Placed) -> _results.Distance: ...
def _put(world: World, id: int, placed: Placed) -> None: ...
def _colliding_between(a: World, b: World, any: bool) -> list[tuple[int, int]]: ...
def _closest_between(a: World, b: World) -> tuple[int, int, _results.Distance]: ...
def _read_text(path: _Path) -> bytes: ...
def _findings_csv(parts: Iterable[Any], report: Any) -> str: ...
def _overlap(a: Any, b: Any, touch: float | None) -> tuple[Any, ...]: ...
def _split_parts(parts: Iterable[Any], threads: int | None) -> list[Any]: ...
def _show(
    shapes: Iterable[tuple[str, Any]],
    world: World | None,
    robot: Robot | None,
    q: ArrayLike | None,
    names: dict[int, str],
    contacts: Iterable[Any] | None,
    margin: float | None,
    title: str,
    threads: int | None,
) -> str: ...
def _write_text(path: _Path, text: str) -> None: ...
def _run_command(words: Sequence[str]) -> int: ...

class Robot:
    links: dict[str, tuple[Shape | Placed, ...]]
    joints: tuple[_Joint, ...]
    excluded: list[tuple[str, str]]
    base: _Floats
    link_names: list[str]
    joint_names: list[str]
    limits: _Floats
    def __init__(
        self,
        links: dict[str, _Body | Sequence[_Body] | None],
        joints: Iterable[_Joint] = (),
        *,
        excluded: Sequence[tuple[str, str]] | None = None,
        base: _Turn | None = None,
        threads: int | None = None,
    ) -> None: ...
    def at(self, pose: _Turn) -> Robot: ...
    def attached(
        self, name: str, shape: _Body, link: str, touching: Sequence[str] = ()
    ) -> Robot: ...
    def link_poses(self, q: ArrayLike, *, threads: int | None = None) -> _Floats: ...
    def any_collision(
        self,
        q: ArrayLike,
        world: World | None = None,
        margin: float = 0.0,
        self_margin: float = 0.0,
        *,
        mask: int = ...,
        link_masks: Mapping[str, int] | None = None,
        ignore: ArrayLike | None = None,
        threads: int | None = None,
    ) -> _results.RobotCollision: ...
    def distances(
        self,
        q: ArrayLike,
        world: World | None = None,
        max_distance: float = ...,
        *,
        depth: bool = True,
        each_link: bool = True,
        mask: int = ...,
        link_masks: Mapping[str, int] | None = None,
        ignore: ArrayLike | None = None,
        threads: int | None = None,
    ) -> _results.RobotDistances: ...
    def time_of_impact(
        self,
        q0: ArrayLike,
        q1: ArrayLike,
        world: World | None = None,
        margin: float = 0.0,
        self_margin: float = 0.0,
        *,
        mask: int = ...,
        link_masks: Mapping[str, int] | None = None,
        ignore: ArrayLike | None = None,
        threads: int | None = None,
    ) -> _results.RobotImpact | None: ...
    def contains(
        self, q: ArrayLike, points: ArrayLike, margin: float = 0.0, *, threads: int | None = None
    ) -> _Flags: ...

def load_robot(
    urdf: _Path,
    srdf: _Path | None = None,
    packages: _Path | Sequence[_Path] = (),
    *,
    threads: int | None = None,
) -> Robot: ...
