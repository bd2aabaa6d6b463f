"""`migrate` on the ways in which people register classes by hand, and on their build files."""

import codecs
import shutil
from pathlib import Path

import pytest

from stubgen.blocks.writing import Change
from stubgen.migrate.build_steps import overwriting_steps
from stubgen.migrate.origins import counterpart
from stubgen.migrate.package import infer_prefix
from stubgen.migrate.project_files import with_dependency
from tests.migrate.orchard import LIBRARY, MARK, PACKAGE
from tests.support import compile_library


@pytest.fixture
def bare(orchard):
    """The project with an empty package."""
    shutil.rmtree(orchard.root / PACKAGE)
    (orchard.root / "CMakeLists.txt").unlink()
    orchard.put("__init__.py", "")
    return orchard


def test_classes_without_blocks_stay_as_they_are(bare):
    bare.put(
        "base.py",
        """\
        from tvm_ffi import (
            Object,  # the root
            register_object,
        )


        class Base(Object):
            def describe(self):
                return type(self).__name__
        """,
    )
    bare.put(
        "trees.py",
        """\
        from typing import TYPE_CHECKING

        import tvm_ffi as ffi
        from tvm_ffi.dataclasses import c_class, field
        from tvm_ffi.libinfo import load_lib_module

        from .base import Base, register_object


        def node(name):
            return register_object("orchard." + name)


        load_lib_module("orchard", target_name="orchard")


        @c_class(
            "orchard.Tree",  # the key
            eq=True,
        )
        class Tree(Base):
            # How tall it is.
            height: int = field(default=0)
            __slots__ = ("__dict__",)
            if TYPE_CHECKING:
                def shade(self) -> int: ...


        @register_object(type_key="orchard.fruit.Apple")
        class Apple(Tree): "é"; colour = "red"


        @node("_Graft")
        class Graft:
            pass


        @ffi.register_object("orchard.Basket")
        class Basket(ffi.Object):
            def __init__(self, size):
                self.__init_handle_by_constructor__(ffi.get_global_func("orchard.Basket"), size)""",
    )
    before = bare.read("trees.py").partition("def node")[2]
    assert not bare.migrate().stderr and bare.read("trees.py").endswith(before)
    bare.python("""
        import sys
        from orchard.trees import Apple, Basket, Graft, Tree
        apple = Apple(4, "cox")
        assert (apple.height, apple.shade(), apple.describe()) == (4, 8, "Apple")
        assert (apple.colour, Apple.__doc__, Graft(2).age) == ("red", "é", 2)
        apple.note = "asked for by __slots__"
        assert vars(apple) == {"note": "asked for by __slots__"}
        assert Basket(3).size == 3 and Tree(1) == Tree(1) and "tvm_ffi" not in sys.modules
    """)
    assert "# the root" in bare.read("base.py")
    bare.run("check")
    assert "files changed: 0" in bare.migrate().stdout


def stubbed(decorator, name, base, key):
    """A class with a block as upstream's tool fills it."""
    lines = f"{MARK}(begin): object/{key}", "# fmt: off", "note: int", "# fmt: on", f"{MARK}(end)"
    return f"@{decorator}({key!r})\nclass {name}({base}):\n" + "".join(f"    {x}\n" for x in lines)


def test_a_block_that_cannot_be_filled_leaves_its_class_working(bare):
    start = """\
import tvm_ffi
from tvm_ffi import Object, register_object
tvm_ffi.libinfo.load_lib_module("orchard", "orchard")
def wrapper(key):
    return register_object(key)
"""
    classes = [
        ("wrapper", "Tree", "Object", "orchard.Tree"),
        ("register_object", "Graft", "Tree", "orchard._Graft"),
        ("register_object", "Apple", "Tree", "orchard.fruit.Apple"),
        ("register_object", "Pippin", "Tree", "orchard.fruit.Apple"),
        ("register_object", "Basket", "Object", "orchard.Basket"),
    ]
    bare.put("more.py", start + stubbed("wrapper", "Crate", "Object", "orchard.Basket"))
    bare.put("trees.py", start + "".join(stubbed(*each) for each in classes))
    said = {line: words for line, words in bare.listed(bare.migrate()) if "has no block" in words}
    assert said.keys() == {"class Graft(Tree):", "class Basket(Object):", "class Crate(Object):"}
    assert bare.read("trees.py").count("(begin): object/") == 1
    bare.python("""
        from orchard.trees import Apple, Graft, Pippin, Tree
        assert (Tree(1).shade(), Graft(2).age, Apple(3, "cox").shade()) == (2, 2, 6)
        assert Pippin(3, "cox").kind == "cox"
    """)
    bare.run("check")
    assert "files changed: 0" in bare.migrate().stdout


def test_a_function_called_ffi_does_not_hide_the_run_time(bare):
    library = shutil.copy(compile_library("plugin.c", "-DNAME=orchard.ffi"), bare.root)
    block = f"{MARK}(begin): global/orchard\n# fmt: off\n# fmt: on\n{MARK}(end)\n"
    bare.put("api.py", f'LIB = _FFI_LOAD_LIB("orchard", "plugin")\n{block}')
    bare.run("migrate", PACKAGE, "--lib", library)
    bare.python("from orchard import api; assert api.ffi() is None and api.LIB.kind")


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: f"# coding: latin-1\n{text}".rstrip().encode("latin-1"),
    ],
)
def test_encodings_and_line_ends_are_kept(orchard, tmp_path, encode):
    plain = orchard.copy(tmp_path / "plain")
    orchard.put("_ffi_api.py", encode(orchard.read("_ffi_api.py")))
    orchard.migrate()
    plain.migrate()
    assert (orchard.root / PACKAGE / "_ffi_api.py").read_bytes() == encode(
        plain.read("_ffi_api.py")
    )


def test_directives_stay_only_where_code_needs_them(orchard):
    directives = f"""\
{MARK}(import): tvm_ffi.Tensor(type_checking_only)
{MARK}(import): ffi.cpp
{MARK}(import): tvm_ffi.convert
{MARK}(object): Array(ty_map = typing.List)
{MARK}(object): orchard.Tree(ty_map = tvm_ffi.Object)
def build(x: Tensor, y: Object):
    return cpp
"""
    orchard.put("_ffi_api.py", orchard.read("_ffi_api.py") + directives)
    words = " ".join(words for _, words in orchard.listed(orchard.migrate()))
    assert "type map of 'Array' is gone" in words and "tvm_ffi.cpp is imported" in words
    text = orchard.read("_ffi_api.py")
    assert "convert" not in text and "ty_map" not in text
    assert all(f"(import): ffi.{n}(type_checking_only)" in text for n in ("Tensor", "Object"))
    orchard.python("import orchard; assert orchard._ffi_api.build(1, 2).__name__ == 'tvm_ffi.cpp'")


def test_the_section_of_the_first_releases_is_renamed(bare):
    blocks = ("import", "from typing import Any"), ("global/orchard", "def grow(_0: Any): ...")
    text = "".join(f"{MARK}(begin): {n}\n# fmt: off\n{body}\n{MARK}(end)\n" for n, body in blocks)
    bare.put("api.py", text + "import tvm_ffi\ntvm_ffi.init_ffi_api('orchard', __name__)\n")
    bare.migrate()
    bare.python("from orchard.api import grow; assert grow(1) == 2 and grow.__wrapped__")


def test_a_skipped_file_is_only_reported(orchard):
    text = f"{MARK}(skip-file)\nimport tvm_ffi\ntvm_ffi.init_ffi_api('orchard', __name__)\n"
    orchard.put("mine.py", text)
    assert f"{PACKAGE}/mine.py:2: " in orchard.migrate().stderr
    assert orchard.read("mine.py") == text


def test_a_base_from_another_package_is_listed(bare):
    text = "import other, tvm_ffi\n@tvm_ffi.register_object('orchard.Tree')\nclass A(other.B): ..."
    bare.put("trees.py", text)
    bare.put(
        "woods.py", "from other.deep import C\nfrom . import base\n@base.c_class()\nclass D(C): ..."
    )
    said = bare.migrate().stderr
    assert "A derives from other.B" in said and said.count("has to move too") == 1


@pytest.mark.parametrize("options", [[], ["--bundle"]])
def test_a_package_without_blocks_needs_no_library(bare, options):
    bare.put("jit.py", b"\xef\xbb\xbfimport tvm_ffi\r\nload = tvm_ffi.load_module\r\n")
    bare.run("migrate", PACKAGE, *options)
    home = "._stubgen" if options else "stubgen"
    assert bare.read("jit.py").startswith(f"\ufefffrom {home} import ffi as tvm_ffi\r\n")
    assert ("ffi-stubgen" in (bare.root / "pyproject.toml").read_text()) == (not options)
    bare.python(f"import orchard.jit; assert orchard.jit.load({LIBRARY!r}).grow(1) == 101")
    assert "files changed: 0" in bare.run("migrate", PACKAGE).stdout
    if options:
        bare.run("check")


def test_blocks_need_their_library(orchard):
    before = orchard.snapshot()
    assert "name them with --lib" in orchard.run("migrate", PACKAGE, code=2).stderr
    assert orchard.snapshot() == before


def test_cmakes_project_folder_is_the_nearest_with_a_project(tmp_path):
    (tmp_path / "cpp").mkdir()
    (tmp_path / "CMakeLists.txt").write_text("PROJECT (zoo)\n")
    call = '# project(no)\ntvm_ffi_configure_target(a STUB_DIR "${PROJECT_SOURCE_DIR}/python")'
    (tmp_path / "cpp/CMakeLists.txt").write_text(call)
    (change,) = overwriting_steps(tmp_path / "python/zoo", tmp_path)
    assert change.after == b"# project(no)\ntvm_ffi_configure_target(a)"
    (tmp_path / "cpp/CMakeLists.txt").write_text(f"project(inner)\n{call}")
    assert not [*overwriting_steps(tmp_path / "python/zoo", tmp_path)]


@pytest.mark.parametrize(
    ("name", "text", "after", "lines"),
    [
        ("CMakeLists.txt", "{}(a\r\n STUB_DIR python/zoo\r\n STUB_PKG é B)", "{}(a B)", []),
        ("CMakeLists.txt", '{}(a STUB_DIR "python" # why\n STUB_INIT ON)', "{}(a # why\n )", []),
        ("CMakeLists.txt", '{} (a STUB_DIR "${{OUT}}")', None, [1]),
        ("CMakeLists.txt", "{}(a\n STUB_DIR .)", None, [2]),
        ("src/CMakeLists.txt", "{}(a STUB_DIR ../python)", "{}(a)", []),
        ("src/CMakeLists.txt", "{}(a STUB_DIR python)", None, []),
        ("CMakeLists.txt", "{}(a STUB_DIR . STUB_TARGET rust)", None, []),
        ("CMakeLists.txt", "#[[\n{}(a STUB_DIR python)\n]]", None, []),
        ("CMakeLists.txt", "{}(a)\nother(STUB_DIR python)", None, []),
        (".pre-commit-config.yaml", "# tvm-ffi-stubgen\nentry: tvm-ffi-stubgen python", None, [2]),
        (
            "cmake/stubs.cmake",
            "add_custom_command(COMMAND python -m tvm_ffi.stub.cli .)",
            None,
            [1],
        ),
    ],
)
@pytest.mark.parametrize("command", ["tvm_ffi_configure_target", "\ufeffTVM_FFI_CONFIGURE_TARGET"])
def test_build_steps_that_would_overwrite_the_package(tmp_path, command, name, text, after, lines):
    (tmp_path / "other.py").write_text(f"{MARK}(begin): global/other\n# fmt: off\n{MARK}(end)\n")
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(text.format(command).encode())
    steps = [*overwriting_steps(tmp_path / "python/zoo", tmp_path)]
    if after:
        assert steps.pop(0).after == after.format(command).encode()
    assert [step.line for step in steps] == lines


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('[project]\nname = "a"\n', '[project]\nname = "a"\ndependencies = ["ffi-stubgen"]\n'),
        (
            '\ufeff[project]\r\ndependencies = [\r\n  "b",\r\n]\r\n',
            '\ufeff[project]\r\ndependencies = [\r\n  "b",\r\n  "ffi-stubgen",\r\n]\r\n',
        ),
        ('[project]\ndependencies = ["FFI_stubgen>=1"]\n',) * 2,
        ('[project]\ndynamic = ["dependencies"]\n', "not listed here"),
        ("[tool.stubgen]\n", "not listed here"),
        ("[project]\ndependencies = 3\n", "a list of strings"),
    ],
)
def test_the_dependency_is_added_or_asked_for(before, after):
    outcome = with_dependency(Change(Path("pyproject.toml"), None, before.encode()))
    assert outcome.after == after.encode() if "[" in after else after in str(outcome)


@pytest.mark.parametrize(
    ("namespaces", "prefix"),
    [
        ({"api.py": "zoo", "cats/api.py": "zoo.cats"}, "zoo"),
        ({"binding/api.py": "zoo.binding", "binding/a/api.py": "zoo.binding.a"}, "zoo"),
        ({"a.py": "org.zoo.cats", "b.py": "org.zoo.dogs"}, "org.zoo"),
        ({"a.py": "ir", "b.py": "tir"}, ""),
    ],
)
def test_the_prefix_follows_from_the_markers(namespaces, prefix):
    top = Path("/package")
    assert infer_prefix(top, [(top / name, each) for name, each in namespaces.items()]) == prefix


def test_counterparts_are_only_what_the_run_time_has():
    same = "core.Object", "container.Array", "dataclasses", "dataclasses.c_class", "float32"
    absent = "cpp", "cpp.load", "libinfo.include_paths", "testing.TestIntPair"
    expected = {**{name: name for name in same}, **dict.fromkeys(absent)}
    expected |= {"_dtype.DataTypeCode": "core.DataTypeCode"}
    assert {name: counterpart(f"tvm_ffi.{name}") for name in expected} == expected
