"""score, explain, outliers, report and plot."""

import json
import re
from typing import Any

import click

from oracle_jp import wording
from oracle_jp.cli.common import with_database, with_force, with_format, with_output
from oracle_jp.cli.output import check_output, note, show_arrow, show_records, show_rows, write_output
from oracle_jp.database import Database
from oracle_jp.result import like_input

_with_seed = click.option("--seed", type=int, metavar="N", help="Picks what is random. By default 0.")


@click.command("score")
@click.argument("name")
@click.option("--classes", metavar="COLUMN", help="Also score against this column of known classes.")
@click.option("--classes-from", metavar="SOURCE", help="The file, table or view that has it, if the run's does not.")
@click.option("--id", metavar="COLUMN", help="The key in --classes-from, if it is named otherwise than the run's.")
@click.option("--against", metavar="RUN", help="Also score against another run.")
@click.option(
    "--noise",
    type=click.Choice(["together", "apart", "skip"]),
    help="With those: noise is one more cluster (the default), a cluster for each row, or left out.",
)
@click.option("--significance", is_flag=True, help="Also run the method on uniform random data, and compare.")
@click.option("--trials", type=int, metavar="N", help="How many random sets; implies --significance. By default 19.")
@click.option("--sample", type=int, metavar="N", help="The silhouette is exact up to N rows. By default up to 5,000.")
@click.option("--by", type=click.Choice(["cluster", "row"]), help="Print each cluster's scores, or each row's.")
@_with_seed
@with_format
@with_database
def score_command(
    database: Database,
    name: str,
    classes: str | None,
    classes_from: str | None,
    id: str | None,
    against: str | None,
    noise: str | None,
    significance: bool,
    trials: int | None,
    sample: int | None,
    by: str | None,
    seed: int | None,
    output_format: str,
) -> None:
    """Judge a run: from the data, against known classes, another run or random data.

    It prints every score that is stored for the run.

    \b
    oracle-jp score iris --classes species
    oracle-jp score segments --against last_month --significance
    """
    if (classes_from or id) and not classes:
        raise click.UsageError("--classes-from and --id go with --classes")
    if noise and not (classes or against):
        raise click.UsageError("--noise goes with --classes or --against")
    run = database.run(name)
    if classes:
        run.score_against(classes, noise=noise, source=classes_from, id=id)
    if against:
        run.compare(against, noise=noise)
    if sample is None and seed is None:
        run.ensure_scored()
    else:
        run.score(sample=sample, seed=seed)
    if significance or trials is not None:
        note("... clustering random data")
        run.significance(trials=trials, seed=seed)

    if by:
        table = run.cluster_scores() if by == "cluster" else run.silhouettes()
        _show_scores(table, output_format)
    elif output_format == "table":
        _print_scores(run.stored_scores())
    else:
        show_records(run.stored_scores(), output_format)


def _show_scores(table: Any, output_format: str) -> None:
    """A table is for people, so it has four decimals. The other formats have them all."""
    rows = zip(*table.to_pydict().values(), strict=True)
    rounds = output_format == "table"
    shown = [[round(value, 4) if rounds and isinstance(value, float) else value for value in row] for row in rows]
    show_rows(table.column_names, shown, output_format)


def _print_scores(scores: list[dict[str, object]]) -> None:
    shown = None
    for score in scores:
        if (basis := wording.basis(score)) != shown:
            click.echo(wording.one_line(shown := basis))
        name, value = str(score["score_name"]), score["score_value"]
        reading = "; ".join(str(part) for part in (wording.SCORES[name][1], score["note"]) if part)
        figure = wording.number(value if isinstance(value, int | float) else None)
        click.echo(wording.one_line(f"  {name:<18}{figure:>15}  {reading}"))


@click.command("explain")
@click.argument("name")
@click.option("--clusters", type=int, metavar="N", help="Describe the N largest. By default 50.")
@_with_seed
@with_format
@with_database
def explain_command(database: Database, name: str, clusters: int | None, seed: int | None, output_format: str) -> None:
    """Describe each cluster: a rule, what sets it apart, its centre, and its typical and outermost rows."""
    run = database.run(name)
    profiles = run.explain(clusters=clusters, seed=seed)
    if output_format == "json":
        click.echo(json.dumps(profiles, ensure_ascii=False, indent=1))
    elif output_format == "csv":
        table = run.read("select * from jp_profiles where run_name = :name order by row_count desc, cluster_id")
        show_arrow(table, output_format)
    elif profiles:
        click.echo("\n\n".join(wording.profile_text(profile, run.info["row_count"]) for profile in profiles))
    if not profiles:
        note("There is no cluster to describe: every row is noise")
    elif len(profiles) < run.info["cluster_count"]:
        note(f"These are the largest {len(profiles)} of {run.info['cluster_count']:,} clusters; see --clusters")


@click.command("outliers")
@click.argument("name")
@click.option("-k", "--k", type=int, metavar="N", help="How many neighbours a row is held against. By default 20.")
@click.option("--top", type=click.IntRange(1), metavar="N", help="The N highest. By default 20, and with -o every row.")
@with_output
@with_format
@with_database
def outliers_command(
    database: Database, name: str, k: int | None, top: int | None, output: str | None, force: bool, output_format: str
) -> None:
    """Score how far each row stands out from its neighbours. About 1 is ordinary."""
    run = database.run(name)
    check_output(output, force, replaces_labels=False)
    table = run.outlier_scores(k=k, top=top if output else top or 20)
    table = like_input(table, run.key_header, None)
    if output:
        write_output(table, output)
    else:
        _show_scores(table, output_format)


def _file_name(name: str, suffix: str) -> str:
    return re.sub(r"[^\w-]+", "_", name) + suffix


@click.command("report")
@click.argument("name")
@click.option("-o", "--output", metavar="FILE", help="By default NAME.html. A .png or .svg file gets the plot alone.")
@click.option("--classes", metavar="COLUMN", help="Also score against this column of known classes.")
@click.option("--scan/--no-scan", default=None, help="Whether to scan a run that has no scan. By default if small.")
@with_force
@with_database
def report_command(
    database: Database, name: str, output: str | None, classes: str | None, scan: bool | None, force: bool
) -> None:
    """Write one self-contained HTML file: plot, sizes, scores, profiles, scan and timings."""
    run = database.run(name)
    output = output or _file_name(name, ".html")
    if classes:
        run.score_against(classes)
    if output.lower().endswith((".png", ".svg")):
        run.plot(output, force=force)
    else:
        run.report(output, scan=scan, force=force)
    note(f"Wrote {output}")


@click.command("plot")
@click.argument("name")
@click.option("-o", "--output", metavar="FILE", help="A .png or .svg file. By default NAME.png.")
@click.option("--points", type=int, metavar="N", help="Draw about N rows. By default 10,000.")
@click.option(
    "--layout",
    type=click.Choice(["auto", "linear", "neighbours"]),
    help="For wide data: a linear projection, or a map of neighbours. auto is linear if that shows half the scatter.",
)
@_with_seed
@with_force
@with_database
def plot_command(
    database: Database,
    name: str,
    output: str | None,
    points: int | None,
    layout: str | None,
    seed: int | None,
    force: bool,
) -> None:
    """Draw a run as a scatter plot, projected if it has more than two columns."""
    output = output or _file_name(name, ".png")
    database.run(name).plot(output, points=points, layout=layout, seed=seed, force=force)
    note(f"Wrote {output}")
