"""The manual, against what it says of the product."""

import re
import shlex
import subprocess
import sys

import pytest
from conftest import ROOT

import abut

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = "".join(page.read_text().split("```")[::2])
    for name, anchor in re.findall(r"\]\(([^)#:]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def test_the_readme_lists_every_page():
    """The site's menu is made from its tables."""
    listed = re.findall(r"^\| \[.*?\]\((docs/[\w-]+\.md)\)", PAGES[0].read_text(), re.M)
    assert sorted(ROOT / name for name in listed) == PAGES[1:]


def test_the_readme_shows_what_the_demo_prints(tmp_path):
    command, shown = re.search(
        r"^\$ \S+ (.*?)\n(.*?)^```", PAGES[0].read_text(), re.M | re.S
    ).groups()
    assert command in (ROOT / "scripts/demo").read_text()
    words = shlex.split(command.replace("build/", f"{tmp_path}/"))
    done = subprocess.run(
        [sys.executable, "-m", "abut", *words], cwd=ROOT, capture_output=True, text=True
    )
    assert done.stdout == shown


def test_the_scene_in_the_manual_loads(tmp_path):
    scene = re.search(r"^```json\n(.*?)^```", (ROOT / "docs/files.md").read_text(), re.M | re.S)[1]
    (tmp_path / "scene.json").write_text(scene)
    corners = "vertex 0 0 0\nvertex 9 0 0\nvertex 0 9 0"
    (tmp_path / "mug.stl").write_text(
        f"solid\nfacet\nouter loop\n{corners}\nendloop\nendfacet\nendsolid"
    )
    assert [f.status for f in abut.check(abut.load_parts(tmp_path / "scene.json")).findings] == [
        "touching"
    ]
