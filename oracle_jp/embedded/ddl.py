"""Data definition. As in Oracle, each statement commits before and after."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from .catalog import SCHEMA, Column, Schema, SchemaObject, key_of, physical
from .datatypes import LONGEST_SQL_TEXT, Type, column_type
from .errors import OracleError, not_modelled
from .sql.queries import MOST_COLUMNS, Columns, Heading, NoVariables, QueryTranslator, renamed, view_parts
from .sql.scope import Scope, Source
from .sql.statements import Statement, insert_rows
from .sql.values import Sql, convert, quote
from .syntax import Node, plsql_name, sql_name

if TYPE_CHECKING:
    from .session import Session

_TABLESPACES = ("USERS", "DATA")


class Definition:
    """Runs one statement. Each public method is a rule of the grammar."""

    def __init__(self, session: Session, text: str) -> None:
        self.session = session
        self.text = text
        self.schema = Schema(session.catalog)
        self.translator = QueryTranslator(self.schema, NoVariables())
        self.has_errors = False

    def _new_name(self, dotted: Any, kind: str, replaces: object = False) -> str:
        if dotted[:-1] not in ([], [SCHEMA]):
            raise OracleError("ORA-01918", f"user {dotted[0]} does not exist")
        name = sql_name(dotted[-1], "ORA-00903")
        existing = self.session.catalog.objects.get(key_of(kind, name))
        if existing and not (replaces and existing.kind == kind and existing.owner == SCHEMA):
            raise OracleError("ORA-00955", f"name {name} is already used by an existing object")
        return name

    def _tablespace(self, options: Node) -> str:
        name = next((str(option[0]) for option in options if getattr(option, "data", "") == "tablespace"), "USERS")
        if name not in _TABLESPACES:
            raise OracleError("ORA-00959", f"tablespace {name} does not exist")
        return name

    def create_table(self, node: Node) -> None:
        temporary, dotted, elements, options, source = node
        on_commit = next((str(option[0]) for option in options if getattr(option, "data", "") == "on_commit"), None)
        if on_commit and not temporary:
            raise OracleError("ORA-00922", "ON COMMIT is only for temporary tables")
        if (elements is None) == (source is None) or (source and temporary):
            raise not_modelled("this form of CREATE TABLE")
        table = SchemaObject(
            self._new_name(dotted, "TABLE"),
            "TABLE",
            on_commit=(on_commit or "DELETE") if temporary else None,
            tablespace=None if temporary else self._tablespace(options),
        )
        fill = None
        if source:
            query = self.translator.query(source)
            table = replace(table, columns=_stored_columns(query.columns))
            definitions = [f"{physical(column.name)} {column.type.duckdb}" for column in table.columns]
            rows = insert_rows(table, list(table.columns), query.text, [column.type for column in table.columns])
            fill = Statement(rows, tuple(self.translator.tables))
        else:
            table = self._with_columns(table, elements)
            definitions = [self._element(element, table) for element in elements]
        body = ", ".join(definitions)
        # A temporary table is an empty pattern here. Each session makes its own copy, which hides the pattern.
        with self.session.defining(replace(table, text=body if temporary else "")) as engine:
            engine.execute(f"CREATE TABLE {table.location} ({body})")
            if fill:
                self.session.run(fill)

    def _with_columns(self, table: SchemaObject, elements: Any) -> SchemaObject:
        added = []
        keys = [each for each in elements if "key_kind(PRIMARY)" in repr(each)]
        key_names = [name for key in keys for name in (key[:1] if key.data == "column" else _parts(key)[1])]
        for name, datatype, _, *rules in (each for each in elements if each.data == "column"):
            nullable = name not in key_names and all(rule.data != "not_null" for rule in rules)
            added.append(
                Column(sql_name(name), column_type(datatype, self.schema.version), nullable, name in key_names)
            )
        if {column.name for column in added} & {column.name for column in table.columns}:
            raise OracleError("ORA-01430", "column being added already exists in table")
        return replace(table, columns=_checked((*table.columns, *added)))

    def _element(self, node: Node, table: SchemaObject) -> str:
        if node.data != "column":
            return self._rule(_parts(node), table)
        (column,) = table.columns_named([node[0]])
        default = f"DEFAULT {convert(self.translator.value(node[2], Scope()), column.type)}" if node[2] else ""
        rules = (_parts(rule) if rule.data == "column_rule" else [rule] for rule in node[3:])
        return f"{physical(column.name)} {column.type.duckdb} {default} {' '.join(self._rule(r, table) for r in rules)}"

    def _rule(self, parts: list[Node], table: SchemaObject) -> str:
        if parts[0].data == "not_null":
            return "NOT NULL"
        if parts[0].data == "check":
            columns = [(column.name, Sql(physical(column.name), column.type)) for column in table.columns]
            return f"CHECK {self.translator.condition(parts[0][0], Scope([Source(None, '', columns)]))}"
        listed = f"({_column_list(table, parts[1])})" if parts[1:] else ""
        return f"{'UNIQUE' if parts[0][0] == 'UNIQUE' else 'PRIMARY KEY'} {listed}"

    def add_columns(self, node: Node) -> None:
        table = self.schema.writable_table(node[0])
        elements = node[1] if node[1].data == "elements" else [node[1]]
        if table.on_commit or any(
            each.data != "column" or repr(each[3:]) not in ("[]", "[not_null()]") for each in elements
        ):
            raise not_modelled("ALTER TABLE on a temporary table or with a constraint")
        table = self._with_columns(table, elements)
        with self.session.defining(table) as engine:
            for element in elements:
                plain = self._element(Node("column", element[:3]), table)
                engine.execute(f"ALTER TABLE {table.location} ADD COLUMN {plain}")
        for element in elements:
            if element[3:]:
                self.session.execute_natively(f"ALTER TABLE {table.location} ALTER {physical(element[0])} SET NOT NULL")

    def rename(self, node: Node) -> None:
        table = self.schema.writable_table(node[0])
        if table.on_commit or self._indexes(table):
            raise not_modelled("renaming a temporary table or one with an index")
        renamed_table = replace(table, name=self._new_name(node[1:], "TABLE"))
        with self.session.changing([table], [renamed_table]) as engine:
            engine.execute(f"ALTER TABLE {table.location} RENAME TO {renamed_table.location}")

    def _indexes(self, table: SchemaObject) -> list[SchemaObject]:
        return [
            each for each in self.session.catalog.objects.values() if (each.kind, each.text) == ("INDEX", table.name)
        ]

    def create_synonym(self, node: Node) -> None:
        target = self.schema.relation(node[1])
        with self.session.defining(SchemaObject(self._new_name(node[0], "SYNONYM"), "SYNONYM", target.name)):
            pass

    def create_index(self, node: Node) -> None:
        """Only a unique index is built. DuckDB's scans need no other, and would pay dearly to keep one up."""
        unique, dotted, table_name, names, options = node
        table = self.schema.writable_table(table_name)
        name, columns = self._new_name(dotted, "INDEX"), _column_list(table, names)
        if unique and table.on_commit:
            raise not_modelled("a unique index on a temporary table")
        with self.session.defining(
            SchemaObject(name, "INDEX", table.name, tablespace=self._tablespace(options))
        ) as engine:
            if unique:
                engine.execute(f"CREATE UNIQUE INDEX {physical(name)} ON {table.location} ({columns})")

    def create_view(self, node: Node) -> None:
        """A view is kept as Oracle text and translated where it is used."""
        name = self._new_name(node[1], "VIEW", node[0])
        names, body = view_parts(node)
        query = self.translator.query(body)
        self.session.check(query.text)
        with self.session.defining(
            SchemaObject(name, "VIEW", self.text, _stored_columns(renamed(query.columns, names)))
        ):
            pass

    def create_sequence(self, node: Node) -> None:
        sequence = SchemaObject(self._new_name(node[0], "SEQUENCE"), "SEQUENCE")
        with self.session.defining(sequence) as engine:
            engine.execute(f"CREATE SEQUENCE {sequence.location} START {int(node[1] or 1)}")

    def package(self, node: Node, kind: str = "PACKAGE") -> None:
        unit = SchemaObject(self._new_name([node[1]], kind, node[0]), kind, self.text)
        plsql_name(node[1])
        errors, arguments = self.session.packages.check(unit)
        self.has_errors = bool(errors)
        with self.session.defining(unit) as engine:
            self.session.catalog.write_compilation(engine, unit, errors, arguments)

    def package_body(self, node: Node) -> None:
        self.package(node, "PACKAGE BODY")

    def drop(self, node: Node) -> None:
        kind, dotted = node
        target = self.schema.find(dotted[-1], kind)
        if target is None or target.owner != SCHEMA or dotted[:-1] not in ([], [SCHEMA]):
            code = {"INDEX": "ORA-01418", "SEQUENCE": "ORA-02289", "PACKAGE": "ORA-04043"}.get(kind, "ORA-00942")
            raise OracleError(code, f"{kind.lower()} {dotted[-1]} does not exist")
        if any(target.name in session.temporary_tables for session in self.session.database.sessions):
            raise OracleError("ORA-14452", f"attempt to drop the temporary table {target.name}, which is in use")
        dependants = self._indexes(target)
        if body := self.schema.find(target.name, "PACKAGE BODY"):
            dependants.append(body)
        with self.session.changing([target, *dependants], []) as engine:
            if kind in ("TABLE", "SEQUENCE", "INDEX"):
                engine.execute(f"DROP {kind} IF EXISTS main.{target.location}")

    def truncate(self, node: Node) -> None:
        table = self.schema.writable_table(node[0])
        if table.on_commit:
            self.session.discard_temporary_table(table.name)
        else:
            self.session.execute_natively(f"TRUNCATE {table.location}")

    def comment(self, node: Node) -> None:
        kind, dotted, _ = node
        if kind == "COLUMN" and len(dotted.children) < 2:
            raise OracleError("ORA-01747", "invalid user.table.column, table.column, or column specification")
        table = self.schema.relation(dotted if kind == "TABLE" else Node("dotted", dotted[:-1]))
        if kind == "COLUMN":
            table.columns_named([dotted[-1]])

    def grant(self, node: Node) -> None:
        """There is one user, so a grant only shows that its object exists."""
        dotted = _parts(node)[0]
        if not self.schema.find(dotted[-1], "PACKAGE", "SEQUENCE"):
            self.schema.relation(dotted)

    def system_privilege(self, node: Node) -> None:
        """Changes what SESSION_PRIVS shows. Nothing enforces it."""
        privilege, table = quote(f"CREATE {node[1]}"), "sys." + physical("REVOKED$")
        self.session.execute_natively(
            f"DELETE FROM {table} WHERE privilege = {privilege}"
            if node[0] == "GRANT"
            else f"INSERT INTO {table} VALUES ({privilege})"
        )


def _parts(node: Node) -> list[Node]:
    return [part for part in node if isinstance(part, Node)]


def _column_list(table: SchemaObject, names: Node) -> str:
    return ", ".join(physical(column.name) for column in table.columns_named([sql_name(name) for name in names]))


def _checked(columns: tuple[Column, ...]) -> tuple[Column, ...]:
    if len(columns) > MOST_COLUMNS:
        raise OracleError("ORA-01792", f"maximum number of columns in a table or view is {MOST_COLUMNS}")
    if len({column.name for column in columns}) < len(columns):
        raise OracleError("ORA-00957", "duplicate column name")
    return columns


def _stored_columns(columns: Columns) -> tuple[Column, ...]:
    if any(isinstance(name, Heading) for name, _ in columns):
        raise OracleError("ORA-00998", "must name this expression with a column alias")
    unsized = {"text": Type("text", LONGEST_SQL_TEXT), "null": Type("text", 1), "pls_integer": Type("integer")}
    return _checked(tuple(Column(name, kind if kind.size else unsized.get(kind.kind, kind)) for name, kind in columns))
