import gc
import pickle
import runpy
from types import SimpleNamespace

import ipctk
import numpy as np
import pytest
from conftest import ROOT
from helpers import CORNERS, assert_same

import abut

# A triangle, and another that hangs above it by one corner.
NOW = np.array([[0, 0, 0], [4, 0, 0], [0, 4, 0], [1, 1, 1], [1, 2, 9], [2, 1, 9.0]])
FACES = [[0, 1, 2], [3, 4, 5]]
DROP = np.array([[0, 0, 0]] * 3 + [[0, 0, -4]] * 3)


def test_a_step_and_what_follows_it():
    cloth = abut.Deformable(NOW, FACES)
    hit = cloth.first_impact(NOW + DROP, thickness=0.2)
    assert (hit.kind, hit.vertices.tolist(), hit.converged) == ("vertex_face", [3, 0, 1, 2], True)
    assert hit.time == pytest.approx(0.2)
    np.testing.assert_allclose(
        [*hit.weights, *hit.normal], [-1, 0.5, 0.25, 0.25, 0, 0, -1], atol=1e-12
    )
    assert cloth.first_impact(NOW - DROP) is None
    assert cloth.first_impact(NOW, 1).time == 0
    assert cloth.first_impact(NOW, 1, skip_initial=True) is None
    found = cloth.impacts(NOW + DROP)
    assert (found.vertex_face.tolist(), found.edge_edge.shape) == ([[3, 0, 1, 2]], (0, 4))
    near = cloth.proximities(1.1)
    assert (near.kinds.tolist(), near.distances.tolist()) == (["vertex_face"], [1])

    placed, before = cloth.at(np.eye(4)), cloth.vertices
    cloth.update(NOW + DROP)
    assert abut.self_intersections(cloth).tolist() == [[0, 1]]
    assert_same(placed.shape.vertices, before)
    with pytest.raises(ValueError, match=r"vertices \(row 0\)"):
        cloth.update(NOW * np.nan)
    assert_same(cloth.vertices, NOW + DROP)


def test_feature_queries_come_in_batches():
    x = np.stack([np.vstack([NOW[[3, 0, 1, 2]], (NOW + k * DROP)[[3, 0, 1, 2]]]) for k in (1, -1)])
    assert abut.vertex_face_impact(x).time == pytest.approx([0.25, np.inf])
    assert abut.edge_edge_impact(x, 9).kind.tolist() == ["edge_edge"] * 2
    x[1, 2, 0] = np.nan
    with pytest.raises(ValueError, match=r"row 1.* x is not finite"):
        abut.vertex_face_impact(x)


def test_backtrack_calls_the_step_function():
    stop = abut.Deformable(NOW, FACES).backtrack(
        lambda t: NOW + t * DROP, 2, 1e-3, obstacles=[abut.Sphere(1, (9, 9, 9))]
    )
    assert 0 < stop.vertices[3, 2] <= 1e-3
    assert (len(stop.contacts), stop.obstacles.tolist()) == (1, [[-1, -1]])
    with pytest.raises(ZeroDivisionError):
        abut.Deformable(NOW, FACES).backtrack(lambda t: t / 0, 1, 1e-3)


def test_tetrahedra_edges_and_particles_pickle():
    solid = pickle.loads(pickle.dumps(abut.TetMesh(CORNERS, [[0, 1, 2, 3]])))
    assert abut.contains(abut.Deformable(solid), (0.1, 0.1, 0.1))
    assert (abut.volume(solid), len(solid.boundary.triangles)) == (pytest.approx(1 / 6), 4)
    body = abut.Deformable(
        NOW, tetrahedra=[[0, 1, 2, 3]], edges=[[3, 4]], particles=[5], thickness=np.arange(6) / 10
    )
    again = pickle.loads(pickle.dumps(body))
    assert repr(again) == repr(body)
    assert_same(again.triangles, body.triangles)
    assert abut.signed_distance(again, (3, 1, 9)) == pytest.approx(0.5)


def test_a_deformable_has_the_inside_of_the_mesh_that_it_is_made_from(ball):
    corners = ball.vertices[ball.triangles].reshape(-1, 3)
    faces = np.arange(len(corners)).reshape(-1, 3)
    for unwelded in (abut.Mesh(corners, faces), SimpleNamespace(vertices=corners, faces=faces)):
        body = abut.Deformable(unwelded)
        body.update(2 * corners)
        assert abut.contains(pickle.loads(pickle.dumps(body)), (1.5, 0, 0))
        assert len(abut.self_intersections(body)) == 0
    assert not abut.Deformable(corners, faces).is_solid
    assert not abut.Deformable(abut.Mesh(ball.vertices, ball.triangles, solid=False)).is_solid
    assert abut.contains(abut.Deformable(abut.Mesh(corners, faces[1:], solid=True)), (0, 0, 0))


def test_deformables_in_a_world():
    world = abut.World()
    cloth = world.add(abut.Deformable(NOW[:3], FACES[:1]))
    ball = world.add(abut.Sphere(1), abut.pose((1, 1, 3)))
    hit = world.first_impact({ball: abut.pose((1, 1, 0)), cloth: NOW[:3] + [0, 0, 1]})
    assert (hit.time, hit.kind, hit.a, hit.b) == (pytest.approx(0.5), "rigid", cloth, ball)
    world.deform(cloth, NOW[:3] + [0, 0, 1.5])
    near = pickle.loads(pickle.dumps(world)).proximities(0.6)
    assert (near.bodies.tolist(), near.distances.tolist()) == ([[cloth, ball]], [0.5])


def crumpled(side=12, seed=1):
    rng = np.random.default_rng(seed)
    u, v = np.meshgrid(*[np.arange(side) / side] * 2)
    x = np.stack([np.abs(u - 0.5), v, 0.1 * u], -1).reshape(-1, 3)
    i = np.arange(side**2).reshape(side, side)[:-1, :-1].ravel()
    faces = np.stack([i, i + 1, i + side, i + 1, i + side + 1, i + side], -1).reshape(-1, 3)
    return x + rng.normal(size=x.shape) * 0.01, faces.astype(np.int32)


def test_pairs_and_nearest_features_are_those_of_ipc_toolkit():
    x, faces = crumpled()
    near = abut.Deformable(x, faces).proximities(0.06)
    mesh, candidates = ipctk.CollisionMesh(x, ipctk.edges(faces), faces), ipctk.Candidates()
    candidates.build(mesh, x, 0.06)
    edges, theirs = np.sort(mesh.edges).tolist(), {}
    for pair in candidates.fv_candidates:
        ids = (pair.vertex_id, *faces[pair.face_id])
        kind = ipctk.point_triangle_distance_type(*x[list(ids)]).name
        second = "face" if kind == "P_T" else "edge" if "E" in kind else "vertex"
        theirs["vertex_face", ids] = ipctk.point_triangle_distance(*x[list(ids)]), "vertex", second
    for pair in candidates.ee_candidates:
        ids = sum(sorted([edges[pair.edge0_id], edges[pair.edge1_id]]), [])
        sides = ipctk.edge_edge_distance_type(*x[ids]).name.split("_")
        names = ("vertex" if side[-1].isdigit() else "edge" for side in sides)
        theirs["edge_edge", tuple(ids)] = ipctk.edge_edge_distance(*x[ids]), *names
    theirs = {key: row for key, row in theirs.items() if row[0] <= 0.06**2}

    keys = list(zip(near.kinds, map(tuple, near.vertices.tolist()), strict=True))
    assert set(keys) == theirs.keys()
    assert near.distances**2 == pytest.approx([theirs[key][0] for key in keys], abs=1e-14)
    assert near.features.tolist() == [list(theirs[key][1:]) for key in keys]
    assert len(np.unique(near.features, axis=0)) == 5


def test_features_of_loose_edges_impacts_and_rigid_shapes():
    x = np.array([[0, 0, 0], [2, 0, 0], [1, 0, 1.0]])
    body, end = abut.Deformable(x, edges=[[0, 1]], particles=[2]), x * [1, 1, -1]
    assert body.proximities(2).features.tolist() == [["vertex", "edge"]]
    assert body.first_impact(end).features.tolist() == ["vertex", "edge"]
    found = pickle.loads(pickle.dumps(body.impacts(end)))
    assert found.vertex_face_features.tolist() == [["vertex", "edge"]]
    assert found.edge_edge_features.shape == (0, 2)
    assert abut.Impacts(*[np.empty(0)] * 6).vertex_face_features is None

    world = abut.World()
    wire, ball = world.add(body), world.add(abut.Sphere(0.25), abut.pose((0.5, 0, -1)))
    rows = pickle.loads(pickle.dumps(world.impacts({ball: abut.pose((0.5, 0, 0))})))
    assert (rows.features.tolist(), rows.bodies.tolist()) == ([["edge", "rigid"]], [[wire, ball]])
    assert [*rows.times, *rows.distances, *rows.weights[0]] == pytest.approx(
        [0.75, 0, -0.75, -0.25, 0, 0]
    )
    assert rows.converged.tolist() == [True]


def test_rest_vertices_are_kept_and_checked():
    body = pickle.loads(pickle.dumps(abut.Deformable(NOW, FACES, thickness=0.6, rest_vertices=NOW)))
    assert_same(body.rest_vertices, NOW)
    assert body.first_impact(NOW) is None
    assert abut.Deformable(NOW, FACES, thickness=0.6).first_impact(NOW).time == 0
    for rest in (NOW[:2], NOW[:0]):
        with pytest.raises(ValueError, match=f"{len(rest)} rows in rest_vertices"):
            abut.Deformable(NOW, FACES, rest_vertices=rest)


def test_candidates_answer_as_fresh_searches_do():
    (start, faces), (end, _) = crumpled(), crumpled(seed=2)
    body, world = abut.Deformable(start, faces), abut.World()
    cloth = world.add(body)
    world.add(abut.Sphere(0.1, (0.3, 0.5, -0.08)))
    own, shared = body.candidates(end, 0.03), world.candidates({cloth: end}, 0.03)
    assert_same(own.impacts(), body.impacts(end))
    assert_same(shared.impacts(), world.impacts({cloth: end}))
    assert repr(own) == f"<Candidates: {len(own)} pairs, margin=0.03>"

    now = start + 0.25 * (end - start)
    body.update(now)
    world.deform(cloth, now)
    assert_same(own.proximities(now), body.proximities(0.03))
    assert_same(shared.proximities({cloth: now}, 0.01), world.proximities(0.01))
    assert_same(own.first_impact(start=now), body.first_impact(end))
    assert_same(shared.first_impact(0, start={cloth: now}), world.first_impact({cloth: start}))
    assert own.covers(now.astype(np.float32))
    del world
    gc.collect()
    for time in (0.25, np.float32(0.25), np.array(0.25)):
        assert_same(shared.proximities(time), shared.proximities({cloth: now}))

    now[7] += 0.1
    assert not own.covers(now, 0)
    with pytest.raises(ValueError, match="vertex 7 is .* off the step"):
        own.proximities(now)
    with pytest.raises(TypeError, match="maps the id of each deformable"):
        shared.proximities(now)


def test_the_barrier_example_has_the_energy_of_ipc_toolkit(capsys):
    example = runpy.run_path(str(ROOT / "examples/barrier_cloth.py"))
    cloth, margin = example["Cloth"](), example["MARGIN"]
    mesh, potential = cloth.barrier.mesh, cloth.barrier.potential
    for _ in range(25):
        cloth.advance()
        ours = cloth.barrier.collisions(cloth.body.proximities(margin), cloth.x)
        theirs = ipctk.NormalCollisions()
        theirs.build(mesh, cloth.x, margin)
        energy = potential(theirs, mesh, cloth.x)
        assert potential(ours, mesh, cloth.x) == pytest.approx(energy, rel=1e-12)
        assert not ipctk.has_intersections(mesh, cloth.x)
    assert energy > 0

    example["main"]()
    crossed, heights, _ = (line.split() for line in capsys.readouterr().out.splitlines())
    assert crossed[-1] == "0"
    assert 0 < float(heights[4]) < 2 * margin < 0.5 < float(heights[6])
