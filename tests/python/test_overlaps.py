"""Depths and contacts of meshes. The geometry is tested in C++; here, that each option arrives."""

import pickle

import dask.array as da
import numpy as np
import pytest
import trimesh

import abut

CRATE = abut.Box((0.5, 0.5, 0.5))
CUBE = abut.Mesh(trimesh.creation.box())
SQUARE = trimesh.Trimesh([[-2, -2, 0], [2, -2, 0], [2, 2, 0], [-2, 2, 0]], [[0, 1, 2], [0, 2, 3]])
FLOOR = SQUARE.subdivide().subdivide().subdivide().subdivide()


def test_a_batch_of_mesh_pairs_has_signed_distances():
    heights = np.linspace(0.6, 1.2, 7)
    poses = abut.pose([[0.1, 0.2, z] for z in heights])
    gaps = abut.distance(CUBE, CUBE.at(poses))
    np.testing.assert_allclose(gaps.distance, heights - 1, atol=1e-9)
    np.testing.assert_allclose(gaps.normal, [[0, 0, 1]] * 7, atol=1e-9)
    for batch in (poses, da.from_array(poses, chunks=(3, 4, 4))):
        found = abut.distance(CUBE, CUBE.at(batch), depth=False).distance
        np.testing.assert_allclose(found, (heights - 1).clip(0), atol=1e-9)


def test_descent_along_the_normal_frees_a_ring_at_once(random_poses):
    ring = abut.Mesh(trimesh.creation.torus(0.8, 0.25))
    poses = random_poses(40)
    poses[:, :3, 3] *= 0.3
    gaps = abut.distance(ring, CUBE.at(poses))
    is_sunk = gaps.distance < 0
    assert np.count_nonzero(is_sunk) > 20
    poses[is_sunk, :3, 3] += (gaps.normal * (1e-6 - gaps.distance[:, None]))[is_sunk]
    assert not abut.intersects(ring, CUBE.at(poses)).any()


def test_a_world_can_stop_at_zero():
    world = abut.World()
    world.add(CUBE.at(abut.pose([[0, 0, 0], [0, 0, 0.75]])))
    assert world.closest_pair().distance == pytest.approx(-0.25)
    assert world.closest_pair(depth=False).distance == 0
    assert world.closest_body(CRATE).distance == pytest.approx(-1)
    assert world.closest_body(CRATE, depth=False).distance == 0


def test_reduce_merges_manifolds():
    floor, poses = abut.Mesh(FLOOR), abut.pose([[0.1, 0.2, 0.49]] * 2)
    assert len(abut.contacts(floor, CRATE.at(poses[0]))) > 20
    for batch in (poses, da.from_array(poses, chunks=(1, 4, 4))):
        found = abut.contacts(floor, CRATE.at(batch), max_contacts=4, reduce=True)
        found = found.compute() if batch is not poses else found
        assert found.count.tolist() == [4, 4]


def test_a_pickled_world_still_has_no_seams():
    world = abut.World(0.02, reduce=True)
    world.add(CRATE.at(abut.pose([[-0.5, 0, -0.5], [0.5, 0, -0.5]])), is_static=True)
    world.add(CRATE.at(abut.pose([-0.498, 0, 0.49])))
    world.update()
    for each in (world, pickle.loads(pickle.dumps(world))):
        assert each.reduce
        assert abs(each.contacts().normal[:, 2]).min() == pytest.approx(1)
    assert not abut.World().reduce


def test_a_one_sided_mesh_stays_so(tmp_path):
    FLOOR.export(tmp_path / "floor.stl")
    made = abut.Mesh(FLOOR, one_sided=True)
    loaded = abut.load_mesh(tmp_path / "floor.stl", one_sided=True)
    sunk = CRATE.at(abut.pose([0.1, 0.2, -0.3]))
    for floor in (made, loaded, pickle.loads(pickle.dumps(made))):
        assert floor.one_sided
        assert abut.contacts(floor, sunk).normal[:, 2].min() == pytest.approx(1)
    assert abut.contacts(abut.Mesh(FLOOR), sunk).normal[:, 2].max() == pytest.approx(-1)
