"""What commands print and write: data to stdout or a file, and everything else to stderr."""

import csv
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click

from oracle_jp import wording
from oracle_jp.spreadsheet import as_text
lazy from oracle_jp.files import writing


def note(text: str) -> None:
    click.echo("\n".join(map(wording.one_line, text.split("\n"))), err=True)


def check_output(output: str | None, force: bool, *, replaces_labels: bool) -> None:
    """Refuses the value of -o before any work is done."""
    if output and output != "-":
        writing.check_target(output, force, replaces_labels=replaces_labels)


def write_output(table: Any, output: str) -> None:
    """Writes an Arrow table to a place that check_output has passed. - is stdout."""
    if output == "-":
        writing.write_delimited(table, sys.stdout.buffer)
    else:
        writing.write(table, output)
        note(f"Wrote {output}")


def show_records(records: Sequence[Mapping[str, Any]], output_format: str = "table") -> None:
    """There is at least one."""
    show_rows(list(records[0]), [list(record.values()) for record in records], output_format)


def show_arrow(table: Any, output_format: str) -> None:
    show_rows(table.column_names, zip(*table.to_pydict().values(), strict=True), output_format)


def show_rows(names: Sequence[str], rows: Iterable[Sequence[Any]], output_format: str = "table") -> None:
    names = [wording.column(name) for name in names]
    rows = [[_plain(value) for value in row] for row in rows]
    if output_format == "json":
        records = [dict(zip(names, map(_for_json, row), strict=True)) for row in rows]
        click.echo(json.dumps(records, default=str, ensure_ascii=False, indent=1))
    elif output_format == "csv":
        csv.writer(sys.stdout, lineterminator="\n").writerows(
            [as_text(value) for value in row] for row in (names, *rows)
        )
    else:
        _show_table(names, rows)


def _plain(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value


def _for_json(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    return str(value) if isinstance(value, float) and value - value != 0 else value


def _show_table(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    cells = [["" if value is None else wording.one_line(str(value)) for value in row] for row in (names, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    is_number = [any(isinstance(row[place], int | float) for row in rows) for place in range(len(names))]
    cells.insert(1, ["-" * width for width in widths])
    lines = (
        "  ".join(
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(row, widths, is_number, strict=True)
        )
        for row in cells
    )
    click.echo("\n".join(line.rstrip() for line in lines))
