"""The arrays of a result, side by side in one block of device memory."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _core
from ..results import Distance, Manifold
from .arrays import DeviceArray, Shape, array_in
from .pool import ALIGNMENT, Lease

# A field is the shape of one item and its type. None stands for the precision of the query.
Field = tuple[Shape, Any]

_PARTS: list[Field] = [((), np.int32)] * 4
PAIR: Field = ((2,), np.int32)
FIELDS: dict[str, list[Field]] = {
    "intersects": [((), np.bool_)],
    "distance": [((), None), ((3,), None), ((3,), None), ((3,), None), ((), None), *_PARTS],
    "contact": [
        ((), np.int32),
        ((3,), None),
        ((8, 3), None),
        ((8,), None),
        ((8,), np.uint64),
        *_PARTS,
    ],
}
_FIRST_PART = 5


class Outputs:
    def __init__(self, fields: list[Field], is_float: bool, stream: int) -> None:
        real = np.float32 if is_float else np.float64
        self._fields = [(cell, np.dtype(dtype or real)) for cell, dtype in fields]
        self._stream = stream
        self._arrays: list[DeviceArray] = []

    def allocate(self, *batch: int) -> list[int]:
        """The address of each array. Those of triangles and children are filled with -1."""
        offsets = [0]
        for cell, dtype in self._fields:
            size = math.prod(batch + cell) * dtype.itemsize
            offsets.append(offsets[-1] + size + -size % ALIGNMENT)
        lease = Lease(offsets[-1], self._stream)
        self._arrays = [
            array_in(lease, offset, batch + cell, dtype)
            for offset, (cell, dtype) in zip(offsets, self._fields, strict=False)
        ]
        if len(self._fields) > _FIRST_PART:
            start, end = offsets[_FIRST_PART], offsets[_FIRST_PART + len(_PARTS)]
            _core._cuda().fill(lease.address + start, 0xFF, end - start, self._stream)
        return [lease.address + offset for offset in offsets[:-1]]

    def finish(self, convert: Callable[[DeviceArray], Any]) -> list[Any]:
        return [convert(array) for array in self._arrays]


def result_of(verb: str, arrays: list[Any]) -> Any:
    if verb == "intersects":
        return arrays[0]
    return Distance(*arrays) if verb == "distance" else Manifold(*arrays)
