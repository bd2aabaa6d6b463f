"""Python annotations for the registry's types: wide for what goes in, exact for what comes out."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from stubgen.codegen import identifiers
from stubgen.codegen.inventory import builtin_class
from stubgen.codegen.names import Names
from stubgen.codegen.types.code import Code, Reference, builtin, ctypes, ffi, generic, typing
from stubgen.schema import vocabulary
from stubgen.schema.model import ANY, ROOT, Field, ObjectType, Param, TypeRef
from stubgen.schema.vocabulary import item_types


class TensorHints(NamedTuple):
    """How an annotation spells tensors."""

    given: Code  # one that Python passes
    received: tuple[Code, ...]  # the choices for one that Python gets; none for ``Any``


FFI_TENSORS = TensorHints(ffi("TensorLike"), (ffi("Tensor"),))
_FRAMEWORK_TENSORS: dict[str, tuple[Code, ...]] = {
    "torch": (Reference("foreign", "Tensor", "torch"),),
    "jax": (Reference("foreign", "Array", "jax"),),
    "numpy": (generic(Reference("foreign", "ndarray", "numpy"), typing("Any"), typing("Any")),),
}
_INTEGER = ffi("IntLike")


class TypeHints:
    """Annotations for one package. They are the same in all its files, so each is made once."""

    def __init__(self, names: Names, tensor_kind: str = "caller") -> None:
        self.names = names
        self.inventory = names.inventory
        self.tensor_kind = tensor_kind  # the package's setting `tensors`
        self.follows_caller = tensor_kind == "caller"
        self._fixed_tensors = _FRAMEWORK_TENSORS.get(tensor_kind, ())
        self._hint = functools.cache(lambda *question: _union(self._choices(*question)))

    def result(self, ref: TypeRef, tensors: TensorHints = FFI_TENSORS) -> Code:
        return self._hint(ref, False, False, tensors)

    def received(self, tensors: TensorHints) -> Code:
        """A tensor of the caller's kind."""
        return _union([*tensors.received])

    def parameter(self, ref: TypeRef, tensors: TensorHints = FFI_TENSORS) -> Code:
        return self._hint(ref, True, True, tensors)

    def taken_by(self, slot: Param | Field, tensors: TensorHints = FFI_TENSORS) -> Code:
        """What a parameter or a field takes, as an overlay has qualified it."""
        ref = self._with_enum(slot)
        if slot.nullable is not False:
            return self.parameter(ref, tensors)
        return _union([one for one in self._choices(ref, True, True, tensors) if one != "None"])

    def read_from(self, field: Field) -> Code:
        return self.result(self._with_enum(field))

    def assigned(self, field: Field) -> Code:
        """What a field takes. A field of numbers is declared as plainly as it would be by hand."""
        is_plain = _is_plain(self._with_enum(field)) and field.nullable is not False
        return self.read_from(field) if is_plain else self.taken_by(field)

    def enum_of(self, slot: Param | Field) -> str | None:
        """The key of its enum, if that has a class in this package."""
        return slot.enum if slot.enum in self.names.bindings else None

    def _with_enum(self, slot: Param | Field) -> TypeRef:
        if (key := self.enum_of(slot)) is None:
            return slot.type
        return TypeRef("Optional", (TypeRef(key),)) if slot.type.args else TypeRef(key)

    def class_of(self, key: str) -> Code:
        """The class of a key that has one, in the package or in the run time."""
        return Reference("class", key) if key in self.names.bindings else ffi(builtin_class(key))

    def _choices(
        self, ref: TypeRef, wide: bool, converts: bool, tensors: TensorHints
    ) -> list[Code]:
        """The members of the union that the type stands for; none for ``Any``.

        With ``converts``, they include what C++ converts to an object type implicitly.
        """

        def any_of(refs: Iterable[TypeRef], tensors: TensorHints = tensors) -> list[Code]:
            each = [self._choices(ref, wide, converts, tensors) for ref in refs]
            return [choice for choices in each for choice in choices] if all(each) else []

        name = ref.name
        if name in self.names.mapped_in:
            return [Reference("mapped", name)]
        if name in vocabulary.PLAIN:
            plain = vocabulary.PLAIN[name]
            return [_INTEGER if wide and plain == "int" else builtin(plain)]
        if name not in vocabulary.KNOWN:
            return self._object(name, wide, converts) if name in self.inventory.types else []
        if name in vocabulary.UNIONS:
            choices = any_of(ref.args)
            return [*choices, "None"] if choices and name in vocabulary.OPTIONALS else choices
        if name in vocabulary.SEQUENCES:
            container = _abc("Sequence") if wide else ffi(vocabulary.SEQUENCES[name])
            return [generic(container, _union(any_of(item_types(ref))))]
        if name in vocabulary.MAPPINGS:
            container = _abc("Mapping") if wide else ffi(vocabulary.MAPPINGS[name])
            key, value = (*ref.args, ANY, ANY)[:2]
            # Keys are invariant, so a wider type would refuse the dictionaries that people have.
            keys = (
                self.result(ANY if key.name == ROOT else key) if wide else self.result(key, tensors)
            )
            return [generic(container, keys, _union(any_of([value])))]
        if name in vocabulary.FUNCTIONS and wide and ref.args:
            returns, *params = ref.args
            passed = generic("", *(self.result(param, tensors) for param in params))
            returned = _union(any_of([returns], FFI_TENSORS))
            returned = builtin("object") if returns.name == "None" else returned
            return [generic(_abc("Callable"), passed, returned)]
        if name in vocabulary.FUNCTIONS:
            return [generic(_abc("Callable"), "...", typing("Any")) if wide else ffi("Function")]
        if name in vocabulary.TENSORS:
            return [tensors.given] if wide else [*(self._fixed_tensors or tensors.received)]
        if name in ("DataType", "Device"):
            return [ffi(f"{name}Like" if wide else name)]
        if name == "void*":
            return [ctypes("c_void_p"), "None"] if wide else [ctypes("c_void_p")]
        return ["None"] if name == "None" else []

    def _object(self, key: str, wide: bool, converts: bool) -> list[Code]:
        if wide and key == ROOT:
            return [ffi("ObjectLike")]
        if key == "ffi.Error":  # as a value it is the exception that its kind stands for
            return [builtin("BaseException" if wide else "Exception")]
        if wide and key == "ffi.Shape":
            return [generic(_abc("Sequence"), _INTEGER)]
        item = self.inventory.types[key]
        if item.is_integer_enum:
            return [self.class_of(key), *[_INTEGER] * wide]
        accepted = item.accepts if converts else ()
        choices = [self.class_of(self.names.nearest_class([key, *self.inventory.ancestors(key)]))]
        for ref in accepted:
            choices += self._choices(ref, wide, False, FFI_TENSORS)  # C++ converts in one step
        if len(accepted) < 2:
            return choices
        name = item.rename or identifiers.identifier(identifiers.last_part(key))
        return [Reference("alias", f"{identifiers.capitalised(name)}Like", _union(choices))]


def unknown_names(ref: TypeRef, types: Mapping[str, ObjectType]) -> Iterator[str]:
    """The names in a type that become ``Any``."""
    if ref.name not in vocabulary.KNOWN and ref.name not in types:
        yield ref.name
    else:
        for argument in item_types(ref):
            yield from unknown_names(argument, types)


def _is_plain(ref: TypeRef) -> bool:
    if ref.name in vocabulary.UNIONS:
        return all(map(_is_plain, ref.args))
    return ref.name in vocabulary.PLAIN


def _abc(name: str) -> Code:
    return Reference("import", name, "collections.abc")


def _union(choices: list[Code]) -> Code:
    for narrow, broad in (("bool", "int"), ("bool", "float"), ("int", "float")):
        if builtin(broad) in choices:  # which type checkers take to include the other
            choices = [choice for choice in choices if choice != builtin(narrow)]
    if _INTEGER in choices:
        choices = [choice for choice in choices if choice != builtin("bool")]
    if len(choices) < 2:
        return choices[0] if choices else typing("Any")
    return Reference("union", detail=tuple(sorted(choices, key=lambda choice: choice == "None")))
