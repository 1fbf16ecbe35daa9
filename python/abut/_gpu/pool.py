"""Device memory for results. A block is used again once no array refers to it."""

import collections
import contextlib
from dataclasses import dataclass, field
from typing import Any

from .. import _core

MOST_IDLE_BLOCKS = 8
MOST_LEFT_TO_OTHERS = 3
# Of each array in a block. JAX takes an array in place only if it is well aligned.
ALIGNMENT = 256


@dataclass(eq=False)
class _Block:
    memory: Any
    device: int
    # The streams that it was handed to, which may still have work on it.
    streams: set[int] = field(default_factory=set)


# Each of its operations is atomic, so threads and finalizers may share it.
_idle: collections.deque[_Block] = collections.deque(maxlen=MOST_IDLE_BLOCKS)


def _take(size: int, device: int, stream: int) -> _Block:
    fitting = [
        block
        for block in sorted(_idle.copy(), key=lambda block: block.memory.size)
        if block.device == device and size <= block.memory.size <= 2 * size + 2**16
    ]
    own = [block for block in fitting if block.streams <= {stream}]
    # One of another stream costs a wait for the whole device, so a few are left to their streams.
    for block in own or fitting[MOST_LEFT_TO_OTHERS:]:
        with contextlib.suppress(ValueError):  # another thread came first
            _idle.remove(block)
            return block
    # The number of contacts drifts from step to step.
    return _Block(_core._cuda().Block(size + size // 8 + ALIGNMENT), device)


class Lease:
    """At least `size` bytes, which work on `stream` may overwrite at once."""

    def __init__(self, size: int, stream: int) -> None:
        back_end = _core._cuda()
        block = _take(size, back_end.current_device(), stream)
        if block.streams - {stream}:
            back_end.synchronize_device()
        block.streams = {stream}
        self.address: int = block.memory.address
        self.device = block.device
        self.streams = block.streams
        self._block = block
        self._give_back = _idle.append  # the module may be gone at exit

    def __del__(self) -> None:
        if hasattr(self, "_give_back"):
            self._give_back(self._block)


def release_idle() -> None:
    _idle.clear()
