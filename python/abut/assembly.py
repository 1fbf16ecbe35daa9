"""Files with several parts, shapes written as dictionaries, and the assembly check."""

import json
import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from .results import Floats

__all__ = ["Finding", "Part", "check", "load_assembly", "load_parts", "shape_from_dict"]

Path = str | os.PathLike[str]


@dataclass(frozen=True)
class Part:
    """A named shape of an assembly."""

    name: str
    shape: _core.Shape | _core.Placed


@dataclass(frozen=True, eq=False)
class Finding:
    """Two parts, by index, that are "inside" (`a` in `b`), "penetrating" or "close"."""

    a: int
    b: int
    status: str
    distance: float
    point_a: Floats
    point_b: Floats


def load_parts(path: Path, solid: bool | None = None, *, threads: int | None = None) -> list[Part]:
    """The parts of a mesh file or the bodies of a scene file, in order and with unique names."""
    return [Part(*part) for part in _core._load_parts(path, solid, threads)]


def load_assembly(
    paths: Iterable[Path], solid: bool | None = None, *, threads: int | None = None
) -> list[Part]:
    """The parts of several files, with names that are unique among them all."""
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    return [Part(*part) for part in _core._load_assembly(listed, solid, threads)]


def check(
    parts: Iterable[Part], clearance: float = 0, *, threads: int | None = None
) -> list[Finding]:
    """The pairs of parts that collide or are within `clearance`, worst first.

    >>> parts = [abut.Part("ball", abut.Sphere(1)), abut.Part("crate", abut.Box((2, 2, 2)))]
    >>> [(f.a, f.status, f.b) for f in abut.check(parts)]
    [(0, 'inside', 1)]
    """
    shapes = [part.shape if isinstance(part, Part) else part for part in parts]
    return [Finding(*finding) for finding in _core._check(shapes, clearance, threads)]


def shape_from_dict(fields: Mapping[str, Any], folder: Path = "") -> _core.Shape | _core.Placed:
    """One shape, written as in a scene file. Mesh files are found relative to `folder`.

    >>> ball = abut.shape_from_dict({"type": "sphere", "radius": 1, "position": [0, 0, 2]})
    >>> abut.signed_distance(ball, [0, 0, 0])
    1.0
    """
    return _core._shape_from_json(json.dumps(_plain(fields, "fields")), folder)


def _plain(value: Any, key: str) -> Any:
    """`value` in the types of JSON, which has no NaN or infinity."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {name: _plain(item, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, key) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f'"{key}" is not finite: {value}')
    return os.fspath(value) if isinstance(value, os.PathLike) else value
