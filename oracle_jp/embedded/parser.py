"""Text to syntax tree."""

import functools
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lark
from lark.lexer import Lexer

from . import cache
from .errors import OracleError
from .syntax import RESERVED_IN_BOTH, RESERVED_IN_SQL, Node

_TOKEN = re.compile(
    r"""(?P<skip>\s+|--[^\n]*|/\*(?!\+).*?\*/)
    |(?P<HINT>/\*\+.*?\*/)
    |(?P<quoted_string>[qQ]'(?:\[.*?\]|\{.*?\}|\(.*?\)|<.*?>|(?P<mark>[^\s\[{(<]).*?(?P=mark))')
    |(?P<unclosed>/\*|[qQ]')
    |(?P<word>[^\W\d_][\w$\#]*)
    |(?P<NUMBER>(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][+-]?\d+)?(?:[dD](?!\w))?)
    |(?P<STRING>'[^']*(?:''[^']*)*')
    |(?P<quoted_name>"[^"\0]+")
    |(?P<BIND>:(?:\d+|[^\W\d_][\w$\#]*))
    |(?P<mark_token>:=|=>|\.\.|\|\||<<|>>)
    |(?P<COMPARE><>|!=|<=|>=|<|>)
    |(?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)
_BLANKS = r"(?:\s|--[^\n]*\n|/\*.*?\*/)*+"
_CREATE_PACKAGE = _BLANKS + r"create\s+(?:or\s+replace\s+)?package"
_PLSQL_START = re.compile(rf"(?:{_BLANKS}(?:begin|declare)|{_CREATE_PACKAGE})\b", re.I | re.S)
_PACKAGE_HEAD = re.compile(_CREATE_PACKAGE + r"""\s+(?:body\s+)?(?:"[^"]+"|[\w$#]++(?!\.))""", re.I | re.S)
_LONGEST_NAME = 128


class _Lexer(Lexer):
    """Asks the parser what it can take next, because most of Oracle's keywords are also legal names."""

    __future_interface__ = True

    def __init__(self, conf: Any) -> None:
        self.terminals = {terminal.pattern.value.upper(): terminal.name for terminal in conf.terminals}

    def lex(self, lexer_state: Any, parser_state: Any) -> Iterator[lark.Token]:
        states, line = parser_state.parse_conf.states, 1
        for match in _TOKEN.finditer(getattr(lexer_state.text, "text", lexer_state.text)):
            group, written = match.lastgroup or "", match[0]
            if group == "unclosed":
                raise OracleError("ORA-01742" if written == "/*" else "ORA-01756", f"{written} is not closed", line)
            if group != "skip":
                acceptable = states[parser_state.position]
                if group != "HINT" or group in acceptable:
                    kind, text = self._classify(group, written, acceptable)
                    token = lark.Token(kind, text, match.start(), line)
                    token.value = written
                    _check(token)
                    yield token
            line += written.count("\n")

    def _classify(self, group: str, written: str, acceptable: Any) -> tuple[str, str]:
        if group == "word":
            word = written.upper()
            if self.terminals.get(word) in acceptable:
                return self.terminals[word], word
            return ("RESERVED" if word in RESERVED_IN_BOTH else "NAME"), word
        if group in ("other", "mark_token"):
            return self.terminals.get(written, "UNKNOWN"), written
        if group == "quoted_name":
            return "NAME", written[1:-1]
        if group == "quoted_string":
            return "STRING", written[3:-2]
        if group == "STRING":
            return group, written[1:-1].replace("''", "'")
        return group, written.upper().removeprefix(":")


def _check(token: Any) -> None:
    if token.type == "NUMBER" and not token.endswith("D") and float(token) >= 1e126:
        raise OracleError("ORA-01426", f"numeric overflow: {token[:30]}", token.line)
    if token.type == "NAME" and len(token.encode()) > _LONGEST_NAME:
        raise OracleError("ORA-00972", f"identifier is too long: {token[:30]}...", token.line)
    if token.type == "BIND" and token in RESERVED_IN_SQL:
        raise OracleError("ORA-01745", f"invalid host/bind variable name :{token}", token.line)


@functools.cache
def _parser() -> lark.Lark:
    key = f"parser-{lark.__version__}"
    if saved := cache.read(key):
        return lark.Lark.load(io.BytesIO(saved))
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    parser = lark.Lark(grammar, parser="lalr", lexer=_Lexer, tree_class=Node)
    parser.save(buffer := io.BytesIO())
    cache.write(key, buffer.getvalue())
    return parser


def package_head(text: str) -> Node | None:
    """CREATE PACKAGE [BODY], parsed as if it were empty. Its contents may have errors, or be in the cache."""
    head = _PACKAGE_HEAD.match(text)
    return parse(f"{head[0]} as end;") if head else None


@functools.lru_cache(maxsize=512)
def parse(text: str) -> Node:
    try:
        tree: Any = _parser().parse(text)
    except lark.UnexpectedToken as error:
        raise _syntax_error(text, error) from None
    assert isinstance(tree, Node)
    return tree


def _syntax_error(text: str, error: Any) -> OracleError:
    token, expected = error.token, error.expected
    at_end = token.type == "$END"
    if _PLSQL_START.match(text):
        code = "PLS-00103"
    elif token == "INSERT" and "SELECT" in expected:
        code = "ORA-00928"
    elif token.type == "RESERVED" and expected == {"NAME"}:
        code = "ORA-00903"
    elif token.type == "RESERVED" and "NAME" in expected and "CONSTRAINT" in expected:
        code = "ORA-00904"
    elif "FROM" in (accepts := error.accepts or expected):
        code = "ORA-00923"
    elif "$END" in accepts:
        code = "ORA-00933"
    else:
        code = "ORA-00907" if "RPAR" in accepts else "ORA-00900"
    found = "the end of the text" if at_end else f'"{token.value[:40]}"'
    reason = "is a reserved word or out of place" if token.type == "RESERVED" else "is out of place"
    return OracleError(code, f"{found} {reason} in the Oracle 19c syntax that the embedded runner models", token.line)
