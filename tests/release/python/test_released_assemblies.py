"""Files, and the assembly check."""

import abut.assembly
import abut.results
import pytest
from props import (
    BALL,
    CRATE,
    INPUTS,
    SPIKE_TRIANGLES,
    assert_close,
    assert_fields,
    lifted,
    spike_at,
)

import abut

WEDGES = INPUTS / "wedges.obj"
SURFACES = {"solid": False, "threads": 1}


def test_files():
    mesh = abut.load_mesh(path=WEDGES, volume="aabb", **SURFACES)
    assert (len(mesh.triangles), mesh.volume, mesh.is_solid) == (8, "aabb", False)
    tets = abut.load_tet_mesh(path=str(INPUTS / "corner.mesh"), **SURFACES)
    assert_fields(tets, tetrahedra=[[0, 1, 2, 3]], solid=False)
    assert [part.name for part in abut.load_parts(path=WEDGES, **SURFACES)] == ["first", "second"]
    assert len({part.name for part in abut.load_assembly(paths=[WEDGES] * 2, **SURFACES)}) == 4
    assert len(abut.split_parts(parts=[abut.Part("both", mesh)], threads=1)) == 2
    read = abut.shape_from_dict(fields={"type": "mesh", "file": WEDGES.name}, folder=INPUTS)
    assert_close(read.vertices, mesh.vertices)
    with pytest.raises(OSError, match="absent"):
        abut.load_mesh(INPUTS / "absent.obj")


def test_check():
    spike = abut.Mesh(spike_at(-0.5), SPIKE_TRIANGLES).at(lifted(20))
    shapes = [CRATE, BALL.at(lifted(1.75)), spike, BALL]
    parts = [abut.Part(name=f"part {i}", shape=shape) for i, shape in enumerate(shapes)]
    assert_fields(parts[0], name="part 0", shape=CRATE)
    report = abut.check(
        parts=parts, clearance=0.3, touch=1e-3, self=True, ignore=[(0, 3)], threads=1
    )
    assert_fields(report, clearance=0.3, touch=1e-3)
    assert report.treatments == ["solid", "solid", "surface", "solid"]
    crossed, close = report.findings
    assert_fields(crossed, a=2, b=2, status="self", triangle_pairs=1)
    assert_fields(close, a=0, b=1, status="close", distance=0.25)
    assert_fields(close, point_a=(0, 0, 1), point_b=(0, 0, 1.25))
    assert float(close.overlap) == 0


def test_overlap():
    found = abut.overlap(a=BALL, b=BALL.at(lifted(0.5)), touch=1e-3)
    assert_fields(found, 0.1, thickness=0.5, center=(0, 0, 0.25), converged=True)


def test_names_are_also_in_their_modules():
    assert abut.assembly.Part is abut.Part
    assert abut.results.Distance is abut.Distance
    assert isinstance(abut.distance(BALL, CRATE), abut.results.Result)
    assert abut.__version__ >= "0.1.0"


def test_two_sets_of_parts_with_their_sources():
    source = {"path": "a/b", "id": "7", "type": "IfcBeam", "unit": "mm"}
    crate = abut.Part("crate", CRATE, **source, rounding=1e-7, deflection=1e-3)
    assert_fields(crate, 0, **source, rounding=1e-7, deflection=1e-3)
    balls = [abut.Part("left", BALL), abut.Part("right", BALL)]
    report = abut.check([crate], against=balls)
    assert (len(report.findings), report.unit, list(report.warnings)) == (2, "mm", [])
    assert len(abut.findings_csv(parts=[crate, *balls], report=report).splitlines()) == 3


def test_options_of_the_readers():
    options = {"groups": True, "deflection": 0.5}
    assert len(abut.load_parts(WEDGES, **options)) == len(abut.load_assembly([WEDGES], **options))
    assert abut.load_mesh(WEDGES, one_sided=True).one_sided


def test_show(tmp_path):
    world, robot = abut.World(), abut.load_robot(INPUTS / "slider.urdf")
    options = {"q": [1], "names": {world.add(BALL): "moon"}, "margin": 0.5, "threads": 1}
    page = abut.show(world, robot, contacts=True, title="sky", path=tmp_path / "a.html", **options)
    page.save(path=tmp_path / "b.html")
    assert {path.read_text("utf-8") for path in tmp_path.iterdir()} == {page.html}
    assert '"moon"' in page.html
