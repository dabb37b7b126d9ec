"""Draws a run from the database's views: a whole HTML report, or the scatter plot alone."""

import os
from pathlib import Path

from oracle_jp.errors import JpError
from oracle_jp.files.writing import check_target, whole_file
from oracle_jp.judging import Judged
from oracle_jp.report import page, pictures, scatter

# A scan costs about as much as three runs.
_MOST_ROWS_SCANNED = 50_000


def write_report(run: Judged, path: str | os.PathLike[str], *, scan: bool | None, force: bool) -> None:
    _check(path, (".html", ".htm"), force)
    run.ensure_scored()
    if scan is None:
        scan = run.info["method"] == "jp" and run.info["point_count"] <= _MOST_ROWS_SCANNED and run.info["k"] > 1
    if scan and not run.records("select k from jp_scans where run_name = :name and rownum <= 1"):
        run.call("jp_scan.of_run")
    text = page.html(run)
    with whole_file(path) as file:
        file.write(text.encode())


def write_plot(run: Judged, path: str | os.PathLike[str], *, force: bool, **projection: object) -> None:
    suffix = _check(path, (".png", ".svg"), force)
    run.call("jp_explain.project", **projection)
    picture = pictures.rendered(scatter.figure(run, with_title=True), suffix[1:])
    with whole_file(path) as file:
        file.write(picture)


def _check(path: str | os.PathLike[str], suffixes: tuple[str, ...], force: bool) -> str:
    if (suffix := Path(str(path)).suffix.lower()) not in suffixes:
        raise JpError(f"cannot write {path}: its name must end in {' or '.join(suffixes)}")
    check_target(path, force, replaces_labels=False, replaces_mark=pictures.MAKER)
    return suffix
