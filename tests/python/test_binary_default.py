import numpy as np
import pytest
import ridgelab
from scipy.special import expit
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import log_loss

pytestmark = pytest.mark.filterwarnings("ignore::ridgelab.Note")

X, Y = load_breast_cancer(return_X_y=True)


def logistic(x, y, k="auto", **options):
    return ridgelab.fit(x, y, f"ridge(k={k})", family="binomial", **options)


def test_forty_separable_rows_predict_as_well_as_the_best_fixed_k():
    random = np.random.default_rng(1)
    splits = [np.split(random.permutation(len(Y)), [40]) for _ in range(30)]

    def loss(k, **options):
        return np.mean(
            [
                log_loss(Y[test], logistic(X[train], Y[train], k, **options).predict(X[test]))
                for train, test in splits
            ]
        )

    assert loss("auto") < 1.1 * min(loss(k, scale="sd") for k in (0.5, 1, 2))


@pytest.mark.parametrize("step", [2, 14, 28], ids=["overlapping", "separated", "wide"])
def test_k_minimises_the_stated_criterion(step):
    x, y = X[::step], Y[::step]
    z = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)

    def spectrum(mu):
        w = mu * (1 - mu)
        values = np.linalg.svd(np.sqrt(w)[:, None] * (z - w @ z / w.sum()), compute_uv=False)
        return values[: len(y) - 1] ** 2

    def criterion(k):
        fit = logistic(z, y, k, scale="none")
        mu = expit(fit.intercept + z @ fit.coef)
        at_fit, at_null = spectrum(mu), spectrum(np.full(len(y), y.mean()))
        reml = 2 * log_loss(y, mu, normalize=False) + k * np.sum(fit.coef**2)
        reml += np.log1p(at_fit / k).sum() + np.log(mu @ (1 - mu))
        prior = 2.5 * np.log(np.sum(k / (at_null + k)))
        prior += 0.5 * np.log(np.sum(at_null / (at_null + k)))
        return reml - prior + 2 * np.log1p(at_null.sum() / at_fit.sum())

    k = logistic(x, y, scale="sd").parameters["k"]
    assert criterion(k) < min(criterion(k * by) for by in (1e-3, 0.1, 0.99, 1.01, 10, 1e3))


def test_the_units_of_x_do_not_matter():
    x, y = X[::14], Y[::14]
    units = 10.0 ** np.linspace(-4, 4, x.shape[1])
    assert logistic(x * units + 1, y).coef * units == pytest.approx(logistic(x, y).coef, rel=1e-3)


def test_shares_of_trials_give_what_their_rows_give():
    random = np.random.default_rng(2)
    x = random.normal(size=(30, 3))
    rows = np.repeat(x, 4, axis=0)
    y = random.binomial(1, expit(rows @ [2, -1, 0])).astype(float)
    shares = logistic(x, y.reshape(30, 4).mean(axis=1), weights=np.full(30, 4.0))
    assert shares.coef == pytest.approx(logistic(rows, y).coef, rel=1e-4)


def test_the_prior_fades_as_rows_are_added():
    random = np.random.default_rng(3)
    x = random.normal(size=(20_000, 3))
    y = random.binomial(1, expit(x @ [2, -1, 0.5]))
    for n in (200, 2000, 20_000):
        gap = logistic(x[:n], y[:n]).coef - logistic(x[:n], y[:n], "reml").coef
        assert np.abs(gap).max() < 60 / n


@pytest.mark.parametrize("family", ["gaussian", "poisson", "gamma"])
def test_other_responses_have_the_general_prior(xy, family):
    x, y = xy[0], np.ceil(np.exp(xy[1] / 3))
    rules = {"up": "2"}
    spelt_out = ridgelab.fit(x, y, "ridge(k=reml_prior(up, 2.7))", family=family, rules=rules)
    assert ridgelab.fit(x, y, family=family).parameters == spelt_out.parameters


def test_filters_of_the_maximum_likelihood_fit_have_the_general_prior():
    def k(criterion):
        return ridgelab.fit(X[:, :4], Y, f"kl(k={criterion})", family="binomial").parameters

    assert k("auto") == k("reml_prior(2, 2.7)")


def test_the_weights_of_a_prior_are_numbers():
    with pytest.raises(ridgelab.InputError, match="number"):
        logistic(X[:, :4], Y, "reml_prior(lambda, 1)")


@pytest.mark.parametrize("link", ["probit", "cloglog"])
def test_other_links_predict_much_the_same(link):
    x, y = X[::14], Y[::14]
    other = ridgelab.fit(x, y, family=f"binomial(link={link})")
    assert np.abs(other.predict(X) - logistic(x, y).predict(X)).mean() < 0.03
