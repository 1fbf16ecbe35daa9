import time
from collections.abc import Callable
from typing import Any


def best_time(
    work: Callable[[], Any], budget: float = 0.01, clock: Callable[[], float] = time.thread_time
) -> tuple[float, Any]:
    """The least of at least three passes, in seconds, and what `work` returns."""
    times: list[float] = []
    while len(times) < 3 or sum(times) < budget:
        start = clock()
        result = work()
        times.append(clock() - start)
    return min(times), result
