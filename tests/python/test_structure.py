"""How the source is laid out: what includes and imports what, and which headers are installed."""

import ast
import graphlib
import os
import re
import subprocess
from collections import Counter
from pathlib import PurePosixPath

import pytest
from conftest import ROOT

ENTRY_HEADERS = ["abut/abut.hpp", "abut/cuda/cuda.hpp"]
MOST_FILES_IN_A_FOLDER = 32


def write_files(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def sources(folder):
    return [path for path in folder.rglob("*") if path.suffix in (".hpp", ".cpp", ".cu", ".cuh")]


def includes(path, root):
    """What a file includes. A quoted name that is beside it is given from `root`."""
    for mark, name in re.findall(r'^\s*#\s*include\s*([<"])(.*?)[>"]', path.read_text(), re.M):
        is_beside = mark == '"' and (path.parent / name).exists()
        yield os.path.relpath(path.parent / name, root) if is_beside else name


def layering_faults(root, row_of):
    for path in sorted(sources(root / "abut")):
        own = path.relative_to(root).parts[1]
        for name in includes(path, root) if own in row_of else ():
            library, _, rest = name.partition("/")
            other = rest.split("/")[0]
            is_allowed = other == own or row_of.get(other, row_of[own]) < row_of[own]
            if library == "abut" and not is_allowed:
                yield str(path.relative_to(root)), name
            if library in ("hwy", "tbb", "oneapi") and own != "runtime":
                yield str(path.relative_to(root)), name


def test_a_folder_includes_only_from_rows_above_its_own():
    rows = re.findall(r"^\| (`\w+/`.*?) \|", (ROOT / "docs/architecture.md").read_text(), re.M)
    row_of = {name: i for i, row in enumerate(rows) for name in re.findall(r"\w+", row)}
    assert row_of.keys() == {path.name for path in (ROOT / "src/abut").iterdir() if path.is_dir()}
    assert list(layering_faults(ROOT / "src", row_of)) == []


def test_layering_faults_are_found_at_any_depth(tmp_path):
    write_files(
        tmp_path,
        {
            "abut/high/top.hpp": "#include <abut/low/a/b/upward.hpp>",
            "abut/low/a/b/upward.hpp": "#include <abut/high/top.hpp>",
            "abut/low/a/quoted.cpp": '#include "../../high/top.hpp"',
            "abut/low/a/simd.cu": "#  include <hwy/highway.h>",
        },
    )
    assert list(layering_faults(tmp_path, {"low": 0, "high": 1})) == [
        ("abut/low/a/b/upward.hpp", "abut/high/top.hpp"),
        ("abut/low/a/quoted.cpp", "abut/high/top.hpp"),
        ("abut/low/a/simd.cu", "hwy/highway.h"),
    ]


def reached_from(headers):
    """Under any macros, so the headers that only device code includes are among them."""
    pending, seen = list(headers), set()
    while pending:
        name = pending.pop()
        if name.startswith("abut/") and name not in seen:
            pending += includes(ROOT / "src" / name, ROOT / "src")
        seen.add(name)
    return seen


def test_public_headers_include_no_dependency():
    others = {name for name in reached_from(ENTRY_HEADERS) if not name.startswith("abut/")}
    # That one is the compiler's own, and only MSVC includes it.
    assert {name for name in others if not name.isidentifier()} == {"xmmintrin.h"}


@pytest.mark.parametrize("folder", ["src/abut/io", "src/abut/cuda", "capi", "cli", "python"])
def test_only_the_core_reaches_its_own_dependencies(folder):
    """Other targets find their headers only where the system has them, and not once fetched."""
    direct = {name for path in sources(ROOT / folder) for name in includes(path, ROOT / "src")}
    libraries = {name.partition("/")[0] for name in reached_from(direct - {"abut/abut.h"})}
    assert "abut" in libraries
    assert libraries.isdisjoint({"hwy", "tbb", "oneapi", "libqhull_r"})


def test_the_installed_headers_are_those_that_the_entry_headers_reach():
    listing = "cmake/installed_headers.txt"
    listed = set(re.findall(r"^abut/.*", (ROOT / listing).read_text(), re.M))
    reached = {name for name in reached_from(ENTRY_HEADERS) if name.startswith("abut/")}
    changes = [
        f"{advice} {listing}:\n" + "\n".join(sorted(names))
        for advice, names in (("Add to", reached - listed), ("Remove from", listed - reached))
        if names
    ]
    if changes:
        pytest.fail("\n".join(changes), pytrace=False)


def test_the_project_includes_no_forwarding_header():
    """Those are for users. Here one would hide an include that was left behind by a move."""
    folders = ("src", "capi", "cli", "python", "bench", "examples", "tests")
    tops = ("src", "capi")
    gone = {
        (str(path.relative_to(ROOT)), name)
        for folder in folders
        for path in sources(ROOT / folder)
        for name in includes(path, ROOT / "src")
        if name.startswith("abut/") and not any((ROOT / top / name).exists() for top in tops)
    }
    assert {(path, name) for path, name in gone if not path.startswith("tests/release/")} == set()


def test_no_folder_is_crowded():
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    counts = Counter(str(PurePosixPath(name).parent) for name in tracked.split("\0") if name)
    assert counts["cmake"] > 0
    assert {name: count for name, count in counts.items() if count > MOST_FILES_IN_A_FOLDER} == {}


KIND_TEST = re.compile(
    r"is_convex\(\)|kind\(\) *[<>=!]|dynamic_cast|(holds_alternative|get_if)<.*\bshape\)"
    r"|deformable_of\(.*nullptr|= \W?mesh_of\(|get_if<(Mesh|TetMesh|Compound|Deformable)>"
)


def test_few_lines_test_the_kind_of_a_shape():
    """The compiler cannot find these when a kind is added, as it does the cases of a `visit`."""
    found = [
        f"{path.relative_to(ROOT)}: {line.strip()}"
        for folder in ("src", "cli", "python")
        for path in sources(ROOT / folder)
        for line in path.read_text().splitlines()
        if KIND_TEST.search(line)
    ]
    assert 0 < len(found) <= 25, "\n".join(found)


def import_graph(package):
    """For each module, the modules of the package that it imports anywhere in its text."""
    paths = {}
    for path in [*package.rglob("*.pyi"), *package.rglob("*.py")]:
        parts = path.relative_to(package.parent).with_suffix("").parts
        paths[".".join(parts).removesuffix(".__init__")] = path
    graph = {module: set() for module in paths}
    for module, path in paths.items():
        own_package = path.parent.relative_to(package.parent).parts
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                graph[module] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                start = own_package[: len(own_package) + 1 - node.level] if node.level else ()
                origin = ".".join([*start, *filter(None, [node.module])])
                named = (f"{origin}.{alias.name}" for alias in node.names)
                graph[module] |= {name if name in paths else origin for name in named}
    return {module: imported & paths.keys() for module, imported in graph.items()}


def import_cycle(package):
    try:
        graphlib.TopologicalSorter(import_graph(package)).prepare()
    except graphlib.CycleError as error:
        return set(error.args[1])
    return set()


def test_the_python_modules_have_no_import_cycle():
    assert "abut.results" in import_graph(ROOT / "python/abut")["abut._dask"]
    assert import_cycle(ROOT / "python/abut") == set()


@pytest.mark.parametrize("line", ["from .a import x", "from . import a", "import pack.a"])
def test_an_import_cycle_through_a_function_is_found(tmp_path, line):
    write_files(tmp_path, {"pack/a.py": "from .b import f", "pack/b.py": f"def f():\n    {line}"})
    assert import_cycle(tmp_path / "pack") == {"pack.a", "pack.b"}


def test_paths_become_text_only_as_utf8():
    """On Windows, MSVC's `path.string()` takes the local code page. Wine cannot show that."""
    assert [
        str(path.relative_to(ROOT))
        for folder in ("src", "capi", "cli", "python")
        for path in sources(ROOT / folder)
        if re.search(r"\.(generic_)?string\(\)", path.read_text())
    ] == []
