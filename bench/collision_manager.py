#!/usr/bin/env python3
"""Time abut.trimesh.CollisionManager beside trimesh's own, which runs on python-fcl.

Each scene has 200 meshes of 12 to 1,280 triangles, half of them convex. In "apart" none meet, and
in "crowded" many do. The `other` queries are between the two halves, and the `single` ones place
each of the meshes again. The process is kept to one core.
"""

import json
import os
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import trimesh

import abut

OBJECTS = 200
PROBES = 6
# A query that stops at its first hit is as quick as it is lucky, so each is averaged over several.
ARRANGEMENTS = 5
SCENES = {"apart": 11.0, "crowded": 7.5}
Placed = tuple[Any, Any]
Call = Callable[[], Any]


def make_meshes() -> list[Any]:
    make = trimesh.creation
    lumpy = make.icosphere(3)
    lumpy.vertices *= 0.8 + 0.2 * np.sin(5 * lumpy.vertices).prod(axis=1, keepdims=True)
    return [
        make.box((1.4, 1.0, 0.6)),
        make.torus(0.7, 0.25, major_sections=24, minor_sections=12),
        make.cylinder(0.5, 1.5),
        make.annulus(0.5, 0.8, 0.6),
        make.icosphere(2, radius=0.8),
        lumpy,
    ]


def arrange(seed: int, reach: float, is_apart: bool) -> list[Placed]:
    rng = np.random.default_rng(seed)
    meshes, world, placed = make_meshes(), abut.World(), []
    while len(placed) < OBJECTS + PROBES:
        mesh = meshes[len(placed) % len(meshes)]
        pose = abut.pose(rng.uniform(-reach, reach, 3), rng.normal(size=4))
        # trimesh rounds a transform to float when an object is added.
        pose = pose.astype(np.float32).astype(np.float64)
        shape = abut.Mesh(mesh).at(pose)
        if not (is_apart and len(world.overlapping(shape, 0.01))):
            world.add(shape)
            placed.append((mesh, pose))
    return placed


def best_time(work: Callable[[], Any]) -> float:
    """Short calls are timed a few milliseconds' worth at a time."""
    start = time.thread_time()
    work()
    calls = max(1, int(0.003 / (time.thread_time() - start)))
    times: list[float] = []
    while len(times) < 3 or sum(times) * calls < 0.3:
        start = time.thread_time()
        for _ in range(calls):
            work()
        times.append((time.thread_time() - start) / calls)
    return min(times)


def sum_up(query: str, results: list[Any]) -> dict[str, float]:
    """The verdicts and the pairs that are named; or the distances, which stop at 0."""
    firsts = [result[0] if isinstance(result, tuple) else result for result in results]
    if query.startswith("min_distance"):
        return {"count": sum(bool(d <= 0) for d in firsts), "sum": sum(max(d, 0) for d in firsts)}
    lists = [result[1] for result in results if isinstance(result, tuple)]
    named = [{frozenset(c.names) for c in each} if "data" in query else each for each in lists]
    return {"count": sum(map(bool, firsts)) + sum(map(len, named)), "sum": 0}


def calls_in(kind: Any, scene: list[Placed]) -> dict[str, list[Call]]:
    def filled(numbers: range) -> Any:
        manager = kind()
        for number in numbers:
            manager.add_object(f"part {number}", *scene[number])
        return manager

    whole, probes = filled(range(OBJECTS)), scene[OBJECTS:]
    first, second = filled(range(OBJECTS // 2)), filled(range(OBJECTS // 2, OBJECTS))
    names = [f"part {number}" for number in range(PROBES)]
    queries = {
        "in_collision_internal": (whole.in_collision_internal, [()]),
        "in_collision_other": (first.in_collision_other, [(second,)]),
        "in_collision_single": (whole.in_collision_single, probes),
        "min_distance_internal": (whole.min_distance_internal, [()]),
        "min_distance_internal of one": (whole.min_distance_internal, [(n,) for n in names]),
        "min_distance_other": (first.min_distance_other, [(second,)]),
        "min_distance_single": (whole.min_distance_single, probes),
    }
    calls = {}
    for query, (method, arguments) in queries.items():
        by_name = "return_name" if query == "min_distance_single" else "return_names"
        forms = {"": {}, ", names": {by_name: True}, ", data": {"return_data": True}}
        for suffix, options in forms.items():
            calls[query + suffix] = [partial(method, *given, **options) for given in arguments]
    calls["add_object"] = [lambda: filled(range(OBJECTS)) is not None]
    calls["set_transform"] = [partial(whole.set_transform, "part 0", pose) for _, pose in scene]
    return calls


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    kinds = {
        "abut": abut.trimesh.CollisionManager,
        "python-fcl": trimesh.collision.CollisionManager,
    }
    for name, reach in SCENES.items():
        scenes = [arrange(seed, reach, name == "apart") for seed in range(ARRANGEMENTS)]
        calls = {peer: [calls_in(kind, scene) for scene in scenes] for peer, kind in kinds.items()}
        for query in calls["abut"][0]:
            for peer in kinds:
                listed = [call for each in calls[peer] for call in each[query]]
                size = len(listed) * (OBJECTS if query == "add_object" else 1)
                work = partial(lambda each: [call() for call in each], listed)
                answer = {**sum_up(query, work()), "wrong": 0}
                line = {"peer": peer, "variant": "default", "workload": f"manager_{name}"}
                took = best_time(work) / size * 1e9
                print(json.dumps({**line, "query": query, "ns_per_item": took, "answer": answer}))


if __name__ == "__main__":
    main()
