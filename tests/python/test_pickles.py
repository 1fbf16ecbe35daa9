import copy
import pickle

import numpy as np
import pytest
from helpers import assert_same, every_shape

import abut

# A placed sphere and a mesh of one triangle, in format 1.
STORED = "pickles/compound_1.pickle"


class Labelled(abut.Sphere):
    def __init__(self, label):
        super().__init__(2)
        self.label = label


@pytest.mark.parametrize("shape", every_shape(), ids=lambda shape: type(shape).__name__)
def test_shapes_come_back_the_same(shape, random_poses):
    placed = shape.at(random_poses(8))
    for again in (pickle.loads(pickle.dumps(placed)), copy.deepcopy(placed)):
        assert type(again.shape) is type(shape)
        assert repr(again) == repr(placed)
        assert_same(abut.distance(again, abut.Point()), abut.distance(placed, abut.Point()))


def test_a_mesh_is_stored_once_and_without_its_tree(ball, random_poses):
    geometry = ball.vertices.nbytes + ball.triangles.nbytes
    many = abut.Compound([ball.at(pose) for pose in random_poses(10)])
    assert len(pickle.dumps(ball)) < geometry + 500
    assert len(pickle.dumps(many)) < geometry + 3000


def test_instances_in_a_file_share_their_mesh(pump_path):
    child = {"type": "mesh", "file": pump_path}
    first, second = abut.shape_from_dict({"type": "compound", "children": [child] * 2}).children
    assert first is second


def test_subclasses_and_results_pickle():
    again = pickle.loads(pickle.dumps(Labelled("moon")))
    assert (again.label, again.radius) == ("moon", 2)
    gap = abut.distance(again, abut.Point((0, 0, 5)))
    assert_same(pickle.loads(pickle.dumps(gap)), gap)


def test_a_stored_pickle_opens(request):
    ball, sheet = pickle.loads((request.path.parent / STORED).read_bytes()).children
    assert (ball.shape.radius, ball.pose[:3, 3].tolist()) == (0.5, [1, 2, 3])
    assert (sheet.solid, sheet.vertices.tolist()) == (False, np.eye(3).tolist())


def test_a_newer_format_is_named():
    restore, (_, cls, fields), _ = abut.Sphere(1).__reduce__()
    with pytest.raises(ValueError, match="format 99"):
        restore(99, cls, fields)
