"""A refresh against a full run and against SciPy."""

import re

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from oracle_jp import Database
from tests.conftest import ROOT
from tests.helpers import labels_of, make_table, refusal


def result_of(db, name):
    """All that a run shows, with each cluster named by its first row."""
    run = Database(db).run(name)
    first_rows = {0: -1}
    partition = [first_rows.setdefault(label, row) for row, label in enumerate(labels_of(db, name))]
    return partition, run.neighbours().to_pylist(), run.links().to_pylist(), run.info["link_count"]


def figure(db, name, what):
    return next((line["amount"] for line in Database(db).run(name).log() if line["message"] == what), None)


def changed(random, rows, draw, count):
    """Inserts, updates, deletes and repeats `count` rows in all."""
    rows = dict(rows)
    for action in random.integers(0, 4, count):
        key = int(random.choice(list(rows)))
        if action == 0:
            del rows[key]
        else:
            rows[key if action == 1 else max(rows) + 1] = rows[key] if action == 2 else draw(1)[0]
    return rows


def store(db, rows):
    make_table(db, "t", list(rows.values()), list(rows))


def borrows(db, name):
    query = "select count(*) from jp_base_data b join jp_run_data r on r.graph_id = b.graph_id where current_name = :n"
    return bool(db.value(query, {"n": name}))


SHAPES = {
    "ties": ({}, lambda random, n: random.integers(0, 25, (n, 2))),
    "one column": ({"metric": "manhattan"}, lambda random, n: random.normal(size=(n, 1)) + 1e9),
    "unequal density": ({"metric": "sqeuclidean"}, lambda random, n: random.normal(size=(n, 2)) ** 5 / 100),
    "directions": ({"metric": "cosine"}, lambda random, n: random.integers(-4, 5, (n, 3))),
    "many columns": ({"metric": "minkowski", "power": 3}, lambda random, n: random.normal(size=(n, 34))),
    "the globe": ({"metric": "haversine"}, lambda random, n: random.uniform((-90, -180), (90, 180), (n, 2))),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_refresh_equals_a_full_run(module_db, shape):
    db, database, random = module_db, Database(module_db), np.random.default_rng(len(shape))
    options, draw = SHAPES[shape]
    options = {"k": 5, "min_shared": 2, "min_size": 3, **options} | ({} if shape == "the globe" else {"scale": "none"})
    rows = dict(enumerate(draw(random, 400), 1))
    store(db, rows)
    database.cluster("t", "kept", **options)
    for count in (6, 8):
        rows = changed(random, rows, lambda n: draw(random, n), count)
        # Under cosine a row of zeros is skipped.
        store(db, rows | ({0: np.zeros(3)} if shape == "directions" else {}))
        database.refresh("kept")
        assert 0 < figure(db, "kept", "lists redone") < 200
    database.cluster("t", "full", **options)
    assert result_of(db, "kept") == result_of(db, "full")


def test_a_long_series_keeps_its_scaling_and_matches_scipy(db):
    database, random, k = Database(db), np.random.default_rng(5), 4

    def draw(count):
        return random.normal(size=(count, 2)) * (1, 1000)

    rows = dict(enumerate(draw(300), 1))
    spreads = np.std(list(rows.values()), axis=0)
    store(db, rows)
    database.cluster("t", "r", k=k, min_shared=1, scale="standard")
    ways = []
    for count in (0, 5, 25, 4, 150):
        rows = changed(random, rows, draw, count)
        store(db, rows)
        database.refresh("r")
        ways.append((figure(db, "r", "lists redone") is not None, borrows(db, "r")))
        points, point_of_row = np.unique([rows[key] for key in sorted(rows)], axis=0, return_inverse=True)
        lists = np.zeros((len(points),) * 2, int)
        np.put_along_axis(lists, cdist(points / spreads, points / spreads).argsort()[:, 1 : k + 1], 1, axis=1)
        expected = connected_components(lists * lists.T * (lists @ lists.T))[1][point_of_row]
        found = labels_of(db, "r")
        assert len(set(zip(found, expected, strict=True))) == len(set(found)) == len(set(expected))
        assert count != 5 or database.validate("r").passed
    assert ways == [(True, True), (True, True), (True, False), (True, True), (False, False)]


def test_a_borrowed_graph_serves_other_runs_and_is_freed_with_the_last(db):
    database, random = Database(db), np.random.default_rng(1)
    rows = dict(enumerate(random.random((300, 2)), 1))
    store(db, rows)
    database.cluster("t", "r", k=6, min_shared=2)
    for step in range(3):
        rows = changed(random, rows, lambda n: random.random((n, 2)), 3)
        store(db, rows)
        database.refresh("r" if step == 0 else "smaller")
        if step == 0:
            assert database.validate("r").passed
            database.relabel("r", k=4, min_shared=1, save_as="smaller")
            database.drop("r")
    assert borrows(db, "smaller")
    database.cluster("t", "full", k=4, min_shared=1)
    assert result_of(db, "smaller") == result_of(db, "full")
    db.execute("delete from t where id > 100")
    database.refresh("smaller")
    database.rerun("full")
    assert result_of(db, "smaller") == result_of(db, "full")
    database.drop("smaller")
    database.drop("full")
    for table in ("neighbour", "link", "base", "base_point", "refresh", "change"):
        assert db.value(f"select count(*) from jp_{table}_data") == 0, table


def test_only_the_views_and_the_refresh_read_the_tables_of_lists_and_links():
    """Any other reader would miss the rows that a refreshed graph borrows."""
    files = [path for pattern in ("sql/**/*.*", "oracle_jp/**/*.py") for path in ROOT.glob(pattern)]
    readers = {path.name for path in files if re.search(r"(from|join)\s+jp_(neighbour|link)_data", path.read_text())}
    assert readers == {"graphs.sql", "jp_delta.pkb"}


def test_a_failed_refresh_is_logged_and_leaves_the_result_and_a_new_run_numbers_afresh(db):
    database = Database(db)
    make_table(db, "t", [0, 1, 2, 3, 50, 51, 52])
    database.cluster("t", "r", k=2, min_shared=0)
    before = result_of(db, "r")
    db.execute("insert into t values (8, null)")
    assert "X1" in refusal(20006, database.refresh, "r")
    assert result_of(db, "r") == before
    db.execute("update t set x1 = 53 where id = 8")
    db.execute("alter table t rename to moved")
    refusal(20003, database.refresh, "r", refit=True)
    assert db.value("select count(*) from jp_runs where status = 'failed'") == 2
    db.execute("insert into moved values (9, 54)")
    assert database.cluster("moved", "r", k=2, min_shared=0).cluster_ids().tolist() == [2] * 4 + [1] * 5
    assert db.rows("select * from jp_refreshes") == []
    refusal(20008, database.refresh, "unknown")
    db.execute("delete from moved where id > 2")
    assert "k is 2" in refusal(20001, database.refresh, "r")


def test_a_refresh_is_refused_while_another_session_makes_the_run(db):
    make_table(db, "t", [0, 1, 2, 3, 50, 51, 52])
    Database(db).cluster("t", "r", k=2, min_shared=0)
    with db.another() as other:
        other.call("jp_run.begin_run", "r", "jp", "jp.run")
        refusal(20009, db.call, "jp_refresh.run", "r")
        other.call("jp_run.abandon", -1, "enough")
    assert labels_of(db, "r") == [1] * 4 + [2] * 3


def test_refit_chooses_the_scaling_again_and_refresh_does_not(db):
    database, random = Database(db), np.random.default_rng(0)
    make_table(db, "t", random.random((60, 2)))
    assert database.cluster("t", "r", k=5, min_shared=1).info["scaling"] == "none"
    db.execute("create view wide as select id, x1, x2 * 1000 as x2 from t")
    assert database.refresh("r", "wide").info["scaling"] == "none"
    refitted = database.refresh("r", refit=True)
    assert (refitted.info["scaling"], refitted.info["source_name"]) == ("standard", "WIDE")


def test_a_run_with_no_labels_is_repeated(db):
    make_table(db, "t", [0, 1, 2, 50])
    db.call("jp.build_neighbours", "r", "t", p_k=2)
    db.execute("insert into t values (5, 7)")
    assert Database(db).refresh("r").info["row_count"] == 5


def test_an_automatic_run_equals_a_replay_of_its_resolved_settings(db):
    database, random = Database(db), np.random.default_rng(2)

    def draw(count):
        return random.normal(size=(count, 2)) + 12 * random.integers(0, 3, (count, 1))

    rows = dict(enumerate(draw(400), 1))
    store(db, rows)
    settings = database.cluster("t", "r").settings()
    store(db, changed(random, rows, draw, 4))
    assert database.refresh("r").settings() == settings and figure(db, "r", "lists redone")
    database.cluster("t", "full", **settings)
    assert result_of(db, "r") == result_of(db, "full")


def test_new_rows_far_from_everything_are_left_to_the_full_search(db):
    database, random = Database(db), np.random.default_rng(3)
    rows = dict(enumerate(random.random((500, 2)), 1))
    store(db, rows)
    database.cluster("t", "r", k=3, min_shared=1, scale="none")
    ring = [(2 * np.cos(angle), 2 * np.sin(angle)) for angle in np.linspace(0, 6, 12)]
    store(db, rows | dict(enumerate([*ring, *((10.0**power, 0) for power in range(2, 40))], 1000)))
    database.refresh("r")
    database.cluster("t", "full", k=3, min_shared=1, scale="none")
    assert figure(db, "r", "lists redone") and result_of(db, "r") == result_of(db, "full")
