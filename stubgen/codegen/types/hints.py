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
_INTEGER, _REAL = ffi("IntLike"), ffi("FloatLike")
_NUMBERS = {"int": _INTEGER, "float": _REAL}
_ARRAYS = {"int": ffi("IntsLike"), "float": ffi("FloatsLike")}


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
        ref = self._with_enum(slot.type, slot.enum)
        if slot.nullable is not False:
            return self.parameter(ref, tensors)
        return _union([one for one in self._choices(ref, True, True, tensors) if one != "None"])

    def argument(self, slot: Param | Field, tensors: TensorHints) -> Code:
        """Like `taken_by`, but a wrapper also takes a NumPy array for a sequence of numbers."""
        ref, is_optional = slot.type, False
        while ref.name in vocabulary.OPTIONALS and ref.args:
            ref, is_optional = ref.args[0], slot.nullable is not False
        item = ref.args[0].name if ref.name in vocabulary.ARRAYS and ref.args else ""
        item = "int" if ref.name == "ffi.Shape" else item
        if item not in _ARRAYS or slot.enum or {ref.name, item} & self.names.mapped_in.keys():
            return self.taken_by(slot, tensors)
        return _union([_ARRAYS[item], *["None"] * is_optional])

    def returned(self, ref: TypeRef, enum: str | None, tensors: TensorHints = FFI_TENSORS) -> Code:
        """Like `result`, for a value that is given Python's tuples and the entries of its enum."""
        if not self.tuples_in(ref, enum):
            return self.result(self._with_enum(ref, enum), tensors)
        items = [self.returned(item, enum, tensors) for item in item_types(ref)]
        if ref.name in vocabulary.OPTIONALS:
            return _union([*items, "None"])
        return generic(builtin("tuple"), *items, *["..."] * (ref.name in vocabulary.ARRAYS))

    def tuples_in(self, ref: TypeRef, enum: str | None) -> list[str]:
        """The steps to each part of a value that becomes a tuple, as `checks` spells them.

        An array becomes one too if its items change. Other containers stay as they are.
        """
        if not ref.args or ref.name in self.names.mapped_in:
            return []
        if ref.name in vocabulary.OPTIONALS:
            return self.tuples_in(ref.args[0], enum)
        if ref.name in vocabulary.TUPLES:
            inner = [self.tuples_in(item, None) for item in ref.args]
            return ["", *(f"[{at}]{steps}" for at, each in enumerate(inner) for steps in each)]
        if ref.name not in vocabulary.ARRAYS:
            return []
        below = [f"[]{steps}" for steps in self.tuples_in(ref.args[0], enum)]
        return ["", *below] if below or self.bound_enum(enum) else []

    def read_from(self, field: Field) -> Code:
        return self.returned(field.type, field.enum)

    def assigned(self, field: Field) -> Code:
        """What a field takes. A field of numbers is declared as plainly as it would be by hand."""
        is_plain = (
            _is_plain(self._with_enum(field.type, field.enum)) and field.nullable is not False
        )
        return self.read_from(field) if is_plain else self.taken_by(field)

    def bound_enum(self, key: str | None) -> str | None:
        """The key, if that enum has a class in this package."""
        return key if key in self.names.bindings else None

    def _with_enum(self, ref: TypeRef, enum: str | None) -> TypeRef:
        if (key := self.bound_enum(enum)) is None:
            return ref
        if ref.name == "int":
            return TypeRef(key)
        return ref._replace(args=tuple(self._with_enum(item, key) for item in ref.args))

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
            return [_NUMBERS[plain] if wide and plain in _NUMBERS else builtin(plain)]
        if name not in vocabulary.KNOWN:
            return self._object(name, wide, converts) if name in self.inventory.types else []
        if name in vocabulary.UNIONS:
            choices = any_of(ref.args)
            return [*choices, "None"] if choices and name in vocabulary.OPTIONALS else choices
        if name in vocabulary.TUPLES and wide and ref.args:
            return [generic(builtin("tuple"), *(_union(any_of([item])) for item in ref.args))]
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
            return [self._enum_like(item) if wide else self.class_of(key)]
        accepted = item.accepts if converts else ()
        choices = [self.class_of(self.names.nearest_class([key, *self.inventory.ancestors(key)]))]
        for ref in accepted:
            choices += self._choices(ref, wide, False, FFI_TENSORS)  # C++ converts in one step
        if len(accepted) < 2:
            return choices
        name = item.rename or identifiers.identifier(identifiers.last_part(key))
        return [Reference("alias", f"{identifiers.capitalised(name)}Like", _union(choices))]

    def _enum_like(self, enum: ObjectType) -> Code:
        names = [identifiers.identifier(entry.name) for entry in enum.entries]
        # An alias stands in double quotes.
        spellings = [f"'{name}'" for name in dict.fromkeys([*map(str.lower, names), *names])]
        named = [generic(typing("Literal"), *spellings)] if names else []
        alias = f"{identifiers.capitalised(self.names.bindings[enum.key].name)}Like"
        return Reference("alias", alias, _union([self.class_of(enum.key), *named, _INTEGER]))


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
    if _INTEGER in choices or _REAL in choices:
        included = [builtin("bool"), *[_INTEGER] * (_REAL in choices)]
        choices = [choice for choice in choices if choice not in included]
    if len(choices) < 2:
        return choices[0] if choices else typing("Any")
    return Reference("union", detail=tuple(sorted(choices, key=lambda choice: choice == "None")))
