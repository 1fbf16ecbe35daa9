"""With the tests, the package is built on the host form of the GPU pipeline, if nvcc is present."""

import numpy as np
import pytest
from gpu_arrays import cost_of, needs_cuda, needs_simulator

import abut


@needs_cuda
def test_batches_agree_with_the_cpu(rng):
    hull = abut.ConvexHull(rng.normal(size=(30, 3)) * 0.4)
    a = hull.at(abut.pose(rng.normal(size=(20, 1, 3))))
    b = abut.Box((0.5, 0.4, 0.3)).at(abut.pose(rng.normal(size=(15, 3))))
    hits = abut.intersects(a, b, 0.1, device="cuda")
    assert hits.dtype == bool
    assert np.array_equal(hits, abut.intersects(a, b, 0.1))
    assert 0 < hits.sum() < 300
    np.testing.assert_allclose(
        abut.distance(a, b, 1, device="cuda").distance, abut.distance(a, b, 1).distance, atol=1e-12
    )
    on_gpu, on_cpu = abut.contact(a, b, device="cuda"), abut.contact(a, b)
    np.testing.assert_allclose(on_gpu.penetrations.min(-1), on_cpu.penetrations.min(-1), atol=1e-12)
    np.testing.assert_allclose(on_gpu.normal, on_cpu.normal, atol=1e-9)


@needs_cuda
def test_one_pair_no_pair_and_several_chunks():
    ball = abut.Sphere(1)
    assert abut.intersects(ball, ball, device="cuda") is True
    assert abut.contact(ball, ball.at(np.zeros((0, 4, 4))), device="cuda").count.shape == (0,)
    steps = np.arange(800.0)[:, None] * (1, 0, 0)
    gaps = abut.distance(
        ball.at(abut.pose(steps)[:, None]), ball.at(abut.pose(steps)), device="cuda"
    )
    np.testing.assert_allclose(gaps.distance, abs(steps[:, :1] - steps[:, 0]) - 2)


def test_what_the_device_cannot_do_is_refused(ball):
    with pytest.raises(ValueError, match="device must be"):
        abut.distance(ball, ball, device="gpu")
    error, words = (
        (ValueError, "primitives and hulls") if abut.cuda_available() else (RuntimeError, "CUDA")
    )
    with pytest.raises(error, match=words):
        abut.distance(ball, ball, device="cuda")
    if not abut.cuda_available():
        with pytest.raises(RuntimeError, match="CUDA"):
            abut.cuda.Scene([abut.Sphere(1)])


@needs_cuda
def test_manifolds_come_back_whole_from_several_chunks(rng):
    crate = abut.Box((0.5, 0.4, 0.3))
    a = crate.at(abut.pose(rng.uniform(-1, 1, (140_000, 3))))
    on_gpu, on_cpu = abut.contact(crate, a, device="cuda"), abut.contact(crate, a)
    assert set(on_cpu.count) == {0, 4}
    for name in ("count", "ids", "child_a"):
        assert np.array_equal(getattr(on_gpu, name), getattr(on_cpu, name))
    for name in ("normal", "positions", "penetrations"):
        np.testing.assert_allclose(getattr(on_gpu, name), getattr(on_cpu, name), atol=1e-12)
    both = abut.Sphere(0.5).at(abut.pose([[[0, 0, 0]], [[0, 0, 1]]]))
    assert np.array_equal(abut.intersects(a, both, device="cuda"), abut.intersects(a, both))


@needs_simulator
def test_poses_from_the_host_cross_once_through_pinned_memory(rng):
    crate, ball = abut.Box((0.5, 0.4, 0.3)), abut.Sphere(0.3)
    balls = ball.at(abut.pose(rng.uniform(-1, 1, (1000, 3))))
    hits = abut.intersects(crate, balls).sum()
    cost = cost_of(lambda: abut.contact(crate, balls, device="cuda"))
    assert cost.allocations == 0
    assert cost.pageable < 100
    assert cost.copied - cost.pageable == 1001 * 96 + 1000 * 4 + hits * 80
