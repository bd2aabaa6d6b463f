"""Python annotations for the registry's types: wide for what goes in, exact for what comes out."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Mapping

from stubgen.codegen import identifiers
from stubgen.codegen.inventory import builtin_class
from stubgen.codegen.names import Names
from stubgen.codegen.types.code import Code, Reference, builtin, ctypes, ffi, generic, typing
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
# The annotations that accept a literal of each type.
_ACCEPTING = {
    bool: ("bool", "int", "float"),
    int: ("int", "float"),
    float: ("float",),
    str: ("str",),
}


class TypeHints:
    """Annotations for one package. They are the same in all its files, so each is made once."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.inventory = names.inventory
        self.result = functools.cache(lambda ref: _union(self._choices(ref, False, False)))
        self.parameter = functools.cache(lambda ref: _union(self._choices(ref, True, True)))

    def class_of(self, key: str) -> Code:
        """The class of a key that has one, in the package or in the run time."""
        return Reference("class", key) if key in self.names.bindings else ffi(builtin_class(key))

    def _choices(self, ref: TypeRef, wide: bool, converts: bool) -> list[Code]:
        """The members of the union that the type stands for; none for ``Any``.

        With ``converts``, they include what C++ converts to an object type implicitly.
        """

        def any_of(refs: Iterable[TypeRef]) -> list[Code]:
            each = [self._choices(ref, wide, converts) for ref in refs]
            return [choice for choices in each for choice in choices] if all(each) else []

        name = ref.name
        if name in self.names.mapped_in:
            return [Reference("mapped", name)]
        if name in _PLAIN:
            return [builtin(_PLAIN[name])]
        if name not in _KNOWN:
            return self._object(name, wide, converts) if name in self.inventory.types else []
        if name in _UNIONS:
            choices = any_of(ref.args)
            return [*choices, "None"] if choices and name in _OPTIONALS else choices
        if name in _SEQUENCES:
            container = _abc("Sequence") if wide else ffi(_SEQUENCES[name])
            return [generic(container, _union(any_of(ref.args)))]
        if name in _MAPPINGS:
            container = _abc("Mapping") if wide else ffi(_MAPPINGS[name])
            key, value = (*ref.args, ANY, ANY)[:2]
            # Keys are invariant, so a wider type would refuse the dictionaries that people have.
            keys = self.result(ANY if wide and key.name == ROOT else key)
            return [generic(container, keys, _union(any_of([value])))]
        if name in _FUNCTIONS and wide and ref.args:
            returns, *params = ref.args
            returned = builtin("object") if returns.name == "None" else _union(any_of([returns]))
            return [generic(_abc("Callable"), generic("", *map(self.result, params)), returned)]
        if name in _FUNCTIONS:
            return [generic(_abc("Callable"), "...", typing("Any")) if wide else ffi("Function")]
        if name in _TENSORS:
            return [ffi("TensorLike" if wide else "Tensor")]
        if name in ("DataType", "Device"):
            return [ffi(name), builtin("str")] if wide else [ffi(name)]
        if name == "void*":
            return [ctypes("c_void_p"), "None"] if wide else [ctypes("c_void_p")]
        return ["None"] if name == "None" else []

    def _object(self, key: str, wide: bool, converts: bool) -> list[Code]:
        if wide and key == ROOT:
            return [ffi("ObjectLike")]
        if wide and key == "ffi.Shape":
            return [generic(_abc("Sequence"), builtin("int"))]
        item = self.inventory.types[key]
        accepted = item.accepts if converts else ()
        choices = [self.class_of(self.names.nearest_class([key, *self.inventory.ancestors(key)]))]
        for ref in accepted:
            choices += self._choices(ref, wide, converts=False)  # C++ converts in one step
        if len(accepted) < 2:
            return choices
        name = item.rename or identifiers.identifier(identifiers.last_part(key))
        return [Reference("alias", f"{identifiers.capitalised(name)}Like", _union(choices))]


def admits(ref: TypeRef, value: bool | float | str | None) -> bool:
    """Whether a type checker takes the literal for a parameter of this type."""
    if ref.name in _UNIONS:
        is_absent = value is None and ref.name in _OPTIONALS
        return is_absent or any(admits(choice, value) for choice in ref.args)
    if ref.name in ("DataType", "Device"):
        return isinstance(value, str)
    return ref.name in _ANYTHING or _PLAIN.get(ref.name) in _ACCEPTING.get(type(value), ())


def unknown_names(ref: TypeRef, types: Mapping[str, ObjectType]) -> Iterator[str]:
    """The names in a type that become ``Any``."""
    if ref.name not in _KNOWN and ref.name not in types:
        yield ref.name
    else:
        for argument in ref.args:
            yield from unknown_names(argument, types)


def _abc(name: str) -> Code:
    return Reference("import", name, "collections.abc")


def _union(choices: list[Code]) -> Code:
    for narrow, broad in (("bool", "int"), ("bool", "float"), ("int", "float")):
        if builtin(broad) in choices:  # which type checkers take to include the other
            choices = [choice for choice in choices if choice != builtin(narrow)]
    if len(choices) < 2:
        return choices[0] if choices else typing("Any")
    return Reference("union", detail=tuple(sorted(choices, key=lambda choice: choice == "None")))
