#!/usr/bin/env python3
"""Prints a release's headers.json from its source tree: list_headers.py SRC

For each header with public names, it has those names and the other such headers that it reaches.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from declarations import name_at, public, query

NAMESPACES = {"abut": "", "abut::cuda": "cuda::", "abut::limits": "limits::"}


def declared(source):
    """The public names that each header declares."""
    listings = [public(f'hasDeclContext(namespaceDecl(hasName("::{n}")))') for n in NAMESPACES]
    declares = defaultdict(set, {"abut/abut.hpp": set(), "abut/cuda/cuda.hpp": set()})
    for prefix, places in zip(NAMESPACES.values(), query(source, listings), strict=True):
        for place in places:
            if name_at(*place) != "operator":
                declares[str(Path(place[0]).relative_to(source))].add(prefix + name_at(*place))
    return declares


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    source = Path(sys.argv[1]).resolve()
    declares = declared(source)
    lines = []
    for header in sorted(declares):
        words = ["c++", "-std=c++20", "-I.", "-MM", "-xc++", header]
        reached = re.findall(r"abut/\S+", subprocess.check_output(words, cwd=source, text=True))
        others = sorted((declares.keys() & reached) - {header})
        entry = {"declares": sorted(declares[header]), "reaches": others}
        lines.append(f"{json.dumps(header)}: {json.dumps(entry)}")
    print("{\n" + ",\n".join(lines) + "\n}")


if __name__ == "__main__":
    main()
