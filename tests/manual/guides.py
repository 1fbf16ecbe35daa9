"""Follows a guide as its reader would, in a folder of its own.

Everything after its section "Install" is run. A `text` block is what the blocks since the last one
must print.
"""

import contextlib
import io
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GUIDES = sorted(ROOT.glob("docs/guide-*.md"))
FILES = {"cpp": "main.cpp", "cmake": "CMakeLists.txt"}


def blocks_of(page):
    text = re.sub(r"^## Install\n.*?(?=^## )", "", page.read_text(), flags=re.M | re.S)
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.M | re.S)


def install(build, home):
    """Puts the library and the command of a build folder where the guides install them."""
    command = ["cmake", "--install", build, "--prefix", home / ".local"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def run_shell(script, home):
    path = f"{home / '.local/bin'}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "HOME": str(home), "PATH": path}
    done = subprocess.run(["bash", "-ec", script], env=environment, capture_output=True, text=True)
    sys.stderr.write(done.stderr)
    done.check_returncode()
    return done.stdout


def follow(page, home):
    """Yields each output that the page shows, beside what was printed. It works in the current
    folder, which must be empty."""
    Path("examples").symlink_to(ROOT / "examples")
    scope, printed = {}, io.StringIO()
    for language, code in blocks_of(page):
        if language == "text":
            yield code, printed.getvalue()
            printed = io.StringIO()
        elif language == "python":
            with contextlib.redirect_stdout(printed):
                exec(code, scope)
        elif language == "sh":
            printed.write(run_shell(code, home))
        else:
            with open(FILES[language], "a") as file:
                file.write(code)


def main():
    """Follows every guide, with the library and the package installed as they say."""
    for page in GUIDES:
        os.chdir(tempfile.mkdtemp())
        for shown, printed in follow(page, Path.home()):
            if printed != shown:
                sys.exit(f"{page.name} shows\n{shown}but this was printed:\n{printed}")
        print(f"{page.name} prints what it shows")


if __name__ == "__main__":
    main()
