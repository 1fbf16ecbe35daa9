"""3D collision detection on NumPy arrays.

A leading axis makes a batch, which runs in C++ on all cores.

>>> crate = abut.Box(half_extents=(1, 1, 1))
>>> poses = abut.pose([[0, 0, 1.25], [0, 0, 3]])
>>> abut.distance(crate, abut.Sphere(radius=0.5).at(poses)).distance
array([-0.25,  1.5 ])
"""

import copyreg as _copyreg
import typing as _typing

from . import _core
from . import cuda as cuda
from . import trimesh as trimesh
from ._core import *  # noqa: F403
from ._decompose import decompose as decompose
from ._show import Page as Page
from ._show import show as show
from .assembly import *  # noqa: F403
from .joints import *  # noqa: F403
from .results import *  # noqa: F403

__version__: str = _core.__version__

# The compiled functions pickle by name, as other functions do, so that a process pool can run them.
_copyreg.pickle(type(_core.distance), lambda function: function.__qualname__)

if not _typing.TYPE_CHECKING:
    # `from abut import *` must not put these modules in place of a program's own.
    __all__ = [
        name for name in dir() if not name.startswith("_") and name not in ("cuda", "trimesh")
    ]
