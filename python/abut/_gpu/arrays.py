"""Arrays on a GPU: our own, and those that other libraries lend through DLPack."""

import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .. import _core
from .pool import Lease
from .streams import LEGACY_DEFAULT, library_of, stream_handle

Shape = tuple[int, ...]

# DLPack's numbers for the memory of a GPU, for managed memory, and for NumPy's kinds of number.
_CUDA, _CUDA_MANAGED = 2, 13
_CODES = {"i": 0, "u": 1, "f": 2, "b": 6}
# What the device reads, in the order of `Number`.
_NUMBERS = [np.dtype(name) for name in ("float32", "float64", "int32", "int64")]
POSE_CELLS = ((4, 4), (3, 4))


class DeviceArray:
    """A contiguous array in the memory of the current GPU, copied from `values`.

    The copy is made on `stream`, a CUDA stream or its handle, and is complete on return. Any
    library that speaks DLPack takes the array with no copy, as by `torch.from_dlpack(array)`.
    """

    __module__ = "abut.cuda"
    shape: Shape
    dtype: np.dtype[Any]

    def __init__(self, values: ArrayLike, *, stream: Any = None) -> None:
        host = np.asarray(values)
        if host.dtype.kind not in _CODES or host.dtype.itemsize > 8:
            raise ValueError(f"values must hold numbers of up to 64 bits, not {host.dtype}")
        host = np.asarray(host, host.dtype.newbyteorder("="), order="C")
        handle = stream_handle(stream)
        self._adopt(Lease(host.nbytes, handle), 0, host.shape, host.dtype)
        _core._cuda().copy(self._address, host.ctypes.data, host.nbytes, handle)

    def _adopt(self, lease: Lease, offset: int, shape: Shape, dtype: DTypeLike) -> "DeviceArray":
        self._lease = lease
        self._address = lease.address + offset
        self.shape = shape
        self.dtype = np.dtype(dtype)
        return self

    def download(self, *, stream: Any = None) -> NDArray[Any]:
        """A NumPy copy of the array, made once the work that is queued on `stream` has finished."""
        host = np.empty(self.shape, self.dtype)
        _core._cuda().copy(host.ctypes.data, self._address, host.nbytes, stream_handle(stream))
        return host

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a DeviceArray reaches the host only as a copy")
        return np.asarray(self.download(), dtype)

    def __dlpack__(self, *, stream: int | None = None, **options: Any) -> Any:
        self._lease.streams.add(stream or LEGACY_DEFAULT)
        number = _CODES[self.dtype.kind], 8 * self.dtype.itemsize
        lease = self._lease
        exported = _core._cuda().export(self._address, self.shape, *number, lease.device, lease)
        return exported.__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CUDA, self._lease.device

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a DeviceArray of one number has no length")
        return self.shape[0]

    def __bool__(self) -> bool:
        return bool(self.download())

    def __eq__(self, other: object) -> Any:
        raise TypeError("a DeviceArray has no operators: download() it, or hand it to a library")

    __hash__ = object.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a DeviceArray cannot be pickled: pickle its download()")

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype})"


def array_in(lease: Lease, offset: int, shape: Shape, dtype: DTypeLike) -> DeviceArray:
    return DeviceArray.__new__(DeviceArray)._adopt(lease, offset, shape, dtype)


def is_on_gpu(value: Any) -> bool:
    try:
        return value.__dlpack_device__()[0] in (_CUDA, _CUDA_MANAGED)
    except (AttributeError, BufferError):  # JAX raises the second for an array on several devices
        return False


def are_poses(value: Any) -> bool:
    """Whether `value` lies on a GPU. If so, it must have the shape of matrices."""
    if not is_on_gpu(value):
        return False
    if (shape := tuple(value.shape))[-2:] not in POSE_CELLS:
        raise ValueError(f"pose must have the shape (..., 4, 4), not {shape}")
    return True


class Borrowed:
    """An argument that work on `stream` may read. One from the host is uploaded."""

    def __init__(self, value: Any, name: str, stream: int) -> None:
        back_end = _core._cuda()
        if not is_on_gpu(value):
            value = DeviceArray(_readable(value, name), stream=stream)
        own, current = value.__dlpack_device__(), back_end.current_device()
        if own[0] == _CUDA and own[1] != current:
            raise ValueError(f"{name} is on GPU {own[1]}, and the current one is {current}")
        # The lender makes the stream wait for whatever it has queued on the array.
        self._lent = lent = back_end.Imported(value.__dlpack__(stream=stream))
        number = (lent.code, lent.bits)
        dtypes = [d for d in _NUMBERS if (_CODES[d.kind], 8 * d.itemsize) == number]
        if not dtypes:
            found = getattr(value, "dtype", "another type")
            raise ValueError(f"{name} must hold float32, float64, int32 or int64, not {found}")
        self.name = name
        self.stream = stream
        self.dtype: np.dtype[Any] = dtypes[0]
        self.shape: Shape = tuple(lent.shape)
        self.strides: Shape = tuple(stride * self.dtype.itemsize for stride in lent.strides)
        if lent.address % self.dtype.itemsize:
            raise ValueError(f"{name} must be aligned to {self.dtype.itemsize} bytes")

    def rows(self, *cells: Shape, whole: bool = False) -> Any:
        """A view of a list of items, each of one of these shapes."""
        if whole and self.dtype.kind != "i" and math.prod(self.shape) > 0:
            raise ValueError(f"{self.name} must hold integers, not {self.dtype}")
        if self.shape != (0,) and (not self.shape or self.shape[1:] not in cells):
            wanted = str((0, *cells[0])).replace("0", "n")
            raise ValueError(f"{self.name} must have the shape {wanted}, not {self.shape}")
        return self._view(self.shape[:1], self.strides[:1], 1)

    def broadcast(self, batch: Shape) -> Any:
        """A view of matrices, repeated to fill `batch`."""
        own = zip(self.shape[:-2], self.strides[:-2], strict=True)
        strides = [0] * (len(batch) + 2 - len(self.shape)) + [s * (n > 1) for n, s in own]
        axes = [axis for axis, size in enumerate(batch) if size != 1]
        return self._view(tuple(batch[k] for k in axes), tuple(strides[k] for k in axes), -2)

    def _view(self, sizes: Shape, strides: Shape, first_cell_axis: int) -> Any:
        offsets = [0]
        for size, stride in list(zip(self.shape, self.strides, strict=True))[first_cell_axis:]:
            offsets = [offset + k * stride for offset in offsets for k in range(size)]
        number = _NUMBERS.index(self.dtype)
        return _core._cuda().view(self._lent.address, number, sizes, strides, offsets)

    def download(self) -> NDArray[Any]:
        if 0 in self.shape:
            return np.empty(self.shape, self.dtype)
        ends = [(size - 1) * stride for size, stride in zip(self.shape, self.strides, strict=True)]
        before = -sum(end for end in ends if end < 0)
        extent = np.empty(sum(map(abs, ends)) + self.dtype.itemsize, np.uint8)
        start = self._lent.address - before
        _core._cuda().copy(extent.ctypes.data, start, extent.nbytes, self.stream)
        return np.ndarray(self.shape, self.dtype, extent, before, self.strides)


def _readable(value: Any, name: str) -> NDArray[Any]:
    host = np.asarray(value)
    if host.dtype.kind not in _CODES:
        raise ValueError(f"{name} must hold real numbers, not {host.dtype}")
    if host.dtype in _NUMBERS:
        return host
    return host.astype(np.float64 if host.dtype.kind == "f" else np.int64)


def to_host(value: Any) -> NDArray[Any]:
    """A NumPy copy of poses on a GPU. PyTorch and CuPy never make one unasked; the others do."""
    if library_of(value) is None and hasattr(value, "__array__"):
        return np.asarray(value)
    return Borrowed(value, "pose", stream_handle(None, value)).download()


def converter_for(given: Any) -> Callable[[DeviceArray], Any]:
    """Makes a result an array of the library of `given`, if that library can take it."""
    if not is_on_gpu(given):
        return DeviceArray.download
    if library := library_of(given):
        convert: Callable[[DeviceArray], Any] = sys.modules[library].from_dlpack
        return convert
    if not hasattr(given, "__array_namespace__"):
        return lambda array: array

    def unless_narrowed(array: DeviceArray) -> Any:
        """JAX cuts 64 bits to 32 by default, which would make the ids of contacts collide."""
        own = given.__array_namespace__().from_dlpack(array)
        return own if own.dtype == array.dtype else array

    return unless_narrowed
