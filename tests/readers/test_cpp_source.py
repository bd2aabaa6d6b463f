"""Parameter names and docs from C++ sources, on schemas of the real libraries."""

import json

import pytest

from stubgen.problems import StubgenError
from stubgen.readers.registry.reader import read_registry
from stubgen.schema.model import Param, Signature, TypeRef
from tests.readers.cpp_helpers import BUILDER, annotate, names, with_function
from tests.support import FIXTURES, TESTING_LIB, compile_library

INT = TypeRef("int")
NAMED = FIXTURES / "cpp_source" / "named.cc"


def methods(item):
    return {method.name: method for method in item.methods}


def registering(path, callable_text, prelude=""):
    path.write_text(
        f'{prelude}{BUILDER}void init() {{ reflection::GlobalDef().def("f", {callable_text}); }}'
    )
    return path


@pytest.fixture(scope="module")
def schema():
    return annotate(read_registry([str(compile_library(NAMED))]), [NAMED])


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        ("add", ["left", "right"]),
        ("partly", [None, "given"]),
        ("clamp", ["value", "low", "high"]),
        ("late", ["first", "second"]),
        ("cast", ["real", "digits"]),
        ("overload_cast", ["whole"]),
        ("pack", ["start", None, None]),
        ("functor", ["called"]),
        ("variable", ["number"]),
        ("reassigned", [None]),
        ("constant", ["plus"]),
        ("größe", ["from"]),
        ("macro", ["macro_arg"]),
        ("to", [None, "target"]),
        ("Made", ["seed"]),
        ("in_header", ["here"]),
        ("dependent", [None]),
    ],
)
def test_names_of_global_functions(schema, function, expected):
    assert names(schema.functions[f"named.{function}"]) == expected


def test_docs_of_global_functions(schema):
    docs = {name.removeprefix("named."): item.doc for name, item in schema.functions.items()}
    assert docs["clamp"].startswith("Keep a value in a range.\n\nBoth ends are included.\n\nArgs:")
    assert (docs["add"], docs["partly"]) == ("Adds two numbers.", "")
    assert (docs["variable"], docs["documented"]) == ("Doubles a number.", "From reflection.")
    assert (docs["packed"], schema.functions["named.packed"].signature) == ("Takes anything.", None)


def test_members(schema):
    point = schema.types["named.Point"]
    assert point.doc == "A point on a line."
    assert [field.doc for field in point.fields] == ["The position.", "From reflection."]
    assert {name: names(method) for name, method in methods(point).items()} == {
        "to": ["target"],
        "shifted": ["by"],
        "middle": ["left", "right"],
    }
    assert methods(point)["to"].doc == "The distance to a position."


def test_constructors_are_matched_by_their_types(schema):
    constructor = schema.types["named.Point"].constructor
    assert (names(constructor), constructor.doc) == (["position", "name"], "Place a point.")
    assert names(schema.types["named.Child"].constructor) == ["text", "at"]


def test_what_is_in_doubt_stays_unnamed(schema):
    assert names(schema.types["named.Unclear"].constructor) == ["size", None]
    assert names(schema.types["named.Forwards"].constructor) == [None]
    either = methods(schema.types["named.Unclear"])["either"]
    assert [*map(names, either.overloads)] == [["whole"], ["text"]]


def test_exports_get_names_even_without_metadata(schema):
    exports = {function.name: function for function in schema.libraries["named"].exports}
    assert names(exports["clamp"]) == ["value", "low", "high"]
    assert exports["twice"].signature == Signature((Param(INT, "number", width="int32"),), INT)
    assert exports["twice"].doc == "Doubles a number."


def test_upstreams_testing_library():
    schema = annotate(read_registry([TESTING_LIB]), ["tvm_ffi:src/ffi/testing/testing.cc"])
    assert names(schema.functions["testing.test_raise_error"]) == ["kind", "msg"]
    assert names(schema.types["testing.TestIntPair"].constructor) == ["a", "b"]
    assert names(methods(schema.types["testing.SchemaAllTypes"])["make_with"]) == ["vi", "vf", "s"]
    exports = {item.name: item for item in schema.libraries["tvm_ffi_testing"].exports}
    assert exports["testing_dll_schema_id_int"].signature.params[0][:2] == (("int", ()), "x")
    typed = (item for item in schema.functions.values() if item.signature)
    # This one is a member function, whose receiver has no name.
    assert [item.name for item in typed if None in names(item)] == ["testing.TestIntPairSum"]


def test_a_source_with_another_arity_changes_nothing(tmp_path):
    source = registering(tmp_path / "a.cc", "/** Old. */ [](int only) {}")
    assert annotate(with_function(2), [source]) == with_function(2)


def test_sources_that_disagree_give_only_what_they_share(tmp_path):
    first = registering(tmp_path / "a.cc", "[](int same, int a) {}")
    second = registering(tmp_path / "b.cc", "[](int same, int b) {}")
    assert names(annotate(with_function(2), [first, second]).functions["f"]) == ["same", None]


@pytest.mark.parametrize("form", ["command", "arguments"])
def test_a_compilation_database_supplies_files_and_options(tmp_path, form):
    for folder in ("build", "my include"):
        (tmp_path / folder).mkdir()
    (tmp_path / "my include" / "types.h").write_text("using Number = int; consteval void f() {}")
    (tmp_path / "build" / "forced.h").write_text("#define SECOND forced")
    (tmp_path / "build" / "more.rsp").write_text("-D FIRST=defined_name -std=c++20")
    registering(tmp_path / "a.cc", "[](Number FIRST, int SECOND) {}", "#include <types.h>\n")
    words = ["g++", "-I../my include", "@more.rsp", "-include", "forced.h", "-fno-gnu-unique"]
    words += ["-Werror", "-MD", "-MF", "a.d", "-o", "a.o", "-c", "../a.cc"]
    entry = {"directory": str(tmp_path / "build"), "file": "../a.cc"}
    entry[form] = words if form == "arguments" else " ".join(f'"{word}"' for word in words)
    database = tmp_path / "build" / "compile_commands.json"
    database.write_text(json.dumps([entry, entry | {"file": "other.f90"}]))
    assert names(annotate(with_function(2), [database]).functions["f"]) == [
        "defined_name",
        "forced",
    ]
    assert not (tmp_path / "build" / "a.d").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[\n{", ":2: cannot read the compilation database"),
        ("{}", "it is not a list"),
        ('[{"file": "a.cc"}]', "an entry lacks"),
        ("[]", "it lists no C.. or CUDA file"),
        ('[{"directory": ".", "file": "gone.cc", "command": "c++"}]', "gone.cc does not exist"),
        ('[{"directory": ".", "file": "a.cc", "command": "c++ @gone.rsp"}]', "gone.rsp"),
    ],
)
def test_a_bad_compilation_database(tmp_path, text, message):
    (tmp_path / "compile_commands.json").write_text(text)
    with pytest.raises(StubgenError, match=message):
        annotate(with_function(1), [tmp_path / "compile_commands.json"])


@pytest.mark.parametrize(
    "prelude",
    [
        "template <class T> concept Any = true;",
        "constexpr int one() { if consteval { return 1; } return auto(1); }",
    ],
)
def test_a_source_may_need_a_newer_standard(tmp_path, prelude):
    source = registering(tmp_path / "a.cc", "[](int count) {}", prelude)
    assert names(annotate(with_function(1), [source]).functions["f"]) == ["count"]
