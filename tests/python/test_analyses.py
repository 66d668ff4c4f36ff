import json
import pickle

import numpy as np
import pandas as pd
import pytest
import ridgelab
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge, RidgeCV


def test_leave_one_out_beats_every_point_of_a_fine_grid(xy):
    grid = np.geomspace(0.01, 100, 2000)
    k = ridgelab.fit(*xy, method="ridge(k=loocv)", scale="none").parameters["k"]
    assert k == pytest.approx(RidgeCV(grid).fit(*xy).alpha_, rel=0.005)


def test_a_path_holds_each_fit(xy):
    path = ridgelab.path(*xy, values=np.array([0.5, 8, np.inf]), scale="none")
    expected = [Ridge(k).fit(*xy).coef_[1] for k in (0.5, 8)]
    assert_allclose(path["coefficients"]["x2"], [*expected, 0])


def test_vifs_are_the_diagonal_of_the_inverse_correlation(xy):
    diagnosis = ridgelab.diagnose(xy[0])
    assert_allclose(diagnosis.vif, np.linalg.inv(np.corrcoef(xy[0].T)).diagonal())
    ones = np.column_stack([np.ones(200), xy[0]])
    condition = np.linalg.cond(ones / np.linalg.norm(ones, axis=0))
    assert diagnosis.condition_number == pytest.approx(condition)


def test_comparing_on_other_data(xy):
    X, y = xy
    tried = ridgelab.compare(X[:150], y[:150], ["ols", "liu"], X_test=X[150:], y_test=y[150:])
    errors = Ridge(0).fit(X[:150], y[:150]).predict(X[150:]) - y[150:]
    assert tried["methods"]["test_rmse"][0] == pytest.approx(np.sqrt(np.mean(errors**2)))
    with pytest.raises(ridgelab.InputError, match="y_test"):
        ridgelab.compare(X, y, X_test=X)


def test_the_catalogue_lists_the_rules():
    assert "hkb" in ridgelab.methods()["rules"]["id"]


def test_least_squares_gives_no_value_to_what_is_not_identified(xy):
    X, y = xy
    with pytest.warns(ridgelab.Note):
        fit = ridgelab.fit(X[:, [0, 1, 1]], y, "ols")
    assert np.isnan(fit.coef).tolist() == [False, True, True]
    assert "Note: " in fit.summary()


def test_a_result_in_each_form(hald):
    fit = ridgelab.fit(hald, "y", "ridge(k=hkb)", residuals=True)
    estimates = [fit.intercept, *fit.coef]
    assert fit.to_pandas().estimate.tolist() == estimates
    assert fit.to_polars()["estimate"].to_list() == estimates
    assert [row["estimate"] for row in json.loads(fit.summary("json"))["coefficients"]] == estimates
    assert fit.to_pandas("residuals").row.tolist() == list(range(1, 14))
    assert (fit.facts["n"], fit.facts["method"]) == (13, "ridge(k=hkb)")
    assert "x4" in repr(fit)
    assert "| x4" in fit._repr_markdown_()
    assert "x4" in repr(fit["coefficients"])


def test_predictions_follow_names_or_places(hald):
    X = hald.drop(columns="y")
    fit = ridgelab.fit(X, hald.y, offset=np.arange(13))
    expected = fit.intercept + X.to_numpy() @ fit.coef + 2
    assert_allclose(fit.predict(hald.iloc[:, ::-1], offset=np.full(13, 2)), expected)
    band = fit.predict(X.to_numpy(), offset=np.full(13, 2), interval="prediction")
    assert_allclose(band[:, 0], expected)
    assert (band[:, 1] < band[:, 2]).all()
    with pytest.raises(ridgelab.InputError, match="offset"):
        fit.predict(X)
    with pytest.raises(ridgelab.InputError, match="5 columns"):
        fit.predict(hald.to_numpy())


def test_a_fit_survives_pickle_and_a_file(xy):
    fit = ridgelab.fit(*xy, predictors=["x5", "x4", "x3", "x2", "x1"])
    fit.save("model.json")
    summary = fit.summary(), fit.facts, list(fit["coefficients"])
    copy = pickle.loads(pickle.dumps(fit))
    assert (copy.summary(), copy.facts, list(copy["coefficients"])) == summary
    for model in (copy, ridgelab.load_model("model.json")):
        assert_array_equal(model.predict(xy[0]), fit.predict(xy[0]))


def test_plots_draw_the_results_numbers(hald):
    hald = hald.rename(columns={"x1": r"$\cost$"})
    fit, path = ridgelab.fit(hald, "y"), ridgelab.path(hald, "y")
    diagnosis, comparison = ridgelab.diagnose(hald, "y"), ridgelab.compare(hald, "y")
    axes = [result.plot() for result in (fit, path, diagnosis, comparison)]
    assert_allclose(axes[0].lines[-1].get_xdata(), fit["coefficients"]["standardized"][1:])
    assert_allclose(axes[1].lines[1].get_ydata(), path["standardized"]["x2"])
    assert_allclose([1 + bar.get_width() for bar in axes[2].patches], diagnosis.vif)
    assert_allclose(axes[3].lines[1].get_xdata(), comparison["methods"]["cv_rmse"])
    for ax in axes:
        ax.figure.canvas.draw()


def test_an_array_of_the_predictors_alone_will_do(hald):
    fit = ridgelab.fit(hald, "y", predictors=["x4", "x2"])
    with pytest.warns(ridgelab.Note, match=r"model's order \(x4, x2\)"):
        assert_allclose(fit.predict(hald[["x4", "x2"]].to_numpy()), fit.predict(hald))


def test_a_loaded_model_never_takes_a_raw_column_for_a_computed_one(xy):
    X, y = np.exp(xy[0][:, :2]), xy[1]
    fit = ridgelab.fit(X, y, predictors=["log(x1)", "x2"])
    fit.save("numbered.json")
    assert_allclose(ridgelab.load_model("numbered.json").predict(X), fit.predict(X))
    named = ridgelab.fit(pd.DataFrame(X, columns=["a", "b"]), y, predictors=["log(a)", "b"])
    named.save("named.json")
    with pytest.raises(ridgelab.InputError, match="unknown"):
        ridgelab.load_model("named.json").predict(X)


def test_an_unknown_table_lists_the_others(xy):
    with pytest.raises(KeyError, match="coefficients, parameters"):
        ridgelab.fit(*xy)["coef"]
