"""STEP and IFC, through the functions and the installed command."""

import csv
import json
import re
import subprocess
import sys

import numpy as np
import pytest
from cad_files import Ifc, Step, pins_in_a_bush, pipes_through_a_slab

import abut


def saved(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def command(*words):
    return subprocess.run([sys.executable, "-m", "abut", *words], capture_output=True, text=True)


def test_step_keeps_its_hierarchy_instances_and_unit(tmp_path):
    parts = abut.load_parts(saved(tmp_path, "a.STEP", pins_in_a_bush(5).text()))
    names = ["top/bush[1]", "top/pins[2]/Stütze[1]", "top/pins[2]/Stütze[2]"]
    assert [(part.name, part.path, part.unit) for part in parts] == [(n, n, "mm") for n in names]
    assert parts[1].shape.shape is parts[2].shape.shape
    np.testing.assert_allclose(abut.bounds(parts[2].shape)[1], (55, 5, 30), atol=0.01)
    in_metres = abut.load_mesh(saved(tmp_path, "b.stp", pins_in_a_bush(5, "$").text()))
    np.testing.assert_allclose(abut.bounds(in_metres)[1], (55000, 9000, 30000), atol=0.02)


@pytest.mark.parametrize(
    ("radius", "deflection", "status"),
    [(5, None, "touching"), (5, 0.1, "touching"), (5.05, None, "penetrating")],
)
def test_the_touch_tolerance_covers_the_tessellation(tmp_path, radius, deflection, status):
    file = saved(tmp_path, "a.step", pins_in_a_bush(radius).text())
    parts = abut.load_parts(file, deflection=deflection)
    report = abut.check(parts)
    assert report.touch == 2 * (deflection or 0.01)
    assert [finding.status for finding in report.findings] == [status]
    assert abut.check(parts, touch=1e-4).findings[0].status == "penetrating"


def test_a_hidden_body_is_read(tmp_path):
    step = pins_in_a_bush(5)
    solid = re.search(r"(#\d+)=MANIFOLD", step.text())[1]
    step(f"INVISIBILITY(({solid}))")
    assert len(abut.load_parts(saved(tmp_path, "a.step", step.text()))) == 3


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        (r"=PLANE\(.*", "=DIRECTION('',(0.,0.,1.));", 'could not tessellate "bush"'),
        ("CLOSED_SHELL", "UNHEARD_OF", 'could not tessellate "bush"'),
        ("DATA;", "DATA;#999=DOCUMENT_FILE('pump.stp','',$,#1,'','');", "refers to pump.stp"),
        (r"(?s)#90=.*", "", "cut off"),
        (r"#\d+=CONTEXT_DEPENDENT.*", "", 'could not tessellate "St'),
        (r"(#21=\w+\('',#20,)", r"\1'", "malformed"),
        (r"(SHAPE_DEFINITION_REPRESENTATION\()#\d+", r"\1$", "does not name both its ends"),
        (r"#21=.*", r"\g<0>\g<0>", "#21 is defined twice"),
    ],
)
def test_step_that_would_lose_geometry_is_refused(tmp_path, pattern, replacement, cause):
    text = re.sub(pattern, replacement, pins_in_a_bush(5).text(), count=1)
    done = command("check", saved(tmp_path, "a.step", text))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def nested_step(levels, has_body):
    step = Step()
    products = [step.product("core", step.tube(0, 1, 1))]
    for level in range(levels):
        solids = [step.tube(0, 1, 1)] if has_body else []
        children = [(products[-1], step.frame(3, 0, 0))]
        products.append(step.product(f"level {level}", *solids, children=children))
    return step


def nested_ifc(levels):
    ifc = Ifc()
    part = ifc.element("IFCSLAB", "core", (0, 0, 0), ifc.block(9, 9, 9))
    for _ in range(levels):
        whole = ifc(f"IFCELEMENTASSEMBLY({ifc.guid()},$,'level',$,$,$,$,$,$,$)")
        ifc(f"IFCRELAGGREGATES({ifc.guid()},$,$,$,{whole},({part}))")
        part = whole
    return ifc.text()


def top_first(step):
    step.lines.reverse()
    return step.text()


@pytest.mark.parametrize(
    ("name", "nested"),
    [
        ("a.step", lambda levels: nested_step(levels, False).text()),
        ("b.step", lambda levels: top_first(nested_step(levels, True))),
        ("c.ifc", nested_ifc),
    ],
)
def test_products_nest_up_to_a_limit(tmp_path, name, nested):
    assert abut.load_parts(saved(tmp_path, name, nested(20)))
    with pytest.raises(ValueError, match="limit of 256 levels"):
        abut.load_parts(saved(tmp_path, name, nested(300)))


def test_ifc_in_site_coordinates_through_the_command(tmp_path):
    file = saved(tmp_path, "a.ifc", pipes_through_a_slab(5.4e9).text())
    done = command("check", file, "--json", "--csv", tmp_path / "a.csv")
    assert (done.returncode, done.stderr) == (1, "")
    report = json.loads(done.stdout)
    assert (report["unit"], report["touch"]) == ("m", 0.002)
    assert [(part["name"], part["path"], part["type"]) for part in report["parts"]] == [
        ("Ground/Decke über", "Hut/Ground/Decke über", "IfcSlab"),
        ("Ground/fitted", "Hut/Ground/fitted", "IfcPipeSegment"),
        ("Ground/forgotten", "Hut/Ground/forgotten", "IfcPipeSegment"),
    ]
    assert f"IFCSLAB('{report['parts'][0]['id']}'" in file.read_text(encoding="utf-8")
    found = [(finding["b"], finding["status"]) for finding in report["findings"]]
    assert found == [("Ground/forgotten", "penetrating"), ("Ground/fitted", "touching")]
    assert report["findings"][0]["overlap"] == pytest.approx(0.1, rel=0.07)
    assert command("check", file, "--ignore", "IfcSlab:IfcPipe*").returncode == 0

    parts = abut.load_parts(file)
    table = abut.findings_csv(parts, abut.check(parts))
    assert table.encode() == (tmp_path / "a.csv").read_bytes()
    row = next(csv.DictReader(table.splitlines()))
    assert (row["a"], row["b_type"], round(float(row["x"]))) == (
        "Ground/Decke über",
        "IfcPipeSegment",
        5400001,
    )


@pytest.mark.parametrize("sound_items", [0, 1])
def test_an_element_that_loses_an_item_is_named(tmp_path, sound_items):
    ifc = pipes_through_a_slab()
    items = [ifc.extrusion("IFCPROFILEDEF(.AREA.,$)", 10), *[ifc.block(1, 1, 1)] * sound_items]
    ifc.element("IFCBEAM", "odd", (0, 0, 0), *items)
    with pytest.raises(ValueError, match='a.ifc: could not tessellate IfcBeam "odd"'):
        abut.load_parts(saved(tmp_path, "a.ifc", ifc.text()))


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        (r"(?s)#40=.*", "", "cut off"),
        (r".*=IFCCIRCLE.*", "", "not found"),
        (r"#30=.*", r"\g<0>\g<0>", "#30 is defined twice"),
        ("#30=", "/*#30=", r"the comment on line \d+ does not end"),
        (r"(IFCRELVOIDSELEMENT.*,)#\d+", r"\1#9", "IfcOpenShell failed with status"),
    ],
)
def test_malformed_ifc_is_refused(tmp_path, pattern, replacement, cause):
    text = re.sub(pattern, replacement, pipes_through_a_slab().text(), count=1)
    with pytest.raises(ValueError, match=cause):
        abut.load_parts(saved(tmp_path, "a.ifc", text))


@pytest.mark.parametrize("name", ["Bob's /* #1=", "Bob''s /* #1="])
def test_a_step_name_may_hold_an_apostrophe_and_what_looks_like_syntax(tmp_path, name):
    text = pins_in_a_bush(5).text().replace("'bush'", f"'{name}'")
    assert abut.load_parts(saved(tmp_path, "a.step", text))[0].name == "top/Bob's /* #1=[1]"


def test_step_against_ifc_is_in_the_unit_of_the_first(tmp_path):
    building = saved(tmp_path, "a.ifc", pipes_through_a_slab().text())
    machine = saved(tmp_path, "a.step", pins_in_a_bush(5).text())
    report = abut.check(abut.load_parts(building), against=abut.load_parts(machine))
    assert report.unit == "m"
    assert {(f.a, f.b) for f in report.findings if f.status == "inside"} == {(3, 1), (4, 1)}
    printed = json.loads(command("check", building, "--against", machine, "--json").stdout)
    assert [f["status"] for f in printed["findings"]] == [f.status for f in report.findings]


@pytest.mark.parametrize(("package", "extra"), [("cascadio", "step"), ("ifcopenshell", "ifc")])
def test_without_its_extra_the_message_says_how_to_install_it(tmp_path, run_python, package, extra):
    file = saved(tmp_path, f"a.{extra}", "")
    said = run_python(f"""
        import sys
        sys.modules["{package}"] = None
        try:
            abut.load_parts({str(file)!r})
        except ValueError as error:
            print(error)
    """)
    assert said.endswith(f'pip install "abut[{extra}]"')


def test_coarse_input_earns_a_warning():
    part = abut.Part("far", abut.Box((1, 1, 1)), rounding=0.5)
    with pytest.warns(UserWarning, match="only precise to about 1,"):
        assert len(abut.check([part]).warnings) == 1


def test_the_published_assembly(data):
    name = "step/as1-oc-214.stp"
    expected = json.loads((data / "data/cad/expected.json").read_text())["step"][name]
    parts = abut.load_parts(data / "data/cad" / name)
    assert [part.path for part in parts] == [part["path"] for part in expected["parts"]]
    assert len({id(part.shape.shape) for part in parts if hasattr(part.shape, "pose")}) <= 5
    found = sorted((f.a, f.b, f.status) for f in abut.check(parts).findings)
    assert found == [(p["a"], p["b"], "touching") for p in expected["pairs"] if p["gap"] == 0]


def test_the_published_building(data):
    expected = json.loads((data / "data/cad/expected.json").read_text())["ifc"]
    parts = abut.load_assembly(data / "data/cad" / name for name in expected["files"])
    listed = [part for file in expected["files"].values() for part in file["parts"]]
    assert sorted((p.id, p.type) for p in parts) == sorted((p["guid"], p["type"]) for p in listed)
    failing = [f for f in abut.check(parts).findings if f.status != "touching"]
    found = {frozenset((parts[f.a].id, parts[f.b].id)) for f in failing}
    real = {frozenset((p["a"], p["b"])): p for p in expected["pairs_with_common_volume"]}
    assert {pair for pair in real if real[pair]["mean_thickness"] > 0.004} <= found
    judged = {part["guid"] for part in listed if part["judged"]}
    assert {pair for pair in found if pair <= judged} <= real.keys()
