"""A y that is several responses: a matrix, a data frame, or a list of names."""

from collections import Counter
from typing import Any

import numpy as np

from ridgelab._columns import floats, is_of, is_singles, wrapped
from ridgelab._core import InputError
from ridgelab._data import Data


def are_names(y: Any) -> bool:
    """Whether y could name responses. The labels of one response repeat, and names do not."""
    if not isinstance(y, (list, tuple)) and not is_of(y, "pandas", "Index"):
        return False
    return len(y) > 0 and all(isinstance(name, str) for name in y) and len(set(y)) == len(y)


def are_several(y: Any) -> bool:
    """Whether y has more than one column. A single column is a single response."""
    if isinstance(y, (list, tuple)):
        return len(y) > 0 and np.ndim(y[0]) == 1 and len(y[0]) > 1
    shape: tuple[int, ...] = getattr(y, "shape", ())
    return len(shape) == 2 and shape[1] > 1


def add_responses(data: Data, y: Any) -> list[str] | None:
    """The names of the responses, which are then columns of `data`. None if y is just one."""
    frame = data.frame
    if data.is_table and are_names(y) and (len(y) != frame.rows or all(map(frame.has, y))):
        return list(y)
    if not are_several(y):
        return None
    if len(y) != frame.rows:
        raise InputError(f"y has {len(y)} rows, but X has {frame.rows}")
    taken = set(data.columns) if isinstance(data.columns, list) else set()
    if not hasattr(y, "columns"):
        matrix = y if is_singles(y) else floats(y, "y")
        names = [f"y{j + 1}" for j in range(matrix.shape[1])]
        while not taken.isdisjoint(names):
            names = [f"{name}_" for name in names]
        frame.add_matrix(matrix, names)
        return names

    is_pandas = is_of(y, "pandas", "DataFrame")
    table = y if is_pandas else wrapped(y)
    names = list(map(str, table.columns))
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"two responses are named '{name}'")
    for name in filter(taken.__contains__, names):
        raise InputError(f"'{name}' is a column of both y and X; pass y as names, or drop it")
    if is_pandas and set(y.dtypes) in ({np.dtype(np.float64)}, {np.dtype(np.float32)}):
        frame.add_matrix(y.to_numpy(), names)
        return names
    each = (series for _, series in y.items()) if is_pandas else table.iter_columns()
    for name, series in zip(names, each, strict=True):
        data.add(name, series)
    return names
