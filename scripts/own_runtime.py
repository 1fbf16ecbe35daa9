"""Give an extension module a C++ run time of its own: own_runtime.py MODULE FOLDER

conda-forge's libraries need a later libstdc++ than manylinux_2_28 promises, and auditwheel never
puts that one into a wheel. So they are copied to FOLDER, where it and the versions of its
symbols get other names. The system's own can then be in the same process.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.hash import ELFHashTable

RUNTIME = "libstdc++.so.6"
OWN_RUNTIME = "libabut-stdc++.so.6"
OWN_VERSIONS = {b"GLIBCXX_": b"ABUTCXX_", b"CXXABI_": b"ABUTAB_"}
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


def rename_versions(library: Path) -> None:
    """Each is named in the table of strings, and by its hash where it is defined or needed."""

    def hashed(name: bytes) -> bytes:
        return ELFHashTable.elf_hash(name).to_bytes(4, "little")

    with library.open("r+b") as file:
        elf = ELFFile(file)
        strings = elf.get_section_by_name(".dynstr").data()
        names = {
            name: own + name.removeprefix(start)
            for start, own in OWN_VERSIONS.items()
            for name in re.findall(start + b"[^\0]*", strings)
        }
        hashes = {hashed(old): hashed(new) for old, new in names.items()}
        tables = {".dynstr": OWN_VERSIONS, ".gnu.version_d": hashes, ".gnu.version_r": hashes}
        for table, changes in tables.items():
            if (section := elf.get_section_by_name(table)) is not None:
                data = section.data()
                for old, new in changes.items():
                    data = data.replace(old, new)
                os.pwrite(file.fileno(), data, section["sh_offset"])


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
        rename_versions(library)
        subprocess.check_call(["patchelf", "--replace-needed", RUNTIME, OWN_RUNTIME, library])
        subprocess.check_call(["patchelf", "--set-rpath", folder, library])


if __name__ == "__main__":
    main()
