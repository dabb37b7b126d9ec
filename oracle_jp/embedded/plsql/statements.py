"""Control flow and exceptions."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..datatypes import PLS_INTEGER, TEXT, Type
from ..errors import OracleError
from ..syntax import Node, name_path, plsql_name
from .operators import temporary
from .sql_statements import SqlCompiler
from .symbols import ExceptionName, Names, Py, Subprogram, Variable

PREDEFINED_EXCEPTIONS = {
    "DUP_VAL_ON_INDEX": ("ORA-00001", "unique constraint violated"),
    "INVALID_CURSOR": ("ORA-01001", "invalid cursor"),
    "NO_DATA_FOUND": ("ORA-01403", "no data found"),
    "TOO_MANY_ROWS": ("ORA-01422", "exact fetch returns more than requested number of rows"),
    "ZERO_DIVIDE": ("ORA-01476", "divisor is equal to zero"),
    "INVALID_NUMBER": ("ORA-01722", "invalid number"),
    "PROGRAM_ERROR": ("ORA-06501", "PL/SQL: program error"),
    "VALUE_ERROR": ("ORA-06502", "PL/SQL: numeric or value error"),
    "CASE_NOT_FOUND": ("ORA-06592", "CASE not found while executing CASE statement"),
}


@dataclass
class _Loop:
    label: str | None
    name: str


class StatementCompiler(SqlCompiler, ABC):
    """Each `<rule>_statement` method compiles that rule of the grammar."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.errors: list[OracleError] = []
        self.statement_lines: list[int] | None = None
        self.loops: list[_Loop] = []
        self.in_handler = False
        self._label: str | None = None

    @abstractmethod
    def declarations(self, node: Node) -> None: ...

    @contextlib.contextmanager
    def noting_errors(self, node: Node) -> Iterator[None]:
        """Carries on after an error, so that one compilation reports them all."""
        self.writer.source_line = node.line
        try:
            yield
        except OracleError as error:
            error.line = error.line or node.line
            self.errors.append(error)

    @contextlib.contextmanager
    def inner_names(self) -> Iterator[None]:
        outer, self.names = self.names, Names(self.names)
        try:
            yield
        finally:
            self.names = outer

    def statements(self, node: Node) -> None:
        for statement in node:
            label, action, _ = statement
            with self.noting_errors(statement):
                if self.statement_lines is not None:
                    self.statement_lines.append(statement.line)
                    self.writer.line(f"reached.add({statement.line})")
                self._label = label
                getattr(self, action.data + "_statement")(action)

    def nothing_statement(self, node: Node) -> None:
        self.writer.line("pass")

    def assign_statement(self, node: Node) -> None:
        self.assign(node[0], self.expression(node[1]))

    def invoke_statement(self, node: Node) -> None:
        callee, arguments = (node[0][0], node[0][2].children) if node[0].data == "call" else (node[0], [])
        path = name_path(callee)
        procedure = self.symbol(path)
        if isinstance(procedure, Subprogram) and procedure.returns is None:
            code, outputs = self.call(procedure, arguments)
            held = temporary()
            self.writer.line(f"{held} = {code}")
            for position, (target, kind) in enumerate(outputs):
                self.assign(target, Py(f"{held}[{position}]", kind))
            self.appended = frozenset()
        elif path == ["RAISE_APPLICATION_ERROR"] and len(arguments) == 2:
            self.writer.line(
                f"raise_application_error({self.typed(arguments[0], PLS_INTEGER)}, {self.typed(arguments[1], TEXT)})"
            )
        elif procedure is None and callee.data == "member" and callee[1] == "DELETE" and len(arguments) <= 2:
            array = self.place(callee[0])
            if array.type.key is None:
                raise OracleError("PLS-00302", "component DELETE must be declared")
            self.writer.line(f"{array}.delete({', '.join(self.key_in(array, [each]).code for each in arguments)})")
        elif procedure is None:
            raise self.names.undeclared(".".join(path or []))
        else:
            raise OracleError("PLS-00221", f"{callee[-1]} is not a procedure or is undefined")

    def _branches(self, tests: list[str], bodies: list[Node], otherwise: Node | None, unmatched: str) -> None:
        before = after = self.appended
        for position, (test, body) in enumerate([*zip(tests, bodies, strict=True), (None, otherwise)]):
            self.appended = before
            with self.writer.block("else" if test is None else f"{'elif' if position else 'if'} {test}"):
                self.statements(body) if body else self.writer.line(unmatched)
            after = self.appended if position == 0 else after | self.appended
        self.appended = after

    def if_statement(self, node: Node) -> None:
        self._branches([self.condition(test) for test in node[:-1:2]], node[1::2], node[-1], "pass")

    def choose_statement(self, node: Node) -> None:
        unmatched = f"raise OracleError{PREDEFINED_EXCEPTIONS['CASE_NOT_FOUND']}"
        self._branches(self.tests(node[0], node[1:-1:2]), node[2::2], node[-1], unmatched)

    # Loops

    def loop_statement(self, node: Node) -> None:
        control, body, end_label = node
        loop = _Loop(self._label, temporary())
        if end_label and end_label != loop.label:
            raise OracleError("PLS-00113", f"END identifier {end_label} must match the loop's label")
        # Python's break and continue reach only the innermost loop, so a labelled one also catches a Jump.
        with self.inner_names(), self.writer.block(self._loop_head(control)):
            if control is None or control.data == "while":
                self.writer.line("if session.cancelled: stop_for_cancel(session)")
            self.loops.append(loop)
            with self.writer.block("try") if loop.label else contextlib.nullcontext():
                self.statements(body)
            self.loops.pop()
            if loop.label:
                with self.writer.block("except Jump as jump"):
                    self.writer.line(f"if jump.args[0] != {loop.name!r}: raise")
                    self.writer.line("if jump.args[1] == 'EXIT': break")

    def _loop_head(self, control: Node | None) -> str:
        if control is None:
            return "while True"
        if control.data == "while":
            return f"while {self.condition(control[0])}"
        name, reverse, first, last = control
        if last:
            kind = PLS_INTEGER
            items = f"loop_range(session, {self.typed(first, kind)}, {self.typed(last, kind)}, {bool(reverse)})"
        elif first.data == "subquery" and not reverse:
            items, columns = self.static_rows(first[0])
            if len(dict(columns)) < len(columns):
                raise OracleError(
                    "PLS-00402", "alias required in SELECT list of cursor to avoid duplicate column names"
                )
            kind = Type("record", fields=tuple((str(column), each) for column, each in columns))
        else:
            raise OracleError("PLS-00456", "a FOR loop takes a range or a query in brackets")
        index = temporary()
        self.names.symbols[plsql_name(name)] = Variable(Py(index, kind, never_null=True), self.frame, read_only=True)
        return f"for {index} in {items}"

    def jump_statement(self, node: Node) -> None:
        kind, label, test = node
        loop = next((each for each in reversed(self.loops) if label in (None, each.label)), None)
        if loop is None:
            raise OracleError("PLS-00376", f"illegal {kind} statement; it must appear inside its loop")
        code = {"EXIT": "break", "CONTINUE": "continue"}[kind]
        if loop is not self.loops[-1]:
            code = f"raise Jump({loop.name!r}, '{kind}')"
        self.writer.line(f"if {self.condition(test)}: {code}" if test else code)

    def return_statement(self, node: Node) -> None:
        returns = self.frame.returns
        if (returns is None) != (node[0] is None):
            code = "PLS-00503" if returns else "PLS-00372"
            raise OracleError(code, "RETURN takes a value in a function, and only there")
        self.writer.line(f"return {self.typed(node[0], returns) if returns else self.frame.result}")
        self.appended = frozenset()

    # Blocks and exceptions

    def block_statement(self, node: Node) -> None:
        with self.inner_names():
            if node[0]:
                self.declarations(node[0])
            self.body(node[1])

    def body(self, node: Node) -> None:
        statements, handlers, _ = node
        if handlers is None:
            self.statements(statements)
            return
        with self.writer.block("try"):
            self.statements(statements)
        error, was_in_handler, self.in_handler = temporary(), self.in_handler, True
        tests = [self._handler_test(handler, error, handler is handlers[-1]) for handler in handlers]
        with self.writer.block(f"except OracleError as {error}"):
            self._branches(tests, [handler[-1] for handler in handlers], None, "raise")
        self.in_handler = was_in_handler

    def _handler_test(self, handler: Node, error: str, is_last: bool) -> str:
        if ["OTHERS"] not in map(name_path, handler[:-1]):
            return f"{error}.identity in {[self._exception(name)[2] for name in handler[:-1]]}"
        if not is_last or len(handler.children) > 2:
            raise OracleError("PLS-00370", "OTHERS handler must be last, and alone", handler.line)
        return "True"

    def _exception(self, node: Node) -> tuple[str, str, str]:
        """Its code, message and identity."""
        found = self.symbol(name_path(node))
        if isinstance(found, ExceptionName):
            return found.code, "User-Defined Exception" if found.code == "ORA-06510" else "", found.identity
        if found is None and node.data == "name" and node[0] in PREDEFINED_EXCEPTIONS:
            code, text = PREDEFINED_EXCEPTIONS[node[0]]
            return code, text, code
        raise OracleError("PLS-00201", f"exception {node[-1]} must be declared", node.line)

    def raise_statement(self, node: Node) -> None:
        if node[0]:
            code, text, identity = self._exception(node[0])
            self.writer.line(f"raise OracleError({code!r}, {text!r}, identity={identity!r})")
        elif self.in_handler:
            self.writer.line("raise")
        else:
            raise OracleError(
                "PLS-00367", "a RAISE statement with no exception name must be inside an exception handler"
            )
