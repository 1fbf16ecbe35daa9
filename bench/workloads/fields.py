"""Height fields, point clouds and voxels, as kinds of shape for the scenes.

9   a height field: spacing p0; S_heights (rows, columns) in float32; and S_rounded, the heights
    that Jolt keeps of those, which peers/arrange_scene.cpp fills in and abut is given
10  a point cloud: radius p0; S_vertices. p1 is the cell size of an octree that stands for it
11  voxels: size p0, and the same again in p1; S_vertices

field_*, cloud_*  shapes a and b, and poses (n,2,3,4) at which they nearly touch, and rays (n,6)
"""

import numpy as np

from .convex import BOX, CLOUD, FIELD, VOXELS
from .poses import directions, posed, rotations, unit

SPACING = 0.5
CELL = 1 / 16
CAMERA = np.array([0, -7.0, 5.0])


def ground_height(x, y):
    hills = 0.5 * np.sin(0.5 * x) * np.cos(0.4 * y)
    return hills + 0.08 * np.sin(2.1 * x + 1) * np.sin(2.7 * y)


def height_field(side=256):
    """The ground of the terrain mesh. Jolt is quickest where the side is a power of two."""
    heights = ground_height(*np.meshgrid(*2 * [np.arange(side) * SPACING])).astype(np.float32)
    return {
        "shape": np.array([FIELD, SPACING, 0, 0]),
        "heights": heights,
        "rounded": heights.copy(),
    }


def depth_image(rng, rows=200, columns=250):
    """What a camera sees of a floor, a wall and twenty balls, with noise in the depth."""
    forward = unit(-CAMERA[None])[0]
    right = np.array([1.0, 0, 0])
    u, v = np.meshgrid(np.linspace(-0.6, 0.6, columns), np.linspace(-0.45, 0.45, rows))
    rays = unit(forward + u.reshape(-1, 1) * right + v.reshape(-1, 1) * np.cross(right, forward))
    depths = np.minimum(-CAMERA[2] / rays[:, 2], (4 - CAMERA[1]) / rays[:, 1])
    for x, y, radius in rng.uniform([-4, -3, 0.3], [4, 3, 0.9], (20, 3)):
        offset = [x, y, radius] - CAMERA
        along = rays @ offset
        room = radius**2 - offset @ offset + along**2
        depths = np.where(room > 0, np.minimum(depths, along - np.sqrt(abs(room))), depths)
    depths += rng.normal(0, 0.01, len(depths))
    return (CAMERA + rays * depths[:, None]).astype(np.float32)


def cloud(rng):
    return {"shape": np.array([CLOUD, CELL / 2, CELL, 0]), "vertices": depth_image(rng)}


def voxels(rng):
    return {"shape": np.array([VOXELS, CELL, CELL, 0]), "vertices": depth_image(rng)}


def probed(shape, places, rng):
    """A box at each of some places on the ground, and a ray down through each."""
    n = len(places)
    poses = posed(rotations(rng, n), places + np.c_[np.zeros((n, 2)), rng.uniform(0.4, 0.8, n)])
    rays = np.c_[places + [0, 0, 2], 0.5 * directions(rng, n) - [0, 0, 4]].astype(np.float32)
    return {f"a_{key}": array for key, array in shape.items()} | {
        "b_shape": np.array([BOX, 0.5, 0.4, 0.3]),
        "poses": np.stack([np.tile(np.eye(3, 4), (n, 1, 1)), poses], 1),
        "rays": rays,
    }


def on_ground(width, count, rng):
    across = rng.uniform(0, width, (count, 2))
    return np.c_[across, ground_height(*across.T)]


def large_field(side, rng, n=20_000):
    return probed(height_field(side), on_ground((side - 1) * SPACING, n, rng), rng)


def large_cloud(count, rng, n=20_000):
    """Points of the ground in no order, as dense as those of the depth image."""
    width = np.sqrt(count) * CELL
    points = on_ground(width, count, rng).astype(np.float32)
    shape = {"shape": np.array([CLOUD, CELL / 2, CELL, 0]), "vertices": points}
    return probed(shape, on_ground(width, n, rng), rng)
