"""What a user can see in a database, and what takes up space there."""

import re

from tests.stored import comparable

RESULTS = {
    "jp_runs where status = 'done' and": "run_name, method, parameters, row_count, cluster_count",
    "jp_labels where": "run_name, row_key, cluster_id",
    "jp_clusters where": "run_name, cluster_id, row_count",
    "jp_neighbours where": "run_name, row_key, neighbour_key",
    "jp_links where": "run_name, row_key, neighbour_key, shared",
    "jp_prototypes where": "run_name, cluster_id, typical_key",
    "jp_merges where": "run_name, left_node, right_node",
    "jp_scans where": "run_name, k, min_shared, cluster_count",
    "jp_scores where": "run_name, score_name",
    "jp_profiles where": "run_name, cluster_id, rule_text",
    "jp_refreshes where": "run_name, refresh_number, rows_removed",
}
# These grow with every attempt, by design.
HISTORY = ("JP_RUN_DATA", "JP_SETTING_DATA", "JP_LOG_DATA", "JP_INSTALL_DATA")


def results(session):
    """Every result that has a lasting name, and the table that the loads write."""
    queries = [f"select {columns} from {view} run_name not like 'jp$%'" for view, columns in RESULTS.items()]
    queries.append("select stability_name, verdict from jp_stabilities")
    if session.value("select count(*) from user_tables where table_name = 'LOADED'"):
        queries.append("select * from loaded")
    return {query: comparable(session.rows(query)) for query in queries}


def running(session):
    return session.rows("select run_name, stage from jp_runs where status = 'running'")


def space(session):
    """The rows in each table that has any, work tables included, and every lasting object."""
    objects = session.rows("select object_name, object_type, temporary from user_objects")
    tables = [name for name, kind, _ in objects if kind == "TABLE" and name not in HISTORY]
    counts = session.rows(" union all ".join(f"select '{name}', count(*) from {name}" for name in tables))
    found = [f"{count} rows in {name}" for name, count in counts if count]
    found += [f"{kind} {name}" for name, kind, temporary in objects if temporary == "N"]
    found += [f"record of {name}" for name in _recorded(session) - {name for name, _, _ in objects}]
    return sorted(re.sub(r"_[0-9A-F]+$", "", line) for line in found)


def _recorded(session):
    return {name for (name,) in session.rows("select entry_name from jp_install_data where entry_kind = 'object'")}
