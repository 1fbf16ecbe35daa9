#!/usr/bin/env python3
"""Time the Python package beside Coal's: python_calls.py FOLDER WORKLOAD

It prints the same lines as the C++ drivers. The variant "python" is a batch on one thread, from
arrays of poses to arrays of results. The queries "*_call" place nothing, and "*_loop" place both
shapes of a million pairs.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import coal
import numpy as np

import abut

LOOP_SIZE = 1_000_000
Answer = tuple[int, float]


class Run:
    def __init__(self, root: str, workload: str) -> None:
        self.workload = workload
        self.folder = Path(root) / workload

    def load(self, name: str) -> Any:
        return np.load(self.folder / f"{name}.npy")

    def time(
        self,
        peer: str,
        query: str,
        variant: str,
        size: int,
        work: Callable[[], Any],
        sum_up: Callable[[Any], Answer] = lambda answer: answer,
    ) -> None:
        times: list[float] = []
        while len(times) < 3 or sum(times) < 0.4:
            start = time.thread_time()
            result = work()
            times.append(time.thread_time() - start)
            count, total = sum_up(result)
            del result
        line = {"peer": peer, "variant": variant, "workload": self.workload, "query": query}
        answer = {"count": int(count), "sum": float(total), "wrong": 0}
        print(json.dumps({**line, "ns_per_item": min(times) / size * 1e9, "answer": answer}))


def gap_answer(distances: Any) -> Answer:
    return (distances <= 0).sum(), distances.clip(0).sum()


def time_batches(run: Run, a: Any, b: Any) -> None:
    poses = run.load("poses")
    first, second = poses[:, 0].copy(), poses[:, 1].copy()

    def ask(verb: Callable[..., Any], **options: Any) -> Any:
        return verb(a.at(first), b.at(second), threads=1, **options)

    def gaps() -> Answer:
        return gap_answer(ask(abut.distance, depth=not isinstance(a, abut.Mesh)).distance)

    def depths(found: Any) -> Answer:
        return np.count_nonzero(found.count), -found.penetrations.min(axis=1).sum()

    size = len(poses)
    run.time("abut", "boolean", "python", size, lambda: (ask(abut.intersects).sum(), 0))
    run.time("abut", "distance", "python", size, gaps)
    if isinstance(a, abut.ConvexHull):
        run.time("abut", "manifold", "python", size, lambda: ask(abut.contact), depths)


def time_boxes(run: Run) -> None:
    sizes = [run.load(f"{side}_shape")[1:] for side in "ab"]
    a, b = (abut.Box(half) for half in sizes)
    coal_a, coal_b = (coal.Box(*(2 * half)) for half in sizes)
    poses = run.load("poses")
    ours = [(a.at(p), b.at(q)) for p, q in poses]
    theirs = [tuple(coal.Transform3s(m[:, :3], m[:, 3]) for m in pair) for pair in poses]

    # Coal's quickest form: a functor for the pair, no contact data, and its result kept.
    collide, request, result = (
        coal.ComputeCollision(coal_a, coal_b),
        coal.CollisionRequest(),
        coal.CollisionResult(),
    )
    request.enable_contact = False
    measure, gap_request, gap = (
        coal.ComputeDistance(coal_a, coal_b),
        coal.DistanceRequest(),
        coal.DistanceResult(),
    )
    gap_request.enable_signed_distance = False

    def coal_hits(pairs: list[Any]) -> Answer:
        return sum(result.clear() or collide(p, q, request, result) for p, q in pairs), 0

    def coal_gaps() -> Answer:
        return gap_answer(
            np.array([gap.clear() or measure(p, q, gap_request, gap) for p, q in theirs])
        )

    def our_gaps() -> Answer:
        return gap_answer(np.array([abut.distance(p, q).distance for p, q in ours]))

    size = len(poses)
    run.time("coal", "boolean_call", "python", size, lambda: coal_hits(theirs))
    run.time(
        "abut",
        "boolean_call",
        "default",
        size,
        lambda: (sum(abut.intersects(p, q) for p, q in ours), 0),
    )
    run.time("coal", "distance_call", "python", size, coal_gaps)
    run.time("abut", "distance_call", "default", size, our_gaps)

    rows = np.arange(LOOP_SIZE) % size
    first, second, listed = poses[rows, 0], poses[rows, 1], [theirs[row] for row in rows]
    run.time("coal", "boolean_loop", "python", LOOP_SIZE, lambda: coal_hits(listed))
    run.time(
        "abut",
        "boolean_loop",
        "default",
        LOOP_SIZE,
        lambda: (abut.intersects(a.at(first), b.at(second), threads=1).sum(), 0),
    )


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    run = Run(*sys.argv[1:])
    if run.workload == "convex_box_box":
        time_boxes(run)
    elif run.workload.startswith("convex_hull"):
        time_batches(run, *(abut.ConvexHull(run.load(f"{side}_vertices")) for side in "ab"))
    elif run.workload.startswith("mesh_"):
        arrays = [(run.load(f"{side}_vertices"), run.load(f"{side}_faces")) for side in "ab"]
        time_batches(run, *(abut.Mesh(*pair, solid=False) for pair in arrays))


if __name__ == "__main__":
    main()
