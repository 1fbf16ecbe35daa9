#!/usr/bin/env python3
"""Time the assembly check beside IfcOpenShell's clash search: check_building.py

Both get the meshes that IfcOpenShell makes of the building in $ABUT_DATA, and a tolerance of 2 mm.
The query "search" starts from built trees, and "whole" from triangles. Each answer is held against
the common volumes that come with the data.
"""

import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ifcopenshell
import ifcopenshell.geom
import numpy as np

import abut

CAD = Path(os.environ.get("ABUT_DATA", Path(__file__).resolve().parents[2] / "shared")) / "data/cad"
TOLERANCE = 0.002
# A clash that is thicker than this on average must be found.
THICK = 0.004
PASSES = 7
Pairs = set[frozenset[str]]


def judge(found: Pairs, expected: Any) -> dict[str, int]:
    judged = {p["guid"] for f in expected["files"].values() for p in f["parts"] if p["judged"]}
    real = {
        frozenset((pair["a"], pair["b"])): pair["mean_thickness"]
        for pair in expected["pairs_with_common_volume"]
    }
    return {
        "missed": sum(thickness > THICK and pair not in found for pair, thickness in real.items()),
        "false": sum(pair <= judged and pair not in real for pair in found),
    }


def measure(
    line: dict[str, str], build: Callable[[], Any], search: Callable[[Any], Any]
) -> tuple[list[dict[str, Any]], Any]:
    """Every pass builds anew, so that nothing that is worked out on first use is kept."""
    times = []
    for _ in range(PASSES):
        start = time.process_time()
        built = build()
        middle = time.process_time()
        found = search(built)
        end = time.process_time()
        times.append((end - middle, end - start))
    best = zip(("search", "whole"), np.min(times, axis=0), strict=True)
    return [{**line, "query": query, "ns_per_item": 1e9 * took} for query, took in best], found


def main() -> None:
    expected = json.loads((CAD / "expected.json").read_text())["ifc"]
    models = [ifcopenshell.open(CAD / name) for name in expected["files"]]
    settings, left_out = ifcopenshell.geom.settings(), ["IfcSpace", "IfcOpeningElement"]
    placed = [
        (shape, model)
        for model in models
        for shape in ifcopenshell.geom.iterator(settings, model, exclude=left_out)
    ]
    elements = [model.by_id(shape.id) for shape, model in placed]
    arrays = {
        (id(model), shape.geometry.id): (
            np.reshape(shape.geometry.verts, (-1, 3)),
            np.reshape(shape.geometry.faces, (-1, 3)),
        )
        for shape, model in placed
    }
    instances = [
        ((id(model), shape.geometry.id), np.reshape(shape.transformation.matrix, (4, 4)).T)
        for shape, model in placed
    ]

    def our_parts() -> list[abut.Part]:
        meshes = {key: abut.Mesh(*pair, threads=1) for key, pair in arrays.items()}
        return [abut.Part("", meshes[key].at(pose)) for key, pose in instances]

    def their_tree() -> Any:
        tree = ifcopenshell.geom.tree(backend="opencascade.trianglebvh")
        for shape, _ in placed:
            tree.add_element(shape)
        return tree

    def report(lines: list[dict[str, Any]], found: Pairs) -> None:
        for line in lines:
            print(
                json.dumps({**line, "workload": "check_duplex", "answer": judge(found, expected)})
            )

    lines, checked = measure(
        {"peer": "abut", "variant": "default"},
        our_parts,
        lambda parts: abut.check(parts, touch=TOLERANCE, threads=1),
    )
    failing = [f for f in checked.findings if f.status != "touching"]
    report(lines, {frozenset((elements[f.a].GlobalId, elements[f.b].GlobalId)) for f in failing})
    searches: dict[str, Callable[[Any], Any]] = {
        "intersection": lambda tree: tree.clash_intersection_many(
            elements, elements, TOLERANCE, False
        ),
        "collision": lambda tree: tree.clash_collision_many(elements, elements, True),
    }
    for variant, search in searches.items():
        lines, clashes = measure({"peer": "ifcopenshell", "variant": variant}, their_tree, search)
        report(lines, {frozenset((clash.a.GlobalId, clash.b.GlobalId)) for clash in clashes})


if __name__ == "__main__":
    if CAD.is_dir():
        main()
