"""A mistaken method is an error. Only an estimate that the rows lack is a failure."""

from pathlib import Path

import pytest

MISTAKES = [
    ("ridge_pca(k=cv, r=loocv)", "the same criterion"),
    ("ridge_pca(k=cv1se, r=cv1se)", "cv1se chooses one parameter"),
    ("ridge(k=absent)", "absent"),
]


def study(method, settings="", n=30):
    Path("study.toml").write_text(
        f'replications = 8\nmethods = ["ridge(k=1)", "{method}"]\n{settings}\n'
        f"[design]\nn = {n}\np = 3\nrho = 0.9\n"
    )
    return "simulate", "study.toml"


@pytest.mark.parametrize(("method", "reason"), MISTAKES)
def test_fits_comparisons_and_studies_refuse_alike(ridgelab, method, reason):
    data = ("hald.csv", "-y", "y")
    assert reason in ridgelab.refusal("fit", *data, "-m", method)
    assert reason in ridgelab.refusal("compare", *data, "-m", "ols", "-m", method)
    assert reason in ridgelab.refusal(*study(method))


def test_more_folds_than_the_limit_are_refused(ridgelab):
    assert "limit of 2000" in ridgelab.refusal(*study("ridge(k=cv1se)", "folds = 2500", n=3000))


def test_the_best_value_needs_a_study_with_a_design_of_full_rank(ridgelab):
    best = "ridge(k=best)"
    assert "only in a study" in ridgelab.refusal(
        "compare", "hald.csv", "-y", "y", "-m", "ols", "-m", best
    )
    assert "full rank" in ridgelab.refusal(*study(best, n=3))


def test_a_comparison_goes_on_without_a_method_that_has_no_estimate(ridgelab):
    result = ridgelab.json("compare", "hald.csv", "-y", "y > 95", "--family", "binomial")
    assert "method_failed" in [note["code"] for note in result["notes"]]
    assert result["methods"][1]["k"] > 0
