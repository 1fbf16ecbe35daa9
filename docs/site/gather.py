"""Gathers Sphinx's input in a folder, laid out as the checkout is. Usage: gather.py FOLDER"""

import re
import shutil
import sys
from pathlib import Path

import native_reference
import python_reference

ROOT = Path(__file__).resolve().parents[2]
LANGUAGES = {".cpp": "cpp", ".hpp": "cpp", ".cu": "cuda", ".h": "c", ".py": "python"}


def toctree(caption, pages):
    return "\n".join(["\n```{toctree}", ":hidden:", f":caption: {caption}", *pages, "```\n"])


def write_linked_files(page, folder):
    """A file of the checkout that a page links to becomes a page that shows it."""
    prose = "".join(page.read_text().split("```")[::2])
    for name in re.findall(r"\]\(([^)#:]+)\)", prose):
        path = (page.parent / name).resolve()
        if path.suffix in (".md", ".png", ".svg"):
            continue
        relative = path.relative_to(ROOT)
        listing = folder / f"{relative}.md"
        listing.parent.mkdir(parents=True, exist_ok=True)
        code = f"````{LANGUAGES.get(path.suffix, 'text')}\n{path.read_text()}````"
        listing.write_text(f"---\norphan: true\nnosearch: true\n---\n# {relative}\n\n{code}\n")


def main():
    folder = Path(sys.argv[1]).resolve()
    shutil.copytree(ROOT / "docs/images", folder / "docs/images")
    for page in ROOT.glob("docs/*.md"):
        shutil.copy(page, folder / "docs")
        write_linked_files(page, folder)
    write_linked_files(ROOT / "README.md", folder)

    (folder / "reference").mkdir()
    python_reference.write(folder / "reference")
    native_reference.write(folder / "reference", folder / "doxygen")

    # The README's tables of pages are the site's menu.
    readme = (ROOT / "README.md").read_text()
    tables = re.findall(r"^\| (\w+) \|.*\n.*\n((?:\| \[.*\n)+)", readme, re.M)
    menu = [
        toctree(title, re.findall(r"^\| \[.*?\]\((.*?)\)", rows, re.M)) for title, rows in tables
    ]
    menu.append(toctree("Reference", ["reference/python", "reference/cpp", "reference/c"]))
    (folder / "index.md").write_text(readme + "".join(menu))


if __name__ == "__main__":
    main()
