"""Turn libclang's C declarations into the model, each after those that it needs."""

from __future__ import annotations

import ctypes
from collections import deque
from collections.abc import Callable, Sequence

from stubgen.readers import clang
from stubgen.readers.clang import Cursor, CursorKind, Type, TypeKind
from stubgen.schema.c import model as c

_TAG_WORDS = {
    CursorKind.STRUCT_DECL: "struct",
    CursorKind.UNION_DECL: "union",
    CursorKind.ENUM_DECL: "enum",
}
_ARRAYS = (TypeKind.CONSTANTARRAY, TypeKind.INCOMPLETEARRAY, TypeKind.VARIABLEARRAY)
_FUNCTIONS = (TypeKind.FUNCTIONPROTO, TypeKind.FUNCTIONNOPROTO)
_SIGNED = ("CHAR_S", "SCHAR", "SHORT", "INT", "LONG", "LONGLONG", "INT128")
_UNSIGNED = ("BOOL", "CHAR_U", "UCHAR", "USHORT", "UINT", "ULONG", "ULONGLONG")
_ARITHMETIC = (*_SIGNED[:-1], *_UNSIGNED, "FLOAT", "DOUBLE", "LONGDOUBLE")
_SCALAR_KINDS = {getattr(TypeKind, name) for name in _ARITHMETIC}
_QUALIFIERS = ("const", "volatile")


class Declarations:
    """The declarations met so far. ``top_level`` is all that the translation unit declares."""

    def __init__(
        self,
        top_level: Sequence[Cursor],
        is_own: Callable[[Cursor], bool],
        doc_of: Callable[[Cursor], str],
    ) -> None:
        self._is_own = is_own
        self._doc_of = doc_of
        self._found: dict[str, c.Declaration] = {}
        self._tag_names: dict[int, str] = {}
        self._pointed_to: deque[Cursor] = deque()
        self._taken = {c.VOID, *c.SCALARS}
        self._typedef_of: dict[int, Cursor] = {}
        for cursor in top_level:
            self._reserve(cursor)

    def add(self, cursor: Cursor) -> None:
        """Take in a typedef, an enum or a record, and ignore anything else."""
        kind = clang.kind(cursor)
        if kind == CursorKind.TYPEDEF_DECL:
            self._convert(cursor.type)
        elif kind == CursorKind.ENUM_DECL:
            self._enum(cursor)
        elif kind in _TAG_WORDS and cursor.is_definition() and not cursor.is_anonymous():
            self._complete(cursor.type)

    def function(self, cursor: Cursor) -> c.Function:
        names = tuple(param.spelling for param in cursor.get_arguments())
        symbol = cursor.mangled_name  # an asm label changes it
        return c.Function(
            cursor.spelling,
            self._prototype(cursor.type, cursor.spelling),
            names if any(names) else (),
            None if symbol == cursor.spelling else symbol,
            self._doc_of(cursor),
        )

    def address(self, name: str, value: int, ctype: Type) -> c.Address:
        return c.Address(name, value, self._convert(ctype, name))

    def finish(self) -> dict[str, c.Declaration]:
        while self._pointed_to:
            self._complete(self._pointed_to.popleft().type)
        return self._found

    def _reserve(self, cursor: Cursor) -> None:
        """Tags have a namespace of their own in C, but must give way to other names here."""
        kind = clang.kind(cursor)
        if kind == CursorKind.TYPEDEF_DECL:
            tag = cursor.underlying_typedef_type.get_canonical().get_declaration()
            if clang.kind(tag) in _TAG_WORDS and tag.spelling == cursor.spelling:
                self._typedef_of[_identity(tag)] = cursor
            self._taken.add(cursor.spelling)
        elif kind == CursorKind.MACRO_DEFINITION:
            self._taken.add(cursor.spelling)
        elif kind == CursorKind.ENUM_DECL:
            self._taken.update(constant.spelling for constant in cursor.get_children())
        elif kind in _TAG_WORDS:
            for child in cursor.get_children():
                self._reserve(child)

    def _tag_name(self, tag: Cursor, hint: str = "") -> str:
        identity = _identity(tag)
        if identity not in self._tag_names:
            name = tag.spelling  # for `typedef struct {...} Name`, the typedef's
            if not name.replace("$", "_").isidentifier():
                name = f"_{hint.lstrip('_')}"
            if identity not in self._typedef_of:
                if name in self._taken:
                    name = f"{_TAG_WORDS[tag.kind]}_{name}"
                while name in self._taken:
                    name += "_"
            self._taken.add(name)
            self._tag_names[identity] = name
        return self._tag_names[identity]

    def _tag_doc(self, tag: Cursor) -> str:
        typedef = self._typedef_of.get(_identity(tag))
        return self._doc_of(tag) or ("" if typedef is None else self._doc_of(typedef))

    def _convert(self, ctype: Type, hint: str = "") -> c.CType:
        """``hint`` is the name for a record that has none."""
        kind = clang.kind(ctype)
        if kind == TypeKind.ELABORATED:
            return self._convert(ctype.get_named_type(), hint)
        if kind == TypeKind.TYPEDEF:
            return self._typedef(ctype.get_declaration())
        if kind == TypeKind.VOID:
            return c.VOID
        if kind in _SCALAR_KINDS:
            return " ".join(word for word in ctype.spelling.split() if word not in _QUALIFIERS)
        if kind == TypeKind.POINTER:
            return self._pointer(ctype.get_pointee(), hint)
        if kind in _ARRAYS:
            element = self._convert(ctype.element_type, hint)
            self._complete(ctype.element_type)
            return c.Array(element, max(ctype.get_array_size(), 0))
        if kind in _FUNCTIONS:
            return self._prototype(ctype, hint)
        if kind == TypeKind.ENUM:
            return self._enum(ctype.get_declaration())
        if kind == TypeKind.RECORD:
            definition = ctype.get_declaration().get_definition()
            if definition is None:
                return c.VOID
            self._pointed_to.append(definition)
            return self._tag_name(definition, hint)
        if clang.kind(ctype.get_canonical()) != kind:  # typeof, for example
            return self._convert(ctype.get_canonical(), hint)
        return c.Foreign(ctype.spelling, max(ctype.get_size(), 0))

    def _pointer(self, target: Type, hint: str) -> c.Pointer:
        converted, canonical = self._convert(target, hint), target.get_canonical()
        incomplete = converted == c.VOID and clang.kind(canonical) == TypeKind.RECORD
        tag = canonical.get_declaration().spelling if incomplete else ""
        return c.Pointer(converted, canonical.is_const_qualified(), tag)

    def _prototype(self, ctype: Type, hint: str) -> c.Prototype:
        if clang.kind(ctype) not in _FUNCTIONS:  # declared through a typedef
            ctype = ctype.get_canonical()
        returns = self._passed(ctype.get_result(), f"{hint}_result")
        if ctype.kind == TypeKind.FUNCTIONNOPROTO:  # `f()` takes any arguments
            return c.Prototype(returns, variadic=True)
        params = tuple(self._passed(param, f"{hint}_param") for param in ctype.argument_types())
        return c.Prototype(returns, params, ctype.is_function_variadic())

    def _passed(self, ctype: Type, hint: str) -> c.CType:
        """The type of a parameter or a result: arrays and functions decay to pointers."""
        canonical = ctype.get_canonical()
        if clang.kind(canonical) in _FUNCTIONS:
            return c.Pointer(self._convert(ctype, hint))
        if clang.kind(canonical) in _ARRAYS:
            element = (ctype if clang.kind(ctype) in _ARRAYS else canonical).element_type
            return c.Pointer(self._convert(element, hint), canonical.is_const_qualified())
        converted = self._convert(ctype, hint)
        if converted == c.VOID and canonical.kind != TypeKind.VOID:  # never defined
            return c.Foreign(ctype.spelling, 0)
        return converted

    def _typedef(self, cursor: Cursor) -> c.CType:
        name = cursor.spelling
        if name in self._found:
            return str(name)
        if name in c.SCALARS and _is_standard(name, cursor.type):
            return str(name)
        target = self._convert(cursor.underlying_typedef_type, name)
        # The typedefs of system headers differ between machines, so look through them.
        if target in (name, c.VOID) or name in c.SCALARS or not self._is_own(cursor):
            return target
        self._found[name] = c.Typedef(name, target, self._doc_of(cursor))
        return str(name)

    def _enum(self, cursor: Cursor) -> c.CType:
        cursor = cursor.get_definition() or cursor
        if self._tag_names.get(_identity(cursor)) in self._found:
            return self._tag_name(cursor)
        if clang.kind(cursor.enum_type) == TypeKind.INVALID:  # declared, never defined
            return c.VOID
        scalar = self._convert(cursor.enum_type.get_canonical())
        constants = tuple(
            c.Constant(child.spelling, _enum_value(child), self._doc_of(child))
            for child in cursor.get_children()
            if clang.kind(child) == CursorKind.ENUM_CONSTANT_DECL
        )
        if cursor.is_anonymous() or not isinstance(scalar, str):
            self._found.update((constant.name, constant) for constant in constants)
            return scalar
        name = self._tag_name(cursor)
        self._found[name] = c.Enum(name, scalar, constants, self._tag_doc(cursor))
        return name

    def _complete(self, ctype: Type) -> None:
        """Define the record that a value of this type is, if it is one."""
        canonical = ctype.get_canonical()
        if clang.kind(canonical) != TypeKind.RECORD:
            return
        tag = canonical.get_declaration().get_definition()
        name = self._tag_name(tag)
        if name in self._found:
            return
        members = tuple(
            self._member(field, name, index)
            for index, field in enumerate(canonical.get_fields())
            if field.spelling or not field.is_bitfield()
        )
        for child in tag.get_children():  # C puts the tags declared inside at file scope
            if clang.kind(child) == CursorKind.ENUM_DECL:
                self._enum(child)
        union = tag.kind == CursorKind.UNION_DECL
        # An attribute on the typedef of an unnamed record applies to every use of it.
        typedef = self._typedef_of.get(_identity(tag), tag)
        size, alignment = canonical.get_size(), typedef.type.get_align()
        if size % alignment or alignment < canonical.get_align():
            alignment = canonical.get_align()
        self._found[name] = c.Record(name, size, alignment, members, union, self._tag_doc(tag))

    def _member(self, field: Cursor, record: str, index: int) -> c.Member | c.BitField:
        offset, doc = field.get_field_offsetof(), self._doc_of(field)
        if field.is_bitfield():
            width = field.get_bitfield_width()
            return c.BitField(field.spelling, offset, width, _is_signed(field.type), doc)
        anonymous = clang.library.clang_Cursor_isAnonymousRecordDecl(field.type.get_declaration())
        name = None if anonymous else field.spelling
        member_type = self._convert(field.type, f"{record}_{name or index}")
        self._complete(field.type)
        return c.Member(name, member_type, offset // 8, max(field.type.get_size(), 0), doc)


def _identity(tag: Cursor) -> int:
    """The address of clang's first declaration of a tag, since cursors cannot be hashed."""
    return int(tag.canonical.data[0] or 0)


def _is_signed(ctype: Type) -> bool:
    canonical = ctype.get_canonical()
    if clang.kind(canonical) == TypeKind.ENUM:
        return _is_signed(canonical.get_declaration().enum_type)
    return getattr(clang.kind(canonical), "name", None) in _SIGNED


def _is_standard(name: str, ctype: Type) -> bool:
    """Whether a typedef such as ``int32_t`` is what its name promises."""
    expected = getattr(ctypes, c.SCALARS[name])
    has_its_sign = _is_signed(ctype) == (expected(-1).value < 0)
    return bool(has_its_sign and ctype.get_size() == ctypes.sizeof(expected))


def _enum_value(constant: Cursor) -> int:
    if _is_signed(constant.type):
        return int(clang.library.clang_getEnumConstantDeclValue(constant))
    return int(clang.library.clang_getEnumConstantDeclUnsignedValue(constant))
