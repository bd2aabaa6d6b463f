"""Defaults, enums and deprecations in a source: each is read rightly, or reported as left out."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen.problems import StubgenError
from stubgen.readers.cpp import annotating
from stubgen.readers.cpp.enumerations import entry_name
from stubgen.readers.cpp.findings import read_sources
from stubgen.schema.model import Function, Library, Schema
from tests.readers.cpp_helpers import EXPORT, written

GONE = '#include "gone.h"\n'
CONTAINERS = """namespace std {
template <class T> struct vector { vector(); vector(int); };
template <class K, class V> struct map {};
}
"""


@pytest.fixture
def read(tmp_path):
    """Gives the signature of the export `f`, the enums, and what is reported as left out."""

    def read(text, function="F", encoding="utf-8"):
        (tmp_path / "a.cc").write_text(f"{text}\n{EXPORT}(f, {function});", encoding)
        schema, dropped = Schema({"a": Library("a", "a", exports=(Function("f"),))}, {}, {}), []
        schema = annotating.annotate(schema, read_sources([tmp_path / "a.cc"]), dropped)
        enums = {k: {e.name: e.value for e in v.entries} for k, v in schema.enums.items()}
        return schema.libraries["a"].exports[0].signature, enums, "\n".join(dropped)

    return read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("constexpr int Twice(int n) { return 2 * n; } void F(int a = Twice(4));", "int32 = 8"),
        ("struct S { static constexpr float k = 1.f / 4; }; void F(double a = S::k);", "= 0.25"),
        ("template <int N> constexpr int k = N << 1; void F(int a = k<3>);", "int32 = 6"),
        ("const double k = 1e-6; void F(float a = k);", "float = 1e-06"),
        ("#define K (1 > 2 ? 3 : 4)\nvoid F(short a = K);", "int16 = 4"),
        ('constexpr char k[] = "é"; void F(const char* a = k);', "= 'é'"),
        ("enum E : uint8_t { A = 200, B }; void F(E a = B);", "uint8 = 201"),
        ("void F(bool a = {});", "bool = False"),
        ('void F(double a = __builtin_nan(""));', "float = nan"),
        (CONTAINERS + "void F(std::vector<bool> a = {});", "= ()"),
    ],
)
def test_a_constant_is_evaluated(read, text, expected):
    signature, _, dropped = read(text)
    assert written(signature).endswith(f"{expected}) -> None") and not dropped


@pytest.mark.parametrize(
    ("text", "function", "cause"),
    [
        ("int k = 1; void F(int a = k);", "F", "a.cc:1: it is no constant"),
        ('const char* k = "x"; void F(const char* a = k);', "F", "no constant"),
        ('void F(const char* a = "xy" + 1);', "F", "no constant"),
        ('void F(const char* a = "\\xff");', "F", "not UTF-8"),
        (CONTAINERS + "void F(std::vector<int> a = std::vector<int>(3));", "F", "no constant"),
        (CONTAINERS + "void F(std::vector<int> a = 3);", "F", "no constant"),
        ("void F(unsigned long a = -1);", "F", "on every platform"),
        ("void F(int a = GONE);", "F", "undeclared identifier 'GONE'"),
        ("void F(int = 1);", "F", "has no name"),
        ("int g(); void F(int a = 1, int b = g());", "F", "`a`: Python allows no default before"),
        ("template <int N> void F(int a = N + 1);", "F<1>", "no constant"),
        ("template <class T> void F(double a = T(2.5));", "F<int>", "no constant"),
        ("#ifdef __linux__\nconst int k = 1;\n#endif\nvoid F(int a = k);", "F", "the platform"),
        (GONE + "enum {\n#if X\nA,\n#endif\nB }; void F(int a = B);", "F", "depends on X"),
        (
            GONE
            + "constexpr int k() {\n#if X\nreturn 1;\n#endif\nreturn 2; } void F(int a = k());",
            "F",
            "depends on X",
        ),
    ],
)
def test_any_other_default_is_reported(read, text, function, cause):
    signature, _, dropped = read(text, function)
    assert not any(param.default for param in signature.params)
    assert dropped.startswith("f: the default of") and cause in dropped


@pytest.mark.parametrize(
    ("text", "function"),
    [
        (
            "template <class T> void F(T a, bool b = true); template <class T> void F(T a, bool b) {}",
            "F<int>",
        ),
        (
            "template <class T> void F(T a, bool b = true); template <> void F(int a, bool b);",
            "F<int>",
        ),
        ("template <class T> struct S { static void F(T a, bool b = true); };", "S<int>::F"),
        ("template <class T, bool B> void F(T a, bool b = B);", "(F<int, true>)"),
    ],
)
def test_an_instance_has_its_templates_defaults(read, text, function):
    assert written(read(text, function)[0]) == "(a: int32, b: bool = True) -> None"


def test_text_that_is_not_utf8_is_refused(read):
    for text in ('\nvoid F(const char* a = "é");', '\n[[deprecated("é")]] void F();'):
        with pytest.raises(StubgenError, match="a.cc:2: .* is not UTF-8; save the file as UTF-8"):
            read(text, encoding="latin-1")


def test_enums_get_distinct_keys(read):
    text = """
        namespace conv { enum class Kind { kA = -1 }; }
        struct Pool { enum Kind : uint8_t { max_pool = 255, MaxPool = 0 }; };
        typedef enum { PLAIN } Old;
        enum class Id : int {};
        Old F(conv::Kind a, const Pool::Kind& b, Id c);
    """
    signature, enums, dropped = read(text)
    assert enums == {
        "a.ConvKind": {"A": -1},
        "a.PoolKind": {"MAX_POOL": 255, "MAX_POOL_": 0},
        "a.Old": {"PLAIN": 0},
    }
    assert [param.enum for param in signature.params] == ["a.ConvKind", "a.PoolKind", None]
    assert (signature.result_enum, dropped) == ("a.Old", "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GONE + "enum E { A,\n#if X\nB\n#endif\n}; void F(E a);", "depends on X"),
        ("enum E { A = GONE, B }; void F(E a);", "undeclared identifier"),
        (CONTAINERS + "enum E { A }; void F(std::map<int, E> a);", "other integers too"),
        (CONTAINERS + "enum E { A }; void F(std::map<bool, E> a);", "takes plain integers"),
    ],
)
def test_an_enum_that_is_left_out_is_reported(read, text, cause):
    _, enums, dropped = read(text)
    assert not enums and dropped.startswith("f: the enum of `a`") and cause in dropped


def test_the_names_of_entries():
    spelt = ["kFastGelu", "FastGelu", "fast_gelu", "kFP16", "kInt8Weight", "k16", "kernel", "_x"]
    names = [*["FAST_GELU"] * 3, "FP16", "INT8_WEIGHT", "K16", "KERNEL", "X"]
    assert list(map(entry_name, spelt)) == names


@given(st.from_regex(r"[k_A-Za-z][k_A-Za-z0-9]{0,5}", fullmatch=True))
def test_any_entry_gets_a_name_that_python_takes(spelling):
    name = entry_name(spelling)
    assert name.isidentifier() and name[0].isupper() and name == name.upper()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("void F();", None),
        ("[[deprecated]] void F(); void F() {}", ""),
        ('void F(); __attribute__((deprecated("a" "b"))) void F() {}', "ab"),
        ('[[deprecated("gone")]] auto F = [] {};', "gone"),
    ],
)
def test_deprecation(read, text, message):
    assert read(text)[0].deprecated == message


def test_a_deprecated_entry_is_reported(read):
    _, enums, dropped = read("enum E { A, B [[deprecated]] }; void F(E a);")
    assert enums == {"a.E": {"A": 0, "B": 1}} and dropped.startswith("a.E.B: [[deprecated]]")
