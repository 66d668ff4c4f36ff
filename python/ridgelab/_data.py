"""Arrays and data frames as the core's frames, which view doubles where they lie."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from ridgelab._columns import Floats, column, floats, is_of, wrapped
from ridgelab._core import Frame, InputError, to_json

#: A two-dimensional array, or a data frame of pandas, polars or pyarrow.
Predictors: TypeAlias = Any
#: Their names, or how many there are of x1, x2, ...
Columns: TypeAlias = list[str] | int

ROLES = ("response", "weights", "offset", "time", "group", "fold_column")

# A visit to a column costs as much as copying this many values.
_COPIED_BELOW = 10_000


class Data:
    """The predictors, and any variables that were given beside them."""

    def __init__(self, X: Predictors, columns: Columns | None = None) -> None:
        """`columns` are those that X must hold if it is an array."""
        self.frame: Frame
        self.columns: Columns
        if isinstance(X, (np.ndarray, list, tuple)):
            self._read_array(floats(X, "X"), columns)
        elif is_of(X, "pandas", "DataFrame"):
            small = len(X) < _COPIED_BELOW and all(map(_is_numpy_number, set(X.dtypes.values)))
            self._read_table(X, small, (series for _, series in X.items()))
        elif isinstance(X, (str, dict)):
            raise TypeError(f"X must be an array or a data frame, not a {type(X).__name__}")
        elif is_of(table := wrapped(X), "narwhals", "DataFrame"):
            small = len(table) < _COPIED_BELOW and _is_polars_numbers(X)
            self._read_table(table, small, table.iter_columns())
        elif is_of(table, "narwhals", "LazyFrame"):
            raise TypeError("X is a lazy frame; collect it first")
        else:
            self._read_array(floats(X, "X"), columns)

    def add(self, name: str, values: Any) -> None:
        self.frame.add_column(name, *column(values, name))

    def arguments(self, options: dict[str, Any]) -> str:
        """As JSON. A variable that is given by value becomes a column, which `options` names."""
        for role in ROLES:
            values = options.get(role)
            if values is not None and not isinstance(values, str):
                named = role == "response" and not isinstance(values, np.ndarray)
                options[role] = name = self.frame.name_for(role, _name_of(values) if named else "")
                self.add(name, values)
        if options.get("time") is None and not self.frame.drop_missing:
            options["time"] = "none"
        return to_json(options)

    def _read_array(self, matrix: Floats, columns: Columns | None) -> None:
        if matrix.ndim != 2:
            hint = "; X[:, None] is one column, and X[None] one row" if matrix.ndim == 1 else ""
            raise InputError(f"X must have rows and columns, but its shape is {matrix.shape}{hint}")
        rows, width = matrix.shape
        names = columns if isinstance(columns, list) else None
        self.columns = width if columns is None else columns
        expected = self.columns if names is None else len(names)
        if width != expected:
            raise InputError(f"X has {width} columns, but the model was fitted to {expected}")
        self.frame = Frame(rows, False)
        self.frame.add_matrix(matrix, names)

    def _read_table(self, table: Any, as_matrix: bool, each_column: Iterable[Any]) -> None:
        self.frame = Frame(len(table), True)
        self.columns = names = list(map(str, table.columns))
        if len(set(names)) < len(names):
            raise InputError(f"two columns are named '{Counter(names).most_common(1)[0][0]}'")
        if as_matrix:
            self.frame.add_matrix(floats(table.to_numpy(), "X"), names)
            return
        for name, series in zip(names, each_column, strict=True):
            try:
                self.frame.add_column(name, *column(series, name, flags_as_levels=True))
            except TypeError:
                self.frame.add_unreadable(name)


def _name_of(values: Any) -> str:
    """That of a series, or of a frame's one column."""
    names = list(values.columns) if hasattr(values, "columns") else [getattr(values, "name", "")]
    return names[0] if len(names) == 1 and isinstance(names[0], str) else ""


def _is_numpy_number(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "iuf"


def _is_polars_numbers(X: Any) -> bool:
    """From polars' own dtypes, which unlike narwhals' take no call for each column."""
    return is_of(X, "polars", "DataFrame") and all(t.is_numeric() for t in set(X.dtypes))
