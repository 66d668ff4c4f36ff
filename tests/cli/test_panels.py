"""Five columns of Ayres and Donohue's (2003) panel of US states, as `Guns` in R's AER package has
them. The expected values are those of R's lm."""

from pathlib import Path

import pytest

GUNS = Path(__file__).parent / "data/guns.csv"


def estimates(fit):
    return [row["estimate"] for row in fit["coefficients"]]


@pytest.mark.parametrize("roles", [(), ("--time", "year"), ("--time", "year", "--group", "state")])
def test_differences_stay_within_a_state(ridgelab, roles):
    terms = ("-y", "diff(log(violent))", "-x", "diff(log(prisoners)),diff(log(income))")
    fit = ridgelab.json("fit", GUNS, *terms, "-m", "ols", *roles)
    assert (fit["time"], fit["group"], fit["n"]) == ("year", "state", 1122)
    assert estimates(fit) == pytest.approx([0.00848017842, -0.02469166352, -0.02063591040])


def test_a_penalty_spares_the_fixed_effects(ridgelab):
    terms = ("-y", "log(violent)", "-x", "log(prisoners),state,year", "--factor", "year")
    fit = ridgelab.json("fit", GUNS, *terms, "-m", "ridge(k=1e-4)")
    assert estimates(fit)[1] == pytest.approx(-0.0908638477, rel=0.01)
    shrunk = ridgelab.json("fit", GUNS, *terms, "-m", "ridge(k=1e9)")
    assert shrunk["edf"] == pytest.approx(51 + 23 - 1)
