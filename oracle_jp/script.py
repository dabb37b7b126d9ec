"""Runs a SQL*Plus script on a session: statements, PL/SQL units, substitution variables and nested scripts."""

import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from oracle_jp.connection import Session
from oracle_jp.errors import JpError
from oracle_jp.progress import interruptible

ShowRows = Callable[[list[str], list[tuple[Any, ...]]], object]

_MAX_NESTING = 20
_UNIT = re.compile(
    r"(?:begin|declare)\b|<<|create\s+(?:or\s+replace\s+)?(?:(?:non)?editionable\s+)?"
    r"(?P<type>package\s+body|type\s+body|package|procedure|function|trigger|type)\s+(?P<name>\"[^\"]+\"|[\w$#]+)",
    re.IGNORECASE,
)
_COMMAND = re.compile(
    r"@|(?:start|exec(?:ute)?|pro(?:mpt)?|rem(?:ark)?|def(?:ine)?|undef(?:ine)?|acc(?:ept)?|col(?:umn)?|whenever|exit"
    r"|quit|sho(?:w)?|spool|conn(?:ect)?|host|var(?:iable)?|print|desc(?:ribe)?|pause|ttitle|btitle|break|clear"
    r"|set(?!\s+(?:transaction|role|constraints?)\b))(?![\w$#])",
    re.IGNORECASE,
)
_BLANK = re.compile(r"(?:\s+|--[^\n]*|/\*.*?\*/)*", re.DOTALL)
_COMMAND_LINE = re.compile(r"(?:[^\n]*[ \t]-[ \t]*\n)*[^\n]*")
# A comment or q-literal that is left open takes the rest of the script, for the database to refuse.
_QUOTED = (
    r"""--[^\n]*|/\*.*?\*/|\bn?q'(?:\[.*?\]|\{.*?\}|\(.*?\)|<.*?>|(?P<mark>\S).*?(?P=mark))'|'[^']*'|\x22[^"]*\x22"""
    r"|(?:/\*|\bn?q').*"
)
_SQL_END = re.compile(rf"{_QUOTED}|(?P<end>;|^[ \t]*/[ \t]*$)", re.DOTALL | re.MULTILINE | re.IGNORECASE)
_UNIT_END = re.compile(r"^[ \t]*/[ \t]*$", re.MULTILINE)
_VARIABLE = re.compile(r"&(&?)(\w+)\.?")
_LAYOUT_COMMANDS = ("rem", "remark", "sho", "show", "ttitle", "btitle", "break", "clear")


@dataclass(frozen=True)
class Piece:
    """A SQL*Plus command, a SQL statement or a PL/SQL unit, without its terminator."""

    text: str
    line: int
    is_command: bool = False


def split(script: str) -> Iterator[Piece]:
    """The pieces of a script. The last needs no terminator."""
    position, line, counted = 0, 1, 0
    while (start := _end_of(_BLANK, script, position)) < len(script):
        line, counted = line + script.count("\n", counted, start), start
        if _COMMAND.match(script, start):
            position = _end_of(_COMMAND_LINE, script, start)
            yield Piece(re.sub(r"-[ \t]*\n", "", script[start:position]).strip(), line, is_command=True)
            continue
        if _UNIT.match(script, start):
            end = _UNIT_END.search(script, start)
        else:
            end = next((found for found in _SQL_END.finditer(script, start) if found["end"]), None)
        stop, position = end.span() if end else (len(script), len(script))
        if (text := script[start:stop].strip()) not in ("", "/"):
            yield Piece(text, line)


def _end_of(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


class _Exit(Exception):
    pass


class Script:
    """The state of one SQL*Plus session.

    Unlike SQL*Plus, it stops at the first error, a compile error included, unless WHENEVER SQLERROR CONTINUE is in
    force. It commits when the script ends well. `ask` answers ACCEPT and variables that have no value.
    """

    def __init__(
        self,
        session: Session,
        *,
        variables: Mapping[str, str] | None = None,
        substitute: bool = True,
        show_rows: ShowRows = lambda names, rows: None,
        show_text: Callable[[str], object] = lambda text: None,
        ask: Callable[[str], str] | None = None,
    ) -> None:
        self._session = session
        self._variables = {name.lower(): value for name, value in (variables or {}).items()}
        self._substitutes = substitute
        self._show_rows = show_rows
        self._show_text = show_text
        self._ask = ask
        self._new_values: dict[str, str] = {}
        self._hidden_columns: set[str] = set()
        self._shows_output = False
        self._stops_on_error = True
        self._files: list[Path] = []

    def run_file(self, path: Path | str, arguments: Sequence[str] = ()) -> None:
        self._to_the_end(lambda: self._include(Path(path), arguments))

    def run_text(self, text: str) -> None:
        self._to_the_end(lambda: self._run(text))

    def _to_the_end(self, work: Callable[[], None]) -> None:
        self._set_output(True)
        try:
            work()
        except _Exit:
            pass
        except JpError:
            self._session.rollback()
            raise
        self._session.commit()

    def _include(self, path: Path, arguments: Sequence[str]) -> None:
        path = path if path.suffix else Path(f"{path}.sql")
        if len(self._files) == _MAX_NESTING:
            raise JpError(f"scripts are nested more than {_MAX_NESTING} deep at {path}")
        try:
            text = path.read_text(encoding="utf-8-sig")
        except (OSError, ValueError) as error:
            cause = "it is not UTF-8" if isinstance(error, UnicodeDecodeError) else getattr(error, "strerror", error)
            raise JpError(f"cannot read the script {path}: {cause}") from None
        self._variables.update({str(number): value for number, value in enumerate(arguments, 1)})
        self._files.append(path)
        try:
            self._run(text)
        finally:
            self._files.pop()

    def _run(self, script: str) -> None:
        for piece in split(script):
            if piece.is_command:
                self._command(piece)
            else:
                self._statement(self._substituted(piece.text), piece.line)

    def _substituted(self, text: str) -> str:
        def value(found: re.Match[str]) -> str:
            name = found[2].lower()
            if name in self._variables:
                return self._variables[name]
            answer = self._answer(name, f"Enter value for {name}: ")
            if found[1]:
                self._variables[name] = answer
            return answer

        return _VARIABLE.sub(value, text) if self._substitutes else text

    def _answer(self, name: str, prompt: str) -> str:
        if self._ask is None:
            raise JpError(f"the script needs a value for &{name}; if & is plain text there, add SET DEFINE OFF")
        return self._ask(prompt)

    def _statement(self, text: str, line: int) -> None:
        try:
            self._execute(text)
        except JpError as error:
            is_ours = error.code is not None and error.code >= 20000
            place = "" if is_ours or not self._files else f"{self._files[-1].name} line {line}: "
            if self._stops_on_error:
                raise JpError(f"{place}{error}", error.code) from error
            self._show_text(f"{place}{error}")
        finally:
            if self._shows_output and (unit := _UNIT.match(text)) and not unit["type"]:
                self._drain_output()

    def _execute(self, text: str) -> None:
        with self._session.cursor() as cursor:
            interruptible(self._session, lambda: cursor.execute(text))
            if cursor.description:
                self._result([column[0] for column in cursor.description], cursor.fetchall())
            elif cursor.warning and (unit := _UNIT.match(text)) and unit["type"]:
                self._check_compiled(" ".join(unit["type"].upper().split()), unit["name"])

    def _check_compiled(self, unit_type: str, name: str) -> None:
        errors = self._session.rows(
            "select line, text from user_errors"
            " where name = :unit_name and type = :unit_type and attribute = 'ERROR' order by sequence",
            {"unit_name": name.strip('"') if name.startswith('"') else name.upper(), "unit_type": unit_type},
        )
        if errors:
            listed = "; ".join(f"line {line}: {' '.join(text.split())}" for line, text in errors[:5])
            raise JpError(f"{unit_type.lower()} {name} does not compile: {listed}")

    def _result(self, names: list[str], rows: list[tuple[Any, ...]]) -> None:
        for index, name in enumerate(names):
            if variable := self._new_values.get(name.lower()):
                if rows:
                    self._variables[variable] = "" if rows[-1][index] is None else str(rows[-1][index])
                self._variables.setdefault(variable, "")
        shown = [index for index, name in enumerate(names) if name.lower() not in self._hidden_columns]
        if len(shown) == len(names):
            self._show_rows(names, rows)
        elif shown:
            self._show_rows([names[index] for index in shown], [tuple(row[index] for index in shown) for row in rows])

    def _set_output(self, is_on: bool) -> None:
        if is_on and not self._shows_output:
            self._session.execute("begin dbms_output.enable(null); end;")
        self._shows_output = is_on

    def _drain_output(self) -> None:
        with self._session.cursor() as cursor:
            line, status = cursor.var(str, 32767), cursor.var(int)
            while True:
                cursor.callproc("dbms_output.get_line", [line, status])
                if status.getvalue() != 0:
                    return
                self._show_text(line.getvalue() or "")

    def _command(self, piece: Piece) -> None:
        word = piece.text[: _end_of(re.compile(r"@@?|\w+"), piece.text, 0)].lower()
        if word in _LAYOUT_COMMANDS:
            return
        whole_rest = self._substituted(piece.text[len(word) :].strip())
        rest = whole_rest.removesuffix(";")
        if word.startswith("pro"):
            self._show_text(whole_rest)
        elif word.startswith("exec"):
            self._statement(f"begin {rest}\n; end;", piece.line)
        elif word in ("@", "@@", "start") and rest:
            name, *arguments = _words(rest)
            self._include((self._files[-1].parent if word == "@@" and self._files else Path()) / name, arguments)
        elif word.startswith("def"):
            name, equals, value = rest.partition("=")
            if equals:
                self._variables[name.strip().lower()] = next(iter(_words(value)), "")
        elif word.startswith("undef"):
            for name in rest.lower().split():
                self._variables.pop(name, None)
        elif word.startswith("acc") and rest:
            self._accept(_words(rest))
        elif word.startswith("col") and rest:
            self._column(_words(rest.lower()))
        elif word == "set":
            self._set(rest.lower().split())
        elif word == "whenever":
            if rest.lower().startswith("sqlerror"):
                self._stops_on_error = "continue" not in rest.lower()
        elif word in ("exit", "quit"):
            self._exit(rest.lower().split())
        else:
            raise JpError(f"line {piece.line}: the SQL*Plus command {word.upper()} is not supported here")

    def _accept(self, words: list[str]) -> None:
        name = words[0].lower()
        prompt = _after(words, "prompt") or f"Enter value for {name}: "
        self._variables[name] = self._answer(name, prompt) or _after(words, "default") or ""

    def _column(self, words: list[str]) -> None:
        column, *options = words
        if "clear" in options:
            self._new_values.pop(column, None)
        if "clear" in options or "print" in options:
            self._hidden_columns.discard(column)
        if "noprint" in options:
            self._hidden_columns.add(column)
        if variable := _after(options, "new_value"):
            self._new_values[column] = variable

    def _set(self, words: list[str]) -> None:
        """Every other setting only changes how SQL*Plus lays out its output."""
        if value := _after(words, "define") or _after(words, "def") or _after(words, "scan"):
            if value.strip("'\"") not in ("on", "off", "&"):
                raise JpError("SET DEFINE takes only ON or OFF here")
            self._substitutes = value != "off"
        if value := _after(words, "serveroutput") or _after(words, "serverout"):
            self._set_output(value != "off")

    def _exit(self, words: list[str]) -> None:
        if "rollback" in words:
            self._session.rollback()
        else:
            self._session.commit()
        if words and words[0] not in ("0", "success", "commit", "rollback"):
            raise JpError(f"the script ended with EXIT {words[0].upper()}")
        raise _Exit


def _words(text: str) -> list[str]:
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        return list(lexer)
    except ValueError:
        # The line is not quoted, since a script's arguments may hold a password.
        raise JpError("a quotation mark is not closed in a SQL*Plus command") from None


def _after(words: list[str], keyword: str) -> str | None:
    return next((words[index + 1] for index in range(len(words) - 1) if words[index].lower() == keyword), None)
