"""C++ types as TVM FFI's metadata names them, and the widths of integer types."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator

from stubgen.readers import clang
from stubgen.readers.clang import Cursor, CursorKind, Type, TypeKind
from stubgen.readers.cpp.expressions import string_of
from stubgen.schema.forms.type_text import MAX_NESTING
from stubgen.schema.model import UNKNOWN_WIDTH, TypeRef, Width

OPTIONALS = ("tvm::ffi::Optional", "std::optional")
_REFERENCES = (TypeKind.LVALUEREFERENCE, TypeKind.RVALUEREFERENCE)
# The same on every platform. `long` has 32 bits on Windows, and `char` no sign on ARM.
_WIDTHS = {
    TypeKind.SCHAR: "int8",
    TypeKind.UCHAR: "uint8",
    TypeKind.SHORT: "int16",
    TypeKind.USHORT: "uint16",
    TypeKind.INT: "int32",
    TypeKind.UINT: "uint32",
    TypeKind.LONGLONG: "int64",
    TypeKind.ULONGLONG: "uint64",
}
_INTEGERS = (*_WIDTHS, TypeKind.LONG, TypeKind.ULONG, TypeKind.CHAR_S, TypeKind.CHAR_U)
_INTEGERS += (TypeKind.WCHAR, TypeKind.CHAR16, TypeKind.CHAR32, TypeKind.ENUM)
_NAMED_WIDTHS = {
    **{f"{width}_t": width for width in _WIDTHS.values()},
    # TVM FFI is published for 64-bit platforms only.
    **dict.fromkeys(("size_t", "uintptr_t", "uintmax_t"), "uint64"),
    **dict.fromkeys(("ssize_t", "ptrdiff_t", "intptr_t", "intmax_t"), "int64"),
}
_ALIASES = (CursorKind.TYPEDEF_DECL, CursorKind.TYPE_ALIAS_DECL)
_PLATFORM_ALIAS = re.compile(r"__\w+|u?int_fast\d+_t")
_BUILT_IN = {
    **dict.fromkeys(_INTEGERS, "int"),
    **dict.fromkeys((TypeKind.FLOAT, TypeKind.DOUBLE, TypeKind.LONGDOUBLE), "float"),
    **dict.fromkeys((TypeKind.VOID, TypeKind.NULLPTR), "None"),
    TypeKind.BOOL: "bool",
}
_POINTERS = {
    "void": "void*",
    "const char": "const char*",
    "DLTensor": "DLTensor*",
    "TVMFFIByteArray": "TVMFFIByteArray*",
}
_CLASSES = {
    "DLDataType": "DataType",
    "DLDevice": "Device",
    "tvm::ffi::Any": "Any",
    "tvm::ffi::AnyView": "Any",
    "tvm::ffi::BigInt": "ffi.BigInt",
    "tvm::ffi::Bytes": "ffi.Bytes",
    "tvm::ffi::StrictBool": "bool",
    "tvm::ffi::String": "ffi.String",
    "tvm::ffi::TensorView": "DLTensor*",
}
# Each with how many of its template arguments count; None is all.
_TEMPLATES: dict[str, tuple[str, int | None]] = {
    "std::map": ("std::map", 2),
    "std::optional": ("std::optional", 1),
    "std::tuple": ("std::tuple", None),
    "std::unordered_map": ("std::unordered_map", 2),
    "std::variant": ("std::variant", None),
    "std::vector": ("std::vector", 1),
    "tvm::ffi::Array": ("ffi.Array", 1),
    "tvm::ffi::Dict": ("ffi.Dict", 2),
    "tvm::ffi::List": ("ffi.List", 1),
    "tvm::ffi::Map": ("ffi.Map", 2),
    "tvm::ffi::Optional": ("Optional", 1),
    "tvm::ffi::RValueRef": ("ObjectRValueRef", 1),
    "tvm::ffi::Tuple": ("Tuple", None),
    "tvm::ffi::Variant": ("Variant", None),
}
_FUNCTIONS = {"tvm::ffi::TypedFunction": "ffi.Function", "std::function": "std::function"}


def ffi_type(ctype: Type, customised: Container[str], depth: int = 0) -> TypeRef | None:
    """None for a type that is not known here, or that the source gives a schema of its own."""
    ctype = without_reference(ctype.get_canonical())
    kind = clang.kind(ctype)
    name = qualified_name(ctype.get_declaration())
    if name in customised or depth > MAX_NESTING:
        return None
    if kind in _BUILT_IN:
        return TypeRef(_BUILT_IN[kind])
    if kind == TypeKind.POINTER:
        pointee = ctype.get_pointee()
        return _named(_POINTERS.get(pointee.spelling) or _type_key(pointee))
    if kind != TypeKind.RECORD:
        return None
    arguments = list(map(ctype.get_template_argument_type, range(_argument_count(ctype))))

    def generic(name: str, types: list[Type], *more: TypeRef) -> TypeRef | None:
        known = [found for each in types if (found := ffi_type(each, customised, depth + 1))]
        return TypeRef(name, (*known, *more)) if len(known) == len(types) else None

    if name in _TEMPLATES:
        spelling, count = _TEMPLATES[name]
        return generic(spelling, arguments[:count])
    if name in _FUNCTIONS:
        function = arguments[0].get_canonical()
        if clang.kind(function) != TypeKind.FUNCTIONPROTO:
            return None
        return generic(_FUNCTIONS[name], [function.get_result(), *function.argument_types()])
    if name == "std::array" and (length := re.search(r"(\d+)\w*>$", ctype.spelling)):
        return generic(name, arguments[:1], TypeRef(length[1]))
    if name == "std::basic_string":
        return TypeRef("std::string") if arguments[0].spelling == "char" else None
    if name == "tvm::ffi::Expected":
        return generic("Expected", arguments[:1], TypeRef("ffi.Error"))
    if name in ("tvm::ffi::Arc", "tvm::ffi::ObjectPtr"):
        held = _named(_type_key(arguments[0]))
        return TypeRef("Optional", (held,)) if held and name.endswith("Ptr") else held
    return _named(_CLASSES.get(name) or _referred_key(ctype))


def width_of(ctype: Type, depends_on_platform: Callable[[Cursor], bool]) -> Width | None:
    """The width of the integers in a type, or of each in turn, if every platform gives the same."""
    widths = tuple(width or UNKNOWN_WIDTH for width in _widths(ctype, depends_on_platform))
    if set(widths) <= {UNKNOWN_WIDTH}:
        return None
    return widths[0] if len(set(widths)) == 1 else widths


def integers_in(ctype: Type) -> Iterator[Type]:
    """Each integer or enum in a type, outside a function's signature."""
    ctype = without_reference(ctype.get_canonical())
    name = class_name(ctype)
    if clang.kind(ctype) in _INTEGERS:
        yield ctype
    elif name in _TEMPLATES or name == "std::array":
        count = _TEMPLATES[name][1] if name in _TEMPLATES else 1
        for index in range(_argument_count(ctype))[:count]:
            yield from integers_in(ctype.get_template_argument_type(index))


def _widths(ctype: Type, depends_on_platform: Callable[[Cursor], bool]) -> Iterator[str | None]:
    ctype = without_reference(ctype)
    canonical = without_reference(ctype.get_canonical())
    name = class_name(canonical)
    if clang.kind(canonical) in _INTEGERS:
        yield _integer_width(ctype, depends_on_platform)
    elif clang.kind(canonical) == TypeKind.FUNCTIONPROTO:
        yield from _widths(ctype.get_result(), depends_on_platform)
    elif name in _TEMPLATES or name in _FUNCTIONS or name == "std::array":
        alias = ctype.get_declaration()
        is_in_doubt = clang.kind(alias) in _ALIASES and depends_on_platform(alias)
        count = _TEMPLATES[name][1] if name in _TEMPLATES else 1
        for index in range(_argument_count(canonical))[:count]:
            # Only as it is written is an `int64_t` more than a `long`. An alias may hide that.
            written, real = (each.get_template_argument_type(index) for each in (ctype, canonical))
            argument = written if written.get_canonical() == real.get_canonical() else real
            for width in _widths(argument, depends_on_platform):
                yield None if is_in_doubt else width


def _integer_width(ctype: Type, depends_on_platform: Callable[[Cursor], bool]) -> str | None:
    canonical = without_reference(ctype.get_canonical())
    if clang.kind(canonical) == TypeKind.ENUM:
        enum = canonical.get_declaration()
        if depends_on_platform(enum):
            return None
        return _integer_width(enum.enum_type, depends_on_platform)
    while True:
        name = re.sub(r"^(const |volatile )*(::)?(std::)?", "", ctype.spelling)
        if width := _NAMED_WIDTHS.get(name):
            return width if width.endswith(f"int{8 * canonical.get_size()}") else None
        alias = ctype.get_declaration()
        if _PLATFORM_ALIAS.fullmatch(name):
            return None
        if clang.kind(alias) not in _ALIASES:
            return _WIDTHS.get(clang.kind(canonical))
        if depends_on_platform(alias):
            return None
        ctype = without_reference(alias.underlying_typedef_type)


def without_reference(ctype: Type) -> Type:
    return ctype.get_pointee() if clang.kind(ctype) in _REFERENCES else ctype


def class_name(ctype: Type) -> str:
    return qualified_name(ctype.get_canonical().get_declaration())


def qualified_name(declaration: Cursor) -> str:
    """Without the namespaces that code does not write: unnamed ones, and `std::__1`."""
    parts = []
    while declaration is not None and (kind := clang.kind(declaration)) and kind.is_declaration():
        name = declaration.spelling
        if name and not (kind == CursorKind.NAMESPACE and name.startswith("__")):
            parts.append(name)
        declaration = declaration.semantic_parent
    return "::".join(reversed(parts))


def _argument_count(ctype: Type) -> int:
    return max(0, int(ctype.get_num_template_arguments()))


def _named(name: str | None) -> TypeRef | None:
    return TypeRef(name) if name else None


def _member(ctype: Type, name: str) -> Cursor | None:
    record = ctype.get_canonical().get_declaration()
    return next((child for child in record.get_children() if child.spelling == name), None)


def _type_key(ctype: Type) -> str | None:
    """Of an object's class."""
    key = _member(ctype, "_type_key")
    return None if key is None else string_of(key)


def _referred_key(ctype: Type) -> str | None:
    """Of the object that a reference class holds."""
    alias = _member(ctype, "ContainerType")
    if alias is None or clang.is_invalid(alias):
        return None
    return _type_key(alias.type)
