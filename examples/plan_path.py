"""Plans a path with OMPL, on which every edge is proved free. It needs `pip install ompl`."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from ompl import base, geometric, util

import abut

ARM = Path(__file__).with_name("arm")


def plan(
    robot: abut.Robot, world: abut.World, start: ArrayLike, goal: ArrayLike, margin: float
) -> NDArray[np.float64]:
    """Waypoints, between which straight lines keep `margin` from the world."""
    joints = len(robot.joint_names)
    space = base.RealVectorStateSpace(joints)
    bounds = base.RealVectorBounds(joints)
    bounds.low, bounds.high = robot.limits.T.tolist()
    space.setBounds(bounds)

    class ProvedEdges(base.MotionValidator):
        def checkMotion(self, a: base.State, b: base.State) -> bool:
            return robot.time_of_impact(a[0:joints], b[0:joints], world, margin) is None

    def state_of(q: ArrayLike) -> base.State:
        state = space.allocState()
        state[0:joints] = np.asarray(q).tolist()
        return state

    setup = geometric.SimpleSetup(space)
    information = setup.getSpaceInformation()
    setup.setStateValidityChecker(lambda q: not robot.any_collision(q[0:joints], world, margin))
    information.setMotionValidator(ProvedEdges(information))
    setup.setPlanner(geometric.RRTConnect(information))
    setup.setStartAndGoalStates(state_of(start), state_of(goal))
    setup.solve(30.0)
    if not setup.haveExactSolutionPath():
        raise RuntimeError(f"no path: {setup.getLastPlannerStatus().asString()}")
    path = setup.getSolutionPath()
    setup.getPathSimplifier().reduceVertices(path)
    return np.array([state[0:joints] for state in path.getStates()])


def main() -> tuple[abut.Robot, abut.World, NDArray[np.float64]]:
    util.setLogLevel(util.LOG_WARN)
    robot = abut.load_robot(ARM / "arm.urdf", srdf=ARM / "arm.srdf")
    world = abut.World()
    world.add(abut.HalfSpace(point=(0, 0, -0.01)))
    world.add(abut.Box((0.3, 0.002, 0.3), center=(0.55, 0, 0.3)))  # a thin partition
    world.add(abut.Box((0.5, 0.6, 0.01), center=(0.3, 0, 0.85)))  # a shelf above it
    world.add(abut.Capsule(radius=0.003, start=(-0.3, 0, 0), end=(-0.3, 0, 1)))  # a cable behind

    start, goal = [-0.6, 0.8, 1.2, 0, 1.0, 0], [0.6, 0.8, 1.2, 0, 1.0, 0]
    if impact := robot.time_of_impact(start, goal, world):
        print(f"going straight, the {robot.link_names[impact.link]} hits at {impact.time:.3f}")

    path = plan(robot, world, start, goal, margin=0.005)
    samples = np.linspace(path[:-1], path[1:], 1000)
    gaps = robot.distances(samples, world, each_link=False).world.distance
    print(f"the path has {len(path)} waypoints, and stays {1000 * gaps.min():.1f} mm clear")
    return robot, world, path


if __name__ == "__main__":
    main()
