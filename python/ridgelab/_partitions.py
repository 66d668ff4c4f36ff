"""Fitting a Dask array or frame, by merging a small summary of each partition."""

import os
from collections.abc import Mapping
from functools import reduce
from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.sizeof import sizeof

from ridgelab import _core
from ridgelab._analyses import fit_data
from ridgelab._data import ROLES, Data
from ridgelab._model import Fit

_MERGED_AT_ONCE = 8
# The partitions, their concatenation, and the core's copy of any columns that are not doubles.
_COPIES_WHEN_JOINED = 3


def fit_partitions(X: Any, client: Any, options: dict[str, Any]) -> Fit:
    if isinstance(X, da.Array):
        if X.ndim != 2:
            raise _core.InputError(f"X must have rows and columns, but its shape is {X.shape}")
        X = X.rechunk({1: -1})
    blocks = _blocks(X)
    given = {
        role: options.pop(role)
        for role in ROLES
        if options.get(role) is not None and not isinstance(options[role], str)
    }
    variables = {
        role: _blocks_beside(X, len(blocks), role, values) for role, values in given.items()
    }
    parts = [
        (block, {role: values[i] for role, values in variables.items()})
        for i, block in enumerate(blocks)
    ]

    def compute(work: Any) -> Any:
        return dask.compute(work, scheduler=client)[0]

    def ask(request: _core.Packet) -> Any:
        shared = dask.delayed((options, request), traverse=False)
        level = [dask.delayed(_answer)(*part, i, shared) for i, part in enumerate(parts)]
        while len(level) > 1:
            starts = range(0, len(level), _MERGED_AT_ONCE)
            level = [dask.delayed(_merge)(*level[i : i + _MERGED_AT_ONCE]) for i in starts]
        try:
            return compute(level[0])
        except _core.InputError as error:
            return str(error)

    block, beside = compute(parts[0])
    data = Data(block)
    fitted = _core.fit_parts(data.frame, data.arguments({**beside, **options}), ask)
    if not isinstance(fitted, str):
        return Fit(*fitted, data.columns)

    needed = _COPIES_WHEN_JOINED * sum(compute([dask.delayed(sizeof)(part) for part in parts]))
    if needed > (at_hand := _memory_at_hand()):
        sizes = f"about {needed / 1e6:.0f} MB, and {at_hand / 1e6:.0f} MB is at hand"
        raise _core.InputError(f"{fitted}. That takes {sizes}")
    whole, beside = compute((X, given))
    return fit_data(Data(whole), None, {**beside, **options})


def _memory_at_hand() -> float:
    return min(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE"), _core.memory_limit())


def _blocks(collection: Any) -> list[Any]:
    delayed = collection.to_delayed()
    return list(delayed.flat if isinstance(collection, da.Array) else delayed)


def _blocks_beside(X: Any, count: int, role: str, values: Any) -> list[Any]:
    if isinstance(X, da.Array) and np.isfinite(X.shape[0]):
        values = da.asarray(values)
        if values.shape[:1] != X.shape[:1]:
            raise _core.InputError(f"'{role}' has the shape {values.shape}, and X {X.shape}")
        values = values.rechunk({0: X.chunks[0]})
    blocks = _blocks(values) if dask.is_dask_collection(values) else []
    if len(blocks) != count:
        raise _core.InputError(f"'{role}' must be partitioned as X is, or name a column of X")
    return blocks


def _answer(
    block: Any,
    beside: Mapping[str, Any],
    index: int,
    shared: tuple[Mapping[str, Any], _core.Packet],
) -> _core.Packet:
    options, request = shared
    try:
        data = Data(block)
        arguments = data.arguments({**beside, **options, "threads": options.get("threads") or 1})
        return _core.summarize_part(data.frame, index, arguments, request)
    except _core.InputError as error:
        raise _core.InputError(f"in the partition of index {index}: {error}") from None


def _merge(*answers: _core.Packet) -> _core.Packet:
    return reduce(_core.merge_summaries, answers)
