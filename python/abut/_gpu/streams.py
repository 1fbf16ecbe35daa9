"""CUDA streams, as the numbers that DLPack and the CUDA runtime both take."""

import operator
import sys
from typing import Any

LEGACY_DEFAULT = 1


def library_of(array: Any) -> str | None:
    """The name "torch" or "cupy" for an array of those, which have a current stream, or None."""
    packages = (base.__module__.partition(".")[0] for base in type(array).__mro__)
    return next((name for name in packages if name in ("torch", "cupy")), None)


def _current_stream(array: Any) -> Any:
    library = library_of(array)
    if library == "torch":
        return sys.modules["torch"].cuda.current_stream(array.device)
    return sys.modules["cupy"].cuda.get_current_stream() if library == "cupy" else 0


def stream_handle(stream: Any, array: Any = None) -> int:
    """The handle of `stream`, or by default of the current stream of the library of `array`."""
    if stream is None:
        stream = _current_stream(array)
    if hasattr(stream, "__cuda_stream__"):
        stream = stream.__cuda_stream__()[1]
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if not hasattr(handle, "__index__") or not 0 <= operator.index(handle) < 2**64:
        raise TypeError(f"stream must be a CUDA stream or its handle, not {stream!r}")
    return operator.index(handle) or LEGACY_DEFAULT
