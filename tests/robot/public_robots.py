"""Check robots on public data that is too large for the tests: scripts/robots runs it.

Every URDF of example-robot-data must load with Pinocchio's link poses, or have a defect for which
Pinocchio refuses it too. Random edges of the Panda and the UR5 must agree with dense sampling.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pinocchio as pin

import abut

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench/robots"))
import problems  # noqa: E402

EDGES_IN_A_SCENE = 15
SAMPLES = 2000


def pinocchio_configuration(model, robot, q):
    """Pinocchio gives a mimic a value of its own, and a continuous joint a cosine and a sine."""
    values = dict(zip(robot.joint_names, q, strict=True))
    joints = {joint.name: joint for joint in robot.joints}

    def value_of(name):
        joint = joints[name]
        return (
            joint.multiplier * value_of(joint.mimic) + joint.offset if joint.mimic else values[name]
        )

    numbers = []
    for name, joint in list(zip(model.names, model.joints, strict=True))[1:]:
        value = value_of(name)
        numbers += [value] if joint.nq == 1 else [np.cos(value), np.sin(value)]
    return np.array(numbers)


def pose_error(urdf, robot, rng):
    model = pin.buildModelFromUrdf(str(urdf))
    data = model.createData()
    frames = [model.getFrameId(name, pin.BODY) for name in robot.link_names]
    error = 0
    for q in rng.uniform(-2, 2, (5, len(robot.joint_names))):
        pin.framesForwardKinematics(model, data, pinocchio_configuration(model, robot, q))
        theirs = [data.oMf[frame].homogeneous for frame in frames]
        error = max(error, np.abs(robot.link_poses(q) - theirs).max())
    return error


def pinocchio_refuses(urdf, packages):
    try:
        model = pin.buildModelFromUrdf(str(urdf), mimic=True)
        pin.buildGeomFromUrdf(model, str(urdf), pin.COLLISION, package_dirs=[str(packages)])
    except (ValueError, RuntimeError):
        return True
    return False


def verdicts_agree(robot, rng):
    """Against the verbs on each link, near a ball that some links touch."""
    q = rng.uniform(-1, 1, (20, len(robot.joint_names)))
    poses = robot.link_poses(q)
    world = abut.World()
    world.add(abut.Sphere(0.05, center=poses[0, -1, :3, 3]))
    found = robot.distances(q, world, depth=False).world.distance
    for link, shapes in enumerate(robot.links.values()):
        gaps = [world.closest_body(s.at(poses[:, link]), depth=False).distance for s in shapes]
        if not np.allclose(found[:, link], np.min(gaps, axis=0, initial=np.inf), rtol=0, atol=1e-7):
            return False
    return True


def check_files(rng):
    folder = problems.example_robots()
    passes = True
    for urdf in sorted(folder.rglob("*.urdf")):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                robot = abut.load_robot(urdf)
        except (OSError, ValueError) as error:
            is_right = pinocchio_refuses(urdf, folder.parents[1])
            outcome = "refused: " + str(error).removeprefix(f"{urdf}: ")
        else:
            error = pose_error(urdf, robot, rng)
            is_right = error < 1e-9 and verdicts_agree(robot, rng)
            outcome = f"{len(robot.link_names)} links, poses within {error:.0e}"
        print("ok   " if is_right else "WRONG", urdf.name, outcome, flush=True)
        passes &= is_right
    return passes


def check_edges(name, robot, rng):
    times, sampled = [], []
    shares = np.linspace(0, 1, SAMPLES)
    for scene in problems.read_scenes():
        world = scene.world()
        starts, ends = problems.edges(robot, world, EDGES_IN_A_SCENE, rng)
        times += list(robot.time_of_impact(starts, ends, world).time)
        hits = robot.any_collision(np.linspace(starts, ends, SAMPLES, axis=1), world).hit
        sampled += list(np.where(hits.any(axis=1), shares[hits.argmax(axis=1)], np.inf))
    times, sampled = np.array(times), np.array(sampled)
    late, free = np.sum(times > sampled), np.isinf(sampled)
    stopped = np.isfinite(times[free]).sum()
    print(f"{name}: {len(times)} edges, {late} late; {stopped} of {free.sum()} free ones stopped")
    return late == 0 and stopped < 0.01 * free.sum()


def main():
    rng = np.random.default_rng(problems.SEED)
    passes = check_files(rng)
    if problems.PANDA.is_dir():
        for name, files in problems.robot_files().items():
            passes &= check_edges(name, abut.load_robot(*files), rng)
    sys.exit(0 if passes else 1)


if __name__ == "__main__":
    main()
