"""Many moving boxes or bodies."""

import numpy as np

from .convex import make_shape
from .poses import rotations


def broad(n, moving_share, rng, frames=20):
    """Boxes with sides 0.5..1.5, about 3 overlaps each, moving about 0.05 a frame.

    Ids have no spatial order. Coordinates are exact in float32 and no min equals any max.
    """
    start = rng.uniform(0, (8 * n / 3) ** (1 / 3), (n, 3))
    half = np.round(rng.uniform(0.25, 0.75, (n, 3)) * 1024) / 1024 + 1 / 4096
    moving = np.sort(rng.permutation(n)[: round(n * moving_share)]).astype(np.int32)
    velocity = np.zeros((n, 3))
    velocity[moving] = rng.normal(size=(len(moving), 3)) * 0.03
    centre = np.round((start + np.arange(frames + 1)[:, None, None] * velocity) * 1024) / 1024
    return {
        "boxes": np.concatenate([centre - half, centre + half], 2).astype(np.float32),
        "moving": moving,
    }


def broad_mixed(n, rng, frames=20):
    """Boxes with sides from 0.1 to 100, mostly small, in 50 far-apart heaps of unequal size."""
    heap = rng.choice(50, n, p=(w := rng.pareto(1.5, 50) + 0.05) / w.sum())
    spread = 0.55 * np.bincount(heap, minlength=50)[heap, None] ** (1 / 3)
    start = rng.uniform(0, 2000, (50, 3))[heap] + rng.normal(size=(n, 3)) * spread
    side = np.minimum(0.3 * (1 + rng.pareto(2.2, (n, 1))) * 3 ** rng.uniform(-1, 1, (n, 3)), 100)
    half = np.round(side * 512) / 1024 + 1 / 4096
    velocity = rng.normal(size=(n, 3)) * 0.03
    centre = np.round((start + np.arange(frames + 1)[:, None, None] * velocity) * 1024) / 1024
    return {
        "boxes": np.concatenate([centre - half, centre + half], 2).astype(np.float32),
        "moving": np.arange(n, dtype=np.int32),
    }


def world(n, rng, frames=10):
    """Boxes, spheres, capsules and hulls, as crowded as the broad boxes and turning 2° a frame."""
    names = ["box", "sphere", "capsule", "hull32"]
    shapes = [make_shape(rng, name)[0] for name in names]
    position = rng.uniform(0, (8 * n / 3) ** (1 / 3), (n, 3))
    velocity = rng.normal(size=(n, 3)) * 0.03
    rotation, axes = rotations(rng, n), rotations(rng, n)
    c, s = np.cos(np.radians(2)), np.sin(np.radians(2))
    turn = axes @ np.array([[c, -s, 0], [s, c, 0], [0, 0, 1]]) @ axes.transpose(0, 2, 1)
    poses = []
    for _ in range(frames + 1):
        poses.append(np.concatenate([rotation, position[:, :, None]], 2))
        position, rotation = position + velocity, turn @ rotation
    return {
        "poses": np.array(poses),
        **{f"{i}_{k}": v for i, shape in enumerate(shapes) for k, v in shape.items()},
    }
