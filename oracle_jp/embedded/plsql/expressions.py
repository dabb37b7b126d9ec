"""Names, types, expressions and calls."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..catalog import SCHEMA, Column, Schema, physical
from ..datatypes import BOOLEAN, CURSOR, DOUBLE, INTEGER, PLS_INTEGER, TEXT, Type, built_in_type
from ..errors import OracleError, not_modelled
from ..sql import functions
from ..sql.expressions import moment_literal
from ..sql.values import Sql, quote, string
from ..syntax import Node, name_path
from . import operators
from .operators import PY_NULL, convert, literal, strictly, temporary, through_sql
from .symbols import Frame, Names, Package, Parameter, Py, Subprogram, Symbol, Variable, Writer

_ARRAY_METHODS = ("COUNT", "FIRST", "LAST", "EXISTS", "NEXT", "PRIOR", "DELETE")


class ExpressionCompiler:
    """Each `_<rule>` method compiles that rule of the grammar."""

    def __init__(self, schema: Schema, find_package: Callable[[str], Package | None]) -> None:
        self.schema = schema
        self.find_package = find_package
        self.names = Names()
        self.frame = Frame()
        self.writer = Writer()
        self.binds: dict[str, Py] = {}
        # Statements and types, which the module builds once.
        self.constants: list[str] = []

    def constant(self, value: object) -> str:
        self.constants.append(f"c{len(self.constants)} = {value!r}")
        return f"c{len(self.constants) - 1}"

    # Names and types

    def symbol(self, path: list[Any] | None) -> Symbol | None:
        """What `name`, `package.name` or `owner.package.name` stands for, if it is one of those."""
        if not path:
            return None
        found = self.names.find(path[0])
        if found is None and len(path) > 1:
            path = path[1:] if path[0] in ("SYS", SCHEMA) and len(path) == 3 else path
            found = self.find_package(path[0])
        if len(path) == 1:
            return found
        if not isinstance(found, Package) or len(path) > 2:
            return None
        if path[1] not in found.members:
            raise OracleError("PLS-00302", f"component {path[1]} must be declared in {found.name}")
        return found.members[path[1]]

    def datatype(self, node: Node, *, sized: bool = True) -> Type:
        if node.data == "anchored":
            found = self._anchor(node[0], node[1])
        else:
            declared = self.symbol(node[0].children)
            known = declared if isinstance(declared, Type) else built_in_type(node, plsql=True, sized=sized)
            if known is None:
                raise OracleError("PLS-00201", f"type {'.'.join(node[0])} must be declared", node.line)
            found = known
        return found if sized else found.unconstrained()

    def _anchor(self, dotted: Node, attribute: str) -> Type:
        if attribute == "ROWTYPE":
            return Type("record", fields=tuple((each.name, each.type) for each in self._columns_of(dotted)))
        if attribute != "TYPE":
            raise OracleError("PLS-00208", f"identifier {attribute} is not a legal attribute here")
        if self.names.find(dotted[0]) is None and self.schema.find(dotted[0], "TABLE", "VIEW"):
            for column in self._columns_of(Node("dotted", dotted[:-1])):
                if column.name == dotted[-1]:
                    return column.type
            raise OracleError("PLS-00302", f"component {dotted[-1]} must be declared")
        reference = Node("name", [dotted[0]])
        for part in dotted[1:]:
            reference = Node("member", [reference, part])
        return self.expression(reference).type

    def _columns_of(self, dotted: Node) -> tuple[Column, ...]:
        relation = self.schema.relation(dotted)
        if not relation.columns:
            raise not_modelled(f"types anchored to {relation.name}")
        return relation.columns

    # Expressions

    def expression(self, node: Node) -> Py:
        try:
            result: Py = getattr(self, "_" + node.data, self._only_in_sql)(node)
        except OracleError as error:
            error.line = error.line or node.line
            raise
        return result

    def typed(self, node: Node, kind: Type) -> Py:
        return convert(self.expression(node), kind)

    def condition(self, node: Node) -> str:
        """Code that is only tested for truth, where NULL may pass for FALSE."""
        if node.data in ("any_of", "all_of"):
            return f"({(' or ' if node.data == 'any_of' else ' and ').join(map(self.condition, node))})"
        return self.typed(node, BOOLEAN).code

    def _only_in_sql(self, node: Node) -> Py:
        if node.data in ("subquery", "in_query", "exists"):
            raise OracleError("PLS-00405", "subquery not allowed in this context")
        raise OracleError("PLS-00103", f"{node.data.replace('_', ' ')} is not allowed in this context")

    def _number(self, node: Node) -> Py:
        return operators.number_literal(node[0])

    def _string(self, node: Node) -> Py:
        return literal(str(node[0]), TEXT) if node[0] else Py("None", TEXT)

    def _null(self, node: Node) -> Py:
        return PY_NULL

    def _moment(self, node: Node) -> Py:
        return through_sql([], lambda: moment_literal(*node))

    def _interval(self, node: Node) -> Py:
        return through_sql([], lambda: functions.interval(string(str(node[0])), node[1]))

    def _extract(self, node: Node) -> Py:
        return through_sql([self.expression(node[1])], lambda value: functions.extract(node[0], value))

    def _cast(self, node: Node) -> Py:
        return self.typed(node[0], self.datatype(node[1], sized=False))

    def _bind(self, node: Node) -> Py:
        if node[0] not in self.binds:
            raise OracleError("PLS-00049", f"bad bind variable {node[0]}")
        return self.binds[node[0]]

    def _sign(self, node: Node) -> Py:
        value = operators.as_number(self.expression(node[1]))
        if node[0] == "+":
            return value
        return (
            literal(-value.literal, value.type)
            if value.literal is not None
            else strictly([value], value.type, "-{}".format)
        )

    def _chain(self, node: Node) -> Py:
        parts = [self.expression(node[0])]
        for operator, operand in zip(node[1::2], map(self.expression, node[2::2]), strict=True):
            if operator == "||":
                parts.append(operand)
                continue
            left = parts[0] if len(parts) == 1 else operators.concatenate(parts)
            parts = [operators.arithmetic(left, operator, operand)]
        return parts[0] if len(parts) == 1 else operators.concatenate(parts)

    def tests(self, subject: Node | None, whens: list[Node]) -> list[str]:
        """The conditions of a CASE, of which the first also evaluates the subject."""
        if subject is None:
            return [self.condition(when) for when in whens]
        value, held = self.expression(subject), temporary()
        tests = [operators.compare(Py(held, value.type), "=", self.expression(when)).code for when in whens]
        return [f"(({held} := {value}),) and {tests[0]}", *tests[1:]]

    def _case(self, node: Node) -> Py:
        subject, whens, otherwise = node
        results = [self.expression(when[1]) for when in whens] + [self.expression(otherwise) if otherwise else PY_NULL]
        if len({each.type.is_text for each in results if each is not PY_NULL}) > 1:
            raise OracleError("PLS-00382", "the results of a CASE must be of one type")
        *choices, last = operators.alike(results)
        tests = self.tests(subject, [when[0] for when in whens])
        chosen = " ".join(f"{choice} if {test} else" for choice, test in zip(choices, tests, strict=True))
        return Py(f"({chosen} {last})", last.type)

    def _any_of(self, node: Node) -> Py:
        return operators.logical([self.typed(each, BOOLEAN) for each in node], True)

    def _all_of(self, node: Node) -> Py:
        return operators.logical([self.typed(each, BOOLEAN) for each in node], False)

    def _negate(self, node: Node) -> Py:
        return operators.negate(self.typed(node[0], BOOLEAN))

    def _compare(self, node: Node) -> Py:
        return operators.compare(self.expression(node[0]), node[1], self.expression(node[2]))

    def _is_test(self, node: Node) -> Py:
        value = self.expression(node[0])
        if value.type.is_composite:
            raise operators.wrong_type(value, "a scalar")
        if node[2] == "NULL":
            return Py(
                f"({value} is {'not ' if node[1] else ''}None)" if value.literal is None else str(bool(node[1])),
                BOOLEAN,
            )
        test = strictly([convert(value, DOUBLE)], BOOLEAN, f"math.is{node[2][:3].lower()}({{}})".format)
        return operators.negate(test) if node[1] else test

    def _against(self, node: Node, comparisons: list[tuple[str, Node]], decisive: bool) -> Py:
        value, held = self.expression(node[0]), temporary()
        tests = [
            operators.compare(Py(held, value.type), operator, self.expression(other)) for operator, other in comparisons
        ]
        test = Py(f"(({held} := {value}), {operators.logical(tests, decisive)})[1]", BOOLEAN)
        return operators.negate(test) if node[1] else test

    def _between(self, node: Node) -> Py:
        return self._against(node, [(">=", node[2]), ("<=", node[3])], False)

    def _in_list(self, node: Node) -> Py:
        return self._against(node, [("=", item) for item in node[2]], True)

    def _like(self, node: Node) -> Py:
        operands = [operators.as_text(self.expression(each)) for each in (node[0], *node[2:]) if each]
        test = strictly(operands, BOOLEAN, lambda *names: f"like({', '.join(names)})")
        return operators.negate(test) if node[1] else test

    # References

    def _value_of(self, symbol: Symbol, node: Node) -> Py:
        if isinstance(symbol, Variable):
            return symbol.value
        if isinstance(symbol, Subprogram):
            return self._function_call(symbol, [])
        raise OracleError("PLS-00320", f"{node[-1]} is not a value")

    def _name(self, node: Node) -> Py:
        name = node[0]
        if symbol := self.symbol([name]):
            return self._value_of(symbol, node)
        if name in ("TRUE", "FALSE"):
            return literal(name == "TRUE", BOOLEAN)
        if name in ("SQLCODE", "SQLERRM"):
            return Py(f"{name.lower()}()", PLS_INTEGER if name == "SQLCODE" else TEXT)
        if constant := functions.CONSTANTS.get(name):
            return (
                through_sql([], lambda: constant)
                if constant.literal is None
                else literal(constant.literal, constant.type)
            )
        raise self.names.undeclared(name)

    def _member(self, node: Node) -> Py:
        path = name_path(node)
        if symbol := self.symbol(path):
            return self._value_of(symbol, node)
        if path and path[1:] == ["NEXTVAL"] and self.schema.find(path[0], "SEQUENCE"):
            sequence = quote(physical(path[0]))
            return through_sql([], lambda: Sql(f"nextval({sequence})", INTEGER))
        return self.part_of(self.expression(node[0]), node[1])

    def part_of(self, whole: Py, name: str) -> Py:
        if whole.type.key and name in ("COUNT", "FIRST", "LAST"):
            if name == "COUNT":
                return Py(f"len({whole})", PLS_INTEGER, never_null=True)
            return Py(f"{whole}.{name.lower()}()", whole.type.key)
        for position, (field, kind) in enumerate(whole.type.fields):
            if field == name:
                return Py(f"{whole}[{position}]", kind)
        raise OracleError("PLS-00302", f"component {name} must be declared")

    def _attribute(self, node: Node) -> Py:
        attribute = node[1]
        if name_path(node[0]) == ["SQL"]:
            count = Py("session.rowcount", INTEGER)
            found = operators.compare(count, ">", literal(0, INTEGER))
        else:
            cursor = self.typed(node[0], CURSOR)
            if attribute == "ISOPEN":
                return Py(f"({cursor} is not None and {cursor}.rows is not None)", BOOLEAN)
            count, found = Py(f"opened({cursor}).rowcount", INTEGER), Py(f"opened({cursor}).found", BOOLEAN)
        if attribute not in ("ROWCOUNT", "FOUND", "NOTFOUND"):
            raise OracleError("PLS-00208", f"identifier {attribute} is not a legal cursor attribute")
        return count if attribute == "ROWCOUNT" else found if attribute == "FOUND" else operators.negate(found)

    def _call(self, node: Node) -> Py:
        callee, distinct, arguments, option = node
        if distinct or "*" in arguments.children:
            raise OracleError("PLS-00204", "an aggregate may be used inside a SQL statement only")
        symbol = self.symbol(name_path(callee))
        if isinstance(symbol, Subprogram) and (symbol.parameters or not arguments.children):
            return self._function_call(symbol, arguments.children)
        if symbol is None and callee.data == "name":
            return self._built_in(callee[0], arguments.children, option)
        if symbol is None and callee.data == "member" and callee[1] in _ARRAY_METHODS:
            return self._array_method(self.expression(callee[0]), callee[1], arguments)
        array = self.expression(callee)
        key = self.key_in(array, arguments)
        assert array.type.element
        return Py(f"{array}[{key}]", array.type.element)

    def key_in(self, array: Py, arguments: Any) -> Py:
        if array.type.key is None or len(list(arguments)) != 1:
            raise OracleError("PLS-00222", "this is no function or array, or it takes one subscript")
        key = self.expression(arguments[0])
        return key if key.type.is_whole and array.type.key.is_whole else convert(key, array.type.key)

    def _array_method(self, array: Py, method: str, arguments: Node) -> Py:
        if not arguments.children:
            return self.part_of(array, method)
        key = self.key_in(array, arguments)
        if method == "EXISTS":
            return Py(f"({key} in {array})", BOOLEAN, never_null=True)
        if method not in ("NEXT", "PRIOR") or array.type.key is None:
            raise OracleError("PLS-00306", f"wrong number or types of arguments in call to {method}")
        return Py(f"{array}.{method.lower()}({key})", array.type.key)

    def _built_in(self, name: str, arguments: list[Node], option: Node | None) -> Py:
        if not operators.is_built_in(name):
            raise self.names.undeclared(name)
        if option:
            value, default, *rest = map(self.expression, (*arguments, *option))
            return through_sql(
                [default, value, *rest], lambda first, *binds: functions.call(name, list(binds), default=first)
            )
        chain = arguments[0] if name == "TRUNC" and len(arguments) == 1 else None
        if chain and chain.data == "chain" and chain[-2] == "/":
            operands = [self._chain(Node("chain", chain[:-2])), self.expression(chain[-1])]
            if all(each.type.is_whole for each in operands):
                return strictly(operands, INTEGER, "quotient({}, {})".format)
        return operators.built_in(name, [self.expression(each) for each in arguments])

    # Calls and assignments

    def _function_call(self, function: Subprogram, arguments: list[Node]) -> Py:
        if function.returns is None:
            raise OracleError("PLS-00222", f"no function with name {function.heading[0]} exists in this scope")
        return Py(self.call(function, arguments)[0], function.returns)

    def call(self, subprogram: Subprogram, arguments: list[Node]) -> tuple[str, list[tuple[Node, Type]]]:
        """The code, and the targets of the scalar OUT parameters."""
        passed, outputs = [], []
        for parameter, argument in _matched(subprogram, arguments):
            if argument is None:
                passed.append("OMITTED")
                continue
            value = (
                self.place(argument) if parameter.writes and parameter.type.is_composite else self.expression(argument)
            )
            try:
                converted = convert(value, parameter.type)
            except OracleError as error:
                raise OracleError(
                    "PLS-00306", f"wrong type for {parameter.name} of {subprogram.heading[0]}: {error}"
                ) from None
            passed.append(value.code if value.type.is_composite else converted.code if parameter.reads else "None")
            if parameter.writes and not parameter.type.is_composite:
                outputs.append((argument, parameter.type))
        return f"{subprogram.code}({', '.join(passed)})", outputs

    def place(self, node: Node) -> Py:
        """A reference that may be assigned. The array elements on the way to it are created if they are missing."""
        if node.data == "bind":
            return self._bind(node)
        symbol = self.symbol(name_path(node))
        if isinstance(symbol, Variable) and not symbol.read_only:
            return symbol.value
        if symbol is None and node.data == "member":
            record = self.place(node[0])
            if record.type.fields:
                return self.part_of(record, node[1])
        if node.data == "call" and not isinstance(self.symbol(name_path(node[0])), Subprogram):
            array = self.place(node[0])
            key, element = self.key_in(array, node[2]), array.type.element
            assert element
            if not key.never_null:
                held = temporary()
                key = replace(key, code=f"{held} if ({held} := {key}) is not None else null_key()")
            if element.is_composite:
                return Py(f"{array}.slot({key}, lambda: {operators.empty(element)})", element)
            return Py(f"{array}[{key}]", element)
        self.expression(node)
        raise OracleError(
            "PLS-00363", f"{'.'.join(name_path(node) or ['this'])} cannot be used as an assignment target", node.line
        )

    def assign(self, target: Node, value: Py) -> None:
        place = self.place(target)
        value = convert(value, place.type)
        if place.type.is_composite:
            # In place, because a caller may hold the same record or array.
            held = temporary()
            self.writer.line(f"{held} = {value}")
            self.writer.line(f"{place}.replace({held})" if place.type.key else f"{place}[:] = {held}")
            return
        symbol = self.symbol(name_path(target))
        if isinstance(symbol, Variable) and symbol.frame is not self.frame and place.code.isidentifier():
            self.frame.outer_names[place.code] = "nonlocal" if symbol.frame else "global"
        self.writer.line(f"{place} = {value}")


def _matched(subprogram: Subprogram, arguments: list[Node]) -> list[tuple[Parameter, Node | None]]:
    def mismatch(cause: str) -> OracleError:
        return OracleError(
            "PLS-00306", f"wrong number or types of arguments in call to {subprogram.heading[0]}: {cause}"
        )

    names = [parameter.name for parameter in subprogram.parameters]
    given: dict[str, Node] = {}
    for position, argument in enumerate(arguments):
        if argument.data != "named" and position and arguments[position - 1].data == "named":
            raise OracleError("PLS-00312", "a positional parameter association may not follow a named association")
        name, value = (
            argument
            if argument.data == "named"
            else ([*names, "one argument too many"][min(position, len(names))], argument)
        )
        if name not in names or name in given:
            raise mismatch(name)
        given[name] = value
    for parameter in subprogram.parameters:
        if parameter.name not in given and parameter.default is None:
            raise mismatch(f"{parameter.name} is missing")
    return [(parameter, given.get(parameter.name)) for parameter in subprogram.parameters]
