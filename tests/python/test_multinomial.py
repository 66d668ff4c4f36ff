"""The multinomial family, against scikit-learn and against its own definition."""

import pickle

import numpy as np
import pandas as pd
import pytest
import ridgelab
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold

pytestmark = pytest.mark.filterwarnings("ignore::ridgelab.Note")


def fit(X, y, k="auto", **options):
    method = "ml" if k == "ml" else f"ridge(k={k})"
    return ridgelab.fit(X, y, method, family="multinomial", **options)


def draw(n, p, classes, seed=1, signal=1.5):
    random = np.random.default_rng(seed)
    X = random.normal(size=(n, p)) + random.normal(size=(n, 1)) + 2
    eta = (X - 2) @ random.normal(size=(p, classes)) * signal / np.sqrt(p)
    return X, np.argmax(eta + random.gumbel(size=eta.shape), axis=1)


def why_no_intervals(found):
    return next(str(note) for note in found.notes if note.code == "no_intervals")


def peer(k, **options):
    return LogisticRegression(C=1 / k, solver="newton-cholesky", tol=1e-13, **options)


def information(X, probabilities):
    """Of every class's intercept and slopes, one class after another."""
    full = np.column_stack([np.ones(len(X)), X])
    spread = (probabilities[:, :, None] * full[:, None, :]).reshape(len(X), -1)
    own = np.kron(np.eye(probabilities.shape[1]), np.ones((full.shape[1],) * 2))
    return own * (spread.T @ np.tile(full, probabilities.shape[1])) - spread.T @ spread


def curvature(X, found, k):
    """With the penalty. Adding to every intercept changes nothing, so that gets a value too."""
    slopes = np.tile(np.arange(X.shape[1] + 1) > 0, len(found.classes))
    return information(X, found.predict(X)) + k * np.diag(slopes) + np.outer(~slopes, ~slopes)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("n", "p", "classes"), [(150, 4, 3), (700, 30, 10), (40, 90, 4)])
def test_a_weighted_fit_equals_scikit_learns(n, p, classes, intercept):
    X, y = draw(n, p, classes)
    weights = np.linspace(0.5, 3, n)
    ours = fit(X, y, 2.5, scale="none", weights=weights, intercept=intercept)
    theirs = peer(2.5, fit_intercept=intercept).fit(X, y, weights)
    assert_allclose(ours.coef, theirs.coef_, rtol=1e-8, atol=1e-9)
    assert_allclose(ours.intercept, theirs.intercept_, rtol=1e-8, atol=1e-9)
    assert_allclose(ours.predict(X), theirs.predict_proba(X), rtol=1e-8)
    assert_array_equal(ours.classify(X), theirs.predict(X).astype(str))


def test_the_equivalent_penalty_gives_the_same_fit_on_standardised_columns():
    X, y = load_wine(return_X_y=True)
    ours = fit(X, y)
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    theirs = peer(1 / ours.facts["sklearn_c"]).fit(Z, y)
    assert_allclose(ours.predict(X), theirs.predict_proba(Z), atol=1e-9)


@pytest.mark.parametrize(
    ("n", "p", "classes", "k"),
    [(60, 3, 5, 1e-6), (30, 200, 3, 1e-5), (500, 8, 21, 3), (300, 5, 3, 1e9), (9000, 130, 4, 1)],
)
def test_an_exact_newton_step_moves_no_coefficient(n, p, classes, k):
    X, y = draw(n, p, classes, seed=n)
    y[0] = classes
    found = fit(X, y, k, scale="none", intervals="none")
    residuals = (y[:, None] == np.unique(y)) - softmax(X @ found.coef.T + found.intercept, axis=1)
    score = np.column_stack([residuals.sum(axis=0), residuals.T @ X - k * found.coef])
    step = np.linalg.solve(curvature(X, found, k), score.ravel()).reshape(score.shape)
    step -= step.mean(axis=0)
    assert_allclose(step[:, 0], 0, atol=1e-8 * np.abs(found.intercept).max())
    assert_allclose(step[:, 1:], 0, atol=1e-8 * np.abs(found.coef).max())
    assert_allclose(found.coef.sum(axis=0), 0, atol=1e-12 * np.abs(found.coef).max())


@pytest.mark.parametrize(("n", "levels"), [(200, 4), (9000, 130)])
def test_factors_and_unpenalised_columns(n, levels):
    X, y = draw(n, 3, 3)
    frame = pd.DataFrame(X, columns=["a", "b", "c"]).assign(f=pd.Categorical(np.arange(n) % levels))
    found = fit(frame, y, 7, scale="none", unpenalized=["b"], intervals="none")
    residuals = np.eye(3)[y] - found.predict(frame)
    assert_allclose(residuals.T @ X, found.coef[:, :3] * [7, 0, 7], atol=1e-9 * n)
    # The penalty falls on each level's distance from the mean of the levels.
    effects = np.column_stack([np.zeros(3), found.coef[:, 3:]])
    sums = residuals.T @ np.eye(levels)[np.arange(n) % levels]
    assert_allclose(sums, 7 * (effects - effects.mean(axis=1, keepdims=True)), atol=1e-9 * n)


@pytest.mark.parametrize(("k", "digits"), [(0.3, 8), ("auto", 3), ("reml", 3), ("cv", 2)])
def test_two_classes_give_the_binomial_fit_at_half_the_k(k, digits):
    X, y = draw(120, 5, 2)
    ours = fit(X, y, k)
    method = f"ridge(k={k if isinstance(k, str) else k / 2})"
    binomial = ridgelab.fit(X, y, method, family="binomial")
    tolerance = 10.0**-digits
    assert ours.parameters["k"] == pytest.approx(2 * binomial.parameters["k"], rel=tolerance)
    for name in ("estimate", "std_error", "unbiased", "conf_low", "p_value"):
        expected = binomial["coefficients"][name]
        assert_allclose(
            ours["contrasts"][name], expected, rtol=max(tolerance, 1e-4), atol=tolerance
        )
    for name in ("edf", "deviance", "null_deviance", "aic"):
        assert ours.facts[name] == pytest.approx(binomial.facts[name], rel=max(tolerance, 1e-5))


@pytest.mark.parametrize(("n", "p", "classes", "near"), [(90, 6, 4, 1e-3), (400, 140, 9, 0.15)])
def test_reml_minimises_the_laplace_approximation(n, p, classes, near):
    """The larger model's determinant and degrees of freedom are estimated."""
    X, y = draw(n, p, classes, signal=3)

    def criterion(log_k):
        k = np.exp(log_k)
        found = fit(X, y, k, scale="none", intervals="none")
        value = found.facts["deviance"] + k * np.sum(found.coef**2) - found.coef.size * log_k
        return value + np.linalg.slogdet(curvature(X, found, k))[1]

    ours = fit(X, y, "reml", scale="none")
    k = ours.parameters["k"]
    best = minimize_scalar(criterion, bounds=np.log([k / 2, k * 2]), options={"xatol": near / 5})
    assert k == pytest.approx(np.exp(best.x), rel=near)
    edf = np.trace(np.linalg.solve(curvature(X, ours, k), information(X, ours.predict(X))))
    assert ours.facts["edf"] == pytest.approx(edf, rel=near / 2)


def test_cv_minimises_the_held_out_deviance_of_given_folds():
    X, y = draw(120, 6, 3)
    folds = np.arange(120) % 4

    def losses(log_k):
        model = peer(np.exp(log_k))
        return [
            log_loss(y[held], model.fit(X[~held], y[~held]).predict_proba(X[held]))
            for held in folds == np.arange(4)[:, None]
        ]

    best = minimize_scalar(lambda log_k: np.mean(losses(log_k)), bounds=(-3, 6))
    frame = pd.DataFrame(X).add_prefix("x").assign(fold=folds)
    k, greater = (
        fit(frame, y, rule, scale="none", fold_column="fold").parameters["k"]
        for rule in ("cv", "cv1se")
    )
    assert k == pytest.approx(np.exp(best.x), rel=1e-2)
    assert greater > k
    error = np.std(losses(best.x), ddof=1) / 2
    assert np.mean(losses(np.log(greater))) == pytest.approx(best.fun + error, rel=1e-3)


@pytest.mark.parametrize("load", [load_iris, load_wine, load_digits])
def test_auto_predicts_real_tables_as_well_as_cross_validation(load):
    X, y = load(return_X_y=True)
    X, y = X[:240], y[:240]
    losses = {"auto": 0.0, "cv": 0.0}
    for train, test in StratifiedKFold(3, shuffle=True, random_state=0).split(X, y):
        for rule in losses:
            found = fit(X[train], y[train], rule, intervals="none")
            losses[rule] += log_loss(y[test], found.predict(X[test]))
    assert losses["auto"] < 1.1 * losses["cv"]


@pytest.mark.parametrize("rule", ["auto", "reml", "cv", "cv1se"])
def test_tuning_is_finite_under_separation_with_wide_data_and_with_a_class_of_one(rule):
    X, y = draw(45, 2, 3)
    lone = np.r_[7, y[1:]]
    for data, classes in ((X + 50 * y[:, None], y), draw(20, 60, 4, signal=9), (X, lone)):
        found = fit(data, classes, rule)
        assert found.parameters["k"] > 0
        assert np.isfinite(found.coef).all()
        assert (found.predict(data) > 0).all()


def test_separation_leaves_no_maximum_likelihood():
    X, y = load_iris(return_X_y=True)
    with pytest.raises(ridgelab.InputError, match="separate some class from another"):
        fit(X, y, "ml")
    found = fit(X, y)
    assert "separate" in why_no_intervals(found)
    assert np.isnan(found["contrasts"]["p_value"]).all()
    frame = pd.DataFrame(X, columns=list("abcd"))
    with pytest.raises(ridgelab.InputError, match="unpenalised columns separate"):
        fit(frame, y, unpenalized=["c"])


def test_maximum_likelihood_has_no_value_for_what_the_data_do_not_identify():
    X, y = draw(300, 3, 3)
    found = fit(np.column_stack([X, 2 * X[:, 0]]), y, "ml")
    assert np.isnan(found.coef[:, [0, 3]]).all()
    assert_allclose(found.coef[:, 1:3], fit(X, y, "ml").coef[:, 1:], rtol=1e-8)


def test_counts_are_repeated_rows_and_the_size_of_other_weights_does_not_matter():
    X, y = draw(80, 4, 3)
    counts = np.arange(80) % 3
    counted = fit(X, y, weights=counts, frequency_weights=True)
    repeated = fit(X.repeat(counts, axis=0), y.repeat(counts))
    weights = np.linspace(0.5, 3, 80)
    small, large = (fit(X, y, weights=weights * size) for size in (1e-3, 1e3))
    for name in ("estimate", "std_error", "conf_low"):
        assert_allclose(counted["contrasts"][name], repeated["contrasts"][name], rtol=1e-6)
        assert_allclose(small["contrasts"][name], large["contrasts"][name], rtol=1e-6)


def test_groups_are_held_out_whole_and_get_no_errors_unasked():
    X, y = draw(120, 3, 3)
    frame = pd.DataFrame(X, columns=list("abc")).assign(clinic=np.arange(120) // 6)
    found = fit(frame, y, group="clinic")
    assert found.facts["tuning"] == "10 folds of whole groups"
    assert found.parameters == fit(frame, y, "cv", group="clinic").parameters
    assert np.isnan(found["contrasts"]["conf_low"]).all()
    assert "grouped by 'clinic'" in why_no_intervals(found)
    asked = fit(frame, y, group="clinic", vcov="classical")
    assert_allclose(asked["contrasts"]["conf_low"], fit(X, y)["contrasts"]["conf_low"], rtol=1e-7)


def test_a_saved_model_predicts_labels_and_skips_missing_rows():
    X, y = draw(90, 2, 3)
    frame = pd.DataFrame(X, columns=["a", "b"])
    found = fit(frame, np.array(["lower", "b, c", "predictions"])[y])
    found.save("model.json")
    frame.loc[4, "a"] = np.nan
    for model in (ridgelab.load_model("model.json"), pickle.loads(pickle.dumps(found))):
        assert model.classes == ["b, c", "lower", "predictions"]
        assert_array_equal(model.predict(frame), found.predict(frame))
        assert np.isnan(model.predict(frame)[4]).all()
        labels = model.classify(frame)
        assert labels[4] is None
        assert labels[5] == model.classes[np.argmax(model.predict(frame)[5])]
        assert_allclose(softmax(model.predict(frame, link=True), axis=1), model.predict(frame))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "liu"}, "does not take liu"),
        ({"method": "firth"}, "does not take firth"),
        ({"method": "ridge(k=hkb)"}, r"does not take ridge\(k=hkb\)"),
        ({"method": "ridge(k=loocv)"}, "auto, reml, cv or cv1se"),
        ({"method": "ridge(k=-1)"}, "does not take"),
        ({"offset": np.ones(60)}, "an offset"),
        ({"vcov": "hc3"}, "vcov hc3"),
        ({"intervals": "profile"}, "profile intervals"),
        ({"residuals": True}, "residuals"),
        ({"y": np.linspace(0, 2, 60)}, "labels or whole numbers"),
        ({"y": np.ones(60)}, "nothing to model"),
        ({"family": "multinomial(link=probit)"}, "only link=logit"),
    ],
)
def test_what_it_lacks_is_refused_by_name(options, message):
    X, y = draw(60, 2, 3)
    with pytest.raises(ridgelab.InputError, match=message):
        ridgelab.fit(X, **{"y": y, "family": "multinomial", **options})


def test_the_other_analyses_refuse_it(study):
    X, y = draw(60, 2, 2)
    for analysis in (ridgelab.path, ridgelab.compare, ridgelab.diagnose):
        with pytest.raises(ridgelab.InputError, match="not take the multinomial family"):
            analysis(X, y, family="multinomial")
    with pytest.raises(ridgelab.InputError, match="not take the multinomial family"):
        ridgelab.simulate(study | {"family": "multinomial"})


def test_the_classifier_keeps_a_column_for_a_class_of_no_weight():
    X, y = draw(150, 4, 4)
    labels = np.array([3, 20, 100, 1000])[y]
    ours = ridgelab.Classifier(k=2, scale="none").fit(X, labels, sample_weight=1.0 * (y != 1))
    theirs = peer(2).fit(X[y != 1], labels[y != 1])
    assert_array_equal(ours.predict(X), theirs.predict(X))
    assert_allclose(ours.predict_proba(X), np.insert(theirs.predict_proba(X), 1, 0, axis=1))
    assert_allclose(ours.coef_, np.insert(theirs.coef_, 1, 0, axis=0), rtol=1e-7)


def test_sparse_and_single_precision_matrices_give_the_dense_fit():
    for n, p in ((300, 20), (50, 120)):
        X, y = draw(n, p, 3)
        X = np.where(X > 3.5, X, 0).astype(np.float32)
        dense = fit(X.astype(float), y, 0.01)
        for other in (X, csr_array(X.astype(float))):
            assert_allclose(fit(other, y, 0.01).coef, dense.coef, rtol=1e-7, atol=1e-9)
            assert_allclose(dense.predict(other), dense.predict(X.astype(float)))
