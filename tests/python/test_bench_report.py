"""The benchmark's tables, made from lines like those that its drivers print."""

import json
import subprocess
import sys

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
