"""Opens the pages of the command and of `show` in headless Chromium."""

import html
import json
import re
import shutil
import subprocess
import sys

import pytest

import abut

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(BROWSER is None, reason="Chromium is not installed")

HOSTILE = "</script><img src=x onerror=document.body.remove()> 齿轮"
# Runs after the page's own script. `red` counts the pixels that have the colour of a mark.
PROBE = """<script>
const texts = (k) => [...byId("rows").children].map((row) => row.children[k].textContent);
const red = () => {
  view.draw();
  const gl = view.renderer.getContext();
  const [width, height] = [gl.drawingBufferWidth, gl.drawingBufferHeight];
  const pixels = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels.filter((value, i) => i % 4 === 0 && value > 180 && pixels[i + 1] < 60).length;
};
const seen = {};
STEPS
add(document.body, "pre", JSON.stringify(seen));
</script>"""


def look(tmp_path, arguments, steps, fragment=""):
    page = tmp_path / "report.html"
    done = subprocess.run(
        [sys.executable, "-m", "abut", *arguments, "--html", page], capture_output=True
    )
    assert done.returncode == 1
    return look_at(page, steps, fragment)


def look_at(page, steps, fragment=""):
    text = page.read_text()
    assert not re.search(r"<(script|link|img)[^>]* (src|href)=", text)
    page.write_text(text + PROBE.replace("STEPS", steps))
    options = [
        "--headless",
        "--no-sandbox",
        "--use-angle=swiftshader",
        "--enable-unsafe-swiftshader",
    ]
    command = [
        BROWSER,
        *options,
        f"--user-data-dir={page.parent}/profile",
        "--dump-dom",
        page.as_uri() + fragment,
    ]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    return json.loads(html.unescape(re.search(r"<pre>(\{.*\})</pre>", shown)[1]))


def test_a_check_is_sorted_filtered_and_isolated(tmp_path, pump_path):
    model = tmp_path / "pump.obj"
    model.write_text(pump_path.read_text().replace("o pipe", f"o {HOSTILE}"))
    steps = """
        seen.names = texts(2);
        seen.visible = view.parts.filter((p) => p.visible && p.material.transparent).length;
        seen.red = red();
        byId("columns").children[0].click();
        seen.sorted = texts(0);
        byId("search").value = "NUT";
        byId("search").oninput();
        seen.filtered = texts(0);
        byId("whole").click();
        seen.whole = view.parts.filter((part) => part.visible).length;
    """
    seen = look(tmp_path, ["check", model, "--clearance", "0.5"], steps, "#2")
    assert HOSTILE in seen["names"]
    assert (seen["visible"], seen["whole"], seen["filtered"]) == (2, 5, ["inside"])
    assert seen["sorted"] == ["close", "inside", "penetrating"]
    assert seen["red"] > 100


def test_a_check_opens_on_markers_and_can_be_grouped(tmp_path):
    places = {"wall " * 40: 0, "duct": 1.5, "slab": -2, "pipe": 3}
    bodies = [
        {"name": name, "type": "box", "half_extents": [1, 1, 1], "position": [x, 0, 0]}
        for name, x in places.items()
    ]
    (tmp_path / "a.json").write_text(json.dumps({"bodies": bodies}))
    steps = """
        seen.opening = texts(0);
        seen.heights = new Set([...byId("rows").children].map((row) => row.offsetHeight)).size;
        seen.translucent = view.parts.every((part) => part.visible && part.material.opacity < 0.5);
        seen.markers = [view.marked.length, red() > 100];
        byId("grouped").click();
        byId("rows").children[0].click();
        seen.grouped = texts(0);
        seen.first = texts(1)[0];
        const [x, y] = view.placeOnScreen(report.findings[1].at);
        const box = view.renderer.domElement.getBoundingClientRect();
        const click = new MouseEvent("click", { clientX: box.x + x, clientY: box.y + y });
        view.renderer.domElement.dispatchEvent(click);
        seen.picked = report.findings.indexOf(selected);
        byId("grouped").click();
        Object.assign(byId("status"), { value: "" }).onchange();
        seen.all = texts(0);
    """
    assert look(tmp_path, ["check", tmp_path / "a.json"], steps) == {
        "opening": ["penetrating"] * 2,
        "heights": 1,
        "translucent": True,
        "markers": [2, True],
        "grouped": ["2", "penetrating", "penetrating", "1", "1"],
        "first": "duct",
        "picked": 1,
        "all": ["penetrating", "penetrating", "touching"],
    }


def test_terrain_and_sensor_data_are_drawn(tmp_path):
    bodies = [
        {"type": "height_field", "heights": [[0, 0], [0, 0]], "spacing": 4},
        {"type": "point_cloud", "points": [[1, 1, 0], [1, 2, 1], [2, 1, 1]], "radius": 0.1},
        {"type": "voxels", "points": [[3, 3, 2], [3, 3, 3]], "size": 1},
    ]
    (tmp_path / "a.json").write_text(json.dumps({"bodies": bodies}))
    steps = """
        seen.triangles = view.parts.map((part) => part.geometry.index.count / 3);
        const [cloud] = view.parts[1].children;
        seen.dots = cloud.geometry.attributes.position.count;
        seen.chosen = cloud.material.color.getHex() === COLORS.b && red() > 20;
    """
    seen = look(tmp_path, ["check", tmp_path / "a.json"], steps, "#1")
    assert seen == {"triangles": [10, 0, 20], "dots": 3, "chosen": True}


def test_self_draws_its_curves(tmp_path, pump_path):
    assert look(tmp_path, ["self", pump_path], "seen.red = red();")["red"] > 20


def test_a_sweep_has_a_slider(tmp_path):
    for number, z in enumerate((5, 1, -1)):
        corners = f"v 0 0 0\nv 4 0 0\nv 0 4 0\nv 1 1 {z}\nv 1 2 9\nv 2 1 9\n"
        (tmp_path / f"{number}.obj").write_text(corners + "f 1 2 3\nf 4 5 6\n")
    steps = """
        seen.red = [0, 1].map((value) => {
          Object.assign(byId("frame"), { value }).dispatchEvent(new Event("input"));
          return red() > 0;
        });
        seen.name = byId("frame-name").textContent;
    """
    seen = look(tmp_path, ["sweep", *sorted(tmp_path.glob("*.obj"))], steps)
    assert seen["red"] == [False, True]
    assert seen["name"].endswith("1.obj")


def test_a_scene_shows_its_contacts_and_isolates_a_pair(tmp_path):
    world = abut.World()
    world.add(abut.HalfSpace(), is_static=True)
    crates = abut.Box((1, 1, 1)).at(abut.pose([[0, 0, 0.9], [3, 0, 0.9]]))
    abut.show(world, {HOSTILE: crates}, path=tmp_path / "scene.html")
    steps = """
        const translucent = () =>
          view.parts.filter((p) => p.visible && p.material.transparent).length;
        seen.names = texts(2);
        seen.red = [red()];
        seen.translucent = [translucent()];
        byId("translucent").click();
        seen.translucent.push(translucent());
        byId("search").value = "[1]";
        byId("search").oninput();
        seen.red.push(red());
        byId("rows").children[0].click();
        seen.translucent.push(translucent());
    """
    seen = look_at(tmp_path / "scene.html", steps)
    assert seen["names"] == [f"{HOSTILE} [0]", f"{HOSTILE} [1]"]
    assert seen["translucent"] == [0, 3, 2]
    assert seen["red"][0] > 1.5 * seen["red"][1] > 100
