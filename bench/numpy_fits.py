"""The fits of a NumPy study, for every replication of a batch at once.

Each family has its default link, and Tweedie's power is 1.5.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import digamma

Floats = NDArray[np.floating[Any]]
TOLERANCE = 5e-4
POWERS = {"gamma": 2, "inverse_gaussian": 3, "tweedie": 1.5}


def trigamma(x: Floats) -> Floats:
    """To six digits, and many times as fast as SciPy's."""
    far = 1 / (x + 3)
    square = far * far
    series = far + square * (0.5 + far * (1 / 6 + square * (square / 42 - 1 / 30)))
    return series + 1 / x**2 + 1 / (x + 1) ** 2 + 1 / (x + 2) ** 2


def means_at(family: str, eta: Floats) -> Floats:
    return 1 / (1 + np.exp(-eta)) if family in ("binomial", "beta") else np.exp(eta)


def row_terms(
    family: str, means: Floats, y: Floats, shape: Floats, observed: bool
) -> tuple[Floats, Floats]:
    """The score in the linear predictor, and the observed or the expected information."""
    if family == "poisson":
        return y - means, means
    if family == "binomial":
        return y - means, means - means**2
    if family == "gamma":
        ratios = y / means
        return ratios - 1, ratios if observed else np.ones_like(y)
    if family == "inverse_gaussian":
        inverse = 1 / means
        scores = (y * inverse - 1) * inverse
        return scores, inverse + 2 * scores if observed else inverse
    if family == "tweedie":
        roots = np.sqrt(means)
        scores = y / roots - roots
        return scores, roots + scores / 2 if observed else roots
    if family == "negbin":
        rest = shape / (means + shape)
        return (y - means) * rest, (y + shape) * rest * (1 - rest) if observed else means * rest
    a = shape * means
    slope = a * (1 - means)
    scores = slope * (np.log(y / (1 - y)) - digamma(a) + digamma(shape - a))
    expected = slope**2 * (trigamma(a) + trigamma(shape - a))
    return scores, expected - scores * (1 - 2 * means) if observed else expected


def shape_step(family: str, means: Floats, y: Floats, shape: Floats) -> Floats:
    """Newton's step for the logarithm of the shape, of length 1 at most."""
    if family == "negbin":
        inverse = 1 / (means + shape)
        excess = (y - means) * inverse
        scores = digamma(y + shape) - digamma(shape) + np.log(shape * inverse) - excess
        weights = trigamma(shape) - trigamma(y + shape) - inverse * (means / shape + excess)
    else:
        a, rest = shape * means, 1 - means
        scores = (
            digamma(shape)
            + means * (np.log(y) - digamma(a))
            + rest * (np.log1p(-y) - digamma(shape - a))
        )
        weights = means**2 * trigamma(a) + rest**2 * trigamma(shape - a) - trigamma(shape)
    score = scores.sum(1, keepdims=True)
    curvature = shape * weights.sum(1, keepdims=True) - score
    return np.asarray(score / np.maximum(curvature, np.abs(score)))


def penalized_fit(
    family: str, x: Floats, y: Floats, k: Floats, start: Floats, shape: Floats, near: bool = True
) -> tuple[Floats, Floats, Floats]:
    """The slopes, and the information and the means of the last step.

    Where the likelihood is not concave, cautious steps lead to where Newton's method is safe.
    """
    slopes = start.copy()
    ridge = k[:, None, None] * np.eye(x.shape[2])
    concave = family not in ("inverse_gaussian", "beta")
    for count in range(1000):
        means = means_at(family, x @ slopes)
        scores, weights = row_terms(family, means, y, shape, True)
        if not (concave or near):
            weights = np.maximum(weights, row_terms(family, means, y, shape, False)[1])
        information = x.mT @ (x * weights)
        step = np.linalg.solve(information + ridge, x.mT @ scores - ridge @ slopes)
        reach = np.abs(x @ step).max(1, keepdims=True)
        slopes += step * 2 / reach.clip(2)
        near = bool(reach.max() < 1) and (count < 10 or len(x) > 1)
        if reach.max() < TOLERANCE:
            return slopes, information, means
        if not concave and count >= 5 and len(x) > 1 and np.mean(reach >= TOLERANCE) < 0.005:
            # The few that drag on go on alone.
            for i in np.flatnonzero(reach >= TOLERANCE):
                one = slice(i, i + 1)
                slopes[one], information[one], means[one] = penalized_fit(
                    family, x[one], y[one], k[one], start[one], shape[one], near=False
                )
            return slopes, information, means
    raise ArithmeticError("Newton's method did not converge")


def maximum_likelihood(family: str, x: Floats, y: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The slopes, the expected information, the s2 of rules, and the shape."""
    shape, df = np.ones((len(x), 1, 1)), x.shape[1] - x.shape[2]
    if family == "gaussian":
        cross = x.mT @ x
        found = np.linalg.solve(cross, x.mT @ y)
        return found, cross, ((y - x @ found) ** 2).sum((1, 2)) / df, shape
    k = np.zeros(len(x))
    start = np.zeros((len(x), x.shape[2], 1))
    if family in ("inverse_gaussian", "beta"):
        links = np.log(y / (1 - y)).clip(-6, 6) if family == "beta" else np.log(y)
        start = np.linalg.solve(x.mT @ x, x.mT @ links)
    slopes, information, means = penalized_fit(family, x, y, k, start, shape, near=False)
    # The shape and the slopes take steps in turn, in the replications that have not converged.
    live = np.arange(len(x) if family in ("negbin", "beta") else 0)
    while len(live):
        rows, responses = x[live], y[live]
        change = shape_step(family, means[live], responses, shape[live])
        shape[live] *= np.exp(change)
        scores, weights = row_terms(family, means[live], responses, shape[live], False)
        slopes[live] += np.linalg.solve(rows.mT @ (rows * weights), rows.mT @ scores)
        means[live] = means_at(family, rows @ slopes[live])
        live = live[((np.abs(change) > 1e-5) & (shape[live] < 1e4)).ravel()]
    if family not in ("binomial", "poisson"):
        means = means_at(family, x @ slopes)
        information = x.mT @ (x * row_terms(family, means, y, shape, False)[1])
    squares = (y - means) ** 2
    if family in POWERS:
        squares /= means ** POWERS[family]
    s2 = np.ones(len(x)) if family in ("negbin", "beta") else squares.sum((1, 2)) / df
    return slopes, information, s2, shape


def huber_fit(x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """The slopes, X'WX and the dispersion, by reweighting until each replication has converged."""
    _, n, p = x.shape
    slopes = np.linalg.solve(x.mT @ x, x.mT @ y)
    weights = np.ones_like(y)
    live = np.arange(len(x))
    while len(live):
        rows, responses = x[live], y[live]
        sizes = np.abs(responses - rows @ slopes[live])
        middle = np.sort(sizes[..., 0])[:, [(n - 1) // 2, n // 2]].mean(1)
        limit = 1.345 / 0.6745 * middle[:, None, None]
        weights[live] = own = limit / np.maximum(sizes, limit)
        weighted = (rows * own).mT
        found = np.linalg.solve(weighted @ rows, weighted @ responses)
        moved = np.abs(found - slopes[live]).max((1, 2))
        slopes[live] = found
        live = live[moved > 1e-6]
    inside = (weights == 1).mean((1, 2))
    kappa = 1 + p * (1 - inside) / ((n - 1) * inside)
    squares = ((weights * (y - x @ slopes)) ** 2).sum((1, 2)) / (n - p)
    return slopes, x.mT @ (x * weights), (kappa / inside) ** 2 * squares * weights.mean((1, 2))
