#!/usr/bin/env python3
"""Compare abut with the fastest peer that gives the same answers: report.py RESULTS.jsonl

Prints Markdown tables. The exit status is 1 if no peer confirms one of abut's answers.
"""

import json
import math
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

Row = dict[str, Any]

# A peer that answers a harder query has answered the easier one too.
ALSO_ANSWERED_BY = {"boolean": ["contact", "manifold"], "contact": ["manifold"]}
# Peers work in float or to a tolerance, which moves their totals by this much.
SUM_TOLERANCE = 1e-3
COUNT_TOLERANCE = 1e-4


def nanoseconds(row: Row) -> float:
    return float(row["ns_per_item"] if "ns_per_item" in row else row["ms_per_frame"] * 1e6)


def show_time(row: Row) -> str:
    time = nanoseconds(row)
    scale, unit = (1e6, "ms") if time >= 2e5 else (1e3, "µs") if time >= 1e3 else (1, "ns")
    return f"{time / scale:.3g} {unit}"


def agree(ours: Row, theirs: Row) -> bool:
    a, b = ours["answer"], theirs["answer"]
    sums_agree = ours["query"] == "boolean" or math.isclose(
        a["sum"], b["sum"], rel_tol=SUM_TOLERANCE
    )
    counts_agree = math.isclose(a["count"], b["count"], rel_tol=COUNT_TOLERANCE)
    return sums_agree and counts_agree and not a["wrong"] and not b["wrong"]


def rivals(ours: Row, peers: list[Row]) -> list[Row]:
    queries = [ours["query"], *ALSO_ANSWERED_BY.get(ours["query"], [])]
    same_work = [p for p in peers if p["workload"] == ours["workload"] and p["query"] in queries]
    if ours["query"] == "build":  # only FCL and Coal also fit oriented volumes
        same_work = [p for p in same_work if p["peer"] in ("fcl", "coal")]
    return [p for p in same_work if agree(ours, p)]


def print_ratios(own: list[Row], peers: list[Row]) -> bool:
    print("| Workload | Query | abut | Fastest peer | Ratio |\n|---|---|---|---|---|")
    confirmed = True
    for row in own:
        query = row["query"] + ("" if row["variant"] == "default" else f" ({row['variant']})")
        time = show_time(row)
        if "bytes_per_item" in row:
            time += f", {row['bytes_per_item']:.0f} bytes"
        best = min(rivals(row, peers), key=nanoseconds, default=None)
        if best is None:
            confirmed = False
            comparison = f"NONE AGREES WITH {row['answer']} |"
        else:
            ratio = nanoseconds(best) / nanoseconds(row)
            comparison = f"{best['peer']} {show_time(best)} | {ratio:.3g}×"
        print(f"| {row['workload']} | {query} | {time} | {comparison} |")
    return confirmed


def print_scaling(threaded: list[Row]) -> bool:
    runs: dict[tuple[str, str], dict[str, Row]] = defaultdict(dict)
    for row in threaded:
        runs[row["workload"], row["query"]][row["variant"]] = row
    print("\n| Workload | Query | One thread | Two threads | Gain |\n|---|---|---|---|---|")
    same = True
    for (workload, query), run in runs.items():
        one, two = run["threads_1"], run["threads_2"]
        same &= one["answer"] == two["answer"]
        gain = f"{nanoseconds(one) / nanoseconds(two):.2f}×"
        verdict = gain if one["answer"] == two["answer"] else "ANSWERS DIFFER"
        print(f"| {workload} | {query} | {show_time(one)} | {show_time(two)} | {verdict} |")
    return same


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    rows = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    peers = [row for row in rows if row["peer"] != "abut"]
    own = [row for row in rows if row["peer"] == "abut"]
    threaded = [row for row in own if row["variant"].startswith("threads_")]
    confirmed = print_ratios([row for row in own if row not in threaded], peers)
    sys.exit(0 if print_scaling(threaded) and confirmed else 1)


if __name__ == "__main__":
    main()
