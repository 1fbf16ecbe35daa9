"""What a game or simulator asks in each frame. Bodies are about 1 across.

Shapes are stored as for convex_*, with more kinds, all along z: 4 cylinder and 5 cone (radius, half
height), 6 ellipsoid (radii), 7 compound (S_poses, and child i under S_i_), 8 mesh (S_vertices,
S_faces; p0 is 1 if it is closed). Hulls have no faces. fields.py has three more kinds. A ray is an
origin and its whole travel.

scene_pair_*   shapes a and b; poses (n,2,3,4), with b aimed at a; slides (n,3), unit directions;
               touch (n,), how far b slides out until it only just touches a;
               near (n,), apart (n,): how much farther it slides for those rows
scene_cast_*   the same, with gaps (n,) in place of near and apart; travels (n,3), and
               turns (n,3,4), which are applied to b's rotation in the rows that turn
scene_build_*  shape a
scene_ray_*    shape a; rays (n,6)
scene_world_*  shapes 0_, 1_, ...; bodies (m,), the shape of each; poses (m,3,4); rays (n,6);
               shape b, and starts (k,3,4), from which it is cast along the first k rays
scene_step_*   shapes, bodies and poses likewise, where body 0 is the ground; moving (k,) ids;
               settles (1,), which is 1 if the bodies are to be dropped first

No pose depends on abut. Where a is not convex, `touch` is NaN until peers/arrange_scene.cpp has
found it with Jolt. That program also drops the bodies.
"""

from functools import partial

import numpy as np

from . import fields
from .convex import (
    BOX,
    CAPSULE,
    COMPOUND,
    CONE,
    CYLINDER,
    ELLIPSOID,
    HULL,
    MESH,
    SPHERE,
    farthest_of,
    touching,
)
from .meshes import grid, load_mesh
from .poses import directions, posed, rotations, turns_about_z, unit
from .settings import MESH_A

TERRAIN_WIDTH = 112
SENSED = ("cloud", "voxels")
PRIMITIVES = {
    "sphere": (SPHERE, 0.4, 0, 0),
    "capsule": (CAPSULE, 0.3, 0.5, 0),
    "box": (BOX, 0.5, 0.4, 0.3),
    "cylinder": (CYLINDER, 0.4, 0.5, 0),
    "cone": (CONE, 0.4, 0.5, 0),
    "ellipsoid": (ELLIPSOID, 0.5, 0.4, 0.3),
}


def under(prefix, arrays):
    return {f"{prefix}_{key}": array for key, array in arrays.items()}


def numbered(shapes):
    return {k: v for i, shape in enumerate(shapes) for k, v in under(i, shape).items()}


def primitive(kind, *sizes):
    return {"shape": np.array([kind, *sizes, 0, 0, 0][:4], float)}


def hull(rng, n, radius):
    """Random points of an ellipsoid, so every one is a vertex."""
    points = directions(rng, n) * radius * [1, 0.8, 0.7]
    vertices = (points - points.mean(0)).astype(np.float32)
    return primitive(HULL) | {"vertices": vertices, "faces": np.zeros((0, 3), np.int32)}


def compound(children, poses):
    return primitive(COMPOUND) | {"poses": poses} | numbered(children)


def terrain():
    """Rolling ground of 100,352 triangles, 0.5 apart."""

    def place(u, v):
        x, y = (u - 0.5) * TERRAIN_WIDTH, (v - 0.5) * TERRAIN_WIDTH
        return x, y, fields.ground_height(x, y)

    vertices, faces = grid(224, 224, place)
    return primitive(MESH) | {"vertices": vertices, "faces": faces}


def scan():
    vertices, faces = load_mesh(MESH_A)
    edges = np.sort(np.stack([faces, np.roll(faces, 1, 1)], 2), 2).astype(np.int64)
    _, uses = np.unique(edges @ [len(vertices), 1], return_counts=True)
    return primitive(MESH, (uses == 2).all()) | {"vertices": 5 * vertices, "faces": faces}


def shape(rng, name):
    if name in PRIMITIVES:
        return primitive(*PRIMITIVES[name])
    if name.startswith("hull"):
        return hull(rng, int(name[4:]), 0.5)
    if name == "compound":
        places = directions(rng, 50) * rng.uniform(0.3, 1.2, (50, 1))
        return compound([hull(rng, 16, 0.35) for _ in places], posed(rotations(rng, 50), places))
    if name in SENSED:
        return getattr(fields, name)(rng)
    return {"terrain": terrain, "scan": scan, "field": fields.height_field}[name]()


def support_of(arrays):
    """For the convex shapes that are paired with each other."""
    kind, size = arrays["shape"][0], arrays["shape"][1:]
    up = np.array([0, 0, size[1]])

    def rim(direction):
        return size[0] * unit(direction * [1, 1, 0] + [1e-30, 0, 0])

    def cone(direction):
        base = rim(direction) - up
        return np.where((direction * (base - up)).sum(1, keepdims=True) > 0, base, up)

    if kind == HULL:
        return farthest_of(arrays["vertices"].astype(float))
    return {
        BOX: lambda direction: np.copysign(size, direction),
        CYLINDER: lambda direction: rim(direction) + np.copysign(up, direction),
        CONE: cone,
        ELLIPSOID: lambda direction: size * unit(size * direction),
    }[kind]


def middle_of(ground):
    """A mesh is centred on the origin, and a height field starts there."""
    return len(ground.get("heights", ())) * fields.SPACING * np.array([0.5, 0.5, 0])


def approach(name_a, name_b, n, rng):
    """B is aimed at the ground from above, at sensor data from the camera, or at A's centre."""
    a, b = shape(rng, name_a), shape(rng, name_b)
    turn_a, turn_b = rotations(rng, n), rotations(rng, n)
    center, slides = directions(rng, n), directions(rng, n)
    aim = center
    if a["shape"][0] >= MESH:
        turn_a, center = np.tile(np.eye(3), (n, 1, 1)), np.zeros((n, 3))
        aim = center
    if name_a in ("terrain", "field"):
        aim = np.c_[rng.uniform(-0.45, 0.45, (n, 2)) * TERRAIN_WIDTH, -np.ones(n)] + middle_of(a)
        slides = np.tile([0.0, 0, 1], (n, 1))
    if name_a in SENSED:
        aim = rng.choice(a["vertices"], n).astype(float)
        slides = unit(fields.CAMERA - aim)
    touch = np.full(n, np.nan)
    if a["shape"][0] < COMPOUND:
        back = turn_a.transpose(0, 2, 1)
        local = back @ turn_b, np.einsum("nij,nj->ni", back, slides)
        touch, _ = touching(support_of(a), support_of(b), 0, *local, tolerance=1e-4)
    poses = np.stack([posed(turn_a, center), posed(turn_b, aim)], 1)
    return {"poses": poses, "slides": slides, "touch": touch} | under("a", a) | under("b", b)


def pair(name_a, name_b, n, rng):
    gaps = {"near": rng.uniform(-0.05, 0.05, n), "apart": rng.uniform(0.005, 0.15, n)}
    return approach(name_a, name_b, n, rng) | gaps


def cast(name_a, name_b, rng, n=1000):
    """B travels 0.8, roughly towards A, and may turn by half a radian."""
    work = approach(name_a, name_b, n, rng)
    axes = rotations(rng, n)
    turns = axes @ turns_about_z(np.full(n, 0.5)) @ axes.transpose(0, 2, 1)
    return work | {
        "gaps": rng.uniform(0.1, 0.6, n),
        "travels": 0.8 * unit(0.95 * directions(rng, n) - work["slides"]),
        "turns": posed(turns, np.zeros((n, 3))),
    }


def as_rays(origins, travels):
    return {"rays": np.hstack([origins, travels]).astype(np.float32)}


def rays_at(name, spread, rng, n=4000):
    """From all sides, through points that are within `spread` of the centre."""
    origins, targets = 4 * directions(rng, n), directions(rng, n) * rng.uniform(0, spread, (n, 1))
    return under("a", shape(rng, name)) | as_rays(origins, 2 * (targets - origins))


def rays_down(name, rng, n=4000):
    ground = shape(rng, name)
    origins = np.c_[rng.uniform(-50, 50, (n, 2)), np.full(n, 2)] + middle_of(ground)
    travels = np.c_[rng.uniform(-1, 1, (n, 2)), np.full(n, -4)]
    return under("a", ground) | as_rays(origins, travels)


def lines_of_sight(rng, n=4000):
    """Between points that are up to 1 above a height field, and 50 apart on average."""
    ground = fields.height_field()
    ends = fields.on_ground(100, 2 * n, rng)
    ends[:, 2] += rng.uniform(0.1, 1, 2 * n)
    return under("a", ground) | as_rays(ends[:n], ends[n:] - ends[:n])


def built(name, rng):
    return under("a", shape(rng, name))


def bodies(shapes, shape_of_each, poses):
    return numbered(shapes) | {"bodies": np.asarray(shape_of_each, np.int32), "poses": poses}


def scattered(length, rng, count=10_000, n=2000):
    """Bodies throughout a cube. Rays and capsules start clear of them."""
    shapes = [shape(rng, name) for name in ("sphere", "capsule", "box", "hull50")]
    centers, origins = rng.uniform(-30, 30, (count, 3)), []
    clearance = np.resize([0.4, 0.8, 0.71, 0.6], count) + 0.85
    while len(origins) < n:
        origin = rng.uniform(-30, 30, 3)
        if (np.linalg.norm(centers - origin, axis=1) > clearance).all():
            origins.append(origin.astype(np.float32))
    return (
        bodies(shapes, np.arange(count) % 4, posed(rotations(rng, count), centers))
        | as_rays(origins, length * directions(rng, n))
        | under("b", shape(rng, "capsule"))
        | {"starts": posed(rotations(rng, n // 2), origins[: n // 2])}
    )


def on_ground(shapes, ground_height, poses, moving, settles):
    """The first shape is the ground, and the bodies take the others in turn."""
    shape_of_each = np.r_[0, 1 + np.arange(len(poses)) % (len(shapes) - 1)]
    ground = posed(np.eye(3), [0, 0, ground_height])
    return bodies(shapes, shape_of_each, np.r_[[ground], poses]) | {
        "moving": (1 + np.flatnonzero(moving)).astype(np.int32),
        "settles": np.array([settles], np.int32),
    }


def stacks(moving_percent, rng, n=10_000):
    """Stacks of four cubes, each sunk by 0.001 into the one below."""
    stack, level = np.divmod(np.arange(n), 4)
    places = np.c_[(stack % 50 - 25) * 1.5, (stack // 50 - 25) * 1.5, 0.499 + 0.999 * level]
    poses = posed(turns_about_z(rng.uniform(-0.1, 0.1, n)), places)
    shapes = [primitive(BOX, 60, 60, 1), primitive(BOX, 0.5, 0.5, 0.5)]
    return on_ground(shapes, -1, poses, stack % 100 < moving_percent, settles=False)


def settled(rng, n=800):
    """Boxes, capsules, cylinders, hulls and jacks, to be dropped on the terrain in three layers."""
    arms = [primitive(BOX, 0.5, 0.15, 0.15), primitive(BOX, 0.15, 0.5, 0.15)]
    jack = compound([*arms, primitive(CAPSULE, 0.15, 0.35)], np.tile(np.eye(3, 4), (3, 1, 1)))
    shapes = [
        terrain(),
        shape(rng, "box"),
        primitive(CAPSULE, 0.3, 0.4),
        primitive(CYLINDER, 0.4, 0.4),
        hull(rng, 24, 0.55),
        jack,
    ]
    layer, row, column = np.unravel_index(np.arange(n), (3, 17, 17))
    across = (np.c_[column, row] - 8) * 1.6 + rng.uniform(-0.1, 0.1, (n, 2))
    poses = posed(rotations(rng, n), np.c_[across, 1.5 + 1.6 * layer])
    return on_ground(shapes, 0, poses, np.ones(n, bool), settles=True)


ON_MESHES = ("sphere", "capsule", "box", "hull50", "cylinder")
PAIRS = [
    *(("terrain", name, 1000) for name in ON_MESHES),
    *(("scan", name, 200) for name in ON_MESHES),
    *(("field", name, 1000) for name in ON_MESHES),
    *((sensed, name, 300) for sensed in SENSED for name in ON_MESHES),
    ("cylinder", "box", 2000),
    ("cylinder", "cylinder", 2000),
    ("cone", "box", 2000),
    ("cone", "cone", 2000),
    ("ellipsoid", "ellipsoid", 2000),
    ("ellipsoid", "box", 2000),
    ("hull12", "hull12", 2000),
    ("hull50", "hull50", 2000),
    ("hull1000", "hull1000", 1000),
    ("compound", "compound", 300),
]
CASTS = [
    ("terrain", "capsule"),
    ("terrain", "sphere"),
    ("terrain", "box"),
    ("field", "capsule"),
    ("field", "sphere"),
    ("field", "box"),
    ("box", "box"),
    ("hull50", "hull50"),
    ("box", "cylinder"),
]
RAY_SPREADS = {
    "hull12": 0.5,
    "hull50": 0.5,
    "hull1000": 0.5,
    "compound": 1.5,
    "box": 0.7,
    "cylinder": 0.7,
    "cone": 0.6,
    "capsule": 0.7,
}
SCENES = {
    **{f"scene_pair_{a}_{b}": partial(pair, a, b, n) for a, b, n in PAIRS},
    **{f"scene_cast_{a}_{b}": partial(cast, a, b) for a, b in CASTS},
    **{f"scene_ray_{name}": partial(rays_at, name, size) for name, size in RAY_SPREADS.items()},
    **{f"scene_ray_{name}": partial(rays_down, name) for name in ("terrain", "field")},
    "scene_ray_field_long": lines_of_sight,
    **{f"scene_build_{name}": partial(built, name) for name in ("field", *SENSED)},
    "scene_world_long": partial(scattered, 100),
    "scene_world_short": partial(scattered, 3),
    "scene_step_stacks_none": partial(stacks, 0),
    "scene_step_stacks_1pct": partial(stacks, 1),
    "scene_step_stacks_all": partial(stacks, 100),
    "scene_step_settled": settled,
}
