"""Each guide prints what it shows, and writes its page."""

import sys
from pathlib import Path

import pytest
from conftest import ROOT

import abut

sys.path.insert(0, str(ROOT / "tests/manual"))
import guides  # noqa: E402

BUILD = Path(abut.__file__).parents[2]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    if not (BUILD / "cmake_install.cmake").exists():
        pytest.skip("the package is not that of a build folder")
    folder = tmp_path_factory.mktemp("home")
    guides.install(BUILD, folder)
    return folder


@pytest.mark.parametrize("page", guides.GUIDES, ids=lambda page: page.stem)
def test_a_guide_can_be_followed(page, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown, printed = zip(*guides.follow(page, home), strict=True)
    assert printed == shown
    assert len(list(tmp_path.glob("*.html"))) == 1
