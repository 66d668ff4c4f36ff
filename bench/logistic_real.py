"""Checks `auto` against other ways to set k, on real tables with a binary response.

    python bench/logistic_real.py

Needs ridgelab, pandas and scikit-learn, and R with AER, mlbench and robustbase.
Each package's help page credits its table. A figure is the log loss on the rows left out of
training, averaged over the splits; a ratio is that over the least of the rivals'.
"""

import io
import subprocess
import warnings
from typing import Literal

import numpy as np
import pandas as pd
import ridgelab
from numpy.typing import NDArray
from sklearn import datasets

Floats = NDArray[np.float64]
Response = str | tuple[list[int], list[int]]
"""An R formula; or the classes that count as the event, and those that count as its absence."""

SIZES = (40, 100, 300)
SPLITS = 50
LEAST_TEST_ROWS = 35
LEAST_OF_A_CLASS = 3
RIVALS: dict[str, tuple[str, Literal["sd"] | None]] = {
    "reml_prior(2, 2.7)": ("reml_prior(2, 2.7)", None),
    "reml": ("reml", None),
    "cv": ("cv", None),
    "1 on sd": ("1", "sd"),
    "2 on sd": ("2", "sd"),
}
SEEN: dict[str, Response] = {
    "sklearn::breast_cancer": ([0], [1]),
    "sklearn::wine": ([1], [0, 2]),
    "sklearn::iris": ([1], [2]),
    "sklearn::digits": ([3], [8]),
    "MASS::Pima.te": "type == 'Yes' ~ .",
    "MASS::biopsy": "class == 'malignant' ~ . - ID",
    "MASS::birthwt": "low ~ . - bwt - race + factor(race)",
    "MASS::crabs": "sex == 'M' ~ . - index",
    "AER::SwissLabor": "participation == 'yes' ~ .",
    "AER::HMDA": "deny == 'yes' ~ .",
    "AER::PSID1976": "participation == 'yes' ~ . - hours - wage - repwage - fincome - tax",
    "AER::Affairs": "affairs > 0 ~ .",
    "robustbase::foodstamp": "participation ~ .",
    "survival::pbc": "status == 2 ~ . - id - time",
    "mlbench::Sonar": "Class == 'M' ~ .",
    "mlbench::Ionosphere": "Class == 'good' ~ . - V2",
}
"""These showed that the simulated designs needed groups, and so had a part in the choice."""
FRESH: dict[str, Response] = {
    "sklearn::digits": ([1], [7]),
    "mlbench::Vehicle": "Class == 'bus' ~ .",
    "mlbench::Glass": "Type == 1 ~ .",
    "mlbench::HouseVotes84": "Class == 'democrat' ~ .",
    "mlbench::Satellite": "ifelse(grepl('damp', classes), grepl('very', classes), NA) ~ .",
    "MASS::cats": "Sex == 'M' ~ .",
    "MASS::Melanoma": "status == 1 ~ . - time",
    "MASS::Boston": "crim > median(crim) ~ .",
    "rpart::kyphosis": "Kyphosis == 'present' ~ .",
    "boot::urine": "r ~ .",
    "AER::CreditCard": "card == 'yes' ~ . - expenditure - share",
    "survival::gbsg": "status ~ . - pid - rfstime",
}


def from_r(source: str, model: str) -> Floats:
    """The complete rows: the response, and then the predictors, with factors as indicators."""
    package, name = source.split("::")
    program = f"""
        suppressWarnings(suppressMessages({{library({package}); data({name})}}))
        frame <- model.frame(formula(terms({model}, data = {name}, simplify = TRUE)), {name})
        write.csv(cbind(model.response(frame), model.matrix(terms(frame), frame)[, -1]),
                  row.names = FALSE)"""
    text = subprocess.check_output(["Rscript", "-"], input=program, text=True)
    return np.asarray(pd.read_csv(io.StringIO(text)), dtype=float)


def load(source: str, response: Response) -> tuple[Floats, Floats]:
    if isinstance(response, str):
        rows = from_r(source, response)
        return rows[:, 1:], rows[:, 0]
    events, others = response
    x, classes = getattr(datasets, source.replace("sklearn::", "load_"))(return_X_y=True)
    kept = np.isin(classes, events + others)
    return x[kept], np.isin(classes[kept], events).astype(float)


def log_losses(x: Floats, y: Floats, n: int) -> dict[str, float]:
    random = np.random.default_rng(n)
    losses: list[dict[str, float]] = []
    while len(losses) < SPLITS:
        train, test = np.split(random.permutation(len(y)), [n])
        if not LEAST_OF_A_CLASS <= y[train].sum() <= n - LEAST_OF_A_CLASS:
            continue
        losses.append({})
        for name, (k, scale) in {"auto": ("auto", None), **RIVALS}.items():
            try:
                fit = ridgelab.fit(
                    x[train], y[train], f"ridge(k={k})", family="binomial", scale=scale, threads=1
                )
            except ridgelab.InputError:
                if name not in ("reml", "cv"):
                    raise
                # These can choose k = 0 under separation. That does not count against them.
                losses[-1][name] = losses[-1]["auto"]
                continue
            log_odds = fit.intercept + x[test] @ fit.coef
            losses[-1][name] = float(np.mean(np.logaddexp(0, log_odds) - y[test] * log_odds))
    return dict(pd.DataFrame(losses).mean())


def report(tables: dict[str, Response]) -> None:
    rows = {}
    for source, response in tables.items():
        x, y = load(source, response)
        for n in SIZES:
            if n + LEAST_TEST_ROWS <= len(y):
                rows[source, x.shape[1], n] = log_losses(x, y, n)
    losses = pd.DataFrame(rows).T.rename_axis(["table", "p", "n"])
    least = losses[list(RIVALS)].min(axis=1)
    ratios = losses.div(least, axis=0)
    print(ratios.assign(least=least).round(3).to_string())
    print(ratios.agg(["mean", "median", "max"]).round(3).to_string(), flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ridgelab.Note)
    report(SEEN)
    report(FRESH)
