import dataclasses

import numpy as np

import abut

TURN = abut.pose(quaternion=(1, 2, 3, 4))[:3, :3]
CORNERS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1.0]])
FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]


def every_shape():
    convex = [
        abut.Point((0.1, 0.2, 0.3)),
        abut.Line((0, 0, 0.5), (1, 1, 0)),
        abut.Ray((0, 0, 0.5), (1, 1, 0)),
        abut.Segment((0, 0, 0), (1, 1, 0)),
        abut.Plane((0, 0, 0.5), (0, 1, 1)),
        abut.HalfSpace((0, 0, 0.5), (0, 1, 1)),
        abut.Triangle(*CORNERS[:3]),
        abut.Tetrahedron(*CORNERS),
        abut.Rectangle((1, 0.5), (0, 0, 0.1), TURN),
        abut.Disk(1, (0, 0, 0.1), TURN),
        abut.Sphere(0.7, (0, 0, 0.1)),
        abut.Capsule(0.3, start=(0, 0, 0), end=(1, 1, 0)),
        abut.Aabb((0, 0, 0), (1, 2, 0.5)),
        abut.Box((1, 0.5, 0.3), (0, 0, 0.1), TURN),
        abut.Cylinder(0.5, 1, (0, 0, 0.1), TURN),
        abut.Cone(0.5, 1, (0, 0, 0.1), TURN),
        abut.Ellipsoid((1, 0.5, 0.3), (0, 0, 0.1), TURN),
        abut.ConvexHull(CORNERS),
        abut.minkowski_sum(abut.Box((1, 0.5, 0.3)), abut.Sphere(0.2)),
    ]
    mesh = abut.Mesh(CORNERS, FACES, solid=False)
    return [
        *convex,
        mesh,
        abut.Compound([mesh, convex[10].at(abut.pose((1, 0, 0)))]),
        abut.HeightField(CORNERS - 0.3, (0.5, 0.4), np.eye(3, 2, -1, bool)),
        abut.PointCloud(CORNERS, 0.2),
        abut.Voxels(CORNERS, 0.6),
    ]


def fields_of(result):
    if not dataclasses.is_dataclass(result):
        return {"": result}
    return {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}


def assert_same(found, wanted, index=(), rounding=0):
    """Item `index` of `found` equals `wanted` in every field; in floats, to within `rounding`."""
    for name, value in fields_of(wanted).items():
        item = np.asarray(fields_of(found)[name])[index]
        assert item.shape == np.shape(value), name
        if rounding and name == "error_bound":  # each method has its own
            assert np.all(item <= 8 * value)
        elif rounding and item.dtype == float:
            np.testing.assert_allclose(item, value, rtol=0, atol=rounding, err_msg=name)
        else:
            np.testing.assert_array_equal(item, value, err_msg=name)
