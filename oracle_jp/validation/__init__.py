"""Checks a stored run against answers worked out again, in NumPy, from its source."""

from collections.abc import Callable

from oracle_jp.run import Run
from oracle_jp.validation import automatic, direct, graph, kinds, numeric, snn, variants
from oracle_jp.validation.model import Check, Finding, Mismatch, Report, Space, Stored

__all__ = ["Check", "Finding", "Mismatch", "Report", "Space", "Stored", "validate"]

# The reference for each kind of source, and for the labels of each method that has one.
_SPACES: dict[str, Callable[[Stored], Space]] = {
    "numeric": numeric.NumericSpace,
    "places": kinds.PlaceSpace,
    "mixed": kinds.GowerSpace,
    "categories": kinds.category_space,
    "sets": kinds.set_space,
    "text": kinds.text_space,
    "sequences": kinds.SequenceSpace,
    "pairs": kinds.PairSpace,
}
_LABELS: dict[str, Check] = {
    "jp": automatic.check_labels,
    "snn": snn.check_labels,
    "dbscan": direct.check_dbscan,
    "nearest": direct.check_nearest,
    "kmeans": direct.check_centres,
    "fcm": direct.check_centres,
}
# Their references take every pair of rows, so a sample will not do.
_OF_ALL_PAIRS = ("dbscan", "nearest")


def validate(run: Run, sample: int | None = None) -> Report:
    """Later checks build on the points, so none is made once those differ."""
    stored = Stored(run, sample, _SPACES[run.info["kind"]])
    findings = [_finding("points", graph.check_points, stored)]
    method = run.info["method"]
    checks: dict[str, Check] = {}
    notes = []
    if stored.ids["graph_id"]:
        checks["neighbours"] = graph.check_neighbours
    if stored.ids["graph_id"] and stored.ids["link_set_id"]:
        checks["links"] = graph.check_links
    if run.info["cluster_count"] is not None:
        checks["sizes"] = graph.check_sizes
        if method == "jp" and "mode" in stored.settings:
            checks["labels"] = variants.check_labels
        elif method not in _LABELS:
            notes.append(f"Labels were not checked: those of method {method} have no reference here")
        elif method in _OF_ALL_PAIRS and stored.settings.get("search") == "approximate":
            notes.append("Labels were not checked: the search was approximate")
        elif method in _OF_ALL_PAIRS and findings[0].passed and stored.stride > 1:
            notes.append(
                f"Labels were not checked: that takes every pair, as a sample of {run.info['point_count']} does"
            )
        else:
            checks["labels"] = _LABELS[method]
    if findings[0].passed:
        findings += [_finding(part, check, stored) for part, check in checks.items()]
    return Report(findings, notes)


def _finding(part: str, check: Check, stored: Stored) -> Finding:
    try:
        return Finding(part, True, check(stored))
    except Mismatch as mismatch:
        return Finding(part, False, str(mismatch))
