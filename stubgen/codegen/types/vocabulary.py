"""The registry's names for types that are not classes, grouped by what they become in Python."""

from stubgen.schema.forms.type_text import VALUE_TYPES

PLAIN = {
    **{name: name for name in ("bool", "int", "float")},
    "ffi.BigInt": "int",
    **dict.fromkeys(("ffi.String", "ffi.SmallStr", "std::string", "const char*"), "str"),
    "std::string_view": "str",
    **dict.fromkeys(("ffi.Bytes", "ffi.SmallBytes", "TVMFFIByteArray*"), "bytes"),
}
# The class in `stubgen.ffi` that each container comes back as.
SEQUENCES = {
    **dict.fromkeys(("ffi.Array", "std::vector", "std::array", "Tuple", "std::tuple"), "Array"),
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
