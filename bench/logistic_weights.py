"""Scores the weights of `auto` for a binary response, on examples/evidence-binomial.toml.

    python bench/logistic_weights.py

A study has no measure of log loss, and would fit the whole path again for each set of weights. So
this fits each replication once over a grid of k, in NumPy, and every criterion then picks from that
path. It adds designs of two groups, which a study cannot describe.
"""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import tomllib
from numpy.typing import NDArray
from scipy.special import expit

Floats = NDArray[np.float64]

STUDY = tomllib.loads((Path(__file__).parents[1] / "examples/evidence-binomial.toml").read_text())
LOG_K = np.arange(7.5, -8.1, -0.75)
"""On the `sd` scale."""
TEST_ROWS = 3000
NEARLY_NO_LOSS = 0.05
"""Designs whose least log loss is below this are shown apart, since tiny gaps make huge ratios."""
GROUPS: dict[str, list[Any]] = {
    "n": [40, 100, 300],
    "p": [3, 10, 30],
    "ar1": [0.3, 0.9],
    "beta": ["equal", "random"],
    "signal": [0.5, 1.5, 3, 4.5, 6],
    "rate": [0.5, 0.2],
}
"""Two normal groups whose means are `signal` apart, in Mahalanobis's distance. In unequal groups
the events are more spread out and have heavy tails, so that the logistic model is wrong."""


def along_path(x: Floats, y: Floats) -> Iterator[tuple[Floats, Floats, list[Floats]]]:
    """For each k: the slopes, the intercepts and the criterion's terms, a replication a row."""
    count, n, p = x.shape
    centers, scales = x.mean(axis=1), x.std(axis=1, ddof=1)
    z = np.dstack([(x - centers[:, None]) / scales[:, None], np.ones((count, n))])
    rate = y.mean(axis=1, keepdims=True)
    lambda0 = rate * (1 - rate) * np.linalg.eigvalsh(z.mT @ z - np.diag([0] * p + [n]))
    b = np.hstack([np.zeros((count, p)), np.log(rate / (1 - rate))])
    for k in np.exp(LOG_K):
        penalty = np.diag([k] * p + [0])
        decrement = np.array(np.inf)
        while decrement.max() > 1e-4 * min(1, k):
            mu = expit(np.matvec(z, b))
            information = z.mT * (mu * (1 - mu))[:, None] @ z
            score = np.vecmat(y - mu, z) - b @ penalty
            step = np.linalg.solve(information + penalty, score[..., None])[..., 0]
            decrement = np.vecdot(step, score)
            b = b + step / np.maximum(1, np.sqrt(decrement) / 3)[:, None]
        eta = np.matvec(z, b)
        reml = 2 * (np.logaddexp(0, eta) - y * eta).sum(axis=1) + np.vecdot(b @ penalty, b)
        reml += np.linalg.slogdet(information + penalty)[1] - p * np.log(k)
        kept = (lambda0 / (lambda0 + k)).sum(axis=1)
        total = (
            np.linalg.trace(information) - (information[:, p] ** 2).sum(1) / information[:, p, p]
        )
        certainty = np.log1p(lambda0.sum(axis=1) / total)
        slopes = b[:, :p] / scales
        terms = [reml, -np.log(min(p, n - 1) - kept), -np.log(kept), certainty]
        yield slopes, b[:, p] - np.vecdot(slopes, centers), terms


def simulate(random: np.random.Generator, kind: str, cell: dict[str, Any]) -> Floats:
    """The log loss on fresh rows and then the terms, over k and replications."""
    p = cell["p"]
    sigma = cell["ar1"] ** np.abs(np.subtract.outer(np.arange(p), np.arange(p)))
    shapes = {"equal": np.ones(p), "contrast": np.eye(p)[0] - np.eye(p)[1]}
    beta = shapes.get(cell["beta"], random.normal(size=p))
    beta = beta * cell["signal"] / np.sqrt(beta @ sigma @ beta)

    def draw(n: int) -> tuple[Floats, Floats]:
        x = random.normal(size=(n, p)) @ np.linalg.cholesky(sigma).T
        if kind == "logistic":
            y = random.binomial(1, expit(cell["intercept"] + x @ beta))
        else:
            y = random.binomial(1, cell["rate"], n)
            if kind == "unequal groups":
                x *= np.where(y, 1.3 * random.lognormal(0, 0.4, n), 0.6)[:, None]
            x += np.outer(y, sigma @ beta)
        return (x, y.astype(float)) if y.any() else draw(n)

    xs, ys = zip(*(draw(cell["n"]) for _ in range(STUDY["replications"])), strict=True)
    x, y = draw(TEST_ROWS)
    rows = []
    for slopes, intercepts, terms in along_path(np.stack(xs), np.stack(ys)):
        against = (slopes @ x.T + intercepts[:, None]) * (1 - 2 * y)
        loss = np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against)))
        rows.append([loss.mean(axis=1), *terms])
    return np.swapaxes(rows, 0, 1)


def crossed(design: dict[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(design, cell, strict=True)) for cell in itertools.product(*design.values())]


def parabola(values: Floats, at: NDArray[np.intp]) -> tuple[Floats, Floats, Floats]:
    """The value, slope and curvature along the first axis, at these places."""
    before, here, after = np.take_along_axis(values, np.stack([at - 1, at, at + 1]), axis=0)
    return here, (after - before) / 2, after - 2 * here + before


def loss_at_minimum(criterion: Floats, loss: Floats) -> Floats:
    """The mean for each design, with both curves interpolated between the points of the grid."""
    at = criterion.argmin(axis=0).clip(1, len(LOG_K) - 2)
    _, slope, curvature = parabola(criterion, at)
    step = (-slope / np.maximum(curvature, 1e-12)).clip(-1, 1)
    here, slope, curvature = parabola(loss, at)
    return np.asarray((here + step * slope + step**2 * curvature / 2).mean(axis=0))


def main() -> None:
    random = np.random.default_rng(STUDY["seed"])
    cells = [("logistic", cell) for design in STUDY["design"] for cell in crossed(design)]
    cells += itertools.product(("equal groups", "unequal groups"), crossed(GROUPS))
    loss, reml, *priors = np.stack([simulate(random, *cell) for cell in cells], axis=-1)
    grid = itertools.product((1, 2, 2.5, 3), (0.25, 0.5, 1.5), (0, 1, 2, 4))
    losses = pd.DataFrame(
        {
            "reml_prior({}, {}) + {} * certainty".format(*weights): loss_at_minimum(
                reml + np.tensordot(weights, priors, 1), loss
            )
            for weights in [(0, 0, 0), (2, 2.7, 0), *grid]
        }
    )
    for k in (1, 2):
        distance = (LOG_K[:, None, None] - np.log(k)) ** 2
        losses[f"{k} on sd"] = loss_at_minimum(np.broadcast_to(distance, loss.shape), loss)
    best = loss.mean(axis=1).min(axis=0)
    ratios = losses.div(best, axis=0)
    kinds = np.where(best < NEARLY_NO_LOSS, "nearly no loss", [kind for kind, _ in cells])
    print("Log loss over that of the best fixed k, and the excess of the one over the other")
    print(pd.Series(kinds).value_counts().to_string())
    table = pd.concat(
        {kind: of.agg(["mean", "max"]).T for kind, of in ratios.groupby(kinds)}, axis=1
    )
    table["all", "excess"] = losses.sub(best, axis=0).mean()
    print(table.sort_values(("all", "excess")).round(4).to_string())


if __name__ == "__main__":
    main()
