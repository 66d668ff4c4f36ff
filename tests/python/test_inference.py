"""Errors and intervals, as results and plots give them."""

import pickle

import numpy as np
import pytest
import ridgelab
from numpy.testing import assert_allclose

pytestmark = pytest.mark.filterwarnings("ignore::ridgelab.Note")


def test_hc3_errors_equal_their_definition(xy):
    X, y = xy
    design = np.column_stack([np.ones(len(y)), X])
    inverse = np.linalg.pinv(design)
    left_out = (y - design @ inverse @ y) / (1 - np.einsum("ij,ji->i", design, inverse))
    fit = ridgelab.fit(X, y, vcov="hc3")
    assert fit.facts["vcov"] == "hc3"
    expected = np.linalg.norm(inverse * left_out, axis=1)
    assert_allclose(fit["coefficients"]["unbiased_std_error"], expected)


def test_each_column_keeps_its_estimator_through_a_pickle(xy):
    fit = ridgelab.fit(*xy)
    groups = fit["coefficients"].groups
    assert groups["estimate"] == groups["std_error"] != groups["unbiased"] == groups["conf_low"]
    restored = pickle.loads(pickle.dumps(fit))
    assert restored["coefficients"].groups == groups
    assert restored.summary("latex") == fit.summary("latex")
    assert groups["unbiased"] in restored.summary("latex", table="coefficients")


@pytest.mark.parametrize("method", ["ridge(k=0.5)", "nothing"])
def test_a_plot_draws_each_interval_through_its_own_estimate(xy, method):
    fit = ridgelab.fit(*xy, method, estimators={"nothing": "0 * lambda"})
    assert (method == "nothing") == (fit.coef == 0).all()
    ax = fit.plot()
    crosses = next(line for line in ax.lines if line.get_label() == "least squares")
    middles = np.mean(ax.collections[0].get_segments(), axis=1)
    assert np.isfinite(middles).all()
    assert_allclose(middles, crosses.get_xydata())


def test_a_prediction_interval_needs_the_weight_of_its_row(xy):
    X, y = xy
    weights = np.linspace(1, 9, len(y))
    ends = [
        ridgelab.fit(X, y, "ols", weights=size * weights, vcov="classical").predict(
            X, interval="prediction", weights=size * weights
        )
        for size in (1, 1e6)
    ]
    assert_allclose(*ends)
    fit = ridgelab.fit(X, y, "ols", weights=weights, vcov="classical")
    with pytest.raises(ridgelab.InputError, match="weights"):
        fit.predict(X, interval="prediction")
