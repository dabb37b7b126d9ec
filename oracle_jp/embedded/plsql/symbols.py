"""What PL/SQL's names stand for, and the Python text being written."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..datatypes import Type
from ..errors import OracleError
from ..syntax import Node

# The type of a value that dynamic SQL returns, which is known only at run time.
UNKNOWN = Type("unknown")


@dataclass(frozen=True)
class Py:
    """A Python expression that needs no further brackets, and its PL/SQL type."""

    code: str
    type: Type
    literal: Any = None
    never_null: bool = False

    def __str__(self) -> str:
        return self.code


@dataclass
class Frame:
    """A Python function being written, or the module."""

    returns: Type | None = None
    result: str = ""
    outer_names: dict[str, str] = field(default_factory=dict)


@dataclass
class Variable:
    value: Py
    frame: Frame | None
    read_only: bool = False


@dataclass
class ExceptionName:
    identity: str
    code: str = "ORA-06510"


@dataclass
class Parameter:
    name: str
    type: Type
    reads: bool
    writes: bool
    default: Node | None


@dataclass
class Subprogram:
    code: str
    heading: Node
    parameters: list[Parameter]
    returns: Type | None
    is_public: bool
    is_defined: bool = False

    @property
    def scalar_outputs(self) -> list[Parameter]:
        """These come back as a tuple. A record or an array is changed in place."""
        return [each for each in self.parameters if each.writes and not each.type.is_composite]


@dataclass
class Package:
    name: str
    members: dict[str, Symbol]


Symbol = Variable | Type | ExceptionName | Subprogram | Package


@dataclass
class Names:
    outer: Names | None = None
    symbols: dict[str, Symbol] = field(default_factory=dict)
    defined_later: frozenset[str] = frozenset()

    def find(self, name: str) -> Symbol | None:
        return self.symbols.get(name) or (self.outer.find(name) if self.outer else None)

    def undeclared(self, name: str) -> OracleError:
        if name in self.defined_later:
            return OracleError("PLS-00313", f"{name} not declared in this scope: it is defined further down")
        if self.outer:
            return self.outer.undeclared(name)
        return OracleError(
            "PLS-00201", f"identifier {name} must be declared, or is not modelled by the embedded runner"
        )


def python_name(name: str) -> str:
    return "_" + re.sub(r"[^A-Z0-9_]", lambda match: f"x{ord(match[0]):x}", name)


class Writer:
    """Lines of Python, each with the line of PL/SQL that it came from."""

    def __init__(self) -> None:
        self.lines: list[tuple[str, int]] = []
        self.source_line = 0
        self._depth = 0

    def line(self, code: str) -> None:
        self.lines.append((" " * self._depth + code, self.source_line))

    @contextlib.contextmanager
    def block(self, head: str) -> Iterator[None]:
        self.line(head + ":")
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def extend_line(self, position: int, code: str) -> None:
        text, source_line = self.lines[position]
        self.lines[position] = text + code, source_line
