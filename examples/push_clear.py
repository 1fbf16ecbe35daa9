"""Pushes a configuration out of collision, by the gradients of its links' distances."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

import abut

ARM = Path(__file__).with_name("arm")
# In radians. A gradient holds only near where it was taken.
LONGEST_STEP = 0.1


def push_clear(
    robot: abut.Robot, world: abut.World, start: ArrayLike, clearance: float
) -> NDArray[np.float64]:
    """A configuration near `start` in which every link is `clearance` from all else."""
    q = np.array(start, dtype=float)
    target = 1.2 * clearance
    for _ in range(200):
        gaps = robot.distances(q, world, max_distance=target)
        distance = np.concatenate([gaps.world.distance, gaps.self.distance])
        gradient = np.concatenate([gaps.world.gradient, gaps.self.gradient])
        if distance.min() >= clearance:
            return q
        # The least change of the joints that would bring each near link to the target.
        near = distance < target
        step = np.linalg.lstsq(gradient[near], target - distance[near], rcond=1e-2)[0]
        q += step * LONGEST_STEP / max(np.linalg.norm(step), LONGEST_STEP)
        q = q.clip(*robot.limits.T)
    raise RuntimeError("the links are wedged: start from somewhere else")


def main() -> None:
    robot = abut.load_robot(ARM / "arm.urdf", srdf=ARM / "arm.srdf")
    world = abut.World()
    world.add(abut.Box((0.25, 0.4, 0.1), center=(0.55, 0, 0.1)))  # a table
    world.add(abut.Sphere(0.08, center=(0.3, 0.09, 0.5)))  # a lamp

    start = np.array([0, 0.8, 1.2, 0, 1.0, 0])
    end = push_clear(robot, world, start, clearance=0.02)
    for name, q in (("before", start), ("after", end)):
        gaps = robot.distances(q, world).world.distance
        print(f"{name}: the {robot.link_names[gaps.argmin()]} is at {1000 * gaps.min():.0f} mm")
    print(f"the joints moved by {np.linalg.norm(end - start):.2f} rad")


if __name__ == "__main__":
    main()
