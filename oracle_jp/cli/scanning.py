"""scan."""

import shlex
from typing import Any

import click

from oracle_jp import registry
from oracle_jp.cli.common import with_database, with_format, with_options, with_read_options
from oracle_jp.cli.output import note, show_arrow, show_records
from oracle_jp.database import Database
from oracle_jp.run import Run


def _show_counts(run: Run, output_format: str) -> None:
    show_arrow(run.scan(), output_format)
    note(f"The highest silhouette is at {run.settings()['clusters']} clusters, which run {run.name} holds")


@click.command("scan")
@click.argument("source", required=False)
@click.option("--run", "stored", metavar="NAME", help="Scan a stored run's graph in place of a source.")
@click.option("--name", help="Names the graph that is stored. By default the source's name, then _scan.")
@click.option("--k", "-k", metavar="LIST", help="Such as 10,20,30 or 8..12. By default five values, up to 30.")
@click.option("--min-shared", metavar="LIST", help="Thresholds, written likewise. By default each tenth of k.")
@click.option("--min-size", metavar="N", help="Smaller clusters count as noise. By default 5.")
@click.option("--method", type=click.Choice(["jp", "kmeans"]), default="jp", help="kmeans tries numbers of clusters.")
@click.option("--max-clusters", metavar="N", help="For kmeans: 2 to this many are tried. By default 10.")
@click.option("--seed", metavar="N", help="For kmeans: fixes every random choice.")
@with_options([*registry.SOURCE_ARGUMENTS, *registry.SOURCE_OPTIONS])
@with_format
@with_read_options
@with_database
def scan_command(
    database: Database, source: str | None, stored: str | None, output_format: str, **options: Any
) -> None:
    """Compare many settings of k and min-shared, from one search, or many numbers of clusters for k-means.

    \b
    oracle-jp scan iris.csv --exclude species
    oracle-jp scan --run segments -k 10,20 --min-shared 4..12 --format csv
    oracle-jp scan iris.csv --exclude species --method kmeans --max-clusters 8
    """
    if options.pop("method") == "kmeans":
        if source is None or stored is not None:
            raise click.UsageError("--method kmeans goes with a SOURCE, not with --run")
        _show_counts(database.scan_counts(source, **options), output_format)
        return
    grid = {option: options.pop(option) for option in ("k", "min_shared", "min_size")}
    if source is not None and stored is None:
        run = database.scan(source, **grid, **options)
    elif source is not None or stored is None:
        raise click.UsageError("give either SOURCE or --run")
    elif given := [option for option, value in options.items() if value is not None]:
        raise click.UsageError(f"--{given[0].replace('_', '-')} goes with a SOURCE, not with --run")
    else:
        run = database.scan_run(stored, **grid)
    settings = run.scan().to_pylist()
    show_records(settings, output_format)
    best = max(settings, key=lambda setting: setting["validity"])
    if best["validity"] > 0:
        note(
            f"The highest validity is at: oracle-jp relabel {shlex.quote(run.name)} -k {best['k']}"
            f" --min-shared {best['min_shared']} --min-size {best['min_size']}"
        )
