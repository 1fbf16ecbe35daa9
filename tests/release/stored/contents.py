"""What an object holds and what it answers, in the types of JSON.

make.py records these with a release, and test_stored.py takes them again with today's code.
"""

import dataclasses
import inspect
import re
from pathlib import Path

import numpy as np

import abut

# Sizes of what is built again on loading.
NOT_STORED = {"memory", "node_count"}
MARKS = {"KEYWORD_ONLY": "*", "POSITIONAL_ONLY": "/", "VAR_POSITIONAL": "/"}
PROBE = abut.Sphere(0.25, (2.5, 1.75, 3.25))


class Labelled(abut.Sphere):
    """A user's subclass, with an attribute of its own. Stored pickles name it and this module."""

    def __init__(self, label):
        super().__init__(2)
        self.label = label


def public_classes():
    return {n: c for n, c in vars(abut).items() if n[0] != "_" and inspect.isclass(c)}


def attributes(cls):
    if dataclasses.is_dataclass(cls):
        return [field.name for field in dataclasses.fields(cls)]
    members = inspect.getmembers(cls, inspect.isdatadescriptor)
    return [name for name, _ in members if name[0] != "_" and name not in NOT_STORED]


def contents(value):
    """Every public field, at any depth."""
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, np.ndarray | np.generic):
        return {"dtype": value.dtype.name, "shape": value.shape, "items": value.ravel().tolist()}
    if isinstance(value, list | tuple):
        return [contents(item) for item in value]
    if isinstance(value, dict):
        return {name: contents(item) for name, item in value.items()}
    if callable(value):
        return {"function": value.__name__}
    fields = {name: getattr(value, name) for name in attributes(type(value))}
    if isinstance(value, abut.ConvexHull):  # Qhull chooses their order
        fields["triangles"] = sorted(map(sorted, value.triangles.tolist()))
    if isinstance(value, abut.World):
        fields |= world_fields(value)
    if isinstance(value, abut.BroadPhase):
        ids = [number for number in range(100) if number in value]
        fields |= {"ids": ids, "boxes": value.box(ids)}
    return {"class": type(value).__name__, **contents(fields | getattr(value, "__dict__", {}))}


def world_fields(world):
    ids = world.ids().tolist()
    return {
        "ids": ids,
        "bodies": world.body(world.ids()),
        "shapes": [world.shape(body) for body in ids],
        "exclusions": [[a, b] for a in ids for b in ids if a < b and world.is_excluded(a, b)],
        **world_events(world),
    }


def world_events(world):
    events = {"began": world.began(), "persisted": world.persisted(), "ended": world.ended()}
    found = world.contacts()
    events["touching"] = np.stack([found.a, found.b], 1)
    return {name: sorted(set(map(tuple, pairs.tolist()))) for name, pairs in events.items()}


def answers(value):
    """The results of queries that have one right answer. It may change `value`."""
    if isinstance(value, abut.Shape | abut.Placed):
        found = {"distance": abut.distance(value, PROBE).distance, "bounds": abut.bounds(value)}
        found["contains"] = abut.contains(value, (0.125, 0.125, 0.125))
        return found
    if isinstance(value, abut.Moving):
        return {"time": abut.time_of_impact(value, PROBE).time}
    if isinstance(value, abut.World):
        added = [value.add(abut.Sphere(0.5, (0, 0, 1))) for _ in range(2)]
        value.update()
        return {"added": added, "t": value.raycast((0, 0, 9), (0, 0, -1)).t, **world_events(value)}
    if isinstance(value, abut.BroadPhase):
        added = [value.add(abut.Aabb((0, 0, 0), (9, 9, 9))) for _ in range(3)]
        return {"added": added, "pairs": sorted(value.pairs().tolist())}
    if isinstance(value, abut.Bvh):
        return {"size": len(value), "pairs": sorted(value.pairs().tolist())}
    if isinstance(value, abut.BspTree):
        return {"contains": value.contains([[0.125, 0.125, 0.125], [1, 1, 1]])}
    if isinstance(value, abut.Robot):
        q = np.linspace(0, 1, len(value.joint_names))
        return {"poses": value.link_poses(q), "distances": value.distances(q).self.distance}
    if isinstance(value, abut.Kdop):
        return {"volume": abut.volume(value)}
    if isinstance(value, abut.Cache | abut.Front):
        sheet = abut.Mesh(np.eye(3), [[0, 1, 2]])
        option = {type(value).__name__.lower(): value}
        return {"distance": abut.distance(sheet, sheet.at(abut.pose((1, 1, 1))), **option).distance}
    return {}


def callables():
    """Every public function, constructor and method, by name."""
    public = {name: value for name, value in vars(abut).items() if name[0] != "_"}
    public |= {f"cuda.{name}": getattr(abut.cuda, name) for name in abut.cuda.__all__}
    for name, value in public.items():
        if not inspect.isclass(value):
            if callable(value):
                yield name, value
            continue
        for key, member in inspect.getmembers(value, callable):
            is_own_code = hasattr(member, "__nb_signature__") or inspect.isfunction(member)
            if is_own_code and (key[0] != "_" or key in ("__init__", "__len__", "__contains__")):
                yield f"{name}.{key}", member


def signatures(function):
    """The parameters of each overload, such as `["a", "margin=0.0", "*threads=None"]`."""
    if inspect.isfunction(function):
        return [parameters(function)]
    overloads = []
    for text, _, defaults in function.__nb_signature__:
        # nanobind writes a default as its index, and an annotation as a name that may not exist.
        text = re.sub(r"\\=?(\d+)", r"defaults[\1]", re.sub(r"^def \w+", "def overload", text))
        scope = {"defaults": defaults}
        exec(f"from __future__ import annotations\n{text}: ...", scope)
        overloads.append(parameters(scope["overload"]))
    return overloads


def parameters(function):
    def text(parameter):
        default = parameter.default
        mark = MARKS.get(parameter.kind.name, "")
        return mark + parameter.name + ("" if default is parameter.empty else f"={default!r}")

    return [text(parameter) for parameter in inspect.signature(function).parameters.values()]


def c_declarations():
    """Each struct, function and value of an enum in the C header, without its comments."""
    text = (Path(__file__).parents[3] / "capi/abut/abut.h").read_text()
    text = " ".join(re.sub(r"/\*.*?\*/|^#[^\n]*", "", text, flags=re.S | re.M).split())
    kinds = r"ABUT_API [^;]*;|typedef (?!enum)[^;{]*(?:{.*?}[^;]*)?;|ABUT_\w+ = \w+"
    return re.findall(kinds, text)
