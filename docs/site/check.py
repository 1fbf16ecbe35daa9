"""Fails unless each public name has an entry in the site. Usage: check.py SITE

The names come from clang, the C header and the package, and not from what made the reference.
"""

import inspect
import re
import sys
from pathlib import Path

from sphinx.util.inventory import InventoryFile

import abut

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/release"))
import list_headers  # noqa: E402


def python_names():
    for module in (abut, abut.cuda, abut.trimesh):
        for name in module.__all__:
            value, whole = getattr(module, name), f"{module.__name__}.{name}"
            if callable(value):
                yield whole
            if inspect.isclass(value):
                yield from (f"{whole}.{member}" for member in vars(value) if member[0] != "_")


def c_names():
    header = (ROOT / "capi/abut/abut.h").read_text()
    return set(re.findall(r"\b(?:abut_\w+(?=\()|Abut\w+|ABUT_\w+(?= = | \d))", header))


def cpp_names():
    return {f"abut::{n}" for names in list_headers.declared(ROOT / "src").values() for n in names}


def main():
    inventory = InventoryFile.loads((Path(sys.argv[1]) / "objects.inv").read_bytes(), uri="").data
    for domain, names in {"py": set(python_names()), "c": c_names(), "cpp": cpp_names()}.items():
        entries = {
            n for kind, found in inventory.items() if kind.startswith(f"{domain}:") for n in found
        }
        if missing := names - {entry.partition("<")[0] for entry in entries}:
            sys.exit(f"The reference has no entry for {', '.join(sorted(missing))}")


if __name__ == "__main__":
    main()
