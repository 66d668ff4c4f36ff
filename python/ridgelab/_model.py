from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from ridgelab import _core, _plots
from ridgelab._columns import Floats
from ridgelab._data import Columns, Data, Predictors
from ridgelab._options import File
from ridgelab._progress import Reporter
from ridgelab._result import Result, announced

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Model:
    """All that prediction needs."""

    def __init__(self, model: _core.Model, columns: Columns | None) -> None:
        self._model = model
        self._columns = columns

    @cached_property
    def coef(self) -> Floats:
        """The slopes in original units, in the order of `terms`."""
        return self._estimates()[self._model.intercept :]

    @property
    def intercept(self) -> float:
        return float(self._estimates()[0]) if self._model.intercept else 0.0

    @property
    def terms(self) -> list[str]:
        return self._model.coefficient_names()[self._model.intercept :]

    @property
    def method(self) -> str:
        return self._model.method

    @property
    def parameters(self) -> dict[str, float]:
        """`k`, `d` and `r`, as the method has them."""
        return self._model.parameters

    @property
    def classes(self) -> list[str]:
        """The non-event and the event, if a binary response had labels."""
        return self._model.classes

    def predict(
        self,
        X: Predictors,
        *,
        offset: ArrayLike | None = None,
        interval: Literal["confidence", "prediction"] | None = None,
        level: float = 0.95,
        link: bool = False,
        threads: int | None = None,
    ) -> Floats:
        """The mean for each row, or with `link` the linear predictor.

        The columns of a data frame are matched by name, and those of an array by place. With
        `interval`, there are three columns: the prediction, and the lower and upper ends.
        """
        data = Data(X, self._columns_of(X))
        if offset is not None:
            if not self._model.offset or data.frame.has(self._model.offset):
                raise _core.InputError("this model takes no offset apart from X")
            data.add(self._model.offset, offset)
        options = {"interval": interval, "level": level, "link": link, "threads": threads}
        with Reporter(None) as reporter:
            result = _core.predict(self._model, data.frame, _core.to_json(options), reporter)
        announced(Result(result))
        columns = result.predictions()
        return np.column_stack(columns) if len(columns) > 1 else columns[0]

    def save(self, file: File) -> None:
        """Writes a file that `load_model`, the command line and R can read."""
        self._model.save(file)

    def _columns_of(self, X: Predictors) -> Columns | None:
        """An array holds the columns that were fitted, or else the predictors alone."""
        fitted = self._columns
        width = X.shape[1] if isinstance(X, np.ndarray) and X.ndim == 2 else None
        if not isinstance(fitted, list) or width in (None, len(fitted)):
            return fitted
        used = set(self._model.columns_by_place() or ())
        predictors = [name for name in fitted if name in used]
        return predictors if len(predictors) == width else fitted

    def _estimates(self) -> Floats:
        return self._model.coefficients()

    def __repr__(self) -> str:
        return f"<ridgelab.Model: {self.method}, {len(self.coef)} slopes>"


class Fit(Result, Model):
    """A model, with the tables `coefficients` and `parameters`."""

    def __init__(self, result: _core.Result, model: _core.Model, columns: Columns) -> None:
        self._result = result
        self._model = model
        self._columns = columns

    def plot(self, ax: Axes | None = None) -> Axes:
        """Each slope beside the unbiased estimate and the interval, on the standardised scale."""
        return _plots.coefficients(self, ax)

    def _estimates(self) -> Floats:
        # The table, unlike the model, has NaN for what the data do not identify.
        return self._result.numbers("coefficients", "estimate")


def load_model(file: File) -> Model:
    """Reads a model that Python, the command line or R saved."""
    model = _core.Model.load(file)
    return Model(model, model.columns_by_place())
