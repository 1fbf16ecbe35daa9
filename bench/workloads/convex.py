"""Convex shapes, and pairs of them near contact."""

import numpy as np

from .poses import dot, rotations, unit, world_poses

BOX, SPHERE, CAPSULE, HULL, CYLINDER, CONE, ELLIPSOID, COMPOUND, MESH = range(9)
FIELD, CLOUD, VOXELS = range(9, 12)


def hull_faces(points):
    """Gift wrapping, for points in general position that surround the origin."""
    p = points.astype(float)

    def wrap(i, j):
        others = [k for k in range(len(p)) if k not in (i, j)]
        height = np.cross(p[j] - p[i], p[others] - p[i]) @ (p - p[i]).T
        best = height.max(1).argmin()
        return others[best] if height[best].max() < 1e-12 else None

    first = next(j for j in np.argsort(dot(p - p[0], p - p[0]))[1:] if wrap(0, j) is not None)
    faces, done, todo = [], set(), [(0, int(first))]
    while todo:
        i, j = todo.pop()
        if (i, j) not in done:
            k = wrap(i, j)
            faces.append((i, j, k))
            done |= {(i, j), (j, k), (k, i)}
            todo += [(j, i), (k, j), (i, k)]
    assert len(faces) == 2 * len(p) - 4
    return np.array(faces, np.int32)


def make_shape(rng, name):
    """A shape about 1 across: (its arrays, the vertices of its core, its radius)."""
    if name == "box":
        half = np.array([0.5, 0.375, 0.3125])
        signs = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
        return {"shape": np.array([BOX, *half])}, signs * half, 0.0
    if name == "sphere":
        return {"shape": np.array([SPHERE, 0.375, 0, 0])}, np.zeros((1, 3)), 0.375
    if name == "capsule":
        core = np.array([[0, 0, 0.375], [0, 0, -0.375]])
        return {"shape": np.array([CAPSULE, 0.1875, 0.375, 0])}, core, 0.1875
    if name == "tet":
        v = 0.35 * np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
        v = v + rng.uniform(-0.08, 0.08, (4, 3))
    else:  # hullN: a jittered Fibonacci lattice on an ellipsoid, so every point is a vertex
        n = int(name[4:])
        z, angle = 1 - (2 * np.arange(n) + 1) / n, np.arange(n) * np.pi * (3 - 5**0.5)
        v = np.stack([np.sqrt(1 - z * z) * np.cos(angle), np.sqrt(1 - z * z) * np.sin(angle), z], 1)
        v = rng.permutation(unit(v + rng.normal(size=(n, 3)) * 0.6 / n**0.5)) * [0.55, 0.45, 0.35]
    v = (v - v.mean(0)).astype(np.float32)
    arrays = {"shape": np.array([HULL, 0.0, 0, 0]), "vertices": v, "faces": hull_faces(v)}
    return arrays, v.astype(float), 0.0


def farthest_of(points):
    """The support function of some points."""
    return lambda direction: points[(direction @ points.T).argmax(1)]


def touching(support_a, support_b, radius, rotation, direction, tolerance=1e-6):
    """How far along `direction` B just touches A, and the normal there.

    Casts a ray from inside the Minkowski difference: the simplex method, on all pairs at once.
    """
    rows = np.arange(len(direction))
    e1 = unit(np.cross(direction, [0.3, 0.5, 0.8]))
    e2 = np.cross(direction, e1)
    portal = 0.02 * np.stack([direction + e1, direction - e1 + e2, direction - e1 - e2], 2)
    for _ in range(200):
        inverse = np.linalg.inv(portal)
        normal = inverse.sum(1)
        b = support_b(-np.einsum("ni,nij->nj", normal, rotation))
        w = support_a(normal) - np.einsum("nij,nj->ni", rotation, b) + radius * unit(normal)
        active = dot(normal, w) > 1 + tolerance
        if not active.any():
            return 1 / dot(normal, direction), unit(normal)
        weight, step = (np.einsum("nij,nj->ni", inverse, x) for x in (direction, w))
        leaving = np.where(step > 1e-12, weight / np.maximum(step, 1e-12), np.inf).argmin(1)
        portal[rows[active], :, leaving[active]] = w[active]
    raise RuntimeError("ray cast did not converge")


def convex(name_a, name_b, rng, n=20_000):
    """Half overlap by at most 0.1, half are at least 0.002..0.25 apart, in random order."""
    a, core_a, radius_a = make_shape(rng, name_a)
    b, core_b, radius_b = make_shape(rng, name_b)
    rotation, direction = rotations(rng, n), unit(rng.normal(size=(n, 3)))
    supports = farthest_of(core_a), farthest_of(core_b)
    t, normal = touching(*supports, radius_a + radius_b, rotation, direction)
    overlap = rng.permutation(n) < n // 2
    gap = np.where(overlap, -rng.uniform(0.002, 0.1, n), rng.uniform(0.002, 0.25, n))
    t = t + gap / dot(normal, direction)
    return {
        "poses": world_poses(rng, rotation, t[:, None] * direction),
        "overlap": overlap.astype(np.int32),
        **{f"a_{k}": v for k, v in a.items()},
        **{f"b_{k}": v for k, v in b.items()},
    }
