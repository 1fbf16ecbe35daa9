"""Poses that lie on the GPU, and abut.cuda."""

import dataclasses
import gc
import pickle
import sys
import types
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from gpu_arrays import (
    Foreign,
    OnHost,
    address_of,
    copy_later,
    cost_of,
    ledger,
    needs_cuda,
    needs_simulator,
    set_device,
)

import abut
from abut.cuda import DeviceArray

pytestmark = needs_cuda

CRATE = abut.Box((0.5, 0.4, 0.3))
BALL = abut.Sphere(0.5)
GEM = abut.ConvexHull(np.random.default_rng(0).normal(size=(30, 3)) * 0.3)
SHAPES = [CRATE, BALL, GEM, abut.Cylinder(0.3, 0.4).at(abut.pose([0.1, 0, 0]))]
PRECISIONS = pytest.mark.parametrize(("dtype", "error"), [(np.float64, 1e-6), (np.float32, 1e-4)])


def scattered(rng, *dims, reach=0.5):
    return abut.pose(rng.normal(size=(*dims, 3)) * reach, rng.normal(size=(*dims, 4)))


def fields(result):
    return {f.name: np.asarray(getattr(result, f.name)) for f in dataclasses.fields(result)}


def assert_same_contacts(found, expected, error):
    found = fields(found)
    assert np.array_equal(found["count"] > 0, expected.count > 0)
    assert {k: v.shape for k, v in found.items()} == {
        k: v.shape for k, v in fields(expected).items()
    }
    np.testing.assert_allclose(
        found["penetrations"].min(-1), expected.penetrations.min(-1), atol=error
    )
    np.testing.assert_allclose(found["normal"], expected.normal, atol=100 * error)
    unused = np.arange(8) >= found["count"][..., None]
    assert not any(found[name][unused].any() for name in ("positions", "penetrations", "ids"))
    assert all(
        (found[name] == -1).all() for name in ("triangle_a", "triangle_b", "child_a", "child_b")
    )


@PRECISIONS
def test_results_stay_on_the_device_in_the_precision_of_the_poses(rng, dtype, error):
    first, second = scattered(rng, 12, 1).astype(dtype), scattered(rng, 9).astype(dtype)
    on_gpu = GEM.at(Foreign(first)), CRATE.at(DeviceArray(second))
    on_cpu = GEM.at(first), CRATE.at(second)
    hits = abut.intersects(*on_gpu, 0.05, device="cuda")
    assert (type(hits), hits.dtype, hits.shape) == (DeviceArray, bool, (12, 9))
    assert np.array_equal(hits, abut.intersects(*on_cpu, 0.05))
    gaps = abut.distance(*on_gpu, 0.4, device="cuda")
    assert gaps.point_a.dtype == dtype
    for name, expected in fields(abut.distance(*on_cpu, 0.4)).items():
        np.testing.assert_allclose(fields(gaps)[name], expected, atol=20 * error, err_msg=name)
    assert np.min(abut.distance(*on_gpu, depth=False, device="cuda").distance.download()) == 0
    assert_same_contacts(abut.contact(*on_gpu, device="cuda"), abut.contact(*on_cpu), error)
    assert np.max(abut.contact(*on_gpu, max_contacts=1, device="cuda").count.download()) == 1


def test_positions_and_ids_are_those_of_the_cpu():
    pose = abut.pose([[0.1, 0.2, 0.55]])
    found = fields(abut.contact(CRATE, CRATE.at(DeviceArray(pose)), device="cuda"))
    for name, expected in fields(abut.contact(CRATE, CRATE.at(pose))).items():
        assert found[name].dtype == expected.dtype
        assert np.array_equal(found[name], expected) or np.allclose(found[name], expected, 0, 1e-14)


VIEWS = {
    "every other": lambda a: a[:, ::2],
    "reversed": lambda a: a[::-1, ::-1],
    "three rows": lambda a: a[..., :3, :],
    "axes swapped": lambda a: a.swapaxes(0, 1),
    "one pose": lambda a: a[2, 3],
    "none": lambda a: a[:0],
    "many axes": lambda a: a.reshape(2, 1, 2, 1, 2, 1, 3, 1, 1, 1, 4, 4),
}


@pytest.mark.parametrize("view", VIEWS.values(), ids=list(VIEWS))
def test_any_strides_are_read_in_place(rng, view):
    poses = Foreign(scattered(rng, 4, 6), view)
    expected = abut.distance(CRATE, BALL.at(poses.host)).distance
    found = abut.distance(CRATE, BALL.at(poses), device="cuda").distance
    assert found.shape == np.shape(expected)
    np.testing.assert_allclose(found, expected, atol=1e-12)
    np.testing.assert_array_equal(abut.distance(CRATE, BALL.at(poses)).distance, expected)


def test_the_axes_of_a_batch_have_a_limit():
    poses = Foreign(np.eye(4), lambda a: a.reshape(*[1] * 33, 4, 4))
    with pytest.raises(ValueError, match="limit of 32"):
        abut.intersects(CRATE, BALL.at(poses), device="cuda")


@pytest.mark.parametrize("radius", [5e-5, 2e8])
def test_sizes_that_need_double_are_refused_in_float(radius):
    narrow, poses = abut.cuda.NarrowPhase([BALL, abut.Sphere(radius)]), abut.pose(np.eye(3)[:2])
    assert narrow.distance(poses, [[0, 1]]).distance == pytest.approx(2**0.5 - 0.5 - radius)
    with pytest.raises(ValueError, match=r"row 1\) needs double"):
        narrow.distance(poses.astype(np.float32), [[0, 1]])


def test_matrices_may_be_stored_by_columns(rng):
    poses = scattered(rng, 5)
    by_columns = Foreign(poses.swapaxes(1, 2), lambda a: a.swapaxes(1, 2))
    found = abut.distance(CRATE, GEM.at(by_columns), device="cuda").distance
    np.testing.assert_allclose(found, abut.distance(CRATE, GEM.at(poses)).distance, atol=1e-12)


def test_poses_on_the_gpu_join_those_on_the_host(rng):
    poses, others, inner = scattered(rng, 7), scattered(rng, 7), scattered(rng)
    there = DeviceArray(poses)
    for make in (
        lambda p: (CRATE.at(others), GEM.at(p)),
        lambda p: (CRATE.at(inner), GEM.at(inner).at(p)),
        lambda p: (CRATE, GEM.at(others).at(p)),
        lambda p: (CRATE, GEM.at(p).at(inner)),
        lambda p: (abut.Placed(CRATE, p), GEM),
    ):
        expected = abut.distance(*make(poses)).distance
        np.testing.assert_allclose(
            abut.distance(*make(there), device="cuda").distance, expected, atol=1e-12
        )
    mixed = CRATE.at(Foreign(others.astype("f4"))), GEM.at(there)
    assert abut.distance(*mixed, device="cuda").distance.dtype == np.float64


def test_the_cpu_fetches_such_poses(rng, ball):
    poses = scattered(rng, 3)
    placed = ball.at(Foreign(poses))
    assert np.array_equal(pickle.loads(pickle.dumps(placed)).pose, poses)
    assert np.array_equal(
        abut.contacts(placed, CRATE).row, abut.contacts(ball.at(poses), CRATE).row
    )
    with pytest.raises(ValueError, match="primitives and hulls"):
        abut.distance(placed, CRATE, device="cuda")


def test_a_batch_of_several_chunks():
    steps = abut.pose(np.arange(800.0)[:, None] * (1, 0, 0)).astype("f4")
    gaps = abut.distance(
        BALL.at(DeviceArray(steps[:, None])), BALL.at(DeviceArray(steps)), device="cuda"
    )
    np.testing.assert_allclose(gaps.distance, abs(steps[:, :1, 3] - steps[:, 0, 3]) - 1, atol=1e-4)


@PRECISIONS
@pytest.mark.parametrize("place", [Foreign, np.asarray])
def test_a_scene_and_listed_pairs_agree_with_the_cpu(rng, dtype, error, place):
    poses, kinds = scattered(rng, 60, reach=1).astype(dtype), rng.integers(4, size=60)
    bodies = [SHAPES[kind].at(pose) for kind, pose in zip(kinds, poses, strict=True)]
    pairs = np.transpose(np.triu_indices(60, 1))
    each = [fields(abut.contact(bodies[a], bodies[b], 0.02)) for a, b in pairs]
    touching = np.array([one["count"] > 0 for one in each])
    expected = abut.Manifold(*(np.array([one[k] for one in each])[touching] for k in each[0]))
    scene = abut.cuda.Scene(SHAPES)
    for refit in (False, True):
        found = scene.contacts(place(poses), place(kinds), margin=0.02, refit=refit)
        assert type(found.pairs) is (DeviceArray if place is Foreign else np.ndarray)
        assert np.array_equal(found.pairs, pairs[touching])
        assert_same_contacts(found.manifolds, expected, error)

    narrow = abut.cuda.NarrowPhase(SHAPES)
    given = place(poses), found.pairs, kinds.astype(np.int32)
    assert_same_contacts(narrow.contact(*given, margin=0.02), expected, error)
    assert np.array_equal(
        narrow.intersects(place(poses), place(pairs), kinds, margin=0.02), touching
    )
    gaps = [abut.distance(bodies[a], bodies[b]).distance for a, b in pairs[touching]]
    np.testing.assert_allclose(narrow.distance(*given).distance, gaps, atol=error)


def test_without_indices_each_body_has_its_own_shape():
    scene = abut.cuda.Scene([abut.HalfSpace(), BALL, CRATE])
    found = scene.contacts(abut.pose([[0, 0, 0], [0, 0, 0.25], [0, 0, 9]]))
    assert (found.pairs.tolist(), found.manifolds.penetrations[0, 0]) == ([[0, 1]], -0.25)
    assert scene.contacts([], []).manifolds.positions.shape == (0, 8, 3)


@pytest.mark.parametrize("dtype", ["f4", "f8", "i8"])
def test_the_broad_phase_is_exact(rng, dtype):
    low = rng.uniform(0, 40, (400, 3))
    boxes = np.stack([low, low + rng.uniform(0, 6, (400, 3))], 1).astype(dtype)
    meet = ((boxes[:, None, 0] <= boxes[:, 1]) & (boxes[:, 0] <= boxes[:, None, 1])).all(-1)
    expected = np.argwhere(np.triu(meet, 1))
    broad = abut.cuda.BroadPhase()
    flipped = Foreign(boxes[:, ::-1], lambda a: a[:, ::-1])
    for given in (boxes, Foreign(boxes), Foreign(boxes.reshape(-1, 6)), flipped):
        assert np.array_equal(broad.find_pairs(given, refit=True), expected)
    assert broad.find_pairs([]).shape == (0, 2)


def test_bad_input_names_its_cause(rng):
    poses = scattered(rng, 2, 3)
    scaled, projective = poses.copy(), poses.copy()
    scaled[1, 2, :3, :3] *= 2
    projective[0, 1, 3, 0] = 1
    scene, narrow = abut.cuda.Scene([BALL]), abut.cuda.NarrowPhase([BALL] * 3)

    def against(pose):
        return abut.contact(CRATE, BALL.at(pose), device="cuda")

    for words, call in {
        r"pose of b \(row 1, 2\) is not rigid": lambda: against(Foreign(scaled)),
        r"\(row 0, 1\).*0, 0, 0, 1": lambda: against(Foreign(projective)),
        r"poses \(row 1\).*0, 0, 0, 1": lambda: scene.contacts(Foreign(projective[0]), [0, 0, 0]),
        r"shape \(\.\.\., 4, 4\), not \(3, 3\)": lambda: BALL.at(Foreign(np.eye(3))),
        "not float16": lambda: against(Foreign(poses.astype("f2"))),
        "on GPU 1, and the current one is 0": lambda: against(Foreign(poses, device=(2, 1))),
        r"shape \(n, 4, 4\), not \(2, 3, 4, 4\)": lambda: scene.contacts(Foreign(poses)),
        r"shapes \(row 2\) is 1": lambda: scene.contacts(poses[0], [0, 0, 1]),
        "3 poses and 0 shapes": lambda: scene.contacts(poses[0], []),
        "shapes must hold integers": lambda: scene.contacts(poses[0], [0.0, 0, 0]),
        r"pairs \(row 1\)": lambda: narrow.distance(poses[0], [[0, 1], [2**32, 1]]),
        "margin": lambda: narrow.contact(poses[0], [[0, 1]], margin=-1),
        r"boxes \(row 0\)": lambda: abut.cuda.BroadPhase().find_pairs([[1, 0, 0, 0, 0, 0]]),
        "real numbers": lambda: scene.contacts("poses"),
        "^b needs double": lambda: abut.distance(
            BALL, abut.Sphere(1e-9).at(Foreign(poses.astype("f4"))), device="cuda"
        ),
        "^a and b: a line": lambda: abut.contact(abut.Line(), BALL, device="cuda"),
        "needs device": lambda: abut.distance(BALL, BALL, stream=5),
        "needs double": lambda: abut.cuda.Scene([abut.Sphere(1e-9)]).contacts(
            poses[0, :1].astype("f4")
        ),
    }.items():
        with pytest.raises(ValueError, match=words):
            call()
    with pytest.raises(TypeError, match="stream must be"):
        scene.contacts(poses[0, :1], stream="default")
    assert against(Foreign(poses)).count.shape == (2, 3)


def test_threads_may_share_the_verbs(rng):
    poses = scattered(rng, 8, 300)
    shapes = [abut.Sphere(0.1 * k) for k in range(8)]

    def gaps(k):
        return abut.distance(GEM, shapes[k].at(DeviceArray(poses[k])), device="cuda").distance

    with ThreadPoolExecutor(4) as pool:
        for k, found in enumerate(list(pool.map(gaps, range(8)))):
            np.testing.assert_allclose(
                found, abut.distance(GEM, shapes[k].at(poses[k])).distance, atol=1e-12
            )


def test_memory_goes_back_once_results_and_buffers_are_released(rng):
    def held():
        gc.collect()
        abut.cuda.release_buffers()
        return abut.cuda.memory_in_use()

    before = held()
    result = abut.contact(CRATE, GEM.at(DeviceArray(scattered(rng, 1000))), device="cuda")
    assert 364_000 < held() - before < 500_000
    del result
    assert held() == before


@needs_simulator
def test_a_result_outlives_later_calls_and_its_own_wrapper(rng):
    def gaps(z):
        poses = DeviceArray(abut.pose([[0, 0, z]]))
        return abut.distance(BALL, BALL.at(poses), device="cuda").distance

    result = gaps(3)
    taken = np.from_dlpack(OnHost(result))
    assert taken.ctypes.data == address_of(result)
    assert taken.ctypes.data % 256 == 0
    del result
    assert [gaps(z).download()[0] for z in (5, 7)] == [4, 6]
    assert taken.tolist() == [2]


@needs_simulator
@pytest.mark.parametrize("verb", ["distance", "narrow", "scene", "broad"])
def test_work_follows_the_callers_stream_with_no_copies_or_allocations(verb):
    stream = 0x5000
    row = abut.pose([[0, 0, 0], [0, 0, 0.75], [0, 0, 5]])
    values = row[:, None, :3, 3] + [[-0.5], [0.5]] if verb == "broad" else row
    source, given = DeviceArray(values), Foreign(np.zeros_like(values))
    pairs, broad = DeviceArray([[0, 1]]), abut.cuda.BroadPhase()
    narrow, scene = abut.cuda.NarrowPhase([BALL] * 3), abut.cuda.Scene([BALL] * 3)
    call, expected = {
        "distance": (
            lambda: abut.distance(BALL, BALL.at(given), device="cuda", stream=stream).distance,
            [-1, -0.25, 4],
        ),
        "narrow": (lambda: narrow.distance(given, pairs, stream=stream).distance, [-0.25]),
        "scene": (lambda: scene.contacts(given, stream=stream).pairs, [[0, 1]]),
        "broad": (lambda: broad.find_pairs(given, stream=stream), [[0, 1]]),
    }[verb]
    copy_later(given.memory, source, stream)
    elsewhere = ledger(0), ledger(1)
    result = call()
    assert ledger(stream).pending == 0
    assert [own[:5] for own in (ledger(0), ledger(1))] == [own[:5] for own in elsewhere]
    assert result.download().tolist() == expected
    assert given.streams == [stream]
    del result
    cost = cost_of(call, stream)
    assert (cost.allocations, cost.pageable) == (0, 32 * cost.waits)  # the verdict of each wait
    assert cost.waits <= 3


@needs_simulator
def test_a_block_is_not_used_again_while_another_stream_may_read_it(monkeypatch):
    monkeypatch.setattr(abut._gpu.pool, "MOST_LEFT_TO_OTHERS", 0)

    def gaps(z):
        return abut.distance(BALL, BALL.at(poses[z]), device="cuda", stream=0x6000).distance

    poses = {z: DeviceArray(abut.pose([[0, 0, z]])) for z in (3, 9)}
    reads = [DeviceArray([0.0]) for _ in range(8)]
    abut.cuda.release_buffers()
    addresses = []
    for read, z in zip(reads, [3] + [9] * 7, strict=True):
        result = gaps(z)
        addresses.append(result._address)
        result.__dlpack__(stream=0x7000)
        copy_later(read, result, 0x7000)
        del result
    assert len(set(addresses)) == 1
    assert [read.download(stream=0x7000)[0] for read in reads] == [2] + [8] * 7


@needs_simulator
def test_scenes_on_streams_of_their_own_do_not_hold_up_a_third():
    poses, flag = DeviceArray(np.eye(4)[None]), DeviceArray([0])
    scenes = {stream: abut.cuda.Scene([BALL]) for stream in (0xB000, 0xC000)}
    abut.cuda.release_buffers()
    for step in range(6):
        if step == 2:
            copy_later(flag, flag, 0xD000)
        for stream, scene in scenes.items():
            scene.contacts(poses, stream=stream).pairs.__dlpack__(stream=stream)
    assert ledger(0xD000).pending == 1
    flag.download(stream=0xD000)


@needs_simulator
def test_ids_are_not_left_to_a_library_that_would_cut_them():
    def narrowing(array):
        return array.download().astype(np.uint32 if array.dtype == np.uint64 else array.dtype)

    namespace = types.SimpleNamespace(from_dlpack=narrowing)
    poses = Foreign(np.eye(4))
    poses.__array_namespace__ = lambda: namespace
    found = abut.contact(CRATE, CRATE.at(poses), device="cuda")
    assert (type(found.normal), type(found.ids)) == (np.ndarray, DeviceArray)


def test_an_array_that_is_spread_over_devices_is_read_through_numpy():
    class Sharded:
        def __dlpack_device__(self):
            raise BufferError("only for unsharded arrays")

        def __array__(self, dtype=None, copy=None):
            return abut.pose([0, 0, 3])

    assert abut.distance(BALL, BALL.at(Sharded()), device="cuda").distance == 2


@needs_simulator
@pytest.mark.parametrize("library", ["torch", "cupy", "jax"])
def test_results_and_the_stream_are_those_of_the_arrays_library(library, monkeypatch):
    streams = types.SimpleNamespace(
        current_stream=lambda device: types.SimpleNamespace(cuda_stream=0x8000),
        get_current_stream=lambda: types.SimpleNamespace(ptr=0x9000),
    )
    module = types.SimpleNamespace(cuda=streams, from_dlpack=lambda a: np.from_dlpack(OnHost(a)))
    monkeypatch.setitem(sys.modules, library, module)
    members = {"__array_namespace__": lambda self: module} if library == "jax" else {}
    own = type("Array", (Foreign,), {"__module__": f"{library}._core", **members})
    poses = type("Subclass", (own,), {})(abut.pose([[0, 0, 3]]))
    assert abut.distance(BALL, BALL.at(poses), device="cuda").distance.tolist() == [2]
    chosen = types.SimpleNamespace(__cuda_stream__=lambda: (0, 0xA000))
    assert abut.cuda.Scene([BALL]).contacts(poses, stream=chosen).pairs.tolist() == []
    assert poses.streams == [{"torch": 0x8000, "cupy": 0x9000, "jax": 1}[library], 0xA000]


@needs_simulator
def test_each_gpu_has_buffers_of_its_own():
    assert abut.intersects(BALL, BALL, device="cuda")
    scene = abut.cuda.Scene([BALL])
    try:
        set_device(1)
        poses = DeviceArray(np.eye(4)[None])
        assert abut.intersects(BALL, BALL.at(poses), device="cuda").__dlpack_device__() == (2, 1)
        with pytest.raises(ValueError, match="made on GPU 0"):
            scene.contacts(poses)
    finally:
        set_device(0)
