"""Scores, against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from sklearn import metrics

from oracle_jp import JpError
from tests.judged import blobs, labelled


@pytest.fixture(scope="module")
def awkward():
    """Overlapping clusters with gaps in their ids, repeated rows, noise, a lone row and a lone repeated row."""
    points, classes = blobs([60, 40, 30], 3, spread=4)
    labels = classes * 3
    labels[:7], labels[7], labels[8] = 0, 20, 21
    again = [0, 8, 10, 10, 10, 70]
    return np.vstack([points, points[again]]), np.append(labels, labels[again])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_scores_from_the_data(database, awkward, metric):
    points, labels = awkward
    run = labelled(database, "scored", points + 1e6, labels, metric=metric, scale="none")
    x, y = points[labels > 0], labels[labels > 0]
    within = {label: ((x[y == label] - x[y == label].mean(0)) ** 2).sum() for label in np.unique(y)}
    widths = metrics.silhouette_samples(x, y, metric=metric)
    assert run.score() == pytest.approx(
        {
            "silhouette": widths.mean(),
            "davies_bouldin": metrics.davies_bouldin_score(x, y),
            "calinski_harabasz": metrics.calinski_harabasz_score(x, y),
            "sse": sum(within.values()),
            "ssb": ((x - x.mean(0)) ** 2).sum() - sum(within.values()),
            "noise_share": np.mean(labels == 0),
        }
    )
    assert run.stored_scores()[0]["note"] == "exact"
    assert run.silhouettes()["silhouette"].to_numpy() == pytest.approx(widths, abs=1e-6)
    by_cluster = run.cluster_scores()
    assert by_cluster["sse"].to_pylist() == pytest.approx(list(within.values()), abs=1e-6)
    assert by_cluster["silhouette"].to_pylist() == pytest.approx([widths[y == label].mean() for label in within])


def test_a_sampled_silhouette_is_stated_close_and_repeatable(database):
    points, labels = blobs([1500, 900, 12], 2, spread=3)
    # One point stands for a third of the rows, and a plain sample would mostly miss it.
    points, labels = np.vstack([points, np.repeat(points[:1], 1200, 0)]), np.append(labels, [1] * 1200)
    run = labelled(database, "sampled", points, labels)
    widths = metrics.silhouette_samples(points, labels)
    estimates = [run.score(sample=400, seed=seed)["silhouette"] for seed in (1, 2, 1)]
    assert estimates == pytest.approx([widths.mean()] * 3, abs=0.03)
    assert estimates[0] == pytest.approx(estimates[2], rel=1e-12) != estimates[1]
    assert run.stored_scores()[0]["note"] == "estimated from 409 sampled rows, seed 1"
    assert run.cluster_scores()["silhouette"][2].as_py() == pytest.approx(widths[labels == 3].mean(), abs=0.1)

    many = labelled(database, "many", points[:2400], np.argsort(np.argsort(points[:2400, 0])) // 8 + 1)
    expected = metrics.silhouette_score(points[:2400], many.cluster_ids())
    assert many.score(sample=500)["silhouette"] == pytest.approx(expected, abs=0.05)
    assert "208 sampled rows against 2400" in many.stored_scores()[0]["note"]


def test_scores_that_do_not_apply_say_why(database):
    points = np.array([[0.0], [0], [5], [5]])
    for labels, score, reason in [
        ([1, 1, 1, 1], "silhouette", "needs at least two clusters"),
        ([0, 0, 0, 0], "sse", "every row is noise"),
        ([1, 1, 2, 2], "calinski_harabasz", "the rows of each cluster are identical"),
    ]:
        run = labelled(database, "few", points, labels)
        assert run.score()[score] is None
        assert {row["score_name"]: row["note"] for row in run.stored_scores()}[score] == reason


def test_a_method_can_score_its_own_groups(database, awkward):
    points, labels = awkward
    run = labelled(database, "groups", points, labels, scale="none")
    with database.session.cursor() as cursor:
        sse, width = cursor.var(float), cursor.var(float)
        cursor.execute(
            """declare
              l_dataset jp_dataset_data%rowtype := jp_source.stored(:run_id);
            begin
              jp_work.clear('jp_work_groups');
              insert into jp_work_groups (point_id, group_id)
              select point_id, cluster_id - 6 from jp_label_data where run_id = l_dataset.dataset_id and cluster_id > 0;
              jp_members.from_groups(l_dataset);
              :sse := jp_validity.scatter(l_dataset).sse;
              :width := jp_silhouette.measured(l_dataset, null, null).mean_value;
            end;""",
            {"run_id": run.info["run_id"], "sse": sse, "width": width},
        )
    scores = run.score()
    assert (sse.getvalue(), width.getvalue()) == pytest.approx((scores["sse"], scores["silhouette"]))


def agreement(labels, classes):
    table = metrics.cluster.contingency_matrix(labels, classes)
    return pytest.approx(
        {
            "ari": metrics.adjusted_rand_score(classes, labels),
            "nmi": metrics.normalized_mutual_info_score(classes, labels),
            "purity": table.max(1).sum() / table.sum(),
            "entropy": np.average(entropy(table, base=2, axis=1), weights=table.sum(1)),
            "rows_compared": len(labels),
        },
        abs=1e-9,
    )


def apart(labels):
    return np.where(labels == 0, -1 - np.arange(len(labels)), labels)


def test_against_classes_and_runs(database):
    random = np.random.default_rng(3)
    labels = random.integers(0, 4, 120)
    other = np.where(random.random(120) < 0.7, labels, random.integers(0, 6, 120))
    names = pd.Series([f"class {number}" for number in other]).mask(np.arange(120) < 5)
    frame = pd.DataFrame({"id": range(120), "x": random.random(120), "Known class": names})
    run = labelled(database, "first", frame, labels, columns="x")
    second = labelled(database, "second", frame[20:], other[20:], columns="x")

    assert run.score_against("known class") == agreement(labels[5:], other[5:])
    assert run.score_against(other, noise="apart") == agreement(apart(labels), other)
    assert run.score_against(other, noise="skip") == agreement(labels[labels > 0], other[labels > 0])
    elsewhere = pd.DataFrame({"key": range(119, -1, -1), "truth": other[::-1]})
    assert run.score_against("truth", source=elsewhere, id="key") == agreement(labels, other)
    matches = run.read("select * from jp_matches where run_name = :name and against = 'TRUTH'").to_pandas()
    counts = matches.pivot_table("row_count", "cluster_id", "class_value", fill_value=0)
    assert (counts.to_numpy() == metrics.cluster.contingency_matrix(labels, other)).all()

    a, b = labels[20:], other[20:]
    assert run.compare(second) == agreement(a, b)
    assert run.compare("second", noise="apart") == agreement(apart(a), apart(b))
    assert run.compare("second", noise="skip") == agreement(a[a * b > 0], b[a * b > 0])
    assert run.compare("first") == agreement(labels, labels)
    assert run.score_against([7] * 120) == agreement(labels, [7] * 120)

    run.score_against("x")
    assert any("used X as a feature" in (row["note"] or "") for row in run.stored_scores())
    database.drop("second")
    assert "second" not in {row["against"] for row in run.stored_scores()}


def test_significance_tells_blobs_from_noise_and_leaves_nothing(database):
    options = {"k": 8, "min_shared": 3, "min_size": 5, "scale": "standard"}
    points, _ = blobs([40, 40, 40], 2, seed=1, spread=0.4)
    run = database.cluster(points * [1, 1000], "real", **options)
    before = [row["run_name"] for row in database.runs()]
    assert run.significance(trials=3) == {"p_value": 0.25, "ch_p_value": 0.25}
    assert [row["run_name"] for row in database.runs()] == before

    real, *random_sets = run.records("select * from jp_trials where run_name = :name order by trial")
    x, labels = (points - points.mean(0)) / points.std(0), run.cluster_ids()
    assert real["sse"] == pytest.approx(sum(x[labels == c].var(0).sum() * sum(labels == c) for c in set(labels)))
    assert real["calinski_harabasz"] == pytest.approx(metrics.calinski_harabasz_score(x, labels))
    assert len({trial["sse"] for trial in random_sets}) == 3

    # One Gaussian is tighter than uniform data, yet holds no clusters. Only the index shows that.
    lump = database.cluster(blobs([120], 2)[0], "lump", k=20, min_shared=1, min_size=200)
    assert lump.significance(trials=2) == pytest.approx({"p_value": 1 / 3, "ch_p_value": 1})
    # Nothing is clustered, so the SSE is the whole scatter: for uniform values, a twelfth of their range squared.
    totals = lump.read("select sse from jp_trials where run_name = :name and trial > 0")["sse"].to_pylist()
    assert totals == pytest.approx([120 * (np.ptp(blobs([120], 2)[0], 0) ** 2).sum() / 12] * 2, rel=0.2)


def test_refusals(database):
    frame = pd.DataFrame({"id": [1, 2, 3, 4], "x": [0, 1, 5, 6.5], "day": pd.to_datetime(["2020-01-01"] * 4)})
    database.load(frame, "small", replace=True)
    database.session.execute("create view twice as select id, x from small union all select id, -x from small")
    database.session.execute("create view strangers as select id + 10 as id, x from small")
    run = database.cluster("small", "small", columns="x", k=1, min_shared=0)
    database.call("jp.build_neighbours", name="bare", source="small", columns="x", k=1)
    for call, message in [
        (database.run("bare").score, "has no labels yet"),
        (lambda: run.score(sample=1), "sample is 1"),
        (lambda: run.score_against("kind"), "no column 'kind'; it has ID, X, DAY"),
        (lambda: run.score_against("day"), "classes must be numbers or text"),
        (lambda: run.score_against("x", source="twice"), "more than one class for some ID"),
        (lambda: run.score_against("x", source="strangers"), "no row to compare"),
        (lambda: run.score_against([1, 2]), "2 classes for the run's 4 rows"),
        (lambda: run.score_against([1, "a", 2, 3]), "a sequence of numbers or of text"),
        (lambda: run.compare("small", noise="drop"), "must be one of together, apart, skip"),
        (lambda: run.compare(database.cluster("strangers", k=1, min_shared=0)), "no row to compare"),
        (lambda: run.compare("absent"), "no finished run named 'absent'"),
        (lambda: run.significance(trials=0), "trials is 0"),
        (lambda: run.significance(seed=-1), "seed is -1"),
    ]:
        with pytest.raises(JpError, match=message):
            call()
    assert run.stored_scores() == []


def test_results_go_with_their_run(database):
    run = database.cluster(blobs([20, 20], 3)[0], "passing", k=5, min_shared=1)
    for step in (run.score, lambda: run.compare(run), run.explain, run.outlier_scores):
        step()
    run.significance(trials=1)
    run.call("jp_explain.project")
    tables = ["score", "cluster_score", "silhouette", "match", "trial", "profile", "trait", "example", "outlier_score"]
    tables += ["plot", "axis"]

    def counts():
        query = "select count(*) from jp_{}_data where run_id = :run_id"
        return [database.session.value(query.format(table), {"run_id": run.info["run_id"]}) for table in tables]

    assert all(counts())
    database.rerun("passing")
    assert not any(counts())
    stale = "declare r jp_run_data%rowtype; begin r.run_id := :run_id; jp_members.hold(r); end;"
    with pytest.raises(JpError, match="has just changed"):
        database.session.execute(stale, {"run_id": run.info["run_id"]})
