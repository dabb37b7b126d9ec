"""Opens a session on Oracle or on the embedded database. oracledb and SQLAlchemy load only for Oracle."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

lazy import oracledb
lazy import sqlalchemy

from oracle_jp.errors import JpError, translated
lazy from oracle_jp import embedded

DEFAULT_DATABASE = "oracle-jp.duckdb"
IN_MEMORY = ":memory:"
_EMBEDDED_SUFFIXES = (".duckdb", ".ddb", ".db")
_FORMS = "user@host:port/service, user@tns_alias, oracle://user@host:port/service, or a file that ends in .duckdb"
# The password runs to the last @, so it may hold any character.
_CONNECT_STRING = re.compile(r'(?P<user>"[^"]+"|[\w$#\[\]]*)(?:/(?P<password>.*))?@(?P<dsn>[^@]+)', re.DOTALL)
# With no @, "a/b" may be host/service or user/password, so only what is plainly a place may be shown as one.
_PLACE_ALONE = re.compile(
    r"((tcps?:)?//|[(\[])[^@]*|[\w.,$#-]+(:\d+([/?,;][^@]*)?|\?[^@]*)?|(localhost|\w+[.,-][\w.,-]*)/[^@]*"
)
_URL_LOGIN = re.compile(r"[\w+]+://[^:/?]*(:.*)?", re.DOTALL)

Binds = Mapping[str, Any] | Sequence[Any]
AskPassword = Callable[[str], str]


class Session:
    """One database session. Its methods raise JpError; `connection` is the oracledb or embedded connection."""

    def __init__(
        self,
        connection: Any,
        *,
        name: str,
        reopen: Callable[[], Session] | None = None,
        release: Callable[[], object] | None = None,
    ) -> None:
        self.connection = connection
        self.name = name
        self.is_embedded = type(connection).__module__.startswith("oracle_jp.embedded")
        self._reopen = reopen
        self._release = release

    @contextmanager
    def cursor(self) -> Iterator[Any]:
        with translated(), closing(self.connection.cursor()) as cursor:
            if not self.is_embedded:
                cursor.outputtypehandler = _plain_values
                cursor.arraysize = 5000
            yield cursor

    def execute(self, statement: str, binds: Binds = ()) -> int:
        """Runs a statement or a block, and returns the number of rows it changed. Does not commit."""
        with self.cursor() as cursor:
            cursor.execute(statement, binds)
            return int(cursor.rowcount)

    def rows(self, query: str, binds: Binds = ()) -> list[tuple[Any, ...]]:
        with self.cursor() as cursor:
            cursor.execute(query, binds)
            return list(cursor.fetchall())

    def records(self, query: str, binds: Binds = ()) -> list[dict[str, Any]]:
        """Each row as a dictionary whose keys are the column names in lower case."""
        with self.cursor() as cursor:
            cursor.execute(query, binds)
            names = [column[0].lower() for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def value(self, query: str, binds: Binds = ()) -> Any:
        """The first column of the first row, or None if there is no row."""
        rows = self.rows(query, binds)
        return rows[0][0] if rows else None

    def call(self, procedure: str, /, *arguments: Any, **named: Any) -> None:
        with self.cursor() as cursor:
            cursor.callproc(procedure, list(arguments), named)

    def function(self, function: str, returns: type, /, *arguments: Any, **named: Any) -> Any:
        with self.cursor() as cursor:
            return cursor.callfunc(function, returns, list(arguments), named)

    def commit(self) -> None:
        with translated():
            self.connection.commit()

    def rollback(self) -> None:
        with translated():
            self.connection.rollback()

    def another(self) -> Session | None:
        """A second session as the same user, or None if this one is a caller's bare connection or in memory."""
        return self._reopen() if self._reopen else None

    def close(self) -> None:
        """Closes what `connect` opened. A connection that the caller passed in stays open."""
        release, self._release = self._release, None
        if release:
            # A connection that has dropped is closed already, and the error that said so matters more.
            with suppress(JpError), translated():
                release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def connect(
    target: Any = None,
    *,
    password: str | None = None,
    wallet: str | os.PathLike[str] | None = None,
    ask_password: AskPassword | None = None,
) -> Session:
    """Opens a session, whether or not the toolkit is installed there.

    `target` is a URL, a connect string, the path of an embedded database, a SQLAlchemy engine or connection, an
    oracledb pool or connection, or a Session. It defaults to ORACLE_JP_DB, then to a file in the working directory.
    The password is the one in `target`, else `password`, else ORACLE_JP_PASSWORD, else `ask_password(prompt)`.
    """
    if target is None:
        target = os.environ.get("ORACLE_JP_DB") or DEFAULT_DATABASE
    if isinstance(target, os.PathLike):
        return _open_embedded(os.fspath(target))
    if not isinstance(target, str):
        return _borrow(target)
    if _is_embedded(target):
        return _open_embedded(target)
    engine, name = oracle_engine(target, password=password, wallet=wallet, ask_password=ask_password)
    try:
        return _from_engine(engine, name)
    except JpError as error:
        raise JpError(f"cannot connect to {name}: {error}", error.code) from None
    except (OSError, TypeError, ValueError, OverflowError) as error:
        # oracledb raises the last three for a parameter that it does not know or cannot read.
        raise JpError(f"cannot connect to {name}: {error}") from None


def oracle_engine(
    target: str,
    *,
    password: str | None = None,
    wallet: str | os.PathLike[str] | None = None,
    ask_password: AskPassword | None = None,
) -> tuple[Any, str]:
    """A SQLAlchemy engine for a URL or connect string, and a name for it that holds no password."""
    is_url = re.match(r"[\w+]+://", target) and not re.match(r"tcps?://", target)
    login = _from_url(target) if is_url else _from_connect_string(target)
    if not login.get("user"):
        login["user"] = os.environ.get("ORACLE_JP_USER")
    if not login["user"]:
        raise JpError(f"the database names no user, and ORACLE_JP_USER is not set; write {_FORMS}")
    name = f"{login['user']}@{login.pop('place')}"
    login["password"] = login.get("password") or password or os.environ.get("ORACLE_JP_PASSWORD")
    if not login["password"] and ask_password:
        login["password"] = ask_password(f"Password for {name}")
    if not login["password"]:
        raise JpError(f"no password for {name}; set ORACLE_JP_PASSWORD")
    if wallet := wallet or os.environ.get("ORACLE_JP_WALLET"):
        if not (Path(wallet) / "ewallet.pem").is_file():
            raise JpError(f"the wallet folder {wallet} has no ewallet.pem")
        login["wallet_location"] = os.fspath(wallet)
        login["wallet_password"] = os.environ.get("ORACLE_JP_WALLET_PASSWORD")
        if (Path(wallet) / "tnsnames.ora").is_file():
            login["config_dir"] = os.fspath(wallet)
    return sqlalchemy.create_engine("oracle+oracledb://@", connect_args=login, poolclass=sqlalchemy.NullPool), name


def _is_embedded(target: str) -> bool:
    """A typing error in a connect string must not quietly create a file, so a new file needs a known suffix."""
    if target == IN_MEMORY or os.path.isfile(target):
        return True
    in_folder = os.path.isdir(os.path.dirname(target) or ".") and "/" in target
    return target.lower().endswith(_EMBEDDED_SUFFIXES) and "://" not in target and ("@" not in target or in_folder)


def _from_connect_string(target: str) -> dict[str, Any]:
    parts = _CONNECT_STRING.fullmatch(target)
    if re.search(r"(?i)[?&]password=", target) or not (parts or _PLACE_ALONE.fullmatch(target.strip())):
        raise JpError(f"the database is not written in a known form; write {_FORMS}")
    if parts:
        password = re.sub(r'^"(.*)"$', r"\1", parts["password"] or "")
        return {"user": parts["user"], "password": password, "dsn": parts["dsn"], "place": parts["dsn"]}
    # With no port, db.example/sales has the form of first.last/password.
    return {"dsn": target, "place": re.sub(r"(?s)^(\s*[\w.,-]+)/.*", r"\1", target)}


def _from_url(target: str) -> dict[str, Any]:
    # SQLAlchemy ends the password at the first @, and would show the rest of it as the host.
    credentials, at, place = target.rpartition("@")
    url = None
    # The parser's own error may quote the password, so it is not kept as a context.
    with suppress(sqlalchemy.exc.ArgumentError, ValueError):
        url = sqlalchemy.make_url(credentials.replace("@", "%40") + at + place)
    if url is None or (at and not _URL_LOGIN.fullmatch(credentials)):
        raise JpError(f"the database URL cannot be read; write {_FORMS}")
    if url.get_backend_name() != "oracle":
        raise JpError(f"the database URL starts with {url.drivername}://; write {_FORMS}")
    if url.database and url.drivername == "oracle" and "service_name" not in url.query:
        # As in Easy Connect. SQLAlchemy's own oracle+oracledb:// keeps its meaning, a SID.
        url = url._replace(database=None).update_query_dict({"service_name": url.database})
    url = url.set(drivername="oracle+oracledb")
    try:
        with translated():
            login = dict(sqlalchemy.create_engine(url).dialect.create_connect_args(url)[1])
    except (JpError, sqlalchemy.exc.SQLAlchemyError, AttributeError, TypeError, ValueError) as error:
        raise JpError(f"the database URL cannot be used: {error}") from None
    service = url.query.get("service_name") or url.database
    login["place"] = f"{url.host}{f':{url.port}' if url.port else ''}{f'/{service}' if service else ''}"
    return login


def _open_embedded(path: str) -> Session:
    if path != IN_MEMORY:
        path = os.path.abspath(os.path.expanduser(path))
        if not os.path.isdir(os.path.dirname(path)):
            raise JpError("the folder of the embedded database does not exist")
        # DuckDB would open a CSV or Parquet file as a database in memory, and every result would be lost.
        if not path.lower().endswith(_EMBEDDED_SUFFIXES):
            raise JpError(f"{path} cannot be an embedded database; its name must end in .duckdb, .ddb or .db")
    with translated():
        connection = embedded.connect(path)
    reopen = None if path == IN_MEMORY else lambda: _open_embedded(path)
    return Session(connection, name=path, reopen=reopen, release=connection.close)


def _from_engine(engine: Any, name: str) -> Session:
    with translated():
        pooled = engine.raw_connection()
    connection = pooled.driver_connection

    def release() -> None:
        # SQLAlchemy would roll a dropped connection back, and log the failure with a traceback.
        pooled.close() if connection.is_healthy() else pooled.invalidate()

    return Session(connection, name=name, reopen=lambda: _from_engine(engine, name), release=release)


def _from_pool(pool: Any) -> Session:
    with translated():
        connection = pool.acquire()
    name = f"{pool.username}@{pool.dsn}"
    return Session(connection, name=name, reopen=lambda: _from_pool(pool), release=connection.close)


def _borrow(target: Any) -> Session:
    if isinstance(target, Session):
        return Session(target.connection, name=target.name, reopen=target._reopen)
    if hasattr(target, "dialect"):
        engine = target.engine
        if engine.dialect.driver != "oracledb":
            raise JpError(f"the engine uses {engine.url.drivername}; it must use oracle+oracledb")
        name = f"{engine.url.username}@{engine.url.host}"
        if target is engine:
            return _from_engine(engine, name)
        return Session(target.connection.driver_connection, name=name, reopen=lambda: _from_engine(engine, name))
    if hasattr(target, "acquire"):
        return _from_pool(target)
    if hasattr(target, "direct_path_load"):
        return Session(target, name=str(target.username))
    raise JpError(f"a {type(target).__name__} is no database; pass a URL, a path, an engine or an oracledb connection")


def _plain_values(cursor: Any, column: Any) -> Any:
    """Fetches a CLOB as text, and sets aside the handler that SQLAlchemy leaves on a connection."""
    if column.type_code in (oracledb.DB_TYPE_CLOB, oracledb.DB_TYPE_NCLOB):
        return cursor.var(oracledb.DB_TYPE_LONG, arraysize=cursor.arraysize)
    return None
