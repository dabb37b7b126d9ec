"""Steady cluster ids, and the changes that a refresh reports."""

import numpy as np
import pytest

from oracle_jp import Database, JpError, registry
from tests.helpers import make_table, run_cli

# With k = 2 and no threshold, an evenly spaced chain is one cluster.
CHAINS = {"k": 2, "min_shared": 0, "min_size": 3}
METHOD_OPTIONS = {"rock": {"theta": 0.5, "metric": "hamming"}}


def chain(first_key, start, length):
    return {first_key + step: start + step for step in range(length)}


def store(db, rows):
    make_table(db, "t", list(rows.values()), list(rows))


def ids_of(run, *keys):
    labels = dict(zip(*run.labels().to_pydict().values(), strict=True))
    return [labels[key] for key in keys]


def changes_of(run, number=1):
    return [
        (row["cluster_id"], row["event"], row["other_cluster_id"], row["rows_before"], row["rows_after"])
        for row in run.changes().to_pylist()
        if row["refresh_number"] == number
    ]


@pytest.mark.parametrize("refit", [False, True])
def test_every_kind_of_change_and_an_id_is_never_used_again(db, refit):
    database = Database(db)
    splitting, absorbing, absorbed = chain(100, 0, 30), chain(200, 100, 20), chain(300, 123, 10)
    moving, resting, vanishing = chain(400, 300, 9), chain(500, 400, 8), chain(600, 500, 7)
    store(db, splitting | absorbing | absorbed | moving | resting | vanishing)
    run = database.cluster("t", "r", scale="standard" if refit else "none", **CHAINS)
    assert ids_of(run, 100, 200, 300, 400, 500, 600) == [1, 2, 3, 4, 5, 6]

    rows = chain(100, 0, 22) | chain(126, 26, 4) | absorbing | chain(220, 120, 3) | absorbed | chain(400, 310, 9)
    store(db, rows | resting | chain(700, 600, 40))
    run = database.refresh("r", refit=refit)
    assert ids_of(run, 100, 126, 200, 300, 400, 500, 700) == [1, 8, 2, 2, 4, 5, 7]
    assert changes_of(run) == [
        (1, "drifted", None, 30, 22),
        (2, "drifted", None, 20, 33),
        (3, "merged", 2, 10, 0),
        (4, "drifted", None, 9, 9),
        (6, "vanished", None, 7, 0),
        (7, "born", None, 0, 40),
        (8, "split", 1, 0, 4),
    ]
    assert run.changes()["shift"][3].as_py() == pytest.approx(10 / np.std(range(9)), abs=0.005)
    assert db.rows("select matched_by, rows_added, rows_removed from jp_refreshes") == [("key", 43, 11)]
    assert run.clusters()["cluster_id"].to_pylist() == [1, 2, 4, 5, 7, 8]

    db.execute("delete from t where id between 126 and 129")
    assert changes_of(database.refresh("r", refit=refit), 2) == [(8, "vanished", None, 4, 0)]
    db.execute("insert into t select id + 1000, x1 + 1000 from t where id between 500 and 503")
    run = database.refresh("r", refit=refit)
    assert changes_of(run, 3) == [(9, "born", None, 0, 4)]
    assert len(changes_of(run, 1)) == 7


def test_a_few_stray_rows_do_not_carry_an_id(db):
    database = Database(db)
    store(db, chain(100, 0, 20) | chain(200, 100, 10))
    database.cluster("t", "r", **CHAINS)
    scattered = {201 + step: 1000 * 3**step for step in range(9)}
    store(db, chain(100, 0, 20) | {200: 199} | chain(300, 200, 8) | scattered)
    assert [change[:2] for change in changes_of(database.refresh("r"))] == [(2, "vanished"), (3, "born")]


def test_ids_hold_when_every_key_is_new(db):
    database = Database(db)
    store(db, chain(100, 0, 20) | chain(200, 100, 19))
    database.cluster("t", "r", **CHAINS)
    store(db, chain(300, 0.25, 19) | chain(400, 99.25, 21))
    run = database.refresh("r")
    assert (ids_of(run, 300, 400), changes_of(run)) == ([1, 2], [])
    assert db.rows("select matched_by, rows_added from jp_refreshes") == [("prediction", None)]


def test_a_file_with_no_key_keeps_its_ids_when_its_rows_change_places(db_target, tmp_path):
    def save(values):
        (tmp_path / "rows.csv").write_text("x\n" + "".join(f"{value}\n" for value in values))
        return tmp_path / "rows.csv"

    run_cli(db_target, "cluster", save([0, 1, 2, 3, 50, 51, 52]), "-k", 2, "--min-shared", 0)
    refused = run_cli(db_target, "refresh", "rows")
    assert refused.exit_code == 1 and "give the new one" in refused.stderr
    result = run_cli(db_target, "refresh", "rows", save([50, 51, 52, 53, 54, 0, 1, 2, 3]), "-o", "-")
    assert [line.split(",")[1] for line in result.stdout.split()[1:]] == list("222221111")
    assert "drifted" in run_cli(db_target, "export", "rows", "--what", "changes").stdout
    assert "every cluster carries on" in run_cli(db_target, "refresh", "rows", tmp_path / "rows.csv", "--refit").stdout


def test_the_command_lists_the_largest_changes(db, db_target):
    store(db, chain(1, 0, 200))
    Database(db).cluster("t", "r", **CHAINS)
    db.execute("delete from t where mod(id, 8) < 3")
    db.commit()
    shown = run_cli(db_target, "refresh", "r").stdout
    assert "0 added, 75 removed" in shown and shown.count("split") == 19 and "smaller ones" in shown


def test_baskets_take_in_new_items_and_drift_by_losing_rows(db):
    def baskets(**groups):
        """Basket n of a group holds the group's items n and n + 1."""
        pairs = [(f"{group}{n}", f"{group}{n + m}") for group, span in groups.items() for n in span for m in (0, 1)]
        return {"basket": [basket for basket, _ in pairs], "product": [item for _, item in pairs]}

    database = Database(db)
    database.cluster(baskets(a=range(12), b=range(10)), "r", id="basket", item="product", **CHAINS)
    run = database.refresh("r", baskets(a=range(5), b=range(10), c=range(14)))
    assert ids_of(run, "a0", "b0", "c0") == [1, 2, 3]
    assert [change[:2] for change in changes_of(run)] == [(1, "drifted"), (3, "born")]
    with pytest.raises(JpError, match="no column 'BASKET'"):
        database.refresh("r", {"other": ["a"], "product": ["b"]})


def test_a_scheduled_job_keeps_ids_unless_it_reruns(db):
    database = Database(db)
    store(db, chain(100, 0, 5) | chain(200, 100, 4))
    database.cluster("t", "r", **CHAINS)
    store(db, chain(100, 0, 5) | chain(200, 100, 6))
    for action, expected in [(None, [1, 2]), ("refit", [1, 2]), ("rerun", [2, 1])]:
        db.call("jp_schedule.create_job", "r", None, action)
        db.call("jp_schedule.run_job", "r", action)
        assert ids_of(database.run("r"), 100, 200) == expected


def test_validation_takes_kept_ids_but_not_two_clusters_under_one(db):
    database = Database(db)
    store(db, chain(100, 0, 5) | chain(200, 100, 4))
    database.cluster("t", "r", **CHAINS)
    store(db, chain(100, 0, 5) | chain(200, 100, 6))
    database.refresh("r")
    assert database.validate("r").passed
    db.execute("update jp_label_data set cluster_id = 1")
    assert "labels" in [finding.part for finding in database.validate("r").findings if not finding.passed]


@pytest.mark.parametrize("method", [method.name for method in registry.METHODS if method.name != "jp"])
def test_every_method_refreshes_with_steady_ids_and_predicts_under_them(module_db, method):
    """The smaller blob outgrows the larger, so numbering by size would swap their ids."""
    database, random = Database(module_db), np.random.default_rng(0)
    rows = np.vstack([random.normal(size=(30, 2)), random.normal(size=(36, 2)) + 40])
    takes = {option.name for option in registry.method_named(method).options}
    options = ({"clusters": 2} if "clusters" in takes else {}) | METHOD_OPTIONS.get(method, {})
    if method == "rock":
        rows = np.column_stack([np.sign(rows - 20)] * 3 + [np.sign(random.normal(size=(66, 2)))])
    make_table(module_db, "t", rows[:54])
    before = database.cluster("t", "r", method=method, **options).cluster_ids()
    make_table(module_db, "t", rows)
    after = database.refresh("r").cluster_ids()
    predicted = database.predict("r", "t")["cluster_id"].to_numpy()
    usual = np.bincount(before[:30])[1:].argmax() + 1
    assert usual in after[:30] and usual in predicted[:30] and usual not in after[30:]
    assert set(predicted[30:]) <= {0, *after[30:]}
