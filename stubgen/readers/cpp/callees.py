"""The declaration behind a C++ expression or a constructor call, and its description."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from stubgen.readers import clang
from stubgen.readers.clang import Cursor, CursorKind, Type, TypeKind
from stubgen.readers.cpp.description import Description, Parameter, agreed
from stubgen.readers.cpp.doubts import Doubts, span_of
from stubgen.readers.cpp.expressions import copies, operand, origin
from stubgen.readers.cpp.ffi_types import qualified_name, without_reference
from stubgen.readers.cpp.prototypes import Signatures, contract_of, doc_of, parameters_of

FUNCTIONS = (CursorKind.FUNCTION_DECL, CursorKind.FUNCTION_TEMPLATE, CursorKind.CXX_METHOD)
_PLAIN_NAME = re.compile(r"[(&\s]*((?:::)?(?:\w+::)*(\w+))\s*(<.*>)?[)\s]*")


class Callables:
    """Describes the callables of one translation unit."""

    def __init__(self, doubts: Doubts, signatures: Signatures, functions: Iterable[Cursor]) -> None:
        self._doubts = doubts
        self._signatures = signatures
        self._functions = list(functions)

    def describe(self, expression: Cursor) -> Description:
        """A lambda, function or functor. A member function's receiver is its first parameter."""
        *steps, target = origin(expression)
        variables = [step for step in steps if clang.kind(step) == CursorKind.VAR_DECL]
        doc = next(filter(None, map(doc_of, variables)), "")
        described = self._describe_target(target)
        marks = (mark for mark in map(clang.deprecation_of, variables) if mark is not None)
        described = described._replace(deprecated=next(marks, described.deprecated))
        # Template arguments and casts stand on the way to a function, and decide its types.
        references = [step for step in steps if clang.kind(step) == CursorKind.DECL_REF_EXPR]
        if cause := self._doubts.about_types(c for step in references for c in step.get_children()):
            described = _names_only(described, cause)._replace(cause=described.cause or cause)
        if cause := next(filter(None, map(self._doubts.about_code, references)), ""):
            # The real build may name another function.
            return Description(cause=cause, contract=described.contract)
        contract = next(filter(None, map(contract_of, variables)), described.contract)
        return described._replace(doc=doc or described.doc, contract=contract)

    def describe_field(self, expression: Cursor) -> Description:
        """A pointer to a member."""
        member = origin(expression)[-1]
        return self._signatures.of_member(member)._replace(doc=doc_of(member))

    def describe_export(self, variable: Cursor) -> Description:
        """What the export macro of include/exports.h has put into a variable."""
        children = list(variable.get_children())
        values = [c for c in children if (kind := clang.kind(c)) and kind.is_expression()]
        if values and not clang.is_invalid(variable):
            return self.describe(values[-1])
        written = [c.spelling for c in children if clang.kind(c) == CursorKind.ANNOTATE_ATTR]
        name = _PLAIN_NAME.fullmatch(written[-1]) if written else None
        described = self._look_up(name, variable) if name else Description()
        cause = described.cause or self._doubts.first_cause(span_of(variable))
        return described._replace(cause=cause)

    def describe_constructor(self, record: Cursor, arguments: Sequence[Type]) -> Description:
        """The constructor that takes these types. Where several might, only what they agree on."""
        count = len(arguments)
        candidates, exact = [], []
        for constructor in _constructors(record):
            if clang.kind(constructor) != CursorKind.CONSTRUCTOR:
                return Description()  # a template may take anything
            params = list(constructor.get_arguments())
            types = [_decayed(param.type) for param in params]
            description = self._signatures.of_function(constructor)
            if description.is_cut or description.params is None:
                return Description(cause=description.cause)
            if len(params) < count or any(operand(param) is None for param in params[count:]):
                continue
            if any(spelling.endswith("::UnsafeInit") for spelling in types):
                continue
            description = description._replace(params=description.params[:count])
            # With other types than these, the arguments are converted on their way.
            candidates.append(
                _names_only(description, "`init` names other types than the constructor")
            )
            if types[:count] == list(map(_decayed, arguments)):
                exact.append(description)
        is_sure = not any(candidate.cause for candidate in candidates)
        return agreed(exact if exact and is_sure else candidates)

    def _describe_target(self, target: Cursor) -> Description:
        kind = clang.kind(target)
        if kind == CursorKind.LAMBDA_EXPR:
            return self._signatures.of_declaration(target)
        if kind in (CursorKind.FUNCTION_DECL, CursorKind.CXX_METHOD):
            return _with_receiver(self._signatures.of_function(target), target)
        functor = target.type.get_canonical().get_declaration()
        calls = [child for child in functor.get_children() if child.spelling == "operator()"]
        if len(calls) == 1 and clang.kind(calls[0]) == CursorKind.CXX_METHOD:
            return self._signatures.of_function(calls[0])
        return Description()

    def _look_up(self, name: re.Match[str], variable: Cursor) -> Description:
        """clang refers to no function that has an error in its types, so find it by its name."""
        written, last, template_arguments = name.groups()
        named = [function for function in self._functions if function.spelling == last]
        if template_arguments:
            named = [f for f in named if clang.kind(f) == CursorKind.FUNCTION_TEMPLATE]
            if any("..." in p.type.spelling for f in named for p in parameters_of(f)):
                return Description()
        scopes: defaultdict[str, list[Cursor]] = defaultdict(list)
        for function in named:
            scopes[qualified_name(function)].append(function)
        if self._doubts.errors_in(span_of(variable)):  # then clang may have found no function
            around = qualified_name(variable).split("::")[:-1]
            visible = {"::".join([*around[:n], written]) for n in range(len(around) + 1)}
            found = [v for scope, v in scopes.items() if {scope, f"::{scope}"} & visible]
        else:
            fitting = (v for scope, v in scopes.items() if _ends_alike(scope, written))
            found = [versions for versions in fitting if any(map(clang.is_invalid, versions))]
        return agreed([each for versions in found for each in self._describe_versions(versions)])

    def _describe_versions(self, versions: Sequence[Cursor]) -> list[Description]:
        """Functions of one name are one function, unless their types tell them apart."""
        overloads = defaultdict(list)
        for version in versions:
            overloads[version.type.get_canonical().spelling].append(version)
        described = map(self._signatures.of_declarations, overloads.values())
        return list(map(_with_receiver, described, (each[0] for each in overloads.values())))


def _ends_alike(scope: str, written: str) -> bool:
    return f"::{scope}".endswith(f"::{written.removeprefix('::')}")


def _with_receiver(described: Description, function: Cursor) -> Description:
    is_member = clang.kind(function) == CursorKind.CXX_METHOD and not function.is_static_method()
    if not is_member or described.params is None:
        return described
    return described._replace(params=(Parameter(), *described.params))


def _names_only(described: Description, cause: str) -> Description:
    params = described.params and tuple(param.only_named(cause) for param in described.params)
    no_enum = described.no_enum or cause * bool(described.enum)
    return described._replace(params=params, returns=None, enum=None, no_enum=no_enum)


def _constructors(record: Cursor) -> Iterator[Cursor]:
    for child in record.get_children():
        kind = clang.kind(child)
        if kind == CursorKind.CONSTRUCTOR and not copies(child):
            yield child
        elif kind == CursorKind.FUNCTION_TEMPLATE:
            if clang.library.clang_getTemplateCursorKind(child) == CursorKind.CONSTRUCTOR.value:
                yield child
        elif kind == CursorKind.USING_DECLARATION and child.spelling == record.spelling:
            references = [c for c in child.get_children() if clang.kind(c) == CursorKind.TYPE_REF]
            base = references[-1].type.get_canonical().get_declaration() if references else None
            if base is not None and any(base.get_children()):
                yield from _constructors(base)
            else:
                yield child  # libclang does not show the members of a class template's instance


def _decayed(ctype: Type) -> str:
    canonical = without_reference(ctype.get_canonical())
    qualifier = r"const$" if clang.kind(canonical) == TypeKind.POINTER else "^const "
    return re.sub(qualifier, "", canonical.spelling)
