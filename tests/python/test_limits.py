"""Each limit that needs no file, under a cap on memory and time."""

import pytest

PROGRAM = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (5 << 30, 5 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (100, 100))

def many(count, item):
    return np.broadcast_to(item, (count, *np.shape(item)))

def heap(count):
    return np.tile(np.eye(3), (count, 1)), np.arange(3 * count).reshape(-1, 3)

broad, world, box = abut.BroadPhase(), abut.World(), [[0.0, 0, 0], [1, 1, 1]]
try:
    {}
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
}


@pytest.mark.parametrize("name", CASES)
def test_a_limit_gives_a_clear_refusal(name, run_python):
    statement, limit = CASES[name]
    assert f"limit of {limit}" in run_python(PROGRAM.format(statement))
