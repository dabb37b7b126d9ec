"""runs, show, export, drop and validate."""

import click

from oracle_jp.cli.common import with_database, with_format, with_output
from oracle_jp.cli.output import check_output, note, show_records, show_rows, write_output
from oracle_jp.database import Database
from oracle_jp.errors import JpError
from oracle_jp.run import PARTS

_LISTED = ("run_name", "method", "status", "stage", "row_count", "cluster_count", "noise_count", "seconds")


@click.command("runs")
@with_format
@with_database
def runs_command(database: Database, output_format: str) -> None:
    """List results, runs in progress and recent failures."""
    runs = database.runs()
    names = list(runs[0]) if runs and output_format != "table" else [*_LISTED, "started_at", "error_message"]
    for run in runs:
        run["started_at"] = run["started_at"].replace(microsecond=0)
    show_rows(names, [[run[name] for name in names] for run in runs], output_format)


@click.command("show")
@click.argument("name")
@click.option("--log", "with_log", is_flag=True, help="Add stage timings and the amount of work done.")
@with_database
def show_command(database: Database, name: str, with_log: bool) -> None:
    """Print a run's parameters, cluster sizes and noise."""
    run = database.run(name)
    click.echo(run.summary())
    if with_log and (lines := run.log()):
        click.echo()
        show_records(lines)


@click.command("export")
@click.argument("name")
@click.option("--what", type=click.Choice(PARTS), default="labels", metavar="PART", help=f"One of {', '.join(PARTS)}.")
@click.option("--view", metavar="VIEW", help="Create a view of the key and cluster_id instead, ready to join.")
@with_output
@with_database
def export_command(database: Database, name: str, what: str, view: str | None, output: str | None, force: bool) -> None:
    """Write a run's labels, or another part of it. By default as CSV to stdout.

    With --view, --force replaces an earlier view.

    \b
    oracle-jp export segments -o labels.parquet
    oracle-jp export segments --what neighbours > neighbours.csv
    oracle-jp export segments --view customer_segments
    """
    run = database.run(name)
    if view:
        run.create_view(view, replace=force)
        note(f"Created the view {view}")
    if output or not view:
        check_output(output, force, replaces_labels=what == "labels")
        table = getattr(run, what)()
        write_output(table, output or "-")
        if not len(table):
            note(f"Run {name} has no {what}")


@click.command("drop")
@click.argument("names", nargs=-1, required=True)
@with_database
def drop_command(database: Database, names: tuple[str, ...]) -> None:
    """Remove results."""
    for name in names:
        database.drop(name)
        note(f"Dropped {name}")


@click.command("validate")
@click.argument("name")
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Check about N rows' neighbours and links.")
@with_database
def validate_command(database: Database, name: str, sample: int | None) -> None:
    """Check a run against an independent NumPy reference.

    It reads the source again, so it also fails if the source has changed since the run.
    """
    report = database.validate(name, sample)
    click.echo(str(report))
    if not report.passed:
        raise JpError(f"run {name!r} does not match the reference")
