"""One variable, from NumPy or a data frame library, as the core reads it."""

from __future__ import annotations

import sys
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from ridgelab._core import InputError, Kind

if TYPE_CHECKING:
    import narwhals.stable.v2 as nw
    from numpy.typing import NDArray

Floats: TypeAlias = np.ndarray[Any, np.dtype[np.float64]]
#: The values, their kind, and any levels that they index.
Column: TypeAlias = tuple[Floats, Kind, list[str]]

_DOUBLE = np.dtype(np.float64)
_FLAGS = ["FALSE", "TRUE"]


def is_of(values: Any, library: str, kind: str) -> bool:
    """As `isinstance`, but imports nothing."""
    return isinstance(values, getattr(sys.modules.get(library), kind, ()))


def wrapped(values: Any) -> Any:
    """A series or a frame of any library as narwhals', and anything else as it is."""
    import narwhals.stable.v2 as nw  # It takes as long to load as the rest of this package.

    return nw.from_native(values, allow_series=True, pass_through=True)


def is_doubles(values: Any) -> bool:
    return type(values) is np.ndarray and values.dtype is _DOUBLE and values.flags.aligned


def is_singles(values: Any) -> bool:
    return type(values) is np.ndarray and values.dtype == np.float32 and values.flags.aligned


def is_sparse(values: Any) -> bool:
    """Whether it is a matrix of scipy.sparse, or of a library that converts to those."""
    return hasattr(type(values), "tocsr")


def floats(values: Any, name: str) -> Floats:
    if is_doubles(values):
        return values  # type: ignore[no-any-return]
    if is_of(values, "numpy.ma", "MaskedArray"):
        values = np.ma.filled(values * 1.0, np.nan)
    array = np.asarray(values)
    if array.dtype.kind not in "biufO":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    try:
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        kind = type(values).__name__
        raise TypeError(f"{name} must be a dense array of numbers; this {kind} is not") from error
    return array if array.flags.aligned else array.copy()


def column(values: Any, name: str, flags_as_levels: bool = False) -> Column:
    """True and false are levels in a predictor, as they are in a data file and in R."""
    if is_doubles(values) and values.ndim == 1:
        return values, Kind.number, []
    if isinstance(values, (np.ndarray, list, tuple)):
        read = _of_array
    elif is_of(values, "pandas", "Series"):
        read = _of_pandas
    elif is_of(values, "pandas", "Index") or is_of(
        values, "pandas.api.extensions", "ExtensionArray"
    ):
        read, values = _of_pandas, sys.modules["pandas"].Series(values)
    else:
        read = _of_other
    numbers, kind, levels = read(values, name)
    if levels is _FLAGS and not flags_as_levels:
        return numbers, Kind.number, []
    return numbers, kind, levels


def _numbers(values: Floats, flags: bool) -> Column:
    return (values, Kind.factor, _FLAGS) if flags else (values, Kind.number, [])


def _of_array(values: Any, name: str, /) -> Column:
    values = np.asanyarray(values)
    if values.ndim == 2 and values.shape[1] == 1:
        values = np.ravel(values)
    if values.ndim != 1:
        raise InputError(f"'{name}' must have one value a row, but its shape is {values.shape}")
    kind = values.dtype.kind
    types = set(map(type, values)) - {type(None)} if kind == "O" else set()
    if kind == "M" or any(issubclass(held, (date, np.datetime64)) for held in types):
        return _dates(_with_nat(values).astype("datetime64[us]"))
    if kind == "m" or any(issubclass(held, (timedelta, np.timedelta64)) for held in types):
        return _durations(_with_nat(values))
    if any(held.__name__ == "Period" for held in types):
        return column(sys.modules["pandas"].PeriodIndex(values), name)
    if kind in "UT" or types == {str}:
        return _labels(values.tolist())
    if any(issubclass(held, str) for held in types):
        return _labels([None if v is None or v != v else str(v) for v in values])
    return _numbers(floats(values, f"'{name}'"), bool(types) and types <= {bool, np.bool_})


def _of_pandas(series: Any, name: str, /) -> Column:
    """Apart from the other libraries, since narwhals takes ten times as long over its columns."""
    dtype = series.dtype
    if dtype.name == "category":
        levels = dtype.categories.astype(str).tolist()
        return _places(series.array.codes, np.arange(len(levels))), Kind.factor, levels
    if dtype.kind in "biuf":
        plain = isinstance(dtype, np.dtype)
        values = series.values if plain else series.to_numpy(np.float64, na_value=np.nan)
        return _numbers(floats(values, f"'{name}'"), dtype.kind == "b")
    if is_of(dtype, "pandas", "PeriodDtype"):
        return _dates(series.array.to_timestamp().to_numpy())
    if dtype.kind in "Mm":
        if getattr(dtype, "pyarrow_dtype", None) is not None:
            return _of_array(series.array.__arrow_array__().to_numpy(), name)
        zoned = getattr(dtype, "tz", None) is not None
        return _of_array((series.dt.tz_convert(None) if zoned else series).to_numpy(), name)
    if dtype.kind in "OU":
        codes, found = series.array.factorize()
        values, kind, levels = _of_array(np.asarray(found, object), name)
        return _places(codes, values), kind, levels
    return _of_other(series, name)


def _of_other(values: Any, name: str, /) -> Column:
    import narwhals.stable.v2 as nw

    series = wrapped(values)
    if not isinstance(series, nw.Series):
        return _of_array(values, name)
    dtype = series.dtype
    if dtype.is_numeric() or dtype == nw.Boolean:
        numbers = series if dtype == nw.Float64 else series.cast(nw.Float64)
        return _numbers(floats(numbers.to_numpy(), f"'{name}'"), dtype == nw.Boolean)
    if dtype in (nw.Date, nw.Datetime, nw.Duration):
        return _of_array(series.to_numpy(), name)
    if dtype in (nw.String, nw.Categorical, nw.Enum):
        return _of_categories(series)
    return _of_array(np.where(series.is_null().to_numpy(), np.array(None), series.to_numpy()), name)


def _of_categories(series: nw.Series[Any]) -> Column:
    import narwhals.stable.v2 as nw

    dtype = series.dtype
    polars = series.implementation.is_polars()
    # The categories of polars are one pool for all columns, in no order that a user chose.
    if dtype == nw.Enum or (dtype == nw.Categorical and not polars):
        levels = series.cat.get_categories().cast(nw.String).to_list()
    else:
        levels = sorted(series.unique().drop_nulls().to_list())
    if polars:
        codes = series.cast(nw.Enum(levels)).to_native().to_physical().to_numpy().astype(float)
    else:
        codes = np.full(len(series), np.nan)
        labels = series.drop_nulls().cast(nw.String)
        if len(labels):
            found = labels.replace_strict(levels, range(len(levels)), return_dtype=nw.Int64)
            codes[~series.is_null().to_numpy()] = found.to_numpy()
    return codes, Kind.text if dtype == nw.String else Kind.factor, levels


def _places(codes: NDArray[np.integer], values: NDArray[Any]) -> Floats:
    """The value that each code stands for. pandas codes a missing one as -1."""
    return np.append(values, np.nan).take(codes)


def _labels(labels: list[Any]) -> Column:
    levels = sorted(set(labels) - {None})
    places = {None: np.nan} | {level: place for place, level in enumerate(levels)}
    return np.fromiter(map(places.get, labels), float, len(labels)), Kind.text, levels


def _with_nat(values: NDArray[Any]) -> NDArray[Any]:
    """NumPy makes NaT of None, but of no other missing object."""
    return np.where(values != values, np.array(None), values) if values.dtype == object else values


def _dates(times: NDArray[np.datetime64]) -> Column:
    return (times - np.datetime64(0, "D")) / np.timedelta64(1, "D"), Kind.date, []


def _durations(spans: NDArray[Any]) -> Column:
    """In days, as dates are, whatever unit they are stored in."""
    if spans.dtype == object:
        spans = spans.astype("timedelta64[us]")
    return spans / np.timedelta64(1, "D"), Kind.number, []
