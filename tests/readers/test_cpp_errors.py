"""C++ and CUDA sources that do not parse cleanly: an error costs only what it hides."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen.readers.coverage import Entry
from stubgen.readers.cpp.findings import read_sources
from stubgen.readers.cpp.repairs import repaired
from stubgen.readers.cpp.text import Text
from tests.readers.cpp_helpers import BUILDER, EXPORT, exported

GONE = '#include "gone.h"\n'
KERNEL = f"""
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <immintrin.h>
#include <omp.h>
template <int N> __global__ void __launch_bounds__(N) Kernel(const __grid_constant__ half* x) {{
  __shared__ float tile[N];
  tile[threadIdx.x] = __half2float(x[blockIdx.x]);
  __syncthreads();
}}
__device__ __forceinline__ __m256 Helper(__m256 a) {{ return _mm256_add_ps(a, a); }}
void Launch(void* data, int64_t size) {{ Kernel<32><<<size, dim3(32), 0>>>((half*)data); }}
{EXPORT}(f, Launch);
"""


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Reads a text as a source, with no CUDA toolkit in reach."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")
    for name in ("CUDA_HOME", "CUDA_PATH"):
        monkeypatch.delenv(name, raising=False)

    def read(text, *defines, name="a.cc"):
        (tmp_path / name).write_text(text)
        return read_sources([name], (), defines)

    return read


def names_of(found, name):
    params = found.description(Entry("function", name)).params
    return params and [param.name for param in params]


@pytest.mark.parametrize("name", ["a.cu", "a.cuh", "a.cc"])
def test_cuda_without_a_toolkit(read, name):
    assert exported(read(KERNEL, name=name)) == "(data: void*, size: int64) -> None"


VERSIONED = f"""
#include <cuda_runtime.h>
#if CUDART_VERSION >= 11000
void F(int current) {{}}
#else
void F(float old) {{}}
#endif
{EXPORT}(f, F);
"""


def test_the_toolkit_on_the_path_decides_conditions(tmp_path):
    if not shutil.which("nvcc"):
        pytest.skip("no CUDA compiler")
    (tmp_path / "a.cu").write_text(VERSIONED)
    (tmp_path / "b.cu").write_text(KERNEL)
    assert exported(read_sources([tmp_path / "a.cu"])) == "(current: int32) -> None"
    assert exported(read_sources([tmp_path / "b.cu"])) == "(data: void*, size: int64) -> None"


def test_without_a_toolkit_its_version_is_not_guessed(read):
    found = read(VERSIONED, name="a.cu")
    assert exported(found) is None
    assert "a.cu:6: it depends on CUDART_VERSION" in found.cause(Entry("export", "f"))
    found = read(VERSIONED, "CUDART_VERSION=12000", name="a.cu")
    assert exported(found) == "(current: int32) -> None"


@pytest.mark.parametrize(
    "flags",
    [
        "-DA=one -DB=two -Iinc -isystem sys -std=c++20 -include pre.h",
        "-DA=one,B=two -I=inc -isystem=sys -std c++20 --pre-include=pre.h",
        "--define-macro A=one --include-path=inc,sys -Xcompiler=-fPIC,-DB=two --std=c++20 -include pre.h",
        "--options-file more.rsp -Xcompiler -DB=two",
    ],
)
def test_nvccs_flags_in_a_compilation_database(read, tmp_path, flags):
    for folder, text in {
        "inc": "using I = short;",
        "sys": "consteval int n() { return 1; }",
    }.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / f"{folder}.h").write_text(text)
    (tmp_path / "pre.h").write_text("using P = bool;")
    (tmp_path / "more.rsp").write_text("-DA=one -Iinc -isystem=sys -std=c++20 -include pre.h")
    text = f"#include <inc.h>\n#include <sys.h>\nvoid F(I A, P B);{EXPORT}(f, F);"
    (tmp_path / "a.cu").write_text(text)
    command = f"/none/nvcc -forward-unknown-to-host-compiler {flags} --expt-relaxed-constexpr"
    command += " -gencode arch=compute_90,code=sm_90 -Xptxas=-v -ccbin g++ -x cu -c a.cu -o a.o"
    entry = {"directory": str(tmp_path), "file": "a.cu", "command": command}
    found = read(json.dumps([entry]), name="compile_commands.json")
    assert exported(found) == "(one: int16, two: bool) -> None"
    assert not found.has_errors


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # Errors that hide nothing.
        ("void G() { nonsense here; } void F(int a) { more(); }", "(a: int32) -> None"),
        ("Gone global; struct S { Gone g; }; bool F(double a);", "(a: float) -> bool"),
        # clang makes `int` of every unknown type.
        ("void F(Gone a, short b);", "(a: Any, b: int16) -> None"),
        ("void F(const gone::Type& a, Gone<int> b) {}", "(a: Any, b: Any) -> None"),
        ("void F(Gone a); void F(Gone a) {}", "(a: Any) -> None"),
        ("Gone F(float a);", "(a: float) -> Any"),
        ("auto F(float a) -> Gone;", "(a: float) -> Any"),
        ("auto F(float a) { return gone(a); }", "(a: float) -> Any"),
        ("auto F = [](float a) { return gone(a); };", "(a: float) -> Any"),
        ("API void F(float a);", "(a: float) -> Any"),
        ("typedef Gone T; T F(T a);", "(a: Any) -> Any"),
        ("typedef Gone T; using U = T; void F(U a);", "(a: Any) -> None"),
        ("struct S { typedef Gone T; }; void F(S::T a);", "(a: Any) -> None"),
        ("Gone value; void F(decltype(value) a);", "(a: Any) -> None"),
        ("using T = int; namespace { using T = Gone; void F(T a); }", "(a: Any) -> None"),
        (
            "template <class X> struct S { using T = X; }; typedef Gone G; void F(S<G>::T a);",
            "(a: Any) -> None",
        ),
        ("namespace other { void F(Gone other); } void F(Gone a);", "(_: Any) -> None"),
        ("void F(int a = GONE, int b = 1);", "(a: Any, b: int32 = 1) -> Any"),
        # A macro that is not defined may stand for any number of parameters.
        ("void F(int a MORE);", None),
        ("void F(int a, MORE);", None),
        ("void F(MORE int a);", None),
        ("struct S {}; void F(int a, MORE S b);", None),
        ("namespace other { void F(Gone other); }", None),
        # The missing header may decide a condition.
        (
            "#ifdef WIDE\nusing T = int;\n#else\nusing T = short;\n#endif\nvoid F(T a);",
            "(a: Any) -> None",
        ),
        ("#ifdef MORE\nvoid F(int a, int b);\n#else\nvoid F(int a);\n#endif", None),
        ("void F(int a\n#if MORE\n, int b\n#endif\n);", None),
        ("#ifndef MORE\n#define MORE\n#endif\nvoid F(int a MORE);", None),
        ("#ifndef LESS\nvoid F(int a);\n#endif", "(a: int32) -> None"),
        ("#define A 1\n#if A\nvoid F(int a);\n#else\nvoid F();\n#endif", "(a: int32) -> None"),
    ],
)
def test_nothing_is_guessed_after_a_missing_include(read, text, expected):
    assert exported(read(f"{GONE}{text}\n{EXPORT}(f, F);")) == expected


@pytest.mark.parametrize("macro", ["__AVX2__", "_OPENMP", "__clang__", "__ARM_NEON"])
def test_a_macro_of_the_builds_compiler_is_not_guessed(read, macro):
    text = f"#ifdef {macro}\nusing T = int;\n#else\nusing T = short;\n#endif\n"
    text += f"void F(T a); {EXPORT}(f, F);"
    assert exported(read(text)) == "(a: Any) -> None"
    assert exported(read(text, f"{macro}=1")) == "(a: int32) -> None"


def test_a_header_behind_has_include_may_be_missing_too(read, tmp_path):
    text = '#if __has_include("tile.h")\n#include "tile.h"\n#endif\n'
    text += f"#ifndef TILE\n#define TILE 16\n#endif\nvoid F(int a = TILE); {EXPORT}(f, F);"
    found = read(text)
    assert exported(found) is None and "'tile.h' was not found" in found.cause(Entry("export", "f"))
    (tmp_path / "tile.h").write_text("#define TILE 128\n")
    assert exported(read(text)) == "(a: int32 = 128) -> None"


def test_a_template_with_an_unknown_argument(read):
    text = "typedef Gone G; template <class T> void F(T a, bool b);"
    found = read(f"{text}\n{EXPORT}(f, F<half>);\n{EXPORT}(g, F<G>);\n{EXPORT}(h, F<int>);")
    assert exported(found) == "(a: Any, b: bool) -> None"
    assert exported(found, "g") == "(a: Any, b: Any) -> Any"
    assert exported(found, "h") == "(a: int32, b: bool) -> None"


def test_a_missing_toolkit_header_decides_only_the_toolkits_macros(read):
    text = "#include <cuda.h>\n#ifdef MORE\nvoid F(int a, int b);\n#else\nvoid F(int a);\n#endif\n"
    assert exported(read(f"{text}{EXPORT}(f, F);")) == "(a: int32) -> None"


def test_errors_in_a_system_header(read, tmp_path, monkeypatch):
    (tmp_path / "system").mkdir()
    text = "template <class T> using Next = __builtin_of_a_newer_compiler(T);\n" * 30
    (tmp_path / "system" / "newer").write_text(f"#error too old\n{text}typedef int count_t;")
    monkeypatch.setenv("CPLUS_INCLUDE_PATH", str(tmp_path / "system"))
    found = read(f"#include <newer>\nvoid F(count_t a);{EXPORT}(f, F);")
    assert (exported(found), found.has_errors) == ("(a: int32) -> None", True)


def test_an_error_in_a_chain_costs_no_other_registration(read):
    text = f"""{GONE}{BUILDER}
    __global__ void Kernel(int);
    void Spoilt(Gone thing, int count);
    void init() {{
      auto local = [](int nearby) {{}};
      reflection::GlobalDef().def("local", local);
      reflection::GlobalDef()
          .def("launch", [](int blocks) {{ Kernel<<<blocks, 1>>>(threadIdx.x); }})
          /** Kept. */
          .def("deduced", [](int first, Pair<int, int> second) {{ return gone(first, ")"); }})
          .def("function", &Spoilt, gone::Extra(1, 2))
          .def("absent", Absent)
          .def(kGoneName, [](int lost) {{}})
          .def("last", [](int fine) {{}});
    }}"""
    found = read(text, name="a.cu")
    expected = {
        "local": ["nearby"],
        "launch": ["blocks"],
        "deduced": ["first", "second"],
        "function": ["thing", "count"],
        "absent": None,
        "last": ["fine"],
    }
    assert {name: names_of(found, name) for name in expected} == expected
    assert found.description(Entry("function", "deduced")).doc == "Kept."
    assert found.cause(Entry("function", "absent")) == (
        "a.cu:17: use of undeclared identifier 'Absent', after 'gone.h' was not found; "
        "name its folder with -I"
    )


def test_a_false_condition_is_named_as_the_cause(read):
    text = f"void F(int a);\n#ifdef WITH_F\n{EXPORT}(f, F);\n#endif"
    assert read(text).cause(Entry("export", "f")).startswith("a.cc:2: a condition on WITH_F")
    assert exported(read(text, "WITH_F")) == "(a: int32) -> None"


def test_a_header_that_needs_its_includer_spoils_nothing(read, tmp_path):
    (tmp_path / "part.cuh").write_text(f"void F(Index a);{EXPORT}(f, F);")
    (tmp_path / "a.cu").write_text('using Index = int;\n#include "part.cuh"')
    assert exported(read_sources(["part.cuh", "a.cu"])) == "(a: int32) -> None"


PIECES = ['.def("a",', ".def(", "[](int a)", "[]", *"(){}<>,\"'\n\\#", "/*", "*/", "//", 'R"(', "é"]
PIECES += ["\n#if A\n", "\n#else\n", "\n#endif\n", "\n#define A\n", "\n#ifndef A\n", "\n#if !\n"]


@given(st.lists(st.sampled_from(PIECES), max_size=30), st.sets(st.integers(0, 80), max_size=3))
def test_any_text_is_scanned_and_repaired_with_its_lines_in_place(pieces, errors):
    text = Text("a.cc", "".join(pieces).encode())
    assert len(text.code) == len(text.raw)
    assert all(text.code[mention.offset] == "." for mention in text.mentions)
    assert repaired(text, errors).count("\n") == text.raw.count("\n")
