"""Copy the licences of what a wheel holds: wheel_licences.py FOLDER PACKAGE...

These are nanobind's, and those of the named conda packages and of all that they depend on.
"""

import importlib.metadata
import json
import os
import shutil
import sys
from pathlib import Path

CONDA = Path(os.environ["CONDA_PREFIX"])
RECORDS = (json.loads(path.read_bytes()) for path in CONDA.glob("conda-meta/*.json"))
INSTALLED = {record["name"]: record for record in RECORDS}


def with_dependencies(names):
    found = list(names)
    for name in found:
        needed = {spec.split()[0] for spec in INSTALLED[name]["depends"]}
        found += (needed & INSTALLED.keys()).difference(found)
    return [INSTALLED[name] for name in found]


def copy_licences(package, folder):
    texts = Path(package["link"]["source"], "info/licenses")
    if texts.is_dir():
        shutil.copytree(texts, folder)
        return
    # GCC's libraries install theirs.
    installed = [name for name in package["files"] if name.startswith("share/licenses/")]
    if package["files"] and not installed:
        sys.exit(f"{package['name']} has no licence in {texts}")
    for name in installed:
        folder.mkdir(exist_ok=True)
        shutil.copy(CONDA / name, folder)


def copy_nanobind_licences(folder):
    nanobind = importlib.metadata.distribution("nanobind")
    folder.mkdir(parents=True)
    (folder / "LICENSE").write_text(nanobind.read_text("licenses/LICENSE"), "utf-8")
    # Its hash map has a licence only in the first comment of each header.
    header = nanobind.locate_file("nanobind/ext/robin_map/include/tsl/robin_map.h")
    (folder / "LICENSE.robin_map").write_bytes(header.read_bytes().partition(b"*/")[0])


def main():
    folder = Path(sys.argv[1])
    copy_nanobind_licences(folder / "nanobind")
    for package in with_dependencies(sys.argv[2:]):
        copy_licences(package, folder / package["name"])


if __name__ == "__main__":
    main()
