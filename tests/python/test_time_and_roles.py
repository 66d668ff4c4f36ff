"""Dates, durations and indexes, and columns that are given by value."""

import datetime

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import ridgelab
from numpy.testing import assert_allclose

pytestmark = pytest.mark.filterwarnings("ignore::ridgelab.Note")

DAYS = np.random.default_rng(2).permutation(200).astype(float)


def least_squares(columns, y):
    return np.linalg.lstsq(np.column_stack([np.ones(len(y)), *columns]), y, rcond=None)[0][1:]


@pytest.fixture
def frame(xy):
    X, y = xy
    return pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "w": np.exp(X[:, 2] / 4), "y": y})


def arrow(values, kind):
    return pd.Series(values, dtype=pd.ArrowDtype(kind))


DATES = [datetime.date(2020, 1, 1) + datetime.timedelta(day) for day in DAYS]
SPANS = [datetime.timedelta(day) for day in DAYS]


@pytest.mark.parametrize(
    "times",
    [
        arrow(DATES, pa.date32()),
        arrow(DATES, pa.date64()),
        arrow(pd.to_datetime(DATES, utc=True), pa.timestamp("ms", "Asia/Tokyo")),
        pd.Series(pd.to_datetime(DATES, utc=True)),
        pd.Series(pd.PeriodIndex(DATES, freq="D")),
        pd.Series(pd.PeriodIndex(DATES, freq="D")).astype(object),
        *(pd.Series(SPANS, dtype=f"timedelta64[{unit}]") for unit in ("s", "ms", "us", "ns")),
        pd.Series(SPANS, dtype=object),
        arrow(SPANS, pa.duration("s")),
    ],
    ids=lambda times: str(times.dtype),
)
def test_dates_and_durations_count_days(frame, times):
    data = frame.assign(t=times.where(times.index != 7))
    fit = ridgelab.fit(data, "y", "ols", predictors=["a", "t"])
    kept = frame.index != 7
    assert_allclose(fit.coef, least_squares([frame.a[kept], DAYS[kept]], frame.y[kept]))


@pytest.mark.parametrize("library", [pl.DataFrame, pa.table])
def test_durations_of_other_libraries(frame, library):
    fit = ridgelab.fit(library({"t": [None, *SPANS[1:]], "y": frame.y.to_numpy()}), "y", "ols")
    assert_allclose(fit.coef, least_squares([DAYS[1:]], frame.y[1:]))


@pytest.mark.parametrize(
    "index",
    [
        pd.date_range("2001-01-01", periods=200),
        pd.period_range("1990-01", periods=200, freq="M", name="month"),
        pd.Index(range(1801, 2001), name="Jahr"),
    ],
    ids=["dates", "periods", "years"],
)
def test_an_index_orders_the_rows_and_is_no_predictor(frame, index):
    newest_first = frame.set_index(index)[::-1]
    assert ridgelab.fit(newest_first, "y").terms == ["a", "b", "w"]
    fit = ridgelab.fit(newest_first, "y", "ols", predictors=["lag(a)"])
    assert_allclose(fit.coef, least_squares([frame.a[:-1]], frame.y[1:]))
    assert_allclose(fit.predict(newest_first)[::-1], fit.intercept + fit.coef * frame.a.shift())


def test_a_multiindex_makes_a_panel(frame):
    levels = [[f"firm {i}" for i in range(20)], range(2001, 2011)]
    panel = frame.set_index(pd.MultiIndex.from_product(levels, names=["firm", "year"]))
    changes = panel.groupby("firm").diff().dropna()
    shuffled = panel.sample(frac=1, random_state=1)
    fit = ridgelab.fit(shuffled, "diff(y)", "ols", predictors=["diff(a)"])
    assert_allclose(fit.coef, least_squares([changes.a], changes.y))
    assert (fit.facts["vcov"], fit.facts["group"], fit.facts["clusters"]) == ("cluster", "firm", 20)
    assert len(ridgelab.fit(shuffled, "y", unpenalized="firm").coef) == 3 + 19


@pytest.mark.parametrize("role", ["weights", "offset"])
def test_a_column_given_by_value_is_that_column(frame, role):
    expected = ridgelab.fit(frame, "y", "ols", **{role: "w"})
    parts = dd.from_pandas(frame, npartitions=3)
    for data, values in [(frame, frame.w), (frame, frame.w.to_numpy()), (parts, parts.w)]:
        fit = ridgelab.fit(data, "y", "ols", **{role: values})
        assert fit.terms == ["a", "b"]
        assert_allclose(fit.coef, expected.coef)
    assert "w" in ridgelab.fit(frame, "y", **{role: 1 / frame.w}).terms
    assert "w" in ridgelab.fit(parts, "y", **{role: 1 / parts.w}).terms


def test_an_offset_may_be_given_again_to_predict(frame):
    fit = ridgelab.fit(frame, "y", offset=frame.w)
    assert_allclose(fit.predict(frame, offset=frame.w), fit.predict(frame))
    with pytest.raises(ridgelab.InputError, match="no offset apart"):
        fit.predict(frame, offset=frame.b)


def test_a_fit_and_its_file_read_an_array_alike(frame):
    fit = ridgelab.fit(frame, "y", predictors=["b", "a"])
    fit.save("model.json")
    for model in (fit, ridgelab.load_model("model.json")):
        for array in (frame[["b", "a"]].to_numpy(), frame[["b", "a"]].to_numpy().tolist()):
            assert_allclose(model.predict(array), fit.predict(frame))
    assert_allclose(fit.predict(frame.to_numpy()), fit.predict(frame))
    unclear = ridgelab.fit(frame[["a", "b"]], frame.y, predictors=["b", "a"])
    with pytest.raises(ridgelab.InputError, match="could be in either"):
        unclear.predict(frame[["a", "b"]].to_numpy())
