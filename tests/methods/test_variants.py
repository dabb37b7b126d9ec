"""Modes, linkages and the weighted count, and how parameters map to R's dbscan and ChemmineR."""

import io
import shutil
import subprocess

import numpy as np
import pyarrow as pa
import pytest

from oracle_jp.errors import JpError

K = 8
# ChemmineR 3.50's own mutual mode, a1a2b, looks in the wrong row's list, so it is no answer to test against.
MODES = {"one-way": "a1b", "shared-only": "b"}
CASES = [
    (mode, linkage, shared) for mode in MODES for linkage in ("single", "average", "complete") for shared in (2, 5)
]


@pytest.fixture(scope="module")
def points():
    """In the order of their values, which is the order in which average and complete linkage take them."""
    random = np.random.default_rng(5)
    points = random.normal(size=(150, 3)) + random.integers(0, 3, (150, 1)) * 3
    return points[np.argsort(points[:, 0])]


@pytest.fixture(scope="module")
def graph(database, points):
    database.cluster(points, "graph", k=K, min_shared=3, scale="none")
    return "graph"


def groups(labels):
    first = {}
    return [first.setdefault(label, len(first)) for label in list(labels)]


def from_r(package, script, rows):
    """What the script prints, a line of numbers at a time. It finds `rows` as the matrix x."""
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    start = (
        f"""if (!suppressMessages(require({package}))) quit(status = 42); x <- as.matrix(read.table(file("stdin")))"""
    )
    text = io.StringIO()
    np.savetxt(text, rows)
    done = subprocess.run(["Rscript", "-e", start, "-e", script], input=text.getvalue(), capture_output=True, text=True)
    if done.returncode == 42:
        pytest.skip(f"R has no {package}")
    assert done.returncode == 0, done.stderr
    return [[float(word) for word in line.split()] for line in done.stdout.splitlines()]


def test_each_mode_and_linkage_matches_chemminer(database, points, graph):
    calls = [f'cat(jarvisPatrick(nnm, {shared + 2}, "{MODES[mode]}", "{how}"), "\\n")' for mode, how, shared in CASES]
    lists = f"nnm <- list(indexes = t(apply(as.matrix(dist(x)), 1, order))[, 1:{K + 1}])"
    answers = from_r("ChemmineR", "; ".join([lists, *calls]), points)
    assert len({tuple(answer) for answer in answers}) > len(CASES) / 2
    for (mode, linkage, shared), answer in zip(CASES, answers, strict=True):
        run = database.relabel(graph, min_shared=shared, min_size=1, mode=mode, linkage=linkage, save_as="variant")
        assert groups(run.cluster_ids()) == groups(answer), (mode, linkage, shared)


def test_fingerprints_with_a_cutoff_match_chemminer(database):
    """Lists that end at a cutoff are all mutual, so there a1b answers for the mutual mode."""
    random = np.random.default_rng(2)
    bits = (random.random((4, 200)) < 0.3)[random.integers(0, 4, 60)] ^ (random.random((60, 200)) < 0.08)
    # Sets are taken in the dictionary order of their items.
    bits = np.array(sorted(bits, key=lambda row: np.flatnonzero(row).tolist()))
    script = (
        'rownames(x) <- 1:nrow(x); nnm <- nearestNeighbors(new("FPset", fpma = x), cutoff = 0.61, addone = 0);'
        'for (how in c("single", "average", "complete")) cat(jarvisPatrick(nnm, 6, "a1b", how), "\\n")'
    )
    answers = from_r("ChemmineR", script, bits)
    assert len({tuple(answer) for answer in answers}) == 3
    compound, bit = np.nonzero(bits)
    options = {"item": "bit", "metric": "tanimoto", "max_distance": 0.39, "min_size": 1}
    for linkage, answer in zip(("single", "average", "complete"), answers, strict=True):
        run = database.cluster(
            pa.table({"id": compound, "bit": bit + 100}), k=59, min_shared=4, linkage=linkage, **options
        )
        assert groups(run.cluster_ids()) == groups(answer), linkage


def test_parameters_map_to_r_dbscan(database, points, graph):
    answers = from_r("dbscan", f'for (kt in c(1, 4, 6)) cat(jpclust(x, k = {K}, kt = kt)$cluster, "\\n")', points)
    for kt, answer in zip((1, 4, 6), answers, strict=True):
        run = database.relabel(graph, min_shared=kt - 1, min_size=1, save_as="plain")
        assert groups(run.cluster_ids()) == groups(answer)


@pytest.mark.parametrize("threshold", [60, 100, 140])
def test_weighted_count_follows_the_paper(database, points, graph, threshold):
    from scipy.sparse.csgraph import connected_components

    ranks = np.linalg.norm(points[:, None] - points, axis=2).argsort(axis=1).argsort(axis=1)
    votes = np.where((ranks >= 1) & (ranks <= K), K + 1 - ranks, 0)
    count, expected = connected_components((votes > 0) & (votes.T > 0) & (votes @ votes.T >= threshold))
    run = database.relabel(graph, min_shared=threshold, min_size=1, mode="weighted", save_as="weighted")
    assert 3 < count < 140
    assert groups(run.cluster_ids()) == groups(expected)


@pytest.mark.parametrize("linkage", ["single", "average", "complete"])
@pytest.mark.parametrize("mode", ["one-way", "shared-only", "weighted"])
def test_validate_covers_them(database, graph, mode, linkage):
    shared = 60 if mode == "weighted" else 2
    database.relabel(graph, k=7, min_shared=shared, min_size=2, mode=mode, linkage=linkage, save_as="checked")
    report = database.validate("checked")
    assert report.passed and report.findings[-1].part == "labels", str(report)


def test_a_rerun_keeps_the_rule_and_a_relabel_drops_it(database, points, graph):
    first = database.cluster(points, "kept", k=K, min_shared=3, scale="none", mode="one-way", linkage="complete")
    labels = first.cluster_ids()
    assert database.rerun("kept").cluster_ids().tolist() == labels.tolist()
    plain = database.relabel("kept", min_shared=3)
    assert "mode" not in plain.settings()
    assert plain.cluster_ids().tolist() == database.run(graph).cluster_ids().tolist() != labels.tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mode": "both"}, "mode is 'both'; it must be one of mutual, one-way"),
        ({"linkage": "ward"}, "linkage is 'ward'"),
        ({"mode": "one-way", "k": 5}, "needs k and min_shared"),
        ({"mode": "one-way", "k": 5, "min_shared": 5}, "from 0 to 4"),
        ({"mode": "weighted", "k": 5, "min_shared": 55}, "from 1 to 54"),
    ],
)
def test_bad_arguments(database, points, options, message):
    with pytest.raises(JpError, match=message):
        database.cluster(points, **options)
