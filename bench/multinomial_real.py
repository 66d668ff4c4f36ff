"""Checks the multinomial `auto` against other ways to set k, on real tables.

    python bench/multinomial_real.py

Needs what logistic_real.py does. Each package's help page credits its table. A figure is the log
loss on the rows that five stratified folds leave out.
"""

import warnings

import numpy as np
import ridgelab
from logistic_real import Floats, from_r
from sklearn import datasets
from sklearn.model_selection import RepeatedStratifiedKFold

RULES = ("auto", "cv", "reml")
CARS = "Price + MPG.city + MPG.highway + EngineSize + Horsepower + RPM + Length + Wheelbase + Width"
TABLES = [
    ("sklearn::iris", "", 1),
    ("sklearn::wine", "", 1),
    ("sklearn::digits", "", 1),
    ("sklearn::digits", "", 6),
    ("sklearn::digits", "", 23),
    ("MASS::fgl", "type ~ .", 1),
    ("MASS::crabs", "interaction(sp, sex) ~ FL + RW + CL + CW + BD", 1),
    ("MASS::painters", "School ~ .", 1),
    ("MASS::Cars93", f"Type ~ {CARS} + Weight", 1),
    ("AER::BankWages", "job ~ .", 1),
    ("mlbench::DNA", "Class ~ .", 16),
    ("mlbench::Satellite", "classes ~ .", 8),
    ("mlbench::Vehicle", "Class ~ .", 1),
    ("mlbench::Vowel", "Class ~ . - V1", 1),
    ("mlbench::Zoo", "type ~ .", 1),
]
"""The source, its formula if it is in R, and the step between the rows that are used."""


def load(source: str, formula: str, step: int) -> tuple[Floats, Floats]:
    if formula:
        rows = from_r(source, formula)[::step]
        return rows[:, 1:], rows[:, 0]
    x, y = getattr(datasets, source.replace("sklearn::", "load_"))(return_X_y=True)
    return x[::step], y[::step]


def log_loss(x: Floats, y: Floats, rule: str) -> float:
    repeats = 1 if len(y) > 500 else 2
    losses = []
    for train, test in RepeatedStratifiedKFold(n_repeats=repeats, random_state=0).split(x, y):
        method = f"ridge(k={rule})"
        fit = ridgelab.fit(x[train], y[train], method, family="multinomial", intervals="none")
        own = y[test, np.newaxis] == np.array(fit.classes, dtype=float)
        losses.append(-np.log(fit.predict(x[test])[own]))
    return float(np.concatenate(losses).mean())


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print("| table | rows | columns | classes |", *(f"`{rule}` |" for rule in RULES))
    print("| --- " * (4 + len(RULES)) + "|")
    for table in TABLES:
        x, y = load(*table)
        cells = [*x.shape, len(set(y)), *(f"{log_loss(x, y, rule):.3f}" for rule in RULES)]
        print(f"| `{table[0]}` |", *(f"{cell} |" for cell in cells), flush=True)
