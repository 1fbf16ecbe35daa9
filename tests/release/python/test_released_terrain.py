"""Height fields, point clouds and voxels."""

import numpy as np
from props import DOWN, INPUTS, assert_fields

import abut

ABOVE = (0.5, 0.25, 5)
POINTS = [(np.nan, 0, 0), (0.5, 0.25, -0.5)]


def test_height_fields():
    fields = {"heights": np.ones((2, 3)), "spacing": (1, 2), "holes": [[False, True]]}
    flat = abut.HeightField(**fields, threads=1)
    assert_fields(flat, **fields)
    assert flat.memory > 0
    assert_fields(abut.raycast(flat, ABOVE, DOWN), t=4, child=0)
    assert_fields(flat.with_heights(heights=[[3]], row=0, column=1), heights=[[1, 3, 1], [1, 1, 1]])
    assert_fields(flat.with_holes(holes=[[True]], row=0, column=0), holes=[[True, True]])


def test_point_clouds():
    cloud = abut.PointCloud(points=POINTS, radius=0.5, drop_nan=True, threads=1)
    assert_fields(cloud, points=POINTS, radius=0.5, dropped=1)
    assert cloud.memory > 0
    assert_fields(abut.raycast(cloud, ABOVE, DOWN), t=5, child=1)
    read = abut.load_points(path=INPUTS / "dots.ply", radius=2, drop_nan=True, threads=1)
    assert_fields(read, points=[[0.25, 0.25, 0.25], [0.25, 0.25, 2.25]], radius=2)


def test_voxels():
    voxels = abut.Voxels(points=POINTS, size=2, drop_nan=True, threads=1)
    assert_fields(voxels, cells=[[0, 0, -1]], points=[[1, 1, -1]], size=2)
    assert voxels.memory > 0
    assert_fields(abut.raycast(voxels, ABOVE, DOWN), t=5, child=0)
