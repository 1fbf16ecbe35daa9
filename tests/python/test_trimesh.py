"""abut.trimesh, against trimesh's own manager on python-fcl and against every pair in turn."""

import copy
import doctest
import inspect
import itertools
import pickle

import numpy as np
import pytest
import trimesh
from trimesh import collision as theirs

import abut
from abut import trimesh as ours

MAKE = trimesh.creation
CONVEX = [MAKE.box((1.4, 1.0, 0.6)), MAKE.cylinder(0.5, 1.5, sections=9), MAKE.icosphere(1, 0.8)]
OTHERS = [
    MAKE.torus(0.7, 0.25, major_sections=9, minor_sections=5),
    MAKE.annulus(0.5, 0.8, 0.6, sections=7),
    trimesh.Trimesh([[-1, -1, 0], [1, -1, 0.3], [1, 1, 0], [-1, 1, 0.4]], [[0, 1, 2], [0, 2, 3]]),
]
SEEDS = range(12)


def random_objects(rng, names, reach, meshes=CONVEX + OTHERS):
    poses = abut.pose(rng.uniform(-reach, reach, (len(names), 3)), rng.normal(size=(len(names), 4)))
    # trimesh rounds them when they are added.
    poses = poses.astype(np.float32).astype(np.float64)
    return {n: (meshes[rng.integers(len(meshes))], p) for n, p in zip(names, poses, strict=True)}


def managers(objects):
    both = ours.CollisionManager(), theirs.CollisionManager()
    for manager, (name, placed) in itertools.product(both, objects.items()):
        manager.add_object(name, *placed)
    return both


def face(placed, index):
    return abut.Triangle(*trimesh.transform_points(placed[0].triangles[index], placed[1]))


def test_it_has_the_methods_and_arguments_of_trimeshs():
    def signature(function):
        return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]

    for kind in ("CollisionManager", "ContactData", "DistanceData"):
        for name, member in vars(getattr(theirs, kind)).items():
            if name[0] != "_" and isinstance(member, property):
                assert inspect.isdatadescriptor(getattr(getattr(ours, kind), name))
            elif name[0] != "_":
                assert signature(getattr(getattr(ours, kind), name)) == signature(member)
    assert doctest.testmod(ours, extraglobs={"abut": abut}) == (0, 6)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_same_objects_collide_as_they_are_moved_and_removed(seed):
    rng = np.random.default_rng(seed)
    reach = (3, 5, 12)[seed % 3]
    first = managers(random_objects(rng, [f"a{i}" for i in range(25)], reach))
    second = managers(random_objects(rng, range(10), reach))
    for step in range(4):
        (mesh, pose), (_, moved) = random_objects(rng, "xy", reach).values()
        for options in ({}, {"return_names": True}):
            answers = [
                (
                    own.in_collision_internal(**options),
                    own.in_collision_other(other, **options),
                    own.in_collision_single(mesh, pose, **options),
                )
                for own, other in zip(first, second, strict=True)
            ]
            assert answers[0] == answers[1]
        for manager in first:
            manager.remove_object(f"a{step}")
            manager.set_transform(f"a{step + 10}", moved)
            manager.add_object(f"new{step}", mesh, pose)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_same_objects_are_nearest(seed):
    rng = np.random.default_rng(seed)
    objects = random_objects(rng, [*"abcdefghijkl", "__external"], (4, 8, 16)[seed % 3])
    first = managers({name: objects[name] for name in "abcdefg"})
    second = managers({name: objects[name] for name in "hijkl"})
    for ask in (
        lambda own, _: own.min_distance_internal(None, True, True),
        lambda own, _: own.min_distance_internal("c", True, True),
        lambda own, other: own.min_distance_other(other, True, True),
        lambda own, _: own.min_distance_single(*objects["__external"], True, True),
    ):
        (distance, names, data), expected = map(ask, first, second)
        assert (type(distance), data.distance) == (float, distance)
        a, b = data.names
        shapes = [abut.Mesh(objects[name][0]).at(objects[name][1]) for name in (a, b)]
        if expected[0] <= 0:
            are_convex = objects[a][0].is_convex and objects[b][0].is_convex
            assert abut.intersects(*shapes)
            assert distance == (pytest.approx(abut.distance(*shapes).distance) if are_convex else 0)
            continue
        assert distance == pytest.approx(expected[0], abs=1e-4)
        assert (names, data.names) == (expected[1], expected[2].names)
        assert np.linalg.norm(data.point(a) - data.point(b)) == pytest.approx(distance)
        for name in (a, b):
            on_face = abut.closest_point(face(objects[name], data.index(name)), data.point(name))
            assert on_face.distance < 1e-6


def contact_rows(contacts):
    """By names and faces, with each normal from the first of the sorted names."""
    rows = {}
    for c in contacts:
        a, b = sorted(c.names)
        first = next(iter(c._inds)) if isinstance(c, theirs.ContactData) else a
        row = (*c.point, c.depth, *(c.normal if first == a else -c.normal))
        rows.setdefault((a, b, c.index(a), c.index(b)), []).append(row)
    return {key: np.array(sorted(each)) for key, each in rows.items()}


@pytest.mark.parametrize("seed", SEEDS)
def test_contacts_are_the_same(seed):
    objects = random_objects(np.random.default_rng(seed), "abcdefghijkl", 1.6)
    own, fcl = (contact_rows(m.in_collision_internal(True, True)[2]) for m in managers(objects))
    assert len(own) > 20
    assert own.keys() == fcl.keys()
    for (a, b, i, j), rows in own.items():
        if i >= 0 and j >= 0:
            assert rows == pytest.approx(fcl[a, b, i, j], abs=1e-5)
            continue
        # With a convex solid, FCL's depth is along some direction, and abut's along the best.
        pieces = [
            face(objects[name], k) if k >= 0 else abut.Mesh(objects[name][0]).at(objects[name][1])
            for name, k in ((a, i), (b, j))
        ]
        ((*point, depth, nx, ny, nz),) = rows
        assert depth == pytest.approx(-abut.distance(*pieces).distance, abs=1e-6)
        parted = pieces[1].at(abut.pose(depth * np.array([nx, ny, nz])))
        assert abut.distance(pieces[0], parted).distance == pytest.approx(0, abs=1e-6)
        assert all(abut.signed_distance(piece, point) <= depth / 2 + 1e-6 for piece in pieces)
        assert depth <= fcl[a, b, i, j][0, 3] + 1e-4


def test_boxes_have_the_contact_that_trimesh_gives():
    box, above = MAKE.box(), abut.pose([0, 0, 0.75])
    for kind in (ours, theirs):
        low, high = kind.CollisionManager(), kind.CollisionManager()
        low.add_object("low", box)
        high.add_object("high", box, above)
        for name, (_, (contact,)) in (
            ("__external", low.in_collision_single(box, above, return_data=True)),
            ("high", low.in_collision_other(high, return_data=True)),
        ):
            assert (contact.names, contact.index(name)) == ({"low", name}, -1)
            assert (contact.depth, *contact.normal) == pytest.approx((0.25, 0, 0, 1), abs=1e-6)
            assert contact.point[2] == pytest.approx(0.375, abs=1e-6)
        assert low.min_distance_other(high) == pytest.approx(-0.25, abs=1e-6)


def test_a_closed_mesh_is_a_solid():
    own, fcl = managers({"ring": (MAKE.torus(10, 3), np.eye(4))})
    inside = MAKE.box(), abut.pose([10, 0, 0])
    assert not fcl.in_collision_single(*inside)
    hit, names, (contact,) = own.in_collision_single(*inside, True, True)
    assert (hit, names, contact.index("ring")) == (True, {"ring"}, -1)
    assert 3 < contact.depth < 3.6
    assert own.min_distance_single(*inside, return_name=True) == (0, "ring")


def test_a_transform_may_scale_and_mirror():
    scene = trimesh.Scene()
    scene.add_geometry(MAKE.box(), "wide", "box", transform=np.diag([-6.0, 1, 1, 1]))
    scene.graph.update("plain", geometry="box", matrix=abut.pose([5, 0, 0]))
    manager, shapes = ours.scene_to_collision(scene)
    assert shapes.keys() == {"wide", "plain"}
    assert manager.min_distance_internal(return_names=True) == (1.5, ("plain", "wide"))
    manager.set_transform("wide", np.eye(4))
    assert manager.min_distance_internal() == 4
    manager.set_transform("wide", np.diag([10.0, 1, 1, 1]))
    assert manager.in_collision_internal()


def test_with_nothing_to_measure_to():
    empty, one = ours.CollisionManager(), ours.CollisionManager()
    one.add_object("box", MAKE.box())
    assert one.in_collision_other(empty, True, True) == (False, set(), [])
    assert empty.in_collision_other(one) is one.in_collision_other(one) is False
    assert one.min_distance_other(empty, return_names=True) == (np.inf, (None, None))
    assert one.min_distance_internal(return_names=True) == (np.inf, (None, None))
    assert one.min_distance_internal("box") == np.inf
    assert empty.min_distance_single(MAKE.box(), return_name=True) == (np.inf, None)


def test_what_is_refused_changes_nothing():
    manager = ours.CollisionManager()
    manager.add_object("box", MAKE.box())
    for change in (manager.remove_object, manager.min_distance_internal):
        with pytest.raises(ValueError, match="lid not in collision manager"):
            change("lid")
    for transform, cause in ((np.eye(3), r"\(4,4\)"), (np.diag([1, np.nan, 1, 1]), "(?i)nan")):
        with pytest.raises(ValueError, match=cause):
            manager.add_object("box", MAKE.icosphere(), transform)
        with pytest.raises(ValueError, match=cause):
            manager.set_transform("box", transform)
    with pytest.raises(TypeError, match="PointCloud"):
        manager.add_object("box", trimesh.PointCloud([[0, 0, 0]]))
    assert manager.min_distance_single(MAKE.box(), abut.pose([3, 0, 0])) == 2


def test_a_name_is_replaced_and_a_manager_copied():
    manager = ours.CollisionManager()
    for name, x in (("a", 0), ("b", 0.5), ("b", 3)):
        manager.add_object(name, MAKE.box(), abut.pose([x, 0, 0]))
    for same in (pickle.loads(pickle.dumps(manager)), copy.deepcopy(manager), copy.copy(manager)):
        assert same.min_distance_internal() == 2
        same.set_transform("b", np.eye(4))
        assert same.in_collision_internal(return_names=True) == (True, {("a", "b")})
    assert not manager.in_collision_internal()


def test_importing_all_of_abut_leaves_a_programs_trimesh_alone():
    scope = {"trimesh": trimesh}
    exec("from abut import *", scope)
    assert (scope["trimesh"], scope["World"]) == (trimesh, abut.World)
