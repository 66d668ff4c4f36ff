"""A study as one would write it in NumPy: every replication of a batch at once, from its rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from workloads import Simulation

Floats = NDArray[np.floating[Any]]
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


def penalized_fit(
    family: str, x: Floats, y: Floats, k: Floats, start: Floats
) -> tuple[Floats, Floats, Floats]:
    """The slopes, the information and the residuals. Linear models take one step."""
    slopes = start.copy()
    ridge = k[:, None, None] * np.eye(x.shape[2])
    while True:
        eta = x @ slopes
        if family == "gaussian":
            information = x.mT @ x
            slopes = np.linalg.solve(information, x.mT @ y)
            return slopes, information, y - x @ slopes
        means = np.exp(eta) if family == "poisson" else 1 / (1 + np.exp(-eta))
        information = x.mT @ (x * (means if family == "poisson" else means - means**2))
        step = np.linalg.solve(information + ridge, x.mT @ (y - means) - ridge @ slopes)
        reach = np.abs(x @ step).max(1, keepdims=True)
        slopes += step * 2 / reach.clip(2)
        if reach.max() < 5e-4:
            return slopes, information, y - means


def batch_losses(
    study: Simulation, rho: float, count: int, rng: np.random.Generator
) -> list[Floats]:
    n, p, family = study.n, study.p, study.family
    truth = np.full((p, 1), 1 / np.sqrt(p))
    x = np.sqrt(1 - rho**2) * rng.standard_normal((count, n, p))
    x += rho * rng.standard_normal((count, n, 1))
    eta = x @ truth
    if family == "gaussian":
        normal = study.errors == "normal"
        y = eta + (
            rng.standard_normal(eta.shape)
            if normal
            else rng.standard_t(5, eta.shape) * np.sqrt(0.6)
        )
    elif family == "poisson":
        y = rng.poisson(np.exp(eta)).astype(float)
    else:
        y = (rng.logistic(size=eta.shape) < eta).astype(float)

    unbiased, information, residuals = penalized_fit(
        family, x, y, np.zeros(count), np.zeros((count, p, 1))
    )
    eigenvalues, vectors = np.linalg.eigh(information)
    canonical = (vectors.mT @ unbiased)[..., 0]
    constants = ridge_constants(eigenvalues, canonical, (residuals**2).sum((1, 2)) / (n - p), n)
    if study.last_rule == "loocv":
        constants["loocv"] = leave_one_out(x @ vectors, y, eigenvalues)
    if study.last_rule == "cv":
        constants["cv"] = ten_fold(x, y)
    estimates = [unbiased]
    for rule in (*study.rules, study.last_rule):
        k = constants[rule]
        shrunk = vectors @ (canonical * eigenvalues / (eigenvalues + k[:, None]))[..., None]
        estimates.append(
            shrunk if family == "gaussian" else penalized_fit(family, x, y, k, shrunk)[0]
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
