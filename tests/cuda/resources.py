#!/usr/bin/env python3
"""Holds every kernel to its stack, by the reports of ptxas.

The arguments are the architectures, as CMake lists them but with commas, and then object files,
each with its report beside it.
"""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

# The first pattern that a kernel's name has gives its group: how many it has, the most bytes of
# stack, and whether it may spill.
GROUPS = {
    "a user's own": ("own_kernel", 3, 12288, True),
    "closed forms": (r"Family\)0", 6, 0, False),
    "capsules, boxes and simplices": (r"Family\)[123]", 18, 3072, False),
    "general, first launch": (r"Family\)4", 6, 4096, True),
    "general, later launches": ("SolveDeferred", 4, 4096, True),
    "trees, sorts and the rest": ("", None, 4096, True),
}


def kernels(names):
    """The architecture, name, stack and spills of each."""
    text = "".join(Path(f"{name}.report").read_text() for name in names)
    text = subprocess.check_output(["c++filt"], input=text, text=True)
    if "cannot be statically determined" in text:
        sys.exit("a kernel's stack has no bound")
    # The functions that a kernel calls are reported after it.
    for report in text.split("Compiling entry function")[1:]:
        name, architecture = re.match(r" '(.*)' for 'sm_(\w+)'", report).groups()
        stack = max(map(int, re.findall(r"(\d+) bytes (?:stack frame|cumulative stack)", report)))
        yield architecture, name, stack, sum(map(int, re.findall(r"(\d+) bytes spill st", report)))


def main() -> None:
    counts, stacks, faults = Counter(), Counter(), []
    for architecture, name, stack, spills in kernels(sys.argv[2:]):
        group = next(group for group, rule in GROUPS.items() if re.search(rule[0], name))
        counts[architecture, group] += 1
        stacks[architecture, group] = max(stacks[architecture, group], stack)
        _, _, most, may_spill = GROUPS[group]
        if most == 3072 and int(re.match(r"\d+", architecture)[0]) >= 100:
            most, may_spill = 4096, True  # another back end of nvcc compiles for these
        if stack > most or (spills and not may_spill):
            faults.append(f"sm_{architecture}: {stack} bytes of stack, {spills} spilled: {name}")
    wanted = set(re.findall(r"(\d+)(?:-real)?(?:,|$)", sys.argv[1]))
    for architecture in sorted(wanted | {architecture for architecture, _ in counts}):
        for group, (_, expected, _, _) in GROUPS.items():
            count, stack = counts[architecture, group], stacks[architecture, group]
            print(f"sm_{architecture}, {group}: {count} kernels, at most {stack} bytes of stack")
            if count == 0 or expected not in (None, count):
                faults.append(f"sm_{architecture} has {count} kernels in the group '{group}'")
    sys.exit("\n".join(faults) if faults or not counts else 0)


if __name__ == "__main__":
    main()
