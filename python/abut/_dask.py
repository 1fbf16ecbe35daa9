"""Verbs on Dask arrays. The batch is cut along its first axis, and each piece is one task."""

from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.delayed import delayed

from . import _core
from ._shipping import Parcel
from .results import Result, field_names

# The verbs that give any number of rows for an item. Each row holds the index of its item.
_RAGGED = ("contacts", "intersecting_triangles", "raycast_all")


class LazyPlaced:
    """A shape at a Dask array of poses."""

    _lazy_poses = True

    def __init__(self, shape: Any, pose: Any) -> None:
        if pose.shape[-2:] not in ((4, 4), (3, 4)):
            raise ValueError(f"pose must have the shape (..., 4, 4), not {pose.shape}")
        if isinstance(shape, _core.Placed | LazyPlaced):
            shape, pose = shape.shape, pose @ _square(shape.pose)
        self.shape: Any = shape
        self.pose: Any = pose

    def at(self, pose: Any) -> "LazyPlaced":
        return LazyPlaced(self, pose if dask.is_dask_collection(pose) else _matrices(pose))

    def __repr__(self) -> str:
        return f"{self.shape!r}.at({self.pose!r})"


class LazyMoving:
    """A shape in motions whose starts or ends are a Dask array."""

    _lazy_poses = True

    def __init__(self, shape: Any, start: Any, end: Any) -> None:
        self.shape = shape
        self.start, self.end = (
            _square(pose) if dask.is_dask_collection(pose) else _matrices(pose)
            for pose in (start, end)
        )


@dataclass
class _Mover:
    """Stands for a shape that is placed by pairs of a start and an end."""

    shape: Any

    def at(self, pairs: Any) -> Any:
        return self.shape.moving(pairs[..., 0, :, :], pairs[..., 1, :, :])


def _matrices(pose: Any) -> Any:
    return _core.Point().at(pose).pose


def _square(pose: Any) -> Any:
    if pose.shape[-2] == 4:
        return pose
    last = da.broadcast_to(da.from_array(np.eye(4)[3]), (*pose.shape[:-2], 1, 4))
    return da.concatenate([pose, last], axis=-2)


@dataclass
class _Argument:
    """A shape, an array, or a shape and its poses. The last `cell` axes are not the batch's."""

    parcel: Parcel | None = None
    array: Any = None
    cell: int = 0

    @property
    def batch(self) -> tuple[int, ...]:
        return tuple(self.array.shape[: self.array.ndim - self.cell])

    @property
    def cell_shape(self) -> tuple[int, ...]:
        return tuple(self.array.shape[self.array.ndim - self.cell :])


def _split(value: Any, is_packed: bool = False) -> _Argument:
    if value is None:
        return _Argument()
    if hasattr(value, "faces"):
        value = _core.Mesh(value)
    if isinstance(value, _core.Shape):
        return _Argument(Parcel(value))
    if isinstance(value, _core.Placed | LazyPlaced):
        return _Argument(Parcel(value.shape), value.pose, 2)
    if isinstance(value, _core.Moving | LazyMoving):
        if isinstance(value.shape, _core.Placed) and value.shape.pose.ndim > 2:
            raise ValueError("with Dask, a moving shape must be at one pose of its own")
        pairs = da.stack(da.broadcast_arrays(value.start, value.end), axis=-3)
        return _Argument(Parcel(_Mover(value.shape)), pairs, 3)
    if hasattr(value, "as_quat"):
        value = np.roll(value.as_quat(), 1, -1)
    array = value if isinstance(value, da.Array) else np.asarray(value)
    return _Argument(
        None, array, min(array.ndim, 2 if is_packed and array.shape[-1:] != (6,) else 1)
    )


def _split_for_robot(verb: str, robot: Any, *values: Any) -> list[_Argument]:
    """Each array holds configurations, but for the points of `contains`."""
    arguments = [_Argument(Parcel(robot))]
    for value in values:
        is_world = isinstance(value, _core.World)
        arguments.append(_Argument(Parcel(value, may_change=True)) if is_world else _split(value))
    if verb == "Robot.contains":
        _, q, points = arguments
        if points.batch == ():  # one point, which has no axis for all configurations to share
            arguments[2] = _Argument(Parcel(np.asarray(points.array), may_change=True))
        elif q.batch or isinstance(q.array, da.Array):
            points.cell = 2
        else:  # one configuration, so the points themselves can be cut into tasks
            arguments[1] = _Argument(Parcel(q.array, may_change=True))
    return arguments


def _call(verb: str, options: dict[str, Any], first_item: int, *pieces: Any) -> Any:
    """Runs a verb on pairs of a parcel and an array, either of which may be None."""
    arguments = []
    for parcel, array in zip(pieces[::2], pieces[1::2], strict=True):
        shape = parcel and parcel.open()
        arguments.append(array if shape is None else shape if array is None else shape.at(array))
    try:
        result = attrgetter(verb)(_core)(*arguments, **options)
    except ValueError as error:
        if first_item == 0:
            raise
        raise ValueError(f"in the chunk that starts at item {first_item}: {error}") from None
    if verb in _RAGGED:
        (result[:, 0] if isinstance(result, np.ndarray) else result.row)[...] += first_item
    return result


def _first_axis_chunks(arrays: list[_Argument], batch: tuple[int, ...]) -> tuple[int, ...]:
    for argument in arrays:
        spans = len(argument.batch) == len(batch) and argument.batch[0] == batch[0]
        if spans and isinstance(argument.array, da.Array):
            return tuple(argument.array.chunks[0])
    return tuple(da.empty((*batch, 32), chunks=("auto",) + (-1,) * len(batch)).chunks[0])


def _blocks(argument: _Argument, batch: tuple[int, ...], chunks: tuple[int, ...]) -> list[Any]:
    if argument.array is None:
        return [None] * len(chunks)
    whole = da.broadcast_to(da.asarray(argument.array), batch + argument.cell_shape)
    return list(whole.rechunk((chunks,) + (-1,) * (whole.ndim - 1)).to_delayed().ravel())


def defer(verb: str, *values: Any, **options: Any) -> Any:
    """The result of a verb, with a Dask array in place of each array."""
    if verb.startswith("Robot."):
        arguments = _split_for_robot(verb, *values)
    else:
        # Whether an item of an array is several vectors, and not one.
        is_packed = verb.endswith("_impact") or (verb.startswith("raycast") and values[2] is None)
        arguments = [_split(value, is_packed) for value in values]
    arrays = [argument for argument in arguments if argument.array is not None]
    if any(np.isnan(argument.array.shape).any() for argument in arrays):
        raise ValueError("a Dask array has chunks of unknown size: call its compute_chunk_sizes()")
    wanted = np.broadcast_shapes(*(argument.batch for argument in arrays))
    batch = wanted or (1,)
    if "threads" in options and options["threads"] is None:
        options["threads"] = 1  # Dask already runs a task on each core

    # An empty batch checks the arguments at once, and shows the form of the result.
    empty = [None if a.array is None else np.empty((0, *a.cell_shape)) for a in arguments]
    form = _call(verb, options, 0, *_interleave([a.parcel for a in arguments], empty))

    chunks = _first_axis_chunks(arrays, batch)
    parcels = [
        a.parcel and delayed(a.parcel, name=f"abut-shape-{a.parcel.token}", traverse=False)
        for a in arguments
    ]
    starts = (np.cumsum((0, *chunks[:-1])) * np.prod(batch[1:], dtype=int)).tolist()
    blocks = zip(*(_blocks(argument, batch, chunks) for argument in arguments), strict=True)
    tasks = [
        delayed(_call, name=f"abut-{verb}", pure=True)(
            verb, options, start, *_interleave(parcels, block)
        )
        for start, block in zip(starts, blocks, strict=True)
    ]

    def gather(pieces: list[Any], like: Any) -> Any:
        if isinstance(like, Result):
            fields = field_names(like)
            return type(like)(
                *(gather([getattr(p, f) for p in pieces], getattr(like, f)) for f in fields)
            )
        leading = [(np.nan,) if verb in _RAGGED else (size, *batch[1:]) for size in chunks]
        lazy = [
            da.from_delayed(piece, (*axes, *like.shape[1:]), like.dtype)
            for piece, axes in zip(pieces, leading, strict=True)
        ]
        joined = da.concatenate(lazy)
        if wanted:
            return joined
        return joined[0] if verb not in _RAGGED else joined[:, 1:] if like is form else joined

    return gather(tasks, form)


def _interleave(first: Any, second: Any) -> list[Any]:
    return [item for pair in zip(first, second, strict=True) for item in pair]
