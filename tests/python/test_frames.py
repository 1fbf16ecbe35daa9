"""What a game asks of a world in each frame."""

import pickle

import numpy as np
import pytest
from helpers import assert_same, fields_of

import abut

CUBE = abut.Box((0.5, 0.5, 0.5))
START = abut.pose((0, 0, 0.5))


@pytest.fixture
def room():
    """A floor, a wall at x = 3, and a cube that rests on the floor."""
    world = abut.World()
    floor = world.add(abut.Box((9, 9, 0.5), (0, 0, -0.5)), is_static=True)
    wall = world.add(abut.Box((0.5, 9, 2), (3.5, 0, 2)), is_static=True)
    return world, floor, wall, world.add(CUBE, START)


def test_a_reused_manifold_moves_along_and_survives_a_pickle():
    world = abut.World(0.01, reuse_distance=0.1)
    world.add(abut.HalfSpace(), is_static=True)
    cube = world.add(CUBE, START)
    world.update()
    ids = world.contacts().ids
    # A test would end the contact here, since the gap is beyond the margin.
    world.move(cube, abut.pose((0.03, 0, 0.55)))
    before_update = pickle.loads(pickle.dumps(world))
    world.update()
    before_update.update()
    for each in (world, before_update, pickle.loads(pickle.dumps(world))):
        found = each.contacts()
        assert (each.reuse_distance, len(each.persisted()), len(each.began())) == (0.1, 1, 0)
        assert_same(found.ids, ids)
        np.testing.assert_allclose(found.penetrations[0, :4], 0.05)
        np.testing.assert_allclose(found.positions[0, :4].mean(0), (0.03, 0, 0.05), atol=1e-12)
        each.move(cube, abut.pose((0.03, 0, 0.61)))
        each.update()
        assert len(each.ended()) == 1


@pytest.mark.parametrize("distance", [-1, np.nan, np.inf])
def test_a_bad_reuse_distance_is_named(distance):
    with pytest.raises(ValueError, match="reuse_distance"):
        abut.World(reuse_distance=distance)


def test_every_query_takes_ignore(room):
    world, floor, wall, cube = room
    cloth = world.add(abut.Deformable([[0, 0, 1.05], [0.1, 0, 1.05], [0, 0.1, 1.05]], [[0, 1, 2]]))
    motion = CUBE.moving(START, abut.pose((5, 0, 0.5)))
    assert world.overlapping(CUBE.at(START), ignore=cube).tolist() == [floor]
    assert world.closest_body(abut.Point(), ignore=[cube, floor, cloth]).body == wall
    assert world.raycast((0, 0, 0.5), (1, 0, 0), ignore=cube).body == wall
    assert world.cast(motion, ignore=np.array([floor, cube])).body == wall
    assert world.closest_pair(ignore=[floor, cloth]).a == wall
    for ignore, is_seen in (([], True), (None, True), (cube, False)):
        assert world.any_collision(ignore=ignore).hit == is_seen
        assert len(world.colliding_pairs(ignore=ignore)) == is_seen
        assert (len(world.proximities(0.1, ignore=ignore)) > 0) == is_seen
        assert (world.first_impact({}, ignore=ignore) is not None) == is_seen
    world.remove(cube)
    with pytest.raises(ValueError, match="removed"):
        world.cast_all(motion, ignore=cube)
    with pytest.raises((TypeError, ValueError), match="ignore"):
        world.overlapping(CUBE, ignore=[0.5])


def test_colliding_pairs_are_those_of_an_update(random_poses):
    world = abut.World(margin=0.1)
    assert world.colliding_pairs().shape == (0, 2)
    world.add(CUBE.at(random_poses(60, reach=3)), is_static=np.arange(60) < 20)
    pairs = world.colliding_pairs(0.1)
    assert len(pairs) > len(world.colliding_pairs()) > len(world.contacts()) == 0
    world.update()
    assert_same(pairs, world.began())


def test_all_hits_come_in_rows(room, ball):
    world, floor, wall, cube = room
    hits = world.raycast_all([[-2, 0, 0.5], [0, 0, 9], [2, 0, 0.5]], (1, 0, 0), max_t=5.5)
    assert (hits.row.tolist(), hits.body.tolist()) == ([0, 0, 0, 2, 2], [cube] * 2 + [wall] * 3)
    np.testing.assert_allclose(hits.t, [1.5, 2.5, 5, 1, 2])

    motions = CUBE.moving(abut.pose((-4, 0, 1)), abut.pose([[-4, 0, 9], [6, 0, 1]]))
    impacts = world.cast_all(motions)
    assert (impacts.row.tolist(), impacts.body.tolist()) == ([1, 1], [cube, wall])
    np.testing.assert_allclose(impacts.time, [0.3, 0.65], atol=1e-6)
    assert impacts
    assert not world.cast_all(motions, mask=0)

    crossings = abut.raycast_all(ball, abut.Ray((0.1, 0.2, 5), (0, 0, -1)))
    first = abut.raycast(ball, (0.1, 0.2, 5), (0, 0, -1))
    assert (len(crossings), crossings.triangle[0]) == (2, first.triangle)
    assert fields_of(pickle.loads(pickle.dumps(crossings))).keys() == {*fields_of(first), "row"}


def test_a_resting_body_can_jump_and_slide(room):
    world, floor, wall, cube = room
    up, along = abut.pose((0, 0, 2)), abut.pose((5, 0, 0.5))
    jump, slide = CUBE.moving(START, up), CUBE.moving(START, along)
    assert abut.time_of_impact(world.shape(floor), jump).time == 0
    assert abut.time_of_impact(world.shape(floor), jump, skip_separating=True) is None
    assert world.cast(jump, ignore=cube).time == world.first_impact({cube: up}).time == 0
    assert world.cast(jump, ignore=cube, skip_separating=True) is None
    assert world.first_impact({cube: up}, skip_separating=True) is None
    assert world.cast(slide, ignore=cube, skip_separating=True).time == pytest.approx(0.5, abs=1e-5)
    assert world.cast_all(slide, ignore=cube).body.tolist() == [floor, wall]
    assert world.cast_all(slide, ignore=cube, skip_separating=True).body.tolist() == [wall]


def test_a_resting_vertex_can_lift_off():
    x = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0.25, 0.25, 0.05]])
    body = abut.Deformable(x, [[0, 1, 2]], particles=[3])
    lifted, pressed = x * [1, 1, 9], x * [1, 1, -9]
    assert body.first_impact(lifted, 0.1).time == 0
    assert body.first_impact(lifted, 0.1, skip_separating=True) is None
    assert body.first_impact(pressed, 0.1, skip_separating=True).time < 1e-3
    assert len(body.impacts(lifted, 0.1, skip_separating=True).vertex_face) == 0
    assert len(body.impacts(pressed, 0.1, skip_separating=True).vertex_face) == 1
