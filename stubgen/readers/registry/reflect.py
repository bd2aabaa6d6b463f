"""Turns this process's registry into a schema. Only the registry reader's child imports it."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Iterable, Mapping

from stubgen.ffi.engine.current import BARE, call_core
from stubgen.ffi.native import abi
from stubgen.ffi.native.core import address_of
from stubgen.ffi.native.platform import LibraryFile
from stubgen.ffi.native.raw_calls import global_names, type_keys
from stubgen.ffi.objects import reflection
from stubgen.ffi.objects.reflection import FieldInfo, MethodInfo, TypeInfo
from stubgen.readers.registry.hidden import with_incomplete_constructors
from stubgen.readers.registry.load_order import Registration
from stubgen.readers.registry.metadata import other_keys, signature_in, type_in, type_of
from stubgen.schema.layout import HEADER_SIZE
from stubgen.schema.model import (
    Constructor,
    Default,
    EnumEntry,
    Field,
    Function,
    Library,
    Method,
    ObjectType,
    Overload,
    Schema,
    Signature,
    TypeRef,
)

Providers = Mapping[Registration, str | None]  # None is libtvm_ffi

_INIT = "__ffi_init__"


class _TypeKeys:
    def __contains__(self, key: object) -> bool:
        return reflection.find_type(str(key)) is not None


_KEYS = _TypeKeys()


def registrations() -> frozenset[Registration]:
    """All that is registered now.

    Any library that uses a type registers its key, but only its provider registers its layout.
    """
    found: set[Registration] = {("function", name) for name in global_names()}
    for info in _object_types():
        found.add(("type", info.key))
        if info.size or info.fields:
            found.add(("layout", info.key))
        found.update(("entry", info.key, name) for name, _ in info.enum_entries())
    return frozenset(found)


def foundations(added: frozenset[Registration]) -> frozenset[Registration]:
    """The layouts that these types inherit."""
    infos = (info for info in _object_types() if ("layout", info.key) in added)
    return frozenset(("layout", ancestor.key) for info in infos for ancestor in info.ancestors)


def schema(providers: Providers, libraries: dict[str, Library], paths: list[str]) -> Schema:
    """The schema of what has a provider. `paths` are the libraries' files, in load order."""
    infos = (info for info in _object_types() if ("type", info.key) in providers)
    types = {info.key: _type(info, providers) for info in infos}
    functions = {
        name: _global(name, library)
        for (kind, name, *_), library in providers.items()
        if kind == "function"
    }
    return with_incomplete_constructors(Schema(libraries, types, functions), paths)


def exports(library: ctypes.CDLL, file: LibraryFile, name: str) -> tuple[Function, ...]:
    """The functions that a library exports as symbols, with the metadata and docs it carries."""
    symbols = file.defined_symbols()  # `dlsym` alone would find those of its dependencies too

    def text(symbol: str) -> str:
        return reflection.exported_text(address_of(library[symbol])) if symbol in symbols else ""

    return tuple(
        Function(
            export,
            signature_in(text(f"__tvm_ffi__metadata_{export}"), _KEYS),
            _doc(text(f"__tvm_ffi__doc_{export}")),
            name,
        )
        for export in file.exported_functions()
    )


def _object_types() -> Iterable[TypeInfo]:
    infos = filter(None, map(reflection.find_type, type_keys()))
    return (info for info in infos if info.tag >= abi.kTVMFFIStaticObjectBegin)


def _doc(text: str) -> str:
    return text.encode(errors="surrogateescape").decode(errors="replace")


def _global(name: str, library: str | None) -> Function:
    text = reflection.global_metadata(name)
    return Function(name, signature_in(text, _KEYS), library=library, metadata=other_keys(text))


def _type(info: TypeInfo, providers: Providers) -> ObjectType:
    library = providers.get(("layout", info.key), providers["type", info.key])
    entries = []
    for name, value in info.enum_entries():
        adder = providers["entry", info.key, name]
        entries.append(EnumEntry(name, value, library=None if adder == library else adder))
    methods = _methods(info)
    constructor = _constructor(info, next((m for m in methods if m.name == _INIT), None))
    return ObjectType(
        info.key,
        parent=info.ancestors[-1].key if info.ancestors else None,
        size=info.size,
        final=bool(info.attribute("__ffi_type_final__")),
        doc=_doc(info.doc),
        fields=_fields(info),
        methods=tuple(method for method in methods if method.name != _INIT),
        constructor=constructor,
        entries=tuple(entries),
        library=library,
        accepts=_accepts(info),
    )


def _methods(info: TypeInfo) -> list[Method]:
    """Sorted by name. Of two with one name, the first is the kind that was registered last."""
    groups: dict[tuple[str, bool], list[MethodInfo]] = {}
    for method in reversed(info.methods):
        groups.setdefault((method.name, method.static), []).insert(0, method)
    return sorted(map(_method, groups.values()), key=lambda method: method.name)


def _method(group: list[MethodInfo]) -> Method:
    last = group[-1]
    metadata = tuple(sorted({key for each in group for key in other_keys(each.metadata)}))
    method = Method(last.name, static=last.static, metadata=metadata)
    overloads = []
    for each in group:
        signature = signature_in(each.metadata, _KEYS, has_receiver=not each.static)
        if signature is None:
            return method._replace(doc=_doc(last.doc))
        overloads.append(Overload(signature, _doc(each.doc)))
    if len(overloads) > 1:
        return method._replace(overloads=tuple(overloads))
    return method._replace(signature=overloads[0].signature, doc=overloads[0].doc)


def _accepts(info: TypeInfo) -> tuple[TypeRef, ...]:
    """The other types that the library says it converts to this one."""
    stated = info.attribute("__ffi_convert_type_schema__")
    if stated is None:
        return ()
    try:
        text = (
            stated
            if isinstance(stated, str)
            else call_core("ffi.json.Stringify", BARE, stated, None)
        )
    except (RuntimeError, TypeError, ValueError):
        return ()  # it is neither JSON text nor a map that stands for some
    whole = type_of(text, _KEYS)
    choices = whole.args if whole.name in ("Variant", "std::variant") else (whole,)
    return tuple(choice for choice in choices if choice.name != info.key)


def _constructor(info: TypeInfo, init: Method | None) -> Constructor | None:
    if init is not None:
        making = functools.partial(Signature._replace, returns=TypeRef(info.key))
        overloads = tuple(Overload(making(signature), doc) for signature, doc in init.overloads)
        return Constructor(
            "explicit", init.signature and making(init.signature), init.doc, overloads
        )
    if info.attribute(_INIT) is None:
        return None
    # The automatic one fills in an empty object, so it needs a way to make one.
    return Constructor("explicit" if info.attribute("__ffi_new__") is None else "automatic")


def _fields(info: TypeInfo) -> tuple[Field, ...]:
    earlier = [field for ancestor in info.ancestors for field in ancestor.fields]
    fields = {}
    for live in info.fields:
        field = _field(live)
        end = live.offset + live.size
        if live.offset < HEADER_SIZE or live.size < 1 or end > (info.size or end):
            # Such as a member of another base class, before the header: only its getter finds it.
            field = field._replace(offset=None, size=None, alignment=None)
        elif any(
            other.offset < end and live.offset < other.offset + other.size for other in earlier
        ):
            field = field._replace(overlaps=True)
        fields[field.name] = field
        earlier.append(live)
    return tuple(fields.values())


def _is_signed(live: FieldInfo) -> bool | None:
    if live.integer_range is None:
        return None
    is_signed = live.integer_range.start < 0
    # At 64 bits only uint64_t shows its sign: other unsigned types cross the ABI as an int64.
    return None if is_signed and live.size >= 8 else is_signed


def _field(live: FieldInfo) -> Field:
    field_type = type_in(live.metadata, _KEYS)
    return Field(
        live.name,
        field_type,
        live.offset,
        live.size,
        live.alignment or None,
        signed=_is_signed(live) if field_type.name == "int" else None,
        writable=live.has(abi.kTVMFFIFieldFlagBitMaskWritable),
        init=not live.has(abi.kTVMFFIFieldFlagBitMaskInitOff),
        kw_only=live.has(abi.kTVMFFIFieldFlagBitMaskKwOnly),
        default=_default(live),
        doc=_doc(live.doc),
        metadata=other_keys(live.metadata),
    )


def _default(live: FieldInfo) -> Default | None:
    if not live.has(abi.kTVMFFIFieldFlagBitMaskHasDefault):
        return None
    value = live.default()  # a factory is a function object
    if value is None or type(value) in (bool, int, float):
        return Default(value)
    if type(value) is str and value == _doc(value):
        return Default(value)
    return Default(literal=False)
