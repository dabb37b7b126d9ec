"""Clusters chosen with no threshold, against the classes that the data was drawn from."""

import numpy as np
import pytest
from sklearn.datasets import load_iris, make_circles, make_moons

from benchmarks.labelled import quality
from tests.helpers import labels_of, make_table, refusal, run_cli


def blobs(sizes, columns, seed=0):
    """Spreads from 0.5 to 2, and centres at least 40 apart."""
    random = np.random.default_rng(seed)
    classes = np.repeat(np.arange(len(sizes)), sizes)
    centres = np.zeros((len(sizes), columns))
    centres[:, 0], centres[:, 1] = np.divmod(np.arange(len(sizes)), np.ceil(len(sizes) ** 0.5))
    spreads = random.uniform(0.5, 2, (len(sizes), 1))
    return 40 * centres[classes] + random.normal(size=(len(classes), columns)) * spreads[classes], classes


def agreement(classes, labels):
    return quality(np.asarray(classes) + 1, labels)


def clustered(database, rows, **options):
    """The run, once the NumPy reference has agreed with it."""
    run = database.cluster(rows, "automatic", **options)
    report = database.validate(run.name, sample=20)
    assert report.passed and report.findings[-1].part == "labels", str(report)
    return run


def notices(run):
    return " ".join(line["message"] for line in run.log() if line["kind"] == "notice")


@pytest.mark.parametrize("columns", [2, 8, 64])
def test_finds_blobs_of_unequal_size_and_spread(database, columns):
    rows, classes = blobs([400, 150, 60, 30], columns)
    run = clustered(database, rows, scale="none")
    assert run.info["cluster_count"] == 4
    assert agreement(classes, run.cluster_ids()) > 0.97


@pytest.mark.parametrize(
    ("rows", "classes"),
    [make_moons(600, noise=0.06, random_state=0), make_circles(600, noise=0.04, factor=0.4, random_state=0)],
    ids=["moons", "rings"],
)
def test_finds_shapes(database, rows, classes):
    assert agreement(classes, clustered(database, rows).cluster_ids()) > 0.97


def test_parts_blobs_that_touch(database):
    random = np.random.default_rng(0)
    classes = np.arange(2000) % 5
    rows = np.c_[5.5 * classes, 0 * classes] + random.normal(size=(2000, 2))
    assert agreement(classes, clustered(database, rows).cluster_ids()) > 0.93


def test_shortens_the_lists_for_many_small_clusters(database):
    rows, classes = blobs([6] * 60, 2)
    run = clustered(database, rows)
    labels, settings = run.cluster_ids(), run.settings()
    assert settings["k"] == 5
    assert agreement(classes, labels) > 0.95
    assert np.array_equal(database.cluster(rows, **settings).cluster_ids(), labels)


def test_squared_distances_give_the_same_clusters(database):
    rows = np.random.default_rng(0).normal(size=(400, 1)) + np.arange(400).reshape(-1, 1) % 2 * 7
    labels = database.cluster(rows).cluster_ids()
    assert labels.max() >= 2
    assert np.array_equal(clustered(database, rows, metric="sqeuclidean").cluster_ids(), labels)


def test_scatter_between_clusters_is_noise(database):
    rows, classes = blobs([200] * 4, 8)
    scatter = np.random.default_rng(1).uniform(-30, 70, (200, 8))
    labels = clustered(database, np.r_[rows, scatter], scale="none").cluster_ids()
    assert agreement(classes, labels[:800]) > 0.97
    assert (labels[800:] == 0).mean() > 0.85


@pytest.mark.parametrize("columns", [1, 2, 8])
def test_uniform_rows_have_no_structure(database, columns):
    run = clustered(database, np.random.default_rng(columns).random((800, columns)))
    assert run.info["cluster_count"] == 1
    assert "No structure was found" in run.summary()


def test_iris_parts_setosa_and_gives_three_when_asked(database):
    rows, species = load_iris(return_X_y=True)
    assert agreement(species == 0, clustered(database, rows).cluster_ids()) == 1
    run = clustered(database, rows, clusters=3)
    assert (run.info["cluster_count"], notices(run)) == (3, "")
    assert agreement(species, run.cluster_ids()) > 0.7


def test_meets_the_floor_on_public_data(database, shared_data):
    names = ["iris", "vowel", "aggregation", "compound", "spiral", "jain", "chainlink", "lsun", "target", "digits"]
    scores = []
    for path in [*(shared_data / f"{name}.csv" for name in names), *shared_data.glob("chameleon_*.csv")]:
        table = np.loadtxt(path, delimiter=",", skiprows=1)
        scores.append(quality(table[:, -1], clustered(database, table[:, 1:-1]).cluster_ids()))
    assert len(scores) == 14 and np.mean(scores) >= 0.80


def test_says_when_the_count_asked_for_is_out_of_reach(database):
    rows, _ = blobs([30] * 3, 2)
    assert "There are 3 clusters, not 2" in notices(clustered(database, rows, clusters=2))
    assert "The nearest cut to 9 clusters has 3" in notices(clustered(database, rows, clusters=9, min_size=30))


def test_the_recorded_choice_replays(database):
    rows, _ = make_moons(300, noise=0.12, random_state=1)
    first = clustered(database, rows, clusters=4)
    labels, settings = first.cluster_ids(), first.settings()
    assert settings == {"clusters": 4, "k": 17, "metric": "euclidean", "min_size": 6, "scale": "none"}
    assert np.array_equal(database.cluster(rows, "replay", **settings).cluster_ids(), labels)
    assert np.array_equal(database.rerun("automatic").cluster_ids(), labels)
    database.cluster(rows, "wide", k=25, min_shared=3)
    assert np.array_equal(database.relabel("wide", k=17, clusters=4).cluster_ids(), labels)
    assert np.array_equal(database.relabel("wide", clusters=4).cluster_ids(), labels)
    assert "clusters" not in database.relabel("wide", min_shared=3).settings()


@pytest.mark.parametrize("seed", range(4))
def test_ties_and_repeats_give_the_same_clusters_in_any_order(database, seed):
    random = np.random.default_rng(seed)
    rows = (random.normal(size=(500, 2)) * 2 + random.integers(0, 3, (500, 2)) * 9).round()
    options = {"k": int(random.integers(3, 15)), "min_size": int(random.integers(1, 40))}
    labels = clustered(database, rows, **options).cluster_ids()
    order = random.permutation(500)
    assert np.array_equal(database.cluster(rows[order], "shuffled", **options).cluster_ids(), labels[order])


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([0, 1], [1, 1]),
        ([0, 1, 2, 50, 51, 52], [1, 1, 1, 2, 2, 2]),
        ([0] * 7 + [1] * 6 + [5] * 5, [1] * 7 + [2] * 6 + [3] * 5),
    ],
)
def test_tiny_inputs(database, values, labels):
    assert clustered(database, np.array(values, dtype=float).reshape(-1, 1)).cluster_ids().tolist() == labels


def test_short_lists_and_rows_with_none(database):
    random = np.random.default_rng(0)
    baskets = [[f"{topic}{item}" for item in random.choice(12, 5, replace=False)] for topic in "abc" for _ in range(40)]
    baskets += [["lonely"], ["pair", "x"], ["pair", "y"]]
    ids, items = zip(*[(number, item) for number, basket in enumerate(baskets) for item in basket], strict=True)
    run = clustered(database, {"id": ids, "item": items}, id="id", item="item")
    assert agreement(np.arange(120) // 40, run.cluster_ids()[:120]) == 1
    assert run.cluster_ids()[120:].tolist() == [0, 0, 0]


def test_no_links_at_all(database):
    run = clustered(database, {"id": range(30), "item": [f"i{each}" for each in range(30)]}, id="id", item="item")
    assert (run.info["cluster_count"], run.info["noise_count"]) == (0, 30)


def test_a_threshold_alone_gets_a_k_with_room_for_it(database):
    run = clustered(database, blobs([100, 100], 2)[0], min_shared=14)
    assert (run.info["k"], run.info["min_shared"], run.info["min_size"]) == (28, 14, 1)


def test_k_stays_bounded(module_db):
    counts = [2, 12, 40, 1000, 6000, 100_000_000]
    chosen = [module_db.function("jp_automatic.chosen_k", int, p_point_count=count) for count in counts]
    assert chosen == [1, 4, 8, 22, 30, 30]


def test_refusals(module_db):
    make_table(module_db, "few", [0, 1, 2, 50, 51, 52])
    run = {"p_name": "refused", "p_source": "few"}
    assert "only one" in refusal(20001, module_db.call, "jp.run", **run, p_clusters=2, p_min_shared=1)
    assert "clusters is 0" in refusal(20001, module_db.call, "jp.run", **run, p_clusters=0)
    module_db.call("jp.run", **run, p_clusters=10**9)
    assert labels_of(module_db, "refused") == [1, 2, 3, 4, 5, 6]


def test_validate_notices_a_wrong_label(database):
    run = clustered(database, blobs([40, 40], 2)[0])
    database.session.execute(
        "update jp_label_data set cluster_id = 3 - cluster_id where run_id = :id and point_id = 20",
        {"id": run.info["run_id"]},
    )
    assert "MISMATCH labels      1 rows differ" in str(database.validate(run.name))


def test_command_line(db_target, tmp_path):
    source = tmp_path / "flowers.csv"
    np.savetxt(source, load_iris().data, delimiter=",", header="a,b,c,d", comments="")
    assert "Clusters    2\n" in run_cli(db_target, "cluster", source).stdout
    assert "Clusters    3\n" in run_cli(db_target, "relabel", "flowers", "--clusters", 3).stdout
