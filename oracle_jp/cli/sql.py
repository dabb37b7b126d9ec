"""sql."""

import functools
import sys

import click

from oracle_jp.cli.common import Target, with_format, with_target
from oracle_jp.cli.output import show_rows
from oracle_jp.install import ensure_installed
from oracle_jp.script import Script


@click.command("sql")
@click.argument("words", nargs=-1, metavar="STATEMENT | --file SCRIPT [ARGUMENTS]...")
@click.option("--file", "script", metavar="SCRIPT", help="A SQL*Plus script. Its arguments are &1, &2 and so on.")
@with_format
@with_target
def sql_command(target: Target, words: tuple[str, ...], script: str | None, output_format: str) -> None:
    """Run SQL or PL/SQL, and commit. A STATEMENT of - is read from stdin.

    \b
    oracle-jp sql "select cluster_id, count(*) from jp_labels group by cluster_id"
    oracle-jp sql "exec jp.run('segments', 'customers', 'customer_id')"
    """
    if not script and len(words) != 1:
        raise click.UsageError("give one statement, in quotes, or --file")
    with target.open_session() as session:
        if session.is_embedded:
            ensure_installed(session)
        runner = Script(
            session,
            substitute=bool(script),
            show_rows=functools.partial(show_rows, output_format=output_format),
            show_text=functools.partial(click.echo, err=output_format != "table"),
            ask=_ask if sys.stdin.isatty() else None,
        )
        if script:
            runner.run_file(script, words)
        else:
            runner.run_text(sys.stdin.read() if words[0] == "-" else words[0])


def _ask(prompt: str) -> str:
    return str(click.prompt(prompt, default="", show_default=False, prompt_suffix="", err=True))
