"""Finds the Python functions that wrap a native one, and what each says about its parameters.

The call has to be the function's purpose: it has the native one's name, returns its result, ends
with the call, or is a constructor. One that passes a constant is ignored: if
``set_timeout(seconds)`` calls ``set("timeout", seconds)``, the second parameter of ``set`` need not
be a time.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from stubgen.readers.python.forwarding import Parameters
from stubgen.readers.python.meanings import Native, Resolver, receiver_of
from stubgen.readers.python.namespaces import Scope, assignments, last_name
from stubgen.schema.model import Default

RECEIVER = "<self>"  # in place of a name, where the wrapper is a method that passes its object


class Wrapper(NamedTuple):
    """One call of a native function, with an entry in each tuple for each argument."""

    native: Native
    names: tuple[str | None, ...]
    defaults: tuple[Default | None, ...]
    doc: str


def wrappers_in(scope: Scope, resolver: Resolver) -> Iterator[Wrapper]:
    function = scope.node
    if not isinstance(function, ast.FunctionDef):
        return
    calls = list(_native_calls(scope, resolver))
    if not calls:
        return
    parameters, receiver = Parameters(scope, function), receiver_of(scope)
    results = _results(scope, function)
    for call, native, arguments in calls:
        is_namesake = _is_namesake(scope, function, native)
        # `set_timeout(seconds)` says nothing about the parameters of `set("timeout", seconds)`,
        # and the `other` of an operator is no name for one.
        is_general = not (any(map(parameters.is_fixed, arguments)) or _is_operator(function.name))
        is_its_purpose = call in results or function.name == "__init__"
        if not (is_namesake or (is_general and is_its_purpose)):
            continue
        passed = [parameters.passed_as(argument) for argument in arguments]
        names = [name if passed.count(name) == 1 else None for name in passed]
        own = {*parameters.names} - {receiver, "cls"}
        is_whole = len(calls) == 1 and call in results and {*names} - {receiver} == own
        yield Wrapper(
            native,
            tuple(RECEIVER if name and name == receiver else name for name in names),
            tuple(map(parameters.default_of, arguments)),
            (ast.get_docstring(function) or "") if is_whole else "",
        )


def _native_calls(
    scope: Scope, resolver: Resolver
) -> Iterator[tuple[ast.Call, Native, list[ast.expr]]]:
    """The calls whose arguments can be counted, with the arguments that the library receives."""
    for node in scope.nodes:
        if not isinstance(node, ast.Call) or node.keywords:
            continue
        function, arguments = node.func, node.args
        if last_name(function) == "__init_handle_by_constructor__" and arguments:
            function, *arguments = arguments
        is_counted = not any(isinstance(argument, ast.Starred) for argument in arguments)
        if is_counted and (native := resolver.callee(scope, function)):
            yield node, native, arguments


def _results(scope: Scope, function: ast.FunctionDef) -> set[ast.AST]:
    """The expressions that the function returns, maybe converted, or that it ends with."""
    found = [node.value for node in scope.nodes if isinstance(node, ast.Return) and node.value]
    returned = {node.id for node in found if isinstance(node, ast.Name)}
    for node in scope.nodes:
        found += [value for target, value in assignments(node) if last_name(target) in returned]
    if isinstance(last := function.body[-1], ast.Expr):
        found.append(last.value)
    for node in list(found):
        match node:
            case ast.Call(_, [ast.Call() as inner], []):
                found.append(inner)
    return set(found)


def _is_namesake(scope: Scope, function: ast.FunctionDef, native: Native) -> bool:
    """Whether the two are called alike, as ``Analyzer.simplify`` and ``AnalyzerSimplify`` are."""
    owner = getattr(scope.parent and scope.parent.node, "name", "")
    own = "" if function.name == "__init__" else function.name
    wanted = _letters((native.name or native.owner).rpartition(".")[2])
    return wanted in (_letters(own), _letters(owner + own))


def _letters(name: str) -> str:
    return name.replace("_", "").lower()


def _is_operator(name: str) -> bool:
    return name.startswith("__") and name.endswith("__") and name not in ("__init__", "__call__")
