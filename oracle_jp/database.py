"""The Python API. It only calls the database's procedures and reads its views."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import Any, Self

lazy import pyarrow as pa

from oracle_jp import registry
from oracle_jp.arguments import check_count, check_text, for_procedure
from oracle_jp.connection import AskPassword, Session
from oracle_jp.install import open_installed
from oracle_jp.progress import OnProgress, call_watched, interruptible
from oracle_jp.run import Run
lazy from oracle_jp.current import predict, refresh
lazy from oracle_jp.sources import READ_OPTIONS, Source, load, opened
lazy from oracle_jp.stability import Stability, stored_stability
lazy from oracle_jp.tables import fetch
lazy from oracle_jp.validation import Report, validate


def connect(
    target: Any = None,
    *,
    password: str | None = None,
    wallet: str | os.PathLike[str] | None = None,
    ask_password: AskPassword | None = None,
    on_progress: OnProgress | None = None,
    on_notice: Callable[[str], object] | None = None,
) -> Database:
    """Opens Oracle, or an embedded database, which installs itself.

    `target` is a URL, a connect string, the path of an embedded database, ":memory:", a SQLAlchemy engine or
    connection, or an oracledb pool or connection. It defaults to ORACLE_JP_DB, then to oracle-jp.duckdb.
    `on_progress(stage, share or None)` is called during a long run, and `on_notice(text)` says how a file was read.
    """
    session = open_installed(target, password=password, wallet=wallet, ask_password=ask_password, on_notice=on_notice)
    return Database(session, on_progress, on_notice)


class Database:
    """One database session. Every method raises JpError for an expected failure."""

    def __init__(
        self, session: Session, on_progress: OnProgress | None = None, on_notice: Callable[[str], object] | None = None
    ) -> None:
        self.session = session
        self._on_progress = on_progress
        self._on_notice = on_notice or (lambda text: None)

    def cluster(self, source: Any, name: str | None = None, *, method: str = "jp", **options: Any) -> Run:
        """Clusters a table, view, file, array or data frame, and stores the result under `name`.

        `options` are those of `oracle-jp cluster`, with _ for -. `name` defaults to that of the table or file.
        """
        chosen = registry.method_named(method)
        procedure = chosen.procedure or f"jp_{chosen.name}.run"
        return self.run_on_source(procedure, source, name, chosen.options, options, f"method {method}")

    def run_on_source(
        self,
        procedure: str,
        source: Any,
        name: str | None,
        own_options: tuple[registry.Option, ...],
        options: Mapping[str, Any],
        called: str,
        suffix: str = "",
    ) -> Run:
        """Calls a procedure that has a method's shape. `called` names it in a message; `suffix` ends a default name."""
        known = own_options + registry.SOURCE_ARGUMENTS
        shared = [option.name for option in registry.SOURCE_ARGUMENTS + registry.SOURCE_OPTIONS]
        registry.check_known(called, options, [option.name for option in own_options], (*shared, *READ_OPTIONS))
        registry.arguments(own_options, options)
        with self.source(source, options) as table:
            name = _default_name(table.label)[: 128 - len(suffix)] + suffix if name is None else name
            arguments = registry.arguments(known, table.options)
            self.call(
                procedure, name=name, source=table.table, options=registry.options_text(table.options), **arguments
            )
            run = Run(self.session, name, table.key_header, table.keys)
        if not isinstance(source, str | os.PathLike) and run.info["cluster_count"] is not None:
            # Read now, since the next array or frame takes the same name unless it is given another.
            run.labels()
        return run

    def relabel(
        self,
        name: str,
        *,
        k: float | None = None,
        min_shared: float | None = None,
        min_size: float | None = None,
        clusters: float | None = None,
        mode: str | None = None,
        linkage: str | None = None,
        save_as: str | None = None,
    ) -> Run:
        """Labels a run's stored graph again, with a smaller k or another threshold, and no new search."""
        given = {"k": k, "min_shared": min_shared, "min_size": min_size, "mode": mode, "linkage": linkage}
        arguments = registry.arguments(registry.JP_OPTIONS, {**given, "clusters": clusters})
        self.call("jp.build_labels", name=name, save_as=save_as, **arguments)
        return self.run(save_as or name)

    def cut(
        self,
        name: str,
        *,
        clusters: float | None = None,
        height: float | None = None,
        min_size: float | None = None,
        save_as: str | None = None,
    ) -> Run:
        """Cuts the stored tree of a hierarchical run again."""
        given = {"clusters": clusters, "height": height, "min_size": min_size}
        self.call("jp_hierarchical.cut", name=name, save_as=save_as, **registry.arguments(registry.CUT_OPTIONS, given))
        return self.run(save_as or name)

    def scan(
        self, source: Any, name: str | None = None, *, k: Any = None, min_shared: Any = None, **options: Any
    ) -> Run:
        """Searches once and tries many settings; read them from `Run.scan`, and use one with `relabel`.

        `k` and `min_shared` are each a number, several, or text such as "5, 10..12". `options` are min_size and
        those of a source. The default name ends in _scan, so that the source's own run is not replaced.
        """
        grid = {"ks": _listed(k), "min_shareds": _listed(min_shared)}
        return self.run_on_source("jp_scan.run", source, name, registry.SCAN_OPTIONS, options | grid, "scan", "_scan")

    def scan_run(self, name: str, *, k: Any = None, min_shared: Any = None, min_size: float | None = None) -> Run:
        """As `scan`, on a run's stored graph. Its labels stay."""
        grid = {"ks": _listed(k), "min_shareds": _listed(min_shared), "min_size": min_size}
        self.call("jp_scan.of_run", name=name, **registry.arguments(registry.SCAN_OPTIONS, grid))
        return self.run(name)

    def scan_counts(self, source: Any, name: str | None = None, **options: Any) -> Run:
        """Runs k-means for 2 to `max_clusters` clusters, and keeps the best. `Run.scan` has each SSE and silhouette."""
        own = (registry.MAX_CLUSTERS, registry.STARTS, registry.SEED, registry.MIN_SIZE)
        return self.run_on_source("jp_kmeans.run", source, name, own, options, "a scan of kmeans", "_scan")

    def stability(self, source: Any, name: str | None = None, **options: Any) -> Stability:
        """Clusters interval data at its lower and at its upper bounds, as two runs, and compares them.

        `options` are those of `oracle-jp stability`, with _ for -.
        """
        own = [option.name for option in registry.STABILITY_OPTIONS]
        registry.check_known("stability", options, own, ("gaps", *READ_OPTIONS))
        with self.source(source, options) as table:
            name = _default_name(table.label)[: 128 - len("_lower")] if name is None else name
            arguments = registry.arguments(registry.STABILITY_OPTIONS, table.options)
            reading = registry.options_text(table.options)
            self.call("jp_stability.run", name=name, source=table.table, options=reading, **arguments)
            runs = [Run(self.session, f"{name}_{bound}", table.key_header, table.keys) for bound in ("lower", "upper")]
        return stored_stability(self.session, name, *runs)

    def rerun(self, name: str) -> Run:
        """Repeats a run, with the arguments that it was given, on its source's present rows."""
        self.call("jp.rerun", name=name)
        return self.run(name)

    def refresh(self, name: str, source: Any = None, *, refit: bool = False, **options: Any) -> Run:
        """Brings a run up to date with its table, or with `source`. A cluster that carries on keeps its id.

        `refit` chooses again whatever the run chose for itself. `options` say how to read a file.
        """
        return refresh(self, name, source, refit, options)

    def predict(self, name: str, source: Any, **options: Any) -> pa.Table:
        """The key, cluster_id and distance of each row of `source`, from a stored run, which stays as it is.

        `options` are `id` and those that say how to read a file.
        """
        return predict(self, name, source, options)

    def load(self, source: Any, table: str, *, replace: bool = False, **options: Any) -> int:
        """Copies a file, array or data frame into a new table, and returns the number of rows."""
        registry.check_known("load", options, ("id", *READ_OPTIONS))
        check_text("table", table)
        return load(self.session, source, table, options, replace, self._on_notice)

    def run(self, name: str) -> Run:
        """A stored result."""
        return Run(self.session, name)

    def runs(self) -> list[dict[str, Any]]:
        """The rows of the view jp_runs."""
        return self.session.records("select * from jp_runs order by run_name, run_id")

    def drop(self, name: str) -> None:
        self.call("jp.drop_run", name=name)

    def validate(self, name: str, sample: int | None = None) -> Report:
        """Checks a run against a NumPy reference. `sample` is about how many rows' lists and links are checked."""
        check_count("sample", sample)
        return validate(self.run(name), sample)

    def query(self, query: str, binds: Mapping[str, Any] | None = None) -> pa.Table:
        """A query's result, with its column names in lower case."""
        return interruptible(self.session, lambda: fetch(self.session, query, binds))

    def call(self, procedure: str, **arguments: Any) -> None:
        """Calls a procedure, with progress and Ctrl-C. Arguments are named without p_, and None is left out."""
        run_name = arguments.get("save_as") or arguments.get("name")
        call_watched(self.session, procedure, for_procedure(arguments), run_name, self._on_progress)

    def source(self, source: Any, options: Mapping[str, Any]) -> AbstractContextManager[Source]:
        """Gives any source as a table for the length of a block, or of a run that reads it there."""
        return opened(self.session, source, options, self._on_notice)

    def close(self) -> None:
        """A connection that the caller passed in stays open."""
        self.session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _listed(values: Any) -> Any:
    return ",".join(map(str, values)) if isinstance(values, Iterable) and not isinstance(values, str) else values


def _default_name(label: str) -> str:
    return re.sub(r"""[;'"\x00-\x1f]""", "_", label)[:128].strip() or "data"
