import tracemalloc
from types import MappingProxyType

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import ridgelab
from numpy.testing import assert_allclose
from scipy import sparse


def unaligned(X):
    records = np.zeros(X.shape, dtype=[("pad", "i1"), ("x", "f8")])
    records["x"] = X
    return records["x"]


LAYOUTS = {
    "rows": np.ascontiguousarray,
    "columns": np.asfortranarray,
    "strided": lambda X: np.repeat(np.repeat(X, 2, axis=0), 3, axis=1)[::2, ::3],
    "reversed": lambda X: X[::-1, ::-1].copy()[::-1, ::-1],
    "big-endian": lambda X: X.astype(">f8"),
    "unaligned": unaligned,
    "objects": lambda X: X.astype(object),
    "lists": np.ndarray.tolist,
    "pandas": pd.DataFrame,
    "nullable": lambda X: pd.DataFrame(X).convert_dtypes(),
    "polars": pl.DataFrame,
    "arrow": lambda X: pa.table(list(X.T), names=list("abcde")),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_closed_form(xy, layout):
    X, y = xy
    Z = X - X.mean(axis=0)
    slopes = np.linalg.solve(Z.T @ Z + 2 * np.eye(5), Z.T @ y)
    fit = ridgelab.fit(LAYOUTS[layout](X), y, "ridge(k=2)", scale="none")
    assert_allclose(fit.coef, slopes, rtol=1e-10)
    assert_allclose(fit.predict(LAYOUTS[layout](X)), y.mean() + Z @ slopes, rtol=1e-10)


@pytest.mark.parametrize("layout", ["rows", "columns", "strided", "pandas", "polars"])
def test_doubles_are_not_copied(layout):
    values = np.random.default_rng(1).normal(size=(40_000, 21))
    X, y = LAYOUTS[layout](values[:, 1:]), values[:, 0]
    ridgelab.fit(X, y)
    tracemalloc.start()
    ridgelab.fit(X, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < y.nbytes


SIZES = ["small", "large", "medium", "small", None, "medium", "large"]
ORDER = ["small", "medium", "large"]
DAYS = pd.date_range("2020", periods=200)
Y = [1.0, 7, 4, 3, 100, 6, 9]


@pytest.mark.parametrize(
    ("column", "levels"),
    [
        (pd.Series(SIZES), sorted(ORDER)),
        (pd.Series(SIZES, dtype=object), sorted(ORDER)),
        (pd.Series(pd.Categorical(SIZES, ORDER)), ORDER),
        (pd.Series(pd.Categorical(SIZES, ORDER, ordered=True)), ORDER),
        (pl.Series(SIZES), sorted(ORDER)),
        (pl.Series(SIZES, dtype=pl.Categorical), sorted(ORDER)),
        (pl.Series(SIZES, dtype=pl.Enum(ORDER)), ORDER),
    ],
)
def test_frames_keep_names_and_categories(column, levels):
    with pytest.warns(ridgelab.Note) as caught:
        fit = ridgelab.fit(column.to_frame("size"), Y, "ols")
    assert [(w.message.code, w.filename) for w in caught] == [("rows_dropped", __file__)]
    means = {"small": 2, "medium": 5, "large": 8}
    assert fit.terms == [f"size[{level}]" for level in levels[1:]]
    assert_allclose(fit.intercept + fit.coef, [means[level] for level in levels[1:]])
    assert_allclose(fit.predict(pd.DataFrame({"size": ["medium"]})), [5])


@pytest.mark.parametrize("dtype", ["boolean", "Int64", "Float64", "float32", object, "category"])
def test_missing_values_of_every_dtype_are_dropped(dtype):
    X = pd.DataFrame({"x": pd.Series([0, 1, None, 0, 1], dtype="Int64").astype(dtype)})
    with pytest.warns(ridgelab.Note, match="1"):
        assert_allclose(ridgelab.fit(X, [1, 5, 50, 3, 7], "ols").coef, [4])


@pytest.mark.filterwarnings("ignore::ridgelab.Note")
@pytest.mark.parametrize("dates", [DAYS, DAYS.tz_localize("Asia/Manila"), DAYS.date])
def test_dates_order_the_rows(xy, dates):
    X, y = xy
    days = np.random.default_rng(2).permutation(200)
    frame = pd.DataFrame(X).assign(day=dates[days])
    expected = ridgelab.fit(X, y, time=days).facts["durbin_watson"]
    assert ridgelab.fit(frame, y).facts["durbin_watson"] == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore:The model is for")
def test_a_labelled_response(xy):
    X, y = xy
    expected = ridgelab.fit(X, y > 3, family="binomial").coef
    labels = np.where(y > 3, "yes", "no")
    for response in (labels, labels.astype(object), labels.tolist(), pl.Series(labels)):
        fit = ridgelab.fit(X, response, family="binomial")
        assert fit.classes == ["no", "yes"]
        assert_allclose(fit.coef, expected)


def test_variables_beside_x_never_hide_its_columns(hald):
    X = hald.drop(columns="y").set_axis(["y", "weights", "c", "d"], axis=1)
    weights = np.arange(1, 14)
    fit = ridgelab.fit(X, hald.y.to_numpy(), weights=weights)
    assert fit.terms == list(X)
    assert_allclose(fit.coef, ridgelab.fit(hald.assign(w=weights), "y", weights="w").coef)
    with pytest.raises(ridgelab.InputError, match="both y and a column"):
        ridgelab.fit(hald, hald.y)


def test_a_column_of_another_type_is_an_error_only_if_it_is_used(hald):
    frame = hald.assign(tags=[["a"]] * 13)
    assert_allclose(ridgelab.fit(frame, "y", drop="tags").coef, ridgelab.fit(hald, "y").coef)
    with pytest.raises(ridgelab.InputError, match="'tags' does not hold"):
        ridgelab.fit(frame, "y")


def spoilt(values, value):
    values = values.copy()
    values[7] = value
    return values


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        (lambda X, y: (spoilt(X, np.nan), y), ValueError, "NaN in row 8"),
        (lambda X, y: (spoilt(X, np.inf), y), ValueError, "row 8"),
        (lambda X, y: (X, spoilt(y, np.nan)), ValueError, "NaN in row 8"),
        (lambda X, y: (X, spoilt(y, -np.inf)), ValueError, "row 8"),
        (lambda X, y: (spoilt(np.ma.array(X), np.ma.masked), y), ValueError, "row 8"),
        (lambda X, y: (X, y[1:]), ValueError, "199 values"),
        (lambda X, y: (X, X[:, :, None]), ValueError, "shape"),
        (lambda X, y: (y, y), ValueError, "shape"),
        (lambda X, y: (X[None], y), ValueError, "shape"),
        (lambda X, y: (X[:0], y[:0]), ValueError, "rows"),
        (lambda X, y: (X[:, :0], y), ValueError, "no predictors"),
        (lambda X, y: (X, None), ValueError, "response"),
        (lambda X, y: (None, y), ValueError, "shape"),
        (lambda X, y: (X, y.astype(str)), ValueError, "text"),
        (lambda X, y: (X.astype(str), y), TypeError, "real numbers"),
        (lambda X, y: (X + 1j, y), TypeError, "real numbers"),
        (lambda X, y: (sparse.csr_array(X * 1j), y), TypeError, "real numbers"),
        (lambda X, y: (pl.LazyFrame(X), y), TypeError, "collect"),
        (lambda X, y: ("y ~ x1", X), TypeError, "not a str"),
    ],
)
def test_bad_data_is_an_ordinary_error(xy, change, error, words):
    with pytest.raises(error, match=words):
        ridgelab.fit(*change(*xy))


def test_bad_options_are_named(xy):
    with pytest.raises(ridgelab.InputError, match="did you mean 'family'"):
        ridgelab.fit(*xy, famly="poisson")
    with pytest.raises(ridgelab.InputError, match="'folds' must be a whole number"):
        ridgelab.fit(*xy, folds=np.nan)
    with pytest.raises(TypeError, match="cannot be a set"):
        ridgelab.fit(*xy, drop={"x1"})
    with pytest.raises(ridgelab.InputError, match=r"ridge\(k=0.1\)"):
        ridgelab.fit(*xy, alpha=1)
    endless = []
    endless.append(endless)
    with pytest.raises(ridgelab.InputError, match="nested"):
        ridgelab.fit(*xy, drop=endless)


def test_options_may_be_of_any_like_type(xy):
    plain = ridgelab.fit(*xy, "ridge(k=own)", rules={"own": "s2"}, drop=["x1"], level=0.5, seed=3)
    other = ridgelab.fit(
        *xy,
        np.str_("ridge(k=own)"),
        rules=MappingProxyType({"own": "s2"}),
        drop=pd.Index(["x1"]),
        level=np.float32(0.5),
        seed=np.int64(3),
        intercept=np.True_,
    )
    assert other.summary("json") == plain.summary("json")


@pytest.mark.filterwarnings("ignore:The model is for")
def test_a_bare_categorical_keeps_its_order(xy):
    X, y = xy
    labels = pd.Categorical(np.where(y > 3, "ill", "well"), ["well", "ill"])
    assert ridgelab.fit(X, labels, family="binomial").classes == ["well", "ill"]


@pytest.mark.filterwarnings("ignore::ridgelab.Note")
def test_flags_are_levels_even_when_some_are_missing():
    X = pd.DataFrame({"wet": [False, True, None, False, True]})
    fit = ridgelab.fit(X, [1, 5, 50, 3, 7], "ols")
    assert_allclose(fit.predict(pd.DataFrame({"wet": [True, False]})), [6, 2])


def test_a_name_is_never_given_twice(hald):
    with pytest.raises(ridgelab.InputError, match="both y and a column"):
        ridgelab.fit(hald, hald[["y"]])
    with pytest.raises(ridgelab.InputError, match="two columns are named 'x1'"):
        ridgelab.fit(hald[["x1", "x1", "y"]], "y")
    with pytest.raises(ridgelab.InputError, match="both y_test and a column"):
        ridgelab.compare(hald.drop(columns="y"), hald.y, X_test=hald, y_test=2 * hald.y)
