"""Which of a Python function's parameters an argument of a call in it is, and its default."""

from __future__ import annotations

import ast
import re
from collections import Counter

from stubgen.readers.python.namespaces import Scope, assignments, last_name
from stubgen.schema.model import Default

# These change how a value is held, not what it means.
_CONVERSIONS = {"bool", "int", "float", "str", "bytes", "list", "tuple", "dict", "fspath"}
_CONVERSIONS |= {"convert", "DataType", "from_dlpack"}
_HANDLES = ("handle", "_handle")
_PLACEHOLDER = re.compile(r"_+\d*")


class Parameters:
    """The parameters of one ``def``, as far as they still mean what the caller gave."""

    def __init__(self, scope: Scope, function: ast.FunctionDef) -> None:
        arguments = function.args
        positional = [each.arg for each in arguments.posonlyargs + arguments.args]
        keywords = [each.arg for each in arguments.kwonlyargs]
        self.names = positional + keywords
        self._defaults: dict[str, ast.expr | None] = {
            **dict(zip(reversed(positional), reversed(arguments.defaults), strict=False)),
            **dict(zip(keywords, arguments.kw_defaults, strict=True)),
        }
        self._scope = scope
        inside = [node for statement in function.body for node in ast.walk(statement)]
        self._mentions = Counter(node.id for node in inside if isinstance(node, ast.Name))
        self._hidden_changes = {
            name for node in inside if isinstance(node, ast.Nonlocal) for name in node.names
        } | {node.target.id for node in inside if isinstance(node, ast.NamedExpr)}

    def passed_as(self, argument: ast.expr) -> str | None:
        """The parameter that the argument is, as it was given or only converted."""
        name = _converted(argument)
        if name not in self.names or name is None or _PLACEHOLDER.fullmatch(name):
            return None
        return name if self._keeps_its_meaning(name) else None

    def default_of(self, argument: ast.expr) -> Default | None:
        """A literal default, if the function does nothing with the parameter but pass it."""
        if not (isinstance(argument, ast.Name) and self._mentions[argument.id] == 1):
            return None
        match self._defaults.get(argument.id):
            case ast.Constant(None | bool() | int() | float() | str() as value):
                return Default(value)
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
                return Default(-number)
        return None

    def is_fixed(self, argument: ast.expr) -> bool:
        """Whether the argument is the same whatever the function is given."""
        names = {node.id for node in ast.walk(argument) if isinstance(node, ast.Name)}
        for name in names & self._scope.bindings.keys():
            if not all(isinstance(each.value, ast.Constant) for each in self._scope.bindings[name]):
                return False
        return True

    def _keeps_its_meaning(self, name: str) -> bool:
        """Whether each assignment to it converts it, or replaces a None."""
        harmless: set[ast.AST] = set()
        for node in self._scope.nodes:
            match node:
                case ast.If(test, body) if _tested_for_none(test) == (name, True):
                    harmless.update(value for line in body for _, value in assignments(line))
        _, *changes = self._scope.bindings[name]
        return name not in self._hidden_changes and all(
            value in harmless or (isinstance(value, ast.expr) and _converted(value) == name)
            for _, value in changes
        )


def _converted(node: ast.expr) -> str | None:
    """The variable whose value the expression is, in whatever form."""
    match node:
        case ast.Name(name):
            return name
        case ast.Call(function, [argument], []) if last_name(function) in _CONVERSIONS:
            return _converted(argument)
        case ast.Attribute(ast.Name(name), attribute) if attribute in _HANDLES:
            return name
        case ast.BoolOp(ast.Or(), [ast.Name(name), fallback]):
            is_fixed = not any(isinstance(each, ast.Name) for each in ast.walk(fallback))
            return name if is_fixed else None
        case ast.IfExp(test, if_true, if_false) if tested := _tested_for_none(test):
            name, is_none = tested
            return name if _converted(if_false if is_none else if_true) == name else None
        case ast.ListComp(item, [ast.comprehension(ast.Name(each), ast.Name(name), [])]):
            return name if _converted(item) == each else None
    return None


def _tested_for_none(test: ast.expr) -> tuple[str, bool] | None:
    """The ``x`` of ``x is None`` or ``x is not None``, and whether it is the first."""
    match test:
        case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot() as how], [ast.Constant(None)]):
            return name, isinstance(how, ast.Is)
    return None
