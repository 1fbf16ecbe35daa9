"""The repr and the pickle of a class whose constructor takes its attributes by name.

Pickles name `restore` and this module, so neither may be renamed.
"""

import inspect
from typing import Any

import numpy as np

FORMAT_VERSION = 1

# Values that a repr leaves out, because they are the defaults.
_DEFAULTS = {
    "center": np.zeros(3),
    "axes": np.eye(3),
    "solid": None,
    "one_sided": False,
    "tetrahedra": None,
    "edges": None,
    "particles": None,
    "thickness": 0,
    "rest_vertices": None,
    "refit": "lazy",
    "volume": "box",
    "holes": None,
    "drop_nan": False,
}
_MOST_NUMBERS_SHOWN = 16
_MOST_CHILDREN_SHOWN = 3


def require_version(version: int, cls: type) -> None:
    if version != FORMAT_VERSION:
        raise ValueError(
            f"this {cls.__name__} was pickled in format {version}, "
            f"and this abut reads format {FORMAT_VERSION}: upgrade abut"
        )


def restore(version: int, cls: type, fields: dict[str, Any]) -> Any:
    require_version(version, cls)
    # A subclass may have a constructor of its own, which takes other arguments.
    base: Any = next(c for c in inspect.getmro(cls) if "_fields" in vars(c))
    made = base.__new__(cls)
    base.__init__(made, **fields)
    return made


def describe(cls: Any, names: tuple[str, ...]) -> None:
    cls.__module__ = "abut"
    cls._fields = names
    cls.__repr__ = _repr
    cls.__reduce__ = _reduce


def _values(self: Any) -> dict[str, Any]:
    """An attribute that starts with an underscore stands in for the argument without it."""
    return {name.lstrip("_"): getattr(self, name) for name in self._fields}


def _reduce(self: Any) -> tuple[Any, ...]:
    return (
        restore,
        (FORMAT_VERSION, type(self), _values(self)),
        getattr(self, "__dict__", None) or None,
    )


def _repr(self: Any) -> str:
    values = _values(self).items()
    shown = (f"{name}={_brief(value)}" for name, value in values if not _is_default(name, value))
    return f"{type(self).__name__}({', '.join(shown)})"


def _is_default(name: str, value: Any) -> bool:
    return name in _DEFAULTS and np.array_equal(value, np.asarray(_DEFAULTS[name]))


def _brief(value: Any) -> str:
    if isinstance(value, np.ndarray):
        if value.size <= _MOST_NUMBERS_SHOWN:
            return repr((value + 0).tolist())
        return f"<{'×'.join(map(str, value.shape))}>"
    if isinstance(value, tuple) and len(value) > _MOST_CHILDREN_SHOWN:
        return f"<{len(value)} shapes>"
    return repr(value)
