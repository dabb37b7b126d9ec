"""Scores and explanations of data that is not plain numbers, against distances worked out here."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn import metrics
from sklearn.neighbors import LocalOutlierFactor

from oracle_jp import JpError
from tests.judged import labelled


def check_distances(run, distances, labels):
    """The silhouette, the typical rows and the plot, for rows whose keys run from 1. Returns the profiles by id."""
    expected = metrics.silhouette_score(distances, labels, metric="precomputed")
    assert run.score() == pytest.approx({"silhouette": expected, "noise_share": 0})
    profiles = {profile["cluster_id"]: profile for profile in run.explain()}
    for cluster_id, profile in profiles.items():
        depths = distances[:, labels == cluster_id].mean(1)
        own = depths[labels == cluster_id]
        shown = [depths[int(profile[kind][0]) - 1] for kind in ("typical", "outermost")]
        assert shown == pytest.approx([own.min(), own.max()])
    run.call("jp_explain.project")
    drawn = run.read("select cluster_id, x, y from jp_plot_points where run_name = :name").to_pandas()
    assert metrics.silhouette_score(drawn[["x", "y"]], drawn.cluster_id) > 0.3
    return profiles


def test_mixed_table_with_gaps(database):
    random = np.random.default_rng(0)
    labels = np.repeat([1, 2, 3], 20)
    days = random.integers(0, 200, 60) + (labels == 2) * 1000 + 19000
    frame = pd.DataFrame(
        {
            "id": range(1, 61),
            "spend": np.where(np.arange(60) % 9 == 0, np.nan, random.random(60) + (labels == 3) * 0.5),
            "joined": pd.to_datetime(days, unit="D"),
            "city": np.where(labels == 1, "L'Aquila", np.where(labels == 3, "Oslo", "Bern")),
        }
    )
    frame.loc[20:24, "city"] = "Oslo"
    numbers = [
        abs(values[:, None] - values) / (np.nanmax(values) - np.nanmin(values))
        for values in (frame.spend.to_numpy(), days)
    ]
    cities = frame.city.to_numpy(dtype=str)
    distances = np.nanmean([*numbers, cities[:, None] != cities], axis=0)
    database.load(frame.assign(kind=labels), "mixed", replace=True)
    run = labelled(database, "mixed", "mixed", labels, exclude="kind")
    profiles = check_distances(run, distances, labels)

    assert profiles[1]["rule_text"] == "city = 'L''Aquila'"
    assert profiles[2]["rule_text"].startswith("joined > date '202")
    for cluster_id, profile in profiles.items():
        assert database.session.rows(f"select kind from mixed where {profile['rule_text']}") == [(cluster_id,)] * 20
    spend, joined, city = profiles[2]["centroid"]
    assert spend["mean_value"] == pytest.approx(frame.spend[20:40].mean())
    assert joined["item"][:10] == str(frame.joined[20:40].mean())[:10]
    assert (city["item"], city["item_share"]) == ("Bern", 0.75)
    assert [(row["inside"], row["outside"]) for row in profiles[3]["traits"] if row["item"]] == [(1, 0.125)]
    with pytest.raises(JpError, match="needs numeric data, and run 'mixed' is on mixed data"):
        run.significance()


def test_a_bound_within_a_day_is_a_timestamp(database):
    moments = pd.to_datetime("2024-03-01 08:00") + pd.to_timedelta([0, 1, 2, 120, 121, 122], unit="m")
    run = labelled(database, "hours", pd.DataFrame({"seen": moments, "side": list("ababab")}), [1, 1, 1, 2, 2, 2])
    assert run.explain()[0]["rule_text"] == "seen <= timestamp '2024-03-01 09:01:00'"


def test_baskets(database):
    random = np.random.default_rng(1)
    labels = np.repeat([1, 2, 3], 16)
    items = np.array(["tea", "coffee", "nails", "wood", "bag", *(f"odd {number}" for number in range(12))])
    holds = random.random((48, len(items))) < 0.06
    holds[:, :4] = np.array([[1, 0, 0, 0]] * 9 + [[0, 1, 0, 0]] * 7 + [[0, 0, 1, 1]] * 16 + [[0, 0, 1, 0]] * 16)
    holds[:, 4] = labels == 1
    holds[32:40, 4] = True
    baskets, places = np.nonzero(holds)
    frame = pd.DataFrame({"id": baskets + 1, "item": items[places], "shop": labels[baskets]})
    run = labelled(database, "baskets", frame, labels, id="id", item="item")
    profiles = check_distances(run, squareform(pdist(holds, "jaccard")), labels)
    assert profiles[2]["rule_text"] == "has 'wood'"
    assert [(row["item"], row["item_share"]) for row in profiles[2]["centroid"][:2]] == [("nails", 1), ("wood", 1)]
    assert [(row["item"], row["outside"]) for row in profiles[2]["traits"][:2]] == [("wood", 0), ("nails", 0.5)]
    assert run.score_against("shop")["ari"] == 1


def test_words_join_by_or_and_by_and(database):
    texts = ["red car"] * 7 + ["blue car"] * 5 + ["red fish", "blue fish"] + ["boat car", "ship car", "boat"] * 8
    frame = pd.DataFrame({"line": [f"{text} word{'x' * at}" for at, text in enumerate(texts)]})
    run = labelled(database, "words", frame, [1] * 12 + [0] * 2 + [2] * 24, text="line")
    profiles = run.explain()
    assert [profile["rule_text"] for profile in profiles] == [
        "has 'boat' or has 'ship'",
        "(has 'red' or has 'blue') and has 'car'",
    ]
    assert {(profile["rule_precision"], profile["rule_coverage"]) for profile in profiles} == {(1, 1)}


def test_places_across_the_date_line(database):
    random = np.random.default_rng(2)
    labels = np.repeat([1, 2], 15)
    degrees = np.array([[-17, 180]] * 15 + [[48, 11]] * 15) + random.uniform(-1, 1, (30, 2))
    degrees[:, 1] = (degrees[:, 1] + 180) % 360 - 180
    frame = pd.DataFrame(degrees, columns=["lat", "lon"])
    run = labelled(database, "places", frame, labels, metric="haversine", k=10, max_distance=60)
    distances = metrics.pairwise.haversine_distances(np.radians(degrees))
    profiles = check_distances(run, distances, labels)
    assert [abs(row["mean_value"]) for row in profiles[1]["centroid"]] == pytest.approx([17, 180], abs=0.4)
    assert profiles[2]["rule_text"] == "lat > 0"
    drawn = run.read("select row_key, y, x from jp_plot_points where run_name = :name").to_pandas()
    assert drawn.sort_values("row_key")[["y", "x"]].to_numpy() == pytest.approx(degrees)
    factors = -LocalOutlierFactor(10, metric="precomputed").fit(distances).negative_outlier_factor_
    assert run.outlier_scores()["outlier_score"].to_numpy() == pytest.approx(factors, rel=1e-6)


def test_given_pairs_have_typical_rows_and_no_rule(database):
    labels = np.repeat([1, 2], 6)
    distances = squareform(pdist(np.random.default_rng(3).random((12, 2)) + labels[:, None] * 3))
    a, b = np.triu_indices(12, 1)
    frame = pd.DataFrame({"a": a + 1, "b": b + 1, "apart": distances[a, b]})
    run = labelled(database, "pairs", frame, labels, metric="distance", columns="a,b,apart")
    profile = check_distances(run, distances, labels)[1]
    assert (profile["rule_text"], profile["centroid"], profile["traits"]) == (None, [], [])
    assert run.score_against(labels)["ari"] == 1
