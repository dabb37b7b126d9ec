"""predict and refresh."""

from typing import Any

import click

from oracle_jp.cli.clustering import finish
from oracle_jp.cli.common import with_database, with_output, with_read_options
from oracle_jp.cli.output import check_output, note, show_records, write_output
from oracle_jp.database import Database

_MOST_CHANGES_SHOWN = 20


@click.command("predict")
@click.argument("name")
@click.argument("source")
@click.option("--id", metavar="COLUMN", help="The new rows' key. By default the run's own, or else as for cluster.")
@click.option("--distance", is_flag=True, help="Add the distance to the row or centre that decided each label.")
@with_output
@with_read_options
@with_database
def predict_command(
    database: Database, name: str, source: str, distance: bool, output: str | None, force: bool, **options: Any
) -> None:
    """Label the rows of a file, table or view from a stored run, which stays as it is. By default as CSV to stdout.

    \b
    oracle-jp predict segments new_customers.csv -o labels.csv
    """
    check_output(output, force, replaces_labels=True)
    labels = database.predict(name, source, **options)
    write_output(labels if distance else labels.drop_columns("distance"), output or "-")
    note(f"Labelled {len(labels):,} rows, {(labels['cluster_id'].to_numpy() == 0).sum():,} of them as noise")


@click.command("refresh")
@click.argument("name")
@click.argument("source", required=False)
@click.option("--refit", is_flag=True, help="Repeat in full, and choose scaling and automatic parameters again.")
@with_output
@with_read_options
@with_database
def refresh_command(
    database: Database, name: str, source: str | None, refit: bool, output: str | None, force: bool, **options: Any
) -> None:
    """Bring a run up to date with its table, or with SOURCE. A cluster that carries on keeps its id.

    \b
    oracle-jp refresh segments
    oracle-jp refresh segments customers.csv -o labels.csv
    """
    finish(lambda: database.refresh(name, source, refit=refit, **options), output, force)
    if output != "-":
        _show_changes(database, name)


def _show_changes(database: Database, name: str) -> None:
    query = "select * from jp_refreshes where run_name = :name order by refresh_number desc fetch first 1 rows only"
    for refresh in database.session.records(query, {"name": name}):
        if refresh["rows_added"] is not None:
            click.echo(f"  Rows        {refresh['rows_added']:,} added, {refresh['rows_removed']:,} removed")
        changes = database.session.records(
            "select cluster_id, event, other_cluster_id, rows_before, rows_after, shift from jp_cluster_changes"
            " where run_name = :name and refresh_number = :refresh_number"
            " order by greatest(rows_before, rows_after) desc, cluster_id",
            {"name": name, "refresh_number": refresh["refresh_number"]},
        )
        if not changes:
            click.echo("  Changes     none: every cluster carries on")
            return
        click.echo()
        show_records(changes[:_MOST_CHANGES_SHOWN])
        if len(changes) > _MOST_CHANGES_SHOWN:
            click.echo(f"and {len(changes) - _MOST_CHANGES_SHOWN:,} smaller ones; see export --what changes")
