"""Every key of a library's dump and of an overlay, with its kind and its meaning.

The readers' checks, the order in which `dump` writes, and the published JSON Schemas all follow
from this. A key is the model's field of that name, unless its reader says otherwise. So a new key
is a line here: in a dump's table, which the overlay's table takes over, or in the overlay's alone.
"""

from __future__ import annotations

from stubgen.schema import model
from stubgen.schema.forms import converters
from stubgen.schema.forms.data_file import FORMAT
from stubgen.schema.forms.kinds import (
    FLAG,
    INTEGER,
    TEXT,
    Kind,
    Members,
    at_least,
    choice,
    either,
    list_of,
    map_of,
    table,
)
from stubgen.schema.layout import HEADER_SIZE


def _without(whole: Kind, *names: str) -> Members:
    return {name: member for name, member in whole.members.items() if name not in names}


def _default(*more: Kind) -> Kind:
    scalar = Kind(
        "a number, a string, true or false",
        {"type": ["boolean", "number", "string", "null"]},
        lambda value: isinstance(value, model.Scalar),
    )
    empty = Kind("{}", {"const": {}}, lambda value: value == {})
    names = choice(*converters.SPECIAL_DEFAULTS)
    members = {"special": (names, "A value that the file cannot spell.")}
    special = table("special", members, required=members, marks=members)
    marks = " or ".join(f"`{key}`" for kind in (special, *more) for key in kind.members)
    remedy = f"give {scalar.noun}, a list of those, {{}}, or a table with {marks}"
    forms = either(scalar, list_of(scalar), empty, special, *more, noun="a default", remedy=remedy)
    return forms.then(converters.read_default)


_TYPE_TEXT = TEXT.then(converters.read_type)
_PLACED = TEXT.then(converters.read_placed)
_LIBRARY_NAME = TEXT.then(converters.read_library_name)
_SIZE = at_least(1, "give the size in bytes")
_OFFSET = at_least(HEADER_SIZE, "count offsets from the start of the object header")

_NAME: Members = {"name": (TEXT, "As registered.")}
_DOC: Members = {"doc": (TEXT, "The docstring.")}
_STATIC: Members = {"static": (FLAG, "Whether it takes no receiver.")}
_PROVIDER: Members = {"library": (_LIBRARY_NAME, "The library that provides it.")}
_METADATA: Members = {"metadata": (list_of(TEXT), "The keys of the library's own metadata.")}
_FORMAT: Members = {"format": (choice(*range(1, FORMAT + 1)), "The version of the file format.")}
JSON_FILE: Members = {"$schema": (TEXT, "Where an editor finds the JSON Schema."), **_FORMAT}

# A dump. Its keys are written in this order.

_WIDTH = choice(*model.WIDTHS)
PARAM = table(
    "param",
    {
        "name": (TEXT, "The parameter's name. Without one, it is positional-only."),
        "type": (_TYPE_TEXT, "Such as ffi.Array[int]."),
        "width": (
            either(
                _WIDTH, list_of(choice(*model.WIDTHS, model.UNKNOWN_WIDTH)), remedy=_WIDTH.remedy
            ),
            "The C type of the integers in the type, or of each in turn. Their range is checked.",
        ),
        "enum": (TEXT, "For an integer, or an array of them, the key of one of the `enums`."),
        "access": (choice("in", "out", "inout"), "Whether its tensors are read, written or both."),
        "tensor": (_PLACED, "What a tensor has to be, such as float32|bfloat16[..., dim]."),
    },
)
RESULT = table(
    "result",
    {
        "type": PARAM.members["type"],
        "tensor": (_PLACED, "What each tensor in it is, with commas between them."),
    },
)
_CALLABLE: Members = {
    "params": (
        list_of(either(TEXT.then(converters.read_param), PARAM)),
        "'type' or 'name: type' for each parameter but the receiver. Absent if it takes anything.",
    ),
    "returns": (either(_TYPE_TEXT, RESULT), "The type of the result, or a table."),
    "backward": (_PLACED, "The function or method beside it that gives its gradients."),
    "result_enum": (TEXT, "The `enum` of the result."),
    "deprecated": (TEXT, "Calls warn with this message, which may be empty."),
    "defaults": (map_of(_default()), "Defaults of the last parameters, by name."),
    **_DOC,
}
OVERLOAD = table("overload", _CALLABLE, required=["params"])
_OVERLOADS: Members = {
    "overloads": (list_of(OVERLOAD), "In place of params: two or more, as they are tried."),
}
FUNCTION = table("function", {**_PROVIDER, **_CALLABLE, **_METADATA})
METHOD = table(
    "method", {**_NAME, **_STATIC, **_CALLABLE, **_METADATA, **_OVERLOADS}, required=["name"]
)
CONSTRUCTOR = table(
    "constructor",
    {
        "kind": (choice("automatic", "explicit"), "From the fields, or by __ffi_init__."),
        "incomplete": (FLAG, "Whether it is refused, since it leaves a hidden member unset."),
        **_CALLABLE,
        **_OVERLOADS,
    },
    required=["kind"],
)
FIELD = table(
    "field",
    {
        **_NAME,
        "type": PARAM.members["type"],
        "width": PARAM.members["width"],
        "enum": PARAM.members["enum"],
        "offset": (_OFFSET, "In bytes from the start of the object header."),
        "size": (_SIZE, "In bytes."),
        "alignment": (at_least(1, "give a power of two"), "In bytes."),
        "signed": (FLAG, "For integers. At 64 bits, reflection can tell only for uint64_t."),
        "overlaps": (FLAG, "Whether it shares bytes with an earlier field on purpose."),
        "writable": (FLAG, "Whether it can be assigned."),
        "kw_only": (FLAG, "Whether the automatic constructor takes it by keyword only."),
        "init": (FLAG, "Whether the automatic constructor takes it; true when absent."),
        "default": (_default(), "The automatic constructor's default."),
        **_DOC,
        **_METADATA,
    },
    required=["name", "type"],
)
ENTRY = table(
    "entry",
    {**_NAME, "value": (INTEGER, "The entry's integer."), **_PROVIDER},
    required=["name", "value"],
)
TYPE = table(
    "type",
    {
        **_PROVIDER,
        "parent": (TEXT, "The key of the parent type; ffi.Object when absent."),
        "size": (_SIZE, "In bytes."),
        "final": (FLAG, "Whether no type can derive from it."),
        **_DOC,
        "accepts": (list_of(_TYPE_TEXT), "Types that C++ converts to this one in a parameter."),
        "constructor": (CONSTRUCTOR, "Used unless a global function has the type's key."),
        "fields": (list_of(FIELD), "The type's own fields, in the automatic constructor's order."),
        "methods": (list_of(METHOD), "The type's own methods."),
        "entries": (list_of(ENTRY), "The entries of an enum."),
    },
)
PLATFORM = (TEXT, "Whose layouts the dump holds; linux-x86_64 when absent.")
LIBRARY = table(
    "library",
    {
        "location": (
            TEXT.then(converters.read_location),
            "PACKAGE:NAME, or a relative path. Absent for a source, which is bound as a class.",
        ),
        "platform": PLATFORM,
        "needs": (list_of(_LIBRARY_NAME), "The libraries to load first."),
        "exports": (map_of(table("export", _CALLABLE)), "Its __tvm_ffi_NAME symbols, by NAME."),
    },
)
ENUM = table(
    "enum",
    {"entries": (map_of(INTEGER).then(converters.read_entries), "The values by name."), **_DOC},
    required=["entries"],
)
DUMP = table(
    "dump",
    {
        **JSON_FILE,
        "prefixes": (list_of(TEXT), "The namespaces that the dump was limited to."),
        "libraries": (map_of(LIBRARY), "Native libraries by name."),
        "enums": (map_of(ENUM), "The sources' enums, by dotted name."),
        "types": (map_of(TYPE), "Object types by type key."),
        "functions": (map_of(FUNCTION), "Global functions by name."),
    },
    required=["format"],
)

# An overlay. It has the dump's tables, with members keyed by name, and keys of its own.

_RENAME: Members = {"rename": (TEXT.then(converters.read_identifier), "The name in Python.")}
_NAMING: Members = {**_RENAME, "skip": (FLAG, "Leave it out of the bindings.")}
_DECLARE: Members = {"declare": (FLAG, "Bind it although no dump has it.")}
_OVERRIDE: Members = {"override": (FLAG, "Whether it is meant to contradict the source.")}
_MAKER: Members = {"function": (TEXT, "The global function that makes it at each call.")}
_WRITTEN_DEFAULT = _default(table("maker", _MAKER, required=_MAKER, marks=_MAKER))
_SETTINGS: Members = {  # of parameters and fields, and so of rules
    "default": (_WRITTEN_DEFAULT, "What is passed when the argument is left out."),
    "nullable": (
        FLAG,
        "True if None is meant as a value; false to refuse it even for an Optional.",
    ),
    **_OVERRIDE,
}
PARAM_CHANGES = table("param", {**PARAM.members, **_SETTINGS})
CALLABLE_CHANGES: Members = {
    **_CALLABLE,
    **_OVERRIDE,
    "params": (
        either(list_of(either(TEXT, PARAM_CHANGES)), map_of(PARAM_CHANGES)),
        "'name' or 'name: type' for each parameter but the receiver; or some, by name or position.",
    ),
    "defaults": (map_of(_WRITTEN_DEFAULT), "Defaults of the last parameters, by name."),
}
_OVERLOADABLE_CHANGES: Members = {
    **CALLABLE_CHANGES,
    "overloads": (
        map_of(table("overload", CALLABLE_CHANGES)),
        "Each signature under its parameters' types, such as 'int, ffi.String'.",
    ),
}
_EXPORT_CHANGES: Members = {
    **CALLABLE_CHANGES,
    **_NAMING,
    **_DECLARE,
    "plugins": (list_of(_LIBRARY_NAME), "The libraries to load at its first call."),
}
_FUNCTION_CHANGES: Members = {
    **_without(FUNCTION, "metadata"),
    **_EXPORT_CHANGES,
    "lookup": (choice("cached", "lazy"), "Look it up once, or at each call."),
}
ATTACHMENT = table(
    "attachment",
    {
        "function": (TEXT, "The global function that the member calls."),
        "field": (TEXT, "The field that a conversion such as __int__ reads."),
        "operand": (_default(), "For a unary operator, the function's second argument."),
        "refuse": (TEXT, "Make it a TypeError, with this text on what to write instead."),
        **_STATIC,
        "property": (FLAG, "Whether it is read like an attribute."),
        "doc": (TEXT, "The docstring; the function's when absent."),
    },
    marks=["function", "field", "refuse", "property"],
)
_METHOD_CHANGES = either(
    ATTACHMENT,
    table("method", {**_without(METHOD, "name", "metadata"), **_OVERLOADABLE_CHANGES, **_NAMING}),
    TEXT.then(lambda source, name, keys: {"function": name}),
    FLAG,
    noun="a table, a function's name, true or false",
)
_CONSTRUCTOR_CHANGES = table("constructor", {**CONSTRUCTOR.members, **_OVERLOADABLE_CHANGES})
_FIELD_CHANGES = table("field", {**_without(FIELD, "name", "metadata"), **_NAMING, **_SETTINGS})
_ENTRY_CHANGES = table("entry", {**_without(ENTRY, "name", "library"), **_NAMING})
LITERALS = table(
    "literals",
    {
        "dtype": (list_of(TEXT), "Paths of fields to a dtype. The first is that of a value."),
        "int": (TEXT, "The global function that makes a constant of a dtype and an integer."),
        "float": (TEXT, "The global function that makes a constant of a dtype and a float."),
        "operands": (
            map_of(list_of(at_least(0))),
            "For each shell pattern of functions, the positions that are each other's neighbours.",
        ),
    },
    required=["dtype", "int", "float", "operands"],
)
_TYPE_CHANGES: Members = {
    **TYPE.members,
    "literals": (LITERALS, "How a Python number beside such an object takes its dtype."),
    "only_caches": (FLAG, "Whether a deep copy or a pickle may leave out its hidden members."),
    "constructor": (_CONSTRUCTOR_CHANGES, "Used unless a global function has the type's key."),
    "fields": (map_of(_FIELD_CHANGES), "The type's own fields."),
    "methods": (map_of(_METHOD_CHANGES), "Its own methods, and those to make of global functions."),
    "entries": (map_of(_ENTRY_CHANGES), "The entries of an enum."),
    **_NAMING,
    **_DECLARE,
}
_LIBRARY_CHANGES: Members = {
    **_without(LIBRARY, "platform"),
    "exports": (map_of(table("export", _EXPORT_CHANGES)), "Its __tvm_ffi_NAME symbols, by NAME."),
    "plugins": (
        list_of(_LIBRARY_NAME),
        "The libraries to load afterwards. They may need this one.",
    ),
    "optional": (FLAG, "As a plug-in, pass it over where it is not installed."),
    "rename": (_RENAME["rename"][0], "For a source, the name of its class in place of Kernels."),
    "initialiser": (TEXT, "The export that registers its members. It is called after loading."),
}
_ENUM = table("enum", {**ENUM.members, **_RENAME, **_OVERRIDE})
WHERE = table(
    "where",
    {
        "type": (_TYPE_TEXT, "It has exactly this type."),
        "derives_from": (
            TEXT.then(converters.read_type_key),
            "Its type is this object type or a descendant, or a Variant with such a choice.",
        ),
        "name": (TEXT, "It has this name."),
        "position": (at_least(0), "It is the parameter at this position, without the receiver."),
        "of": (TEXT, "A shell pattern for the name of its function, or the key of its type."),
    },
)
RULE = table(
    "rule",
    {
        "where": (WHERE, "The conditions, all of which must hold."),
        **_without(PARAM_CHANGES, "type", "override"),
    },
)
OVERLAY = table(
    "overlay",
    {
        **_FORMAT,
        "skip": (list_of(TEXT), "Shell patterns for the types and functions to leave out."),
        "libraries": (map_of(table("library", _LIBRARY_CHANGES)), "Native libraries by name."),
        "types": (map_of(table("type", _TYPE_CHANGES)), "Object types by type key."),
        "functions": (map_of(table("function", _FUNCTION_CHANGES)), "Global functions by name."),
        "enums": (map_of(_ENUM), "Enums for integer fields and parameters, by dotted name."),
        "parameters": (list_of(RULE), "Rules, each of which speaks of many parameters and fields."),
    },
)
