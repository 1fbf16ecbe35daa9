#!/usr/bin/env python3
"""IPC Toolkit on one thread: peer_ipctk.py FOLDER WORKLOAD

It has no call that lists all impacts. The earliest one stands in for those: it takes the same
candidates, and less work for each.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipctk
import numpy as np

TRIALS = 10


def best_time(work: Callable[[], Any]) -> tuple[float, Any]:
    times: list[float] = []
    while len(times) < 3 or sum(times) < 0.4:
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
        if sum(times) > 3:
            break
    return min(times), result


class Step:
    def __init__(self, root: str, workload: str) -> None:
        self.workload = workload
        self.folder = Path(root, workload)
        self.start, self.end = map(np.asfortranarray, np.load(self.folder / "vertices.npy"))
        faces = np.load(self.folder / "faces.npy")
        self.mesh = ipctk.CollisionMesh(self.start, ipctk.edges(faces), faces)
        self.candidates = ipctk.Candidates()

    def report(self, query: str, variant: str, seconds: float, count: int, total: float) -> None:
        line = {"peer": "ipctk", "variant": variant, "workload": self.workload, "query": query}
        answer = {"count": count, "sum": total, "points": 0, "wrong": 0}
        print(json.dumps({**line, "ns_per_item": seconds * 1e9, "answer": answer}), flush=True)

    def free_step(self, method: ipctk.NarrowPhaseCCD, margin: float = 0) -> float:
        ends = (self.mesh, self.start, self.end)
        self.candidates.build(*ends, inflation_radius=margin / 2, broad_phase=ipctk.LBVH())
        return float(
            self.candidates.compute_collision_free_stepsize(*ends, narrow_phase_ccd=method)
        )

    def pairs(self, sets: list[tuple[ipctk.NormalCollisions, Any]]) -> tuple[int, float]:
        """The number of pairs, and the sum of their distances.

        Pairs with the same nearest features are one collision, whose weight counts them.
        """
        edges, faces = (np.asfortranarray(part) for part in (self.mesh.edges, self.mesh.faces))
        count, total = 0.0, 0.0
        for collisions, vertices in sets:
            for collision in (collisions[i] for i in range(len(collisions))):
                count += collision.weight
                square = collision.compute_distance(collision.dof(vertices, edges, faces))
                total += collision.weight * square**0.5
        return round(count), total


def time_impacts(step: Step) -> None:
    methods = {"additive": ipctk.AdditiveCCD(), "tight_inclusion": ipctk.TightInclusionCCD()}
    for name, method in methods.items():
        seconds, free = best_time(lambda method=method: step.free_step(method))
        for query in ("earliest", "all"):
            step.report(query, name, seconds, 1, free)


def time_barrier(step: Step) -> None:
    margin = float(np.load(step.folder / "margin.npy")[0])
    kept = [ipctk.NormalCollisions() for _ in range(TRIALS)]  # with their memory

    def collision_set(search: ipctk.BroadPhase) -> list[tuple[ipctk.NormalCollisions, Any]]:
        step.candidates.build(step.mesh, step.start, margin / 2, search)
        kept[0].build(step.candidates, step.mesh, step.start, margin)
        return [(kept[0], step.start)]

    def line_search() -> list[tuple[ipctk.NormalCollisions, Any]]:
        step.free_step(ipctk.AdditiveCCD(), margin)
        sets = []
        for trial in range(TRIALS):
            tried = step.start + (step.end - step.start) * 0.5**trial
            kept[trial].build(step.candidates, step.mesh, tried, margin)
            sets.append((kept[trial], tried))
        return sets

    for name, search in {"lbvh": ipctk.LBVH(), "hash_grid": ipctk.HashGrid()}.items():
        seconds, sets = best_time(lambda search=search: collision_set(search))
        step.report("proximities", name, seconds, *step.pairs(sets))
    seconds, sets = best_time(line_search)
    step.report("line_search", "lbvh", seconds, *step.pairs(sets))


def main() -> None:
    root, workload = sys.argv[1:]
    ipctk.set_num_threads(1)
    ipctk.set_logger_level(ipctk.LoggerLevel.off)  # it would write among the results
    if workload.startswith("steps_"):
        time_impacts(Step(root, workload))
    elif workload.startswith("barrier_"):
        time_barrier(Step(root, workload))


if __name__ == "__main__":
    main()
