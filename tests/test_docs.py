"""The examples of each page run as written, in order, in an empty folder."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from oracle_jp import embedded, install
from oracle_jp.cli import COMMANDS
from oracle_jp.script import Script
from tests.conftest import ROOT
from tests.helpers import run_cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Lines that need a server, Docker or a DBA, or that install the project or run its tests and benchmarks.
CANNOT_RUN = re.compile(r"^(\w+=\S+ )*(uv|pip|python -m|docker|export) |--db \w+@|^@grants/owner")


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def examples(page):
    """What can run of each block. Once a block has named a server, none of it can."""
    found = []
    for language, text in blocks(page):
        lines = [line for line in text.replace("\\\n", "").splitlines(keepends=True) if not CANNOT_RUN.search(line)]
        if language in ("sql", "sh", "python") and lines and "ORACLE_JP_DB=" not in text:
            found.append((language, "".join(lines)))
    return found


def run_command(target, line):
    if not line.startswith("oracle-jp "):
        subprocess.run(line, shell=True, check=True)
        return
    command, _, output = line.partition(" > ")
    result = run_cli(target, *shlex.split(command, comments=True)[1:])
    assert result.exit_code == 0, f"{line}\n{result.output}"
    if output:
        Path(output).write_text(result.stdout, encoding="utf-8")


def run_example(target, language, text):
    if language == "python":
        exec(text, {})
    elif language == "sh":
        for line in text.splitlines():
            run_command(target, line)
    else:
        with install.open_installed(
            embedded.connect(":memory:", version=23) if " vector(" in text else target
        ) as session:
            Script(session, ask=lambda prompt: "yes", show_rows=check_found).run_text(text)


def check_found(names, rows):
    assert list(rows), f"an example's query of {names} finds nothing"


@pytest.mark.embedded_only
@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, db_target, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if page.name == "dba.md":
        shutil.copytree(ROOT / "migrations", "migrations")
        monkeypatch.chdir(shutil.copytree(ROOT / "sql", "sql"))
    own, table_to_try = examples(page), examples(ROOT / "docs" / "sql-reference.md")[:2]
    needs_table = own[:2] != table_to_try and any("customer" in text or "segments" in text for _, text in own)
    for language, text in table_to_try * needs_table + own:
        run_example(db_target, language, text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_example_hides_in_a_plain_block(page):
    assert not [text for language, text in blocks(page) if not language and re.match("oracle-jp |exec |@", text)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], anchor


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_help_lists_every_command():
    listed = re.findall(r"^  ([a-z]+)  +[A-Z]", run_cli(":memory:", "--help").stdout, re.MULTILINE)
    assert sorted(listed) == sorted(COMMANDS)
