"""What the environment chooses."""

import os
from pathlib import Path

SEED = int(os.environ.get("SEED", "0"))
DATA = Path(os.environ.get("ABUT_DATA", Path(__file__).resolve().parents[3] / "shared"))
MESH_A, MESH_B = os.environ.get("MESHES", "bunny00 armadillo").split()
