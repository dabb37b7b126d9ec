"""Hierarchies against SciPy, and CURE."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from oracle_jp import Database
from tests.helpers import labels_of, make_table, refusal, run_cli

LINKAGES = ["single", "complete", "average", "centroid", "ward"]


def linkage_of(run):
    return np.column_stack([column.to_numpy() for column in run.merges().columns])


@pytest.mark.parametrize("linkage", LINKAGES)
def test_the_tree_is_scipys(module_db, linkage):
    points, _ = make_blobs(70, 3, centers=4, random_state=len(linkage))
    run = Database(module_db).cluster(points, method="hierarchical", linkage=linkage, clusters=5, scale="none")
    expected = hierarchy.linkage(points, linkage)
    np.testing.assert_allclose(linkage_of(run), expected, rtol=1e-9)
    assert adjusted_rand_score(hierarchy.fcluster(expected, 5, "maxclust"), run.cluster_ids()) == 1


@pytest.mark.parametrize("linkage", LINKAGES)
def test_repeated_rows_count_with_their_weight(module_db, linkage):
    random = np.random.default_rng(1)
    points = random.normal(size=(20, 2))[random.integers(0, 20, 60)]
    ours = linkage_of(Database(module_db).cluster(points, method="hierarchical", linkage=linkage))
    assert hierarchy.is_valid_linkage(ours)
    expected = hierarchy.cophenet(hierarchy.linkage(points, linkage))
    np.testing.assert_allclose(hierarchy.cophenet(ours), expected, atol=1e-7)


def test_ward_through_neighbour_lists_with_unequal_weights(module_db):
    random = np.random.default_rng(2)
    points = np.repeat(random.normal(size=(1500, 2)), random.choice([1, 1, 1, 1, 1, 1, 1, 1, 1, 12], 1500), axis=0)
    ours = linkage_of(Database(module_db).cluster(points, method="hierarchical"))
    np.testing.assert_allclose(ours[:, 2], hierarchy.linkage(points, "ward")[:, 2], atol=1e-9)


def test_ties_do_not_make_a_round_for_each_merge(module_db):
    run = Database(module_db).cluster(np.arange(256.0)[:, None], method="hierarchical")
    assert next(line["amount"] for line in run.log() if line["message"] == "merge rounds") < 30


def test_categories_take_average_linkage(module_db):
    rows = {"a": list("xxxyyy"), "b": list("ppqrrs"), "c": list("ijijkk")}
    run = Database(module_db).cluster(rows, method="hierarchical", metric="hamming")
    assert run.settings()["linkage"] == "average"
    assert adjusted_rand_score([1, 1, 1, 2, 2, 2], run.cluster_ids()) == 1


def test_a_stored_tree_is_cut_again_without_its_source(db_target, tmp_path):
    points, blobs = make_blobs(90, 2, centers=[[0, 0], [20, 0], [0, 24]], random_state=0)
    source = tmp_path / "tree.csv"
    np.savetxt(source, points, delimiter=",", header="x,y", comments="")
    assert "Clusters    3" in run_cli(db_target, "cluster", source, "--method", "hierarchical").output
    source.unlink()
    expected = hierarchy.linkage(points, "ward")
    labels = run_cli(db_target, "cut", "tree", "--height", 4, "--save-as", "low", "-o", "-").stdout.split()[1:]
    assert adjusted_rand_score(hierarchy.fcluster(expected, 4, "distance"), [row.split(",")[1] for row in labels]) == 1
    exported = run_cli(db_target, "export", "low", "--what", "merges").stdout.split()[1:]
    np.testing.assert_allclose(np.loadtxt(exported, delimiter=","), expected, rtol=1e-9)
    labels = run_cli(db_target, "export", "tree").stdout.split()[1:]
    assert adjusted_rand_score(blobs, [row.split(",")[1] for row in labels]) == 1
    assert run_cli(db_target, "report", "tree", "-o", tmp_path / "tree.html").exit_code == 0
    assert "The last 39 merges" in (tmp_path / "tree.html").read_text()


def test_cure_shrinks_the_corners_of_a_square(module_db):
    points = np.array([[0, 0], [4, 0], [0, 4], [4, 4], [2, 2]])
    run = Database(module_db).cluster(points, method="cure", clusters=1, representatives=4, shrink=0.5)
    found = run.representatives()["coordinate"].to_numpy().reshape(-1, 2).round(9)
    assert sorted(map(tuple, found)) == [(1, 1), (1, 3), (3, 1), (3, 3)]


def test_cure_keeps_unequal_clusters_whole_among_outliers_and_predicts(module_db):
    random = np.random.default_rng(0)
    bar = random.uniform([0, 0], [20, 2], (1500, 2))
    discs, which = make_blobs([400, 400], centers=[[5, 8], [14, 8]], cluster_std=0.7, random_state=0)
    make_table(module_db, "shapes", np.r_[bar, discs, random.uniform([-10, -10], [30, 20], (40, 2))])
    module_db.call("jp_cure.run", "shapes", "shapes", p_clusters=3, p_sample=500, p_seed=1, p_shrink=0.2)
    labels = labels_of(module_db, "shapes")
    assert adjusted_rand_score([2] * 1500 + which.tolist(), labels[:2300]) > 0.99
    module_db.call("jp_predict.run", "shapes", "shapes")
    assert [label for (label,) in module_db.rows("select cluster_id from jp_predictions order by row_order")] == labels
    module_db.call("jp.rerun", "shapes")
    assert labels_of(module_db, "shapes") == labels


def test_cure_chooses_the_number_of_clusters(module_db):
    points, blobs = make_blobs(400, 4, centers=6, center_box=(-30, 30), random_state=0)
    assert adjusted_rand_score(blobs, Database(module_db).cluster(points, method="cure").cluster_ids()) == 1


def test_refusals(module_db):
    make_table(module_db, "few", [1, 2, 4])
    make_table(module_db, "many", np.arange(12_001))
    run, cure = "jp_hierarchical.run", "jp_cure.run"
    assert "linkage" in refusal(20001, module_db.call, run, "r", "few", p_linkage="median")
    assert "only one" in refusal(20001, module_db.call, run, "r", "few", p_clusters=2, p_height=1)
    assert "from 1 to 3" in refusal(20001, module_db.call, run, "r", "few", p_clusters=4)
    assert "euclidean" in refusal(20012, module_db.call, run, "r", "few", p_linkage="ward", p_metric="manhattan")
    assert "average" in refusal(20010, module_db.call, run, "r", "many", p_linkage="average")
    assert "euclidean" in refusal(20012, module_db.call, cure, "r", "few", p_metric="manhattan")
    module_db.call(cure, "flat", "few")
    assert "no tree" in refusal(20011, module_db.call, "jp_hierarchical.cut", "flat")
    module_db.call(run, "tree", "few")
    assert "clusters" in refusal(20001, module_db.call, "jp_hierarchical.cut", "tree", p_clusters=9)
