import os
import signal

import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster
from helpers import assert_same

import abut

CRATE = abut.Box((0.5, 0.5, 0.5))


@pytest.fixture
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as connected:
        yield connected


def test_every_verb_is_lazy_and_agrees(ball, random_poses, rng):
    poses, points = random_poses(10, reach=1.5), rng.normal(size=(10, 3))
    column = random_poses(3, 1)
    for query in (
        lambda lazy: abut.intersects(ball, CRATE.at(lazy(poses)), margin=0.1),
        lambda lazy: abut.distance(CRATE.at(column), ball.at(lazy(poses[:, :3]))),
        lambda lazy: abut.distance(CRATE, ball.at(lazy(poses[0]))),
        lambda lazy: abut.contact(CRATE.at(lazy(poses)), CRATE.at(lazy(poses[::-1]))),
        lambda lazy: abut.contacts(ball, CRATE.at(lazy(poses))),
        lambda lazy: abut.intersecting_triangles(ball, ball.at(lazy(poses))),
        lambda lazy: abut.intersecting_triangles(ball, ball.at(lazy(poses[0] * 1))),
        lambda lazy: abut.raycast(ball, lazy(points), (0, 0, 1), max_t=2),
        lambda lazy: abut.raycast(ball, lazy(np.stack([points, -points], axis=1))),
        lambda lazy: abut.raycast(ball, lazy(np.hstack([points, -points]))),
        lambda lazy: abut.time_of_impact(ball, CRATE.moving(abut.pose((9, 0, 0)), lazy(poses))),
        lambda lazy: abut.time_of_impact(
            CRATE, CRATE.moving(abut.pose((1, 0, 0)), lazy(poses)), skip_separating=True
        ),
        lambda lazy: abut.raycast_all(ball, lazy(points), -points, max_t=2),
        lambda lazy: abut.raycast_all(ball, lazy(np.stack([points, -points], axis=1))),
        lambda lazy: abut.raycast_all(ball, lazy(np.array([0.0, 0, 5])), (0, 0, -1)),
        lambda lazy: abut.closest_point(ball.at(poses), lazy(points)),
        lambda lazy: abut.signed_distance(ball, lazy(points.reshape(2, 5, 3))),
        lambda lazy: abut.contains(ball.at(abut.pose(lazy(points))), (0, 0, 0)),
        lambda lazy: abut.bounds(CRATE.at(abut.pose((1, 0, 0))).at(lazy(abut.pose(points)))),
    ):
        result = query(lambda array: da.from_array(array, chunks=3))
        assert isinstance(getattr(result, "normal", result), da.Array)
        assert_same(result.compute(), query(np.asarray))


def test_errors_name_their_chunk():
    points = np.zeros((10, 3))
    points[7] = np.nan
    with pytest.raises(ValueError, match=r"starts at item 5: point \(row 2\)"):
        abut.contains(CRATE, da.from_array(points, chunks=5)).compute()
    with pytest.raises(ValueError, match="point must have the shape"):
        abut.contains(CRATE, da.zeros((10, 2)))


def test_each_worker_builds_the_mesh_once(client, ball, random_poses):
    def count_builds():
        from abut import _shipping

        build, _shipping.builds = _shipping._build, []
        _shipping._build = lambda content: _shipping.builds.append(len(content)) or build(content)

    client.run(count_builds)
    poses = random_poses(2000)
    for chunk in (50, 70):
        lazy = abut.distance(ball, ball.at(da.from_array(poses, chunks=(chunk, 4, 4))))
        assert_same(lazy.compute(), abut.distance(ball, ball.at(poses)))
    builds = client.run(lambda: len(__import__("abut._shipping")._shipping.builds))
    assert list(builds.values()) == [1, 1]


def test_a_worker_is_killed_in_mid_run(client, ball, random_poses, tmp_path):
    def pass_or_die(block, block_id):
        if block_id[0] == 20 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return block

    poses = random_poses(2000)
    source = da.from_array(poses, chunks=(50, 4, 4)).map_blocks(pass_or_die, meta=poses[:0])
    found = abut.distance(ball, CRATE.at(source)).compute()
    assert (tmp_path / "killed").exists()
    assert_same(found, abut.distance(ball, CRATE.at(poses)))
