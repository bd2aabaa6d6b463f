"""What sources give besides names: the types of exports, integer widths and defaults."""

import pytest

from stubgen.readers.cpp.findings import read_sources
from stubgen.readers.registry.reader import read_registry
from stubgen.schema.model import Function, Library, Param, Schema, Signature, TypeRef
from tests.readers.cpp_helpers import EXPORT, annotate, exported, written
from tests.support import FIXTURES, compile_library

TYPED = FIXTURES / "cpp_source" / "typed.cc"


def read(folder, text):
    (folder / "a.cc").write_text(f"{text}\n{EXPORT}(f, F);", "utf-8")
    return read_sources([folder / "a.cc"])


def test_types_are_spelled_as_the_librarys_metadata_spells_them():
    built = compile_library(TYPED, "-DTVM_FFI_DLL_EXPORT_INCLUDE_METADATA=1")
    with_metadata = read_registry([str(built)])
    library = with_metadata.libraries["typed"]
    assert len(library.exports) == 13
    assert all(export.signature for export in library.exports)
    bare = library._replace(exports=tuple(f._replace(signature=None) for f in library.exports))
    without = with_metadata._replace(libraries={"typed": bare})
    ours, theirs = (annotate(each, [TYPED]).libraries["typed"] for each in (without, with_metadata))
    assert [written(f.signature) for f in ours.exports] == [
        written(f.signature) for f in theirs.exports
    ]


def test_defaults_of_tvm_ffis_types():
    assert exported(read_sources([TYPED]), "defaults") == (
        "(count: int32 = -3, eps: float = 1e-05, flag: bool = True, text: ffi.String = 'hi', "
        "more: std::string = 'é', none: int32 = None, some: Optional[float] = 2.0, "
        "empty: Optional[ffi.Tensor] = None, nothing: Any = None) -> ffi.String"
    )


@pytest.mark.parametrize(
    ("ctype", "expected"),
    [
        *((f"{sign}int{bits}_t", f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 64)),
        ("unsigned short", "uint16"),
        ("const unsigned&", "uint32"),
        ("long long", "int64"),
        ("std::int64_t", "int64"),
        ("Index", "int64"),
        ("const Index&", "int64"),
        ("Mode", "int16"),
        ("size_t", "uint64"),
        ("ptrdiff_t", "int64"),
        # These differ between platforms, and a schema serves them all.
        ("long", "int"),
        ("unsigned long", "int"),
        ("char", "int"),
        ("wchar_t", "int"),
        ("int_fast8_t", "int"),
        ("Native", "int"),
        ("bool", "bool"),
    ],
)
def test_widths(tmp_path, ctype, expected):
    text = "namespace std { using ::int64_t; } typedef std::int64_t Wide; using Index = Wide;\n"
    text += "#ifdef _WIN32\nusing Native = short;\n#else\nusing Native = int;\n#endif\n"
    text += f"enum Mode : short {{}}; void F({ctype} a);"
    assert exported(read(tmp_path, text)) == f"(a: {expected}) -> None"


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ("int a = 0x10, double b = 1, bool c = 1", "a: int32 = 16, b: float = 1.0, c: bool = True"),
        ("uint32_t a = -1, int b = 2.5", "a: uint32 = 4294967295, b: int32 = 2"),
        ("size_t a = -1", "a: uint64 = 18446744073709551615"),
        ("double a = 0.5f, float b = -(0.1)", "a: float = 0.5, b: float = -0.1"),
        ("double a = 0.1f, float b = 0.1", "a: float = 0.10000000149011612, b: float = 0.1"),
        ('const char* a = "x" "\\n"', "a: const char* = 'x\\n'"),
        ("std::optional<uint8_t> a = -1", "a: uint8 = 255"),
        ("long a = -2", "a: int = -2"),
        ("unsigned long a = -1", "a: int"),
        ("const char* a = nullptr", "a: const char*"),
        ("int a = 1, int b = next(), int c = 3", "a: int32, b: int32, c: int32 = 3"),
        ("int a = 1, int = 2", "a: int32, _: int32"),
        ("Doubled a = 1", "a: Any"),
        ("decltype(1) a", "a: int32"),
    ],
)
def test_defaults(tmp_path, params, expected):
    text = "namespace std { template <class T> struct optional { optional(int); }; }"
    text += f"int next(); struct Doubled {{ Doubled(int); }}; void F({params});"
    assert exported(read(tmp_path, text)) == f"({expected}) -> None"


def test_a_default_comes_from_any_declaration(tmp_path):
    found = read(tmp_path, "void F(int = 2); void F(int a) {}")
    assert exported(found) == "(a: int32 = 2) -> None"


def test_a_type_with_a_schema_of_its_own_is_left_out(tmp_path):
    text = "enum Mode {}; template <class T> struct TypeTraits;"
    text += "template <> struct TypeTraits<Mode> { static const char* TypeSchema(); };"
    assert exported(read(tmp_path, f"{text} void F(Mode a);")) == "(a: Any) -> None"


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ("int a = 1, int b = 2", "(a: ffi.String, b: int32 = 2) -> None"),
        ("const char* a MORE", "(a: ffi.String, _: int) -> None"),
    ],
)
def test_the_librarys_own_types_win(tmp_path, params, expected):
    read(tmp_path, f"void F({params});")
    stated = Signature((Param(TypeRef("ffi.String")), Param(TypeRef("int"))), TypeRef("None"))
    schema = Schema({"a": Library("a", "a", exports=(Function("f", stated),))}, {}, {})
    (export,) = annotate(schema, [tmp_path / "a.cc"]).libraries["a"].exports
    assert written(export.signature) == expected
