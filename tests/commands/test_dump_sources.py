"""`dump --source` and `init --source`: folders, macros, the report, and the bindings that result."""

import json
import sys

import pytest

from tests.readers.cpp_helpers import EXPORT
from tests.support import FIXTURES, TESTING_LIB, compile_library, stubgen, succeed

TYPED = FIXTURES / "cpp_source" / "typed.cc"
NAMES = ["plain", "macro", "hidden", "opaque", *(f"other{n}" for n in range(5))]


def run(folder, *args, code=0):
    done = stubgen(*args, cwd=folder)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def project(tmp_path):
    """A library that exports NAMES without metadata, and sources for the first four."""
    symbols = "".join(f"int __tvm_ffi_{name}(void) {{ return 0; }}" for name in NAMES)
    (tmp_path / "symbols.c").write_text(symbols)
    succeed("cc", "-shared", tmp_path / "symbols.c", "-o", tmp_path / "libk.so")
    (tmp_path / "pyproject.toml").write_text("[tool.stubgen]\n")
    for folder in ("src/deep", "src/.git", "src/build"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "src/build/CMakeCache.txt").touch()
    files = {
        "a.cu": f"/// Documented.\nvoid A(int count = 1);{EXPORT}(plain, A);",
        "deep/b.cpp": f"void B(bool NAME);{EXPORT}(macro, B);",
        "deep/c.cc": f'#include "gone.h"\nvoid C(int a MORE);{EXPORT}(hidden, C);\n'
        f"void D(Gone thing);{EXPORT}(opaque, D);",
        "deep/nothing.cc": "int unrelated;",
        ".git/old.cc": f"void A(int older);{EXPORT}(plain, A);",
        "build/copy.cc": f"void A(int copied);{EXPORT}(plain, A);",
    }
    for name, text in files.items():
        (tmp_path / "src" / name).write_text(text)
    return tmp_path


def test_a_folder_with_its_report(project):
    options = ["--lib", "libk.so", "--source", "src", "-D", "NAME=given", "-o", "schemas/k.json"]
    absent = "not found in the sources; if an `#if` leaves it out, give its macro with -D"
    first = "their first error is src/deep/c.cc:1: 'gone.h' file not found; name its folder with -I"
    after = "after 'gone.h' was not found; name its folder with -I"
    assert run(project, "dump", *options).splitlines() == [
        "schemas/k.json: 3 of 9 callables have all their parameter names",
        f"  other0, other1, other2, other3 and 1 more: {absent}; {first}",
        f"  hidden: src/deep/c.cc:2: expected ')', {after}",
        "These exports have `Any` for some type:",
        f"  opaque: src/deep/c.cc:3: unknown type name 'Gone', {after}",
        "`dump --verbose` lists them all.",
        "schemas/k.json written",
    ]
    exports = json.loads((project / "schemas/k.json").read_text())["libraries"]["k"]["exports"]
    assert exports["macro"] == {"params": ["given: bool"], "returns": "None"}
    assert (exports["plain"]["defaults"], exports["hidden"]) == ({"count": 1}, {})

    with open(project / "src/a.cu", "a") as file:
        file.write("\n")
    output = run(project, "dump", "--verbose")
    assert "other3, other4: not found" in output
    assert "1 parsed, 2 unchanged since the last dump, 1 with nothing to register" in output
    assert "is up to date" in output


def test_types_from_sources_agree_with_the_library_and_with_a_dump_without_them(project):
    run(project, "init", "k", "--lib", "libk.so", "--source", "src")
    run(project, "check", "--live")
    for name in ("before", "later"):
        run(project, "dump", "--lib", "libk.so", "-o", f"schemas/{name}.json")
    assert "plain" in run(project, "list")


def test_no_docs_leaves_out_the_librarys_and_the_sources(project):
    libraries = ["--lib", "libk.so", TESTING_LIB, "--source", "src/a.cu"]
    run(project, "dump", *libraries, "-o", "schemas/k.json")
    text = (project / "schemas/k.json").read_text()
    assert "Documented." in text
    assert text.count('"doc"') > 1
    run(project, "dump", *libraries, "--no-docs", "-o", "schemas/k.json")
    assert '"doc"' not in (project / "schemas/k.json").read_text()
    (project / "empty").mkdir()
    run(project, "check", "empty", "--live")


@pytest.mark.parametrize(
    ("source", "expected"),
    [("absent", "absent:1: no such file or folder"), ("src/empty", "holds no C++, CUDA or Python")],
)
def test_a_source_that_is_not_there(project, source, expected):
    (project / "src/empty").mkdir()
    options = ["--lib", "libk.so", "--source", source, "-o", "k.json"]
    assert expected in run(project, "dump", *options, code=2)


def test_widths_and_defaults_reach_the_calls(tmp_path):
    library = compile_library(TYPED, "-DTVM_FFI_DLL_EXPORT_INCLUDE_METADATA=1")
    assert "of 13 callables" in run(tmp_path, "init", "typed", "--lib", library, "--source", TYPED)
    program = """if True:
        import pytest, typed
        assert typed.defaults() == "-3hi\\xe9"
        assert typed.is_largest(2**64 - 1)
        assert typed.narrow(-128, unsigned_small=65535, index=1) == 65408
        with pytest.raises(OverflowError, match="small"):
            typed.narrow(128, 0, 0)
    """
    succeed(sys.executable, "-c", program, cwd=tmp_path)


@pytest.mark.parametrize(
    "broken",
    [
        f"\nvoid A(int count = 1 {{;{EXPORT}(plain, A);",
        f"\nvoid A(int count = kGone);{EXPORT}(plain, A);",
        f"\nvoid A(Gone count = 1);{EXPORT}(plain, A);",
        f"\n/* void A(int count = 1);{EXPORT}(plain, A);",
    ],
)
def test_a_source_that_has_become_unreadable_leaves_the_schema(project, broken):
    run(project, "dump", "--lib", "libk.so", "--source", "src/a.cu", "-o", "schemas/k.json")
    before = (project / "schemas/k.json").read_bytes()
    (project / "src/a.cu").write_text(broken)
    output = run(project, "dump", code=2)
    assert output.startswith("src/a.cu:2: ") and "what schemas/k.json says of plain" in output
    assert (project / "schemas/k.json").read_bytes() == before
    (project / "schemas/k.json").unlink()
    assert "src/a.cu:2: " in run(project, "dump")


def test_what_is_left_out_is_reported(project):
    text = f"int g();\nvoid A(int value = 1, int seed = g());{EXPORT}(plain, A);"
    (project / "src/a.cu").write_text(text)
    output = run(project, "dump", "--lib", "libk.so", "--source", "src/a.cu", "-o", "k.json")
    assert output.splitlines()[-4:-1] == [
        "The sources state these, but the schema leaves them out:",
        "  plain: the default of `seed`: src/a.cu:2: it is no constant that Python can spell",
        "  plain: the default of `value`: Python allows no default before a parameter without one",
    ]


def test_the_block_of_an_enum_follows_the_source(project):
    def bindings(text):
        (project / "src/a.cu").write_text(f"{text}{EXPORT}(plain, A);")
        run(project, "dump")
        run(project, "update")
        return (project / "k/__init__.py").read_text()

    run(project, "init", "k", "--lib", "libk.so", "--source", "src/a.cu")
    text = bindings("enum class Act { kSilu, kRelu }; void A(Act act = Act::kRelu);")
    assert "    RELU = 1\n" in text and "act: ActLike = Act.RELU" in text
    succeed(sys.executable, "-c", "import k; k.plain('silu'); k.plain()", cwd=project)
    text = bindings("enum class Act { kSilu, kGelu, kRelu }; void A(Act act = Act::kRelu);")
    assert "    RELU = 2\n" in text
    assert "Act" not in bindings("void A(int act);")
