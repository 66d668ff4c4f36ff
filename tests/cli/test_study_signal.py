from pathlib import Path

import pytest


def study(design, family="binomial"):
    head = f'family = "{family}"\nreplications = 50\nmethods = ["ridge(k=1e30)"]\n'
    Path("signal.toml").write_text(f'{head}rank_by = "risk"\n[design]\nn = 40\np = 3\n{design}')
    return "simulate", "signal.toml"


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_signal_is_the_spread_of_the_linear_predictor(ridgelab, family):
    design = 'ar1 = 0.8\nsignal = [0.5, 2]\nbeta = ["equal", "random", [1, 0, -3]]\n'
    rows = ridgelab.json(*study(design, family))["results"]
    # Slopes of 0 have the risk beta' Sigma beta.
    assert sorted(row["signal"] for row in rows) == [0.5] * 3 + [2] * 3
    assert all(row["risk"] == pytest.approx(row["signal"] ** 2) for row in rows)


@pytest.mark.parametrize(
    ("family", "design", "cause"),
    [
        ("gaussian", "signal = 2", "give its snr or r2"),
        ("gamma", "signal = 2", "give its dispersion"),
        ("binomial", "signal = 0", "signal must be positive"),
        ("binomial", "signal = 2\nbeta = [0, 0, 0]", "not zero if snr, r2 or signal is given"),
    ],
)
def test_a_signal_that_cannot_be_had_is_refused(ridgelab, family, design, cause):
    assert cause in ridgelab.refusal(*study(f"ar1 = 0.8\n{design}\n", family))
