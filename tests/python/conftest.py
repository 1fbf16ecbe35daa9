import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

import abut

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def pump_path():
    return ROOT / "examples/pump.obj"


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("ABUT_DATA", ROOT.parent / "shared"))
    if not folder.is_dir():
        pytest.skip("the public data is absent")
    return folder


@pytest.fixture(scope="session")
def ball():
    """A closed mesh of 1,280 triangles with radius 1."""
    import trimesh

    return abut.Mesh(trimesh.creation.icosphere(3))


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def random_poses(rng):
    def make(*batch, reach=2.0):
        return abut.pose(rng.uniform(-reach, reach, (*batch, 3)), rng.normal(size=(*batch, 4)))

    return make


@pytest.fixture
def run_python(tmp_path):
    """Runs a program in a new interpreter, and returns what it printed."""

    def run(program):
        path = tmp_path / "program.py"
        path.write_text("import abut, numpy as np\n" + textwrap.dedent(program))
        done = subprocess.run([sys.executable, path], capture_output=True, text=True, timeout=120)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    return run
