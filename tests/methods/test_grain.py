"""A column of whole numbers must not split clusters into one for each of its values."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from oracle_jp import Database
from tests.helpers import refusal


@pytest.fixture
def database(module_db):
    return Database(module_db)


def people(seed, count):
    random = np.random.default_rng(seed)
    segment = random.integers(3, size=count)
    columns = {
        "id": np.arange(count),
        "age": random.normal(np.array([24, 45, 68])[segment], 3).round(),
        "income": random.normal(np.array([25e3, 90e3, 35e3])[segment], 4e3).round(2),
    }
    return columns, segment


def test_ages_are_not_clusters(database):
    columns, segment = people(1, 2500)
    assert database.cluster(columns, "as_it_is", grain=0).info["cluster_count"] > 10
    run = database.cluster(columns, "people")
    assert adjusted_rand_score(segment, run.cluster_ids()) > 0.98
    assert "rounded to multiples of" in run.summary()
    assert database.validate("people").passed
    assert database.predict("people", columns)["cluster_id"].to_pylist() == run.cluster_ids().tolist()
    backwards = {name: values[::-1] for name, values in columns.items()}
    assert np.array_equal(database.cluster(backwards, **run.settings()).cluster_ids()[::-1], run.cluster_ids())

    database.relabel("people", min_shared=3, save_as="fixed")
    assert database.rerun("fixed").info["point_count"] == run.info["point_count"] < 1500
    assert database.refresh("people", people(2, 2500)[0]).settings()["grain"] == run.settings()["grain"]
    assert database.validate("people").passed


def test_nor_is_a_light_category(database):
    columns, segment = people(3, 4000)
    random = np.random.default_rng(4)
    columns["age"] += random.random(4000)
    columns["shop"] = np.array(list("abc"))[np.where(random.random(4000) < 0.6, segment, random.integers(3, size=4000))]
    run = database.cluster(columns, "shoppers")
    assert adjusted_rand_score(segment, run.cluster_ids()) > 0.98
    assert database.refresh("shoppers", columns).info["point_count"] == run.info["point_count"] < 3000
    assert database.validate("shoppers").passed


def test_nothing_is_rounded_without_need_or_under_a_given_k(database):
    assert "grain" not in database.cluster(people(5, 1500)[0], k=10, min_shared=3).settings()
    assert "grain" not in database.cluster(np.random.default_rng(6).normal(size=(600, 2)).round(1)).settings()
    assert "grain goes with" in refusal(20001, database.cluster, np.eye(4), metric="cosine", grain=1)
