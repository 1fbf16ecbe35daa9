from math import pi

import numpy as np
import pytest
from props import BALL, CORNERS, CRATE, FACES, UP, WEDGE, assert_close, assert_fields, lifted

import abut

QUARTER = [[0, -1, 0], [1, 0, 0], [0, 0, 1]]
FRAME = {"center": (0, 0, -1), "axes": QUARTER}

# The arguments of each, in order. The top of each is at (0, 0, 1).
PRIMITIVES = {
    abut.Point: {"position": UP},
    abut.Line: {"origin": UP, "direction": (2, 0, 0)},
    abut.Ray: {"origin": UP, "direction": (2, 0, 0)},
    abut.Segment: {"start": (0, 0, 0), "end": UP},
    abut.Plane: {"point": (1, 0, 1), "normal": UP},
    abut.HalfSpace: {"point": (1, 0, 1), "normal": UP},
    abut.Triangle: dict(zip("abc", CORNERS[1:], strict=True)),
    abut.Tetrahedron: dict(zip("abcd", CORNERS, strict=True)),
    abut.Rectangle: {"half_extents": (1, 2), "center": UP, "axes": QUARTER},
    abut.Disk: {"radius": 2, "center": UP, "axes": QUARTER},
    abut.Sphere: {"radius": 2, "center": (0, 0, -1)},
    abut.Aabb: {"min": (-1, -2, -3), "max": (3, 2, 1)},
    abut.Box: {"half_extents": (1, 3, 2), **FRAME},
    abut.Cylinder: {"radius": 3, "half_height": 2, **FRAME},
    abut.Cone: {"radius": 3, "half_height": 2, **FRAME},
    abut.Ellipsoid: {"radii": (1, 3, 2), **FRAME},
    abut.ConvexHull: {"vertices": CORNERS},
    abut.MinkowskiSum: {"a": BALL, "b": abut.Sphere(0.25, (0, 0, 0.25))},
}


@pytest.mark.parametrize("cls", PRIMITIVES, ids=lambda cls: cls.__name__)
def test_convex_shapes(cls):
    fields = PRIMITIVES[cls]
    for shape in (cls(**fields), cls(*fields.values())):
        assert isinstance(shape, abut.Shape)
        assert_fields(shape, **fields)
        assert_close(abut.distance(shape, BALL.at(lifted(3))).distance, 1.5)


def test_other_constructors():
    for capsule in (
        abut.Capsule(radius=1, half_height=2),
        abut.Capsule(1, start=(0, 0, -2), end=(0, 0, 2)),
        abut.Capsule.along_z(radius=1, half_height=2),
    ):
        assert_fields(capsule, radius=1, start=(0, 0, -2), end=(0, 0, 2))
    for box in (
        abut.Box.from_axes(center=UP, half_extents=(1, 2, 3), x=(0, 2, 0), y=(-2, 0, 0), z=UP),
        abut.Box.from_quaternion(center=UP, half_extents=(1, 2, 3), quaternion=(1, 0, 0, 1)),
    ):
        assert_fields(box, center=UP, half_extents=(1, 2, 3), axes=QUARTER)
    assert_close(abut.Disk.from_normal(center=UP, normal=(2, 0, 0), radius=1).axes[:, 2], (1, 0, 0))
    assert_fields(abut.minkowski_sum(a=CRATE, b=BALL), a=CRATE, b=BALL)
    assert abut.ConvexHull(WEDGE).triangles.shape == (4, 3)
    assert abut.Compound(children=[CRATE, WEDGE]).children == (CRATE, WEDGE)


def test_poses():
    pose = abut.pose(position=(1, 2, 3), quaternion=(1, 0, 0, 1))
    assert_close(pose[:3], np.column_stack([QUARTER, (1, 2, 3)]))
    for placed in (
        BALL.at(pose=pose),
        BALL.at(pose[:3].astype(np.float32)),
        BALL.at(abut.pose()).at(pose=pose),
        abut.at(shape=BALL, pose=pose),
        abut.Placed(shape=BALL, pose=pose),
    ):
        assert_fields(placed, shape=BALL, pose=pose)
    ends = {"start": pose, "end": lifted(2)}
    for moving in (
        BALL.moving(**ends),
        abut.moving(shape=BALL, **ends),
        abut.Moving(shape=BALL, **ends),
    ):
        assert_fields(moving, shape=BALL, **ends)
    assert_fields(BALL.at(pose).moving(**ends), **ends)


def test_foreign_meshes_and_rotations():
    trimesh = pytest.importorskip("trimesh")
    rotation = pytest.importorskip("scipy.spatial.transform").Rotation.from_matrix(QUARTER)
    foreign = trimesh.Trimesh(CORNERS, FACES, process=False)
    assert_fields(abut.Mesh(foreign), vertices=CORNERS, triangles=FACES)
    assert abut.intersects(foreign, BALL)
    assert_fields(abut.Box((1, 2, 3), axes=rotation), axes=QUARTER)
    assert_close(BALL.at(rotation).pose, abut.pose(quaternion=rotation))


def test_meshes():
    assert_fields(WEDGE, solid=None, is_closed=True, is_solid=True, volume="box")
    assert WEDGE.memory > 0
    for volume in ("aabb", "sphere", "box", "kdop"):
        mesh = abut.Mesh(vertices=CORNERS, triangles=FACES, solid=False, volume=volume, threads=1)
        assert_fields(mesh, vertices=CORNERS, triangles=FACES, is_solid=False, volume=volume)
    tets = abut.TetMesh(vertices=CORNERS, tetrahedra=[[0, 1, 2, 3]], solid=True, threads=1)
    assert_fields(tets, vertices=CORNERS, tetrahedra=[[0, 1, 2, 3]], solid=True)
    assert tets.boundary.triangles.shape == (4, 3)
    assert_close(abut.degenerate_triangles(mesh=abut.Mesh(CORNERS, [[0, 1, 2], [0, 0, 1]])), [1])


def test_measures():
    corner, box = abut.Tetrahedron(*CORNERS * 2), abut.Aabb((0, 0, 0), (1, 2, 3))
    assert_close(abut.length(shape=abut.Segment((0, 0, 0), (3, 4, 0))), 5)
    assert_close(abut.area(shape=BALL), pi)
    assert_close(abut.volume(shape=CRATE), 8)
    assert_close(abut.signed_volume(shape=corner), 4 / 3)
    assert_close(abut.centroid(shape=corner), (0.5, 0.5, 0.5))
    assert_close(abut.circumcenter(shape=corner), (1, 1, 1))
    assert_close(abut.barycentric(tetrahedron=corner, point=UP), (0.5, 0, 0, 0.5))
    assert_close(abut.bounds(shape=WEDGE, threads=1), [(0, 0, 0), (1, 1, 1)])
    assert_close(abut.support(shape=BALL, direction=UP), (0, 0, 0.5))
    assert_close(abut.side(box=box, axis=1), 2)
    assert_fields(abut.intersection(a=box, b=abut.Aabb(UP, (9, 9, 9))), min=UP, max=(1, 2, 3))
    assert abut.intersection(box, abut.Aabb((5, 5, 5), (9, 9, 9))) is None


def test_errors():
    with pytest.raises(ValueError, match="radius"):
        abut.Sphere(-1)
    with pytest.raises(TypeError):
        abut.distance(BALL, "ball")


def test_one_sided_meshes_and_decomposition():
    assert abut.Mesh(CORNERS, FACES[:1], one_sided=True).one_sided
    hulls = abut.decompose(mesh=abut.Mesh(CORNERS, FACES), concavity=1, max_hulls=1, seed=1)
    assert_close(abut.contains(hulls, [(0.2, 0.2, 0.2), (1, 1, 1)]), [True, False])
