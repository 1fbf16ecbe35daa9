"""Vectors, and random rotations and poses."""

import numpy as np


def unit(v):
    return v / np.linalg.norm(v, axis=-1, keepdims=True)


def dot(a, b):
    return (a * b).sum(-1)


def rotations(rng, n):
    x, y, z, w = unit(rng.normal(size=(n, 4))).T
    return np.stack(
        [
            1 - 2 * (y * y + z * z),
            2 * (x * y - z * w),
            2 * (x * z + y * w),
            2 * (x * y + z * w),
            1 - 2 * (x * x + z * z),
            2 * (y * z - x * w),
            2 * (x * z - y * w),
            2 * (y * z + x * w),
            1 - 2 * (x * x + y * y),
        ],
        -1,
    ).reshape(n, 3, 3)


def world_poses(rng, rotation, translation):
    """Poses of A and B in the world, given B in the frame of A."""
    n = len(rotation)
    ra, ta = rotations(rng, n), rng.uniform(-1, 1, (n, 3, 1))
    a = np.concatenate([ra, ta], 2)
    b = np.concatenate([ra @ rotation, ra @ translation[..., None] + ta], 2)
    return np.stack([a, b], 1)


def directions(rng, n):
    return unit(rng.normal(size=(n, 3)))


def posed(rotation, position):
    return np.concatenate([rotation, np.asarray(position, float)[..., None]], -1)


def turns_about_z(angle):
    rotation = np.tile(np.eye(3), (len(angle), 1, 1))
    rotation[:, 0, :2] = np.c_[np.cos(angle), -np.sin(angle)]
    rotation[:, 1, :2] = np.c_[np.sin(angle), np.cos(angle)]
    return rotation
