"""Each kind of block and directive, beside hand-written code."""

import json

import pytest

from stubgen.schema.catalog import load_catalog
from tests.codegen.helpers import SECTION, assert_tools_content, declared, generate, project_with
from tests.project import MARK, Project, block
from tests.support import TESTING_LIB, run_python, stubgen

ANIMAL, CAT, FEED = (block(name) for name in ("object/zoo.Animal", "object/zoo.Cat", "global/zoo"))


def in_class(header, key, *members):
    body = "".join(f"\n    {member}\n" for member in members)
    return f"class {header}:\n{block(f'object/{key}', indent='    ')}{body}\n\n"


def squeezed(text):
    """On one line, whichever way black broke it."""
    return " ".join(text.split()).replace("( ", "(").replace(", )", ")").replace(" )", ")")


@pytest.mark.parametrize(
    ("native", "wide", "exact"),
    [
        ("ffi.BigInt", "ffi.IntLike", "int"),
        ("std::string", "str", "str"),
        ("DataType", "ffi.DataTypeLike", "ffi.DataType"),
        ("Optional[Device]", "ffi.DeviceLike | None", "ffi.Device | None"),
        ("DLTensor*", "ffi.TensorT", "ffi.TensorT"),
        ("ffi.Shape", "ffi.IntsLike", "ffi.Shape"),
        ("ffi.Object", "ffi.ObjectLike", "ffi.ObjectRef"),
        ("ffi.List[ffi.Array[Any]]", "Sequence[Sequence[Any]]", "ffi.List[ffi.Array[Any]]"),
        (
            "ffi.Map[Device, ffi.Shape]",
            "Mapping[ffi.Device, Sequence[ffi.IntLike]]",
            "ffi.Map[ffi.Device, ffi.Shape]",
        ),
        ("Tuple[int, ffi.String]", "tuple[ffi.IntLike, str]", "tuple[int, str]"),
        ("Variant[int, Optional[float], bool]", "ffi.FloatLike | None", "float | None"),
        ("Variant[ffi.Array[int], Private]", "Any", "Any"),
        (
            "ffi.Function[ffi.Shape, ffi.Shape]",
            "Callable[[ffi.Shape], Sequence[ffi.IntLike]]",
            "ffi.Function",
        ),
        ("ObjectRValueRef[zoo.Cat]", "Animal", "Animal"),  # the nearest class that there is
    ],
)
def test_parameters_are_wide_and_results_exact(tmp_path, native, wide, exact):
    project = project_with(tmp_path, {"a.py": SECTION + ANIMAL + FEED})
    project.schema["functions"]["zoo.feed"].update(params=[f"x: {native}"], returns=native)
    project.save_schema()
    project.succeed("update")
    assert f"def feed(x: {wide}) -> {exact}:" in squeezed(project.read("zoo/a.py"))


def test_every_built_in_type_has_an_annotation_that_exists(tmp_path):
    project = project_with(tmp_path, {"a.py": SECTION + FEED})
    project.schema["functions"]["zoo.feed"]["params"] = sorted(load_catalog(None).types)
    project.save_schema()
    project.succeed("update")
    run_python("import typing, zoo.a; assert typing.get_type_hints(zoo.a.feed)", cwd=tmp_path)


def test_overlays_rename_skip_widen_and_defer(tmp_path):
    overlay = """
        [types."zoo.Animal"]
        rename = "Beast"
        accepts = ["int", "ffi.Array[zoo.Animal]"]
        fields.legs.rename = "limbs"
        [types."zoo.Cat"]
        skip = true
        [functions."zoo.feed"]
        rename = "nourish"
        lookup = "lazy"
        defaults.keeper = "Ann"
    """
    overlay += declared("functions", "zoo.secret", "skip = true")
    project = generate(tmp_path, {"a.py": f"{MARK}(prefix): zoo\n{SECTION}{FEED}"}, overlay)
    text = squeezed(project.read("zoo/a.py"))
    assert "Cat" not in text and "secret" not in text
    assert (
        'limbs: Final[int] = _type_.field("legs")' in text and '("limbs", ctypes.c_int64)' in text
    )
    assert 'BeastLike: TypeAlias = "Beast | ffi.IntLike | Sequence[Beast]"' in text
    checks = '@ffi.checked(not_none="animal animal[]")'
    assert f'("zoo.feed", lazy=True) {checks} def nourish(animal: BeastLike,' in text
    assert 'keeper: str = "Ann")' in text


def test_unnamed_parameters_are_positional_only(tmp_path):
    project = project_with(tmp_path, {"a.py": SECTION + ANIMAL + FEED})
    project.schema["functions"]["zoo.feed"]["params"] = ["zoo.Animal", "int", "int", "in: int"]
    project.save_schema()
    project.succeed("update")
    assert (
        "animal: Animal, arg1: ffi.IntLike, arg2: ffi.IntLike, /, in_: ffi.IntLike"
        in project.read("zoo/a.py")
    )


def test_a_function_with_the_key_of_a_type_is_its_constructor(tmp_path):
    overlay = declared("functions", "zoo.Cat", 'params = ["legs: int"]', 'returns = "zoo.Cat"')
    bound = generate(tmp_path / "1", {"a.py": SECTION + CAT, "b.py": SECTION + FEED}, overlay)
    assert '("function")\n    def __init__(self, legs: ffi.IntLike)' in bound.read("zoo/a.py")
    assert "def Cat" not in bound.read("zoo/b.py")
    unbound = generate(tmp_path / "2", {"b.py": SECTION + FEED}, overlay)
    assert "def Cat(legs: ffi.IntLike) -> ffi.ObjectRef" in unbound.read("zoo/b.py")


def test_a_prefix_keeps_its_blocks_in_step(tmp_path):
    project = generate(tmp_path, {"a.py": f"{MARK}(prefix): zoo\nLAST = 1"})
    assert project.read("zoo/a.py").endswith("LAST = 1")
    project.schema["types"]["zoo.Life"] = {"library": "zoo", "size": 24}
    project.schema["types"]["zoo.Animal"]["parent"] = "zoo.Life"
    project.schema["types"]["zoo.Bee"] = project.schema["types"].pop("zoo.Cat")
    project.schema["types"]["zoo.deeper.Mole"] = {"library": "zoo"}
    project.save_schema()
    assert project.run("check").code == 1
    project.succeed("update")
    lines = project.read("zoo/a.py").splitlines()
    blocks = [line.split()[-1] for line in lines if "(begin)" in line]
    assert blocks == ["import-section", "object/zoo.Life", "object/zoo.Animal", "object/zoo.Bee"]


def test_hand_written_code_beside_the_blocks(tmp_path):
    """One package of many arrangements, since each run of the tools takes seconds."""
    mine = f"{MARK}(import-object): typing.final\n{MARK}(import): os.path(alias = paths)\n"
    mine += f"{MARK}(ty-map): zoo.Pen -> pathlib.Path\n{SECTION}@final\n"
    mine += in_class("Kitten(Animal)", "zoo.Cat", "int = paths.sep")
    mine += f"{FEED}\n\ndef feed() -> int:\n    return _feed(Kitten(), [], '')\n".replace("'", '"')
    late = f"import ctypes\nfrom typing import Final\n\n{SECTION}{ANIMAL}\n\n"
    late += "SIZE: Final = ctypes.sizeof(AnimalObj)\nffi = Sequence = 1\n\n\n"
    late += block("function/zoo.lock")
    listed = f'__all__ = [\n{block("__all__", indent="    ")}]\n'
    files = {
        "__init__.py": SECTION + block("export/late") + "\n" + block("export/plain"),
        "mine.py": mine,
        "late.py": late,
        "upside.py": SECTION + block("object/zoo.Pup") + "\n\n" + block("object/zoo.Fox"),
        "plain.py": "import os\n\nSEP = os.sep\n_hidden = 1\n",
        "listed.py": SECTION + block("object/zoo.Dog") + block("module/zoo") + listed,
        "stated.py": block("export/listed") + "\n" + block("__all__"),
    }
    overlay = declared("types", "zoo.Pen") + declared("types", "zoo.Dog", 'parent = "zoo.Animal"')
    overlay += declared(
        "functions", "zoo.lock", 'params = ["pens: ffi.Array[zoo.Pen]"]', 'returns = "zoo.Cat"'
    )
    overlay += declared("types", "zoo.Fox") + declared("types", "zoo.Pup", 'parent = "zoo.Fox"')
    overlay += "[libraries.zoo.exports.scale]\ndeclare = true\n"
    project = generate(tmp_path, files, overlay)
    assert 'def lock(pens: "_Sequence[Path]") -> "mine.Kitten":' in project.read("zoo/late.py")
    code = """
        import zoo
        from zoo import listed, mine, stated
        assert zoo.__all__ == ["SIZE", "Animal", "AnimalObj", "Sequence", "ffi", "lock", "SEP"]
        assert listed.__all__ == stated.__all__ == ["Dog", "DogObj", "scale"]
        assert mine.Kitten.__base__ is zoo.Animal and mine.Kitten.Obj.legs.offset == 24
        assert (zoo.ffi, zoo.SIZE, mine.feed.__doc__) == (1, 32, None)
    """
    run_python(code, cwd=tmp_path)
    assert_tools_content(tmp_path, "zoo")


def test_a_lone_file_with_hand_written_classes_drives_the_library(tmp_path):
    dump = ["--lib", TESTING_LIB, "--prefix", "testing", "-o", "schemas/testing.json"]
    assert stubgen("dump", *dump, cwd=tmp_path).returncode == 0
    text = "import sys\n" + SECTION + block("function/testing.echo")
    text += in_class("Pair(ffi.ObjectRef)", "testing.TestIntPair", "def sum(self): return 'mine'")
    text += block("object/testing.TestCxxClassDerivedDerived")  # its two ancestors have no block
    text += """
class Named(Pair):
    def __init__(self, name):
        super().__init__(1, 2)
        self.name = name

named = Named("n")
assert (named.name, named.b, named.sum(), type(echo(named))) == ("n", 2, "mine", Named)
deep = TestCxxClassDerivedDerived(v_i64=1, v_i32=2, v_f64=3.0, v_bool=True)
deep.v_i64 += 1
assert (deep.v_i64, deep.v_f32, deep.v_str) == (2, 8.0, "default")
"""
    (tmp_path / "lone.py").write_text(text)
    assert stubgen("update", "lone.py", "--schemas", "schemas", cwd=tmp_path).returncode == 0
    run_python("import lone", cwd=tmp_path)
    run_python("import runpy; runpy.run_path('lone.py', run_name='__main__')", cwd=tmp_path)


INDENTED = {name: block(name, indent="    ") for name in ("import-section", "global/zoo")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            SECTION + block("object/zoo.Kat"),
            "a.py:5: no schema has the type 'zoo.Kat'; did you mean 'zoo.Cat'",
        ),
        (SECTION + block("function/zoo.fed"), "did you mean 'zoo.feed'"),
        (SECTION + block("global/zo"), "functions in the namespace 'zo'; did you mean 'zoo'"),
        (SECTION + block("module/zo"), "the library 'zo'; did you mean 'zoo'"),
        (SECTION + block("c/zoo"), "no schema has the C header 'zoo'"),
        (block("export/bb"), "no module 'bb' beside this file to export from; did you mean 'b'"),
        (
            f"{MARK}(prefix): zo\n{SECTION}{CAT}",
            "a.py:1: the prefix 'zo' matches no type in the schemas; did",
        ),
        (f"{MARK}(object): zoo.Kat(skip)\n", "did you mean 'zoo.Cat'"),
        (f"{MARK}(ty-map): zoo.Kat -> a.B\n", "did you mean 'zoo.Cat'"),
        (CAT, "a.py:1: the file has no import-section"),
        (f"{MARK}(import-object): os\n", "a.py:1: the file has no import-section"),
        (CAT + SECTION, "a.py:3: the import-section is below object/zoo.Cat"),
        (
            f"if True:\n{INDENTED['import-section']}{CAT}",
            "a.py:2: the import-section block is nested",
        ),
        (SECTION + "from __future__ import annotations\n", "a.py:5: a __future__ import follows"),
        (f"{SECTION}def f():\n{INDENTED['global/zoo']}", "a.py:6: the global/zoo block is nested"),
        (
            SECTION + in_class("Cat", "zoo.Cat"),
            "a.py:5: the class Cat holds object/zoo.Cat but has no",
        ),
        (SECTION + in_class("Cat(object)", "zoo.Cat"), "from object; derive it from Animal"),
        (
            f"from tvm_ffi import Object\n{SECTION}{in_class('Cat(Object)', 'zoo.Cat')}",
            "a.py:6: the class Cat holds object/zoo.Cat but derives from Object",
        ),
        (SECTION + in_class("Cat(ffi.Enum)", "zoo.Cat"), "but derives from ffi.Enum"),
        (SECTION + in_class("E(ffi.ObjectRef)", "ffi.Enum"), "ffi.Enum has its class in stubgen"),
        (
            f"{SECTION}if typing.TYPE_CHECKING:\n{INDENTED['global/zoo']}",
            "a.py:6: the global/zoo block is under TYPE_CHECKING",
        ),
        (f"{SECTION}{CAT}class Cat: ...\n", "a.py:5: object/zoo.Cat defines Cat, as line 7 does"),
        (SECTION + in_class("Cat(ffi.ObjectRef)", "zoo.Cat", "Obj = 1"), "a.py:9: Obj is defined"),
        (SECTION + ANIMAL, "b.py:5: zoo.Animal is bound in a.py too"),
    ],
)
def test_what_would_give_broken_code_is_refused(tmp_path, text, expected):
    assert expected in project_with(tmp_path, {"a.py": text, "b.py": SECTION + ANIMAL}).refusal()


def test_all_problems_come_in_one_run(tmp_path):
    prefix = f"{MARK}(prefix): zoo\n"
    files = {
        "a.py": prefix + SECTION + block("global/zo"),
        "b.py": prefix,
        "c.py": block("module/z"),
    }
    assert len(project_with(tmp_path, files).refusal().splitlines()) == 4


def test_a_key_cannot_smuggle_code_into_a_marker(tmp_path):
    project = Project(tmp_path)
    project.write("zoo/care.py", f"{MARK}(prefix): zoo\n")
    project.schema["types"]["zoo.A\nimport os"] = {"library": "zoo"}
    project.write("schemas/zoo.json", json.dumps(project.schema))
    assert "zoo.A\\nimport os" in project.refusal()


def test_an_enum_must_derive_from_an_enum(tmp_path):
    files = {"a.py": SECTION + in_class("Diet(ffi.ObjectRef)", "zoo.Diet")}
    project = project_with(tmp_path, files, declared("types", "zoo.Diet", 'parent = "ffi.Enum"'))
    assert "but derives from ffi.ObjectRef; derive it from ffi.Enum" in project.refusal()


def test_a_block_for_a_built_in_base_names_its_class(tmp_path):
    keys = ["ffi.Object", "ffi.Enum", "ffi.IntEnum", "ffi.StrEnum", "ffi.Module", "zoo.Diet"]
    files = {"a.py": SECTION + "\n\n".join(block(f"object/{key}") for key in keys)}
    generate(tmp_path, files, declared("types", "zoo.Diet", 'parent = "ffi.Enum"'))
    code = """
        from stubgen import ffi
        from zoo import a
        assert a.Object is ffi.ObjectRef and a.EnumObj is ffi.Enum.Obj
        assert a.Diet.__bases__ == (a.Enum,) == (ffi.Enum,)
    """
    run_python(code, cwd=tmp_path)
    assert_tools_content(tmp_path, "zoo")


def test_ffi_in_a_directive_is_the_run_time(tmp_path):
    directive = f"{MARK}(import): ffi.Object(alias = _ffi_Object)\n"
    generate(tmp_path, {"a.py": SECTION + directive + in_class("Cat(_ffi_Object)", "zoo.Cat")})
    code = "from stubgen import ffi; from zoo import a; assert a.Cat.__base__ is ffi.ObjectRef"
    run_python(code, cwd=tmp_path)


@pytest.mark.parametrize("text", ["# noqa", "# type: ignore", "# isort: off"])
def test_a_default_that_looks_like_a_pragma_is_text(tmp_path, text):
    overlay = f'[functions."zoo.feed"]\ndefaults.keeper = "{text}"\ndoc = "Say {text} twice."\n'
    project = project_with(tmp_path, {"a.py": SECTION + FEED}, overlay)
    project.configure("[tool.black]\nline-length = 50")
    project.succeed("update")
    assert f'\n    keeper: str = "{text}",\n' in project.read("zoo/a.py")
    assert project.run("check").code == 0
