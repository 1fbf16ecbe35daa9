import numpy as np
from props import (
    CORNERS,
    DOWN,
    FACES,
    SPIKE_TRIANGLES,
    WEDGE,
    assert_close,
    assert_fields,
    spike_at,
)

import abut

TIP_ON_FLOOR = {"vertices": [3, 0, 1, 2], "weights": [-1, 0.25, 0.25, 0.5]}


def test_bodies():
    fields = {
        "vertices": spike_at(1),
        "tetrahedra": [[0, 1, 2, 3]],
        "edges": [[3, 4]],
        "particles": [5],
        "thickness": np.arange(6) / 8,
        "solid": False,
        "refit": "eager",
        "volume": "sphere",
    }
    body = abut.Deformable(triangles=[[3, 4, 5]], threads=1, **fields)
    assert_fields(body, is_solid=False, **fields)
    assert_close(body.triangles[0], [3, 4, 5])
    assert_fields(abut.Deformable(WEDGE), triangles=FACES, is_solid=True, refit="lazy")
    assert abut.Deformable(abut.TetMesh(CORNERS, [[0, 1, 2, 3]])).is_solid

    cloth = abut.Deformable(spike_at(1), SPIKE_TRIANGLES)
    cloth.update(vertices=spike_at(-0.5), threads=1)
    assert_close(abut.self_intersections(cloth), [[0, 1]])


def test_proximities():
    body = abut.Deformable(spike_at(0.25), SPIKE_TRIANGLES)
    found = body.proximities(margin=0.5, thickness=0.125, threads=1)
    assert (len(found), found.kinds.tolist()) == (1, ["vertex_face"])
    assert_fields(found, normals=[DOWN], distances=[0.125], points=[(0, 0, 0)])
    assert_fields(found, **{name: [row] for name, row in TIP_ON_FLOOR.items()})


def test_impacts():
    body = abut.Deformable(spike_at(0.5), SPIKE_TRIANGLES)
    step = {
        "next_vertices": spike_at(-0.125),
        "thickness": 0.25,
        "skip_initial": True,
        "threads": 1,
    }
    first = body.first_impact(**step)
    assert_fields(first, hit=True, time=0.4, kind="vertex_face", converged=True)
    assert_fields(first, normal=DOWN, point=(0, 0, 0), **TIP_ON_FLOOR)
    assert body.first_impact(spike_at(1)) is None
    found = body.impacts(**step)
    assert_fields(found, vertex_face=[[3, 0, 1, 2]], vertex_face_times=[0.4])
    assert_fields(found, vertex_face_converged=[True], edge_edge=np.empty((0, 4)))
    assert_fields(found, edge_edge_times=[], edge_edge_converged=[])


def test_one_pair_of_features():
    x = [*spike_at(1)[[3, 0, 1, 2]], *spike_at(-1)[[3, 0, 1, 2]]]
    assert_fields(abut.vertex_face_impact(x=x, thickness=0.5, threads=1), time=0.25)
    x = [point for z in (1, -1) for point in ([-1, 0, z], [1, 0, z], [0, -1, 0], [0, 1, 0])]
    assert_fields(abut.edge_edge_impact(x=x, thickness=0.5, threads=1), time=0.25, kind="edge_edge")


def test_backtracking():
    stop = abut.Deformable(spike_at(1), SPIKE_TRIANGLES).backtrack(
        step=lambda time: spike_at(1 - time),
        time_step=0.75,
        epsilon=1e-3,
        obstacles=[abut.Sphere(0.125, (0, 0, 0.375))],
        thickness=0.125,
        threads=1,
    )
    assert_fields(stop, 2e-3, time=0.375, vertices=spike_at(0.625), converged=True)
    assert (stop.contacts.kinds[0], stop.obstacles[0].tolist()) == ("rigid", [-1, 0])


def test_rest_vertices_and_separating_pairs():
    body = abut.Deformable(spike_at(0.125), SPIKE_TRIANGLES, rest_vertices=spike_at(1))
    assert_fields(body, rest_vertices=spike_at(1))
    assert body.first_impact(spike_at(1), 0.25, skip_separating=True) is None
    assert len(body.impacts(spike_at(1), 0.25, skip_separating=True).vertex_face) == 0


def test_candidates():
    body = abut.Deformable(spike_at(0.5), SPIKE_TRIANGLES)
    pairs = body.candidates(next_vertices=spike_at(0), margin=0.5, thickness=0.25, threads=1)
    assert (len(pairs) > 0, pairs.margin) == (True, 0.5)
    assert pairs.covers(state=spike_at(0.25), margin=0)
    found = pairs.proximities(state=0, margin=0.375, threads=1)
    assert_fields(found, distances=[0.25])
    way = {"start": 0, "end": 1, "skip_initial": True, "skip_separating": True, "threads": 1}
    first, every = pairs.first_impact(**way), pairs.impacts(**way)
    assert_fields(first, 1e-3, time=0.5)
    assert_fields(every, vertex_face_weights=[TIP_ON_FLOOR["weights"]])
    assert_fields(every, edge_edge_weights=np.empty((0, 4)))
    for features in (first.features, found.features[0], every.vertex_face_features[0]):
        assert list(features) == ["vertex", "face"]
    assert len(every.edge_edge_features) == 0
