import numpy as np
import pytest
from props import BALL, CRATE, INPUTS, UP, assert_close, assert_fields, lifted

import abut

LIFT = {
    "name": "lift",
    "type": "prismatic",
    "parent": "base",
    "child": "head",
    "origin": lifted(2),
    "axis": UP,
    "limits": (-1, 9),
}
LINKS = {"base": CRATE, "head": BALL}
EVERY_BODY = {"mask": 1, "link_masks": {"head": 1}, "ignore": [], "threads": 1}


@pytest.fixture
def scene():
    """A ball that slides along z. At 0 it is 0.5 above its base, and 2.5 below a ceiling."""
    world = abut.World()
    robot = abut.Robot(links=LINKS, joints=[abut.Joint(**LIFT)], excluded=[], threads=1)
    return robot, world, world.add(CRATE, lifted(6))


def test_description(scene):
    robot = scene[0]
    assert (robot.link_names, robot.joint_names) == (list(robot.links), ["lift"])
    assert_fields(robot.joints[0], **LIFT)
    assert_fields(robot.at(pose=lifted(1)), base=lifted(1), limits=[[-1, 9]], excluded=[])
    assert_close(robot.link_poses(q=[1], threads=1), lifted(0, 3))
    assert robot.attached("load", abut.Sphere(1.5), "head").any_collision([0])
    held = robot.attached(name="load", shape=abut.Sphere(1.5), link="head", touching=["base"])
    assert not held.any_collision([0])


def test_mimic():
    rule = {"mimic": "lift", "multiplier": 2, "offset": 1}
    joints = [abut.Joint(**LIFT), abut.Joint("follow", "prismatic", "base", "shadow", **rule)]
    robot = abut.Robot({**LINKS, "shadow": None}, joints, base=lifted(1))
    assert_fields(robot.joints[1], **rule)
    assert_close(robot.link_poses([3]), lifted(1, 6, 8))


def test_files():
    files = {"urdf": INPUTS / "slider.urdf", "srdf": INPUTS / "slider.srdf"}
    robot = abut.load_robot(**files, packages=[INPUTS], threads=1)
    assert (robot.link_names, robot.excluded) == (["base", "head"], [("base", "head")])


def test_collisions(scene):
    robot, world, ceiling = scene
    margins = {"world": world, "margin": 0.5, "self_margin": 0.25, **EVERY_BODY}
    assert_fields(robot.any_collision(q=[4], **margins), link=1, other_link=-1, body=ceiling)
    assert_fields(robot.any_collision([[0], [-1]]), hit=[False, True])
    assert_fields(robot.time_of_impact(q0=[0], q1=[4], **margins), 1e-3, time=0.5, converged=True)
    points = [(0, 0, 2.75), (0, 0, 6)]
    assert_close(robot.contains(q=[0], points=points, margin=0.5, threads=1), [True, False])


def test_distances(scene):
    robot, world, ceiling = scene
    options = {"max_distance": 9, "depth": True, "each_link": True, **EVERY_BODY}
    found = robot.distances(q=[0], world=world, **options)
    assert_fields(found.world, distance=[4, 2.5], body=[ceiling] * 2, gradient=[[0], [-1]])
    assert_fields(found.self, normal=[UP, np.negative(UP)], other_link=[1, 0], error_bound=[0, 0])
    assert_fields(found.self, point_a=[UP, (0, 0, 1.5)], point_b=[(0, 0, 1.5), UP])
