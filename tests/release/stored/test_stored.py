"""What each release stored, opened with today's code."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from contents import answers, c_declarations, callables, contents, signatures

import abut

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/classes.json"))
SUBJECTS = ("shapes", "structures", "results")
# The base of the shapes has no instances, and what belongs to a query in progress does not pickle.
NOT_PICKLED = {"Shape", "BudgetedQuery", "Candidates", "BodyCandidates"}

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def read(release, name):
    return json.loads((release / f"{name}.json").read_text())


def assert_holds(found, held, tolerance=0, where=""):
    """`found` has all that was `held`. It may have further fields."""
    if isinstance(held, dict):
        for key in held:
            assert key in found, f"{where}.{key} is gone"
            assert_holds(found[key], held[key], tolerance, f"{where}.{key}")
    elif isinstance(held, list):
        assert len(found) == len(held), where
        for index, pair in enumerate(zip(found, held, strict=True)):
            assert_holds(*pair, tolerance, f"{where}[{index}]")
    elif isinstance(held, float):
        assert found == pytest.approx(held, rel=0, abs=tolerance), where
    else:
        assert (type(found), found) == (type(held), held), where


def assert_whole(value, record, tolerance=0):
    assert_holds(contents(value), record["contents"], tolerance)
    assert_holds(contents(answers(value)), record["answers"], 1e-4)


def test_the_first_release_is_there():
    assert "0.1.0" in [release.name for release in RELEASES]


@pytest.mark.parametrize(
    ("release", "subject", "name"),
    [
        pytest.param(release, subject, name, id=f"{release.name}-{subject}-{name}")
        for release in RELEASES
        for subject in SUBJECTS
        for name in read(release, subject)
    ],
)
def test_a_pickle_opens_whole(release, subject, name):
    stored = pickle.loads((release / f"{subject}.pickle").read_bytes())[name]
    record = read(release, subject)[name]
    assert_whole(pickle.loads(stored), record)
    assert_whole(pickle.loads(pickle.dumps(pickle.loads(stored))), record)


@each_release
def test_every_class_is_stored_with_every_field(release):
    records = [entry["contents"] for name in SUBJECTS for entry in read(release, name).values()]
    stored = {record.get("class"): record.keys() for record in records}
    classes = read(release, "classes")
    assert classes.keys() - stored.keys() == NOT_PICKLED & classes.keys()
    for name in classes.keys() - NOT_PICKLED:
        assert set(classes[name]) <= stored[name], name


@each_release
def test_the_scene_opens_whole(release):
    parts, records = abut.load_parts(release / "scene.json"), read(release, "scene_parts")
    assert [part.name for part in parts] == list(records)
    for part in parts:
        assert_whole(part.shape, records[part.name], 1e-12)


@each_release
def test_the_baseline_accepts_its_findings_and_no_others(release):
    def check(*words):
        command = [sys.executable, "-m", "abut", "check", "scene.json", "--self", "--json", *words]
        done = subprocess.run(command, cwd=release, capture_output=True, text=True)
        return done.returncode, json.loads(done.stdout)

    def summary(findings):
        return [(finding["a"], finding["status"], finding["b"]) for finding in findings]

    baseline = read(release, "baseline")
    known = summary(baseline["findings"])
    assert {row[1] for row in known} == {"inside", "penetrating", "self", "close", "touching"}

    status, report = check("--clearance", "0.5", "--baseline", "baseline.json")
    assert (status, summary(report["findings"])) == (0, known)
    assert all(finding["accepted"] for finding in report["findings"])
    assert_holds(report["parts"], baseline["parts"])
    assert report.keys() >= baseline.keys()
    for finding, before in zip(report["findings"], baseline["findings"], strict=True):
        assert finding.keys() >= before.keys()

    status, report = check("--clearance", "2", "--baseline", "baseline.json")
    assert (status, summary(f for f in report["findings"] if f["accepted"])) == (1, known)


def accepts_same_calls(today, released):
    """Each released parameter keeps its name, position and default. New ones have defaults."""
    by_name = {text.lstrip("*/").partition("=")[0]: text for text in today}
    for position, text in enumerate(released):
        name, has_default, default = text.lstrip("*/").partition("=")
        if text[0] == "/":  # it has no name that a caller could use
            name = list(by_name)[0] if by_name else name
        now = by_name.pop(name, None)
        if now is None or (has_default and now.partition("=")[2] != default):
            return False
        if text[0] != "*" and (now[0] == "*" or today.index(now) != position):
            return False
        if text[0] != "/" and now[0] == "/":
            return False
    return all("=" in text for text in by_name.values())


@pytest.mark.parametrize(
    ("today", "is_accepted"),
    [
        ("a b=1 *c=2", True),
        ("a=0 b=1 new=3 c=2", True),
        ("a new=3 b=1 *c=2", False),
        ("a b=1 *c=2 *new", False),
        ("a *b=1 *c=2", False),
        ("/a b=1 *c=2", False),
        ("a b=0 *c=2", False),
        ("a b=1 *renamed=2", False),
    ],
)
def test_changes_to_a_signature_are_judged(today, is_accepted):
    assert accepts_same_calls(today.split(), ["a", "b=1", "*c=2"]) == is_accepted


@each_release
def test_every_signature_accepts_the_same_calls(release):
    today = {name: signatures(function) for name, function in callables()}
    broken = {
        name: {"released": released, "today": today.get(name)}
        for name, overloads in read(release, "signatures").items()
        for released in overloads
        if not any(accepts_same_calls(now, released) for now in today.get(name, []))
    }
    assert broken == {}


def test_the_c_interface_has_only_been_added_to():
    lists = Path(__file__).parent.glob("*/c_declarations.txt")
    released = {line for path in lists for line in path.read_text().splitlines()}
    assert "ABUT_API const char* abut_version(void);" in released
    assert released - set(c_declarations()) == set()
