"""The one exception that the toolkit raises, whichever engine failed."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from oracle_jp.wording import one_line

TABLE_NOT_FOUND = 942
COLUMN_NOT_FOUND = 904
CANCELLED = 1013
_TOOLKIT_CODES = range(20000, 21000)
_NOISE = re.compile(r"ORA-06512|Help: |PL/SQL: (SQL )?Statement ignored|ORA-06550: line \d+, column \d+:$")


class JpError(Exception):
    """An expected failure. `str(error)` is one line; `code` is the ORA number, such as 20001, if there is one."""

    def __init__(self, message: str, code: int | None = None) -> None:
        # A user's text is quoted in messages, and must not break or flood the line, or steer a terminal.
        self.message = re.sub(r"(\S{300})\S+(\S{30})", r"\1...\2", one_line(message))
        super().__init__(self.message)
        self.code = code


def from_database(error: BaseException) -> JpError | None:
    """The JpError for an error of oracledb, SQLAlchemy or the embedded runner; None for any other."""
    arguments = getattr(getattr(error, "orig", error), "args", ())
    if not arguments or not hasattr(arguments[0], "full_code"):
        return None
    detail = arguments[0]
    lines = [line.strip() for line in detail.message.splitlines()]
    message = " ".join(line for line in lines if line and not _NOISE.match(line)) or detail.full_code
    if detail.code in _TOOLKIT_CODES:
        message = f"{message.removeprefix(f'{detail.full_code}: ')} ({detail.full_code})"
    return JpError(message, detail.code or None)


@contextmanager
def translated() -> Iterator[None]:
    """Raises a database error from the block as a JpError."""
    try:
        yield
    except UnicodeEncodeError:
        raise JpError("some text is not valid Unicode; check the encoding of the terminal or script") from None
    except Exception as error:
        # DuckDB reports Ctrl-C as a RuntimeError.
        if isinstance(error, RuntimeError) and str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        if (ours := from_database(error)) is None:
            raise
        raise ours from error
