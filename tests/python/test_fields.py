"""Height fields, point clouds, voxels and convex decomposition."""

import pickle
import sys

import numpy as np
import pytest
import trimesh
from helpers import every_shape

import abut

DOWN = (0, 0, -1)


def heights_under(field, x, y):
    origins = np.stack(np.broadcast_arrays(x, y, 100.0), -1)
    return 100 - abut.raycast(field, np.stack(np.broadcast_arrays(origins, DOWN), -2)).t


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.uint16])
def test_a_sample_is_at_its_column_and_row(dtype):
    heights = np.random.default_rng(1).uniform(0, 9, (7, 5)).astype(dtype).T  # not contiguous
    field = abut.HeightField(heights, spacing=(2, 0.5))
    rows, columns = np.indices(heights.shape)
    np.testing.assert_allclose(heights_under(field, 2 * columns, 0.5 * rows), heights, atol=1e-12)
    diagonal = (float(heights[0, 0]) + float(heights[1, 1])) / 2
    assert heights_under(field, 1, 0.25) == pytest.approx(diagonal)
    np.testing.assert_array_equal(field.heights, heights)


def test_edits_leave_the_field_as_it_was():
    field = abut.HeightField(np.zeros((4, 5)), 2)
    dug = field.with_heights([[-1, -2]], row=2, column=1).with_holes([[True]], 0, 3)
    assert heights_under(dug, [2, 4, 7], [4, 4, 1]).tolist() == [-1, -2, -np.inf]
    assert np.argwhere(dug.holes).tolist() == [[0, 3]]
    assert (field.holes, field.heights.any(), field.spacing) == (None, False, (2, 2))
    again = pickle.loads(pickle.dumps(dug))
    np.testing.assert_array_equal(again.holes, dug.holes)


def test_a_depth_image_names_its_pixels():
    image = np.stack([*np.meshgrid(np.arange(6), np.arange(4)), np.ones((4, 6))], -1)
    image = image.astype(np.float32)
    image[0, 1] = np.nan
    image[1, 0, 2] = np.inf
    for make in (abut.PointCloud, abut.Voxels):
        with pytest.raises(ValueError, match="point 1 is not finite.*drop_nan"):
            make(image, 0.25)
    cloud = pickle.loads(pickle.dumps(abut.PointCloud(image, 0.25, drop_nan=True)))
    gap = abut.distance(cloud, abut.Sphere(0.5, (4, 2, 3)))
    assert (gap.distance, np.unravel_index(gap.child_a, (4, 6)), cloud.dropped) == (1.25, (2, 4), 2)
    voxels = abut.Voxels(image, 2, drop_nan=True)
    assert voxels.cells[abut.closest_point(voxels, (5, 3, 9)).child].tolist() == [2, 1, 0]


def test_voxels_keep_their_cells_in_a_pickle():
    points = np.random.default_rng(2).normal(0, 1, (500, 3)) + [4e6, -3e5, 0]
    voxels = abut.Voxels(points, 0.1)
    np.testing.assert_array_equal(voxels.cells, np.unique(np.floor(points / 0.1), axis=0))
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(voxels)).cells, voxels.cells)


NEW = [
    shape
    for shape in every_shape()
    if isinstance(shape, abut.HeightField | abut.PointCloud | abut.Voxels)
]


@pytest.mark.parametrize("shape", NEW, ids=lambda shape: type(shape).__name__)
def test_they_meet_every_shape_and_join_a_world(shape):
    world = abut.World()
    body = world.add(shape)
    world = pickle.loads(pickle.dumps(world))
    for other in every_shape():
        touching = abut.intersects(shape, other)
        assert (abut.distance(other, shape).distance <= 0) == touching
        impact = abut.time_of_impact(shape, other.moving(np.eye(4), np.eye(4)))
        assert (impact is not None) == touching
        assert list(world.overlapping(other)) == [body] * touching
        if not isinstance(other, abut.Line | abut.Ray):
            assert bool(len(abut.contacts(shape, other))) == touching


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: abut.HeightField([1, 2, 3]), r"shape \(rows, columns\)"),
        (lambda: abut.HeightField(np.zeros((3, 3)), (1, 2, 3)), "one number or two"),
        (lambda: abut.HeightField(np.zeros((3, 3)), holes=np.zeros((3, 3), bool)), r"\(2, 2\)"),
        (lambda: abut.HeightField(np.zeros((3, 3))).with_heights([[1]], -1), "negative"),
        (lambda: abut.HeightField(np.zeros((3, 3))).with_holes([[1]], 2), "do not fit"),
        (lambda: abut.PointCloud(np.zeros((4, 2))), "points"),
        (lambda: abut.PointCloud(np.broadcast_to(0.0, (20_000, 20_000, 3))), "limit"),
        (lambda: abut.HeightField(np.broadcast_to(0.0, (200_000, 200_000))), "limit"),
        (lambda: abut.Voxels([[0, 0, 0]], np.nan), "size"),
        (lambda: abut.decompose(trimesh.creation.box(), 0), "concavity"),
        (lambda: abut.decompose(trimesh.creation.box(), max_hulls=0), "max_hulls"),
    ],
)
def test_bad_input_is_named(make, words):
    with pytest.raises(ValueError, match=words):
        make()


def test_points_are_loaded_from_a_scan(tmp_path):
    points = np.random.default_rng(3).normal(size=(50, 3)).astype(np.float32)
    trimesh.PointCloud(points, colors=[255, 0, 0]).export(tmp_path / "scan.ply")
    cloud = abut.load_points(tmp_path / "scan.ply", radius=0.1)
    np.testing.assert_array_equal(cloud.points, points)
    assert cloud.radius == 0.1


def test_a_decomposition_covers_the_mesh_and_leaves_its_hollow():
    ring = trimesh.creation.annulus(60, 100, 30, sections=8).apply_translation((500, 0, 0))
    hulls = abut.decompose(ring, concavity=0.3)
    assert 1 < len(hulls.children) < 20
    assert all(isinstance(hull, abut.ConvexHull) for hull in hulls.children)
    assert abut.signed_distance(hulls, ring.triangles_center).max() < 1e-3 * ring.extents.max()
    assert not abut.contains(hulls, (500, 0, 0))


def test_decompose_says_how_to_get_its_library(monkeypatch):
    monkeypatch.setitem(sys.modules, "coacd", None)
    with pytest.raises(ImportError, match=r"abut\[decompose\]"):
        abut.decompose(trimesh.creation.box())
