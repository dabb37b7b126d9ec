"""fcm, afc and stability, against published answers and plain readings of their definitions."""

from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from oracle_jp import JpError
from tests.helpers import make_table, refusal, run_cli


def memberships_of(run):
    table = np.zeros((run.info["row_count"], run.info["cluster_count"]))
    for row in run.memberships().to_pylist():
        table[row["row_key"] - 1, row["cluster_id"] - 1] = row["membership"]
    return table


def prototypes_of(run):
    return run.prototypes()["prototype_value"].to_numpy().reshape(run.info["cluster_count"], -1)


def typical_rows(run):
    return [cell["typical_key"] for cell in run.prototypes().to_pylist() if cell["feature_number"] == 1]


def tolerances(rows, metric="euclidean"):
    scaled = rows / rows.max(axis=0)
    widest = np.sqrt(rows.shape[1]) if metric == "euclidean" else rows.shape[1]
    return 1 - cdist(scaled, scaled, metric.replace("manhattan", "cityblock")) / widest


def groups(rows, seed):
    random = np.random.default_rng(seed)
    return np.array([[10, 10], [22, 10], [10, 22]])[np.arange(rows) % 3] + random.normal(size=(rows, 2))


def test_fcm_finds_the_well_known_centres_of_iris(database, shared_data):
    run = database.cluster(shared_data / "iris.csv", method="fcm", clusters=3, exclude="label")
    known = [[5.889, 2.761, 4.364, 1.397], [5.004, 3.414, 1.483, 0.254], [6.775, 3.052, 5.647, 2.054]]
    assert prototypes_of(run) == pytest.approx(np.array(known), abs=1e-3)


@pytest.mark.parametrize(("size", "fuzziness"), [(60, 1.3), (60, 3), (9000, 2)])
def test_fcm_meets_both_of_bezdeks_conditions(database, size, fuzziness):
    rows = np.vstack([groups(size, 0), [[14, 14]] * 9])
    run = database.cluster(rows, method="fcm", clusters=3, fuzziness=fuzziness)
    memberships, centres = memberships_of(run), prototypes_of(run)
    pulls = cdist(rows, centres) ** (-2 / (fuzziness - 1))
    assert np.allclose(memberships, pulls / pulls.sum(axis=1, keepdims=True))
    weights = memberships**fuzziness
    assert centres == pytest.approx(weights.T @ rows / weights.sum(axis=0)[:, None], abs=1e-3)
    assert (run.cluster_ids() == memberships.argmax(axis=1) + 1).all()
    assert database.predict(run.name, rows[:30])["cluster_id"].to_pylist() == run.cluster_ids()[:30].tolist()


def test_fcm_with_rows_on_the_centres_and_no_count(database):
    run = database.cluster(np.array([[2.0], [2], [2], [8], [8]]), method="fcm", fuzziness=1.05)
    assert memberships_of(run) == pytest.approx(np.array([[1, 0]] * 3 + [[0, 1]] * 2))


def test_what_fcm_refuses(database):
    rows = np.arange(50_001.0)[:, None]
    assert "memberships" in refusal(20010, database.cluster, rows, method="fcm", clusters=1000)
    assert "from 1.05 to 10" in refusal(20001, database.cluster, rows[:9], method="fcm", fuzziness=1)


def test_fcm_says_when_its_centres_have_met(database):
    run = database.cluster(np.random.default_rng(0).random((80, 12)), method="fcm", clusters=2, fuzziness=2)
    assert "nearly equal" in run.summary()


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "manhattan"])
def test_afc_is_the_transitive_closure_cut_at_its_greatest_jump(database, metric):
    rows = np.vstack([groups(30, 1), groups(3, 1), [[30, 30]]])
    closure = tolerances(rows, metric)
    for middle in range(len(rows)):
        closure = np.maximum(closure, np.minimum(closure[:, [middle]], closure[[middle]]))
    levels = np.unique(closure[closure < 1])
    alpha = levels[np.diff(levels).argmax() + 1]
    run = database.cluster(rows, method="afc", metric=metric)
    assert run.settings()["alpha"] == pytest.approx(alpha)
    to_typical = closure[:, np.array(typical_rows(run)) - 1]
    assert memberships_of(run) == pytest.approx(np.where(to_typical >= alpha, to_typical, 0))
    assert (run.cluster_ids() == to_typical.argmax(axis=1) + 1).all()
    assert prototypes_of(run)[0] == pytest.approx(rows[run.cluster_ids() == 1].mean(axis=0))
    new_rows = np.array([rows[0] + 0.01, [30, 1]])
    assert database.predict(run.name, new_rows)["cluster_id"].to_pylist() == [run.cluster_ids()[0], 0]
    assert database.validate(run.name).passed


def test_afc_with_a_single_level(database):
    even = database.cluster(np.array([[-1.0], [0], [1], [2]]), method="afc")
    assert even.cluster_ids().tolist() == [1, 1, 1, 1]
    assert even.settings()["alpha"] == pytest.approx(2 / 3)
    assert "No structure" in even.summary()
    assert database.cluster(np.array([[2.0], [2], [8]]), method="afc").cluster_ids().tolist() == [1, 1, 2]


@pytest.mark.parametrize(("seed", "clusters"), [(0, 2), (1, 3), (2, 4)])
def test_afc_with_a_count_finds_the_best_of_all_allotments_at_all_levels(database, seed, clusters):
    rows = np.random.default_rng(seed).random((9, 2))[[*range(9), 0, 0]]
    tolerance = tolerances(rows)

    def score(typical, alpha):
        inside = tolerance[list(typical)] >= alpha - 1e-11
        merit = ((tolerance[list(typical)] * inside).sum(axis=1) / inside.sum(axis=1) - alpha).sum()
        return inside.any(axis=0).all(), -inside.sum(), merit

    best = max(score(typical, alpha) for typical in combinations(range(9), clusters) for alpha in np.unique(tolerance))
    run = database.cluster(rows, method="afc", clusters=clusters)
    typical, alpha = np.array(typical_rows(run)) - 1, run.settings()["alpha"]
    assert score(typical, alpha) == (*best[:2], pytest.approx(best[2]))
    to_typical = tolerance[:, typical]
    assert memberships_of(run) == pytest.approx(np.where(to_typical >= alpha - 1e-11, to_typical, 0))
    assert database.predict(run.name, np.vstack([rows, [9, 9]]))["cluster_id"].to_pylist() == [*run.cluster_ids(), 0]


def test_afc_searches_by_exchanges_when_allotments_are_many(database):
    run = database.cluster(groups(90, 2), method="afc", clusters=3)
    assert adjusted_rand_score(run.cluster_ids(), np.arange(90) % 3) == 1
    assert run.memberships().num_rows == 90
    assert "too many allotments" in run.summary()


def test_what_afc_refuses(database):
    rows = groups(2001, 0)
    assert "limit is 2000" in refusal(20010, database.cluster, rows, method="afc", clusters=2)
    assert "span at most 1" in refusal(20006, database.cluster, rows[:9], method="afc", scale="none")
    assert "max, range, none" in refusal(20001, database.cluster, rows[:9], method="afc", scale="standard")


def test_stability_reproduces_the_paper(database, shared_data):
    result = database.stability(shared_data / "intervals.csv")
    assert result.verdict == "quasi-stable"
    for run, moving, typical in [(result.lower, [3.75, 9.5, 1.5], 2), (result.upper, [9.5, 9.5, 10], 3)]:
        assert run.cluster_ids().tolist() == [2, 2, 2, 2, 1, 1, 1, 1]
        assert prototypes_of(run) == pytest.approx(np.array([moving, [11.5, 2.75, 3.25]]))
        assert typical_rows(run)[1] == typical


@pytest.mark.parametrize(
    ("upper", "verdict", "drift", "changes"),
    [
        ([1, 2, 3, 21, 22, 23], "stable", None, ["same", "same"]),
        ([1, 2, 3, 31, 32, 33], "quasi-stable", "insignificant", ["same", "drifted"]),
        ([1, 2, 3, 32, 31, 33], "quasi-stable", "significant", ["same", "drifted"]),
        ([1, 2, 3, 21, 22, 41], "unstable", None, ["same", "split", "split"]),
        ([21, 22, 23, 24, 25, 26], "unstable", None, ["merged", "merged"]),
    ],
)
def test_each_verdict(database, upper, verdict, drift, changes):
    result = database.stability({"x_min": [1, 2, 3, 21, 22, 23], "x_max": upper})
    assert (result.verdict, result.drift) == (verdict, drift)
    assert [match["cluster_change"] for match in result.matches] == changes
    assert result.summary().startswith(f"{verdict}: ")


def test_bad_bounds_leave_the_last_verdict(database):
    make_table(database.session, "spans", [[1, 1, 5], [2, 3, 5], [9, 9, 5], [10, 8, 5]], ids=[11, 12, 13, 14])
    assert database.stability("spans", lower="x1", upper="x1").verdict == "stable"
    for code, options, words in [
        (20006, {"lower": "x1", "upper": "x2"}, "X1 is above its upper bound X2 in the row with ID '14'"),
        (20007, {"lower": "x3", "upper": "x3"}, "do not differ"),
        (20001, {"lower": "x1"}, "go together"),
        (20001, {"lower": "x1", "upper": "x2,x3"}, "not 1 and 2"),
        (20004, {}, "no NAME_min"),
    ]:
        assert words in refusal(code, database.stability, "spans", **options).replace('"', "'")
    assert database.session.value("select verdict from jp_stabilities where stability_name = 'spans'") == "stable"
    assert "no X_MAX" in refusal(20004, database.stability, {"x_min": [1, 2], "y": [1, 2]})
    assert "lower min_size" in refusal(20007, database.stability, "spans", lower="x1", upper="x1", min_size=9)
    with pytest.raises(JpError, match="takes no option clusters"):
        database.stability("spans", clusters=2)


def test_the_command_takes_named_pairs_of_headers(db_target, tmp_path):
    (source := tmp_path / "prices.csv").write_text("id,Low price,High price\n1,1,2\n2,2,3\n3,3,4\n4,20,30\n")
    result = run_cli(db_target, "stability", source, "--lower", "Low price", "--upper", "High price")
    assert result.stdout.startswith("quasi-stable")
    assert "cluster 1: 3 rows, typical row 2, prototype (2)" in result.stdout
    assert "cluster 2: 1 row, typical row 4, prototype (30)" in result.stdout
