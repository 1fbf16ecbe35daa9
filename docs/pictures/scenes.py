"""Runs the guides and the examples, and pictures their pages. Usage: scenes.py BUILD_FOLDER"""

import contextlib
import io
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

import guides
import numpy as np
from PIL import Image

import abut

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv[1]).resolve()
BROWSER = ["chromium", "--headless", "--no-sandbox", "--hide-scrollbars"]
SOFTWARE_GL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
# Hides the list, and moves the camera to shares of its usual height and distance.
VIEW_ALONE = """<style>aside {{ display: none; }}</style><script>
window.dispatchEvent(new Event("resize"));
view.camera.position.z *= {height};
view.fly(new THREE.Vector3(0, 0, {rise} * report.size), {nearness} * report.size / 2, true);
</script>"""


def photograph(page, name, size, fragment=""):
    shot = page.with_suffix(".png")
    options = [f"--user-data-dir={page.parent}/profile", "--window-size={},{}".format(*size)]
    command = [*BROWSER, *SOFTWARE_GL, *options, f"--screenshot={shot}", page.as_uri() + fragment]
    subprocess.run(command, check=True, capture_output=True)
    picture = Image.open(shot).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2)
    picture.save(ROOT / f"docs/images/{name}.png", optimize=True)


def photograph_view(page, name, nearness=0.7, rise=0.0, size=(560, 400), height=1.0):
    page.write_text(
        page.read_text() + VIEW_ALONE.format(nearness=nearness, rise=rise, height=height)
    )
    photograph(page, name, size)


def picture_guides(work):
    guides.install(BUILD, work)
    for page in guides.GUIDES:
        (work / page.stem).mkdir()
        with contextlib.chdir(work / page.stem):
            list(guides.follow(page, work))
    wide = (720, 440)
    photograph_view(work / "guide-physics/physics.html", "guide-physics", 0.55, -0.03, wide)
    photograph_view(work / "guide-cloth/cloth.html", "guide-cloth", 0.8, 0, wide)
    photograph_view(work / "guide-robot/robot.html", "guide-robot", 0.8, 0, wide)
    photograph(work / "guide-assembly/pump.html", "report", (1100, 520), "#2")


def picture_examples(work):
    for name in ("settling", "character", "cloth"):
        command = [BUILD / f"examples/example_{name}", work / name]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    photograph_view(work / "settling/bodies on voxels.html", "voxels", 0.4)
    photograph_view(work / "settling/a chain.html", "chain", 1.0)
    photograph_view(work / "character/walk.html", "character", 0.65)
    photograph_view(work / "cloth/last.html", "cloth", 0.8)

    barrier = runpy.run_path(str(ROOT / "examples/barrier_cloth.py"))
    cloth = barrier["Cloth"]()
    for _ in range(50):
        cloth.advance()
    is_cloth = cloth.body.triangles[:, 0] < barrier["SIDE"] ** 2
    pieces = [abut.Mesh(cloth.x, cloth.body.triangles[rows]) for rows in (~is_cloth, is_cloth)]
    abut.show(pieces, contacts=False, path=work / "barrier.html")
    photograph_view(work / "barrier.html", "barrier-cloth", 0.15, -0.005)

    with contextlib.redirect_stdout(io.StringIO()):
        robot, world, path = runpy.run_path(str(ROOT / "examples/plan_path.py"))["main"]()
    stops = np.linspace(path[:-1], path[1:], 50, axis=1).reshape(-1, path.shape[1])
    abut.show(robot, world, q=stops[:: len(stops) // 4 - 1], path=work / "path.html")
    photograph_view(work / "path.html", "plan-path", 0.7, height=0.25)


with tempfile.TemporaryDirectory() as folder:
    picture_guides(Path(folder))
    picture_examples(Path(folder))
