"""IFC, in metres, through IfcOpenShell."""

import pickle
import re
from pathlib import Path

from . import Tessellation
from .exchange import read_exchange
from .process import require, run_apart

DEFAULT_DEFLECTION = 0.001
CONVERT = "from abut._cad.ifc_elements import convert; convert('in', 'out', {!r})"


def tessellate(path: Path, deflection: float | None) -> Tessellation:
    require("ifcopenshell")
    text = read_exchange(path)
    if b"END-ISO-10303-21" not in text:
        raise ValueError("it does not end in END-ISO-10303-21: it is cut off, or is not IFC")
    # IfcOpenShell drops what is not ASCII, unless it is escaped as the standard asks.
    text = re.sub(rb"[\x80-\xff]+", escaped, text)
    written, _ = run_apart("IfcOpenShell", CONVERT.format(deflection or DEFAULT_DEFLECTION), text)
    result: Tessellation | ValueError = pickle.loads(written)
    if isinstance(result, ValueError):
        raise result
    return result


def escaped(letters: re.Match[bytes]) -> bytes:
    return b"\\X4\\%s\\X0\\" % letters[0].decode().encode("utf-32-be").hex().upper().encode()
