"""Checks a stored run against answers worked out again, in NumPy, from its source."""

from collections.abc import Callable

from oracle_jp.run import Run
from oracle_jp.validation import automatic, graph, kinds, numeric, snn, variants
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
_LABELS: dict[str, Check] = {"jp": automatic.check_labels, "snn": snn.check_labels}


def validate(run: Run, sample: int | None = None) -> Report:
    """Later checks build on the points, so none is made once those differ."""
    stored = Stored(run, sample, _SPACES[run.info["kind"]])
    findings = [_finding("points", graph.check_points, stored)]
    checks: dict[str, Check] = {}
    if stored.ids["graph_id"]:
        checks["neighbours"] = graph.check_neighbours
    if stored.ids["graph_id"] and stored.ids["link_set_id"]:
        checks["links"] = graph.check_links
    if run.info["cluster_count"] is not None:
        checks["sizes"] = graph.check_sizes
        if run.info["method"] == "jp" and "mode" in stored.settings:
            checks["labels"] = variants.check_labels
        elif run.info["method"] in _LABELS:
            checks["labels"] = _LABELS[run.info["method"]]
    if findings[0].passed:
        findings += [_finding(part, check, stored) for part, check in checks.items()]
    unchecked = run.info["cluster_count"] is not None and "labels" not in checks
    return Report(findings, [f"The labels of method {run.info['method']} have no reference here"] if unchecked else [])


def _finding(part: str, check: Check, stored: Stored) -> Finding:
    try:
        return Finding(part, True, check(stored))
    except Mismatch as mismatch:
        return Finding(part, False, str(mismatch))
