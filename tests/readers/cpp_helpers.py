"""For tests of the C++ reader that need no built library."""

from stubgen.readers.cpp import annotating
from stubgen.readers.cpp.findings import read_sources
from stubgen.schema.forms.type_text import format_type
from stubgen.schema.model import ANY, Function, Library, Param, Schema, Signature

# As much of the reflection builder as the reader looks at: the real one takes a second to parse.
BUILDER = """
namespace reflection {
struct GlobalDef { template <class F, class... E> GlobalDef& def(const char*, F, E...); };
}
"""
EXPORT = "TVM_FFI_DLL_EXPORT_TYPED_FUNC"


def annotate(schema, sources, *options):
    return annotating.annotate(schema, read_sources(sources, *options))


def names(item):
    return [param.name for param in item.signature.params]


def with_function(arity):
    return Schema({}, {}, {"f": Function("f", Signature((Param(ANY),) * arity, ANY))})


def exported(found, name="f"):
    """What a library without metadata gets, as `(a: int32 = 1) -> None`."""
    schema = Schema({"a": Library("a", "a", exports=(Function(name),))}, {}, {})
    signature = annotating.annotate(schema, found).libraries["a"].exports[0].signature
    return signature and written(signature)


def written(signature):
    params = (
        f"{param.name or '_'}: {param.width or format_type(param.type)}"
        + (f" = {param.default.value!r}" if param.default else "")
        for param in signature.params
    )
    return f"({', '.join(params)}) -> {format_type(signature.returns)}"
