import inspect
import itertools
import warnings

import numpy as np
import pytest
from helpers import CORNERS, FACES

import abut

CRATE = abut.Box((1, 1, 1))


def spoiled(array, index, value):
    array = np.array(array, dtype=float)
    array[index] = value
    return array


POSES = abut.pose(np.ones((5, 3)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CRATE.at(spoiled(POSES, (3, 0, 0), 2)), r"pose \(row 3\) is not rigid"),
        (lambda: CRATE.at(spoiled(POSES, (3, 0, 0), -1)), r"pose \(row 3\) .* mirrors"),
        (lambda: CRATE.at(spoiled(POSES, (2, 1, 3), np.nan)), r"pose \(row 2\).* not finite"),
        (lambda: CRATE.at(spoiled(POSES, (2, 3, 3), np.nan)), r"pose \(row 2\) is not rigid"),
        (lambda: CRATE.at(POSES[0].T), "does not end in 0, 0, 0, 1"),
        (lambda: CRATE.at(np.eye(3)), r"pose must have the shape .* not \(3, 3\)"),
        (lambda: CRATE.at([[1, 2], [3]]), "pose is not an array"),
        (lambda: abut.intersects(CRATE.at(POSES), CRATE.at(POSES[:2])), r"\(5,\) and \(2,\)"),
        (lambda: abut.intersects(CRATE, CRATE, margin=-1), "margin is negative"),
        (lambda: abut.intersects(CRATE, CRATE, threads=-1), "threads is negative"),
        (lambda: abut.distance(CRATE, CRATE.at(POSES), cache=abut.Cache()), "one pair"),
        (lambda: abut.contains(CRATE, spoiled(np.ones((2, 3, 3)), (1, 2), np.inf)), r"row 1, 2"),
        (lambda: abut.contains(CRATE, ["a", "b", "c"]), "point must hold real numbers"),
        (lambda: abut.raycast(CRATE, spoiled(np.ones((3, 6)), (1, 4), np.nan)), r"ray \(row 1\)"),
        (lambda: abut.pose(quaternion=[[1, 0, 0, 0], [0] * 4]), r"quaternion \(row 1\) is zero"),
        (lambda: abut.Sphere(-1), "radius is negative"),
        (lambda: abut.Box((1, 1)), r"half_extents must have the shape \(3,\)"),
        (lambda: abut.Box((1, 1, 1), axes=2 * np.eye(3)), "axes is not rigid"),
        (lambda: abut.Mesh(spoiled(CORNERS, (2, 0), np.nan), FACES), r"vertices \(row 2\)"),
        (lambda: abut.Mesh(CORNERS, [[0, 1, 2], [0, 1, 4]]), "triangle 1"),
        (lambda: abut.Mesh(CORNERS, [[0, 1, 2**32 + 2]]), r"triangles \(row 0\)"),
        (lambda: abut.Mesh(CORNERS, [[0, 1, 2.5]]), "triangles must hold integers"),
        (lambda: abut.Compound([CRATE.at(POSES)]), "child 0 must be at one pose"),
        (lambda: abut.contact(abut.Line(), abut.Line()), "no contact manifold"),
        (lambda: abut.shape_from_dict({"type": "sphere", "radius": np.nan}), "radius"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_bad_files(tmp_path):
    with pytest.raises(FileNotFoundError, match="gone.obj"):
        abut.load_mesh(tmp_path / "gone.obj")
    (tmp_path / "bad.obj").write_bytes(b"v 0 0 \xff\n")
    with pytest.raises(ValueError, match="bad.obj"):
        abut.load_mesh(tmp_path / "bad.obj")


def test_deep_nesting_is_refused():
    for grow in (lambda s: abut.minkowski_sum(s, s), lambda s: abut.Compound([s])):
        with pytest.raises(ValueError, match="limit"):
            list(itertools.accumulate(range(1000), lambda s, _, f=grow: f(s), initial=CRATE))


def test_views_are_read_only_and_keep_their_shape_alive():
    vertices = abut.Mesh(CORNERS, FACES).vertices
    others = [abut.Mesh(CORNERS + 1, FACES) for _ in range(20)]
    assert vertices.tolist() == CORNERS.tolist() == (others[0].vertices - 1).tolist()
    with pytest.raises(ValueError, match="WRITEABLE"):
        vertices.flags.writeable = True


def test_no_argument_crashes_the_interpreter():
    unmade = [cls.__new__(cls) for cls in (abut.Box, abut.Mesh, abut.Placed, abut.Cache)]
    odd = [
        None,
        -1,
        np.nan,
        "x",
        [],
        np.ones((2, 3)),
        POSES,
        CRATE,
        CRATE.at(POSES[:0]),
        abut.Line(),
    ]
    odd += [*unmade, abut.Mesh([], []), abut.Compound([]), abut.Mesh(CORNERS, FACES).at(POSES)]
    calls = [f for name, f in inspect.getmembers(abut._core, callable) if name[0] != "_"]
    answered = 0
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for call, count in itertools.product(calls, (0, 1, 2)):
            for arguments in itertools.product(odd, repeat=count):
                try:
                    repr(call(*arguments))
                    answered += 1
                except (TypeError, ValueError, OSError):
                    pass
    assert answered > 100
