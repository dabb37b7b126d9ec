"""Puts scores and profiles into words, the same in a terminal and in a report."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

Record = Mapping[str, Any]

# Each score's title, and how to read it.
SCORES = {
    "silhouette": ("Silhouette", "-1 to 1, higher is better; favours round clusters"),
    "davies_bouldin": ("Davies-Bouldin", "0 or more, lower is better"),
    "calinski_harabasz": ("Calinski-Harabasz", "higher is better"),
    "sse": ("SSE", "scatter within clusters"),
    "ssb": ("SSB", "scatter between clusters"),
    "noise_share": ("Noise share", "left out of the scores above"),
    "ari": ("Adjusted Rand index", "1 is the same partition, 0 is chance"),
    "nmi": ("Normalised mutual information", "0 to 1, higher is better"),
    "purity": ("Purity", "share of rows in their cluster's commonest class"),
    "entropy": ("Entropy", "bits of doubt about the class; 0 is best"),
    "rows_compared": ("Rows compared", ""),
    "p_value": ("p-value of SSE", "0.05 or less: tighter than chance"),
    "ch_p_value": ("p-value of Calinski-Harabasz", "0.05 or less: better divided than chance"),
}
_BASES = {"data": "From the data", "classes": "Against column", "run": "Against run", "random": "Against random data"}
_NAMED_TRAITS = 5


def number(value: float | None) -> str:
    """About four digits, and every whole one."""
    if value is None:
        return "n/a"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


def percent(share: float | None) -> str:
    """Only all and none show as 100% and 0%."""
    if share is None:
        return "n/a"
    if 0 < share < 0.001 or 0.999 < share < 1 - 1e-12:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share:.1%}" if 0 < share <= 0.999 else f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def basis(score: Record) -> str:
    return " ".join(filter(None, (_BASES[score["basis"]], score["against"])))


def one_line(text: str) -> str:
    """A control character in a user's text must not reach a terminal or a picture."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]", " ", text)


def column(name: str) -> str:
    return name.lower() if name.isupper() else name


def term(row: Record) -> str:
    """Names a row of jp_traits."""
    if row["form"] in ("item", "word"):
        return str(row["item"])
    return column(row["column_name"]) + (f" = {row['item']}" if row["form"] == "category" else "")


def amount(form: str, value: float | None) -> str:
    """A mean, or a share of rows."""
    if form == "date" and value is not None:
        return (datetime(1970, 1, 1) + timedelta(days=float(value))).date().isoformat()
    return number(value) if form == "number" else percent(value)


def centre(row: Record) -> str:
    """A row of jp_centroids."""
    if row["item_share"] is not None:
        return f"{term(row)} ({percent(row['item_share'])})"
    return f"{term(row)} {amount(row['form'], row['mean_value'])}"


def rule_fit(profile: Record) -> str:
    return f"precision {percent(profile['rule_precision'])}, coverage {percent(profile['rule_coverage'])}"


def profile_text(profile: Record, row_count: int) -> str:
    """One of Run.explain's results, for a terminal."""
    most_centres = 12
    centres = [centre(row) for row in profile["centroid"]]
    traits = [
        f"{term(row)}: {amount(row['form'], row['inside'])} against {amount(row['form'], row['outside'])} elsewhere"
        for row in profile["traits"][:_NAMED_TRAITS]
    ]
    parts = {
        "Rule": [f"{profile['rule_text']}  ({rule_fit(profile)})"] if profile["rule_text"] else [],
        "Set apart by": traits,
        "Centre": [", ".join(centres[:most_centres]) + (", ..." if centres[most_centres:] else "")] if centres else [],
        "Typical": [", ".join(profile["typical"])],
        "Outermost": [", ".join(profile["outermost"])],
    }
    size = profile["row_count"]
    lines = [f"Cluster {profile['cluster_id']}: {size:,} rows ({percent(size / row_count)})"]
    lines += [
        f"  {'' if place else title:<14}{line}" for title, texts in parts.items() for place, line in enumerate(texts)
    ]
    return "\n".join(map(one_line, lines))


def score_summary(scores: list[dict[str, Any]]) -> str:
    """The leading score of each stored kind, in one line."""
    return "; ".join(
        f"{score['score_name']} {number(score['score_value'])}"
        + (f" against {one_line(score['against'])}" if score["against"] else "")
        for score in scores
        if score["score_name"] in ("silhouette", "ari", "ch_p_value")
    )
