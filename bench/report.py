#!/usr/bin/env python3
"""Compare abut with the fastest peer that gives the same answers: report.py RESULTS.jsonl

Prints Markdown tables. The exit status is 1 if no peer confirms one of abut's answers.
"""

import json
import math
import sys
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from scene_report import print_scenes
from timings import Row, nanoseconds, show_time

# These lines time a motion of their own, so they are compared with each other.
MOTION = ("moving", "warm")
THREADS = ("threads_1", "threads_2")
CHOICES = ("box", "aabb", "sphere", "kdop", "cold", "cache", "front", "percentile_99")
REFITS = ("eager", "lazy")
DEPTH = ("depth", "default")
REDUCE = ("each", "reduce")
CANDIDATES = ("afresh", "default")
IN_C = ("shape", "c")
POOLS = ("threads_2", "plain_2")
PYTHON = ("default", "python")
# Peers work in float or to a tolerance, which moves their totals by this much.
SUM_TOLERANCE = 2e-3
COUNT_TOLERANCE = 1e-4
# Engines keep contacts from one frame to the next, and so gain or lose a few pairs.
WORLD_TOLERANCE = 1e-2
# IPC Toolkit stops short of an impact by design. Its step must be at least this share of the time.
LEAST_STEP_SHARE = 0.5


def show_time_and_points(row: Row) -> str:
    return f"{show_time(row)}, {row['answer']['points'] / row['answer']['count']:.0f} points"


def agree(ours: Row, theirs: Row) -> bool:
    a, b = ours["answer"], theirs["answer"]
    if ours["workload"].startswith("barrier_"):  # both work in double, and find the same pairs
        return a["count"] == b["count"] and math.isclose(a["sum"], b["sum"], rel_tol=1e-9)
    sums_agree = math.isclose(a["sum"], b["sum"], rel_tol=SUM_TOLERANCE)
    tolerance = WORLD_TOLERANCE if "world" in ours["workload"] else COUNT_TOLERANCE
    counts_agree = math.isclose(a["count"], b["count"], rel_tol=tolerance)
    return sums_agree and counts_agree and not a["wrong"] and not b["wrong"]


def step_agrees(ours: Row, theirs: Row) -> bool:
    """Whether a peer's collision-free step ends at abut's first impact, or not long before."""
    impact, step = ours["answer"]["sum"], theirs["answer"]["sum"]
    return LEAST_STEP_SHARE * impact <= step <= impact and not ours["answer"]["wrong"]


def rivals(ours: Row, peers: list[Row]) -> list[Row]:
    same_work = [
        p for p in peers if (p["workload"], p["query"]) == (ours["workload"], ours["query"])
    ]
    if ours["workload"].startswith("steps_"):
        return [p for p in same_work if step_agrees(ours, p)]
    if ours["query"] == "build":  # only FCL and Coal also fit oriented volumes
        same_work = [p for p in same_work if p["peer"] in ("fcl", "coal")]
    return [p for p in same_work if agree(ours, p)]


def print_ratios(own: list[Row], peers: list[Row]) -> bool:
    if own:
        print("| Workload | Query | abut | Fastest peer | Ratio |\n|---|---|---|---|---|")
    confirmed = True
    for row in own:
        query = row["query"] + ("" if row["variant"] == "default" else f" ({row['variant']})")
        time = show_time(row)
        if "bytes_per_item" in row:
            time += f", {row['bytes_per_item']:.0f} bytes"
        best = min(rivals(row, peers), key=nanoseconds, default=None)
        if row["workload"].startswith("large_"):
            comparison = "|"
        elif best is None:
            confirmed = False
            comparison = f"NONE AGREES WITH {row['answer']} |"
        else:
            ratio = nanoseconds(best) / nanoseconds(row)
            comparison = f"{best['peer']} {show_time(best)} | {ratio:.3g}×"
        print(f"| {row['workload']} | {query} | {time} | {comparison} |")
    return confirmed


def print_gains(
    rows: list[Row],
    variants: tuple[str, str],
    headings: str,
    show: Callable[[Row], str] = show_time,
) -> bool:
    runs: dict[tuple[str, str], dict[str, Row]] = defaultdict(dict)
    for row in rows:
        if row["variant"] in variants:
            runs[row["workload"], row["query"]][row["variant"]] = row
    runs = {key: run for key, run in runs.items() if len(run) == len(variants)}
    if runs:
        print(f"\n| Workload | Query | {headings} | Gain |\n|---|---|---|---|---|")
    same = True
    for (workload, query), run in runs.items():
        slow, fast = (run[variant] for variant in variants)
        same &= agree(slow, fast)
        gain = f"{nanoseconds(slow) / nanoseconds(fast):.2f}×"
        verdict = gain if agree(slow, fast) else "ANSWERS DIFFER"
        print(f"| {workload} | {query} | {show(slow)} | {show(fast)} | {verdict} |")
    return same


def print_choices(rows: list[Row]) -> bool:
    runs: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in rows:
        if row["variant"] in CHOICES:
            runs[row["workload"], row["query"]].append(row)
    if runs:
        print("\n| Workload | Query | Times | Share of the volume tests |\n|---|---|---|---|")
    for (workload, query), run in runs.items():
        times = ", ".join(f"{row['variant']} {show_time(row)}" for row in run)
        first = run[0]["answer"]["points"]
        tests = ", ".join(f"{row['answer']['points'] / first:.2f}" for row in run[1:] if first)
        print(f"| {workload} | {query} | {times} | {tests} |")
    return all(agree(run[0], row) for run in runs.values() for row in run)


def print_checks(rows: list[Row]) -> bool:
    """These have right answers of their own, so a peer need not agree."""
    if rows:
        print(
            "\n| Workload | Query | Search | Time | Ratio | Missed | False |\n" + "|---" * 7 + "|"
        )
    own = {(row["workload"], row["query"]): row for row in rows if row["peer"] == "abut"}
    for row in sorted(rows, key=lambda row: (row["workload"], row["query"])):
        ours = own[row["workload"], row["query"]]
        name = "abut" if row is ours else f"{row['peer']}, {row['variant']}"
        ratio = "" if row is ours else f"{nanoseconds(row) / nanoseconds(ours):.3g}×"
        wrong = (row["answer"]["missed"], row["answer"]["false"])
        cells = (row["workload"], row["query"], name, show_time(row), ratio, *wrong)
        print("|", " | ".join(map(str, cells)), "|")
    return not any(count for row in own.values() for count in row["answer"].values())


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    rows = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    checks = [row for row in rows if row["workload"].startswith("check_")]
    scenes = [row for row in rows if row["workload"].startswith("scene_")]
    robots = [row for row in rows if row["workload"].startswith("robot_")]
    rows = [row for row in rows if not row["workload"].startswith(("check_", "scene_", "robot_"))]
    peers = [row for row in rows if row["peer"] != "abut"]
    own = [row for row in rows if row["peer"] == "abut"]
    apart = (*MOTION, *THREADS, *REFITS, *CHOICES, *REDUCE, *IN_C, *POOLS)
    apart += ("depth", "python", "afresh")
    confirmed = print_ratios([row for row in own if row["variant"] not in apart], peers)
    confirmed &= print_gains(own, PYTHON, "C++ | Python batch")
    confirmed &= print_gains(own, THREADS, "One thread | Two threads")
    confirmed &= print_gains(own, POOLS, "oneTBB | Plain pool")
    confirmed &= print_gains(own, IN_C, "C++ Shape | C")
    confirmed &= print_gains(own, DEPTH, "With depth | Without")
    confirmed &= print_gains(own, REDUCE, "By triangle | Reduced", show_time_and_points)
    confirmed &= print_gains(own, REFITS, "Eager | Lazy")
    confirmed &= print_gains(own, MOTION, "No cache | Cache")
    confirmed &= print_gains(own, CANDIDATES, "Fresh searches | Candidates")
    confirmed &= print_choices(own)
    confirmed &= print_scenes(scenes)
    confirmed &= print_checks(checks)
    confirmed &= print_checks(robots)
    sys.exit(0 if confirmed else 1)


if __name__ == "__main__":
    main()
