import json
from pathlib import Path

import pytest

FARMS = """plot,district,soil,rain,y
001,01,none,1.0,2.1
002,01,sand,2.5,4.4
003,02,clay,3.0,7.2
004,02,none,4.5,6.9
005,03,sand,5.0,9.3
006,03,clay,6.5,12.8
007,01,none,7.0,9.0
008,02,sand,8.5,13.1
"""
FIT = ("fit", "farms.csv", "-y", "y", "-m", "ridge(k=0.1)", "--save", "model.json")


@pytest.fixture(autouse=True)
def farms(ridgelab):
    Path("farms.csv").write_text(FARMS)


def predict(ridgelab, text, *options):
    Path("new.csv").write_text(text)
    return ridgelab.json("predict", "model.json", "new.csv", *options)


def test_every_row_gives_one_prediction(ridgelab):
    fit = ridgelab.json(*FIT, "-x", "soil,log(rain)", "--residuals")
    fitted = [row["fitted"] for row in fit["residuals"]]
    assert predict(ridgelab, "soil,rain\nnone,1\n")["predictions"] == pytest.approx(fitted[:1])
    got = predict(ridgelab, "soil,rain\nSand,2.5\n,\nclay,3\n")["predictions"]
    assert got == pytest.approx([fitted[1], None, fitted[2]])


def test_kept_columns_are_as_they_were_spelt(ridgelab):
    ridgelab(*FIT, "-x", "district,rain", "--factor", "district")
    plain = predict(ridgelab, FARMS)
    for keep in ("plot", "plot,district,rain"):
        kept = predict(ridgelab, FARMS, "--keep", keep)
        assert kept["plot"][:2] == ["001", "002"]
        assert kept["predictions"] == plain["predictions"]
    assert (kept["district"][0], kept["rain"][0]) == ("01", "1.0")
    table = ridgelab("predict", "model.json", "farms.csv", "--keep", "plot", "--format", "csv")
    assert table.startswith("plot,predictions\n001,")
    assert "'plot'" in ridgelab.refusal("predict", "model.json", "farms.csv", "--keep", "plots")


def test_a_new_level_is_the_average_one_on_request(ridgelab):
    ridgelab(*FIT, "-x", "soil,rain")
    text = "soil,rain\nclay,3\nnone,3\nsand,3\npeat,3\nsilt,3\n"
    result = predict(ridgelab, text, "--new-levels", "average", "--interval", "confidence")
    known = result["predictions"][:3]
    assert result["predictions"][3:] == pytest.approx([sum(known) / 3] * 2)
    assert [end is None for end in result["lower"]] == [False] * 3 + [True] * 2
    assert "peat and silt" in result["notes"][-1]["message"]
    message = ridgelab.refusal("predict", "model.json", "new.csv")
    assert "'peat' in row 4" in message
    assert "--new-levels average" in message

    ridgelab(*FIT, "-x", "soil,rain", "--unpenalized", "soil")
    options = ("--new-levels", "average")
    assert "not penalised" in ridgelab.refusal("predict", "model.json", "new.csv", *options)


def test_truth_values_do_for_numbers(ridgelab):
    ridgelab(*FIT, "-x", "rain")
    numbers = predict(ridgelab, "rain\n1\n0\n")["predictions"]
    assert predict(ridgelab, "rain\nTRUE\nfalse\n")["predictions"] == numbers


def test_a_saved_panel_model_keeps_its_lags_within_units(ridgelab):
    rows = [
        f"{u},{2001 + t},{(7 * t + i) ** 2 % 11},{t * i % 5}"
        for i, u in enumerate("abc")
        for t in range(5)
    ]
    text = "firm,Jahr,x,y\n" + "\n".join(reversed(rows)) + "\n"
    Path("farms.csv").write_text(text)
    residuals = ridgelab.json(*FIT, "-x", "lag(x)", "--residuals")["residuals"]
    fitted = {row["row"]: row["fitted"] for row in residuals}
    assert sorted(set(range(1, 16)) - set(fitted)) == [5, 10, 15]
    got = predict(ridgelab, text, "--keep", "firm,Jahr")["predictions"]
    assert got == pytest.approx([fitted.get(row) for row in range(1, 16)])


EMPTY = dict.fromkeys(
    ("terms", "coefficients", "centers", "scales", "interval_coefficients", "interval_factor"), ()
)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({**EMPTY, "intercept": False}, "no terms and no intercept"),
        ({"coefficients": [1, "nan"]}, "not a finite number"),
        ({"dispersion": -1}, "'dispersion' must be"),
        ({"degrees_of_freedom": 0}, "'degrees_of_freedom' must be"),
        ({"time_step": -1}, "'time_step' must be"),
    ],
)
def test_a_damaged_model_is_refused(ridgelab, changes, words):
    ridgelab(*FIT, "-x", "rain")
    model = Path("model.json")
    model.write_text(json.dumps(json.loads(model.read_text()) | changes))
    assert words in ridgelab.refusal("predict", "model.json", "farms.csv")
