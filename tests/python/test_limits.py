"""Limits that Python reaches, under a cap on memory and time."""

import base64
import os
import zlib

import numpy as np
import pytest

PROGRAM = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (5 << 30, 5 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (100, 100))

def many(count, item):
    return np.broadcast_to(item, (count, *np.shape(item)))

def heap(count):
    return np.tile(np.eye(3), (count, 1)), np.arange(3 * count).reshape(-1, 3)

def chain(count, shape=None):
    joints = [abut.Joint(f"j{k}", "revolute", f"{k}", f"{k + 1}") for k in range(count - 1)]
    return abut.Robot({f"{k}": shape for k in range(count)}, joints, threads=2)

ball = abut.Sphere(1)
broad, world, box = abut.BroadPhase(), abut.World(), [[0.0, 0, 0], [1, 1, 1]]
try:
    STATEMENT
except ValueError as error:
    print(error)
"""

CASES = {
    "vertices": ("abut.Mesh(many(500_000_001, [0.0, 0, 0]), [[0, 0, 0]])", 500_000_000),
    "triangles": ("abut.Deformable(np.eye(3), many(500_000_001, [0, 1, 2]))", 500_000_000),
    "boxes": ("broad.add(many(100_000_001, box))", 100_000_000),
    "box pairs": ("broad.add(many(1_000_000, box)); broad.pairs(threads=2)", 100_000_000),
    "body pairs": (
        "world.add(abut.Sphere(1), many(1_000_000, np.eye(4))); world.update(threads=2)",
        20_000_000,
    ),
    "triangle pairs": (
        "abut.self_intersections(abut.Mesh(*heap(20_000), threads=2), threads=2)",
        100_000_000,
    ),
    "candidates": (
        "x, faces = heap(20_000); abut.Deformable(x, faces).candidates(x, 1, threads=2)",
        20_000_000,
    ),
    "proximities": (
        "abut.Deformable(*heap(20_000), threads=2).proximities(1, threads=2)",
        20_000_000,
    ),
    "colliding pairs": (
        "world.add(ball, many(1_000_000, np.eye(4))); world.colliding_pairs(threads=2)",
        20_000_000,
    ),
    "samples": ("abut.HeightField(many(10_001, np.zeros(10_000)))", 100_000_000),
    "rows of a field": ("abut.HeightField(many(2_000_001, [0.0, 0]))", 2_000_000),
    "spacing": ("abut.HeightField(np.zeros((2, 2)), 1e-16)", 1e-15),
    "points of a cloud": ("abut.PointCloud(many(100_000_001, [0.0, 0, 0]))", 100_000_000),
    "points of voxels": ("abut.Voxels(many(100_000_001, [0.0, 0, 0]), 1)", 100_000_000),
    "extent of voxels": ("abut.Voxels([[0, 0, 0], [2_000_000, 0, 0]], 1)", 2_000_000),
    "place of voxels": ("abut.Voxels([[2e12, 0, 0]], 1)", "1e+12"),
    "links": ("chain(2_001)", 2_000),
    "shapes on links": ("chain(2, [ball] * 50_001)", 100_000),
    "link poses": ("chain(100).link_poses(many(1_300_000, np.zeros(99)))", 2_000_000_000),
    "gradients": ("chain(1000).distances(np.zeros((1000, 999)))", 2_000_000_000),
    "points on a robot": (
        "chain(2, ball).contains(np.zeros((50_000, 1)), np.zeros((50_000, 3)))",
        2_000_000_000,
    ),
    "shapes to show": ("abut.show(ball.at(many(100_001, np.eye(4))))", 100_000),
    "links to show": ("abut.show(chain(2, ball), q=np.zeros((50_001, 1)))", 100_000),
    "pairs to show": ("abut.show(ball.at(many(500, np.eye(4))), threads=2)", 100_000),
}


@pytest.mark.parametrize("name", CASES)
def test_a_limit_gives_a_clear_refusal(name, run_python):
    statement, limit = CASES[name]
    assert f"limit of {limit}" in run_python(PROGRAM.replace("STATEMENT", statement))


def test_a_joint_angle_has_a_limit(run_python):
    statement = "chain(2, ball).any_collision([2e6])"
    assert "at most 1e+06" in run_python(PROGRAM.replace("STATEMENT", statement))


def test_a_vtu_is_refused_before_it_is_unpacked(run_python, tmp_path):
    blocks, packed = 1000, zlib.compress(bytes(1 << 24))
    header = np.array([blocks, 1 << 24, 0, *[len(packed)] * blocks], "<u4")
    (tmp_path / "zeros.vtu").write_bytes(
        b'<VTKFile compressor="vtkZLibDataCompressor"><UnstructuredGrid><Piece NumberOfCells="1">'
        b'<Points><DataArray type="Float64" format="binary">'
        + base64.b64encode(header.tobytes() + packed * blocks)
        + b"</DataArray></Points></Piece></UnstructuredGrid></VTKFile>"
    )
    statement = f"abut.load_mesh({str(tmp_path / 'zeros.vtu')!r})"
    assert "unpacks to more than the limit" in run_python(PROGRAM.replace("STATEMENT", statement))


@pytest.mark.parametrize(("size", "words"), [(2**30 - 2, "[[0 1 2]]"), (2**30, "limit of 1 GiB")])
def test_text_is_converted_up_to_its_limit(run_python, tmp_path, size, words):
    path = tmp_path / "wide.obj"
    path.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n#" + "-" * 256, "utf-16")
    os.truncate(path, size)
    statement = f"print(abut.load_mesh({str(path)!r}).triangles)"
    program = PROGRAM.replace("5 << 30", "7 << 30")  # the text is held in three forms at once
    assert words in run_python(program.replace("STATEMENT", statement))
