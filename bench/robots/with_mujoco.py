"""MuJoCo, which takes the hull of each mesh."""

from typing import Any

import mujoco
import numpy as np
from problems import Scene
from timing import best_time

import abut


def placement(pose: Any) -> dict[str, Any]:
    quaternion = np.empty(4)
    mujoco.mju_mat2Quat(quaternion, pose[:3, :3].ravel())
    return {"pos": pose[:3, 3], "quat": quaternion}


def add_geom(spec: Any, body: Any, placed: Any) -> None:
    shape, kinds = placed.shape, mujoco.mjtGeom
    if isinstance(shape, abut.Box):
        form = {"type": kinds.mjGEOM_BOX, "size": shape.half_extents}
    elif isinstance(shape, abut.Cylinder):
        form = {"type": kinds.mjGEOM_CYLINDER, "size": [shape.radius, shape.half_height, 0]}
    else:
        mesh = spec.add_mesh(name=str(len(spec.meshes)), uservert=shape.vertices.ravel())
        form = {"type": kinds.mjGEOM_MESH, "meshname": mesh.name}
    body.add_geom(**form, **placement(placed.pose))


def build(robot: abut.Robot, scene: Scene) -> Any:
    spec = mujoco.MjSpec()
    flags = mujoco.mjtDisableBit
    spec.option.disableflags = flags.mjDSBL_FILTERPARENT | flags.mjDSBL_MULTICCD
    root = robot.link_names[0]
    bodies = {root: spec.worldbody.add_body(name=f"link {root}")}
    for joint in robot.joints:
        body = bodies[joint.parent].add_body(name=f"link {joint.child}", **placement(joint.origin))
        bodies[joint.child] = body
        if joint.type != "fixed":
            body.add_joint(axis=joint.axis)
    for name, shapes in robot.links.items():
        for shape in shapes:
            add_geom(spec, bodies[name], shape.at(np.eye(4)))
    for first, second in robot.excluded:
        spec.add_exclude(bodyname1=f"link {first}", bodyname2=f"link {second}")
    for obstacle in scene.obstacles:
        add_geom(spec, spec.worldbody, obstacle.shape.at(obstacle.pose))
    return spec.compile()


def collisions(robot: abut.Robot, scene: Scene, q: Any) -> tuple[float, Any]:
    """The time leaves out Python's share, which is that of the same loop on an empty model."""

    def timed(model: Any, position: Any = None) -> tuple[float, Any]:
        data, rows = mujoco.MjData(model), list(q)
        position = data.qpos if position is None else position

        def collides(row: Any) -> bool:
            position[:] = row
            mujoco.mj_kinematics(model, data)
            mujoco.mj_collision(model, data)
            return bool(data.ncon)

        return best_time(lambda: list(map(collides, rows)))

    took, hits = timed(build(robot, scene))
    overhead, _ = timed(mujoco.MjSpec().compile(), np.empty(q.shape[1]))
    return took - overhead, hits
