"""The benchmark's tables, made from lines like those that its drivers print."""

import json
import re
import subprocess
import sys

import pytest
from conftest import ROOT


def timing(peer, variant, nanoseconds, **answer):
    return {
        "peer": peer,
        "variant": variant,
        "workload": "tori",
        "query": "contacts",
        "ns_per_item": nanoseconds,
        "answer": {"count": 10, "sum": 1.5, "wrong": 0} | answer,
    }


def report(folder, *timings):
    results = folder / "results.jsonl"
    results.write_text("\n".join(map(json.dumps, timings)))
    command = [sys.executable, "-X", "utf8", ROOT / "bench/report.py", results]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def test_each_pair_of_variants_gets_its_row(tmp_path):
    done = report(
        tmp_path,
        timing("abut", "default", 100, points=0),
        timing("fcl", "default", 700, points=0),
        timing("abut", "python", 125),  # the Python driver counts no points
        timing("abut", "depth", 400, points=0),
        timing("abut", "each", 6000, points=900),
        timing("abut", "reduce", 2000, points=40),
        timing("abut", "eager", 90, count=0, points=0),
        timing("abut", "lazy", 30, count=0, points=0),
    )
    assert done.returncode == 0, done.stderr
    assert [line for line in done.stdout.splitlines() if "tori" in line] == [
        "| tori | contacts | 100 ns | fcl 700 ns | 7× |",
        "| tori | contacts | 100 ns | 125 ns | 0.80× |",
        "| tori | contacts | 400 ns | 100 ns | 4.00× |",
        "| tori | contacts | 6 µs, 90 points | 2 µs, 4 points | 3.00× |",
        "| tori | contacts | 90 ns | 30 ns | 3.00× |",
    ]


def test_an_answer_that_no_peer_confirms_fails_the_run(tmp_path):
    done = report(tmp_path, timing("abut", "default", 100), timing("fcl", "default", 700, sum=2))
    assert done.returncode == 1
    assert "NONE AGREES" in done.stdout


def test_a_check_is_held_against_its_own_right_answers(tmp_path):
    def check(peer, nanoseconds, missed):
        answer = {"missed": missed, "false": 0}
        return timing(peer, "quick", nanoseconds) | {"workload": "check_hut", "answer": answer}

    done = report(tmp_path, check("abut", 100, 0), check("other", 250, 3))
    assert done.returncode == 0, done.stderr
    assert "| check_hut | contacts | other, quick | 250 ns | 2.5× | 3 | 0 |" in done.stdout
    assert report(tmp_path, check("abut", 100, 1), check("other", 250, 0)).returncode == 1


def scene(workload, query, peer, nanoseconds, variant="default", hits="10" * 100, values=None):
    return {
        "peer": peer,
        "variant": variant,
        "workload": f"scene_{workload}",
        "query": query,
        "ns_per_item": nanoseconds,
        "hits": hits,
        "values": values or [0.5] * len(hits),
    }


def test_scenes_are_summed_up_by_group_and_solids_apart(tmp_path):
    done = report(
        tmp_path,
        scene("ray_box", "ray", "abut", 30),
        scene("ray_box", "ray", "abut", 20, "typed"),
        scene("ray_box", "ray", "jolt", 10),
        scene("ray_capsule", "ray", "abut", 10),
        scene("ray_capsule", "ray", "jolt", 80),
        scene("ray_capsule", "ray", "bullet", 900),
        scene("pair_scan_box", "boolean", "abut", 100),
        scene("pair_scan_box", "boolean", "abut", 200, "solid"),
        scene("pair_scan_box", "boolean", "coal", 1600),
    )
    assert done.returncode == 0, done.stderr
    assert [line for line in done.stdout.splitlines() if re.search(r"\d×.*[%×] \|$", line)] == [
        "| ray_box | ray | 20 ns (30 ns as `Shape`) | jolt 10 ns | 0.5× | 100.0% |",
        "| ray_capsule | ray | 10 ns | jolt 80 ns | 8× | 100.0% |",
        "| pair_scan_box | boolean | 100 ns | coal 1.6 µs | 16× | 100.0% |",
        "| pair_scan_box | boolean (solid) | 200 ns | coal 1.6 µs | 8× | 100.0% |",
        "| Ray on a box, capsule or cylinder | 2 | 1 | 0.5× | 2× |",
        "| All rows, with those in no group | 3 | 1 | 0.5× | 4× |",
        "| The scan's rows again, as a solid | 1 | 0 | 8× | 8× |",
    ]


@pytest.mark.parametrize(
    "fault",
    [
        {"hits": "01" * 100},  # the totals are the same
        {"values": [0.49, 0.51] * 100},
        {"hits": "000000" + "10" * 97},
    ],
)
@pytest.mark.parametrize("variant", ["typed", "solid"])
def test_each_item_of_each_variant_of_a_scene_is_checked(tmp_path, fault, variant):
    right = [scene("ray_box", "ray", "abut", 10), scene("ray_box", "ray", "jolt", 20)]
    done = report(tmp_path, *right, scene("ray_box", "ray", "abut", 50, variant, **fault))
    assert done.returncode == 1
    assert "NONE AGREES" in done.stdout


def test_a_scene_that_only_one_side_ran_fails_the_run(tmp_path):
    for peer in ("abut", "jolt"):
        assert report(tmp_path, scene("ray_box", "ray", peer, 10)).returncode == 1


def test_a_rough_peer_is_a_rival_and_a_wrong_one_is_not(tmp_path):
    done = report(
        tmp_path,
        scene("ray_box", "ray", "abut", 10),
        scene("ray_box", "ray", "exact", 90),
        scene("ray_box", "ray", "rough", 30, values=[0.6] * 200),
        scene("ray_box", "ray", "wrong", 1, hits="0" * 200),
    )
    assert done.returncode == 0, done.stderr
    assert "| rough 30 ns | 3× |" in done.stdout


@pytest.mark.parametrize(("count", "status"), [(100_000, 0), (100_001, 1)])
def test_a_barrier_needs_the_very_same_pairs(tmp_path, count, status):
    rows = [
        timing("abut", "default", 1, count=100_000),
        timing("abut", "afresh", 4, count=100_000),
        timing("ipctk", "lbvh", 20, count=count),
    ]
    done = report(tmp_path, *(row | {"workload": "barrier_pleats"} for row in rows))
    assert (done.returncode, "| 4.00× |" in done.stdout) == (status, True)
