"""The joints of a `Robot`. Pickles name this module, so it may not be renamed."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import ArrayLike

__all__ = ["Joint"]


@dataclass(frozen=True, eq=False)
class Joint:
    """A joint of a `Robot`, which connects the links named `parent` and `child`, as in URDF.

    `origin` is the 4×4 pose of the child in the parent's frame while the joint's value is 0, or
    None for the identity. `axis` is in the child's frame. `limits` are the lower and upper value of
    a revolute or prismatic joint, in radians or units of length; no query enforces them.

    With `mimic`, the name of another joint, this one's value is `multiplier` times that one's, plus
    `offset`, and is not part of a configuration.
    """

    name: str
    type: Literal["fixed", "revolute", "continuous", "prismatic", "planar", "floating"]
    parent: str
    child: str
    origin: Any = None
    axis: ArrayLike = (0.0, 0.0, 1.0)
    limits: tuple[float, float] = (-math.inf, math.inf)
    mimic: str | None = None
    multiplier: float = 1.0
    offset: float = 0.0
