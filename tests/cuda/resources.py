#!/usr/bin/env python3
"""Holds the sphere, box and tetrahedron kernels to no spills and a small stack.

The arguments are object files, each with the report of ptxas beside it.
"""

import re
import subprocess
import sys
from pathlib import Path

MOST_STACK_BYTES = 3072
SHAPE = r"abut::(Sphere|Box|Tetrahedron)<double>"
KERNEL = re.compile(rf"gpu::(\w+)Verb, {SHAPE}, {SHAPE}")


def main() -> None:
    text = "".join(Path(f"{name}.report").read_text() for name in sys.argv[1:])
    text = subprocess.run(
        ["c++filt"], input=text, capture_output=True, text=True, check=True
    ).stdout
    sound = []
    # The functions that a kernel calls are reported after it.
    for report in text.split("Compiling entry function")[1:]:
        if kernel := KERNEL.search(report.partition("\n")[0]):
            registers = re.findall(r"Used (\d+) registers", report)[0]
            stack = max(
                map(int, re.findall(r"(\d+) bytes (?:stack frame|cumulative stack)", report))
            )
            spills = sum(map(int, re.findall(r"(\d+) bytes spill stores", report)))
            print(
                *kernel.groups(),
                f"has {registers} registers, {stack} bytes of stack, {spills} spilled",
            )
            sound.append(stack <= MOST_STACK_BYTES and spills == 0)
    sys.exit(0 if len(sound) == 18 and all(sound) else 1)


if __name__ == "__main__":
    main()
