"""Pinocchio with Coal. Its meshes are abut's triangles, since Coal's own reader scrambles one."""

from pathlib import Path
from typing import Any

import coal
import numpy as np
import pinocchio as pin
from problems import Scene, shaped_pairs
from timing import best_time

import abut

POOLS = {
    "pool": pin.BroadPhaseManagerPool_DynamicAABBTreeCollisionManager,
    "tree pool": pin.TreeBroadPhaseManagerPool_DynamicAABBTreeCollisionManager,
}
MANAGERS = {
    "broad phase": pin.BroadPhaseManager_DynamicAABBTreeCollisionManager,
    "tree broad phase": pin.TreeBroadPhaseManager_DynamicAABBTreeCollisionManager,
}


def to_coal(shape: Any) -> Any:
    if isinstance(shape, abut.Box):
        return coal.Box(*2 * shape.half_extents)
    if isinstance(shape, abut.Cylinder):
        return coal.Cylinder(shape.radius, 2 * shape.half_height)
    if isinstance(shape, abut.Voxels):
        return coal.makeOctree((shape.cells + 0.5) * shape.size, shape.size)
    mesh = coal.BVHModelOBBRSS()
    mesh.beginModel(len(shape.triangles), len(shape.vertices))
    mesh.addVertices(np.array(shape.vertices))
    mesh.addTriangles(shape.triangles.astype(np.int64))
    mesh.endModel()
    return mesh


class Pinocchio:
    """Each link has one shape at most. The links' objects come first, and then the obstacles."""

    def __init__(self, urdf: Path, robot: abut.Robot, scene: Scene) -> None:
        self.model = pin.buildModelFromUrdf(str(urdf))
        self.data = self.model.createData()
        self.geometry = pin.GeometryModel()
        self.links: list[int] = []
        self.shapes = []
        for link, (name, shapes) in enumerate(robot.links.items()):
            for shape in shapes:
                placed = shape.at(np.eye(4))
                frame = self.model.frames[self.model.getFrameId(name, pin.BODY)]
                self._add(frame.parentJoint, frame.placement * pin.SE3(placed.pose), placed.shape)
                self.links.append(link)
        for obstacle in scene.obstacles:
            self._add(0, pin.SE3(obstacle.pose), obstacle.shape)
        own = len(self.links)
        self.pairs = [(a, b) for a in range(own) for b in range(own, len(self.shapes))]
        self.pairs += [(self.links.index(a), self.links.index(b)) for a, b in shaped_pairs(robot)]
        for pair in self.pairs:
            self.geometry.addCollisionPair(pin.CollisionPair(*pair))
        self.geometry_data = self.geometry.createData()
        for request in self.geometry_data.collisionRequests:
            request.enable_contact = False
        self._place(pin.neutral(self.model))
        self.pools = {name: make(self.model, self.geometry, 1) for name, make in POOLS.items()}
        for pool in self.pools.values():
            pool.update(self.geometry_data)

    def _add(self, joint: int, placement: Any, shape: Any) -> None:
        name = str(len(self.shapes))
        self.geometry.addGeometryObject(pin.GeometryObject(name, joint, placement, to_coal(shape)))
        self.shapes.append(shape)

    def _place(self, q: Any) -> None:
        pin.updateGeometryPlacements(self.model, self.data, self.geometry, self.geometry_data, q)

    def batch(self, variant: str, q: Any, until_first: bool = False) -> tuple[float, Any]:
        columns = np.asfortranarray(q.T)
        pool = self.pools[variant]
        return best_time(
            lambda: pin.computeCollisionsInParallel(1, pool, columns, True, until_first), 0
        )

    def calls(self, variant: str, q: Any) -> tuple[float, Any]:
        manager = MANAGERS[variant](self.model, self.geometry, self.geometry_data)
        model, data, rows = self.model, self.data, list(q)
        return best_time(
            lambda: [pin.computeCollisions(model, data, manager, r, True) for r in rows]
        )

    def distances(self, q: Any, for_each_link: bool) -> tuple[float, Any]:
        """The (n, 2, links) distances to the world and to self, or the (n, 2, 1) least of those.

        Pairs are tried nearest first, by a ball around each link, until the balls rule out the
        rest. Only Coal's own work is timed: not the kinematics, the pruning or Python's calls.
        """
        own = len(self.links)
        found = np.full((len(q), 2, own if for_each_link else 1), np.inf)
        objects = [entry.geometry for entry in self.geometry.geometryObjects]
        request, result = coal.DistanceRequest(), coal.DistanceResult()
        request.enable_signed_distance = False
        calls = []

        def measure(a: Any, pose_a: Any, b: Any, pose_b: Any, bound: float) -> float:
            result.min_distance = bound
            coal.distance(a, pose_a, b, pose_b, request, result)
            return float(result.min_distance)

        for row, least in zip(q, found, strict=True):
            self._place(row)
            poses = [pose.homogeneous for pose in self.geometry_data.oMg]
            places = [coal.Transform3s(pose[:3, :3], pose[:3, 3]) for pose in poses]
            for lower, a, b in sorted(self._ball_gaps(poses)):
                kind = int(b < own)
                slots = [a, b if kind else a] if for_each_link else [0]
                bound = least[kind, slots].max()
                if bound > max(lower, 0):
                    calls.append((objects[a], places[a], objects[b], places[b], bound))
                    least[kind, slots] = least[kind, slots].clip(max=max(measure(*calls[-1]), 0))
        ball = (coal.Sphere(1), coal.Transform3s())
        took, _ = best_time(lambda: [measure(*call) for call in calls])
        overhead, _ = best_time(lambda: [measure(*ball, *ball, np.inf) for _ in calls])
        return took - overhead, found

    def _ball_gaps(self, poses: list[Any]) -> list[tuple[float, int, int]]:
        balls = []
        for entry, pose in zip(self.geometry.geometryObjects, poses, strict=True):
            entry.geometry.computeLocalAABB()
            center = pose[:3, :3] @ entry.geometry.aabb_center + pose[:3, 3]
            balls.append(abut.Sphere(entry.geometry.aabb_radius, center=center))
        others = balls[: len(self.links)]
        others += [self.shapes[b].at(poses[b]) for b in range(len(self.links), len(poses))]
        return [(abut.distance(balls[a], others[b]).distance, a, b) for a, b in self.pairs]
