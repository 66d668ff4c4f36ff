import pickle

import numpy as np
import pytest
import ridgelab
from numpy.testing import assert_allclose

pytestmark = pytest.mark.filterwarnings("ignore::ridgelab.Note")


@pytest.fixture
def problem():
    random = np.random.default_rng(5)
    X = random.normal(size=(2000, 4))
    return X, X @ [1, -1, 0.5, 0] + random.normal(size=len(X)), random.uniform(1, 2, len(X))


def errors(fit):
    return fit["coefficients"]["std_error"]


def test_the_whole_fit_is_of_the_data_and_parameters_as_they_were(problem):
    X, y, weights = problem
    expected = ridgelab.fit(X, y, "ridge(k=0.1)", weights=weights)
    estimator = ridgelab.Regressor(k=0.1).fit(X, y, weights)
    for values in problem:
        values *= np.random.default_rng(6).uniform(size=values.shape)
    estimator.set_params(k=9)
    assert_allclose(estimator.coef_, expected.coef, rtol=1e-10)
    assert_allclose(errors(estimator.fit_), errors(expected), rtol=1e-10)
    assert estimator.fit(X, y).fit_.parameters == {"k": 9}


def test_a_pickle_has_the_whole_fit_and_no_training_data(problem):
    X, y, _ = problem
    stored = pickle.dumps(ridgelab.Regressor(k=0.1).fit(X, y))
    assert len(stored) < X.nbytes / 4
    assert_allclose(errors(pickle.loads(stored).fit_), errors(ridgelab.fit(X, y, "ridge(k=0.1)")))
    assert not hasattr(pickle.loads(pickle.dumps(ridgelab.Regressor())), "fit_")


def test_inference_waits_until_it_is_read(problem, monkeypatch):
    X, y, _ = problem
    asked = []

    def recorded(data, progress, options):
        asked.append(options.get("intervals"))
        return ridgelab._analyses.fit_data(data, progress, options)

    estimator = ridgelab.Classifier(k=0.1)
    monkeypatch.setattr(ridgelab._estimators, "fit_data", recorded)
    estimator.fit(X, y > 0).predict(X)
    assert asked == ["none"]
    assert estimator.fit_ is estimator.fit_
    assert asked == ["none", None]


def test_coefficients_alone_predict_but_give_no_interval(problem):
    X, y, _ = problem
    alone = ridgelab.fit(X, y, "ridge(k=0.1)", intervals="none")
    assert_allclose(alone.predict(X), ridgelab.fit(X, y, "ridge(k=0.1)").predict(X), atol=1e-10)
    with pytest.raises(ValueError, match="fitted with intervals none"):
        alone.predict(X, interval="confidence")
