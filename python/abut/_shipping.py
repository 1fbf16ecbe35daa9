"""Sends a shape to other processes such that each builds it once."""

import hashlib
import pickle
import threading
import weakref
from collections import OrderedDict
from typing import Any

# A worker keeps this many shapes from one computation to the next.
_MOST_KEPT = 16

_lock = threading.Lock()
_originals: weakref.WeakValueDictionary[str, Any] = weakref.WeakValueDictionary()
_built: OrderedDict[str, Any] = OrderedDict()


class Parcel:
    """A pickled shape. Passing it on, as a scheduler does, builds nothing."""

    def __init__(self, shape: Any, may_change: bool = False) -> None:
        self.content = pickle.dumps(shape)
        self.token = hashlib.sha256(self.content).hexdigest()
        if not may_change:
            with _lock:
                _originals[self.token] = shape

    def __sizeof__(self) -> int:
        return len(self.content)

    def __dask_tokenize__(self) -> str:
        return self.token

    def open(self) -> Any:
        with _lock:
            original = _originals.get(self.token)
            if original is not None:
                return original
            if self.token not in _built:
                _built[self.token] = _build(self.content)
                if len(_built) > _MOST_KEPT:
                    _built.popitem(last=False)
            _built.move_to_end(self.token)
            return _built[self.token]


def _build(content: bytes) -> Any:
    return pickle.loads(content)
