"""Runs a tessellator in a process of its own, since they print their errors, and may crash."""

import importlib.util
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def require(package: str) -> None:
    if importlib.util.find_spec(package) is None:
        raise ModuleNotFoundError(name=package)


def run_apart(library: str, code: str, model: bytes) -> tuple[bytes, str]:
    """`code` reads `model` from the file "in". Returns the file "out" and what it printed."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in").write_bytes(model)
        done = subprocess.run(
            [sys.executable, "-c", code],
            cwd=folder,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        said = re.sub(r"\x1b\[[\d;]*m", "", done.stdout.decode(errors="replace"))
        if done.returncode != 0:
            last = said.strip().rpartition("\n")[2] or "the file may be malformed"
            raise ValueError(f"{library} failed with status {done.returncode}: {last}")
        written = Path(folder, "out")
        return written.read_bytes() if written.exists() else b"", said
