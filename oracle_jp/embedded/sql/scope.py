"""What the names in a statement refer to."""

from dataclasses import dataclass, field
from typing import Protocol

from ..errors import OracleError
from ..syntax import Node
from .values import Sql


@dataclass
class Source:
    """One entry of a FROM clause. Its DuckDB alias is unique in the statement, so no name can be captured."""

    name: str | None
    alias: str
    columns: list[tuple[str, Sql]]
    by_name: dict[str, list[Sql]] = field(init=False)

    def __post_init__(self) -> None:
        self.by_name = {}
        for name, column in self.columns:
            self.by_name.setdefault(name, []).append(column)


@dataclass
class Scope:
    sources: list[Source] = field(default_factory=list)
    outer: Scope | None = None

    def column(self, table: str | None, name: str) -> Sql | None:
        found = [
            column
            for source in self.sources
            if table is None or source.name == table
            for column in source.by_name.get(name, ())
        ]
        if len(found) > 1:
            raise OracleError("ORA-00918", f"column {name} ambiguously defined")
        if found:
            return found[0]
        return self.outer.column(table, name) if self.outer else None


class Variables(Protocol):
    """Where a statement's values come from: the client's binds, or the PL/SQL around it."""

    def placeholder(self, token: str) -> Sql:
        """The value of `:token`."""

    def variable(self, node: Node) -> Sql | None:
        """The value of a reference that is no column, or None if there is no such variable."""

    def declares(self, name: str) -> bool:
        """Whether a column of this name would capture a variable."""
