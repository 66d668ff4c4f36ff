from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ridgelab import _core

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl


class Table(Mapping[str, NDArray[Any]]):
    """One table of a result: NumPy arrays by name, each made when it is asked for."""

    def __init__(self, result: _core.Result, name: str) -> None:
        self._result = result
        self.name = name

    @property
    def _table(self) -> _core.Table:
        return self._result.facts if self.name == "facts" else self._result.table(self.name)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self._table.names())}

    def __getitem__(self, column: str) -> NDArray[Any]:
        values = self._table.column(self._places[column])
        return np.array(values, dtype=str) if isinstance(values, list) else values

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    @property
    def groups(self) -> dict[str, str]:
        """The heading over each column that has one, such as the estimator that it belongs to."""
        headings = zip(self, self._table.groups(), strict=True)
        return {name: group for name, group in headings if group}

    def to_pandas(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self._lists_and_arrays())

    def to_polars(self) -> pl.DataFrame:
        import polars as pl

        return pl.DataFrame(self._lists_and_arrays(), nan_to_null=True)

    def _lists_and_arrays(self) -> dict[str, NDArray[Any] | list[str]]:
        """Text stays in lists, which a data frame takes far sooner than NumPy's strings."""
        table = self._table
        return {name: table.column(place) for name, place in self._places.items()}

    def __repr__(self) -> str:
        return self._result.render("text", self.name, 4).rstrip()

    def _repr_markdown_(self) -> str:
        return self._result.render("markdown", self.name, 4)
