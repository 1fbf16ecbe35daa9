#!/usr/bin/env python3
"""Time meshes beside the compounds that `decompose` makes of them, and print a Markdown table.

Each scan meets a copy of itself, at poses that just touch or nearly do, and then sunk further. Its
longest side is 1. A time is for one pair of a batch on one thread.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from timings import show_time
from workloads.meshes import load_mesh, mesh_pair
from workloads.settings import MESH_A, MESH_B, SEED

import abut

PAIRS = 200
SINKING = 0.05
CONCAVITY = 0.1


def time_of(work: Callable[[], Any]) -> str:
    times = []
    for _ in range(3):
        start = time.thread_time()
        work()
        times.append(time.thread_time() - start)
    return show_time({"ns_per_item": min(times) / PAIRS * 1e9})


def errors(mesh: abut.Mesh, hulls: abut.Compound) -> tuple[float, float]:
    """How far the centres of the hulls' faces stand out of the mesh, and its vertices of them."""
    centers = np.concatenate([h.vertices[h.triangles].mean(axis=1) for h in hulls.children])
    return (
        abut.signed_distance(mesh, centers).max(),
        abut.signed_distance(hulls, mesh.vertices).max(),
    )


def print_row(name: str, shape: Any, poses: Any, error: str) -> None:
    sunk = poses.copy()
    towards = poses[:, 0, :, 3] - poses[:, 1, :, 3]
    sunk[:, 1, :, 3] += SINKING * towards / np.linalg.norm(towards, axis=1, keepdims=True)
    contacts = partial(abut.contacts, margin=0.005, max_contacts=4, reduce=True)
    cells = [
        time_of(partial(verb, shape.at(at[:, 0]), shape.at(at[:, 1]), threads=1))
        for verb, at in [
            (abut.intersects, poses),
            (partial(abut.distance, depth=False), poses),
            (contacts, poses),
            (contacts, sunk),
        ]
    ]
    print("|", " | ".join([name, *cells, error]), "|", flush=True)


def main() -> None:
    print("| Shape | Yes or no | Gap | Contacts | Contacts, sunk | Over; short |")
    print("|---" * 6 + "|")
    for name in (MESH_A, MESH_B):
        poses = mesh_pair(name, name, np.random.default_rng(SEED), n=PAIRS)["poses"]
        mesh = abut.Mesh(*load_mesh(name))
        print_row(f"{name}: {len(mesh.triangles):,} triangles", mesh, poses, "")
        start = time.monotonic()
        hulls = abut.decompose(mesh, CONCAVITY)
        label = f"as {len(hulls.children)} hulls, made in {time.monotonic() - start:.0f} s"
        print_row(label, hulls, poses, "{:.3f}; {:.4f}".format(*errors(mesh, hulls)))


if __name__ == "__main__":
    main()
