"""Rows by cluster and class, for each column or run that the labels were held against."""

from collections import Counter
from itertools import groupby
from typing import Any

from markupsafe import Markup

from oracle_jp import wording
from oracle_jp.judging import Judged
from oracle_jp.report.parts import Section, cluster_name, heat_cell, heat_table, joined, tag

_MOST_CLUSTERS, _MOST_CLASSES = 24, 12


def build(run: Judged) -> Section | None:
    # A column with a class for each row would otherwise bring the whole table back.
    matches = run.records(
        f"""select basis, against, cluster_id, class_value, sum(row_count) as row_count
        from (
          select basis, against, row_count,
            case when cluster_id = 0 or dense_rank() over (
              partition by basis, against order by cluster_rows desc, cluster_id
            ) <= {_MOST_CLUSTERS} then cluster_id else -1 end as cluster_id,
            case when dense_rank() over (
              partition by basis, against order by class_rows desc, class_value
            ) <= {_MOST_CLASSES} then class_value end as class_value
          from (
            select m.*,
              sum(row_count) over (partition by basis, against, cluster_id) as cluster_rows,
              sum(row_count) over (partition by basis, against, class_value) as class_rows
            from jp_matches m
            where run_name = :name
          )
        )
        group by basis, against, cluster_id, class_value
        order by basis, against"""
    )
    parts = [tag("h3", basis) + _grid(list(cells)) for basis, cells in groupby(matches, wording.basis)]
    guide = "How each cluster's rows fall among the classes. A darker cell holds more of its cluster."
    return Section("Agreement", joined(parts), guide) if parts else None


def _grid(cells: list[dict[str, Any]]) -> Markup:
    counts = {(cell["cluster_id"], cell["class_value"]): cell["row_count"] for cell in cells}
    sizes: Counter[int] = Counter()
    for (cluster_id, _), count in counts.items():
        sizes[cluster_id] += count
    clusters = sorted(sizes, key=lambda cluster_id: (cluster_id == 0, cluster_id < 0, cluster_id))
    # Each class stands where its main cluster does, so agreement shows as a diagonal.
    main = {
        value: clusters.index(cluster_id)
        for cluster_id, value in sorted(counts, key=lambda cell: (counts[cell], cell[0]))
    }
    values = sorted(main, key=lambda value: (value is None, main[value], value))
    is_run = cells[0]["basis"] == "run"
    headers = [
        "Others" if value is None else cluster_name(int(value), prefix="") if is_run else value for value in values
    ]
    rows = [
        (
            "Others" if cluster_id < 0 else cluster_name(cluster_id),
            [
                heat_cell(count / sizes[cluster_id], f"{count:,}" if count else "")
                for count in (counts.get((cluster_id, value), 0) for value in values)
            ],
        )
        for cluster_id in clusters
    ]
    return heat_table("", headers, rows)
