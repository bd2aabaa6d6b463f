"""Find what a C++ translation unit registers with TVM FFI, and how its source describes it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stubgen.readers import clang, doc_comments
from stubgen.readers.clang import Cursor, CursorKind, Unit
from stubgen.readers.coverage import CONSTRUCTOR, Entry
from stubgen.readers.cpp.callees import FUNCTIONS, Callables
from stubgen.readers.cpp.contracts import fullest, read_contract
from stubgen.readers.cpp.description import Description
from stubgen.readers.cpp.doubts import Doubts, Span, span_of
from stubgen.readers.cpp.expressions import string_of
from stubgen.readers.cpp.ffi_types import qualified_name
from stubgen.readers.cpp.prototypes import Signatures, doc_of

_EXPORT_PREFIX = "__stubgen_export_"  # see include/exports.h
_TYPE_BUILDERS = ("ObjectDef", "OverloadObjectDef")
_DEFINERS = ("def", "def_method", "def_static", "def_packed", "def_ro", "def_rw")
_CLASSES = (CursorKind.STRUCT_DECL, CursorKind.CLASS_DECL)
_SCOPES = (CursorKind.NAMESPACE, CursorKind.LINKAGE_SPEC, CursorKind.UNEXPOSED_DECL, *_CLASSES)


class Place(NamedTuple):
    file: str
    line: int
    column: int


class Registration(NamedTuple):
    place: Place
    entry: Entry
    description: Description


def registrations(unit: Unit, doubts: Doubts, has_bodies: bool) -> Iterator[Registration]:
    """Exports are found in a unit that was parsed without its function bodies too."""
    kinds = (*FUNCTIONS, *_CLASSES, CursorKind.VAR_DECL, CursorKind.CALL_EXPR)
    cursors = clang.find_all(unit, kinds, within=() if has_bodies else _SCOPES)
    customised = set(_customised([each for each in cursors if each.kind in _CLASSES]))
    functions = (cursor for cursor in cursors if cursor.kind in FUNCTIONS)
    callables = Callables(doubts, Signatures(doubts, customised), functions)
    for cursor in cursors:
        if cursor.kind == CursorKind.VAR_DECL and cursor.spelling.startswith(_EXPORT_PREFIX):
            name = cursor.spelling.removeprefix(_EXPORT_PREFIX)
            cause = doubts.about_code(cursor, name=name)
            described = Description(cause=cause) if cause else callables.describe_export(cursor)
            yield Registration(_place(cursor.location), Entry("export", name), described)
        elif cursor.kind == CursorKind.CALL_EXPR:
            for entry, described in _defined(cursor, callables):
                if described.params and (
                    cause := doubts.about_code(cursor, _before_callable(cursor))
                ):
                    described = Description(cause=cause)
                # All the calls of a chain begin at its head, so a call is known by its end.
                yield Registration(_place(cursor.extent.end), entry, described)


def _place(location: clang.Location) -> Place:
    file = os.path.realpath(location.file.name) if location.file else ""
    return Place(file, location.line, location.column)


def _before_callable(call: Cursor) -> Span:
    """Where an `#if` chooses what a call registers. One in a lambda's body does not."""
    spans = [span_of(argument) for argument in call.get_arguments()][:2]
    return spans[0]._replace(end=spans[-1].start)


def _customised(classes: Sequence[Cursor]) -> Iterator[str]:
    """The types for which the source has a `TypeTraits` with a `TypeSchema`."""
    for traits in (each for each in classes if each.spelling == "TypeTraits"):
        if any(member.spelling == "TypeSchema" for member in traits.get_children()):
            subject = traits.type.get_template_argument_type(0).get_canonical()
            yield qualified_name(subject.get_declaration())


def _defined(call: Cursor, callables: Callables) -> Iterator[tuple[Entry, Description]]:
    if call.spelling not in (*_DEFINERS, *_TYPE_BUILDERS) or (builder := _builder(call)) is None:
        return
    if builder.spelling == "GlobalDef":
        yield from _global(call, callables)
    elif builder.spelling in _TYPE_BUILDERS:
        record = builder.type.get_template_argument_type(0).get_canonical()
        yield from _member(call, record.get_declaration(), callables)


def _builder(call: Cursor) -> Cursor | None:
    """The class of TVM FFI's reflection namespace whose member is called, if it is one."""
    callee = call.referenced
    if callee is None or clang.kind(callee) not in (CursorKind.CXX_METHOD, CursorKind.CONSTRUCTOR):
        return None
    builder = callee.semantic_parent
    return builder if builder.semantic_parent.spelling == "reflection" else None


def _global(call: Cursor, callables: Callables) -> Iterator[tuple[Entry, Description]]:
    arguments = list(call.get_arguments())
    if name := string_of(arguments[0]):
        description = _with_call_doc(callables.describe(arguments[1]), call, arguments[1])
        if call.spelling == "def_packed":  # its two parameters are not the function's
            description = Description(
                doc=description.doc,
                deprecated=description.deprecated,
                contract=description.contract,
            )
        # The registry keeps a global function's doc string, but offers no way to read it.
        given = next(filter(None, map(string_of, arguments[2:])), "")
        yield Entry("function", name), description._replace(doc=given or description.doc)


def _member(
    call: Cursor, record: Cursor, callables: Callables
) -> Iterator[tuple[Entry, Description]]:
    keys = [child for child in record.get_children() if child.spelling == "_type_key"]
    if not keys or not (key := string_of(keys[0])):
        return
    if call.spelling in _TYPE_BUILDERS:
        yield Entry("type", key), Description(
            doc=doc_of(record), deprecated=clang.deprecation_of(record)
        )
        return
    first, *others = call.get_arguments()
    init = first.type.get_canonical()
    if init.get_declaration().spelling == "init":
        types = list(map(init.get_template_argument_type, range(init.get_num_template_arguments())))
        description = _with_call_doc(callables.describe_constructor(record, types), call, first)
        yield Entry("method", CONSTRUCTOR, key), description
    elif (name := string_of(first)) and call.spelling in ("def_ro", "def_rw"):
        description = callables.describe_field(others[0])
        yield Entry("field", name, key), _with_call_doc(description, call, others[0])
    elif name:
        description = _with_call_doc(callables.describe(others[0]), call, others[0])
        if call.spelling != "def_static" and description.params:
            description = description._replace(params=description.params[1:])  # the receiver
        yield Entry("static" if call.spelling == "def_static" else "method", name, key), description


def _with_call_doc(description: Description, call: Cursor, argument: Cursor) -> Description:
    """Prefer a doc comment that stands before ``.def`` or before its argument."""
    builder = next(next(call.get_children()).get_children(), None)
    if builder is None:
        return description
    comments = clang.comments_between(
        call.translation_unit, builder.extent.end, argument.extent.start
    )
    text = "\n".join(filter(doc_comments.is_leading, comments))
    doc = doc_comments.plain_text(clang.checked_comment(text, argument.location))
    # The comment ends on the line before the call, or on the call's own.
    line = max(argument.extent.start.line - text.count("\n") - 1, builder.extent.end.line)
    contract = fullest(read_contract(text, argument.location.file.name, line), description.contract)
    return description._replace(doc=doc or description.doc, contract=contract)
