import csv
import io
from pathlib import Path

import pytest

FIT = ("fit", "housing.csv", "-y", "satisfaction", "--family", "multinomial", "--weights", "count")


def test_a_saved_model_gives_each_class_its_probability(ridgelab):
    ridgelab(*FIT, "--frequency-weights", "--save", "model.json")
    text = ridgelab("predict", "model.json", "housing.csv", "--keep", "count", "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(text)))
    classes = ["High", "Low", "Medium"]
    assert list(rows[0]) == ["count", "predictions", *classes]
    for row in rows:
        assert row["predictions"] == max(classes, key=lambda name: float(row[name]))
    # With free intercepts, each class's expected count is its observed count.
    expected = [sum(float(row["count"]) * float(row[name]) for row in rows) for name in classes]
    assert expected == pytest.approx([668, 567, 446])
    refusal = ridgelab.refusal("predict", "model.json", "housing.csv", "--interval", "confidence")
    assert "no intervals" in refusal


def test_a_report_labels_each_coefficient_with_its_class(ridgelab):
    ridgelab(*FIT, "--report", "fit.html")
    page = Path("fit.html").read_text()
    assert "A multinomial model of satisfaction" in page
    assert "Medium: type[Tower]" in page
