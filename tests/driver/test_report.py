"""The report, the plot, and the commands that score and explain."""

import base64
import csv
import io
import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from sklearn import metrics

import oracle_jp
from oracle_jp import JpError, wording
from oracle_jp.report.pictures import colour
from tests.helpers import run_cli
from tests.judged import blobs, labelled

MARKUP = "<img src=x onerror=alert(1)>"
NAME = "<b>a & b"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)

    def after(self, text, count):
        at = len(self.texts) - self.texts[::-1].index(text)
        return self.texts[at : at + count]


@pytest.fixture(scope="module")
def rows():
    points, classes = blobs([50, 30, 20], 2, spread=0.5)
    keys = [f"={MARKUP}{number:03}" for number in range(100)]
    kinds = [f"</td>{number}\x1b" for number in classes]
    return pd.DataFrame({"key": keys, f"$\\oops{{$ {MARKUP}": points[:, 0], "高さ": points[:, 1], "kind": kinds})


@pytest.fixture(scope="module")
def target(new_database, rows):
    with new_database() as target:
        with oracle_jp.connect(target) as database:
            database.cluster(rows, NAME, id="key", exclude="kind", k=15, min_shared=1, scale="none")
        yield target


def test_report_holds_the_results_and_users_text_stays_text(target, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_cli(target, "report", NAME, "--classes", "kind").stderr == "Wrote _b_a_b.html\n"
    page = Page(tmp_path / "_b_a_b.html")
    for title in ("Plot", "Sizes", "Scores", "Agreement", "Profiles", "Outliers", "Other settings", "Timings"):
        assert page.texts.count(title) == 2
    assert NAME in page.texts and "</td>1\x1b" in page.texts
    assert any(text.startswith(f"={MARKUP}") for text in page.texts)
    assert page.after("Adjusted Rand index", 1) == ["1"]
    assert page.after("Share", 4) == ["Silhouette", "Cluster 1", "50", "50.0%"]

    assert not {"script", "link", "iframe"} & {tag for tag, _ in page.elements}
    assert all(attributes.get("href", "#").startswith("#") for _, attributes in page.elements)
    (picture,) = [attributes["src"] for tag, attributes in page.elements if tag == "img"]
    pixels = imread(io.BytesIO(base64.b64decode(picture.removeprefix("data:image/png;base64,"))))[..., :3]
    is_drawn = [(abs(pixels - to_rgb(colour(number))).max(2) < 0.05).any() for number in (1, 2, 3, 5)]
    assert is_drawn == [True, True, True, False]

    with oracle_jp.connect(target) as database:
        scan = database.query("select * from jp_scans")
    hints = [attributes["title"] for _, attributes in page.elements if "min_shared" in attributes.get("title", "")]
    assert len(hints) == len(scan) > 10


def test_plots_and_what_may_be_replaced(target, rows, tmp_path):
    svg, png, other = tmp_path / "plot.svg", tmp_path / "plot.png", tmp_path / "mine.html"
    for command, path in [("plot", svg), ("plot", svg), ("plot", png), ("report", png)]:
        assert run_cli(target, command, NAME, "-o", path).exit_code == 0
    texts = set(ElementTree.parse(svg).getroot().itertext())
    assert {f"{NAME}: 3 clusters by jp", "All 100 rows.", *rows.columns[1:3]} <= texts
    assert imread(png).shape[:2] == (696, 1080)

    other.write_text("<p>Mine</p>")
    assert "exists; choose another name, or pass --force" in run_cli(target, "report", NAME, "-o", other).stderr
    assert other.read_text() == "<p>Mine</p>"
    assert "must end in .png or .svg" in run_cli(target, "plot", NAME, "-o", tmp_path / "plot.gif").stderr


def test_score_command(target, rows):
    points = rows.iloc[:, 1:3]
    result = run_cli(target, "score", NAME, "--classes", "kind", "--against", NAME, "--format", "json")
    scores = {(row["basis"], row["score_name"]): row["score_value"] for row in json.loads(result.stdout)}
    width = metrics.silhouette_score(points, rows.kind)
    assert scores["data", "silhouette"] == pytest.approx(width)
    assert scores["classes", "purity"] == scores["run", "ari"] == 1
    assert f"silhouette {width:.4g}; ari 1 against KIND" in run_cli(target, "show", NAME).stdout

    text = run_cli(target, "score", NAME, "--sample", 50, "--trials", 1).stdout
    assert "estimated from 50 sampled rows" in text and "0 of 1 random sets had an SSE as low" in text
    by_cluster = run_cli(target, "score", NAME, "--by", "cluster", "--format", "csv").stdout
    assert [row["row_count"] for row in csv.DictReader(io.StringIO(by_cluster))] == ["50", "30", "20"]
    assert "--noise goes with" in run_cli(target, "score", NAME, "--noise", "skip").stderr
    assert "go with --classes" in run_cli(target, "score", NAME, "--id", "key").stderr


def test_explain_and_outliers_commands(target, rows, tmp_path):
    result = run_cli(target, "explain", NAME, "--clusters", 2)
    assert result.stdout.startswith("Cluster 1: 50 rows (50.0%)\n  Rule ")
    assert result.stdout.count("(precision 100%, coverage 100%)") == 2
    assert "the largest 2 of 3 clusters" in result.stderr
    profiles = json.loads(run_cli(target, "explain", NAME, "--format", "json").stdout)
    assert profiles[2]["centroid"][1]["mean_value"] == pytest.approx(rows["高さ"][80:].mean())
    listed = list(csv.DictReader(io.StringIO(run_cli(target, "explain", NAME, "--format", "csv").stdout)))
    assert [row["typical_key"] for row in listed] == ["'" + profile["typical"][0] for profile in profiles]

    run_cli(target, "outliers", NAME, "-o", tmp_path / "scores.parquet")
    every = pd.read_parquet(tmp_path / "scores.parquet")
    top = json.loads(run_cli(target, "outliers", NAME, "--top", 3, "--format", "json").stdout)
    assert (len(every), [row["key"] for row in top]) == (100, every.nlargest(3, "outlier_score").key.tolist())


def test_reports_of_odd_runs(target, tmp_path):
    path = tmp_path / "odd.html"
    with oracle_jp.connect(target) as database:
        labelled(database, "odd", np.array([[1.0], [2]]), [0, 0]).report(path)
        page = Page(path)
        assert "Profiles" not in page.texts and page.after("Silhouette", 1) == ["n/a"]
        assert "All 2 rows. The height only spreads them out. Noise is grey." in page.texts

        run = labelled(database, "odd", blobs([120], 3)[0], np.arange(120) // 2 + 1)
        run.explain(clusters=14)
        run.score_against(range(120))
        run.report(path)
        page = Page(path)
        assert page.after("36 more", 2) == ["72", "60.0%"] and page.texts.count("Others") == 2
        assert sum(tag == "article" for tag, _ in page.elements) == 14
        database.drop("odd")
        with pytest.raises(JpError, match="replaced or dropped"):
            run.score()


def test_only_all_and_none_read_as_such():
    shares = (0, 1e-5, 0.25, 0.99999, 1)
    assert [wording.percent(share) for share in shares] == ["0%", "<0.1%", "25.0%", ">99.9%", "100%"]
