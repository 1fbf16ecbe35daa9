import json
import pickle
import runpy
import shutil

import dask.array as da
import numpy as np
import pytest
from conftest import ROOT
from helpers import assert_same

import abut

ARM = ROOT / "examples/arm"


@pytest.fixture(scope="module")
def arm():
    return abut.load_robot(ARM / "arm.urdf", srdf=ARM / "arm.srdf")


@pytest.fixture
def cell():
    world = abut.World()
    world.add(abut.Box((0.25, 0.4, 0.1), center=(0.55, 0, 0.1)), layer=2)
    world.add(abut.PointCloud(np.random.default_rng(1).uniform(0.3, 0.6, (200, 3)), 0.005))
    return world


@pytest.fixture
def q(arm, rng):
    return rng.uniform(*arm.limits.T, (6, 5, 6))


@pytest.fixture(scope="module")
def panda(data):
    folder = data / "data/panda-problems"
    worlds = []
    for line in (folder / "problems.jsonl").read_text().splitlines():
        worlds.append(abut.World())
        for given in json.loads(line)["obstacles"]:
            if given["type"] == "box":
                shape = abut.Box(np.divide(given["size"], 2))
            else:
                shape = abut.Cylinder(radius=given["radius"], half_height=given["length"] / 2)
            worlds[-1].add(
                shape, abut.pose(given["position"], np.roll(given["quaternion_xyzw"], 1))
            )
    return folder, list(zip(np.load(folder / "configurations.npy"), worlds, strict=True))


def test_the_pandas_hand_poses_and_verdicts(panda):
    folder, problems = panda
    robot = abut.load_robot(folder / "panda.urdf", folder / "panda.srdf")
    rows = [q for q, _ in problems]
    hand = robot.link_poses(rows)[:, :, robot.link_names.index("panda_hand"), :3]
    np.testing.assert_allclose(hand, np.load(folder / "hand_pose.npy"), rtol=0, atol=1e-12)
    found = [robot.any_collision(q, world).hit for q, world in problems]
    found = np.stack([found, robot.any_collision(rows).hit], axis=-1)
    np.testing.assert_array_equal(found, np.load(folder / "meshes.collides.npy"))


def test_the_pandas_sphere_clearances(panda):
    folder, problems = panda
    robot = abut.load_robot(folder / "panda_spherized.urdf", folder / "panda.srdf")
    gaps = [robot.distances(q, world) for q, world in problems]
    found = np.array([[gap.world.distance, gap.self.distance] for gap in gaps]).min(axis=-1)
    expected = np.load(folder / "spheres.clearance.npy")
    np.testing.assert_allclose(found.swapaxes(1, 2), expected, rtol=0, atol=1e-9)


def test_the_pandas_gradients_in_and_out_of_overlap(panda):
    folder, problems = panda
    robot = abut.load_robot(folder / "panda.urdf", folder / "panda.srdf")
    step, errors, overlaps = 1e-6, [], 0
    for q, world in problems[::50]:
        gaps = robot.distances(q, world)
        ahead, behind = (robot.distances(q[:, None] + s * np.eye(7), world) for s in (step, -step))
        for side in ("world", "self"):
            own = getattr(gaps, side)
            kept = np.isfinite(own.distance)
            ends = [getattr(d, side).distance.swapaxes(1, 2)[kept] for d in (ahead, behind)]
            errors += list(
                np.abs((ends[0] - ends[1]) / (2 * step) - own.gradient[kept]).max(axis=1)
            )
            overlaps += np.sum(own.distance[kept] < 0)
    assert overlaps > 50
    assert max(errors) < 1e-3


def test_a_batch_answers_as_single_calls_do(arm, cell, q):
    hits, gaps = arm.any_collision(q, cell, 0.02), arm.distances(q, cell)
    impacts = arm.time_of_impact(q[0, 0] * 0, q, cell)
    assert arm.link_poses(q).shape == (6, 5, 7, 4, 4)
    assert gaps.self.gradient.shape == (6, 5, 7, 6)
    assert 0 < hits.hit.sum() < 30
    assert 0 < impacts.hit.sum() < 30
    for index in np.ndindex(6, 5):
        assert bool(arm.any_collision(q[index], cell, 0.02)) == hits.hit[index]
        np.testing.assert_allclose(
            arm.distances(q[index], cell).world.distance, gaps.world.distance[index]
        )
        impact = arm.time_of_impact(np.zeros(6), q[index], cell)
        assert (np.inf if impact is None else impact.time) == impacts.time[index]
    assert arm.any_collision(np.empty((0, 6)), cell).hit.shape == (0,)


def test_link_masks_let_the_base_stand_on_its_table(arm):
    world = abut.World()
    table = world.add(abut.HalfSpace(), layer=2)
    upright, bowed = np.zeros(6), [0, 2, 0.5, 0, 0, 0]
    found = arm.any_collision(upright, world)
    assert (arm.link_names[found.link], found.other_link, found.body) == ("base", -1, table)
    assert arm.any_collision([upright, bowed], world, link_masks={"base": 1}).hit.tolist() == [
        False,
        True,
    ]
    assert not arm.any_collision(bowed, world, mask=1)
    assert not arm.any_collision(bowed, world, ignore=table)


def test_contains_takes_images_and_frames(arm, q, rng):
    points = rng.uniform(-0.3, 0.3, (6, 40, 3)) + [0, 0, 0.2]
    points[0, 0] = np.nan
    alone = np.array([[arm.contains(row, cloud, 0.1) for cloud in points] for row in q[:, 0]])
    assert 0.05 < alone.mean() < 0.95
    assert arm.contains(q[0, 0], [0, 0, 0.05]) is True
    np.testing.assert_array_equal(arm.contains(q[0, 0], points, 0.1), alone[0])
    np.testing.assert_array_equal(arm.contains(q[:, 0], points[1], 0.1), alone[:, 1])
    np.testing.assert_array_equal(arm.contains(q[:, :1], points, 0.1), alone)


def test_a_robot_pickles_whole_without_its_files(tmp_path, cell, q, random_poses):
    copied = shutil.copytree(ARM, tmp_path / "arm")
    robot = abut.load_robot(copied / "arm.urdf", copied / "arm.srdf").at(random_poses(reach=0.1))
    robot = robot.attached("can", abut.Cylinder(0.03, 0.06), link="claw", touching=["wrist"])
    shutil.rmtree(copied)
    again = pickle.loads(pickle.dumps(robot))
    assert (again.link_names, again.excluded) == (robot.link_names, robot.excluded)
    np.testing.assert_array_equal(again.limits, robot.limits)
    found = pickle.loads(pickle.dumps(again.distances(q, cell)))
    assert_same(found.world, robot.distances(q, cell).world)
    assert_same(found.self, robot.distances(q, cell).self)


def test_a_robot_from_code_keeps_its_mimics():
    finger = abut.Box((0.01, 0.01, 0.05))
    joints = [
        abut.Joint("open", "prismatic", "palm", "left", axis=(0, 1, 0), limits=(0, 0.04)),
        abut.Joint(
            "other", "prismatic", "palm", "right", axis=(0, 1, 0), mimic="open", multiplier=-1
        ),
    ]
    hand = pickle.loads(
        pickle.dumps(abut.Robot({"palm": None, "left": finger, "right": [finger]}, joints))
    )
    assert (hand.joint_names, hand.limits.tolist()) == (["open"], [[0, 0.04]])
    gaps = hand.distances([0.03]).self
    np.testing.assert_allclose(gaps.distance, [np.inf, 0.04, 0.04])
    np.testing.assert_allclose(gaps.gradient[:, 0], [0, 2, 2])
    assert hand.time_of_impact([0.04], [0]).time == pytest.approx(0.75, abs=1e-5)


def test_dask_arrays_give_the_same_answers(arm, cell, q, rng):
    lazy = da.from_array(q, chunks=(4, 2, 6))
    points = rng.uniform(-0.3, 0.3, (50, 3))
    for given in (q[0, 0], lazy, lazy[0, 0]):
        found = arm.contains(given, da.from_array(points, chunks=20), 0.1).compute()
        np.testing.assert_array_equal(found, arm.contains(np.asarray(given), points, 0.1))
    point = [0, 0, 0.5]
    np.testing.assert_array_equal(arm.contains(lazy, point, 0.1), arm.contains(q, point, 0.1))
    np.testing.assert_array_equal(arm.link_poses(lazy).compute(), arm.link_poses(q))
    assert_same(arm.any_collision(lazy).compute(), arm.any_collision(q))
    assert_same(
        arm.time_of_impact(q[0, 0], lazy, cell).compute(), arm.time_of_impact(q[0, 0], q, cell)
    )
    later, now = arm.distances(lazy, cell, 0.2, mask=2), arm.distances(q, cell, 0.2, mask=2)
    cell.remove(cell.ids())
    assert_same(later.compute().world, now.world)


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda arm: arm.any_collision(np.zeros(7)), ValueError, r"\(\.\.\., 6\).*not \(7,\)"),
        (lambda arm: arm.link_poses([[0] * 6, [np.nan] * 6]), ValueError, 'row 1.*"pan"'),
        (lambda arm: arm.any_collision(np.zeros(6), link_masks={"foot": 1}), ValueError, '"foot"'),
        (lambda arm: arm.at(np.tile(np.eye(4), (2, 1, 1))), ValueError, "not a batch"),
        (lambda _: abut.load_robot(ARM / "absent.urdf"), FileNotFoundError, "absent.urdf"),
        (lambda _: abut.Robot({"a": "box"}), TypeError, 'link "a"'),
        (
            lambda _: abut.Robot({"a": None}, [abut.Joint("j", "ball", "a", "b")]),
            ValueError,
            'joint "j".*"ball"',
        ),
    ],
)
def test_bad_input_is_named(arm, call, kind, message):
    with pytest.raises(kind, match=message):
        call(arm)


def test_a_urdf_with_only_visuals_warns(tmp_path):
    (tmp_path / "bare.urdf").write_text('<robot><link name="a"><visual/></link></robot>')
    with pytest.warns(UserWarning, match="no <collision>"):
        assert not abut.load_robot(tmp_path / "bare.urdf").any_collision([])


def test_no_planned_path_collides(run_python):
    printed = run_python(f"""
        import runpy
        example = runpy.run_path({str(ROOT / "examples/plan_path.py")!r})
        example["util"].RNG.setSeed(1)
        example["main"]()
    """)
    assert "going straight, the upper_arm hits" in printed
    assert float(printed.split()[-3]) >= 5


def test_a_configuration_is_pushed_clear(capsys):
    runpy.run_path(str(ROOT / "examples/push_clear.py"), run_name="__main__")
    before, after, _ = (float(line.split()[-2]) for line in capsys.readouterr().out.splitlines())
    assert before < -30
    assert after >= 20
