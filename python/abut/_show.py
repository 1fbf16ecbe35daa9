"""A look at shapes, worlds and robots, on the page that `abut check --html` writes."""

import html
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from .assembly import CheckReport, Part
from .results import Distance, Floats, LinkDistances, Manifold, Proximities, Result, RobotDistances

_NOTEBOOK_HEIGHT = 620


@dataclass(frozen=True, eq=False, repr=False)
class Page:
    """The web page that `show` gives, as `html`. A notebook displays it in place."""

    html: str

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the page to a file, whole or not at all. It opens in any browser, offline.

        The name must end in .html or .htm, so that a slip cannot overwrite a model.
        """
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"the name of a page must end in .html, unlike {os.fspath(path)!r}")
        _core._write_text(path, self.html)

    def _repr_html_(self) -> str:
        return (
            f'<iframe sandbox="allow-scripts" width="100%" height="{_NOTEBOOK_HEIGHT}" '
            f'style="border: 1px solid #cfd5de" srcdoc="{html.escape(self.html)}"></iframe>'
        )

    def __repr__(self) -> str:
        return '<abut.Page: save("page.html") writes it, and a notebook displays it>'


@dataclass
class _Gathered:
    """The arguments of `show`, sorted by kind."""

    shapes: list[tuple[str, Any]] = field(default_factory=list)
    world: _core.World | None = None
    robot: _core.Robot | None = None

    def add(self, thing: Any, name: str = "") -> None:
        if isinstance(thing, _core.World):
            if self.world is not None:
                raise ValueError("show takes at most one World")
            self.world = thing
        elif isinstance(thing, _core.Robot):
            if self.robot is not None:
                raise ValueError("show takes at most one Robot; give several configurations as q")
            self.robot = thing
        elif isinstance(thing, Part):
            self.add(thing.shape, name or thing.name)
        elif isinstance(thing, Mapping):
            for key, item in thing.items():
                self.add(item, f"{name}/{key}" if name else str(key))
        elif isinstance(thing, CheckReport):
            raise TypeError("show does not draw a CheckReport: `abut check --html` writes its page")
        elif isinstance(thing, str | bytes | os.PathLike):
            raise TypeError("show takes no file: read it with load_mesh, load_parts or load_robot")
        elif isinstance(thing, Result | np.ndarray | float | int):
            raise TypeError(
                f"show takes shapes, parts, a World and a Robot, not {type(thing).__name__}: "
                "pass a configuration as q=, and a result as contacts="
            )
        elif isinstance(thing, Iterable):
            for index, item in enumerate(thing):
                self.add(item, name and f"{name} [{index}]")
        elif thing is not None:
            kind = type(thing.shape if isinstance(thing, _core.Placed) else thing).__name__
            self.shapes.append((name or f"{kind} {len(self.shapes)}", thing))


def _manifold_rows(result: Any) -> Iterator[tuple[Floats, Floats, Floats]]:
    """The normal, the positions and the penetrations of each manifold in a result."""
    if isinstance(result, Manifold):
        positions = np.reshape(result.positions, (-1, *result.positions.shape[-2:]))
        penetrations = np.reshape(result.penetrations, positions.shape[:2])
        normals, counts = np.reshape(result.normal, (-1, 3)), np.ravel(result.count)
        for row in np.flatnonzero(counts):
            yield normals[row], positions[row, : counts[row]], penetrations[row, : counts[row]]
    elif isinstance(result, RobotDistances):
        yield from _manifold_rows([result.world, result.self])
    elif isinstance(result, Distance | LinkDistances):
        points, gaps = np.reshape(result.point_b, (-1, 1, 3)), np.reshape(result.distance, (-1, 1))
        normals = np.reshape(result.normal, (-1, 3))
        for row in np.flatnonzero(np.isfinite(gaps)):
            yield normals[row], points[row], gaps[row]
    elif isinstance(result, Proximities):
        yield from zip(
            result.normals, result.points[:, None], result.distances[:, None], strict=True
        )
    elif isinstance(result, list | tuple):
        for item in result:
            yield from _manifold_rows(item)
    else:
        raise TypeError(
            "contacts must be True, False, or manifolds, distances or proximities, "
            f"not {type(result).__name__}"
        )


def show(
    *things: Any,
    q: ArrayLike | None = None,
    names: Mapping[int, str] | None = None,
    contacts: Any = True,
    margin: float | None = None,
    title: str = "abut",
    path: str | os.PathLike[str] | None = None,
    threads: int | None = None,
) -> Page:
    """A 3D page of shapes, a World and a Robot, with a list of the pairs that are in contact.

    Shapes may be placed, in batches too, and may come in lists, as parts, or in dictionaries that
    name them. `q` is the robot's configuration, or several, such as the waypoints of a path.
    `names` maps the ids of the world's bodies to what the page calls them.

    The contacts within `margin`, which is by default the world's or 0, are found and drawn. With
    `contacts=False` none are. `contacts` may also be a result to draw in their place: manifolds,
    distances or proximities, or a list of those.

    A notebook displays the page. With `path`, it is also written to that file.

    >>> page = abut.show({"crate": abut.Box((1, 1, 1)), "ball": abut.Sphere(1, (0, 0, 1.5))})
    >>> "Pairs in contact: 1" in page.html
    True
    """
    gathered = _Gathered()
    gathered.add(things)
    if q is not None and gathered.robot is not None:
        joints = len(gathered.robot.joint_names)
        if np.shape(q)[-1:] != (joints,) or (joints > 0 and np.size(q) == 0):
            raise ValueError(f"q must be an array of the shape (..., {joints}), not {np.shape(q)}")
    rows = None if contacts is True else _manifold_rows([] if contacts is False else contacts)
    named = {int(id): str(name) for id, name in (names or {}).items()}
    page = Page(
        _core._show(
            gathered.shapes, gathered.world, gathered.robot, q, named, rows, margin, title, threads
        )
    )
    if path is not None:
        page.save(path)
    return page
