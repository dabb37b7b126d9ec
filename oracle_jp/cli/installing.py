"""install and uninstall."""

import click

from oracle_jp import install
from oracle_jp.cli.common import Target, with_target
from oracle_jp.cli.output import note


@click.command("install")
@click.option("--tablespace", metavar="NAME", help="For the toolkit's tables. By default the user's own.")
@click.option("--index-tablespace", metavar="NAME", help="For its indexes. By default that of the tables.")
@with_target
def install_command(target: Target, tablespace: str | None, index_tablespace: str | None) -> None:
    """Install or upgrade the toolkit in a schema. Safe to repeat."""
    with target.open_session() as session:
        install.install(session, tablespace, index_tablespace)
        note(f"oracle-jp {install.release()} is installed for {session.name}")


@click.command("uninstall")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@with_target
def uninstall_command(target: Target, yes: bool) -> None:
    """Remove the toolkit, with its results and jobs. Your own tables stay."""
    with target.open_session() as session:
        if not yes:
            click.confirm(f"Remove oracle-jp and all its results from {session.name}?", abort=True, err=True)
        was_there = install.uninstall(session)
        note(f"oracle-jp {'is removed from' if was_there else 'was not installed for'} {session.name}")
