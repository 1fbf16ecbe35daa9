from math import inf

import numpy as np
import pytest
from props import (
    BALL,
    CRATE,
    DOWN,
    SPIKE_TRIANGLES,
    UP,
    WEDGE,
    assert_close,
    assert_fields,
    lifted,
    spike_at,
)

import abut

NO_INDICES = {"triangle_a": -1, "triangle_b": -1, "child_a": -1, "child_b": -1}
ON_ONE_CORE = {"threads": 1, "device": "cpu"}


def test_intersects_and_distance():
    pair, cache = {"a": CRATE, "b": BALL.at(lifted(2))}, abut.Cache()
    assert abut.intersects(**pair) is False
    assert abut.intersects(**pair, margin=0.6, cache=cache, **ON_ONE_CORE) is True
    gap = abut.distance(**pair, max_distance=1, cache=cache, **ON_ONE_CORE)
    assert_fields(gap, distance=0.5, point_a=UP, point_b=(0, 0, 1.5), normal=UP, error_bound=0)
    assert_fields(gap, **NO_INDICES)
    assert_fields(abut.distance(CRATE, BALL.at(lifted(1, 9)), 1), distance=[-0.5, inf])


def test_contacts():
    options = {"margin": 0.25, "max_contacts": 2, "threads": 1}
    found = abut.contact(
        a=CRATE, b=CRATE.at(lifted(2.125)), cache=abut.Cache(), device="cpu", **options
    )
    assert found
    assert_fields(found, count=2, normal=UP, penetrations=[0.125] * 2 + [0] * 6, **NO_INDICES)
    assert_close(found.positions[:, 2], [1.125] * 2 + [0] * 6)
    assert found.ids[0] != found.ids[1]
    rows = abut.contacts(a=abut.Compound([CRATE]), b=BALL.at(lifted(9, 1.25)), **options)
    assert (len(rows), bool(rows)) == (1, True)
    assert_fields(rows, row=[1], child_a=[0], normal=[UP])


def test_on_a_gpu():
    if not abut.cuda_available():
        pytest.skip("this build has no CUDA device")
    balls = BALL.at(lifted(1.25, 4))
    assert_close(abut.intersects(CRATE, balls, device="cuda"), [True, False])
    assert_fields(abut.distance(CRATE, balls, device="cuda"), distance=[-0.25, 2.5])
    assert_fields(abut.contact(CRATE, balls, device="cuda"), count=[1, 0])
    for verb in (abut.intersects, abut.distance, abut.contact):
        assert type(verb(CRATE, balls, device="cuda", stream=0)) is type(verb(CRATE, balls))


def test_with_dask():
    da = pytest.importorskip("dask.array")
    lazy = abut.distance(CRATE, BALL.at(da.from_array(lifted(2, 3), chunks=(1, 4, 4))))
    assert_close(lazy.distance.min().compute(), 0.5)
    assert_fields(lazy.compute(scheduler="synchronous"), distance=[0.5, 1.5])


def test_triangles_fronts_and_stats():
    floor, spike = (abut.Mesh(spike_at(-0.5), [corners]) for corners in SPIKE_TRIANGLES)
    front = abut.Front(max_bytes=1 << 20)
    stats = abut.QueryStats(volume_tests=0, triangle_tests=0)
    aids = {"front": front, "stats": stats, "threads": 1}
    assert abut.intersects(floor, spike, **aids)
    assert_fields(abut.distance(floor, spike.at(lifted(1)), **aids), distance=0.5, triangle_a=0)
    assert_close(abut.intersecting_triangles(a=floor, b=spike, **aids), [[0, 0]])
    assert_close(abut.intersecting_triangles(floor, spike.at(lifted(9, 0))), [[1, 0, 0]])
    both = abut.Mesh(spike_at(-0.5), SPIKE_TRIANGLES)
    assert_close(abut.self_intersections(mesh=both, skip_neighbors=True, **aids), [[0, 1]])
    assert stats.volume_tests + stats.triangle_tests > 0
    held = front.memory
    front.clear()
    assert front.memory <= held


def test_time_of_impact():
    falling = BALL.moving(lifted(4), lifted(0))
    impact = abut.time_of_impact(a=CRATE, b=falling, margin=0.5, threads=1)
    assert_fields(impact, 1e-2, hit=True, time=0.5, point=(0, 0, 1.5), normal=UP, converged=True)
    assert_fields(impact, **NO_INDICES)
    assert abut.time_of_impact(CRATE.at(lifted(9)), falling) is None


def test_points():
    options = {"shape": CRATE, "point": (0.5, 0, 3), "threads": 1}
    nearest = abut.closest_point(**options)
    assert_fields(nearest, point=(0.5, 0, 1), distance=2, normal=UP, triangle=-1, child=-1)
    assert_close(abut.signed_distance(**options), 2)
    assert abut.contains(**options) is False
    assert_close(abut.contains(WEDGE, np.full((2, 3), 0.125)), [True, True])


def test_rays_and_lines():
    origin = (0.5, 0, 5)
    ray = abut.Ray(origin, DOWN)
    for hit in (
        abut.raycast(shape=CRATE, ray=origin, direction=DOWN, max_t=9, threads=1),
        abut.raycast(CRATE, ray),
        abut.raycast(CRATE, [origin, DOWN]),
        abut.raycast(CRATE, [*origin, *DOWN]),
    ):
        assert_fields(hit, hit=True, t=4, normal=UP, triangle=-1, child=-1)
    assert not abut.raycast(CRATE, ray, max_t=3)
    assert_fields(abut.span_inside(line=ray, shape=CRATE, threads=1), hit=True, enter=4, exit=6)
    through = abut.crossing(line=ray, shape=abut.Plane(), threads=1)
    assert_fields(through, hit=True, t=5, point=(0.5, 0, 0))


def test_budgets():
    apart = abut.BudgetedQuery(
        a=WEDGE, b=WEDGE.at(lifted(3)), question="distance", priority=lambda pair: -pair.gap
    )
    assert_fields(apart, verdict="undecided", is_done=False)
    regions = apart.regions()
    assert regions.pose_a.shape == regions.pose_b.shape == (len(regions.gap), 4, 4)
    assert regions.half_extents_a.shape == regions.half_extents_b.shape == (len(regions.gap), 3)
    apart.run(seconds=1, tests=1)
    assert apart.run() == "clear"
    assert_fields(apart, is_done=True, lower_bound=2, upper_bound=2)
    assert_fields(apart.nearest, distance=2)

    crossed = WEDGE, WEDGE.at(lifted(0.5))
    assert abut.BudgetedQuery(*crossed, "intersects").run() == "hit"
    triangles = abut.BudgetedQuery(*crossed, "intersecting_triangles")
    triangles.run()
    assert_close(triangles.pairs(), abut.intersecting_triangles(*crossed))


def test_options_for_engines():
    assert_fields(abut.distance(CRATE, BALL, depth=False), distance=0)
    assert len(abut.contacts(WEDGE, CRATE.at(lifted(-0.875)), reduce=True)) == 1
    assert not abut.time_of_impact(CRATE, BALL.moving(lifted(1.5), lifted(3)), skip_separating=True)
    hits = abut.raycast_all(shape=WEDGE, ray=(0.25, 0.25, 5), direction=DOWN, max_t=9, threads=1)
    assert_fields(hits, t=[4.5, 5], row=[0, 0])
