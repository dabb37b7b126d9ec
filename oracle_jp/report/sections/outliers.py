"""The rows that stand out most."""

from oracle_jp import wording
from oracle_jp.judging import Judged
from oracle_jp.report.parts import Section, bar, cluster_name, table
from oracle_jp.report.pictures import colour

_QUERY = (
    "select row_key, cluster_id, outlier_score, k from jp_outlier_scores where run_name = :name"
    " and outlier_score is not null order by outlier_score desc, row_order fetch first 10 rows only"
)
# Without stored neighbours the scores need a search, which past this size is the reader's to ask for.
_MOST_ROWS_SEARCHED = 10_000


def build(run: Judged) -> Section | None:
    found = run.records(_QUERY)
    is_cheap = run.info["point_count"] <= _MOST_ROWS_SEARCHED and run.info["kind"] != "sequences"
    if not found and (is_cheap or (run.info["k"] or 0) >= 10):
        run.call("jp_explain.outliers")
        found = run.records(_QUERY)
    if not found:
        return None
    rows = [
        (
            row["row_key"],
            cluster_name(row["cluster_id"]),
            wording.number(row["outlier_score"]),
            bar(row["outlier_score"] / found[0]["outlier_score"], colour(row["cluster_id"])),
        )
        for row in found
    ]
    guide = (
        f"The local outlier factor says how much emptier a row's surroundings are than those of its {found[0]['k']}"
        " nearest rows. About 1 is ordinary."
    )
    return Section("Outliers", table(("Row", "Label", "Factor", ""), rows, numbers=(2,)), guide)
