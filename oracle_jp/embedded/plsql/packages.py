"""Compiles packages, and holds a session's instances of them."""

import time
import traceback
from collections.abc import Callable
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import cache, trace
from ..catalog import SCHEMA, Key, Schema, SchemaObject
from ..datatypes import Type
from ..errors import OracleError
from ..parser import parse
from ..sql.statements import Statement
from ..syntax import Node
from . import builtins, runtime
from .symbols import Package, Subprogram
from .units import UnitCompiler

if TYPE_CHECKING:
    from ..session import Session


class _Compiled(NamedTuple):
    code: CodeType
    source_lines: list[int]
    statement_lines: list[int] | None
    used: dict[Key, str | None]
    has_state: bool


class _CompileErrors(Exception):
    def __init__(self, errors: list[OracleError]) -> None:
        self.errors = errors


class Packages(dict[str, ModuleType]):
    """A package is instantiated when compiled code first looks it up here."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._specs: dict[str, tuple[dict[Key, str | None], Package]] = {}
        self._open_specs: list[str] = []
        self.state_was_discarded = False

    def __missing__(self, name: str) -> ModuleType:
        objects = self._session.catalog.objects
        spec, body = objects.get(("", name)), objects.get(("PACKAGE BODY", name))
        if spec is None:
            raise OracleError("ORA-06508", f"could not find program unit being called: {name}")
        try:
            compiled = self._compiled(spec, body)
        except _CompileErrors as failure:
            first = failure.errors[0]
            raise OracleError("ORA-04063", f"package {name} has errors: line {first.line}: {first}") from None
        module = self[name] = self._module(name, compiled)
        if name == "SYS$NATIVE":
            vars(module).update(_native_functions(self._session))
        try:
            exec(compiled.code, vars(module))
        except OracleError:
            del self[name]
            raise
        return module

    def forget_stale(self, replaced_by_other: bool) -> None:
        for name, module in list(self.items()):
            if not self._session.catalog.still_holds(module.compiled.used):
                self.state_was_discarded |= replaced_by_other and module.compiled.has_state
                del self[name]

    def check(self, unit: SchemaObject) -> tuple[list[OracleError], list[tuple[Any, ...]]]:
        """Compiles a spec or body that is about to be stored. Returns its errors and its rows of USER_ARGUMENTS."""
        schema = Schema(self._session.catalog)
        spec = unit if unit.kind == "PACKAGE" else schema.find(unit.name, "PACKAGE")
        try:
            if spec is None:
                return [
                    OracleError("PLS-00304", f"cannot compile body of {unit.name} without its specification", 1)
                ], []
            if unit.kind == "PACKAGE":
                return [], _argument_rows(self._compile_spec(spec, schema)[1])
            self._compiled(spec, unit)
        except _CompileErrors as failure:
            return failure.errors, []
        return [], []

    def compile_block(self, tree: Node, schema: Schema, binds: list[tuple[str, Type]]) -> Callable[[list[Any]], None]:
        compiler = self._compiler(schema)
        compiler.anonymous(tree, binds)
        if compiler.errors:
            raise OracleError("ORA-06550", "\n".join(f"line {error.line}: {error}" for error in compiler.errors))
        compiled = _finish(compiler, "")
        exec(compiled.code, namespace := vars(self._module("", compiled)))
        main: Callable[[list[Any]], None] = namespace["main"]
        return main

    def _module(self, name: str, compiled: _Compiled) -> ModuleType:
        module = ModuleType(name)

        def no_body(member: str) -> None:
            raise (
                AttributeError
                if member.startswith("__")
                else OracleError("ORA-04067", f"package body {name} does not exist")
            )

        vars(module).update(vars(runtime), **builtins.IN_PYTHON, Statement=Statement, __getattr__=no_body)
        vars(module).update(session=self._session, packages=self, compiled=compiled, unit_name=name)
        if compiled.statement_lines is not None:
            vars(module)["reached"] = trace.unit(name, compiled.statement_lines)
        return module

    def _compiler(self, schema: Schema) -> UnitCompiler:
        return UnitCompiler(schema, lambda name: self._spec(name, schema), self._session.check)

    def _compile_spec(self, spec: SchemaObject, schema: Schema) -> tuple[UnitCompiler, Package]:
        compiler = self._compiler(schema)
        self._open_specs.append(spec.name)
        try:
            package = compiler.spec(_parsed(spec))
        finally:
            self._open_specs.pop()
        if compiler.errors:
            raise _CompileErrors(compiler.errors)
        return compiler, package

    def _spec(self, name: str, user: Schema) -> Package | None:
        if (spec := user.find(name, "PACKAGE")) is None:
            return None
        if name in self._open_specs:
            raise OracleError("ORA-04020", f"the specification of {name} depends on itself")
        if name not in self._specs or not user.catalog.still_holds(self._specs[name][0]):
            schema = Schema(user.catalog)
            schema.find(name, "PACKAGE")
            try:
                self._specs[name] = schema.used, self._compile_spec(spec, schema)[1]
            except _CompileErrors:
                raise OracleError("PLS-00905", f"object {name} is invalid") from None
        user.used.update(self._specs[name][0])
        return self._specs[name][1]

    def _compiled(self, spec: SchemaObject, body: SchemaObject | None) -> _Compiled:
        catalog = self._session.catalog
        traced = bool(trace.FOLDER and body and body.owner == SCHEMA)
        own = {spec.key: spec.fingerprint, ("PACKAGE BODY", spec.name): body.fingerprint if body else None}
        key = cache.digest(f"{own}{traced}{catalog.version}")
        saved = cache.read(key)
        if saved is None or not catalog.still_holds(_Compiled(*saved).used):
            compiler, _ = self._compile_spec(spec, Schema(catalog))
            compiler.statement_lines = [] if traced else None
            if body:
                compiler.package_body(_parsed(body))
            if compiler.errors:
                raise _CompileErrors(compiler.errors)
            cache.write(key, saved := tuple(_finish(compiler, spec.name)))
        compiled = _Compiled(*saved)
        return compiled._replace(used=compiled.used | own)


def _parsed(unit: SchemaObject) -> Node:
    try:
        return parse(unit.text)
    except OracleError as error:
        raise _CompileErrors([error]) from None


def _finish(compiler: UnitCompiler, name: str) -> _Compiled:
    source, lines = compiler.source()
    code = compile(source, f"<PL/SQL {name}>", "exec")
    return _Compiled(code, lines, compiler.statement_lines, compiler.schema.used, compiler.has_state)


def _argument_rows(package: Package) -> list[tuple[Any, ...]]:
    return [
        (
            name,
            each.name,
            position,
            each.type.kind,
            "/".join(["IN"] * each.reads + ["OUT"] * each.writes),
            "Y" if each.default else "N",
        )
        for name, member in package.members.items()
        if isinstance(member, Subprogram)
        for position, each in enumerate(member.parameters, 1)
    ]


def backtrace(error: BaseException | None) -> str:
    """The PL/SQL lines that an error came through, innermost first."""
    lines = []
    for frame, line in traceback.walk_tb(error.__traceback__ if error else None):
        if frame.f_code.co_filename.startswith("<PL/SQL"):
            unit, source_line = frame.f_globals["unit_name"], frame.f_globals["compiled"].source_lines[line - 1]
            lines.append(
                f'ORA-06512: at "{SCHEMA}.{unit}", line {source_line}' if unit else f"ORA-06512: at line {source_line}"
            )
    return "\n".join(reversed(lines))


def _native_functions(session: Session) -> dict[str, Callable[..., Any]]:
    """The body of SYS$NATIVE, on which the supplied packages are built."""
    return {
        "_RELEASE": lambda: session.catalog.version,
        "_SESSION_ID": lambda: session.id,
        "_IS_ALIVE": lambda session_id: any(each.id == session_id for each in session.database.sessions),
        "_HUNDREDTHS": lambda: int(time.monotonic() * 100) % 2**31,
        "_TABLE_DURATION": lambda name: getattr(session.catalog.objects.get(("", name)), "on_commit", "MISSING"),
    }
