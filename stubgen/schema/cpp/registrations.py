"""Find what a C++ translation unit registers with TVM FFI, and how its source describes it."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from stubgen.schema import clang, doc_comments
from stubgen.schema.clang import Cursor, CursorKind, Unit
from stubgen.schema.coverage import CONSTRUCTOR, Entry
from stubgen.schema.cpp.callables import Description, describe, describe_constructor, doc_of, origin

_EXPORT_PREFIX = "__tvm_ffi_"
_TYPE_BUILDERS = ("ObjectDef", "OverloadObjectDef")
_DEFINERS = ("def", "def_method", "def_static", "def_packed", "def_ro", "def_rw")


Registration = tuple[Entry, Description]
Place = tuple[str, int]  # a file and an offset in it


def registrations(unit: Unit) -> Iterator[tuple[Place, Registration]]:
    function = ""
    for cursor in clang.find_all(unit, (CursorKind.FUNCTION_DECL, CursorKind.CALL_EXPR)):
        name = cursor.spelling
        if cursor.kind == CursorKind.FUNCTION_DECL:
            function = name
        elif name == "unpack_call" and function.startswith(_EXPORT_PREFIX):
            # TVM_FFI_DLL_EXPORT_TYPED_FUNC expands to unpack_call(indices, name, function, ...).
            for exported in list(cursor.get_arguments())[2:3]:
                entry = Entry("export", function.removeprefix(_EXPORT_PREFIX))
                yield _place(cursor), (entry, describe(exported))
        elif name in (*_DEFINERS, *_TYPE_BUILDERS) and (builder := _builder(cursor)) is not None:
            if builder.spelling == "GlobalDef":
                yield from ((_place(cursor), found) for found in _global(cursor))
            elif builder.spelling in _TYPE_BUILDERS:
                record = builder.type.get_template_argument_type(0).get_canonical()
                members = _member(cursor, record.get_declaration())
                yield from ((_place(cursor), found) for found in members)


def _place(call: Cursor) -> Place:
    """Where a call ends. All the calls of a chain begin at its head."""
    end = call.extent.end
    return end.file.name if end.file else "", end.offset


def _builder(call: Cursor) -> Cursor | None:
    """The class of TVM FFI's reflection namespace whose member is called, if it is one."""
    callee = call.referenced
    if callee is None or clang.kind(callee) not in (CursorKind.CXX_METHOD, CursorKind.CONSTRUCTOR):
        return None
    builder = callee.semantic_parent
    return builder if builder.semantic_parent.spelling == "reflection" else None


def _global(call: Cursor) -> Iterator[Registration]:
    arguments = list(call.get_arguments())
    if name := _string(arguments[0]):
        description = _with_call_doc(describe(arguments[1]), call, arguments[1])
        if call.spelling == "def_packed":  # its two parameters are not the function's
            description = description._replace(names=None)
        # The registry keeps a global function's doc string, but offers no way to read it.
        given = next(filter(None, map(_string, arguments[2:])), "")
        yield Entry("function", name), description._replace(doc=given or description.doc)


def _member(call: Cursor, record: Cursor) -> Iterator[Registration]:
    keys = [child for child in record.get_children() if child.spelling == "_type_key"]
    if not keys or not (key := _string(keys[0])):
        return
    if call.spelling in _TYPE_BUILDERS:
        yield Entry("type", key), Description(doc=doc_of(record))
        return
    first, *others = call.get_arguments()
    init = first.type.get_canonical()
    if init.get_declaration().spelling == "init":
        types = list(map(init.get_template_argument_type, range(init.get_num_template_arguments())))
        description = _with_call_doc(describe_constructor(record, types), call, first)
        yield Entry("method", CONSTRUCTOR, key), description
    elif (name := _string(first)) and call.spelling in ("def_ro", "def_rw"):
        field = origin(others[0])[-1]
        description = Description(doc=doc_of(field))
        yield Entry("field", name, key), _with_call_doc(description, call, others[0])
    elif name:
        description = _with_call_doc(describe(others[0]), call, others[0])
        if call.spelling != "def_static" and description.names:
            description = description._replace(names=description.names[1:])  # the receiver
        yield Entry("static" if call.spelling == "def_static" else "method", name, key), description


def _with_call_doc(description: Description, call: Cursor, argument: Cursor) -> Description:
    """Prefer a doc comment that stands before ``.def`` or before its argument."""
    builder = next(next(call.get_children()).get_children(), None)
    if builder is None:
        return description
    comments = clang.comments_between(
        call.translation_unit, builder.extent.end, argument.extent.start
    )
    doc = doc_comments.plain_text("\n".join(filter(doc_comments.is_leading, comments)))
    return description._replace(doc=doc or description.doc)


def _string(expression: Cursor) -> str | None:
    """The value of a string literal, or of a constant that one initialises."""
    literal = origin(expression)[-1]
    if clang.kind(literal) != CursorKind.STRING_LITERAL:
        return None
    if literal.type.element_type.get_size() > 1:  # wide
        return None
    # clang respells it in ASCII, with escapes that Python reads alike.
    value: bytes = ast.literal_eval("b" + literal.spelling.removeprefix("u8"))
    return value.decode(errors="replace")
