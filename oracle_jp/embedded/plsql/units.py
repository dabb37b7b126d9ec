"""Declarations, subprograms, packages and anonymous blocks."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..datatypes import Type
from ..errors import OracleError, not_modelled
from ..syntax import Node, plsql_name
from .operators import empty, temporary
from .statements import StatementCompiler
from .symbols import (
    ExceptionName,
    Frame,
    Names,
    Package,
    Parameter,
    Py,
    Subprogram,
    Symbol,
    Variable,
    Writer,
    python_name,
)


class UnitCompiler(StatementCompiler):
    """Each `_declare_<rule>` method compiles that rule of the grammar."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.unit_name = ""
        self.has_state = False
        self._in_spec = False
        self._module = self.frame
        # A package's functions are written first, so that its initialisers can call any of them.
        self._functions = Writer()

    def source(self) -> tuple[str, list[int]]:
        """The Python module, and the PL/SQL line of each of its lines."""
        lines = [(constant, 0) for constant in self.constants] + self._functions.lines + self.writer.lines
        return "\n".join(code for code, _ in lines), [line for _, line in lines]

    # Units

    def anonymous(self, node: Node, binds: list[tuple[str, Type]]) -> None:
        self.binds = {name: Py(f"binds[{position}]", kind) for position, (name, kind) in enumerate(binds)}
        self.frame = Frame()
        with self._python_function("main(binds)"), self.noting_errors(node):
            self.block_statement(node[0])

    def spec(self, node: Node) -> Package:
        """Returns the package as other units see it."""
        _, name, declarations, end_name, _ = node
        self.unit_name, self._in_spec = str(name), True
        members: dict[str, Symbol] = {}
        self.names = Names(Names(None, {name: Package(name, members)}), members)
        self.declarations(declarations)
        self._in_spec = False
        self._check_end_name(name, end_name)
        return Package(name, {member: self._exported(symbol) for member, symbol in self.names.symbols.items()})

    def package_body(self, node: Node) -> None:
        """Follows `spec`, whose names it shares."""
        _, name, declarations, initialisation, end_name, _ = node
        self.declarations(declarations)
        if initialisation:
            self.frame = Frame()
            with self._python_function("initialise()"):
                self.statements(initialisation)
            self.writer.line("initialise()")
        self._check_end_name(name, end_name)

    def _exported(self, symbol: Symbol) -> Symbol:
        prefix = f"packages[{self.unit_name!r}]."
        if isinstance(symbol, Subprogram):
            return replace(symbol, code=prefix + symbol.code)
        if isinstance(symbol, Variable) and symbol.value.literal is None:
            return replace(symbol, value=replace(symbol.value, code=prefix + symbol.value.code))
        return symbol

    def _check_end_name(self, name: str, end_name: Any) -> None:
        if end_name and end_name != name:
            self.errors.append(OracleError("PLS-00113", f"END identifier {end_name} must match {name}", end_name.line))

    # Declarations

    def declarations(self, node: Node) -> None:
        self.names.defined_later = frozenset(each[0][0] for each in node if each.data == "subprogram")
        after_subprogram = False
        for declaration in node:
            with self.noting_errors(declaration):
                if after_subprogram and declaration.data not in ("subprogram", "heading"):
                    raise OracleError("PLS-00103", f"{declaration[0]} is declared after a subprogram body")
                after_subprogram |= declaration.data == "subprogram"
                getattr(self, "_declare_" + declaration.data)(declaration)
        for name, symbol in self.names.symbols.items():
            if isinstance(symbol, Subprogram) and not (symbol.is_defined or self._in_spec):
                code = "PLS-00323" if symbol.is_public else "PLS-00328"
                self.errors.append(OracleError(code, f"{name} is declared and must be defined in the body", node.line))

    def _declare(self, name: Any, symbol: Symbol) -> None:
        if plsql_name(name) in self.names.symbols:
            raise OracleError("PLS-00371", f"at most one declaration for {name} is permitted")
        self.names.symbols[str(name)] = symbol

    def _python_name(self, name: str) -> str:
        return python_name(name) if self.frame is self._module else temporary() + python_name(name)

    def _declare_variable(self, node: Node) -> None:
        name, is_constant, datatype, default = node
        kind = self.datatype(datatype)
        if is_constant and not default:
            raise OracleError("PLS-00322", f"declaration of the constant {name} must contain an initialization")
        value = self.typed(default[0], kind) if default else Py(empty(kind), kind)
        if not (is_constant and value.literal is not None):
            self.writer.line(f"{(code := self._python_name(name))} = {value}")
            value = Py(code, kind)
            self.has_state |= self.frame is self._module
        self._declare(name, Variable(value, None if self.frame is self._module else self.frame, bool(is_constant)))

    def _declare_exception(self, node: Node) -> None:
        self._declare(node[0], ExceptionName(f"{self.unit_name}.{node[0]}@{node.line}"))

    def _declare_pragma(self, node: Node) -> None:
        exception, code = self.names.symbols.get(node[0]), self.expression(node[1]).literal
        if not isinstance(exception, ExceptionName) or not isinstance(code, int) or code >= 0 or node[1].data != "sign":
            raise OracleError("PLS-00702", "EXCEPTION_INIT takes an exception declared here and a negative literal")
        exception.identity = exception.code = f"ORA-{-code:05}"

    def _declare_subtype(self, node: Node) -> None:
        self._declare(node[0], self.datatype(node[1]))

    def _declare_record_type(self, node: Node) -> None:
        fields = tuple((plsql_name(name), self.datatype(datatype)) for name, datatype in node[1:])
        if len(dict(fields)) < len(fields):
            raise OracleError("PLS-00410", "duplicate fields in RECORD are not permitted")
        self._declare(node[0], Type("record", fields=fields, declared_as=f"{self.unit_name}.{node[0]}"))

    def _declare_array_type(self, node: Node) -> None:
        element, key = self.datatype(node[1]), self.datatype(node[2])
        if key.kind not in ("pls_integer", "text"):
            raise OracleError("PLS-00315", "an associative array is indexed by PLS_INTEGER or VARCHAR2")
        self._declare(node[0], Type("array", key=key, element=element, declared_as=f"{self.unit_name}.{node[0]}"))

    # Subprograms

    def _heading(self, node: Node) -> Subprogram:
        parameters = [
            Parameter(
                name,
                self.datatype(datatype, sized=False),
                bool(reads or not writes),
                bool(writes),
                default and default[0],
            )
            for name, reads, writes, datatype, default in node[1] or ()
        ]
        if any(each.writes and each.default for each in parameters):
            raise OracleError("PLS-00230", "OUT and IN OUT formal parameters may not have default expressions")
        for each in parameters:
            plsql_name(each.name)
        returns = self.datatype(node[2], sized=False) if node[2:] else None
        subprogram = Subprogram(self._python_name(node[0]), node, parameters, returns, self._in_spec)
        if returns and subprogram.scalar_outputs:
            raise not_modelled("a function with a scalar OUT parameter")
        return subprogram

    def _declare_heading(self, node: Node) -> None:
        if isinstance(self.names.symbols.get(node[0]), Subprogram):
            raise not_modelled(f"overloading {node[0]}")
        subprogram = self._heading(node)
        for parameter in subprogram.parameters:
            if parameter.default:
                self.typed(parameter.default, parameter.type)
        self._declare(node[0], subprogram)

    def _declare_subprogram(self, node: Node) -> None:
        heading, declarations, body = node
        if self._in_spec:
            raise OracleError("PLS-00103", "a package specification cannot hold a subprogram body")
        subprogram = self.names.symbols.get(heading[0])
        if isinstance(subprogram, Subprogram) and not subprogram.is_defined:
            subprogram.is_defined = True
            _check_same_heading(subprogram.heading, heading)
        else:
            self._declare_heading(heading)
            subprogram = self.names.symbols[heading[0]]
            assert isinstance(subprogram, Subprogram)
            subprogram.is_defined = True
        self._check_end_name(heading[0], body[2])
        around = self.frame, self.writer, self.loops, self.in_handler, self.appended
        self.writer = self._functions if self.frame is self._module else self.writer
        self.writer.source_line = node.line
        self.frame, self.loops, self.in_handler, self.appended = Frame(subprogram.returns), [], False, frozenset()
        try:
            self._function(subprogram, declarations, body)
        finally:
            self.frame, self.writer, self.loops, self.in_handler, self.appended = around

    def _function(self, subprogram: Subprogram, declarations: Node, body: Node) -> None:
        codes = {parameter.name: self._python_name(parameter.name) for parameter in subprogram.parameters}
        self.frame.result = f"[{', '.join(codes[each.name] for each in subprogram.scalar_outputs)}]"
        with self.inner_names(), self._python_function(f"{subprogram.code}({', '.join(codes.values())})"):
            for each in subprogram.parameters:
                if each.default:
                    code = codes[each.name]
                    self.writer.line(f"if {code} is OMITTED: {code} = {self.typed(each.default, each.type)}")
            for each in subprogram.parameters:
                self._declare(each.name, Variable(Py(codes[each.name], each.type), self.frame, not each.writes))
                if each.type.is_composite and not each.reads:
                    self.assign(Node("name", [each.name]), Py(empty(each.type), each.type))
            self.declarations(declarations)
            self.body(body)
            no_value = "raise OracleError('ORA-06503', 'PL/SQL: Function returned without value')"
            self.writer.line(no_value if subprogram.returns else f"return {self.frame.result}")

    @contextlib.contextmanager
    def _python_function(self, signature: str) -> Iterator[None]:
        """Python must be told, at the top of a function, which outer variables it assigns."""
        with self.writer.block(f"def {signature}"):
            top = len(self.writer.lines)
            self.writer.line("pass")
            yield
        self.writer.extend_line(top, "".join(f"; {reach} {name}" for name, reach in self.frame.outer_names.items()))


def _check_same_heading(declared: Node, defined: Node) -> None:
    def signature(heading: Node) -> str:
        return repr(
            [(name, bool(reads or not writes), writes, kind) for name, reads, writes, kind, _ in heading[1] or ()]
            + heading[2:]
        )

    if signature(declared) != signature(defined):
        raise OracleError("PLS-00323", f"{declared[0]} differs from its declaration in the package specification")
    for first, second in zip(declared[1] or (), defined[1] or (), strict=True):
        if second[4] and repr(first[4]) != repr(second[4]):
            raise OracleError("PLS-00593", f"default value of parameter {first[0]} in body must match that of spec")
