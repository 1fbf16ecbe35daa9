"""The verbs on two shapes, where the poses of one or both lie on the GPU."""

import contextlib
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import _core
from .arrays import Borrowed, converter_for, is_on_gpu
from .outputs import FIELDS, Outputs, result_of
from .streams import stream_handle


@contextlib.contextmanager
def naming_faults_of(*poses: Borrowed) -> Iterator[None]:
    """The device only finds that a pose is bad. The host's own check then says which, and why."""
    try:
        yield
    except ValueError as error:
        if not str(error).startswith("poses (row"):
            raise
        try:
            for matrices in poses:
                _core._cuda().require_poses(matrices.download(), matrices.name)
        except ValueError as cause:
            raise cause from None
        raise


def on_resident_poses(request: Any, a: tuple[Any, Any], b: tuple[Any, Any], stream: Any) -> Any:
    """Runs a verb on poses that lie on the GPU.

    Each of `a` and `b` is a shape, and its matrices or None.
    """
    back_end = _core._cuda()
    given = a[1], b[1]
    leader = next(filter(is_on_gpu, given))
    handle = stream_handle(stream, leader)
    lent = {
        side: Borrowed(matrices, f"the pose of {'ab'[side]}", handle)
        for side, matrices in enumerate(given)
        if matrices is not None
    }
    is_float = all(lent[side].dtype == np.float32 for side in lent if is_on_gpu(given[side]))
    if (axes := max(len(matrices.shape) for matrices in lent.values()) - 2) > back_end.MOST_AXES:
        raise ValueError(f"{axes} axes of a batch are beyond the limit of {back_end.MOST_AXES}")
    batch = np.broadcast_shapes(*(matrices.shape[:-2] for matrices in lent.values()))
    views = [lent[k].broadcast(batch) if k in lent else back_end.ArrayView() for k in (0, 1)]
    outputs = Outputs(FIELDS[request.verb.name], is_float, handle)
    columns = outputs.allocate(*batch)
    with naming_faults_of(*lent.values()):
        back_end.solve_resident(
            request, is_float, a[0], views[0], b[0], views[1], math.prod(batch), columns, handle
        )
    return result_of(request.verb.name, outputs.finish(converter_for(leader)))
