"""Defaults on data as people have it: spreadsheets with idle columns, shapes in noise, and many columns."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from oracle_jp import Database


@pytest.fixture
def database(module_db):
    return Database(module_db)


def customers(seed, count=400):
    """Three segments, which show in the numbers and mostly in the channel. Region and newsletter are chance."""
    random = np.random.default_rng(seed)
    segment = random.integers(3, size=count)
    channel = np.where(random.random(count) < 0.8, segment, random.integers(3, size=count))
    columns = {
        "Customer No": [f"C{number:04d}" for number in range(count)],
        "Age": random.normal(np.array([24, 45, 68])[segment], 3).round(),
        "Income": random.normal(np.array([25e3, 90e3, 35e3])[segment], 5e3).round(2),
        "Orders": random.poisson(np.array([4, 30, 12])[segment]),
        "Sales channel": np.array(["App", "Web", "Store"])[channel],
        "Region": random.choice(["North", "South", "East", "West"], count),
        "News, by mail": random.choice(["Yes", "No"], count),
    }
    return columns, segment


def test_idle_categories_do_not_split_the_segments(database):
    columns, segment = customers(1)
    run = database.cluster(columns)
    assert adjusted_rand_score(segment, run.cluster_ids()) > 0.95
    assert run.labels().column_names == ["Customer No", "cluster_id"]
    assert run.settings()["exclude"] == 'REGION, "News, by mail"'
    assert run.settings()["weights"] == '"Sales channel":0.03'
    assert database.validate("data").passed
    backwards = {name: values[::-1] for name, values in columns.items()}
    assert np.array_equal(database.cluster(backwards, "backwards").cluster_ids()[::-1], run.cluster_ids())
    assert np.array_equal(database.cluster(columns, "replayed", **run.settings()).cluster_ids(), run.cluster_ids())


@pytest.mark.parametrize("given", [{"metric": "gower"}, {"k": 10}, {"min_shared": 3}, {"weights": "age:1"}])
def test_any_word_on_the_distance_or_the_graph_keeps_equal_weights(database, given):
    assert database.cluster(customers(2, 90)[0], **given).features()["weight"].to_pylist() == [1] * 6


def test_a_postcode_is_no_amount(database):
    random = np.random.default_rng(2)
    columns = {"x": random.random(30), "Post code": random.integers(10_000, 10_009, 30), "phone": np.arange(30) % 2}
    run = database.cluster(columns)
    assert run.features()["column_name"].to_pylist() == ["X", "PHONE"]
    assert "Post code looks like a code" in run.summary()


def test_a_run_with_numbered_rows_is_refreshed_with_numbered_rows(database):
    columns = {"Invoice No": list("abcdef"), "x": [0, 1, 2, 50, 51, 52]}
    database.cluster(columns, "numbered", id="row_id", k=2, min_shared=1)
    assert database.refresh("numbered", columns).labels()["row_id"].to_pylist() == [1, 2, 3, 4, 5, 6]


def test_listed_columns_stay(database):
    run = database.cluster(customers(2, 90)[0], columns=["Age", "Income", "Region"])
    assert run.features()["weight"].to_pylist() == [1, 1, 0.03]


def test_categories_keep_their_weight_beside_numbers_that_say_nothing(database):
    random = np.random.default_rng(3)
    kind = random.integers(3, size=150)
    columns = {"size": random.random(150), "a": np.array(list("pqr"))[kind], "b": np.array(list("xyz"))[kind]}
    run = database.cluster(columns)
    assert run.features()["weight"].to_pylist() == [1, 1, 1]
    assert adjusted_rand_score(kind, run.cluster_ids()) == 1


def test_a_refresh_keeps_the_weights_and_a_refit_chooses_again(database):
    columns, segment = customers(4, 150)
    database.load(columns, "people", id="Customer No")
    chosen = database.cluster("people", id='"Customer No"').features()
    database.relabel("people", min_shared=3, save_as="fixed")
    database.load(columns | {"Region": np.array(["North", "South", "East"])[segment]}, "people", replace=True)
    kept = ["column_name", "weight"]
    for repeat, name in [(database.refresh, "people")] * 2 + [(database.rerun, "fixed")] * 2:
        assert repeat(name).features().select(kept) == chosen.select(kept)
    assert "REGION" in database.refresh("people", refit=True).features()["column_name"].to_pylist()


@pytest.mark.parametrize("method", ["mst", "c2p"])
def test_bars_are_found_in_noise(database, method):
    random = np.random.default_rng(5)
    bar = random.integers(4, size=3000)
    points = np.c_[random.uniform(0, 10, 3000), 3 * bar + random.uniform(0, 1.5, 3000)]
    noise = random.uniform(-1, 11.5, (500, 2))
    assert adjusted_rand_score(bar, database.cluster(np.r_[points, noise], method=method).cluster_ids()[:3000]) > 0.8


def test_mst_leaves_evenly_scattered_rows_whole(database):
    labels = database.cluster(np.random.default_rng(6).random((2000, 2)), method="mst").cluster_ids()
    assert (labels == 1).mean() > 0.98


def test_fcm_lowers_its_fuzziness_until_the_centres_part(database):
    group = np.arange(150) % 3
    rows = np.random.default_rng(9).normal(size=(150, 15)) + 1.3 * (np.arange(15) % 3 == group[:, None])
    run = database.cluster(rows, method="fcm", clusters=3, starts=2)
    assert run.settings()["fuzziness"] < 2
    assert adjusted_rand_score(group, run.cluster_ids()) > 0.7


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("dbscan", {}),
        ("dbscan", {"eps": 2, "min_points": 9, "metric": "manhattan"}),
        ("dbscan", {"metric": "gower"}),
        ("nearest", {"k": 2}),
        ("kmeans", {"clusters": 3, "starts": 2, "scale": "standard"}),
        ("fcm", {"clusters": 2, "starts": 1}),
    ],
)
def test_validate_checks_the_labels_of_other_methods(database, method, options):
    random = np.random.default_rng(7)
    points = (random.normal(size=(240, 2)) * 3 + np.repeat([[0, 0], [25, 0], [0, 25]], 80, axis=0)).round()
    run = database.cluster(points, "checked", method=method, **options)
    assert [each.part for each in database.validate("checked").findings if each.passed] == ["points", "sizes", "labels"]
    swap = "update jp_label_data set cluster_id = 2 where run_id = :run_id and cluster_id = 1 and mod(point_id, 2) = 0"
    assert database.session.execute(swap, {"run_id": run.info["run_id"]}) > 0
    assert "MISMATCH labels" in str(database.validate("checked"))


def test_validate_says_when_a_sample_cannot_check_the_labels(database):
    database.cluster(np.random.default_rng(8).random((200, 2)), "sampled", method="dbscan")
    assert "Labels were not checked" in str(database.validate("sampled", sample=20))
