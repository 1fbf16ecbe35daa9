"""Files with several parts, shapes written as dictionaries, and the assembly check."""

import json
import math
import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from .results import Floats

__all__ = [
    "CheckReport",
    "Finding",
    "Overlap",
    "Part",
    "check",
    "findings_csv",
    "load_assembly",
    "load_parts",
    "overlap",
    "shape_from_dict",
    "split_parts",
]

Path = str | os.PathLike[str]


@dataclass(frozen=True)
class Part:
    """A named shape of an assembly, and what its file says of it.

    `path` is its place in the file's hierarchy, `id` its IFC GlobalId and `type` its IFC class.
    `unit` is such as "mm", "m" or "in". Each is empty where the file has none. `rounding` and
    `deflection` are how far the file's numbers and tessellation may have moved its surface.
    """

    name: str
    shape: _core.Shape | _core.Placed
    path: str = ""
    id: str = ""
    type: str = ""
    unit: str = ""
    rounding: float = 0.0
    deflection: float = 0.0


@dataclass(frozen=True, eq=False)
class Overlap:
    """How thickly two shapes overlap: for solids, the diameter of the largest ball inside both.

    If the search has not `converged`, the true value may be larger.
    """

    thickness: float
    center: Floats
    converged: bool

    def __float__(self) -> float:
        return self.thickness


@dataclass(frozen=True, eq=False)
class Finding:
    """Two parts, by index, that are "inside" (`a` in `b`), "penetrating", "close" or "touching".

    For "self", `a` and `b` are one part, in which `triangle_pairs` pairs of triangles meet.
    """

    a: int
    b: int
    status: str
    distance: float
    point_a: Floats
    point_b: Floats
    triangle_pairs: int
    overlap: Overlap


@dataclass(frozen=True, eq=False)
class CheckReport:
    """The findings, worst first. A part's treatment is "solid", "solid_by_winding" or "surface"."""

    clearance: float
    touch: float
    treatments: list[str]
    findings: list[Finding]
    unit: str = ""
    warnings: tuple[str, ...] = ()


def load_parts(
    path: Path,
    solid: bool | None = None,
    *,
    threads: int | None = None,
    groups: bool = False,
    deflection: float | None = None,
) -> list[Part]:
    """The parts of a model or the bodies of a scene file, in order and with unique names.

    With `groups`, OBJ's `g` and Gmsh's physical volumes make parts. `deflection` is how closely
    STEP, in millimetres, and IFC, in metres, are tessellated.
    """
    return [Part(*part) for part in _core._load_parts(path, solid, groups, deflection, threads)]


def load_assembly(
    paths: Iterable[Path],
    solid: bool | None = None,
    *,
    threads: int | None = None,
    groups: bool = False,
    deflection: float | None = None,
) -> list[Part]:
    """The parts of several files, in one unit and with names that are unique among them all."""
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    rows = _core._load_assembly(listed, solid, groups, deflection, threads)
    return [Part(*part) for part in rows]


def split_parts(parts: Iterable[Part], *, threads: int | None = None) -> list[Part]:
    """Each connected piece of each mesh as a part, for an assembly exported as one mesh."""
    return [Part(*part) for part in _core._split_parts(_named(parts), threads)]


def check(
    parts: Iterable[Part],
    clearance: float = 0,
    *,
    touch: float | None = None,
    self: bool = False,
    ignore: Iterable[tuple[int, int]] = (),
    threads: int | None = None,
    against: Iterable[Part] | None = None,
) -> CheckReport:
    """The pairs of parts that collide, touch or are within `clearance`.

    Gaps and overlaps up to `touch` are touching: by default, about 1e-5 of the model's size.
    `self` also checks each mesh against itself, and `ignore` has pairs of indices to leave out.
    With `against`, only pairs with one part from each side are checked, and its parts are numbered
    after the others. Parts in different units are brought to that of the first.

    >>> parts = [abut.Part("ball", abut.Sphere(1)), abut.Part("crate", abut.Box((2, 2, 2)))]
    >>> [(f.a, f.status, f.b) for f in abut.check(parts).findings]
    [(0, 'inside', 1)]
    """
    try:
        ignored = {(int(a), int(b)) for a, b in ignore}
    except ValueError as error:
        raise ValueError("ignore must hold pairs of indices into the parts") from error
    others = None if against is None else _named(against)
    touch, treatments, rows, unit, doubts = _core._check(
        _named(parts), clearance, touch, self, ignored, others, threads
    )
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=2)
    findings = [Finding(*row[:-1], overlap=Overlap(*row[-1])) for row in rows]  # type: ignore[misc]
    return CheckReport(clearance, touch, treatments, findings, unit, tuple(doubts))


def findings_csv(parts: Iterable[Part], report: CheckReport) -> str:
    """The findings as the table that `--csv` writes. Save it as UTF-8, with `newline=""`.

    `parts` are all that were checked, those of `against` last.
    """
    return _core._findings_csv(_named(parts), report)


def overlap(
    a: _core.Shape | _core.Placed, b: _core.Shape | _core.Placed, touch: float | None = None
) -> Overlap:
    """How thickly two shapes overlap, within 5% unless it is at most `touch`.

    >>> cube = abut.Box((5, 5, 5))
    >>> round(abut.overlap(cube, cube.at(abut.pose((9, 0, 0)))).thickness, 1)
    1.0
    """
    return Overlap(*_core._overlap(a, b, touch))


def _named(parts: Iterable[Part]) -> list[tuple[Any, ...]]:
    """The fields of each part. A bare shape serves as a part with no name."""
    whole = (part if isinstance(part, Part) else Part("", part) for part in parts)
    return [
        (str(p.name), p.shape, p.path, p.id, p.type, p.unit, p.rounding, p.deflection)
        for p in whole
    ]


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
