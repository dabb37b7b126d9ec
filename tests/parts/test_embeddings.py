"""Approximate search, and VECTOR columns on 23ai."""

import json

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import oracle_jp
from benchmarks.data import embeddings
from oracle_jp import JpError, embedded

K = 10


def found_lists(database, name):
    query = "select row_key, neighbour_key from jp_neighbours where run_name = :1 order by neighbour_rank"
    lists = {}
    for row, neighbour in database.session.rows(query, [name]):
        lists.setdefault(int(row) - 1, []).append(int(neighbour) - 1)
    return [lists[row] for row in range(len(lists))]


def true_lists(points):
    return np.argsort(cdist(points, points, "cosine"))[:, 1 : K + 1].tolist()


@pytest.fixture(scope="module")
def points(database):
    points = embeddings(3000, 16, seed=1)
    database.load(points, "embedded_rows")
    return points


def distances_computed(run):
    return sum(line["amount"] for line in run.log() if line["message"] == "distances computed")


def test_approximate_search_does_less_work_and_reports_its_recall(database, points):
    exact = database.cluster("embedded_rows", "exact", metric="cosine", k=K)
    assert found_lists(database, "exact") == true_lists(points)
    assert "measured_recall" not in exact.settings()

    run = database.cluster("embedded_rows", "rough", metric="cosine", k=K, search="approximate", recall=0.8)
    lists = found_lists(database, "rough")
    recall = np.mean([len(set(found) & set(true)) / K for found, true in zip(lists, true_lists(points), strict=True)])
    assert {len(found) for found in lists} == {K}
    assert 0.8 <= recall < 0.99
    assert run.settings()["measured_recall"] == pytest.approx(recall, abs=0.03)
    assert "approximate" in run.summary()
    assert distances_computed(run) < 0.6 * distances_computed(exact)
    report = database.validate("rough", sample=3000)
    assert report.passed
    assert f"recall {recall:.3f}" in str(report)

    database.rerun("rough")
    assert found_lists(database, "rough") == lists


@pytest.mark.parametrize(
    "damage",
    [
        "update jp_neighbour_data set distance = distance * 0.9 where neighbour_rank = 1 and graph_id = :1",
        "delete from jp_neighbour_data where neighbour_rank <= 5 and graph_id = :1",
    ],
)
def test_validate_finds_damage_to_approximate_lists(database, points, damage):
    run = database.cluster(points[:400], "damaged", metric="cosine", k=K, search="approximate")
    assert run.settings()["measured_recall"] == 1
    database.session.execute(damage, [run.info["run_id"]])
    assert not next(each.passed for each in database.validate("damaged").findings if each.part == "neighbours")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"search": "fast"}, "exact, approximate"),
        ({"recall": 0.9}, "recall goes with search approximate"),
        ({"search": "approximate", "recall": 95}, "recall is 95"),
        ({"search": "approximate", "metric": "gower"}, "search goes with metric"),
    ],
)
def test_bad_search_options(database, points, options, message):
    with pytest.raises(JpError, match=message):
        database.cluster("embedded_rows", "bad", **options)


@pytest.fixture(scope="module")
def modern(module_db):
    if module_db.is_embedded:
        with oracle_jp.connect(embedded.connect(":memory:", version=23)) as database:
            yield database
    elif int(module_db.connection.version.split(".")[0]) < 23:
        pytest.skip("VECTOR needs 23ai")
    else:
        yield oracle_jp.Database(module_db)


def make_vectors(database, table, declared, rows):
    database.session.execute(f"create table {table} (id number(9), meaning {declared})")
    with database.session.cursor() as cursor:
        cursor.executemany(
            f"insert into {table} values (:1, to_vector(:2))",
            [(key, row and json.dumps(row)) for key, row in enumerate(rows, 1)],
        )
    database.session.commit()


def test_a_vector_column_is_clustered_validated_and_predicted(modern):
    points = embeddings(520, 96, seed=2)
    make_vectors(modern, "documents", "vector(96, float32)", points.tolist())
    run = modern.cluster("documents", "documents", metric="cosine", k=K, min_shared=2, min_size=1)
    assert run.features()["column_name"].to_pylist()[:2] == ["MEANING[1]", "MEANING[2]"]
    assert found_lists(modern, "documents") == true_lists(points)
    assert any(line["message"] == "points copied as vectors" for line in run.log())
    assert not modern.session.rows("select table_name from user_tables where table_name like 'JP_VECTORS%'")
    assert modern.validate("documents").passed

    make_vectors(modern, "arrivals", "vector(96, float32)", points[::-1].tolist())
    modern.session.execute("""
        declare
          l_dataset jp_dataset_data%rowtype := jp_source.stored(jp_run.published('documents').dataset_id);
        begin
          jp_search.nearest(l_dataset, 1, jp_reader.read_points(l_dataset, 'arrivals'), p_skip_self => false);
        end;""")
    same = "select count(*) from jp_work_neighbours where point_id = neighbour_id and distance = 0"
    assert modern.session.value(same) == len(points)


@pytest.mark.parametrize(
    ("table", "rows", "message"),
    [
        ("ragged", [[1, 2], [1, 2, 3], [3, 4]], "vectors of 2 to 3 dimensions"),
        ("gapped", [[1, 2], None, [3, 4]], r"MEANING\[1\] is empty .* '?2"),
        ("vast", [[1] * 901, [2] * 901], "900"),
    ],
)
def test_bad_vectors(modern, table, rows, message):
    make_vectors(modern, table, "vector", rows)
    with pytest.raises(JpError, match=message):
        modern.cluster(table, "bad", metric="cosine", k=1)
