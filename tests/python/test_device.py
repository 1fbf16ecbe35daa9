"""With the tests, the package is built on the host form of the GPU pipeline, if nvcc is present."""

import numpy as np
import pytest

import abut

needs_cuda = pytest.mark.skipif(not abut.cuda_available(), reason="there is no CUDA back end")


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
