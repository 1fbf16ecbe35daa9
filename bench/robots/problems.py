"""The robots, scenes and configurations that every library is given."""

import importlib.metadata
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import abut

DATA = Path(os.environ.get("ABUT_DATA", Path(__file__).resolve().parents[3] / "shared"))
PANDA = DATA / "data/panda-problems"
SEED = int(os.environ.get("SEED", "0"))


@dataclass
class Obstacle:
    shape: abut.Box | abut.Cylinder | abut.Voxels
    pose: Any


@dataclass
class Scene:
    obstacles: list[Obstacle]
    start: Any
    goal: Any

    def world(self) -> abut.World:
        world = abut.World()
        for obstacle in self.obstacles:
            world.add(obstacle.shape, obstacle.pose)
        return world


def scan(shapes: list[Any], count: int, rng: np.random.Generator) -> Any:
    """Points on the surface of each of some placed shapes, as a depth camera might give them."""
    near = [rng.uniform(*abut.bounds(shape), (count, 3)) for shape in shapes]
    return np.concatenate(
        [abut.closest_point(*pair).point for pair in zip(shapes, near, strict=True)]
    )


def read_obstacle(given: dict[str, Any]) -> Obstacle:
    pose = abut.pose(given["position"], np.roll(given["quaternion_xyzw"], 1))
    if given["type"] == "box":
        return Obstacle(abut.Box(half_extents=np.divide(given["size"], 2)), pose)
    return Obstacle(abut.Cylinder(radius=given["radius"], half_height=given["length"] / 2), pose)


def read_scenes() -> list[Scene]:
    problems = map(json.loads, (PANDA / "problems.jsonl").read_text().splitlines())
    return [
        Scene(list(map(read_obstacle, p["obstacles"])), np.array(p["start"]), np.array(p["goal"]))
        for p in problems
    ]


def example_robots() -> Path:
    """The folder of robots in the package example-robot-data."""
    package = importlib.metadata.distribution("example-robot-data")
    return Path(str(package.locate_file("cmeel.prefix/share/example-robot-data/robots")))


def robot_files() -> dict[str, tuple[Path, Path]]:
    ur = example_robots() / "ur_description"
    return {
        "panda": (PANDA / "panda.urdf", PANDA / "panda.srdf"),
        "ur5": (ur / "urdf/ur5_robot.urdf", ur / "srdf/ur5.srdf"),
    }


def uniform(robot: abut.Robot, count: int, rng: np.random.Generator) -> Any:
    lower, upper = robot.limits.clip(-np.pi, np.pi).T
    return rng.uniform(lower, upper, (count, len(lower)))


def on_the_way(scene: Scene, count: int, rng: np.random.Generator) -> Any:
    """Between the Panda's start and its goal, which is deep among the obstacles."""
    return scene.start + rng.uniform(size=(count, 1)) * (scene.goal - scene.start)


def edges(
    robot: abut.Robot, world: abut.World, count: int, rng: np.random.Generator
) -> tuple[Any, Any]:
    """As RRT's: from a free configuration towards a random one, by OMPL's default range."""
    starts = uniform(robot, 20 * count, rng)
    starts = starts[~robot.any_collision(starts, world).hit][:count]
    towards = uniform(robot, len(starts), rng) - starts
    share = 0.2 * extent(robot) / np.linalg.norm(towards, axis=1, keepdims=True)
    return starts, starts + towards * share.clip(max=1)


def extent(robot: abut.Robot) -> float:
    return float(np.linalg.norm(np.ptp(robot.limits.clip(-np.pi, np.pi), axis=1)))


def shaped_pairs(robot: abut.Robot) -> list[tuple[int, int]]:
    """The pairs of links that may collide."""
    names, excluded = robot.link_names, set(robot.excluded)
    shaped = [i for i, shapes in enumerate(robot.links.values()) if shapes]
    return [
        (a, b) for b in shaped for a in shaped if a < b and (names[a], names[b]) not in excluded
    ]


def enclosures(robot: abut.Robot, q: Any) -> Any:
    """For (n, links), whether a point of a link is inside another, or the other way round."""
    poses, shapes = robot.link_poses(q), list(robot.links.values())
    found = np.zeros(poses.shape[:2], bool)
    for pair in shaped_pairs(robot):
        for inner, outer in (pair, pair[::-1]):
            point = abut.closest_point(shapes[inner][0], [1, 1, 1]).point
            placed = poses[:, inner, :3] @ np.append(point, 1)
            found[:, pair] |= abut.contains(shapes[outer][0].at(poses[:, outer]), placed)[:, None]
    return found
