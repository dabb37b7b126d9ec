"""The largest clusters' sizes and silhouettes."""

from oracle_jp import wording
from oracle_jp.judging import Judged
from oracle_jp.report.parts import Section, bar, cluster_name, table
from oracle_jp.report.pictures import FAINT_INK, colour

_MOST_LISTED = 24


def build(run: Judged) -> Section:
    info = run.info
    listed = run.records(
        "select cluster_id, row_count, silhouette from jp_cluster_scores where run_name = :name"
        f" order by row_count desc, cluster_id fetch first {_MOST_LISTED} rows only"
    )
    lines: list[tuple[object, int, str, float | None]] = [
        (cluster_name(row["cluster_id"]), row["row_count"], colour(row["cluster_id"]), row["silhouette"])
        for row in listed
    ]
    if others := info["cluster_count"] - len(listed):
        rest = info["row_count"] - info["noise_count"] - sum(row["row_count"] for row in listed)
        lines.append((f"{others:,} more", rest, FAINT_INK, None))
    if info["noise_count"]:
        lines.append((cluster_name(0), info["noise_count"], colour(0), None))
    longest = max(size for _, size, _, _ in lines)
    rows = [
        (
            name,
            f"{size:,}",
            wording.percent(size / info["row_count"]),
            bar(size / longest, fill),
            "" if silhouette is None else f"{silhouette:.2f}",
        )
        for name, size, fill, silhouette in lines
    ]
    return Section("Sizes", table(("", "Rows", "Share", "", "Silhouette"), rows, numbers=(1, 2, 4)))
