"""The objects and the scene that make.py stores."""

import numpy as np
from contents import Labelled

import abut

CORNERS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1.0]])
FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
POSE = abut.pose((0.25, 0.5, -0.25), (1, 2, 3, 4))
CENTER, TURN = POSE[:3, 3], POSE[:3, :3]
CRATE = abut.Box((1, 0.75, 0.5))
WEDGE = abut.Mesh(CORNERS, FACES)
DOWN = (0, 0, -1)
# A world that has changed since its last update stores what the next update needs, and not the
# lists of the last one.
NOT_IN_PICKLE = {"world_between_updates": ("began", "persisted", "ended", "touching")}


def lifted(*heights):
    return abut.pose([[0, 0, height] for height in heights]).squeeze()


def spike_at(height):
    """The corners of a floor, and of a triangle that stands on its tip at `height`."""
    floor = [[-4, -4, 0], [4, -4, 0], [0, 4, 0]]
    return [*floor, [0, 0, height], [0.5, 0, height + 1], [-0.5, 0, height + 1]]


def shapes():
    return {
        "point": abut.Point(CENTER),
        "line": abut.Line(CENTER, (1, 2, 0)),
        "ray": abut.Ray(CENTER, (-1, 2, 0)),
        "segment": abut.Segment(CENTER, (1, 1, 0)),
        "plane": abut.Plane(CENTER, (0, 1, 1)),
        "half_space": abut.HalfSpace(CENTER, (0, 1, 1)),
        "triangle": abut.Triangle(*CORNERS[1:]),
        "tetrahedron": abut.Tetrahedron(*CORNERS + CENTER),
        "rectangle": abut.Rectangle((1, 0.5), CENTER, TURN),
        "disk": abut.Disk(0.75, CENTER, TURN),
        "sphere": abut.Sphere(0.75, CENTER),
        "capsule": abut.Capsule(0.25, start=CENTER, end=(1, 1, 0)),
        "aabb": abut.Aabb(CENTER, (1, 2, 0.5)),
        "box": abut.Box((1, 0.5, 0.25), CENTER, TURN),
        "cylinder": abut.Cylinder(0.5, 1, CENTER, TURN),
        "cone": abut.Cone(0.5, 1, CENTER, TURN),
        "ellipsoid": abut.Ellipsoid((1, 0.5, 0.25), CENTER, TURN),
        "hull": abut.ConvexHull(CORNERS),
        "sum": abut.MinkowskiSum(CRATE.at(POSE), abut.Sphere(0.25)),
        "mesh": WEDGE,
        "surface": abut.Mesh(CORNERS, FACES, solid=False, volume="kdop"),
        "open_solid": abut.Mesh(CORNERS, FACES[:3], solid=True, volume="sphere"),
        "tet_mesh": abut.TetMesh(CORNERS, [[0, 1, 2, 3]]),
        "hollow_tet_mesh": abut.TetMesh(CORNERS, [[0, 1, 2, 3]], solid=False),
        "soft_solid": abut.Deformable(CORNERS, FACES, thickness=0.125),
        "deformable": abut.Deformable(
            [*CORNERS, *spike_at(2)],
            [[4, 5, 6]],
            tetrahedra=[[0, 1, 2, 3]],
            edges=[[7, 8]],
            particles=[9],
            thickness=np.arange(10) / 64,
            solid=False,
            refit="eager",
            volume="sphere",
        ),
        "compound": abut.Compound([WEDGE, WEDGE.at(POSE), abut.Compound([CRATE]).at(lifted(2))]),
        "one_sided": abut.Mesh(CORNERS, FACES[:3], one_sided=True),
        "resting": abut.Deformable(CORNERS, FACES, thickness=0.125, rest_vertices=CORNERS / 2),
        "height_field": abut.HeightField([[0, 1, 2], [1, 0.5, 3]], (1, 2), [[False, True]]),
        "point_cloud": abut.PointCloud([*CORNERS, (np.inf, 0, 0)], 0.25, drop_nan=True),
        "voxels": abut.Voxels(CORNERS - 0.125, 0.5),
        "subclass": Labelled("moon"),
        "placed": CRATE.at(POSE),
        "placed_batch": WEDGE.at([[POSE, lifted(1)], [lifted(2), lifted(3)]]),
        "moving": CRATE.at(POSE).moving(lifted(0), abut.pose((2.5, 1.75, 3.25))),
        "moving_batch": WEDGE.moving(lifted(0, 1), abut.pose([[2.5, 1.75, 3.25], [0, 0, 2]])),
    }


def world_with_history():
    """Its last update has pairs that began, persisted and ended, and it has free ids."""
    world = abut.World(0.125, max_contacts=4)
    ball = abut.Sphere(0.5)
    floor = world.add(abut.HalfSpace(), is_static=True, user_data=2**40)
    poses = abut.pose([[2, 0, 0.25], [4, 0, 0.25], [6, 0, 3], [8, 0, 0.25], [10, 0, 0.25]])
    _, leaves, lands, excluded, replaced = world.add(ball, poses, user_data=np.arange(5))
    gone = world.add(CRATE, lifted(0.25))
    world.add(WEDGE.at(POSE), lifted(5), layer=6, mask=5)
    cloth = world.add(abut.Deformable(np.eye(3) + 20, [[0, 1, 2]], thickness=0.125))
    world.exclude(floor, excluded)
    world.update()
    world.remove(replaced)
    world.add(CRATE, abut.pose((12, 0, 0.25)))
    world.remove(gone)
    world.move([leaves, lands], abut.pose([[4, 0, 3], [6, 0, 0.25]]))
    world.deform(cloth, np.eye(3) + (20, 0, -0.5))
    world.update()
    return world


def world_between_updates():
    world = world_with_history()
    world.remove(world.ids()[1])
    world.move(world.ids()[1], abut.pose((4, 0, 0.25)))
    return world


def world_for_an_engine():
    """A crate rests on the seam between two tiles."""
    world = abut.World(0.125, reduce=True, reuse_distance=0.0625)
    world.add(CRATE, abut.pose([[-1, 0, -0.5], [1, 0, -0.5]]), is_static=True)
    world.add(CRATE, lifted(0.5))
    world.update()
    return world


def robot():
    """It has a joint of every type, one that mimics another, and a load."""
    types = ("revolute", "continuous", "prismatic", "planar", "floating", "fixed")
    links = {"base": CRATE, **dict.fromkeys(types, abut.Sphere(0.25)), "finger": [WEDGE, CRATE]}
    joints = [
        abut.Joint(f"to_{child}", child, parent, child, lifted(1), (0, 1, 0))
        for parent, child in zip(links, types, strict=False)
    ]
    joints.append(
        abut.Joint("grip", "prismatic", "fixed", "finger", POSE, DOWN, (0, 1), "to_revolute", 2, 3)
    )
    made = abut.Robot(links, joints, excluded=[("base", "planar")], base=POSE)
    return made.attached("load", CRATE.at(lifted(1)), "finger")


def broad_phase():
    phase = abut.BroadPhase()
    phase.add([[[x, 0, 0], [x + 1.5, 1, 1]] for x in range(6)])
    phase.move(0, abut.Aabb((4, 0, 0), (5, 2, 3)))
    phase.remove([3, 1])
    return phase


def structures():
    clouds = np.array([CORNERS, CORNERS + 0.125, CORNERS + 9])
    kinds = ("aabb", "sphere", "box", "kdop14", "kdop18", "kdop26")
    return {
        "world": world_with_history(),
        "world_between_updates": world_between_updates(),
        "world_for_an_engine": world_for_an_engine(),
        "robot": robot(),
        "joint": robot().joints[-2],
        "page": abut.Page("<!doctype html>"),
        "empty_world": abut.World(),
        "broad_phase": broad_phase(),
        **{kind: abut.fit(CORNERS, kind) for kind in kinds[3:]},
        **{f"bvh_{kind}": abut.Bvh(clouds, kind) for kind in kinds},
        "bvh_of_volumes": abut.Bvh([abut.Sphere(1, (x, 0, 0)) for x in (0, 5, 1.5)]),
        "bsp_tree": abut.BspTree(WEDGE),
        "cache": abut.Cache(),
        "front": abut.Front(),
        "stats": abut.QueryStats(3, 5),
        "function": abut.distance,
    }


def results():
    world = world_with_history()
    cloth = abut.Deformable(spike_at(0.5), [[0, 1, 2], [3, 4, 5]])
    soft_world = abut.World()
    soft = soft_world.add(cloth)
    pair = abut.Compound([CRATE.at(lifted(-5)), WEDGE])
    ball = abut.Sphere(0.25, (0.125, 0.125, 0))
    ray = abut.Ray((0.125, 0.25, 9), DOWN)
    source = ("plant/crate", "7", "IfcBeam", "mm", 1e-7, 1e-3)
    parts = [abut.Part("crate", CRATE, *source), abut.Part("wedge", WEDGE.at(POSE))]
    report = abut.check(parts, 0.5)
    q = np.zeros(len(robot().joint_names))
    return {
        "distance": abut.distance(pair, pair.at(lifted(9))),
        "distance_batch": abut.distance(CRATE, ball.at(lifted(1, 9)), max_distance=2),
        "manifold": abut.contact(CRATE, CRATE.at(lifted(0.75))),
        "contacts": abut.contacts(pair, ball.at(lifted(9, -0.125))),
        "surface_point": abut.closest_point(pair, (1, 1, 1)),
        "ray_hit": abut.raycast(pair, ray),
        "span": abut.span_inside(ray, CRATE),
        "crossing": abut.crossing(ray, abut.Plane()),
        "impact": abut.time_of_impact(pair, ball.moving(lifted(4), lifted(0))),
        "box_hits": broad_phase().raycast((0, 0.5, 0.5), (1, 0, 0)),
        "body": world.body(world.ids()[0]),
        "body_contacts": world.contacts(),
        "collision": world.any_collision(),
        "body_pair_distance": world.closest_pair(),
        "body_distance": world.closest_body(ball.at(lifted(1))),
        "body_impact": world.cast(ball.moving(lifted(2), lifted(0))),
        "body_ray_hit": world.raycast(ray),
        "feature_impact": cloth.first_impact(spike_at(-0.5)),
        "body_feature_impact": soft_world.first_impact({soft: spike_at(-0.5)}),
        "impacts": cloth.impacts(np.add(spike_at(-0.5), [[0, 0, 0]] * 3 + [[0, 3.9, 0]] * 3)),
        "proximities": cloth.proximities(0.75),
        "body_proximities": soft_world.proximities(0.75),
        "backtrack": cloth.backtrack(lambda time: spike_at(0.5 - time), 0.75, 1e-3),
        "regions": abut.BudgetedQuery(WEDGE, WEDGE.at(POSE), "distance").regions(),
        "polygons": abut.BspTree(WEDGE).front_to_back((2, 2, 2)),
        "ray_hits": abut.raycast_all(pair, ray),
        "body_ray_hits": world.raycast_all(ray),
        "body_impacts": world.cast_all(ball.moving(lifted(9), lifted(0))),
        "body_feature_impacts": soft_world.impacts({soft: spike_at(-0.5)}),
        "robot_collision": robot().any_collision(q, world),
        "robot_impact": robot().time_of_impact(q, q + 1, world),
        "robot_distances": robot().distances(q, world),
        "link_distances": robot().distances([q, q + 1]).self,
        "part": parts[0],
        "report": report,
        "finding": report.findings[0],
        "overlap": report.findings[0].overlap,
    }


def scene():
    """Every type with every key, in a row along x; then a pair of parts for each status."""
    corners = CORNERS.tolist()
    ball = {"type": "sphere", "radius": 0.25}
    crate = {"type": "box", "half_extents": [1, 0.75, 0.5]}
    placed = {
        "point": {},
        "segment": {"vertices": corners[2:]},
        "triangle": {"vertices": corners[1:]},
        "tetrahedron": {"vertices": corners},
        "convex_hull": {"vertices": corners},
        "sphere": {"radius": 0.5},
        "disk": {"radius": 0.75},
        **{name: {"radius": 0.5, "half_height": 0.75} for name in ("capsule", "cylinder", "cone")},
        "box": crate,
        "rectangle": {"half_extents": [1, 0.5]},
        "aabb": {"min": [-1, 0, 0.25], "max": [1, 0.5, 0.75]},
        "ellipsoid": {"radii": [1, 0.5, 0.25]},
        "minkowski_sum": {"a": crate, "b": {**ball, "position": [0, 0, 1]}},
        "compound": {"children": [crate, {**ball, "position": [0, 0, 1]}]},
        "mesh": {"vertices": corners, "triangles": FACES, "scale": [1, 2, 0.5], "solid": False},
        "height_field": {
            "heights": [[0, 1, 2], [1, 0.5, 1]],
            "spacing": [1, 0.5],
            "holes": [[0, 1]],
        },
        "point_cloud": {"file": "dots.ply", "radius": 0.25, "scale": 0.5, "drop_nan": True},
        "voxels": {"points": corners, "size": 0.5, "scale": 0.5},
    }
    bodies = [
        {"type": name, **keys, "position": [6 * place, 0, 0], "quaternion": [1, 2, 3, 4]}
        for place, (name, keys) in enumerate(placed.items())
    ]
    wedges = {"type": "mesh", "file": "wedges.obj", "scale": 0.5}
    bodies += [
        {"type": "line", "origin": [0, 0, 10], "direction": [1, 1, 0]},
        {"type": "ray", "origin": [0, 0, 12], "direction": [1, -1, 0]},
        {"type": "plane", "point": [0, 0, 14], "normal": [0, 0, -2]},
        {"type": "halfspace", "point": [0, 0, 16], "normal": [0, 0, -1]},
        {"name": "crate", **crate, "position": [0, 10, 0]},
        {"name": "pea", **ball, "position": [0.5, 10, 0]},
        {"name": "dent", **ball, "position": [-0.5, 10, 0.625]},
        {"name": "moon", **ball, "position": [1.5, 10, 0]},
        {"name": "foot", **ball, "position": [0, 10, -0.75]},
        {"name": "wedges", **wedges, "position": [0, 20, 0]},
    ]
    return {"version": 1, "bodies": bodies}
