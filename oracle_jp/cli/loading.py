"""load."""

from typing import Any

import click

from oracle_jp.cli.common import Target, with_read_options, with_target
from oracle_jp.cli.output import note


@click.command("load")
@click.argument("file")
@click.option("--table", required=True, help="The table to create.")
@click.option("--id", metavar="COLUMN", help="The key, kept as typed. By default an obvious key, or else row numbers.")
@click.option("--replace", is_flag=True, help="Replace a table of that name, once the new one is whole.")
@click.option("--missing", metavar="TEXT", help="What marks a gap among numbers, beside the usual NA, null and ?.")
@with_read_options
@with_target
def load_command(target: Target, file: str, table: str, **options: Any) -> None:
    """Copy a CSV, TSV, Parquet or xlsx file into a table.

    \b
    oracle-jp load customers.xlsx --table customers
    """
    with target.open() as database:
        note(f"Loaded {database.load(file, table, **options):,} rows into {table}")
