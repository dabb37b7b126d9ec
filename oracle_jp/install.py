"""Installs and removes the toolkit by running the same scripts that a DBA runs in SQL*Plus."""

import hashlib
import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from oracle_jp.connection import AskPassword, Session, connect
from oracle_jp.errors import COLUMN_NOT_FOUND, TABLE_NOT_FOUND, JpError
lazy from oracle_jp.script import Script

_PACKAGE = Path(__file__).resolve().parent
SQL_FOLDER = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"


def shipped_files(script: Path = SQL_FOLDER / "install.sql") -> list[Path]:
    """A script and every file that it runs, in order."""
    files = [script]
    if script.name in ("install.sql", "objects.sql"):
        for name in re.findall(r"^@@(\S+)", script.read_text(encoding="utf-8"), re.MULTILINE):
            files += shipped_files(Path(os.path.normpath(script.parent / name)))
    return files


@cache
def release() -> str:
    """The release that install.sql installs."""
    script = (SQL_FOLDER / "install.sql").read_text(encoding="utf-8")
    return str(re.findall(r'define jp_release = "(.+)"', script)[0])


@cache
def fingerprint() -> str:
    """Changes whenever any installed file does."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in shipped_files())).hexdigest()


def install(session: Session, tablespace: str | None = None, index_tablespace: str | None = None) -> None:
    """Installs, upgrades or resumes. A tablespace that is left out stays as it was."""
    for name in (tablespace, index_tablespace):
        if name and (not re.fullmatch(r"\w[\w$#]*", name) or len(name.encode()) > 128):
            raise JpError(f"the tablespace is {name!r}; it must be a plain name, such as users")
    Script(session).run_file(SQL_FOLDER / "install.sql", [tablespace or "", index_tablespace or ""])
    session.execute(
        "insert into jp_install_data (entry_kind, entry_name, entry_value) values ('release', 'files', :files)",
        {"files": fingerprint()},
    )
    session.commit()


def uninstall(session: Session) -> bool:
    """Drops the toolkit with its results and jobs, without asking. Returns whether it was there."""
    was_there = bool(_release_record(session))
    Script(session, ask=lambda prompt: "yes").run_file(SQL_FOLDER / "uninstall.sql")
    return was_there


def installed_release(session: Session) -> str | None:
    """The release in the session's schema, or None if there is none or its installation is unfinished."""
    record = _release_record(session)
    return record["number"] if record.get("state") == "installed" else None


def ensure_installed(session: Session, on_notice: Callable[[str], object] | None = None) -> None:
    """Brings the embedded database up to date. On Oracle, where that is the owner's decision, only checks."""
    record = _release_record(session)
    if session.is_embedded:
        if record.get("files") != fingerprint():
            if on_notice:
                on_notice(f"Setting up {session.name}, which takes some seconds the first time")
            install(session)
    elif not record:
        raise JpError(f"oracle-jp is not installed for {session.name}; run `oracle-jp install` or sql/install.sql")
    elif record.get("state") != "installed":
        raise JpError(f"the installation for {session.name} is unfinished; run `oracle-jp install` again")
    elif record["number"] != release():
        raise JpError(
            f"{session.name} has oracle-jp {record['number']} and this program is {release()}; "
            "upgrade the older one (`oracle-jp install` upgrades the database)"
        )


def open_installed(
    target: Any = None,
    *,
    password: str | None = None,
    wallet: str | os.PathLike[str] | None = None,
    ask_password: AskPassword | None = None,
    on_notice: Callable[[str], object] | None = None,
) -> Session:
    """`connect`, then `ensure_installed`."""
    session = connect(target, password=password, wallet=wallet, ask_password=ask_password)
    try:
        ensure_installed(session, on_notice)
    except BaseException:
        session.close()
        raise
    return session


def _release_record(session: Session) -> dict[str, str]:
    try:
        return dict(session.rows("select entry_name, entry_value from jp_install_data where entry_kind = 'release'"))
    except JpError as error:
        if error.code not in (TABLE_NOT_FOUND, COLUMN_NOT_FOUND):
            raise
        return {}
