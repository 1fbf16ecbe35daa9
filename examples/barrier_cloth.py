"""Drops a cloth on a pyramid, by Newton's method on an incremental potential.

IPC Toolkit gives the barrier's energy and derivatives. abut gives the pairs that they are summed
over, and the longest step that is free. It needs `pip install ipctk scipy`.
"""

import ipctk
import numpy as np
import scipy.sparse
import scipy.sparse.linalg
from numpy.typing import NDArray

import abut

Points = NDArray[np.float64]
Indices = NDArray[np.int32]

SIDE = 15
TIME_STEP = 0.02
GRAVITY = np.array([0, 0, -9.81])
SPRING_STIFFNESS = 4e3
# The barrier acts within this distance.
MARGIN = 0.01
BARRIER_STIFFNESS = 1e9


def scene() -> tuple[Points, Indices]:
    """The cloth's vertices come first. The pyramid and the floor follow, and never move."""
    u, v = np.meshgrid(*[np.linspace(-0.7, 0.7, SIDE)] * 2, indexing="ij")
    cloth = np.stack([u + 0.03, v + 0.01, np.full_like(u, 0.55)], -1).reshape(-1, 3)
    i = np.arange(SIDE**2).reshape(SIDE, SIDE)[:-1, :-1].ravel()
    cells = np.stack([i, i + SIDE, i + 1, i + 1, i + SIDE, i + SIDE + 1], -1).reshape(-1, 3)
    square = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
    fixed = np.vstack([0.2 * square + [0, 0, 0.05], [[0, 0, 0.5]], 3 * square])
    sides = np.array([[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4], [5, 6, 7], [5, 7, 8]])
    return np.vstack([cloth, fixed]), np.vstack([cells, sides + SIDE**2]).astype(np.int32)


class Barrier:
    """IPC Toolkit's barrier, on the pairs that abut finds."""

    def __init__(self, rest: Points, faces: Indices) -> None:
        self.mesh = ipctk.CollisionMesh(rest, ipctk.edges(faces), faces)
        self.potential = ipctk.BarrierPotential(MARGIN, BARRIER_STIFFNESS)
        self.face_ids = {tuple(face): i for i, face in enumerate(faces.tolist())}
        self.edge_ids = {tuple(sorted(edge)): i for i, edge in enumerate(self.mesh.edges.tolist())}

    def collisions(self, near: abut.Proximities, x: Points) -> ipctk.NormalCollisions:
        pairs = ipctk.Candidates()
        pairs.fv_candidates = [
            ipctk.FaceVertexCandidate(self.face_ids[a, b, c], vertex)
            for vertex, a, b, c in near.vertices[near.kinds == "vertex_face"].tolist()
        ]
        pairs.ee_candidates = [
            ipctk.EdgeEdgeCandidate(self.edge_ids[a, b], self.edge_ids[c, d])
            for a, b, c, d in near.vertices[near.kinds == "edge_edge"].tolist()
        ]
        collisions = ipctk.NormalCollisions()
        collisions.build(pairs, self.mesh, x, MARGIN)
        return collisions


class Cloth:
    """Each vertex has a mass of 1, and each edge is a spring."""

    def __init__(self) -> None:
        self.x, faces = scene()
        self.velocity = np.zeros_like(self.x)
        self.body = abut.Deformable(self.x, faces)
        self.barrier = Barrier(self.x, faces)
        edges = self.barrier.mesh.edges[self.barrier.mesh.edges.max(axis=1) < SIDE**2]
        rows = np.repeat(np.arange(len(edges)), 2)
        # From the vertices to the vector along each spring.
        self.springs = scipy.sparse.csr_array(
            (np.tile([-1.0, 1.0], len(edges)), (rows, edges.ravel())), (len(edges), len(self.x))
        )
        self.lengths = np.linalg.norm(self.springs @ self.x, axis=1)

    def energy(self, x: Points, goal: Points, collisions: ipctk.NormalCollisions) -> float:
        stretch = np.linalg.norm(self.springs @ x, axis=1) - self.lengths
        inertia = np.sum((x - goal) ** 2) / TIME_STEP**2
        barrier = self.barrier.potential(collisions, self.barrier.mesh, x)
        return float((inertia + SPRING_STIFFNESS * np.sum(stretch**2)) / 2 + barrier)

    def newton_step(self, x: Points, goal: Points, collisions: ipctk.NormalCollisions) -> Points:
        along = self.springs @ x
        lengths = np.linalg.norm(along, axis=1)
        units, strain = along / lengths[:, None], 1 - self.lengths / lengths
        gradient = (x - goal) / TIME_STEP**2
        gradient += SPRING_STIFFNESS * self.springs.T @ (along * strain[:, None])

        # A spring resists sideways only when it is stretched, which keeps the Hessian positive.
        taut = strain.clip(0)[:, None, None]
        blocks = (1 - taut) * units[:, :, None] * units[:, None] + taut * np.eye(3)
        stiffness = scipy.sparse.bsr_array((blocks, range(len(blocks)), range(len(blocks) + 1)))
        spread = scipy.sparse.kron(self.springs, np.eye(3), "csr")
        hessian = scipy.sparse.identity(x.size) / TIME_STEP**2
        hessian += SPRING_STIFFNESS * spread.T @ stiffness @ spread

        contact = (collisions, self.barrier.mesh, x)
        gradient += self.barrier.potential.gradient(*contact).reshape(-1, 3)
        hessian += self.barrier.potential.hessian(*contact, ipctk.PSDProjectionMethod.CLAMP)
        free = slice(3 * SIDE**2)
        step = np.zeros(x.size)
        step[free] = scipy.sparse.linalg.spsolve(hessian[free, free], -gradient.ravel()[free])
        return step.reshape(-1, 3)

    def advance(self) -> None:
        x = self.x
        goal = x + TIME_STEP * (0.95 * self.velocity + TIME_STEP * GRAVITY)
        goal[SIDE**2 :] = x[SIDE**2 :]
        collisions = self.barrier.collisions(self.body.proximities(MARGIN), x)
        for _ in range(30):
            step = self.newton_step(x, goal, collisions)
            if np.abs(step).max() < 0.02 * TIME_STEP:
                break
            before = self.energy(x, goal, collisions)
            # One search bounds the step, and gives the pairs of each trial.
            candidates = self.body.candidates(x + step, MARGIN)
            impact = candidates.first_impact()
            share = 0.8 * impact.time if impact else 1.0
            while True:
                tried = x + share * step
                collisions = self.barrier.collisions(candidates.proximities(tried), tried)
                if self.energy(tried, goal, collisions) <= before:
                    break
                share /= 2
            x = tried
            self.body.update(x)
        self.x, self.velocity = x, (x - self.x) / TIME_STEP


def main() -> None:
    cloth = Cloth()
    crossings = 0
    for _ in range(50):
        cloth.advance()
        crossings += len(abut.self_intersections(cloth.body))
    heights, near = cloth.x[: SIDE**2, 2], cloth.body.proximities(MARGIN)
    print(f"triangles that crossed: {crossings}")
    print(f"the cloth lies from {heights.min():.3f} to {heights.max():.3f} above the floor")
    print(f"{len(near)} pairs bear it, and the nearest is {near.distances.min():.4f} apart")


if __name__ == "__main__":
    main()
