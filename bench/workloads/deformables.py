"""Wrinkling cloth, and published steps of simulations."""

import numpy as np

from .poses import rotations


def cloth(rng, side=225, layers=6, frames=10):
    """A sheet pleated into layers 2.5 edges apart, with travelling wrinkles that cross them."""
    u, v = (x.ravel() for x in np.meshgrid(*[np.linspace(0, 1, side)] * 2, indexing="ij"))
    edge = 1 / (side - 1)
    # Walk the cross-section one edge at a time, turning half a circle at each fold.
    turn = (
        sum(
            (-1) ** (k + 1) * np.clip((u[::side] - k / layers) / (4 * edge) + 0.5, 0, 1)
            for k in range(1, layers)
        )
        * np.pi
    )
    x, z = (np.repeat(np.cumsum(f(turn)) * edge, side) for f in (np.cos, np.sin))
    waves = rng.normal(size=(24, 2)) * 45
    phase, speed = rng.uniform(0, 2 * np.pi, 24), rng.normal(size=24) * 0.15
    push = rng.normal(size=(24, 3)) * 0.25 * edge
    tilt = rotations(rng, 1)[0]
    vertices = []
    for t in range(frames + 1):
        p = (
            np.stack([x, v, z], 1)
            + np.sin(np.stack([u, v], 1) @ waves.T + phase + speed * t) @ push
        )
        p[:, 2] += 0.04 * np.sin(9 * p[:, 1] + 0.05 * t) + 0.015 * np.sin(25 * p[:, 0] - 0.05 * t)
        vertices.append(p @ tilt.T)
    i = np.arange(side * side).reshape(side, side)[:-1, :-1].ravel()
    faces = np.stack([i, i + side, i + 1, i + 1, i + side, i + side + 1], 1).reshape(-1, 3)
    return {"vertices": np.array(vertices, np.float32), "faces": faces.astype(np.int32)}


def read_ply(path):
    """For the binary files of the deformable steps, which may have colours."""
    header, body = path.read_bytes().split(b"end_header\n", 1)
    order = ">" if b"big_endian" in header else "<"
    real = order + ("f8" if b"double x" in header else "f4")
    count = int(header.split(b"element vertex")[1].split()[0])
    colours = [("colour", "u1", 3)] if b"uchar red" in header else []
    vertices = np.frombuffer(body, [("position", real, 3), *colours], count)
    triangles = int(header.split(b"element face")[1].split()[0])
    record = [("size", "u1"), ("corners", order + "i4", 3)]
    faces = np.frombuffer(body, record, triangles, vertices.nbytes)
    return vertices["position"].astype(float), faces["corners"].astype(np.int32)


def step(folder, _):
    (start, faces), (end, _) = (read_ply(folder / f"t{k}.ply") for k in (0, 1))
    times = [np.load(folder / f"{kind}.toi.npy") for kind in ("vf", "ee")]
    return {
        "vertices": np.array([start, end]),
        "faces": faces,
        "pairs": np.array([np.isfinite(t).sum() for t in times], np.int32),
        "times": np.array([np.nanmin(t) for t in times]),
    }


def barrier_step(folder, _):
    """A published step, with the margin that IPC suggests: a thousandth of the diagonal."""
    (start, faces), (end, _) = (read_ply(folder / f"t{k}.ply") for k in (0, 1))
    margin = 1e-3 * np.linalg.norm(np.ptp(start, axis=0))
    return {"vertices": np.array([start, end]), "faces": faces, "margin": np.array([margin])}


def barrier_cloth(side, margin, rng):
    """One frame of the wrinkling cloth. The margin is in edges."""
    made = cloth(rng, side, frames=1)
    vertices = made["vertices"].astype(float)
    return {**made, "vertices": vertices, "margin": np.array([margin / (side - 1)])}
