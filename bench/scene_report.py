"""The tables of the scene workloads, whose answers are compared item by item."""

import re
from collections import defaultdict
from statistics import geometric_mean

from timings import Row, nanoseconds, show_time

# A peer is a rival if it has abut's yes or no for this share of the items. Its values may be as
# rough as they like, so a peer that is quick by being sloppy still counts against abut.
RIVAL_SHARE = 0.98
# abut's answer stands if, for this share of the items, some peer has the same yes or no and a value
# within the tolerance. Peers work in float, and stop iterating at about 1e-4 to 1e-3.
CONFIRMED_SHARE = 0.99
TOLERANCE = 2e-3
# These contacts have a depth of their own for each pair of pieces in the peers, but not in abut.
NO_COMMON_VALUE = re.compile(r"scene_pair_(terrain|scan|compound|field|cloud|voxels)_\w+ contacts")

GROUPS = {
    "Convex shapes on terrain: yes or no": r"pair_terrain_\w+ boolean",
    "Convex shapes on terrain: contacts": r"pair_terrain_\w+ contacts",
    "Convex shapes on a scan: contacts": r"pair_scan_\w+ contacts",
    "Cylinders and cones": r"pair_(cylinder|cone)_.*",
    "Ellipsoids: distance": r"pair_ellipsoid_\w+ distance.*",
    "Compounds of 50 hulls": r"pair_compound_.*",
    "Ray on a box, capsule or cylinder": r"ray_(box|capsule|cylinder) ray",
    "Ray on a small hull or a compound": r"ray_(hull12|hull50|compound) ray",
    "Ray on terrain": r"ray_terrain ray",
    "Ray in a world": r"world_\w+ ray",
    "Casts without rotation": r"\w+ cast",
    "800 bodies at rest on terrain": r"step_settled frame",
    "10,000 stacked boxes, 1% moving": r"step_stacks_1pct frame",
}
# These are summed up apart from the rest.
FIELD_SCENES = re.compile(r"[a-z]+_(field|cloud|voxels)(\b|_).*")
FIELD_GROUPS = {
    "Height field: yes or no": r"pair_field_\w+ boolean",
    "Height field: contacts": r"pair_field_\w+ contacts",
    "Height field: distance with a cut-off": r"pair_field_\w+ distance_cutoff",
    "Height field: rays": r"ray_field\w* ray",
    "Height field: casts": r"cast_field_\w+ cast",
    "Height field: build": r"build_field build",
    **{
        f"{name.capitalize()}: {work}": pattern.format(name)
        for name in ("cloud", "voxels")
        for work, pattern in {
            "build": r"build_{} build",
            "yes or no": r"pair_{}_\w+ boolean",
            "distance": r"pair_{}_\w+ distance\w+",
            "contacts": r"pair_{}_\w+ contacts",
        }.items()
    },
}


def same_hits(ours: Row, theirs: Row) -> list[bool]:
    return [a == b for a, b in zip(ours["hits"], theirs["hits"], strict=True)]


def share(flags: list[bool]) -> float:
    return sum(flags) / len(flags)


def confirmed_share(ours: Row, peers: list[Row]) -> float:
    has_values = not NO_COMMON_VALUE.fullmatch(f"{ours['workload']} {ours['query']}")
    confirmed = [False] * len(ours["hits"])
    for peer in peers:
        items = zip(same_hits(ours, peer), ours["values"], peer["values"], strict=True)
        for i, (same_hit, a, b) in enumerate(items):
            confirmed[i] |= same_hit and (not has_values or abs(a - b) <= TOLERANCE)
    return share(confirmed)


def compare(own: list[Row], peers: list[Row]) -> tuple[str, float | None]:
    """The cells of one row, and its ratio if it is confirmed. The quickest variants count."""
    ours = min(own, key=nanoseconds)
    times = show_time(ours)
    if ours["variant"] == "typed":
        times += "".join(f" ({show_time(row)} as `Shape`)" for row in own if row is not ours)
    rivals = [peer for peer in peers if share(same_hits(ours, peer)) >= RIVAL_SHARE]
    least = min(confirmed_share(row, peers) for row in own)
    if not rivals or least < CONFIRMED_SHARE:
        return f"{times} | NONE AGREES | | {least:.1%}", None
    best = min(rivals, key=nanoseconds)
    ratio = nanoseconds(best) / nanoseconds(ours)
    return f"{times} | {best['peer']} {show_time(best)} | {ratio:.3g}× | {least:.1%}", ratio


def print_summary(name: str, ratios: list[float]) -> None:
    if ratios:
        below = sum(ratio < 1 for ratio in ratios)
        cells = f"{len(ratios)} | {below} | {min(ratios):.3g}× | {geometric_mean(ratios):.3g}×"
        print(f"| {name} | {cells} |")


def print_groups(heading: str, groups: dict[str, str], ratios: dict[str, float]) -> None:
    if ratios:
        print(f"\n| {heading} | Rows | Below 1× | Least | Geometric mean |\n" + "|---" * 5 + "|")
    for name, pattern in groups.items():
        print_summary(name, [ratio for key, ratio in ratios.items() if re.fullmatch(pattern, key)])


def print_octrees(runs: dict[tuple[str, str], list[Row]]) -> None:
    """An octree's cubes only come near the balls of a cloud, so it need not agree."""
    ratios = {}
    for (scene, query), run in runs.items():
        ours = [row for row in run if row["peer"] == "abut"]
        for octree in (row for row in run if row["variant"] == "octree" and ours):
            ratios[f"{scene} {query}"] = nanoseconds(octree) / nanoseconds(ours[0])
    print_groups("Against Coal's octree", FIELD_GROUPS, ratios)


def print_scenes(rows: list[Row]) -> bool:
    """Whether the peers confirm every row. Rows with a solid scan are summed up apart."""
    if not rows:
        return True
    runs: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in rows:
        runs[row["workload"].removeprefix("scene_"), row["query"]].append(row)

    print("\n| Scene | Query | abut | Fastest peer | Ratio | Confirmed |\n" + "|---" * 6 + "|")
    surfaces: dict[str, float] = {}
    solids: dict[str, float] = {}
    confirmed = True
    for (scene, query), run in runs.items():
        peers = [row for row in run if row["peer"] != "abut"]
        own = [row for row in run if row["peer"] == "abut"]
        confirmed &= bool(own)
        for ratios, label in ((surfaces, query), (solids, f"{query} (solid)")):
            variants = [row for row in own if (row["variant"] == "solid") == (ratios is solids)]
            if not variants:
                continue
            cells, ratio = compare(variants, peers)
            print(f"| {scene} | {label} | {cells} |")
            confirmed &= ratio is not None
            if ratio is not None:
                ratios[f"{scene} {query}"] = ratio

    fields = {key: surfaces.pop(key) for key in list(surfaces) if FIELD_SCENES.fullmatch(key)}
    print_groups("Work", GROUPS, surfaces)
    print_summary("All rows, with those in no group", list(surfaces.values()))
    print_summary("The scan's rows again, as a solid", list(solids.values()))
    print_groups("Against the fastest peer", FIELD_GROUPS, fields)
    print_octrees(runs)
    return confirmed
