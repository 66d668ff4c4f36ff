"""Files from earlier releases. They are never regenerated: a new format version adds its own."""

import json
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[1] / "io/fixtures"


def test_a_version_1_model_predicts_as_r_does(ridgelab):
    Path("new.csv").write_text("cyl,wt\n8,3.5\n4,2\n")
    result = ridgelab.json(
        "predict", FIXTURES / "model-1.json", "new.csv", "--interval", "prediction"
    )
    # From lm(mpg ~ log(wt) + factor(cyl), mtcars).
    assert result["predictions"] == pytest.approx([16.446235, 27.863109])
    assert result["upper"] == pytest.approx([21.512642, 32.96879])


@pytest.mark.parametrize("name", ["result-1.json", "result-1-errors.json"])
def test_a_version_1_result_opens_whole(ridgelab, name):
    stored = json.loads((FIXTURES / name).read_text())["summary"]
    shown = ridgelab.json("simulate", FIXTURES / name)
    assert shown["verdict"] == stored["verdict"]
    assert [table["name"] for table in stored["tables"]] == ["results", "ranking"]
    for table in stored["tables"]:
        for column in table["columns"]:
            values = [None if value in ("nan", "") else value for value in column["values"]]
            assert [row[column["name"]] for row in shown[table["name"]]] == values


def test_a_version_1_study_keeps_its_classical_errors(ridgelab):
    stored = FIXTURES / "result-1-errors.json"
    shown = ridgelab.json("simulate", stored)["results"]
    ridgelab("simulate", "--merge", stored, "--save", "now.json")
    study = json.loads(Path("now.json").read_text())["study"]
    assert study["design"][0]["vcov"] == ["classical"]
    Path("study.json").write_text(json.dumps(study))
    again = ridgelab.json("simulate", "study.json")["results"]
    for then, now in zip(shown, again, strict=True):
        for name, value in then.items():
            assert now[name] == (pytest.approx(value, rel=1e-5) if type(value) is float else value)
