import ast
import doctest
import inspect
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT

import abut

PUBLIC = {name: value for name, value in vars(abut).items() if name[0] != "_" and callable(value)}


def documented():
    yield "abut", abut.__doc__
    for name, value in PUBLIC.items():
        yield name, value.__doc__
        if inspect.isclass(value):
            members = (member for member in vars(value).items() if callable(member[1]))
            yield from ((f"{name}.{key}", f.__doc__) for key, f in members if key[0] != "_")


@pytest.mark.parametrize(("name", "text"), list(documented()), ids=lambda value: str(value)[:24])
def test_docstrings_exist_and_their_examples_hold(name, text):
    assert re.sub(r"^\w+\(.*", "", text or "").strip()
    example = doctest.DocTestParser().get_doctest(text, {"abut": abut, "np": np}, name, None, 0)
    assert doctest.DocTestRunner().run(example).failed == 0


PAGES = [
    page
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    if "```python" in page.read_text() and not page.name.startswith("guide-")  # see test_guides.py
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manual_runs(page, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("examples").symlink_to(ROOT / "examples")
    scope = {}
    for block in re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S):
        exec(block, scope)
    assert scope["abut"] is abut


def parameters(function):
    """The parameters of a definition, with a star before those that need their name."""
    return [a.arg for a in function.args.args] + [f"*{a.arg}" for a in function.args.kwonlyargs]


def assert_matches(definitions, owner):
    named = {}
    for node in definitions:
        name = node.target.id if isinstance(node, ast.AnnAssign) else getattr(node, "name", "_")
        if name[0] != "_" or name == "__init__":
            named[name] = node
    assert named.keys() - {"__init__"} == {name for name in vars(owner) if name[0] != "_"}
    for name, node in named.items():
        actual = getattr(owner, name)
        if isinstance(node, ast.ClassDef):
            assert_matches(node.body, actual)
        elif isinstance(node, ast.FunctionDef):
            signature = re.sub(r"= \\=?\d+", "= 0", actual.__nb_signature__[0][0])
            assert parameters(node) == parameters(ast.parse(signature + ": ...").body[0]), name


def test_the_stub_matches_the_module():
    stub = Path(abut.__file__).with_name("_core.pyi")
    assert_matches(ast.parse(stub.read_text()).body, abut._core)


def test_reprs(ball):
    assert repr(abut.Sphere(1, (0, 0, 2))) == "Sphere(radius=1.0, center=[0.0, 0.0, 2.0])"
    assert repr(ball) == "Mesh(vertices=<642×3>, triangles=<1280×3>)"
    assert repr(abut.Compound([ball] * 9)) == "Compound(children=<9 shapes>)"


def test_the_command(pump_path):
    def run(*words):
        return subprocess.run(
            [sys.executable, "-m", "abut", *words], capture_output=True, text=True
        )

    assert run("--version").stdout.split()[1] == abut.__version__
    assert f'version = "{abut.__version__}"' in (ROOT / "pyproject.toml").read_text()
    done = run("check", pump_path)
    assert done.returncode == 1
    assert "penetrating" in done.stdout
