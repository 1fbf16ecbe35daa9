"""trimesh's collision manager, on abut. Import it from here in place of `trimesh.collision`.

>>> from abut.trimesh import CollisionManager
>>> corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
>>> sheet = abut.Mesh(corners, [[0, 1, 2]])
>>> manager = CollisionManager()
>>> _ = manager.add_object("floor", sheet)
>>> manager.min_distance_single(sheet, abut.pose([0, 0, 2]), return_name=True)
(2.0, 'floor')
"""

import itertools
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._fields import FORMAT_VERSION, require_version
from .results import Distance

__all__ = ["CollisionManager", "ContactData", "DistanceData", "scene_to_collision"]

_Floats = NDArray[np.float64]
_Names = tuple[Any, Any]
# The name that trimesh gives the mesh of a `*_single` query.
_EXTERNAL = "__external"


def _side(names: _Names, name: Hashable) -> int:
    return {names[0]: 0, names[1]: 1}[name]


class ContactData:
    """One contact between two objects of a `CollisionManager`.

    It has a `point`, a penetration `depth`, and a `normal` from the first object to the second.
    """

    __slots__ = ("_face_a", "_face_b", "_names", "depth", "normal", "point")

    def __init__(
        self, names: _Names, face_a: int, face_b: int, point: _Floats, normal: _Floats, depth: float
    ) -> None:
        self._names = names
        self._face_a = face_a
        self._face_b = face_b
        self.point = point
        self.normal = normal
        self.depth = depth

    @property
    def names(self) -> set[Any]:
        """The set of the two objects' names."""
        return set(self._names)

    def index(self, name: Hashable) -> int:
        """The index of the named object's face in contact, or -1 where it counts as one solid."""
        return (self._face_a, self._face_b)[_side(self._names, name)]


class DistanceData:
    """Where two objects of a `CollisionManager` are nearest."""

    __slots__ = ("_gap", "_names")

    def __init__(self, names: _Names, gap: Distance) -> None:
        self._names = names
        self._gap = gap

    @property
    def names(self) -> set[Any]:
        """The set of the two objects' names."""
        return set(self._names)

    @property
    def distance(self) -> float:
        """The distance between the objects, which is at most 0 where they overlap."""
        return float(self._gap.distance)

    def index(self, name: Hashable) -> int:
        """The face of the named object that its point is on, or -1 if that is inside it."""
        return int((self._gap.triangle_a, self._gap.triangle_b)[_side(self._names, name)])

    def point(self, name: Hashable) -> _Floats:
        """The witness point on the named object, in the world's frame."""
        return (self._gap.point_a, self._gap.point_b)[_side(self._names, name)]


class _Object(NamedTuple):
    name: Any
    mesh: _core.Mesh
    placed: _core.Placed


_Pair = tuple[_Object, _Object]


def _place(name: Hashable, mesh: Any, transform: ArrayLike | None) -> _Object:
    if not isinstance(mesh, _core.Mesh):
        if not hasattr(mesh, "faces"):
            raise TypeError(f"mesh is a {type(mesh).__name__}, and must have vertices and faces")
        mesh = _core.Mesh(mesh.vertices, mesh.faces)
    matrix = np.eye(4) if transform is None else np.asarray(transform, dtype=np.float64)
    if matrix.shape != (4, 4):
        raise ValueError("transform must be (4,4)!")
    try:
        return _Object(name, mesh, mesh.at(matrix))
    except ValueError:
        if not np.isfinite(matrix).all() or not np.allclose(matrix[3], [0, 0, 0, 1]):
            raise
    # It scales, shears or mirrors, as a node of a scene may. So the vertices take that part of it.
    triangles = mesh.triangles[:, ::-1] if np.linalg.det(matrix) < 0 else mesh.triangles
    shaped = _core.Mesh(mesh.vertices @ matrix[:3, :3].T, triangles)
    return _Object(name, mesh, shaped.at(_core.pose(matrix[:3, 3])))


def _sorted(a: _Object, b: _Object) -> _Pair:
    return (b, a) if b.name < a.name else (a, b)


def _both(a: _Object, b: _Object) -> _Names:
    return a.name, b.name


def _contacts(pairs: Iterable[_Pair]) -> list[ContactData]:
    found: list[ContactData] = []
    for a, b in pairs:
        faces, points, normals, depths = _core._triangle_contacts(a.placed, b.placed)
        names = itertools.repeat(_both(a, b))
        found += map(ContactData, names, *faces.T.tolist(), points, normals, depths.tolist())
    return found


def _collisions(pairs: Sequence[_Pair], names: set[Any] | None, return_data: bool) -> Any:
    if names is None:
        return (bool(pairs), _contacts(pairs)) if return_data else bool(pairs)
    return (bool(pairs), names, _contacts(pairs)) if return_data else (bool(pairs), names)


def _nearest(gap: Distance, names: _Names, shown: Any, return_name: bool, return_data: bool) -> Any:
    distance = float(gap.distance)
    if return_data:
        data = DistanceData(names, gap)
        return (distance, shown, data) if return_name else (distance, data)
    return (distance, shown) if return_name else distance


def _overlap(a: _Object, b: _Object) -> tuple[Distance, _Names]:
    return _core._overlap_distance(a.placed, b.placed), _both(a, b)


class CollisionManager:
    """Named meshes, each at a pose, and the collisions and distances among them.

    A mesh is anything with `vertices` and `faces`, or an `abut.Mesh`, which is built only once. A
    transform is a 4×4 matrix. Each query returns its answer alone, or a tuple of that and then the
    names and the data that were asked for.
    """

    def __init__(self) -> None:
        self._world = _core.World()
        self._ids: dict[Hashable, int] = {}
        self._objects: dict[int, _Object] = {}

    def __getstate__(self) -> tuple[int, list[tuple[Any, ...]]]:
        return FORMAT_VERSION, [tuple(each) for each in self._objects.values()]

    def __setstate__(self, state: tuple[int, list[tuple[Any, ...]]]) -> None:
        require_version(state[0], CollisionManager)
        CollisionManager.__init__(self)
        for fields in state[1]:
            self._add(_Object(*fields))

    def add_object(
        self, name: Hashable, mesh: Any, transform: ArrayLike | None = None
    ) -> _core.Placed:
        """Adds a copy of `mesh` in place of any object of that name, and returns its shape."""
        added = _place(name, mesh, transform)
        if name in self._ids:
            self.remove_object(name)
        self._add(added)
        return added.placed

    def remove_object(self, name: Hashable) -> None:
        """Removes the named object. Raises ValueError if there is none."""
        body = self._id_of(name)
        self._world.remove(body)
        del self._ids[name], self._objects[body]

    def set_transform(self, name: Hashable, transform: ArrayLike) -> None:
        """Replaces the named object's 4×4 transform, which may also scale, shear or mirror."""
        body = self._id_of(name)
        moved = _place(name, self._objects[body].mesh, transform)
        _core._put(self._world, body, moved.placed)
        self._objects[body] = moved

    def in_collision_single(
        self,
        mesh: Any,
        transform: ArrayLike | None = None,
        return_names: bool = False,
        return_data: bool = False,
    ) -> Any:
        """Whether `mesh`, placed by `transform`, meets any object.

        `return_names` adds the set of those objects' names, and `return_data` a list of
        `ContactData`.
        """
        external = _place(_EXTERNAL, mesh, transform)
        ids = self._world.overlapping(external.placed).tolist()
        pairs = [(self._objects[body], external) for body in ids]
        return _collisions(pairs, {a.name for a, _ in pairs} if return_names else None, return_data)

    def in_collision_internal(self, return_names: bool = False, return_data: bool = False) -> Any:
        """Whether any two objects meet.

        `return_names` adds the set of their sorted pairs of names, and `return_data` a list of
        `ContactData`.
        """
        if not (return_names or return_data):
            return bool(self._world.any_collision().hit)
        objects = self._objects
        pairs = [(objects[a], objects[b]) for a, b in self._world.colliding_pairs().tolist()]
        if not return_names:
            return _collisions(pairs, None, return_data)
        pairs = [_sorted(a, b) for a, b in pairs]
        return _collisions(pairs, {_both(a, b) for a, b in pairs}, return_data)

    def in_collision_other(
        self,
        other_manager: "CollisionManager",
        return_names: bool = False,
        return_data: bool = False,
    ) -> Any:
        """Whether any object of this manager meets one of the other.

        `return_names` adds the set of their pairs of names, with this manager's first, and
        `return_data` a list of `ContactData`.
        """
        if other_manager is self:
            return self.in_collision_internal(return_names, return_data)
        if not (return_names or return_data):
            return bool(_core._colliding_between(self._world, other_manager._world, True))
        ids = _core._colliding_between(self._world, other_manager._world, False)
        pairs = [(self._objects[a], other_manager._objects[b]) for a, b in ids]
        names = {_both(a, b) for a, b in pairs} if return_names else None
        return _collisions(pairs, names, return_data)

    def min_distance_single(
        self,
        mesh: Any,
        transform: ArrayLike | None = None,
        return_name: bool = False,
        return_data: bool = False,
    ) -> Any:
        """The distance from `mesh`, placed by `transform`, to the nearest object.

        `return_name` adds that object's name, and `return_data` a `DistanceData`. Where objects
        overlap, the distance is that of some such pair: 0, or minus the depth if both are convex.
        With nothing to measure to, it is infinity.
        """
        gap, names = self._nearest_to(_place(_EXTERNAL, mesh, transform), None)
        return _nearest(gap, names, names[1], return_name, return_data)

    def min_distance_internal(
        self, name: Hashable | None = None, return_names: bool = False, return_data: bool = False
    ) -> Any:
        """The least distance between two objects, of which one is `name` if that is given.

        `return_names` adds their sorted pair of names, and `return_data` a `DistanceData`. Overlaps
        are as in `min_distance_single`.
        """
        if name is not None:
            body = self._id_of(name)
            gap, names = self._nearest_to(self._objects[body], body)
        elif (first := self._world.any_collision()).hit:
            gap, names = _overlap(self._objects[int(first.a)], self._objects[int(first.b)])
        else:
            gap = closest = self._world.closest_pair(depth=False)
            names = self._name_of(closest.a), self._name_of(closest.b)
        shown = tuple(sorted(names)) if return_names and None not in names else names
        return _nearest(gap, names, shown, return_names, return_data)

    def min_distance_other(
        self,
        other_manager: "CollisionManager",
        return_names: bool = False,
        return_data: bool = False,
    ) -> Any:
        """The least distance between an object of this manager and one of the other.

        `return_names` adds their pair of names, with this manager's first, and `return_data` a
        `DistanceData`. Overlaps are as in `min_distance_single`.
        """
        if other_manager is self:
            return self.min_distance_internal(None, return_names, return_data)
        if pairs := _core._colliding_between(self._world, other_manager._world, True):
            gap, names = _overlap(self._objects[pairs[0][0]], other_manager._objects[pairs[0][1]])
        else:
            a, b, gap = _core._closest_between(self._world, other_manager._world)
            names = self._name_of(a), other_manager._name_of(b)
        return _nearest(gap, names, names, return_names, return_data)

    def _add(self, added: _Object) -> None:
        body = int(self._world.add(added.placed))
        self._ids[added.name] = body
        self._objects[body] = added

    def _id_of(self, name: Hashable) -> int:
        if name not in self._ids:
            raise ValueError(f"{name} not in collision manager!")
        return self._ids[name]

    def _name_of(self, body: Any) -> Any:
        return self._objects[int(body)].name if body else None

    def _nearest_to(self, own: _Object, ignore: int | None) -> tuple[Distance, _Names]:
        if ids := self._world.overlapping(own.placed, ignore=ignore).tolist():
            return _overlap(own, self._objects[ids[0]])
        closest = self._world.closest_body(own.placed, depth=False, ignore=ignore)
        return closest, (own.name, self._name_of(closest.body))


def scene_to_collision(scene: Any) -> tuple[CollisionManager, dict[Any, _core.Placed]]:
    """A manager with an object for each node of a `trimesh.Scene`, and their shapes by name."""
    manager = CollisionManager()
    built: dict[str, _core.Mesh] = {}
    shapes = {}
    for node in scene.graph.nodes_geometry:
        transform, geometry = scene.graph[node]
        if geometry not in built:
            built[geometry] = _place(node, scene.geometry[geometry], None).mesh
        shapes[node] = manager.add_object(node, built[geometry], transform)
    return manager, shapes
