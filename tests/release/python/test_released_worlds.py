import pytest
from props import BALL, CRATE, DOWN, UP, assert_close, assert_fields, lifted, spike_at

import abut

EVERY_LAYER = {"mask": 3, "threads": 1}


@pytest.fixture
def scene():
    """A static crate in layer 1, and in layer 2 a ball that is 0.5 above it."""
    world = abut.World(margin=0.125, max_contacts=4)
    crate = world.add(shape=CRATE, is_static=True, user_data=7)
    return world, crate, world.add(BALL, pose=lifted(2), layer=2, mask=1)


def test_bodies(scene):
    world, crate, ball = scene
    assert_fields(world, margin=0.125, max_contacts=4)
    assert world.ids().tolist() == [crate, ball]
    assert_fields(world.body(ids=ball), pose=lifted(2), layer=2, mask=1, is_static=False)
    changes = {"layer": 4, "mask": 5, "is_static": True, "user_data": 6}
    world.replace(ids=ball, shape=abut.Sphere(2), **changes)
    assert_fields(world.body(ball), **changes)
    assert_fields(world.shape(id=ball), radius=2)
    world.remove(ids=[ball])
    assert (len(world), ball in world, crate in world) == (1, False, True)


def test_contacts_and_events(scene):
    world, crate, ball = scene
    world.move(ids=ball, poses=lifted(1.25), threads=1)
    world.update(threads=1)
    found = world.contacts()
    assert (len(found), bool(found), world.began().tolist()) == (1, True, [[crate, ball]])
    assert_fields(found, a=[crate], b=[ball], count=[1], normal=[UP])
    world.update()
    assert world.persisted().tolist() == [[crate, ball]]
    world.exclude(a=crate, b=ball)
    world.update()
    assert world.is_excluded(a=ball, b=crate)
    assert world.ended().tolist() == [[crate, ball]]
    world.include(a=crate, b=ball)
    assert not world.is_excluded(ball, crate)


def test_queries_among_bodies(scene):
    world, crate, ball = scene
    assert not world.any_collision()
    assert_fields(world.any_collision(margin=0.6, **EVERY_LAYER), hit=True, a=crate, b=ball)
    assert_fields(world.closest_pair(max_distance=1, **EVERY_LAYER), distance=0.5, a=crate, b=ball)
    path = {"ids": [ball], "poses": lifted(3, 1)[:, None]}
    assert_fields(world.any_collision(**path), hit=[False, True])
    assert_fields(world.closest_pair(**path), distance=[1.5, -0.5])


def test_queries_with_shapes_and_rays(scene):
    world, crate, ball = scene
    assert world.overlapping(shape=BALL, margin=2, **EVERY_LAYER).tolist() == [crate, ball]
    closest = world.closest_body(shape=BALL.at(lifted(5)), max_distance=9, mask=1, threads=1)
    assert_fields(closest, body=crate, distance=3.5)
    impact = world.cast(shape=BALL.moving(lifted(5), lifted(1)), margin=1, **EVERY_LAYER)
    assert_fields(impact, 1e-3, body=ball, time=0.25)
    hit = world.raycast(ray=(0, 0, 5), direction=DOWN, max_t=9, mask=1, threads=1)
    assert_fields(hit, body=crate, t=4)


def test_deformables_and_steps(scene):
    world, crate, ball = scene
    assert_fields(world.first_impact({ball: lifted(1)}), 1e-3, time=0.5, kind="rigid")
    world.remove(ball)
    spike = world.add(abut.Deformable(spike_at(9), [[3, 4, 5]]))
    world.deform(id=spike, vertices=spike_at(1.5), threads=1)
    found = world.proximities(margin=0.5, thickness=0.25, **EVERY_LAYER)
    assert found.bodies.tolist() == [[spike, crate]]
    assert_close(found.distances, [0.25])
    step = {spike: spike_at(0.5)}
    impact = world.first_impact(step=step, thickness=0.25, skip_initial=True, **EVERY_LAYER)
    assert_fields(impact, 1e-3, time=0.25, a=spike, b=crate)


def test_bodies_may_be_ignored(scene):
    world, crate, ball = scene
    rest = {"ignore": [ball]}
    assert not world.any_collision(margin=1, **rest)
    assert world.colliding_pairs(margin=1, **EVERY_LAYER).tolist() == [[crate, ball]]
    assert len(world.colliding_pairs(1, **rest)) == len(world.proximities(1, **rest)) == 0
    assert world.closest_pair(depth=False, **rest).distance > 1
    assert world.overlapping(BALL, 2, **rest).tolist() == [crate]
    assert_fields(world.closest_body(BALL, depth=False, **rest), body=crate, distance=0)
    assert_fields(world.raycast((0, 0, 5), DOWN, **rest), body=crate)
    assert not world.cast(BALL.moving(lifted(1.5), lifted(3)), skip_separating=True, **rest)
    assert world.first_impact({ball: lifted(1)}, skip_separating=True, **rest) is None


def test_every_hit(scene):
    world, crate, ball = scene
    options = {"ignore": [], **EVERY_LAYER}
    hits = world.raycast_all(ray=(0, 0, 5), direction=DOWN, max_t=4.5, **options)
    assert_fields(hits, body=[ball, ball, crate], t=[2.5, 3.5, 4], row=[0, 0, 0])
    falling = BALL.moving(lifted(5), lifted(1))
    impacts = world.cast_all(shape=falling, margin=1, skip_separating=True, **options)
    assert_fields(impacts, 1e-3, body=[ball, crate], time=[0.25, 0.625], row=[0, 0])


def test_options_for_engines():
    options = {"reduce": True, "reuse_distance": 0.125}
    assert_fields(abut.World(**options), **options)


def test_all_impacts_and_candidates(scene):
    world, crate, ball = scene
    world.remove(ball)
    spike = world.add(abut.Deformable(spike_at(1.5), [[3, 4, 5]]))
    options = {"step": {spike: spike_at(0.5)}, "thickness": 0.25, "ignore": [], **EVERY_LAYER}
    skips = {"skip_initial": True, "skip_separating": True}
    wanted = {"bodies": [[spike, crate]], "times": [0.25], "converged": [True]}
    assert_fields(world.impacts(**options, **skips), 1e-3, **wanted)

    pairs = world.candidates(margin=0.5, **options)
    assert (len(pairs) > 0, pairs.margin, pairs.covers(state=0.5, margin=0)) == (True, 0.5, True)
    assert_fields(pairs.proximities(state=0, margin=0.375, threads=1), distances=[0.25])
    way = {"start": 0, "end": 1, "threads": 1, **skips}
    assert_fields(pairs.first_impact(**way), 1e-3, time=0.25)
    assert_fields(pairs.impacts(**way), 1e-3, **wanted)
