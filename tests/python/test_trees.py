import pickle

import numpy as np
import pytest
from helpers import assert_same

import abut


@pytest.mark.parametrize("kind", ["aabb", "sphere", "box", "kdop14", "kdop18", "kdop26"])
def test_volumes_and_their_trees(kind, rng):
    objects = rng.uniform(0, 5, (60, 1, 3)) + rng.normal(size=(60, 4, 3)) * 0.3
    volumes = [abut.fit(points, kind) for points in objects]
    tree = pickle.loads(pickle.dumps(abut.Bvh(objects + 9, kind).refitted(volumes)))
    found = set(map(tuple, tree.pairs().tolist()))
    wanted = {(i, j) for j in range(60) for i in range(j) if abut.overlaps(volumes[i], volumes[j])}
    assert wanted <= found
    assert 0 < len(found) <= 2 * len(wanted)
    assert 7 in tree.overlapping(volumes[7])
    assert 7 in tree.raycast((0, 0, 0), objects[7].mean(0))
    assert len(tree.pairs(tree, abut.pose((99, 0, 0)))) == 0
    both = abut.merge(volumes[0], volumes[1])
    assert abut.volume(both) > abut.volume(volumes[0])
    assert abut.distance_bound(both, volumes[1]) == 0


@pytest.mark.parametrize("kind", ["aabb", "sphere", "kdop"])
def test_volumes_and_fronts_change_no_answer(kind, ball):
    mesh = pickle.loads(pickle.dumps(abut.Mesh(ball.vertices, ball.triangles, volume=kind)))
    cloth = abut.Deformable(ball, volume=kind)
    assert mesh.volume == cloth.volume == kind
    front, stats = abut.Front(), abut.QueryStats()
    for x in np.linspace(1.9, 2.1, 9):
        pose = abut.pose((x, 0.1, 0))
        assert_same(
            abut.intersecting_triangles(mesh, mesh.at(pose), front=front, stats=stats),
            abut.intersecting_triangles(ball, ball.at(pose)),
        )
        gap = abut.distance(ball, ball.at(pose)).distance
        assert abut.distance(mesh, mesh.at(pose), front=front).distance == pytest.approx(gap)
    assert stats.volume_tests > 0 < front.memory
    assert len(abut.self_intersections(cloth, front=front)) == 0


def test_a_budgeted_query_is_resumed(ball):
    other = ball.at(abut.pose((1, 0, 0)))
    query = abut.BudgetedQuery(
        ball, other, "intersecting_triangles", priority=lambda region: region.pose_a[2, 3]
    )
    assert query.run(tests=1) == "undecided"
    assert abut.Box(query.regions().half_extents_a[0]).at(query.regions().pose_a[0])
    while not query.is_done:
        query.run(seconds=1e-4)
    assert_same(query.pairs(), abut.intersecting_triangles(ball, other))


def test_a_bsp_tree(ball, rng):
    tree, points = pickle.loads(pickle.dumps(abut.BspTree(ball))), rng.normal(size=(100, 3))
    assert_same(tree.contains(points), abut.contains(ball, points))
    assert tree.first_hit((0, 0, 3), (0, 0, -1)).t == pytest.approx(0.5, abs=0.01)
    polygons = tree.front_to_back((0, 0, 9))
    assert set(polygons.triangles) == set(range(1280))
    assert polygons.starts[-1] == len(polygons.corners)
