import csv
import math
import random
import re
import shlex
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

FIT = ["fit", "hald.csv", "-y", "y"]
STUDY = ["simulate", "study.toml", "--replications", 200]
FIT_FIGURES = {"coefficients", "trace", "tuning", "residuals", "observed"}
BLUE, VERMILION, DARKEST = "#0072b2", "#d55e00", "#06254a"


class Page(HTMLParser):
    """Each element of a report, as (tag, attributes, the text that it starts with)."""

    def __init__(self, path="page.html"):
        super().__init__()
        self.elements = []
        self.text = ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.elements.append([tag, dict(attributes), ""])

    def handle_endtag(self, tag):
        self.elements.append([None, {}, ""])

    def handle_data(self, data):
        self.text += data
        if self.elements:
            self.elements[-1][2] += data

    def texts(self, tag):
        return [text for name, _, text in self.elements if name == tag]


class Drawing:
    """A figure, read back as a reader would: by the labels on its axes."""

    def __init__(self, name, folder="figures"):
        self.root = ElementTree.parse(f"{folder}/{name}.svg").getroot()
        self.labels = [label for label in self.all("text") if "x" in label.attrib]

    def all(self, tag, **attributes):
        found = self.root.findall("{*}" + tag)
        return [element for element in found if attributes.items() <= element.attrib.items()]

    def words(self):
        return [label.text for label in self.all("text")]

    def outlines(self, **attributes):
        """The coordinates of each unbroken piece of each path."""
        paths = "".join(path.get("d") for path in self.all("path", **attributes))
        return [[float(n) for n in re.findall(r"-?[\d.]+", p)] for p in paths.split("M")[1:]]

    def reader(self, axis, logarithmic=False):
        """From pixels to the axis's units."""
        ticks = []
        for label in self.labels:
            anchor = label.get("text-anchor")
            if anchor == {"x": "middle", "y": "end"}[axis] and re.fullmatch(
                r"[\N{MINUS SIGN}\de.]+", label.text
            ):
                value = float(label.text.replace("\N{MINUS SIGN}", "-"))
                # Text is placed by its baseline.
                pixel = float(label.get(axis)) - (4.2 if axis == "y" else 0)
                ticks.append((pixel, math.log(value) if logarithmic else value))
        (p0, v0), (p1, v1) = ticks[0], ticks[-1]
        undo = math.exp if logarithmic else float
        return lambda pixel: undo(v0 + (pixel - p0) * (v1 - v0) / (p1 - p0))


@pytest.fixture
def report(ridgelab):
    """Writes the page and the figures, checks that they are sound, and names the figures."""

    def write(*command):
        ridgelab(*command, "--report", "page.html", "--figures", "figures")
        names = {path.stem for path in Path("figures").glob("*.svg")}
        elements = Page().elements
        assert names == {attributes["id"] for tag, attributes, _ in elements if tag == "figure"}
        assert not any(tag == "script" or {"src", "href"} & set(a) for tag, a, _ in elements)
        for name in names:
            drawing = Drawing(name)
            width, height = (float(drawing.root.get(side)) for side in ("width", "height"))
            assert not re.search(r"nan|inf", " ".join(p.get("d") for p in drawing.all("path")))
            assert all(0 <= n <= max(width, height) for piece in drawing.outlines() for n in piece)
            assert all(0 < float(label.get("x")) < width for label in drawing.labels)
        return names

    return write


def write_data(names, rows, response=lambda x, draw: sum(x) + draw.gauss(0, 1)):
    draw = random.Random(1)
    with open("data.csv", "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow([*names, "y"])
        for _ in range(rows):
            shared = draw.gauss(0, 1)
            x = [shared + draw.gauss(0, 0.3) for _ in names]
            writer.writerow([*x, response(x, draw)])
    return ["data.csv", "-y", "y"]


@pytest.mark.parametrize(
    ("command", "figures"),
    [
        (["diagnose", "hald.csv"], {"vif", "correlations"}),
        (["diagnose", "hald.csv", "--brief"], {"vif"}),
        (FIT, FIT_FIGURES),
        ([*FIT, "-m", "ridge_pca(hkb, r = 2)"], FIT_FIGURES),
        ([*FIT, "-m", "swindel([1, 1, 0, 0])"], FIT_FIGURES),
        ([*FIT, "-m", "(ridge_onestep)"], FIT_FIGURES),
        ([*FIT, "--rule", "not used=1", "--estimator", "2(k)=1"], FIT_FIGURES),
        ([*FIT, "-m", "ols"], FIT_FIGURES - {"trace", "tuning"}),
        (["compare", "hald.csv", "-y", "y", "-m", "all"], {"errors", "coefficients"}),
        (["path", "hald.csv", "-y", "y", "--values", "1,0"], {"trace", "tuning", "vif-trace"}),
        (STUDY, {"winners", "nested-loop", "by-n", "by-correlation", "by-beta"}),
        (["derive", *STUDY[1:]], {"scores"}),
        (
            ["reproduce", "mohamad-2025", "--replications", 50],
            {"table_1", "table_1_probe", "table_3", "table_5", "table_7"},
        ),
        (["methods"], set()),
    ],
)
def test_each_command_has_its_figures_and_prints_the_same(ridgelab, report, command, figures):
    assert report(*command) == figures
    assert ridgelab.json(*command, "--report", "page.html") == ridgelab.json(*command)


def test_the_page_has_the_verdict_first_and_the_tables_numbers(ridgelab, report):
    command = ["diagnose", "longley.csv", "-y", "employed"]
    report(*command)
    verdict = ridgelab.json(*command)["verdict"]
    assert Page().texts("p")[: len(verdict)] == verdict
    assert "1788.51" in Page().texts("td")


def test_the_command_on_the_page_makes_the_page_again(ridgelab):
    Path("hald.csv").rename("Hald's data.csv")
    ridgelab("fit", "Hald's data.csv", "-y", "y", "-m", "ridge(k=hkb)", "--report", "page.html")
    first = Page()
    Path("page.html").unlink()
    ridgelab(*shlex.split(first.texts("pre")[0])[1:])
    assert Page().elements == first.elements


def test_the_methods_paragraph_cites_what_was_used(report):
    report(*FIT, "-m", "liu_type3")
    assert "with k from the rule hkb (Hoerl, Kennard and Baldwin, 1975)" in Page().text
    report(*FIT, "-m", "ridge(k=hkb)", "--rule", "hkb=2*lw")
    assert "Baldwin" not in Page().text
    assert "Lawless and Wang (1976)" in Page().texts("td")


def test_a_saved_study_keeps_its_own_rules(ridgelab, report):
    ridgelab(*STUDY, "--save", "result.json")
    report("simulate", "result.json")
    assert "s2 / mean(abs(alpha))^2" in Page().texts("code")


def test_vif_bars_end_at_the_vifs(ridgelab, report):
    command = ["diagnose", "hald.csv", "-y", "y"]
    report(*command)
    drawing = Drawing("vif")
    ends = [drawing.reader("x", True)(bar[2]) for bar in drawing.outlines(fill=VERMILION)]
    vifs = sorted((row["vif"] for row in ridgelab.json(*command)["terms"]), reverse=True)
    assert ends == pytest.approx(vifs, rel=0.01)


@pytest.mark.parametrize("method", ["ridge(k=hkb)", "ridge(k=km2)", "two_param(k=0.1, d=0.3)"])
def test_the_trace_passes_through_the_fit(ridgelab, report, method):
    report(*FIT, "-m", method)
    fit = ridgelab.json(*FIT, "-m", method)
    drawing = Drawing("trace")
    [[guide, *_]] = drawing.outlines(stroke="#555555")
    assert drawing.reader("x", True)(guide) == pytest.approx(fit["parameters"]["k"], rel=0.01)
    curve = drawing.outlines(stroke=BLUE)[-1]
    right = next(i for i in range(0, len(curve), 2) if curve[i] > guide)
    x0, y0, x1, y1 = curve[right - 2 : right + 2]
    crossing = drawing.reader("y")(y0 + (y1 - y0) * (guide - x0) / (x1 - x0))
    assert crossing == pytest.approx(fit["coefficients"][1]["standardized"], abs=0.003)


@pytest.mark.parametrize("criterion", ["auto", "gcv", "loocv", "cv"])
def test_the_tuning_curve_is_lowest_at_the_chosen_k(report, criterion):
    report("fit", *write_data("abcdef", 30), "-m", f"ridge(k={criterion})")
    drawing = Drawing("tuning")
    curve = max(drawing.outlines(stroke=BLUE), key=len)
    _, lowest = max(zip(curve[1::2], curve[::2], strict=True))
    assert abs(lowest - drawing.outlines(stroke="#555555")[0][0]) <= curve[2] - curve[0]


@pytest.mark.parametrize(("kind", "colour"), [("unbiased", VERMILION), ("sampling", BLUE)])
def test_intervals_are_drawn_on_the_estimate_they_belong_to(ridgelab, report, kind, colour):
    report(*FIT, "--intervals", kind)
    drawing = Drawing("coefficients")
    drawn = [
        drawing.reader("x")(x) for bar in drawing.outlines(stroke=colour)[1:] for x in bar[::2]
    ]
    rows = ridgelab.json(*FIT, "--intervals", kind)["coefficients"][1:]
    ends = [
        r[e] * r["standardized"] / r["estimate"] for r in rows for e in ("conf_low", "conf_high")
    ]
    assert drawn == pytest.approx(ends, abs=0.003)


def test_the_map_is_darkest_at_each_cells_winner(ridgelab, report):
    report(*STUDY)
    drawing = Drawing("winners")
    rows = {float(label.get("y")) - 4.2: label.text for label in drawing.labels}
    boxes = sorted(box for box in drawing.outlines(fill=DARKEST) if len(box) == 5)
    drawn = [name for box in boxes for y, name in rows.items() if box[1] < y < box[3]]
    assert drawn == [row["method"] for row in ridgelab.json(*STUDY)["results"] if row["best"]]


def test_a_factors_figure_shows_geometric_means(ridgelab, report):
    report(*STUDY)
    study = ridgelab.json(*STUDY)
    rows = [row for row in study["results"] if row["method"] == study["ranking"][0]["method"]]
    means = [math.prod(row["mse"] for row in rows if row["n"] == n) ** (1 / 8) for n in (20, 100)]
    drawing = Drawing("by-n")
    drawn = [drawing.reader("y", True)(y) for y in drawing.outlines(stroke=BLUE)[-1][1::2]]
    assert drawn == pytest.approx(means, rel=0.01)


@pytest.mark.parametrize(
    ("name", "command"),
    [("trace", ["fit", "longley.csv", "-y", "employed"]), ("winners", ["simulate", "study.toml"])],
)
def test_the_manuals_figures_are_what_its_commands_make(ridgelab, report, name, command):
    report(*command)
    made, kept = Drawing(name), Drawing(name, ridgelab.root / "docs/figures")
    assert made.words() == kept.words()
    assert made.outlines() == [pytest.approx(piece, abs=0.11) for piece in kept.outlines()]


def test_names_stay_text(report):
    names = ["</svg><script>x", "a & 'b' \"c\"", "{{title}}", "β 人口", "a\x1b\uffffb"]
    shown = [*names[:-1], "a<U+001B><U+FFFF>b"]
    data = write_data(names, 30)
    for command, figure in [("diagnose", "vif"), ("fit", "trace")]:
        assert figure in report(command, *data)
        assert set(shown) <= set(Page().texts("td")) & set(Drawing(figure).words())
        for path in Path("figures").iterdir():
            path.unlink()


def test_many_long_names_stay_apart(report):
    names = [f"Gross domestic product per head at purchasing power parity, {j}" for j in range(90)]
    report("diagnose", *write_data(names, 200))
    for figure, count in [("vif", 75), ("correlations", 60)]:
        rows = [label for label in Drawing(figure).labels if "…" in label.text]
        assert len({label.text for label in rows}) == count
        assert float(rows[1].get("y")) - float(rows[0].get("y")) > float(rows[0].get("font-size"))
        assert f"Of 90, the {count} " in Page().text


def test_a_factors_levels_have_figures_of_their_own(report):
    rows = [f"{i % 7},{'abc'[i % 3]},{i * i % 11}" for i in range(30)]
    Path("data.csv").write_text("\n".join(["x,kind,y", *rows]))
    assert report("fit", "data.csv", "-y", "y") == FIT_FIGURES | {"levels", "level-trace"}
    for figure in ["levels", "level-trace"]:
        assert {"kind[b]", "kind[c]"} <= set(Drawing(figure).words())


def test_extremes_are_said(report):
    for k, label in [("0", "← k = 0"), ("1/0", "k = ∞ →")]:
        assert report(*FIT, "-m", f"ridge(k={k})") == FIT_FIGURES
        assert label in Drawing("trace").words()


def test_an_exact_dependence_has_infinite_bars(report):
    report("diagnose", "hald.csv", "-x", "x1,x2,x3,x1+x2")
    assert Drawing("vif").words().count("infinite") == 3


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_a_large_fit_makes_a_small_report(report, family):
    data = write_data("abc", 20000, lambda x, draw: int(sum(x) > draw.gauss(0, 3)))
    assert report("fit", *data, "--family", family) == FIT_FIGURES
    assert Path("page.html").stat().st_size < 100_000


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--report", "fit.pdf"], "should end in .html"),
        (["--report", "nowhere/fit.html"], "cannot write"),
        (["--report", "a.html", "--save", "a.html"], "two outputs"),
        (["-o", "fit.html"], "--report"),
        (["--figures", "longley.csv/"], "is a file"),
        (["--figures", "nowhere/figures"], "cannot write"),
    ],
)
def test_a_bad_destination_is_refused_before_the_work(ridgelab, arguments, message):
    assert message in ridgelab.refusal(*FIT, *arguments)


@pytest.mark.parametrize(
    "arguments", [["a.html", "--report", "a.html"], ["trace.svg", "--figures", "."]]
)
def test_an_input_is_never_overwritten(ridgelab, arguments):
    Path("hald.csv").rename(arguments[0])
    assert "overwrite an input" in ridgelab.refusal("fit", "-y", "y", *arguments)
