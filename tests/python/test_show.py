"""What `abut.show` puts on its page. test_page.py opens one in a browser."""

import base64
import html
import json
import pickle
import re

import numpy as np
import pytest
from conftest import ROOT

import abut

CRATE = abut.Box((1, 1, 1))


def data_of(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page.html)[1])


def rows_of(page):
    return [finding["cells"] for finding in data_of(page)["findings"]]


def points_in(text):
    return np.frombuffer(base64.b64decode(text), "<f4").reshape(-1, 3)


@pytest.fixture(scope="module")
def arm():
    return abut.load_robot(ROOT / "examples/arm/arm.urdf", ROOT / "examples/arm/arm.srdf")


def test_shapes_are_named_and_their_contacts_listed():
    balls = abut.Sphere(0.5).at(abut.pose([[0, 0, 1.25], [1.5, 0, 0], [0, -1.75, 0], [9, 0, 0]]))
    page = abut.show({"crate": CRATE, "ball": balls}, margin=0.3)
    assert rows_of(page) == [
        ["penetrating", "crate", "ball [0]", -0.25, 1],
        ["touching", "crate", "ball [1]", 0, 1],
        ["close", "crate", "ball [2]", 0.25, 1],
    ]
    assert (len(data_of(page)["parts"]), len(data_of(page)["geometries"])) == (5, 2)
    named = abut.show([abut.Part("lid", CRATE), [balls.shape]], None, contacts=False)
    assert (len(data_of(named)["parts"]), rows_of(named)) == (2, [])


def test_a_world_shows_the_contacts_of_its_next_update(random_poses):
    world = abut.World(0.05, max_contacts=4, reduce=True)
    world.add(abut.HalfSpace(point=(0, 0, -2)), is_static=True)
    ids = world.add(CRATE, random_poses(40, reach=3), layer=np.arange(40) % 3 + 1, mask=1)
    world.exclude(*world.colliding_pairs()[-1])
    before = pickle.dumps(world)
    rows = rows_of(abut.show(world, names={id: f"body {id}" for id in world.ids()}))
    assert pickle.dumps(world) == before

    world.update()
    found = world.contacts()
    wanted = {
        frozenset([f"body {a}", f"body {b}"]): (count, pytest.approx(depths[:count].min()))
        for a, b, count, depths in zip(
            found.a, found.b, found.count, found.penetrations, strict=True
        )
    }
    assert len(wanted) > len(ids) / 2
    assert {frozenset(row[1:3]): (row[4], row[3]) for row in rows} == wanted


def test_a_ghost_contact_at_a_seam_is_not_drawn():
    world = abut.World(0.3, reduce=True)
    for x in (-1, 1):
        world.add(CRATE, abut.pose((x, 0, -1)), is_static=True)
    world.add(abut.Sphere(0.5), abut.pose((-0.25, 0, 0.375)))
    assert rows_of(abut.show(world)) == [["penetrating", "body 0", "body 2", -0.125, 1]]
    world.update()
    assert world.contacts().count.tolist() == [1, 0]


def test_a_pair_with_no_manifold_is_marked():
    rows = rows_of(abut.show(abut.Plane(), abut.HalfSpace(normal=(1, 0, 0)), abut.Line()))
    assert [row[0] for row in rows] == ["touching"] * 3


def test_a_robot_shows_the_collisions_that_it_reports(arm, rng):
    world = abut.World()
    world.add(abut.Box((0.25, 0.4, 0.1), center=(0.55, 0, 0.1)))
    q = rng.uniform(-3, 3, (60, 6))
    rows = rows_of(abut.show(arm, world, q=q))
    shown = {int(re.search(r"\[(\d+)\]", row[1])[1]) for row in rows}
    assert shown == set(np.flatnonzero(arm.any_collision(q, world).hit))
    assert {row[2] == "body 0" for row in rows} == {True, False}
    gaps = arm.distances(q[0], world)
    listed = [row[1] for row in rows_of(abut.show(arm, contacts=gaps))]
    assert listed == sorted(d for d in [*gaps.world.distance, *gaps.self.distance] if d < np.inf)
    assert data_of(abut.show(arm))["names"] == arm.link_names


def test_every_kind_of_shape_is_drawn_and_met(ball):
    cloth = abut.Deformable(ball.vertices, ball.triangles)
    field = abut.HeightField(np.zeros((3, 3)))
    dots = ball.vertices[::20]
    kinds = [abut.Point(), abut.Line(), abut.Plane(), ball, cloth.at(abut.pose([0.1, 0, 0])), field]
    for shape in [*kinds, abut.PointCloud(dots), abut.Voxels(dots, 0.5), abut.Compound([ball])]:
        data = data_of(abut.show(shape, CRATE))
        assert len(data["findings"]) == 1, shape
        assert data["geometries"][0]["indices"] or data["geometries"][0]["dots"], shape
    assert data_of(abut.show())["parts"] == []


def test_a_thick_deformable_is_drawn_as_its_elements():
    x = np.vstack([np.eye(3), 2 * np.eye(3)])
    body = abut.Deformable(x, [[0, 1, 2]], edges=[[3, 4]], particles=[5], thickness=0.1)
    (drawn,) = data_of(abut.show(body))["geometries"]
    assert [len(points_in(drawn[name])) for name in ("indices", "dots")] == [1 + 6, 1]


def test_given_results_are_drawn_where_they_are():
    lids = CRATE.at(abut.pose([[0, 0, 1.5], [0, 0, 5]]))
    page = abut.show(CRATE, contacts=[abut.contact(CRATE, lids), abut.distance(CRATE, lids)])
    assert rows_of(page) == [["penetrating", -0.5, 4], ["penetrating", -0.5, 1], ["apart", 3, 1]]
    assert np.allclose(points_in(data_of(page)["findings"][0]["dots"])[:, 2], 0.5)
    body = abut.Deformable([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], [[0, 1, 2]], particles=[3])
    assert rows_of(abut.show(body, contacts=body.proximities(2))) == [["apart", 1, 1]]


def test_the_page_is_saved_and_embedded_with_names_as_text(tmp_path):
    name = '"></iframe></script><b>齿轮'
    page = abut.show({name: CRATE}, title=name, path=tmp_path / "页.html")
    assert (tmp_path / "页.html").read_text("utf-8") == page.html
    assert data_of(page)["names"] == [data_of(page)["title"]] == [name]
    framed = re.fullmatch(r'<iframe [^<>]* srcdoc="([^"<>]*)"></iframe>', page._repr_html_())
    assert html.unescape(framed[1]) == page.html
    with pytest.raises(OSError, match="missing"):
        page.save(tmp_path / "missing/page.html")


def test_bad_arguments_are_named(arm):
    bad = abut.Distance(0.0, np.zeros(3), np.full(3, np.nan), np.ones(3), 0, -1, -1, -1, -1)
    for error, words, things, options in [
        (TypeError, "as q=", [arm, np.zeros(6)], {}),
        (TypeError, "as q=", [arm, [0, 0, 0, 0, 0, 0]], {}),
        (TypeError, "as contacts=", [CRATE, abut.contact(CRATE, CRATE)], {}),
        (TypeError, "not RayHit", [CRATE], {"contacts": abut.raycast(CRATE, abut.Ray())}),
        (TypeError, "load_mesh", ["pump.obj"], {}),
        (ValueError, "end in .html", [CRATE], {"path": "pump.obj"}),
        (TypeError, "shape", [object()], {}),
        (TypeError, "--html", [abut.check([CRATE])], {}),
        (ValueError, r"\(\.\.\., 6\)", [arm], {"q": np.zeros((2, 3))}),
        (ValueError, "no robot", [CRATE], {"q": [0]}),
        (ValueError, "one World", [abut.World(), abut.World()], {}),
        (ValueError, "margin", [CRATE], {"margin": -1}),
        (ValueError, "contacts", [CRATE], {"contacts": bad}),
    ]:
        with pytest.raises(error, match=words):
            abut.show(*things, **options)
