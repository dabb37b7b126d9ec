"""Predicts from a stored run and refreshes it, with any source that `cluster` takes."""

import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from oracle_jp import registry, wording
from oracle_jp.errors import JpError
from oracle_jp.result import like_input, with_typed_keys
from oracle_jp.run import Run
from oracle_jp.sources import READ_OPTIONS, Source, is_table

if TYPE_CHECKING:
    from oracle_jp.database import Database

_ROW_NUMBERS = re.compile("ROW_ID_*")
_UNKNOWN_COLUMN = 20004


def predict(database: Database, name: str, source: Any, options: Mapping[str, Any]) -> pa.Table:
    registry.check_known("predict", options, ("id", *READ_OPTIONS))
    run = database.run(name)
    with _opened_like(database, run, source, options, needs_same_key=False) as table:
        database.call("jp_predict.run", name=name, source=table.table, id=table.options.get("id"))
        labels = database.query("select row_key, cluster_id, distance from jp_predictions order by row_order")
        # While a session has rows in a temporary table, nobody can upgrade or uninstall the toolkit.
        database.session.execute("truncate table jp_prediction_data")
        key_column = database.session.function("jp_predict.key_column", str)
        labels = with_typed_keys(labels, database.session.function("jp_predict.key_type", str))
        return like_input(labels, table.key_header or wording.column(key_column), table.keys)


def refresh(database: Database, name: str, source: Any, refit: bool, options: Mapping[str, Any]) -> Run:
    registry.check_known("refresh", options, READ_OPTIONS)
    run = database.run(name)
    procedure = "jp_refresh.refit" if refit else "jp_refresh.run"
    if source is None:
        if run.is_of_a_copy:
            raise JpError(f"run {name!r} holds a copy of a file or array; give the new one as the source")
        database.call(procedure, name=name)
        return database.run(name)
    with _opened_like(database, run, source, options, needs_same_key=True) as table:
        database.call(procedure, name=name, source=table.table)
        return Run(database.session, name, table.key_header, table.keys)


@contextmanager
def _opened_like(
    database: Database, run: Run, source: Any, options: Mapping[str, Any], needs_same_key: bool
) -> Iterator[Source]:
    """Any source as a table. A file's key is that of the run if it has such a column."""
    wanted = {name: value for name, value in options.items() if value is not None}
    if not is_table(source):
        wanted = _file_options(run) | wanted
    key = run.info["key_column"]
    if key == "ROW_ID" and needs_same_key and not is_table(source):
        # The rows were numbered, and must be again even if a column now looks like a key.
        wanted["id"] = "row_id"
    with ExitStack() as stack:
        if "id" in wanted or _ROW_NUMBERS.fullmatch(key) or is_table(source):
            yield stack.enter_context(database.source(source, wanted))
            return
        try:
            table = stack.enter_context(database.source(source, {**wanted, "id": key}))
        except JpError as error:
            if needs_same_key or error.code != _UNKNOWN_COLUMN or not error.message.startswith("id:"):
                raise
            table = stack.enter_context(database.source(source, wanted))
        yield table


def _file_options(run: Run) -> dict[str, Any]:
    """Options under which a file's columns get the types that the run's own had."""
    features = run.session.rows(
        "select column_name, treatment from jp_features where run_name = :name order by feature_number",
        {"name": run.name},
    )
    given = run.settings("given")
    return {
        "columns": [column for column, _ in features],
        "categories": [column for column, treatment in features if treatment in ("category", "flag")],
        **{treatment: column for column, treatment in features if treatment in ("item", "text")},
        "metric": given.get("metric"),
        "missing": run.session.function("jp_options.text_value", str, given.get("options"), "missing"),
    }
