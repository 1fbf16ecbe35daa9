"""Time robots beside Pinocchio and MuJoCo: python bench/robots

Every library gets every tenth scene of the Panda problems in $ABUT_DATA, on one thread. Verdicts
and distances are held against Pinocchio's, but a link that lies inside another counts as colliding.
Edges are held against 2,000 samples on each.
"""

import json
from collections import defaultdict
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import problems
import with_mujoco
from timing import best_time
from with_pinocchio import MANAGERS, POOLS, Pinocchio

import abut

# For each scene.
CONFIGURATIONS = 256
CALLS = 32
CLEARANCES = 16
EDGES = 16
DENSE_SAMPLES = 2000
# For each obstacle.
SCANNED = 10_000
VOXEL = 0.02
# OMPL's default, as a share of the joint space's extent.
RESOLUTION = 0.01
DISTANCE_TOLERANCE = 1e-5


class Table:
    """Adds up the scenes, for each query and each way to answer it."""

    def __init__(self, workload: str) -> None:
        self.workload = workload
        self.times: dict[tuple[str, str, str], list[float]] = defaultdict(list)
        self.wrong: dict[tuple[str, str, str], Any] = defaultdict(int)

    def add(self, query: str, peer: str, variant: str, time: float, excess: Any) -> None:
        """`excess` is positive where a collision is missed, and negative where one is false."""
        self.times[query, peer, variant].append(time)
        self.wrong[query, peer, variant] += np.array([np.sum(excess > 0), np.sum(excess < 0)])

    def add_hits(self, key: tuple[str, str, str], timed: tuple[float, Any], truth: Any) -> None:
        self.add(*key, timed[0] / len(truth), np.int8(truth) - np.int8(timed[1]))

    def print(self) -> None:
        for (query, peer, variant), times in self.times.items():
            line = {"peer": peer, "variant": variant, "workload": self.workload, "query": query}
            time = np.median(times) if query == "edge" else np.mean(times)
            missed, false = self.wrong[query, peer, variant].tolist()
            answer = {"missed": missed, "false": false}
            print(json.dumps({**line, "ns_per_item": 1e9 * time, "answer": answer}), flush=True)


class Contest:
    """One robot in one scene."""

    def __init__(self, table: Table, urdf: Path, robot: abut.Robot, scene: problems.Scene) -> None:
        self.table, self.robot, self.scene = table, robot, scene
        self.world = scene.world()
        self.pinocchio = Pinocchio(urdf, robot, scene)

    def batch(self, q: Any) -> Any:
        robot, world, add = self.robot, self.world, self.table.add_hits
        truth = self.pinocchio.batch("pool", q)[1] | problems.enclosures(robot, q).any(axis=1)
        ours = best_time(lambda: robot.any_collision(q, world, threads=1).hit)
        add(("boolean", "abut", "default"), ours, truth)
        for variant in POOLS:
            add(("boolean", "pinocchio", variant), self.pinocchio.batch(variant, q), truth)
        return truth

    def collisions(self, q: Any) -> None:
        robot, world, add = self.robot, self.world, self.table.add_hits
        truth = self.batch(q)
        add(("boolean", "mujoco", "hulls"), with_mujoco.collisions(robot, self.scene, q), truth)

        rows, truth = list(q[:CALLS]), truth[:CALLS]
        ours = best_time(lambda: [robot.any_collision(row, world).hit for row in rows])
        add(("boolean_call", "abut", "default"), ours, truth)
        for variant in MANAGERS:
            add(
                ("boolean_call", "pinocchio", variant),
                self.pinocchio.calls(variant, q[:CALLS]),
                truth,
            )

    def clearances(self, q: Any) -> None:
        links, add = self.pinocchio.links, self.table.add

        def ours(**options: bool) -> tuple[float, Any]:
            time, gaps = best_time(
                lambda: self.robot.distances(q, self.world, threads=1, **options)
            )
            return time, np.stack([gaps.world.distance, gaps.self.distance], 1)[..., links].clip(0)

        theirs = self.pinocchio.distances(q, for_each_link=True)
        truth = theirs[1].copy()
        truth[:, 1][problems.enclosures(self.robot, q)[:, links]] = 0
        for key, (time, found) in {
            ("clearance_each_link", "abut", "default"): ours(depth=False),
            ("clearance_each_link", "coal", "pruned"): theirs,
            ("clearance_each_link_signed", "abut", "default"): ours(),
        }.items():
            add(*key, time / len(q), excess(found, truth))
        for key, (time, found) in {
            ("clearance", "abut", "default"): ours(depth=False, each_link=False),
            ("clearance", "coal", "pruned"): self.pinocchio.distances(q, for_each_link=False),
        }.items():
            add(*key, time / len(q), excess(found.min(axis=2), truth.min(axis=2)))

    def points(self, q: Any, others: Any, rng: np.random.Generator) -> None:
        """No peer has this query, so it is held against the verbs on each link."""
        posed = zip(self.robot.links.values(), self.robot.link_poses(q), strict=True)
        links = [shape.at(pose) for shapes, pose in posed for shape in shapes]
        points = np.concatenate([problems.scan(links, SCANNED // 10, rng), others])
        probes = abut.Point().at(abut.pose(points))
        plain = best_time(
            lambda: np.any([abut.intersects(link, probes, 0.01, threads=1) for link in links], 0)
        )
        ours = best_time(lambda: self.robot.contains(q, points, 0.01, threads=1))
        self.table.add_hits(("contains", "abut", "default"), ours, plain[1])
        self.table.add_hits(("contains", "verbs", "each link"), plain, plain[1])

    def edges(self, rng: np.random.Generator) -> None:
        robot, world = self.robot, self.world
        spacing = RESOLUTION * problems.extent(robot)
        for start, end in zip(*problems.edges(robot, world, EDGES, rng), strict=True):
            truth = robot.any_collision(np.linspace(start, end, DENSE_SAMPLES), world).hit.any()
            ours = best_time(lambda a=start, b=end: [bool(robot.time_of_impact(a, b, world))], 0)
            self.table.add_hits(("edge", "abut", "default"), ours, [truth])
            samples = np.linspace(end, start, int(np.linalg.norm(end - start) / spacing) + 1, False)
            time, hits = self.pinocchio.batch("pool", samples, until_first=True)
            self.table.add_hits(("edge", "pinocchio", "sampled"), (time, [hits.any()]), [truth])


def excess(found: Any, truth: Any) -> Any:
    return np.int8(found > truth + DISTANCE_TOLERANCE) - np.int8(found < truth - DISTANCE_TOLERANCE)


def run(name: str, urdf: Path, srdf: Path, is_on_the_way: bool) -> None:
    rng = np.random.default_rng(problems.SEED)
    robot = abut.load_robot(urdf, srdf)
    table = Table(f"robot_{name}_{'way' if is_on_the_way else 'uniform'}")
    for scene in problems.read_scenes()[problems.SEED % 10 :: 10]:
        contest = Contest(table, urdf, robot, scene)
        if is_on_the_way:
            q = problems.on_the_way(scene, CONFIGURATIONS, rng)
        else:
            q = problems.uniform(robot, CONFIGURATIONS, rng)
            contest.edges(rng)
        contest.collisions(q)
        contest.clearances(q[:CLEARANCES])
    table.print()


def run_on_scans(urdf: Path, srdf: Path) -> None:
    rng = np.random.default_rng(problems.SEED)
    robot, table = abut.load_robot(urdf, srdf), Table("robot_panda_voxels")
    for scene in problems.read_scenes()[::100]:
        points = problems.scan([o.shape.at(o.pose) for o in scene.obstacles], SCANNED, rng)
        scene.obstacles = [problems.Obstacle(abut.Voxels(points, VOXEL), np.eye(4))]
        contest = Contest(table, urdf, robot, scene)
        contest.batch(problems.on_the_way(scene, CONFIGURATIONS, rng))
        contest.edges(rng)
        contest.points(scene.goal, points, rng)
    table.print()


def run_on_threads(urdf: Path, srdf: Path) -> None:
    robot, world = abut.load_robot(urdf, srdf), problems.read_scenes()[0].world()
    q = problems.uniform(robot, 100_000, np.random.default_rng(problems.SEED))
    queries = {
        "boolean": (100_000, lambda n, **k: robot.any_collision(q[:n], world, **k).hit),
        "clearance": (
            4000,
            lambda n, **k: robot.distances(q[:n], world, depth=False, **k).world.body,
        ),
        "edge": (2000, lambda n, **k: robot.time_of_impact(q[:n], q[-n:], world, **k).hit),
    }
    for query, (count, ask) in queries.items():
        for threads in (1, 2):
            took, found = best_time(partial(ask, count, threads=threads), 1, perf_counter)
            line = {"peer": "abut", "variant": f"threads_{threads}", "workload": "panda"}
            answer = {"count": int(np.count_nonzero(found)), "sum": 0, "wrong": 0}
            print(
                json.dumps(
                    {**line, "query": query, "ns_per_item": 1e9 * took / count, "answer": answer}
                )
            )


if problems.PANDA.is_dir():
    files = problems.robot_files()
    run("panda", *files["panda"], is_on_the_way=True)
    for name, (urdf, srdf) in files.items():
        run(name, urdf, srdf, is_on_the_way=False)
    run_on_scans(*files["panda"])
    run_on_threads(*files["panda"])
