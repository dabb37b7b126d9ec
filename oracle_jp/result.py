"""Finds a stored result by name, and reads it for as long as that name is its own."""

from contextlib import suppress
from typing import Any

lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from oracle_jp import registry, wording
from oracle_jp.arguments import check_text, for_procedure
from oracle_jp.connection import Session
from oracle_jp.errors import JpError
from oracle_jp.progress import call_watched
lazy from oracle_jp.tables import fetch

Record = dict[str, Any]
_NUMBERS = tuple(registry.Option(name, "") for name in ("clusters", "k", "points", "sample", "seed", "trials"))


def with_typed_keys(table: pa.Table, key_type: str) -> pa.Table:
    for place, column in enumerate(table.column_names):
        if column in ("row_key", "neighbour_key", "typical_key") and "CHAR" not in key_type:
            # Any other number keeps all its digits as text.
            with suppress(ValueError):
                table = table.set_column(place, column, table[column].cast("int64"))
    return table


def like_input(table: pa.Table, key_header: str, input_keys: pa.ChunkedArray | None) -> pa.Table:
    """Gives the first column, row_key, the input's header, and the rows its order if it had one."""
    if input_keys is not None and not table["row_key"].equals(input_keys):
        places = pc.index_in(pc.unique(input_keys), table["row_key"].cast(input_keys.type))
        table = table.take(places) if len(places) == len(table) and not places.null_count else table
    others = table.column_names[1:]
    return table.rename_columns(["row_key" if key_header.lower() in others else key_header, *others])


class Result:
    """`info` is its row of jp_runs. Tables are read when asked for, unless it has been replaced since."""

    def __init__(
        self, session: Session, name: str, key_header: str | None = None, input_keys: pa.ChunkedArray | None = None
    ) -> None:
        check_text("name", name)
        found = session.records("select * from jp_runs where run_name = :name and status = 'done'", {"name": name})
        if not found:
            raise JpError(f"there is no finished run named {name!r}", 20008)
        self.session = session
        self.name = name
        self.info: dict[str, Any] = found[0]
        self.key_header: str = key_header or wording.column(self.info["key_column"] or "row_key")
        self._input_keys = input_keys
        self._labels: pa.Table | None = None

    def labels(self) -> pa.Table:
        """The key and cluster_id of each row: in input order straight from a file or frame, else in key order."""
        if self._labels is None:
            self._labels = self._read_labels()
        return self._labels

    def _read_labels(self) -> pa.Table:
        if self.info["cluster_count"] is None:
            raise JpError(f"run {self.name!r} has no labels yet; make them with relabel or jp.build_labels", 20011)
        table = self.read("select row_key, cluster_id from jp_labels where run_name = :name order by row_order")
        return like_input(table, self.key_header, self._input_keys)

    @property
    def is_of_a_copy(self) -> bool:
        """Whether its source is the toolkit's copy of a file, array or frame."""
        return bool(self.info["source_name"].startswith("JP_FILE_"))

    def read(self, query: str) -> pa.Table:
        """A query that binds :name to this run's, without run_name, and with keys in the source's type."""
        table = fetch(self.session, query, {"name": self.name})
        self.check_current()
        table = with_typed_keys(table, self.info["key_type"])
        return table.drop_columns([column for column in table.column_names if column == "run_name"])

    def check_current(self) -> None:
        current = "select run_id from jp_run_data where current_name = :name"
        if self.session.value(current, {"name": self.name}) != self.info["run_id"]:
            raise JpError(
                f"run {self.name!r} has been replaced or dropped; give runs their own names to keep both", 20008
            )

    def settings(self, kind: str = "resolved") -> dict[str, Any]:
        """The values that the run used, or with `kind` "given" the arguments that it was called with."""
        settings: dict[str, Any] = {}
        for name, text, number in self.session.rows(
            "select setting_name, text_value, number_value from jp_setting_data"
            " where run_id = :run_id and kind = :kind order by setting_name, piece",
            {"run_id": self.info["run_id"], "kind": kind},
        ):
            settings[name] = settings.get(name, "") + text if text else int(number) if number % 1 == 0 else number
        return settings

    def log(self) -> list[dict[str, Any]]:
        """The run's stage timings, figures and notices."""
        return self.session.records(
            "select kind, stage, seconds, amount, message from jp_log_data where run_id = :run_id order by line_number",
            {"run_id": self.info["run_id"]},
        )

    def call(self, procedure: str, **arguments: Any) -> None:
        """Calls a procedure on this run, with Ctrl-C. Arguments are named without p_, and None is left out."""
        self.check_current()
        numbers = registry.arguments(_NUMBERS, arguments)
        call_watched(self.session, procedure, for_procedure({"name": self.name} | arguments | numbers), None, None)

    def records(self, query: str) -> list[Record]:
        """A query that binds :name to this run's, with each row as a dictionary."""
        self.check_current()
        return self.session.records(query, {"name": self.name})
