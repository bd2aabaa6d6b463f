"""The registry's names for types that are not classes, grouped by what they become in Python."""

from stubgen.schema.forms.type_text import VALUE_TYPES
from stubgen.schema.model import EMPTY_MAP, Default, LiteralValue, TypeRef

PLAIN = {
    **{name: name for name in ("bool", "int", "float")},
    "ffi.BigInt": "int",
    **dict.fromkeys(("ffi.String", "ffi.SmallStr", "std::string", "const char*"), "str"),
    "std::string_view": "str",
    **dict.fromkeys(("ffi.Bytes", "ffi.SmallBytes", "TVMFFIByteArray*"), "bytes"),
}
ARRAYS = ("ffi.Array", "std::vector", "std::array")
TUPLES = ("Tuple", "std::tuple")
# The class in `stubgen.ffi` that each container comes back as.
SEQUENCES = {
    **dict.fromkeys((*ARRAYS, *TUPLES), "Array"),
    "ffi.List": "List",
}
MAPPINGS = {
    **dict.fromkeys(("ffi.Map", "std::map", "std::unordered_map"), "Map"),
    "ffi.Dict": "Dict",
}
OPTIONALS = ("Optional", "std::optional")
UNIONS = (*OPTIONALS, "Variant", "std::variant", "ObjectRValueRef", "Expected")
FUNCTIONS = ("ffi.Function", "std::function")
TENSORS = ("ffi.Tensor", "DLTensor*")
ANYTHING = ("Any", "ffi.OpaquePyObject")
KNOWN = {*VALUE_TYPES, *PLAIN, *SEQUENCES, *MAPPINGS, *FUNCTIONS, *TENSORS}
# The annotations that accept a literal of each type.
_ACCEPTING = {
    bool: ("bool", "int", "float"),
    int: ("int", "float"),
    float: ("float",),
    str: ("str",),
}


def admits(ref: TypeRef, value: LiteralValue) -> bool:
    """Whether a type checker takes the literal for a parameter of this type."""
    if ref.name in UNIONS:
        is_absent = value is None and ref.name in OPTIONALS
        return is_absent or any(admits(choice, value) for choice in ref.args)
    if ref.name in ("DataType", "Device"):
        return isinstance(value, str)
    if isinstance(value, tuple) and (ref.name in SEQUENCES or ref.name == "ffi.Shape"):
        items = (TypeRef("int"),) if ref.name == "ffi.Shape" else ref.args
        return not items or all(admits(TypeRef("Variant", items), item) for item in value)
    return ref.name in ANYTHING or PLAIN.get(ref.name) in _ACCEPTING.get(type(value), ())


def admits_default(ref: TypeRef, default: Default) -> bool:
    if default != EMPTY_MAP:
        return admits(ref, default.value)
    if ref.name in UNIONS:
        return any(admits_default(choice, default) for choice in ref.args)
    return ref.name in MAPPINGS or ref.name in ANYTHING


def item_types(ref: TypeRef) -> tuple[TypeRef, ...]:
    """The type's arguments, less the length of a ``std::array``."""
    return ref.args[:1] if ref.name == "std::array" else ref.args


def holds_enum(ref: TypeRef) -> bool:
    """Whether it can have an `enum`: it is an integer, or optionals and arrays around one."""
    if (ref.name in OPTIONALS or ref.name in ARRAYS) and ref.args:
        return holds_enum(ref.args[0])
    return ref.name == "int"


def is_container(ref: TypeRef) -> bool:
    return ref.name in SEQUENCES or ref.name in MAPPINGS or ref.name == "ffi.Shape"
