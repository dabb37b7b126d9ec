"""Scans, against SciPy's components and scikit-learn's adjusted Rand index."""

import json

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph

from oracle_jp import Database, JpError
from tests.helpers import make_table, refusal, run_cli

POINTS = make_blobs(240, centers=[(0, 0), (9, 0), (0, 9)], random_state=0)[0]
POINT_OF_ROW = np.r_[np.arange(240), [3] * 9, [77] * 2]


@pytest.fixture(scope="module")
def database(module_db):
    make_table(module_db, "scanned", POINTS[POINT_OF_ROW])
    return Database(module_db)


def plain(k, min_shared):
    lists = kneighbors_graph(POINTS, k).toarray()
    return connected_components((lists * lists.T > 0) & (lists @ lists.T >= min_shared))[1][POINT_OF_ROW]


def check(settings, min_size):
    rows = len(POINT_OF_ROW)
    for each in settings:
        k, min_shared = int(each["k"]), int(each["min_shared"])
        labels = plain(k, min_shared)
        sizes = np.bincount(labels)
        kept = sizes[sizes >= min_size]
        assert (each["cluster_count"], each["noise_count"]) == (len(kept), rows - kept.sum())
        assert each["largest_share"] == pytest.approx(kept.max(initial=0) / rows, abs=1e-4)
        stricter = min(k * tenth // 10 for tenth in range(11) if k * tenth // 10 > min_shared)
        apart = 1 - (sizes * (sizes - 1)).sum() / (rows * (rows - 1))
        validity = adjusted_rand_score(labels, plain(k, stricter)) * apart * kept.sum() / rows
        assert each["validity"] == pytest.approx(validity, abs=1e-4)


def test_the_default_grid_has_fifty_settings(database):
    run = database.scan("scanned")
    settings = run.scan().to_pylist()
    assert (run.name, len(settings)) == ("scanned_scan", 50)
    assert {each["k"] for each in settings} == {10, 15, 20, 25, 30}
    check(settings, 5)
    assert max(settings, key=lambda each: each["validity"])["cluster_count"] == 3


def test_a_given_grid_stays_with_the_graph(database):
    run = database.scan("scanned", "given", k="2, 7..8, 23", min_shared=[3, 7, 22], min_size=1)
    settings = run.scan().to_pylist()
    grid = [(7, 3), (8, 3), (8, 7), (23, 3), (23, 7), (23, 22)]
    assert [(each["k"], each["min_shared"]) for each in settings] == grid
    check(settings, 1)
    assert database.rerun("given").scan().to_pylist() == settings
    labelled = database.relabel("given", k=8, min_shared=3)
    assert labelled.info["cluster_count"] == settings[1]["cluster_count"]
    assert labelled.scan().to_pylist() == settings
    graph_id = database.session.value("select graph_id from jp_run_data where current_name = 'given'")
    database.drop("given")
    assert database.session.value("select count(*) from jp_scan_data where graph_id = :id", {"id": graph_id}) == 0


def test_scans_a_stored_run_and_keeps_its_labels(database):
    labels = database.cluster("scanned", "stored", k=12, min_shared=4).cluster_ids()
    check(database.scan_run("stored").scan().to_pylist(), 5)
    run = database.scan_run("stored", k=6, min_shared=range(2), min_size=20)
    assert len(run.scan()) == 2
    check(run.scan().to_pylist(), 20)
    assert np.array_equal(run.cluster_ids(), labels)
    assert "stores 12 neighbours" in refusal(20001, database.scan_run, "stored", k=13)
    assert len(run.scan()) == 2


def test_copies_too_large_for_one_batch_give_the_same_scan(database):
    whole = database.scan("scanned", k="5,9,11").scan()
    database.session.execute("begin jp_search.g_batch_rows := 2000; end;")
    try:
        assert database.scan("scanned", k="5,9,11").scan() == whole
    finally:
        database.session.execute("begin jp_search.g_batch_rows := 4000000; end;")


def test_one_cluster_has_no_validity(database):
    (setting,) = database.scan(POINTS[:30], k=29, min_shared=0).scan().to_pylist()
    assert (setting["cluster_count"], setting["largest_share"], setting["validity"]) == (1, 1, 0)


def test_a_graph_that_was_freed_meanwhile_gets_no_scan(database):
    built = database.cluster("scanned", "freed", k=4, min_shared=1).info["run_id"]
    database.relabel("freed", min_shared=2)
    database.session.execute("update jp_run_data set graph_id = null where run_id = :id", {"id": built})
    assert "during its scan" in refusal(20009, database.scan_run, "freed", k=3, min_shared=1)
    assert len(database.run("freed").scan()) == 0


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        ({"k": "5,,6"}, 20001, "separated by commas"),
        ({"k": "1 0"}, 20001, "separated by commas"),
        ({"k": 2.5}, 20001, "whole numbers"),
        ({"k": 0}, 20001, "k is 0"),
        ({"k": "9..5"}, 20001, "end of a range"),
        ({"k": "1..21"}, 20010, "values of k"),
        ({"k": 240}, 20001, "240 distinct rows"),
        ({"k": 5, "min_shared": 5}, 20001, "min_shared is 5"),
        ({"min_size": 0}, 20001, "min_size is 0"),
    ],
)
def test_refusals(database, options, code, words):
    assert words in refusal(code, database.scan, "scanned", **options)


def test_an_unknown_option_is_refused(database):
    with pytest.raises(JpError, match="scan takes no option clusters"):
        database.scan("scanned", clusters=3)


def test_command_line(db_target, tmp_path):
    source = tmp_path / "points.csv"
    np.savetxt(source, POINTS[POINT_OF_ROW], delimiter=",", header="x,y", comments="")
    result = run_cli(db_target, "scan", source, "-k", "10,12", "--min-shared", "2..3", "--format", "json")
    check(json.loads(result.stdout), 5)
    assert "oracle-jp relabel points_scan -k 1" in result.stderr
    stored = run_cli(db_target, "scan", "--run", "points_scan", "-k", 4, "--format", "csv")
    assert len(stored.stdout.splitlines()) == 5
    assert run_cli(db_target, "scan").exit_code == 2
    assert run_cli(db_target, "scan", "--run", "points_scan", "--metric", "cosine").exit_code == 2
