"""Python annotations for the registry's types: wide for what goes in, exact for what comes out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from stubgen.codegen.naming import names
from stubgen.codegen.naming.scope import Scope
from stubgen.schema.forms.type_text import VALUE_TYPES
from stubgen.schema.model import ANY, ROOT, ObjectType, TypeRef

_PLAIN = {
    **{name: name for name in ("bool", "int", "float")},
    "ffi.BigInt": "int",
    **dict.fromkeys(("ffi.String", "ffi.SmallStr", "std::string", "const char*"), "str"),
    "std::string_view": "str",
    **dict.fromkeys(("ffi.Bytes", "ffi.SmallBytes", "TVMFFIByteArray*"), "bytes"),
}
# The class in `stubgen.ffi` that each container comes back as.
_SEQUENCES = {
    **dict.fromkeys(("ffi.Array", "std::vector", "std::array", "Tuple", "std::tuple"), "Array"),
    "ffi.List": "List",
}
_MAPPINGS = {
    **dict.fromkeys(("ffi.Map", "std::map", "std::unordered_map"), "Map"),
    "ffi.Dict": "Dict",
}
_OPTIONALS = ("Optional", "std::optional")
_UNIONS = (*_OPTIONALS, "Variant", "std::variant", "ObjectRValueRef")
_FUNCTIONS = ("ffi.Function", "std::function")
_TENSORS = ("ffi.Tensor", "DLTensor*")
_ANYTHING = ("Any", "ffi.OpaquePyObject")
_KNOWN = {*VALUE_TYPES, *_PLAIN, *_SEQUENCES, *_MAPPINGS, *_FUNCTIONS, *_TENSORS}
_NEEDS_NO_QUOTES = {*_PLAIN.values(), "None"}


def result(scope: Scope, ref: TypeRef) -> str:
    return _union(scope, _choices(scope, ref, wide=False))


def parameter(scope: Scope, ref: TypeRef) -> str:
    return _union(scope, _choices(scope, ref, wide=True))


def quoted(scope: Scope, annotation: str) -> str:
    """In a file that evaluates annotations, the names in them may not exist yet."""
    if scope.module.quotes_annotations and annotation not in _NEEDS_NO_QUOTES:
        return f'"{annotation}"'
    return annotation


def admits(ref: TypeRef, value: bool | float | str | None) -> bool:
    """Whether a type checker takes the literal for a parameter of this type."""
    if ref.name in _UNIONS:
        is_absent = value is None and ref.name in _OPTIONALS
        return is_absent or any(admits(choice, value) for choice in ref.args)
    if ref.name in ("DataType", "Device"):
        return isinstance(value, str)
    wider = {
        bool: ("bool", "int", "float"),
        int: ("int", "float"),
        float: ("float",),
        str: ("str",),
    }
    return ref.name in _ANYTHING or _PLAIN.get(ref.name) in wider.get(type(value), ())


def unknown_names(ref: TypeRef, types: Mapping[str, ObjectType]) -> Iterator[str]:
    """The names in a type that become ``Any``."""
    if ref.name not in _KNOWN and ref.name not in types:
        yield ref.name
    else:
        for argument in ref.args:
            yield from unknown_names(argument, types)


def _choices(scope: Scope, ref: TypeRef, wide: bool) -> list[str]:
    """The members of the union that the type stands for; none for ``Any``."""
    name = ref.name
    if mapped := scope.mapped(name):
        return [mapped]
    if name in _PLAIN:
        return [scope.builtin(_PLAIN[name])]
    if name not in _KNOWN:
        return _object(scope, name, wide)
    if name in _UNIONS:
        choices = _all_of(scope, ref.args, wide)
        return [*choices, "None"] if choices and name in _OPTIONALS else choices
    if name in _SEQUENCES:
        container = scope.abc("Sequence") if wide else scope.ffi(_SEQUENCES[name])
        return [f"{container}[{_union(scope, _all_of(scope, ref.args, wide))}]"]
    if name in _MAPPINGS:
        container = scope.abc("Mapping") if wide else scope.ffi(_MAPPINGS[name])
        key, value = (*ref.args, ANY, ANY)[:2]
        # Keys are invariant, so a wider key type would refuse the dictionaries that people have.
        keys = result(scope, ANY if wide and key.name == ROOT else key)
        return [f"{container}[{keys}, {_union(scope, _choices(scope, value, wide))}]"]
    if name in _FUNCTIONS:
        return [_callable(scope, ref) if wide else scope.ffi("Function")]
    if name in _TENSORS:
        return [scope.ffi("TensorLike" if wide else "Tensor")]
    if name in ("DataType", "Device"):
        return [scope.ffi(name), scope.builtin("str")] if wide else [scope.ffi(name)]
    if name == "void*":
        return [scope.ctypes("c_void_p"), "None"] if wide else [scope.ctypes("c_void_p")]
    return ["None"] if name == "None" else []


def _all_of(scope: Scope, refs: Iterable[TypeRef], wide: bool) -> list[str]:
    refs, types = list(refs), scope.package.inventory.types
    # Decided first, so that nothing is imported for a choice that `Any` swallows.
    if any(_is_anything(scope, ref, types) for ref in refs):
        return []
    return [choice for ref in refs for choice in _choices(scope, ref, wide)]


def _is_anything(scope: Scope, ref: TypeRef, types: Mapping[str, ObjectType]) -> bool:
    if ref.name in scope.package.mapped_in:
        return False
    if ref.name in _UNIONS:
        return not ref.args or any(_is_anything(scope, arg, types) for arg in ref.args)
    return ref.name in _ANYTHING or not (ref.name in _KNOWN or ref.name in types)


def _object(scope: Scope, key: str, wide: bool) -> list[str]:
    package = scope.package
    if key not in package.inventory.types:
        return []
    if wide and key == ROOT:
        return [scope.ffi("ObjectLike")]
    if wide and key == "ffi.Shape":
        return [f"{scope.abc('Sequence')}[{scope.builtin('int')}]"]
    bound = key
    if key not in package.bindings:
        bound = package.nearest_class([key, *package.inventory.ancestors(key)])
    accepted = package.inventory.types[key].accepts if wide and scope.converts else ()
    if len(accepted) < 2:
        return [scope.class_of(bound), *_converted(scope, accepted)]
    outer = scope.inside(())
    union = _union(outer, [outer.class_of(bound), *_converted(outer, accepted)])
    name = package.inventory.types[key].rename or names.identifier(names.last_part(key))
    return [scope.alias(f"{names.capitalised(name)}Like", union)]


def _converted(scope: Scope, accepted: Iterable[TypeRef]) -> list[str]:
    scope = scope._replace(converts=False)  # C++ converts in one step
    return [choice for ref in accepted for choice in _choices(scope, ref, wide=True)]


def _callable(scope: Scope, ref: TypeRef) -> str:
    if not ref.args:
        return f"{scope.abc('Callable')}[..., {scope.typing('Any')}]"
    returns, *params = ref.args
    returned = scope.builtin("object") if returns.name == "None" else parameter(scope, returns)
    return f"{scope.abc('Callable')}[[{', '.join(result(scope, p) for p in params)}], {returned}]"


def _union(scope: Scope, choices: list[str]) -> str:
    if len(choices) == 1:
        return choices[0]
    unique = dict.fromkeys(choices)
    for narrow, broad in (("bool", "int"), ("bool", "float"), ("int", "float")):
        if broad in unique:  # which type checkers take to include the other
            unique.pop(narrow, None)
    return " | ".join(sorted(unique, key=lambda choice: choice == "None")) or scope.typing("Any")
