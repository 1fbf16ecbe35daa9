"""Makes one program of the C++ examples on some pages. Usage: extract.py OUTPUT PAGE...

The examples of a page share a scope. One that starts with a type stands outside any function.
"""

import re
import sys
from pathlib import Path


def main() -> None:
    includes, pages, calls = {"#include <abut/abut.hpp>"}, [], []
    for number, page in enumerate(sys.argv[2:]):
        outside, inside = [], []
        for block in re.findall(r"^```cpp\n(.*?)^```", Path(page).read_text(), re.M | re.S):
            includes.update(re.findall(r"^#include.*", block, re.M))
            code = re.sub(r"^#include.*", "", block, flags=re.M)
            declarations, _, statements = (
                code.rpartition("}\n\n") if code.startswith("struct") else ("", "", code)
            )
            outside.append(declarations and declarations + "}\n")
            inside.append(statements)
        pages.append(
            f"namespace page{number} {{\n{''.join(outside)}void run() {{\n{''.join(inside)}}}\n}}"
        )
        calls.append(f"page{number}::run();")
    Path(sys.argv[1]).write_text(
        "\n".join([*sorted(includes), *pages, "int main() {", *calls, "}\n"])
    )


if __name__ == "__main__":
    main()
