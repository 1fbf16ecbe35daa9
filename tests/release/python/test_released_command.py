"""Every sub-command, flag, exit status and JSON field of the command."""

import json
import subprocess
import sys

import pytest
from props import INPUTS, spike_at

import abut

WEDGES = INPUTS / "wedges.obj"
COMMON = ("--threads", 1, "--json")


def run(*words):
    command = [sys.executable, "-m", "abut", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True)


def report(status, *words):
    done = run(*words, *COMMON)
    assert done.returncode == status, done.stderr
    found = json.loads(done.stdout)
    assert found["version"] == 1
    return found


@pytest.fixture
def spike(tmp_path):
    def write(height):
        path = tmp_path / f"spike{height}.obj"
        corners = "".join(f"v {x} {y} {z}\n" for x, y, z in spike_at(height))
        path.write_text(corners + "f 1 2 3\nf 4 5 6\n")
        return path

    return write


def test_help_version_and_errors():
    assert run("--version").stdout.split()[:2] == ["abut", abut.__version__]
    for words in (["--help"], ["check", "-h"]):
        done = run(*words)
        assert (done.returncode, "check" in done.stdout) == (0, True)
    done = run("check", INPUTS / "absent.obj")
    assert (done.returncode, "absent.obj" in done.stderr) == (2, True)


def test_check(tmp_path):
    found = report(1, "check", WEDGES, "--clearance", 0.5, "--touch", 0.001)
    assert (found["clearance"], found["touch"]) == (0.5, 0.001)
    assert (
        found["parts"][0].items()
        >= {"name": "first", "triangles": 4, "treated_as": "solid"}.items()
    )
    (finding,) = found["findings"]
    wanted = {"a": "first", "b": "second", "status": "penetrating", "distance": 0}
    assert finding.items() >= {**wanted, "converged": True, "accepted": False}.items()
    assert finding["overlap"] == pytest.approx(0.53, abs=0.03)
    assert [len(finding[key]) for key in ("center", "point_a", "point_b")] == [3, 3, 3]

    known = tmp_path / "known.json"
    known.write_text(json.dumps(found))
    assert report(0, "check", WEDGES, "--baseline", known)["findings"][0]["accepted"]
    assert "penetrating" in run("check", WEDGES).stdout


@pytest.mark.parametrize(
    ("words", "status", "findings"),
    [
        ("--fail-on none", 0, 1),
        ("--fail-on inside,self,close,touching", 0, 1),
        ("--fail-on penetrating", 1, 1),
        ("--ignore fir*", 0, 0),
        ("--ignore other --ignore f?rst:second", 0, 0),
        ("--touch 1", 0, 1),
    ],
)
def test_what_fails_a_check(words, status, findings):
    assert len(report(status, "check", WEDGES, *words.split())["findings"]) == findings


def test_check_of_several_files_pieces_and_single_parts(spike):
    assert len(report(1, "check", WEDGES, spike(-0.5))["parts"]) == 3
    assert len(report(1, "check", spike(-0.5), "--split")["parts"]) == 2
    (finding,) = report(1, "check", spike(-0.5), "--self")["findings"]
    assert (finding["status"], finding["triangle_pairs"]) == ("self", 1)


def test_self(spike):
    found = report(1, "self", spike(-0.5))
    assert (found["pairs"], found["degenerate"]) == ([[0, 1]], [])
    assert report(0, "self", spike(0.5))["pairs"] == []


@pytest.mark.parametrize("job", ["check", "self"])
@pytest.mark.parametrize("volume", ["aabb", "sphere", "box", "kdop"])
def test_volumes_and_stats(job, volume):
    done = run(job, WEDGES, "--volume", volume, "--stats")
    assert (done.returncode, "tests" in done.stderr) == (1, True)


def test_sweep(spike):
    frames = spike(1.5), spike(0.5), spike(-0.5)
    free, blocked = report(1, "sweep", *frames, "--thickness", 0.25)["steps"]
    assert free["time"] is None
    assert blocked["time"] == pytest.approx(0.25)
    assert (blocked["vertex_face"], blocked["edge_edge"], blocked["converged"]) == (1, 0, True)
    assert report(1, "sweep", spike(0), spike(1))["steps"][0]["time"] == 0
    assert report(0, "sweep", spike(0), spike(1), "--skip-initial")["steps"][0]["time"] is None


def test_info(spike):
    found = report(0, "info", WEDGES)
    assert (found["triangles"], found["bounds"]) == (8, [[0, 0, 0], [2.25, 2.25, 2.25]])
    assert found["parts"][1].items() >= {"name": "second", "triangles": 4, "closed": True}.items()
    assert len(report(0, "info", spike(1), "--split")["parts"]) == 2


@pytest.mark.parametrize("job", ["check", "self", "sweep"])
def test_pages(job, spike, tmp_path):
    files = [spike(0.5), spike(-0.5)] if job == "sweep" else [WEDGES]
    assert run(job, *files, "--html", tmp_path / "page.html").returncode == 1
    assert "<html" in (tmp_path / "page.html").read_text()


def test_two_sets_of_files_and_a_table(spike, tmp_path):
    table = tmp_path / "findings.csv"
    words = ["--against", WEDGES, "--csv", table, "--clearance", 1, "--fail-on", "none"]
    found = report(0, "check", spike(9), *words)["findings"]
    assert [(row["b"], row["status"]) for row in found] == [
        ("second", "close"),
        ("first", "touching"),
    ]
    assert len(table.read_text().splitlines()) == 3


@pytest.mark.parametrize(("job", "status"), [("check", 1), ("info", 0)])
def test_options_of_the_readers(job, status):
    assert len(report(status, job, WEDGES, "--groups", "--deflection", 0.5)["parts"]) == 2
