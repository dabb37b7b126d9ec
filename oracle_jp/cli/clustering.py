"""cluster, relabel, cut and rerun."""

import shlex
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import click

from oracle_jp import registry
from oracle_jp.cli.common import with_database, with_options, with_output, with_read_options
from oracle_jp.cli.output import check_output, note, write_output
from oracle_jp.database import Database
from oracle_jp.run import Run


def _method_options() -> list[registry.Option]:
    """Each option once, with the methods that take it."""
    first: dict[str, registry.Option] = {}
    takers: dict[str, list[str]] = {}
    for method in registry.METHODS:
        for option in method.options:
            first.setdefault(option.name, option)
            takers.setdefault(option.name, []).append(method.name)
    lists = {name: "all" if len(names) == len(registry.METHODS) else ", ".join(names) for name, names in takers.items()}
    return [replace(option, help=f"{option.help} [{lists[name]}]") for name, option in first.items()]


class _InSections(click.Command):
    """Most runs need few of the options, so those come first."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = {
            "Other kinds of data": [option.name for option in registry.SOURCE_OPTIONS],
            "Reading a file": ["delimiter", "decimal", "date_format", "encoding", "header_row", "sheet"],
            "Options of other methods": [
                option.name
                for option in _method_options()
                if option.name not in {own.name for own in registry.JP_OPTIONS}
            ],
        }
        records = {param.name: record for param in self.get_params(ctx) if (record := param.get_help_record(ctx))}
        later = {title: [records.pop(name) for name in names] for title, names in sections.items()}
        for title, rows in {"Options": list(records.values()), **later}.items():
            with formatter.section(title):
                formatter.write_dl(rows)


def finish(make_run: Callable[[], Run], output: str | None, force: bool) -> None:
    """Makes a run, writes its labels if asked, and prints its summary."""
    check_output(output, force, replaces_labels=True)
    run = make_run()
    if output:
        write_output(run.labels(), output)
    (note if output == "-" else click.echo)(run.summary())


@click.command("cluster", cls=_InSections)
@click.argument("source")
@click.option("--name", help="Names the result, and replaces one of that name. By default the source's name.")
@with_options(registry.SOURCE_ARGUMENTS)
@click.option(
    "--method",
    default="jp",
    metavar="METHOD",
    help="; ".join(f"{method.name}: {method.summary}" for method in registry.METHODS) + ". By default jp.",
)
@with_options([*_method_options(), *registry.SOURCE_OPTIONS])
@with_output
@with_read_options
@with_database
def cluster_command(database: Database, source: str, output: str | None, force: bool, **options: Any) -> None:
    """Cluster a file, table or view.

    \b
    oracle-jp cluster customers.xlsx -o labels.csv
    oracle-jp cluster iris.csv --exclude species -k 12 --min-shared 6 -o labels.csv
    oracle-jp cluster customers --id customer_id --columns age,income --name segments
    """
    finish(lambda: database.cluster(source, **options), output, force)


_SAVE_AS = click.option(
    "--save-as", metavar="NAME", help="Keep the run as it is, and store the new labels under this name."
)


@click.command("relabel")
@click.argument("name")
@with_options(registry.JP_OPTIONS)
@_SAVE_AS
@with_output
@with_database
def relabel_command(database: Database, name: str, output: str | None, force: bool, **options: Any) -> None:
    """Try a smaller k or another threshold, with no new search.

    \b
    oracle-jp relabel segments --min-shared 13 --save-as tighter
    """
    finish(lambda: database.relabel(name, **options), output, force)


@click.command("cut")
@click.argument("name")
@with_options(registry.CUT_OPTIONS)
@_SAVE_AS
@with_output
@with_database
def cut_command(database: Database, name: str, output: str | None, force: bool, **options: Any) -> None:
    """Cut the stored tree of a hierarchical run again.

    \b
    oracle-jp cut tree --clusters 8 --save-as eight
    """
    finish(lambda: database.cut(name, **options), output, force)


@click.command("rerun")
@click.argument("name")
@with_output
@with_database
def rerun_command(database: Database, name: str, output: str | None, force: bool) -> None:
    """Repeat a run on its table's present rows."""
    finish(lambda: database.rerun(name), output, force)
    if database.run(name).is_of_a_copy:
        note(f"This read the stored copy of a file. To read the file again: oracle-jp refresh {shlex.quote(name)} FILE")
