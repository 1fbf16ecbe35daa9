"""Give an extension module a C++ run time of its own: own_runtime.py MODULE FOLDER

conda-forge's libraries need a later libstdc++ than manylinux_2_28 promises, and auditwheel never
puts that one into a wheel. So they are copied to FOLDER, where it gets another name.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from elftools.elf.elffile import ELFFile

RUNTIME = "libstdc++.so.6"
OWN_RUNTIME = "libabut-stdc++.so.6"
WEAK = 2


def weaken_unique_symbols(library: Path) -> None:
    """A process has one of each, and two run times that shared them would mix up their locales."""
    with library.open("r+b") as file:
        table = ELFFile(file).get_section_by_name(".dynsym")
        for index, symbol in enumerate(list(table.iter_symbols())):
            if symbol["st_info"]["bind"] == "STB_LOOS":  # which is STB_GNU_UNIQUE
                place = table["sh_offset"] + index * table["sh_entsize"] + 4
                (info,) = os.pread(file.fileno(), 1, place)
                os.pwrite(file.fileno(), bytes([WEAK << 4 | info & 15]), place)


def main() -> None:
    module, folder = map(Path, sys.argv[1:])
    folder.mkdir()
    conda = Path(os.environ["CONDA_PREFIX"])
    loaded = subprocess.check_output(
        ["ldd", module], text=True, env={**os.environ, "LD_LIBRARY_PATH": str(conda / "lib")}
    )
    for name, path in re.findall(r"(\S+) => (\S+)", loaded):
        if Path(path).is_relative_to(conda):
            shutil.copy(path, folder / name)
    runtime = (folder / RUNTIME).rename(folder / OWN_RUNTIME)
    weaken_unique_symbols(runtime)
    subprocess.check_call(["patchelf", "--set-soname", OWN_RUNTIME, runtime])
    for library in (module, *folder.iterdir()):
        subprocess.check_call(["patchelf", "--replace-needed", RUNTIME, OWN_RUNTIME, library])
        subprocess.check_call(["patchelf", "--set-rpath", folder, library])


if __name__ == "__main__":
    main()
