"""The reference of the C++ and C headers. Doxygen reads them, and Breathe lays them out."""

import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
# The folders of src/abut on each page.
TOPICS = {
    "Queries": ["query", "narrow"],
    "Shapes": ["shapes", "mesh", "fields"],
    "Worlds": ["world", "broad"],
    "Deformables": ["deform"],
    "Robots": ["robot"],
    "Files and checks": ["io", "clash"],
    "Trees": ["bvh"],
    "Vectors and poses": ["math"],
    "Errors, threads and limits": ["runtime"],
    "CUDA": ["cuda"],
}
# These headers open their pages.
FIRST = ("verbs", "world", "robot", "searches", "load")
SETTINGS = """
INPUT = input
STRIP_FROM_PATH = input
EXTRACT_ALL = YES
EXTRACT_STATIC = YES
EXCLUDE_SYMBOLS = abut::detail abut::cuda::detail std ABUT_API ABUT_ABUT_H
AUTOLINK_SUPPORT = NO
SORT_MEMBER_DOCS = NO
TYPEDEF_HIDES_STRUCT = YES
MACRO_EXPANSION = YES
EXPAND_ONLY_PREDEF = YES
GENERATE_HTML = NO
GENERATE_LATEX = NO
GENERATE_XML = YES
XML_PROGRAMLISTING = NO
QUIET = YES
"""
# These only tell the compiler where and how to build a function.
BLANK_MACROS = re.compile(r"\b(ABUT_(API|INLINE|OUTLINE|ALWAYS_INLINE|HOST_DEVICE|CALLS_HOST))\b ?")


def run_doxygen(folder, texts):
    (folder / "input").mkdir(parents=True)
    for name, text in texts.items():
        (folder / "input" / name).write_text(BLANK_MACROS.sub("", text))
    subprocess.run(["doxygen", "-"], input=SETTINGS, text=True, cwd=folder, check=True)
    for path in folder.glob("xml/*.xml"):  # Breathe would list the private members of a file too
        tree = ElementTree.parse(path)
        for parent in tree.iterfind(".//compounddef"):
            for section in parent.findall("sectiondef"):
                for member in section.findall("memberdef[@prot='private']"):
                    section.remove(member)
                if section.find("memberdef") is None:
                    parent.remove(section)
        tree.write(path, "utf-8")


def public_part(header):
    """The header with no namespace `detail`, and its notes that belong to no one declaration."""
    inside = r"(?:[^\n{}]*\n)+\}|.*?^\}  // namespace [\w:]*detail"
    text = re.sub(rf"^namespace [\w:]*detail \{{\n(?:{inside})\n", "", header, flags=re.M | re.S)
    text = "".join(text.rpartition("}  // namespace abut")[:2])  # what follows is for `std`
    text = re.sub(r"ABUT_CHECKED_DEFAULT\([^)]*\)", "{}", text)
    text = re.sub(r"detail::kInfinity<\w+>", "INFINITY", text)
    text = text.replace("/// For the library's own use.", "/// \\private")
    notes = re.findall(r"(?:\A|(?<=\n\n))((?://(?: .*)?\n)+)(?=\n|#pragma once)", text)
    return text, "\n".join(re.sub(r"^// ?", "", note, flags=re.M) for note in notes)


def directive(name, project, kind="file"):
    return f"```{{eval-rst}}\n.. doxygen{kind}:: {name}\n   :project: {project}\n```\n"


def write_cpp(folder, work):
    listed = (ROOT / "cmake/installed_headers.txt").read_text().splitlines()
    names = [name for name in listed if name.endswith(".hpp")]
    names.sort(key=lambda name: Path(name).stem not in FIRST)
    parts = {name: public_part((ROOT / "src" / name).read_text()) for name in names}
    files = {
        name: name.replace("/", "-") for name in names
    }  # Breathe finds a file by its name alone
    run_doxygen(work, {files[name]: text for name, (text, _) in parts.items()})
    declaring = {
        node.find("location").get("file")
        for path in work.glob("xml/*abut*.xml")
        for node in ElementTree.parse(path).iter()
        if node.tag == "memberdef" or node.get("kind") in ("class", "struct", "concept")
    }
    pages = []
    for title, folders in TOPICS.items():
        text = f"# C++: {title}\n"
        for name in (
            n for f in folders for n in names if n.split("/")[1] == f and files[n] in declaring
        ):
            text += f"\n## {name}\n\n{parts[name][1]}\n{directive(files[name], 'cpp')}"
            for concept in re.findall(r"^concept (\w+)", parts[name][0], re.M):
                text += directive(f"abut::{concept}", "cpp", "concept")
        pages.append(f"cpp-{folders[0]}")
        (folder / f"{pages[-1]}.md").write_text(text)
    (folder / "cpp.md").write_text(
        "# C++ reference\n\n"
        "Include `abut/abut.hpp`, or `abut/cuda/cuda.hpp` for the GPU. These pages list the names "
        "by the header that declares them. Whatever is in `abut::detail` may change. Where a "
        "template parameter has a constraint from there, pass any fitting shape or array."
        "\n\n" + "\n".join(["```{toctree}", ":titlesonly:", *pages, "```\n"])
    )


def comment_text(comment):
    return re.sub(r"^ \* ?", "", comment, flags=re.M).strip()


def write_c(folder, work):
    """A comment that stands alone opens a section, and its first sentence is the title."""
    header = (ROOT / "capi/abut/abut.h").read_text()
    opening = re.match(r"/\*(.*?)\*/", header, re.S)[1]
    body = header.partition('extern "C" {\n#endif\n')[2].partition("#ifdef __cplusplus")[0]
    _, *pieces = re.split(r"\n\n/\*((?:(?!\*/).)*)\*/(?=\n\n)", "\n" + body, flags=re.S)
    page, texts = f"# C reference\n\n{comment_text(opening)}\n", {}
    for comment, code in zip(pieces[::2], pieces[1::2], strict=True):
        title, *notes = re.split(r"\.\s+", comment_text(comment), maxsplit=1)
        name = f"section{len(texts)}.h"
        texts[name] = re.sub(
            r"(?<=\S)( +)/\*", r"\1/**<", re.sub(r"^( *)/\* ", r"\1/** ", code, flags=re.M)
        )
        page += f"\n## {title}\n\n{''.join(notes)}\n\n{directive(name, 'c')}"
    run_doxygen(work, texts)
    (folder / "c.md").write_text(page)


def write(folder, work):
    write_cpp(folder, work / "cpp")
    write_c(folder, work / "c")
