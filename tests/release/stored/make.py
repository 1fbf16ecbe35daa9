#!/usr/bin/env python3
"""Stores what a release writes, in a new folder beside this file: make.py

Run it with that release's package on PYTHONPATH. The folder takes the release's version as its
name, and is never made again.
"""

import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import samples
from contents import (
    answers,
    attributes,
    c_declarations,
    callables,
    contents,
    public_classes,
    signatures,
)

import abut

HERE = Path(__file__).resolve().parent


def write_json(path, entries):
    """One entry to a line."""
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in entries.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def record(value):
    return {"contents": contents(value), "answers": contents(answers(value))}


def store_pickles(folder, subject, values):
    """Each value is a pickle of its own, so that one that fails to open hides no other."""
    pickles = {name: pickle.dumps(value) for name, value in values.items()}
    (folder / f"{subject}.pickle").write_bytes(pickle.dumps(pickles))
    records = {name: record(value) for name, value in values.items()}
    for name in records.keys() & samples.NOT_IN_PICKLE:
        for field in samples.NOT_IN_PICKLE[name]:
            del records[name]["contents"][field]
    write_json(folder / f"{subject}.json", records)


def store_scene(folder):
    scene = samples.scene()
    bodies = ",\n".join(json.dumps(body) for body in scene["bodies"])
    heading = f'// Every type of shape.\n{{"version": {scene["version"]}, "bodies": [\n'
    (folder / "scene.json").write_text(f"{heading}{bodies}]}}\n")
    for name in ("wedges.obj", "dots.ply"):
        shutil.copy(HERE.parent / "inputs" / name, folder)
    parts = abut.load_parts(folder / "scene.json")
    write_json(folder / "scene_parts.json", {part.name: record(part.shape) for part in parts})

    words = ["check", "scene.json", "--clearance", "0.5", "--self", "--json", "--fail-on", "none"]
    report = subprocess.check_output([sys.executable, "-m", "abut", *words], cwd=folder)
    (folder / "baseline.json").write_bytes(report)


def main():
    folder = HERE / abut.__version__
    folder.mkdir()
    store_pickles(folder, "shapes", samples.shapes())
    store_pickles(folder, "structures", samples.structures())
    store_pickles(folder, "results", samples.results())
    store_scene(folder)
    write_json(folder / "classes.json", {n: attributes(c) for n, c in public_classes().items()})
    write_json(folder / "signatures.json", {n: signatures(f) for n, f in callables()})
    (folder / "c_declarations.txt").write_text("\n".join(c_declarations()) + "\n")


if __name__ == "__main__":
    main()
