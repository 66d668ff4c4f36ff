import csv
import io
import math
from pathlib import Path

import pytest

MODEL = ("hald.csv", "-y", "y", "--family", "gamma")


@pytest.mark.parametrize("command", ["diagnose", "compare", "path"])
def test_the_other_analyses_take_it(ridgelab, command):
    assert ridgelab.json(command, *MODEL)["family"] == "gamma"


def test_a_saved_model_predicts_the_mean(ridgelab):
    fit = ridgelab.json("fit", *MODEL, "--save", "model.json", "--report", "fit.html")
    assert "A gamma model of y" in Path("fit.html").read_text()
    intercept, *slopes = (row["estimate"] for row in fit["coefficients"])
    first = next(csv.DictReader(Path("hald.csv").read_text().splitlines()))
    eta = intercept + sum(b * float(first[f"x{j}"]) for j, b in enumerate(slopes, 1))
    predicted = ridgelab("predict", "model.json", "hald.csv", "--format", "csv")
    assert float(next(csv.DictReader(io.StringIO(predicted)))["predictions"]) == pytest.approx(
        math.exp(eta)
    )


def test_a_study_takes_a_dispersion(ridgelab):
    study = 'family = "gamma"\nreplications = 4000\nmethods = ["ml"]\n[design]\nn = 400\np = 2\n'
    Path("gamma.toml").write_text(study + "correlation = 0\ndispersion = [0.25, 2]\n")
    for row in ridgelab.json("simulate", "gamma.toml")["results"]:
        # The slopes have the covariance phi (X'X)^-1.
        assert row["mse"] == pytest.approx(row["dispersion"] * 2 / 400, rel=0.07)
    Path("snr.toml").write_text(study + "correlation = 0\nsnr = 2\n")
    assert "give its dispersion" in ridgelab.refusal("simulate", "snr.toml")
