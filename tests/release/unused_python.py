#!/usr/bin/env python3
"""Lists what the Python program leaves out of the package on PYTHONPATH: unused_python.py

It runs the program, and watches which functions it calls, which arguments it passes by name, and
which attributes it reads. The exit status is 1 if anything is left out.
"""

import dataclasses
import sys
from pathlib import Path

import pytest
from stored.contents import NOT_STORED, attributes, callables, public_classes, signatures

import abut

unused = set()


class WatchedClass:
    """Stands for a compiled class, whose constructor cannot be replaced."""

    def __init__(self, cls, note):
        self._cls, self._note = cls, note

    def __call__(self, *arguments, **named):
        self._note(named)
        return self._cls(*arguments, **named)

    def __getattr__(self, name):
        return getattr(self._cls, name)


def watch_calls(owner, key, label):
    function = getattr(owner, key)
    texts = [text for overload in signatures(function) for text in overload if text[0] != "/"]
    names = {text.lstrip("*").partition("=")[0] for text in texts}
    names -= set() if owner is abut else {"self"}
    unused.update({label}, (f"{label}({name}=)" for name in names))

    def note(named):
        unused.difference_update({label}, (f"{label}({name}=)" for name in named))

    def watched(*arguments, **named):
        note(named)
        return function(*arguments, **named)

    if key == "__init__":
        setattr(abut, owner.__name__, WatchedClass(owner, note))
        return
    is_static = owner is not abut and not signatures(function)[0][0].endswith("self")
    setattr(owner, key, staticmethod(watched) if is_static else watched)


def watch_reads(cls):
    names = {*attributes(cls), *(name for name in NOT_STORED if hasattr(cls, name))}
    inherited = {name for base in cls.__bases__ for name in attributes(base)}
    unused.update(f"{cls.__name__}.{name}" for name in names - inherited)

    def watched(self, name):
        if "tests/release/python" in sys._getframe(1).f_code.co_filename:
            unused.difference_update(f"{base.__name__}.{name}" for base in type(self).__mro__)
        return object.__getattribute__(self, name)

    cls.__getattribute__ = watched


def main():
    classes = public_classes()
    for label, _ in list(callables()):
        if label.startswith("cuda."):  # it needs a GPU
            continue
        owner_name, _, key = label.rpartition(".")
        owner = classes.get(owner_name, abut)
        # Results are made by the library, and a method is watched in the class that defines it.
        if key in vars(owner) and not (dataclasses.is_dataclass(owner) and key == "__init__"):
            watch_calls(owner, key, label)
    for cls in classes.values():
        watch_reads(cls)
    total = len(unused)
    # Dask pickles shapes, which a watched class does not allow.
    status = pytest.main(["-q", "-k", "not dask", str(Path(__file__).parent / "python")])
    print(*sorted(unused), f"{len(unused)} of {total} are left out", sep="\n")
    sys.exit(1 if status or unused else 0)


if __name__ == "__main__":
    main()
