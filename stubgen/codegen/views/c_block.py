"""The ``c/NAME`` block: ctypes declarations for a C header."""

from __future__ import annotations

import keyword
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from typing import Literal, NamedTuple

from stubgen.codegen.templates import fill
from stubgen.codegen.views import literals
from stubgen.codegen.views.c_layout import Filler, Layouts
from stubgen.schema.c.model import (
    SCALARS,
    VOID,
    Array,
    BitField,
    Constant,
    CType,
    Enum,
    Foreign,
    Function,
    Header,
    Pointer,
    Prototype,
    Record,
    names_in,
    types_of,
)

# What ctypes itself looks up on a record or its class.
_RECORD_ATTRIBUTES = (
    "_objects",
    "from_address",
    "from_buffer",
    "from_buffer_copy",
    "from_param",
    "in_dll",
)
# Where a type stands decides how a pointer to characters is safest to treat.
_Place = Literal["memory", "function", "callback"]


class Assignment(NamedTuple):
    name: str
    value: str
    doc: str = ""


class Class(NamedTuple):
    """A class statement. ``fields`` is None when it has none, or gets them later."""

    name: str
    base: str
    doc: str
    attributes: tuple[Assignment, ...]  # come last, where they shadow no type that a field names
    settings: tuple[Assignment, ...] = ()
    fields: tuple[tuple[str, str], ...] | None = None


class LateFields(NamedTuple):
    """The fields of a class that had to be named before they could be."""

    name: str
    fields: tuple[tuple[str, str], ...]


def defined_names(name: str, header: Header) -> list[str]:
    """The module-level names that the block ``c/NAME`` binds."""
    names = list(_module_names(header).values())
    return [*names, _library_class(name, names)] if header.functions else names


def needs_cdecl(header: Header) -> bool:
    """Whether the block uses ``stubgen.ffi.cdecl``."""
    records = (item for item in header.declarations if isinstance(item, Record))
    members = (member for record in records for member in record.members)
    return bool(header.functions) or any(isinstance(member, BitField) for member in members)


def needs_ctypes(header: Header) -> bool:
    """Whether the block uses ``ctypes``."""
    return any(not isinstance(item, Constant) for item in header.declarations) or any(
        function.type.params or function.type.returns != VOID for function in header.functions
    )


def render(name: str, header: Header, ctypes: str = "ctypes", cdecl: str = "cdecl") -> str:
    """The unformatted block, for a file that imports the two modules under the given names."""
    return fill("c", statements=_Statements(header, ctypes, cdecl).all(name))


class _Statements:
    def __init__(self, header: Header, ctypes: str, cdecl: str) -> None:
        self._header = header
        self._ctypes = ctypes
        self._cdecl = cdecl
        self._layouts = Layouts(header.declarations)
        self._records = {r.name: r for r in header.declarations if isinstance(r, Record)}
        self._names = _module_names(header)
        self._member_names: dict[str, dict[str, str]] = {}
        for record in reversed(self._records.values()):  # an owner names its unnamed members' too
            if record.name not in self._member_names:
                parts = [part for part, _ in self._flattened(record)]
                names = [member.name for part in parts for member in part.members if member.name]
                chosen = _python_names(names, (*_RECORD_ATTRIBUTES, cdecl))
                self._member_names.update((part.name, chosen) for part in parts)

    def all(self, block_name: str) -> Iterator[Assignment | Class | LateFields]:
        declared: set[str] = set()
        for item in self._header.declarations:
            for name in (name for ctype in types_of(item) for name in names_in(ctype)):
                if name in self._records and name not in declared:
                    declared.add(name)
                    yield self._class(self._records[name])
            name = self._names[item.name]
            if isinstance(item, Constant):
                yield self._constant(item)
            elif not isinstance(item, Record):
                yield Assignment(name, self._type(item.type, "memory"), _docstring(item.doc))
                yield from map(self._constant, item.constants if isinstance(item, Enum) else ())
            elif item.name in declared:
                yield LateFields(name, self._fields(item))
            else:
                declared.add(item.name)
                yield self._class(item)._replace(fields=self._fields(item))
        if functions := self._header.functions:
            names = _python_names([function.name for function in functions], (self._cdecl,))
            yield Class(
                _library_class(block_name, self._names.values()),
                f"{self._cdecl}.CLibrary",
                _docstring("The header's functions, each bound on first access."),
                tuple(self._function(function, names[function.name]) for function in functions),
            )

    def _constant(self, constant: Constant) -> Assignment:
        return Assignment(self._names[constant.name], str(constant.value), _docstring(constant.doc))

    def _flattened(self, record: Record, offset: int = 0) -> Iterator[tuple[Record, int]]:
        """The record and, at any depth, its unnamed members, each with its offset."""
        yield record, offset
        for member in record.members:
            if not isinstance(member, BitField) and member.name is None:
                yield from self._flattened(self._records[str(member.type)], offset + member.offset)

    def _class(self, record: Record) -> Class:
        layout, names = self._layouts[record.name], self._member_names[record.name]
        attributes, settings = [], []
        if layout.pack:  # without `_layout_`, Python 3.14 warns of `_pack_`
            settings += [Assignment("_layout_", '"ms"'), Assignment("_pack_", str(layout.pack))]
        if unnamed := [name for name, _ in self._fields(record) if re.match(r"_anon\d+_$", name)]:
            settings.append(Assignment("_anonymous_", literals.strings(unnamed)))
        notes, member_docs = [record.doc], []
        if layout.opaque:
            notes.append("Opaque: ctypes cannot reproduce this layout on this platform.")
        elif layout.shape.alignment < record.alignment:
            notes.append(f"C aligns it to {record.alignment} bytes; ctypes' own memory may not be.")
        for part, offset in () if layout.opaque else self._flattened(record):
            for member in part.members:
                if member.name and member.doc:
                    member_docs.append(f"{names[member.name]}: {member.doc}")
                if isinstance(member, BitField):
                    signed = ", signed=True" if member.signed else ""
                    place = f"{8 * offset + member.bit_offset}, {member.width}{signed}"
                    attributes.append(
                        Assignment(names[member.name], f"{self._cdecl}.Bits({place})")
                    )
        base = f"{self._ctypes}.{'Union' if record.union else 'Structure'}"
        doc = _docstring(*notes, "\n".join(member_docs))
        return Class(self._names[record.name], base, doc, tuple(attributes), tuple(settings))

    def _fields(self, record: Record) -> tuple[tuple[str, str], ...]:
        fields = []
        for index, entry in enumerate(self._layouts[record.name].entries):
            if isinstance(entry, Filler):
                name = f"_pad{index}_"
            else:
                name = self._member_names[record.name].get(entry.name or "", f"_anon{index}_")
            fields.append((name, self._type(entry.type, "memory")))
        return tuple(fields)

    def _function(self, function: Function, name: str) -> Assignment:
        prototype = function.type
        params = [param or "_" for param in function.param_names or [""] * len(prototype.params)]
        call = f"{function.name}({', '.join(params + ['...'] * prototype.variadic)})"
        doc = _docstring(function.doc, call if function.param_names or prototype.variadic else "")
        if unpassable := self._unpassable(prototype):
            reason = f"takes or returns {unpassable} by value, which ctypes would pass wrongly"
            return Assignment(name, f"{self._cdecl}.Unsupported({literals.string(reason)})", doc)
        types = [self._type(part, "function") for part in (prototype.returns, *prototype.params)]
        arguments = f"lambda: ({', '.join(types)}{',' * (len(types) == 1)})"
        if (symbol := function.symbol or function.name) != name:
            arguments += f", symbol={literals.string(symbol)}"
        return Assignment(name, f"{self._cdecl}.Prototype({arguments})", doc)

    def _unpassable(self, prototype: Prototype) -> str | None:
        """The first type that libffi would not put in the registers that the compiler uses."""
        for part in (prototype.returns, *prototype.params):
            if self._layouts.resolve(part) != VOID and not self._layouts.shape(part).passable:
                return part.spelling if isinstance(part, Foreign) else str(part)
        return None

    def _type(self, ctype: CType, place: _Place) -> str:
        if isinstance(ctype, Pointer):
            return self._pointer(ctype, place)
        if isinstance(ctype, Array):
            return f"{self._type(ctype.element, 'memory')} * {ctype.length}"
        if isinstance(ctype, Foreign):
            return f"{self._ctypes}.c_ubyte * {ctype.size}"
        if isinstance(ctype, Prototype):
            return self._callback(ctype)
        if ctype in SCALARS:
            return f"{self._ctypes}.{SCALARS[ctype]}"
        return "None" if ctype == VOID else self._names[ctype]

    def _pointer(self, pointer: Pointer, place: _Place) -> str:
        target = self._layouts.resolve(pointer.target)
        if isinstance(target, Prototype):  # a CFUNCTYPE is a pointer already
            return self._type(pointer.target, place)
        # Reading a c_char_p copies up to a NUL, which a buffer with a separate length lacks.
        if target == VOID or (target == "char" and place == "memory"):
            return f"{self._ctypes}.c_void_p"
        if target == "char" and pointer.const and place == "function":
            return f"{self._ctypes}.c_char_p"
        return f"{self._ctypes}.POINTER({self._type(pointer.target, place)})"

    def _callback(self, prototype: Prototype) -> str:
        if self._unpassable(prototype):
            return f"{self._ctypes}.c_void_p"
        returns = prototype.returns
        if isinstance(self._layouts.resolve(returns), Pointer):  # all that a callback may return
            returns = Pointer(VOID)
        types = (self._type(part, "callback") for part in (returns, *prototype.params))
        return f"{self._ctypes}.CFUNCTYPE({', '.join(types)})"


def _module_names(header: Header) -> dict[str, str]:
    names = []
    for item in header.declarations:
        names.append(item.name)
        names += (constant.name for constant in (item.constants if isinstance(item, Enum) else ()))
    return _python_names(names)


def _python_names(names: list[str], reserved: Collection[str] = ()) -> dict[str, str]:
    """Distinct names that Python neither refuses, mangles nor gives a meaning."""

    def respell(name: str) -> str:
        name = re.sub("^__+", "_", unicodedata.normalize("NFKC", name).replace("$", "_"))
        special = keyword.iskeyword(name) or re.fullmatch("_.*[^_]_", name) or name in reserved
        return f"{name}_" if special else name

    chosen = {name: respell(name) for name in names}
    taken = {name for name, spelling in chosen.items() if name == spelling}
    for name, spelling in chosen.items():
        if name != spelling:
            while spelling in taken or respell(spelling) != spelling:
                spelling += "_" if spelling.strip("_") else "0"
            taken.add(spelling)
            chosen[name] = spelling
    return chosen


def _library_class(block_name: str, taken: Iterable[str]) -> str:
    words = re.findall("[A-Za-z0-9]+", block_name)
    name = "".join(word[0].upper() + word[1:] for word in words)
    name, taken = name if name[:1].isalpha() else f"C{name}", set(taken)
    while name in taken or keyword.iskeyword(name):
        name += "_"
    return name


def _docstring(*paragraphs: str) -> str:
    return literals.docstring("\n\n".join(filter(None, paragraphs)))
