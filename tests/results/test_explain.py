"""Profiles, outlier scores and projections of numeric data, against NumPy and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness
from sklearn.neighbors import LocalOutlierFactor

from oracle_jp import JpError
from tests.judged import blobs, labelled


def test_centroids_traits_and_examples(database):
    points, labels = blobs([50, 40, 30, 5], 35, spread=2)
    points[:, 0] = points[:, 0] * 1000 + 1e12
    labels[:4] = 0
    points, labels = np.vstack([points, points[[10, 10]]]), np.append(labels, labels[[10, 10]])
    scaled = (points - points.mean(0)) / points.std(0)
    profiles = labelled(database, "wide", points, labels, scale="standard").explain(clusters=3)
    assert [(profile["cluster_id"], profile["row_count"]) for profile in profiles] == [(1, 48), (2, 40), (3, 30)]
    for profile in profiles:
        is_own = labels == profile["cluster_id"]
        assert [row["mean_value"] for row in profile["centroid"]] == pytest.approx(points[is_own].mean(0), rel=1e-9)
        assert [row["deviation"] for row in profile["centroid"]] == pytest.approx(points[is_own].std(0))

        weights = np.where(is_own, 1 / is_own.sum(), 1 / (~is_own).sum())
        covariance = np.cov(np.column_stack([is_own, scaled]).T, aweights=weights)
        strengths = covariance[0, 1:] / np.sqrt(covariance[0, 0] * np.diag(covariance)[1:])
        best = np.argsort(-abs(strengths))[:10]
        assert [row["strength"] for row in profile["traits"]] == pytest.approx(strengths[best])
        assert [row["outside"] for row in profile["traits"]] == pytest.approx(points[~is_own].mean(0)[best])

        rows = np.flatnonzero(is_own[:-2])
        keys = [str(row + 1) for row in rows[np.argsort(((scaled[rows] - scaled[is_own].mean(0)) ** 2).sum(1))]]
        assert (profile["typical"], profile["outermost"]) == (keys[:3], keys[:-4:-1])


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_a_rule_is_sql_whose_precision_and_coverage_are_as_stated(database, scale):
    points, labels = blobs([1500, 1200, 900, 600, 20], 2, seed=2, spread=1.2)
    frame = pd.DataFrame({"x": points[:, 0] / 1000, "Y value": (points[:, 1] * 30).round(), "kind": labels})
    database.load(frame, "ruled", replace=True)
    for profile in labelled(database, "ruled", "ruled", labels, exclude="kind", scale=scale).explain():
        picked = np.array(database.session.rows(f"select kind from ruled where {profile['rule_text']}"))
        hits = np.sum(picked == profile["cluster_id"])
        assert profile["rule_precision"] == pytest.approx(hits / len(picked))
        assert profile["rule_coverage"] == pytest.approx(hits / profile["row_count"])
        assert profile["row_count"] < 100 or min(profile["rule_precision"], profile["rule_coverage"]) > 0.8


def test_rules_find_boxes_with_round_bounds(database):
    frame = pd.DataFrame([(x, y) for x in range(0, 90, 3) for y in np.arange(12) / 10], columns=["x", "y"])
    labels = np.select([frame.x.between(30, 60) & frame.y.between(0.4, 0.8), frame.x > 80], [1, 2])
    profiles = labelled(database, "boxes", frame, labels, scale="standard").explain()
    rules = [profile["rule_text"] for profile in profiles]
    assert rules == ["y > 0.3 and y <= 0.8 and x > 29 and x <= 60", "x > 80"]
    assert {(profile["rule_precision"], profile["rule_coverage"]) for profile in profiles} == {(1, 1)}


def test_under_cosine_a_rule_says_that_it_is_about_directions(database):
    frame = pd.DataFrame({"a": [10, 200, 1, 30], "b": [1, 10, 9, 400]})
    first, _ = labelled(database, "angles", frame, [1, 1, 2, 2], metric="cosine").explain()
    assert first["rule_text"] == "a / row_length > 0.6"


def test_with_nothing_to_contrast(database):
    points = np.array([[0.0, 1], [1, 1], [3, 1]])
    (only,) = labelled(database, "one", points, [1, 1, 1]).explain()
    assert (only["rule_text"], only["traits"], only["typical"]) == (None, [], ["2", "1", "3"])
    assert labelled(database, "none", points, [0, 0, 0]).explain() == []


@pytest.mark.parametrize(("stored_k", "asked_k", "used_k"), [(30, None, 20), (12, None, 12), (3, None, 20), (12, 5, 5)])
def test_outlier_scores_are_local_outlier_factors(database, stored_k, asked_k, used_k):
    points = np.vstack([blobs([60, 60], 3)[0], [[40, 40, 40]]])
    run = database.cluster(points, "factors", k=stored_k, min_shared=1, scale="none")
    expected = -LocalOutlierFactor(used_k).fit(points).negative_outlier_factor_
    assert run.outlier_scores(k=asked_k)["outlier_score"].to_numpy() == pytest.approx(expected)
    assert run.outlier_scores(k=asked_k, top=1)["row_key"].to_pylist() == [121]


def test_a_row_that_repeats_often_is_no_outlier(database):
    points = np.vstack([blobs([60], 2)[0], [[30, 30]], [[-40, -40]] * 900])
    scores = database.cluster(points, "repeats", k=20, min_shared=1).outlier_scores()["outlier_score"].to_numpy()
    assert scores[60] > 10 and scores[61:].max() < 1.5 and scores[:60].max() < 4


def plotted(run, **arguments):
    run.call("jp_explain.project", **arguments)
    points = run.read("select row_key, cluster_id, x, y from jp_plot_points where run_name = :name").to_pandas()
    return points.sort_values("row_key"), run.records("select * from jp_plot_axes where run_name = :name")[0]


def test_wide_data_is_projected_on_its_principal_components(database):
    points = np.random.default_rng(0).normal(size=(200, 5)) * [1, 9, 2, 5, 1] + 100
    drawn, axes = plotted(database.cluster(points, "components", k=3, min_shared=0, scale="none"))
    reference = PCA(2).fit(points)
    assert abs(drawn[["x", "y"]].to_numpy()) == pytest.approx(abs(reference.transform(points)), abs=1e-5)
    assert axes["kept_share"] == pytest.approx(reference.explained_variance_ratio_.sum())

    line, axes = plotted(database.cluster(np.outer(range(9), [1, 2, 2]), "line", k=1, min_shared=0, scale="none"))
    assert (abs(line.x).tolist(), line.y.tolist()) == (pytest.approx(abs(np.arange(-4, 5) * 3), abs=1e-9), [0] * 9)


def test_where_a_plane_shows_little_rows_are_placed_by_their_neighbours(database):
    points, _ = blobs([15] * 20, 20, spread=3)
    run = database.cluster(points, "map", k=10, min_shared=1, scale="none")

    def trust(layout, arguments):
        drawn, axes = plotted(run, **arguments)
        assert axes["layout"] == layout
        return trustworthiness(points[drawn.row_key - 1], drawn[["x", "y"]])

    assert trust("linear", {"layout": "linear"}) < 0.93
    assert trust("neighbours", {}) > 0.97
    assert trust("neighbours", {"points": 250}) > 0.97


def test_narrow_data_is_plotted_as_it_is_and_a_sample_keeps_small_clusters(database):
    points, labels = blobs([800, 6], 2)
    run = labelled(database, "narrow", points * [1, 500], labels, scale="standard")
    drawn, axes = plotted(run, points=50)
    assert drawn.cluster_id.value_counts().to_dict() == {1: 50, 2: 5}
    assert drawn[["x", "y"]].to_numpy() == pytest.approx(points[drawn.row_key - 1] * [1, 500])
    assert (axes["layout"], axes["kept_share"]) == ("columns", None)
    for call, message in [
        (lambda: run.call("jp_explain.project", points=1), "points is 1"),
        (lambda: run.explain(clusters=0), "clusters is 0"),
        (lambda: run.outlier_scores(k=806), "k is 806; it must be a whole number from 1 to 805"),
    ]:
        with pytest.raises(JpError, match=message):
            call()
