import time
from collections.abc import Callable
from typing import Any


def best_time(work: Callable[[], Any], budget: float = 0.01) -> tuple[float, Any]:
    """The least of at least three passes, in seconds of this thread, and what `work` returns."""
    times: list[float] = []
    while len(times) < 3 or sum(times) < budget:
        start = time.thread_time()
        result = work()
        times.append(time.thread_time() - start)
    return min(times), result
