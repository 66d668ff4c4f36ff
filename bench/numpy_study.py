"""A study as one would write it in NumPy: every replication of a batch at once, from its rows."""

import numpy as np
from numpy_fits import Floats, huber_fit, maximum_likelihood, penalized_fit
from workloads import Simulation

BATCH = 1000
GRID = np.geomspace(1e-2, 1e4, 40)


def ridge_constants(
    eigenvalues: Floats, canonical: Floats, s2: Floats, n: int
) -> dict[str, Floats]:
    p = eigenvalues.shape[1]
    squares = canonical**2
    ratios = s2[:, None] / squares
    sizes = ratios**-0.5
    k = {
        "hk": ratios.min(1),
        "hkb": p * s2 / squares.sum(1),
        "srw1": 1 / squares.max(1),
        "kibria_gm": np.exp(np.log(ratios).mean(1)),
        "kibria_med": np.median(ratios, 1),
        "aks_max": (1 / ((n - p) / eigenvalues + 1 / ratios)).max(1),
        "km2": sizes.max(1),
        "km4": np.exp(np.log(sizes).mean(1)),
        "km6": np.median(sizes, 1),
    }
    k["k9l"] = 0.451 * k["km2"] + 0.269 * k["km4"] + 0.2797 * k["km6"]
    k["k9p"] = 0.29 * k["srw1"] + 0.169 * k["km2"] + 0.283 * k["km4"] + 0.253 * k["km6"]
    k["k9m"] = (0.329 * n + 0.464 * p - 0.282 * k["srw1"] - 0.176 * k["km2"]).clip(0)
    return k


def leave_one_out(scores: Floats, y: Floats, eigenvalues: Floats) -> Floats:
    """The best of 40 values of k."""
    inverses = 1 / (eigenvalues[:, :, None] + GRID)
    fitted = scores @ (inverses * (scores.mT @ y))
    errors = (y - fitted) / (1 - scores**2 @ inverses)
    return np.asarray(GRID[(errors**2).sum(1).argmin(1)])


def ten_fold(x: Floats, y: Floats) -> Floats:
    """The best of the same values. The rows are in random order already."""
    losses = np.zeros((len(x), len(GRID)))
    cross, moments = x.mT @ x, x.mT @ y
    for fold in range(10):
        rows, responses = x[:, fold::10], y[:, fold::10]
        eigenvalues, vectors = np.linalg.eigh(cross - rows.mT @ rows)
        slopes = vectors.mT @ (moments - rows.mT @ responses) / (eigenvalues[:, :, None] + GRID)
        losses += ((responses - rows @ vectors @ slopes) ** 2).sum(1)
    return np.asarray(GRID[losses.argmin(1)])


def draw_response(study: Simulation, eta: Floats, rng: np.random.Generator) -> Floats:
    if study.family == "gaussian":
        normal = study.errors == "normal"
        y = eta + (
            rng.standard_normal(eta.shape)
            if normal
            else rng.standard_t(5, eta.shape) * np.sqrt(0.6)
        )
        # The rows are in random order already.
        y[:, : round(study.n / 10) if study.huber else 0] += 10
        return y
    if study.family == "binomial":
        return (rng.logistic(size=eta.shape) < eta).astype(float)
    means, phi = np.exp(eta), study.dispersion or 1
    if study.family == "gamma":
        return means * rng.gamma(1 / phi, phi, eta.shape)
    if study.family == "inverse_gaussian":
        return rng.wald(means, 1 / phi)
    if study.family == "tweedie":
        claim = phi * np.sqrt(means) / 2
        return rng.gamma(rng.poisson(means / claim), claim)
    if study.family == "beta":
        part = 1 / (phi * (1 + means))
        return np.asarray(rng.beta(means * part, part).clip(1e-100, 1 - 2**-53))
    if study.family == "negbin":
        means *= rng.gamma(1 / phi, phi, eta.shape)
    return rng.poisson(means).astype(float)


def batch_losses(
    study: Simulation, rho: float, count: int, rng: np.random.Generator
) -> list[Floats]:
    n, p, family = study.n, study.p, study.family
    truth = np.full((p, 1), 1 / np.sqrt(p))
    x = np.sqrt(1 - rho**2) * rng.standard_normal((count, n, p))
    x += rho * rng.standard_normal((count, n, 1))
    y = draw_response(study, x @ truth, rng)
    if study.huber:
        unbiased, information, s2 = huber_fit(x, y)
    else:
        unbiased, information, s2, shape = maximum_likelihood(family, x, y)
    eigenvalues, vectors = np.linalg.eigh(information)
    canonical = (vectors.mT @ unbiased)[..., 0]
    constants = ridge_constants(eigenvalues, canonical, s2, n)
    if study.last_rule == "loocv":
        constants["loocv"] = leave_one_out(x @ vectors, y, eigenvalues)
    if study.last_rule == "cv":
        constants["cv"] = ten_fold(x, y)
    estimates = [unbiased]
    for rule in (*study.rules, study.last_rule):
        k = constants[rule]
        shrunk = vectors @ (canonical * eigenvalues / (eigenvalues + k[:, None]))[..., None]
        estimates.append(
            shrunk if family == "gaussian" else penalized_fit(family, x, y, k, shrunk, shape)[0]
        )
    return [((estimate - truth) ** 2).sum((1, 2)) for estimate in estimates]


def mean_squared_errors(study: Simulation) -> Floats:
    """For each cell in turn, one for each method."""
    rng = np.random.default_rng(1)
    count = min(BATCH, study.replications)
    batches = range(study.replications // count)
    return np.hstack(
        [
            np.hstack([batch_losses(study, rho, count, rng) for _ in batches]).mean(1)
            for rho in study.rhos
        ]
    )
