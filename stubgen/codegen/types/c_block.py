"""The ``c/NAME`` block: ctypes declarations for a C header."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from stubgen.codegen import literals
from stubgen.codegen.names.c_names import library_class, module_names, python_names
from stubgen.codegen.types.c_layout import Filler, Layouts
from stubgen.codegen.types.code import Code, Reference, Shadowed, View, builtin, ctypes, joined
from stubgen.schema.c import model as c

# What ctypes itself looks up on a record or its class.
_RECORD_ATTRIBUTES = {"from_address", "from_buffer", "from_buffer_copy", "from_param", "in_dll"}
_CDECL = Reference("runtime", "cdecl")
# Where a type stands decides how a pointer to characters is safest to treat.
_Place = Literal["memory", "function", "callback"]


class Assignment(NamedTuple):
    name: str
    value: Code
    doc: str = ""


class Class(NamedTuple):
    """A class statement or, with no base, the fields of a class that had to be named earlier."""

    name: str
    base: Code
    doc: str
    attributes: list[Assignment]  # come last, where they shadow no type that a field names
    settings: list[Assignment]
    fields: list[Assignment] | None = None


def view(name: str, header: c.Header) -> View:
    return View("c", {"statements": [*_Statements(header).all(name)]})


class _Statements:
    def __init__(self, header: c.Header) -> None:
        self._header = header
        self._layouts = Layouts(header.declarations)
        self._records = {r.name: r for r in header.declarations if isinstance(r, c.Record)}
        self._names = module_names(header)
        self._member_names: dict[str, dict[str, str]] = {}
        for record in reversed(self._records.values()):  # an owner names its unnamed members' too
            if record.name not in self._member_names:
                parts = [part for part, _ in self._flattened(record)]
                names = [member.name for part in parts for member in part.members if member.name]
                chosen = python_names(names, (*_RECORD_ATTRIBUTES, "_objects", "cdecl"))
                self._member_names.update((part.name, chosen) for part in parts)

    def all(self, block_name: str) -> Iterator[Assignment | Class | Shadowed]:
        declared: set[str] = set()
        for item in self._header.declarations:
            for name in (name for ctype in c.types_of(item) for name in c.names_in(ctype)):
                if name in self._records and name not in declared:
                    declared.add(name)
                    yield self._class(self._records[name])
            name = self._names[item.name]
            if isinstance(item, c.Constant):
                yield self._constant(item)
            elif isinstance(item, c.Real | c.Text | c.Address):
                yield Assignment(name, self._macro_value(item))
            elif not isinstance(item, c.Record):
                yield Assignment(name, self._type(item.type, "memory"), _docstring(item.doc))
                yield from map(self._constant, item.constants if isinstance(item, c.Enum) else ())
            elif item.name in declared:
                yield Class(name, "", "", [], [], self._fields(item))
            else:
                declared.add(item.name)
                yield self._class(item, self._fields(item))
        if functions := self._header.functions:
            names = python_names([function.name for function in functions], ["cdecl"])
            name = library_class(block_name, self._names.values())
            doc = _docstring("The header's functions, each bound on first access.")
            bound = [self._function(function, names[function.name]) for function in functions]
            variadic = [names[function.name] for function in functions if function.type.variadic]
            settings = [Assignment("_variadic_", literals.strings(variadic))]
            statement = Class(name, (_CDECL, ".CLibrary"), doc, bound, settings)
            yield Shadowed.by(names.values(), statement)

    def _constant(self, constant: c.Constant) -> Assignment:
        return Assignment(self._names[constant.name], str(constant.value), _docstring(constant.doc))

    def _macro_value(self, macro: c.Real | c.Text | c.Address) -> Code:
        if isinstance(macro, c.Real):
            number = float(macro.digits)
            if math.isfinite(number):
                return literals.value(number)
            return builtin("float"), f'("{number}")'
        if isinstance(macro, c.Text):
            spelt = literals.string(macro.text).encode("ascii", "backslashreplace").decode()
            return f"b{spelt}"
        pointer = self._type(macro.type, "function")
        if pointer == ctypes("c_void_p"):
            return pointer, f"({macro.value})"
        return ctypes("cast"), f"({macro.value}, ", pointer, ")"

    def _flattened(self, record: c.Record, offset: int = 0) -> Iterator[tuple[c.Record, int]]:
        """The record and, at any depth, its unnamed members, each with its offset."""
        yield record, offset
        for member in record.members:
            if not isinstance(member, c.BitField) and member.name is None:
                yield from self._flattened(self._records[str(member.type)], offset + member.offset)

    def _class(self, record: c.Record, fields: list[Assignment] | None = None) -> Shadowed:
        layout, names = self._layouts[record.name], self._member_names[record.name]
        attributes, settings = [], []
        if layout.pack:  # without `_layout_`, Python 3.14 warns of `_pack_`
            settings += [Assignment("_layout_", '"ms"'), Assignment("_pack_", str(layout.pack))]
        if unnamed := [f.name for f in self._fields(record) if re.match(r"_anon\d+_$", f.name)]:
            settings.append(Assignment("_anonymous_", literals.strings(unnamed)))
        notes, member_docs = [record.doc], []
        if layout.opaque:
            notes.append("Opaque: ctypes cannot reproduce this layout on this platform.")
        if layout.shape.alignment < record.alignment:
            settings.append(Assignment("_alignment_", str(record.alignment)))
        for part, offset in () if layout.opaque else self._flattened(record):
            for member in part.members:
                if member.name and member.doc:
                    member_docs.append(f"{names[member.name]}: {member.doc}")
                if isinstance(member, c.BitField):
                    signed = ", signed=True" if member.signed else ""
                    place = f"{8 * offset + member.bit_offset}, {member.width}{signed}"
                    attributes.append(Assignment(names[member.name], (_CDECL, f".Bits({place})")))
        base = _CDECL, ".Union" if record.union else ".Structure"
        doc = _docstring(*notes, "\n".join(member_docs))
        statement = Class(self._names[record.name], base, doc, attributes, settings, fields)
        return Shadowed.by((attribute.name for attribute in attributes), statement)

    def _fields(self, record: c.Record) -> list[Assignment]:
        fields = []
        for index, entry in enumerate(self._layouts[record.name].entries):
            if isinstance(entry, Filler):
                name = f"_pad{index}_"
            else:
                name = self._member_names[record.name].get(entry.name or "", f"_anon{index}_")
            fields.append(Assignment(name, self._type(entry.type, "memory")))
        return fields

    def _function(self, function: c.Function, name: str) -> Assignment:
        prototype = function.type
        params = [param or "_" for param in function.param_names or [""] * len(prototype.params)]
        call = f"{function.name}({', '.join(params + ['...'] * prototype.variadic)})"
        doc = _docstring(function.doc, call if function.param_names or prototype.variadic else "")
        if unpassable := self._unpassable(prototype):
            reason = f"takes or returns {unpassable} by value, which ctypes would pass wrongly"
            return Assignment(name, (_CDECL, f".Unsupported({literals.string(reason)})"), doc)
        types = [self._result(prototype.returns)]
        types += (self._parameter(param, "function") for param in prototype.params)
        symbol = function.symbol or function.name
        end = f"), symbol={literals.string(symbol)})" if symbol != name else "))"
        value = (_CDECL, ".Prototype(lambda: (", joined(types), "," * (len(types) == 1), end)
        return Assignment(name, value, doc)

    def _result(self, ctype: c.CType) -> Code:
        return self._handle(ctype) or self._type(ctype, "function")

    def _parameter(self, ctype: c.CType, place: _Place) -> Code:
        """The type, marked as const where that lets it take read-only memory."""
        if handle := self._handle(ctype):
            return handle
        code, pointer = self._type(ctype, place), self._layouts.resolve(ctype)
        if not isinstance(pointer, c.Pointer) or not pointer.const or code == ctypes("c_char_p"):
            return code
        target = self._layouts.resolve(pointer.target)
        if target != c.VOID and target not in c.SCALARS:
            return code
        hides_text = target == "char" and isinstance(ctype, str)  # its typedef is c_void_p
        return _CDECL, ".const(", code, ", text=True" * hides_text, ")"

    def _handle(self, ctype: c.CType) -> Code | None:
        pointer = self._layouts.resolve(ctype)
        if isinstance(pointer, c.Pointer) and pointer.incomplete:
            return _CDECL, f".handle({literals.string(pointer.incomplete)})"
        return None

    def _unpassable(self, prototype: c.Prototype) -> str | None:
        """The first type that libffi would not put in the registers that the compiler uses."""
        for part in (prototype.returns, *prototype.params):
            if self._layouts.resolve(part) != c.VOID and not self._layouts.shape(part).passable:
                return part.spelling if isinstance(part, c.Foreign) else str(part)
        return None

    def _type(self, ctype: c.CType, place: _Place) -> Code:
        if isinstance(ctype, c.Pointer):
            return self._pointer(ctype, place)
        if isinstance(ctype, c.Array):
            return self._type(ctype.element, "memory"), f" * {ctype.length}"
        if isinstance(ctype, c.Foreign):
            return ctypes("c_ubyte"), f" * {ctype.size}"
        if isinstance(ctype, c.Prototype):
            return self._callback(ctype)
        if ctype in c.SCALARS:
            return ctypes(c.SCALARS[ctype])
        return "None" if ctype == c.VOID else self._names[ctype]

    def _pointer(self, pointer: c.Pointer, place: _Place) -> Code:
        target = self._layouts.resolve(pointer.target)
        if isinstance(target, c.Prototype):  # a CFUNCTYPE is a pointer already
            return self._type(pointer.target, place)
        # Reading a c_char_p copies up to a NUL, which a buffer with a separate length lacks.
        if target == c.VOID or (target == "char" and place == "memory"):
            return ctypes("c_void_p")
        if target == "char" and pointer.const and place == "function":
            return ctypes("c_char_p")
        return ctypes("POINTER"), "(", self._type(pointer.target, place), ")"

    def _callback(self, prototype: c.Prototype) -> Code:
        if self._unpassable(prototype):
            return ctypes("c_void_p")
        returns = prototype.returns
        if isinstance(self._layouts.resolve(returns), c.Pointer):  # all that a callback may return
            returns = c.Pointer(c.VOID)
        types = [self._type(returns, "callback")]
        types += (self._parameter(param, "callback") for param in prototype.params)
        return _CDECL, ".CFUNCTYPE(", joined(types), ")"


def _docstring(*paragraphs: str) -> str:
    return literals.docstring("\n\n".join(filter(None, paragraphs)))
