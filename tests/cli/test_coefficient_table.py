import csv
import io
import re
from pathlib import Path

import openpyxl

FIT = ["fit", "longley.csv", "-y", "employed"]


def test_longley_has_both_groups_within_100_columns(ridgelab):
    lines = ridgelab(*FIT, "--table", "coefficients").splitlines()
    assert max(map(len, lines)) <= 100
    assert re.fullmatch(r" +-+ Ridge -+  -+ Least squares -+", lines[1])
    assert sum(line.startswith("Term") for line in lines) == 1


def test_the_dagger_is_on_the_estimates_outside_their_intervals(ridgelab):
    rows = ridgelab.json(*FIT)["coefficients"]
    outside = [r["term"] for r in rows if not r["conf_low"] <= r["estimate"] <= r["conf_high"]]
    assert "year" in outside
    assert re.findall(r"^(\S+) +\S+†", ridgelab(*FIT), re.MULTILINE) == outside
    assert "†" not in ridgelab(*FIT, "--intervals", "sampling")


def test_least_squares_is_shown_once(ridgelab):
    heading = ridgelab(*FIT, "-m", "ols", "--table", "coefficients").splitlines()[1]
    expected = ["Term", "Estimate", "Std. error", "Lower 95%", "Upper 95%", "p-value"]
    assert re.split(r"  +", heading) == [*expected, "Standardised"]


def test_latex_keeps_the_groups_side_by_side(ridgelab):
    latex = ridgelab(*FIT, "--table", "coefficients", "--format", "latex")
    assert latex.count(r"\begin{tabular}") == 1
    assert r"\cmidrule(lr){2-4}\cmidrule(l){5-9}" in latex


def test_a_workbook_and_a_page_span_the_groups(ridgelab):
    ridgelab(*FIT, "-o", "fit.xlsx", "--report", "fit.html")
    sheet = openpyxl.load_workbook("fit.xlsx")["coefficients"]
    merged = {cells.coord: cells.start_cell.value for cells in sheet.merged_cells.ranges}
    assert merged == {"B2:D2": "Ridge", "E2:I2": "Least squares"}
    page = Path("fit.html").read_text(encoding="utf-8")
    spans = re.findall(r'<th colspan="(\d)"[^>]*><span>([^<]*)', page)
    assert spans[:2] == [("3", "Ridge"), ("5", "Least squares")]
    assert "Least squares, with 95% interval" in page


def test_an_export_names_hac_its_freedom_and_the_folds(ridgelab):
    fit = [*FIT, "-m", "ridge(k=cv)", "--vcov", "hac"]
    facts = ridgelab.json(*fit)
    notes = next(csv.DictReader(io.StringIO(ridgelab(*fit, "--format", "csv"))))["notes"]
    assert f"are HAC, because {facts['vcov_reason']}" in notes
    assert f"t with {facts['vcov_df']:.4g} degree" in notes
    assert "forward folds" in notes


def test_the_joint_tests_are_printed_only_on_request(ridgelab):
    assert "Joint test" not in ridgelab(*FIT)
    assert "Joint test" in ridgelab(*FIT, "--table", "dependences")
    ridgelab(*FIT, "-o", "fit.txt")
    assert "Joint test" in Path("fit.txt").read_text(encoding="utf-8")


def test_a_report_shows_the_folds_that_chose_k(ridgelab):
    rows = [f"{i % 12},{i % 7},{i * i % 11},{i % 7 + i % 5 + i % 12}\n" for i in range(96)]
    Path("a.csv").write_text("farm,a,b,y\n" + "".join(rows))
    ridgelab("fit", "a.csv", "-y", "y", "--group", "farm", "--report", "fit.html")
    page = Path("fit.html").read_text(encoding="utf-8")
    tuning = page.partition('id="tuning"')[2].partition("</figure>")[0]
    assert "cross-validated error" in tuning.lower()
    assert "REML criterion with" not in page
