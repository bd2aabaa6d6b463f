"""`migrate` on the ways in which people register classes by hand, and on their build files."""

import codecs
import shutil
from pathlib import Path

import pytest

from stubgen.migrate.build_steps import overwriting_steps
from stubgen.migrate.origins import counterpart
from stubgen.migrate.package import infer_prefix
from tests.migrate.orchard import MARK, PACKAGE
from tests.support import compile_library


@pytest.fixture
def bare(orchard):
    """The project with an empty package."""
    shutil.rmtree(orchard.root / PACKAGE)
    (orchard.root / "CMakeLists.txt").unlink()
    orchard.put("__init__.py", "")
    return orchard


def test_classes_without_blocks_get_one_whatever_their_shape(bare):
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


        @ffi.register_object("orchard._Graft")
        class Graft:
            pass


        @ffi.register_object("orchard.Basket")
        class Basket(ffi.Object):
            def __init__(self, size):
                self.__init_handle_by_constructor__(ffi.get_global_func("orchard.Basket"), size)""",
    )
    listed = bare.listed(bare.migrate())
    bare.python("""
        from orchard.trees import Apple, Basket, Graft, Tree
        from stubgen import ffi
        apple = Apple(4, "cox")
        assert (apple.height, apple.shade(), apple.describe()) == (4, 8, "Apple")
        assert (apple.colour, Apple.__doc__, Graft(2).age) == ("red", "é", 2)
        apple.note = "asked for by __slots__"
        assert vars(apple) == {"note": "asked for by __slots__"}
        assert issubclass(Basket, ffi.ObjectRef)
    """)
    text = bare.read("trees.py") + bare.read("base.py")
    assert all(comment in text for comment in ("# the key", "# How tall it is.", "# the root"))
    disabled = [line for line, words in listed if "now a comment" in words]
    expected = "height: int = field(default=0)", "if TYPE_CHECKING:"
    assert disabled == [f"# {line}" for line in expected]
    assert any(line == "class Tree(Base):" and "options eq" in words for line, words in listed)
    assert any("__init_handle_by" in line and "ffi.adopt" in words for line, words in listed)
    bare.run("check")
    assert "files changed: 0" in bare.migrate().stdout


def test_a_constructor_of_ones_own_works_and_a_changed_search_is_listed(bare):
    bare.put(
        "trees.py",
        """\
        from tvm_ffi import Object, register_object
        from tvm_ffi.libinfo import load_lib_module

        try:
            LIB = load_lib_module("orchard", "orchard", extra_lib_paths=["elsewhere"])
        except RuntimeError:
            LIB = None


        @register_object("orchard.Tree")
        class Tree(Object):
            def __init__(self, feet=10):
                self.__ffi_init__(feet * 30)
        """,
    )
    said = [words for line, words in bare.listed(bare.migrate()) if "load_module" in line]
    assert len(said) == 2 and "['elsewhere']" in str(said) and "OSError" in str(said)
    bare.python("from orchard.trees import Tree; assert Tree().height == 300")


def test_a_function_called_ffi_does_not_hide_the_run_time(bare):
    library = shutil.copy(compile_library("plugin.c", "-DNAME=orchard.ffi"), bare.root)
    bare.put(
        "api.py",
        """\
        from tvm_ffi import init_ffi_api
        from tvm_ffi.libinfo import load_lib_module

        LIB = load_lib_module("orchard", "plugin")
        init_ffi_api("orchard", __name__)
        """,
    )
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
    assert not bare.migrate().stderr
    bare.python("import orchard.api; assert orchard.api.grow(1) == 2")


def test_a_skipped_file_is_only_reported(orchard):
    text = f"{MARK}(skip-file)\nimport tvm_ffi\ntvm_ffi.init_ffi_api('orchard', __name__)\n"
    orchard.put("mine.py", text)
    assert f"{PACKAGE}/mine.py:3: " in orchard.migrate().stderr
    assert orchard.read("mine.py") == text


def test_spacing_that_libcst_would_change_is_refused_only_in_a_file_to_edit(orchard):
    odd = "try:\n    pass\nexcept OSError :\n    pass\n"
    raw = orchard.read("raw.py")
    orchard.put("raw.py", odd + raw)
    before = orchard.snapshot()
    assert f"{PACKAGE}/raw.py:3: libcst cannot edit" in orchard.migrate(code=2).stderr
    assert orchard.snapshot() == before
    orchard.put("raw.py", raw)
    orchard.put("legacy.py", odd + orchard.read("legacy.py"))
    orchard.migrate()
    assert orchard.read("legacy.py").startswith(odd)


def test_a_base_that_stays_upstreams_is_an_error(bare):
    classes = ("other.Plant", "Plant(tvm_ffi.Object)"), ("orchard.Tree", "Tree(Plant)")
    text = "".join(f"@tvm_ffi.register_object({k!r})\nclass {c}:\n    pass\n" for k, c in classes)
    bare.put("trees.py", f"import tvm_ffi\n{text}")
    assert "trees.py:6: Tree derives from Plant" in bare.migrate(code=2).stderr


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("CMakeLists.txt", "tvm_ffi_configure_target(a\n STUB_DIR python/zoo)", [2]),
        ("CMakeLists.txt", 'TVM_FFI_CONFIGURE_TARGET (a STUB_DIR "${OUT}")', [1]),
        ("src/CMakeLists.txt", "tvm_ffi_configure_target(a STUB_DIR ../python)", [1]),
        ("src/CMakeLists.txt", "tvm_ffi_configure_target(a STUB_DIR python)", []),
        ("CMakeLists.txt", "tvm_ffi_configure_target(a STUB_DIR . STUB_TARGET rust)", []),
        ("CMakeLists.txt", "#[[\ntvm_ffi_configure_target(a STUB_DIR python)\n]]", []),
        ("CMakeLists.txt", "tvm_ffi_configure_target(a)\nother(STUB_DIR python)", []),
        (".pre-commit-config.yaml", "# tvm-ffi-stubgen\nentry: tvm-ffi-stubgen python", [2]),
        ("cmake/stubs.cmake", "add_custom_command(COMMAND python -m tvm_ffi.stub.cli .)", [1]),
    ],
)
def test_build_steps_that_would_overwrite_the_package(tmp_path, name, text, lines):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(text)
    assert [step.line for step in overwriting_steps(tmp_path / "python/zoo", tmp_path)] == lines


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


def test_remedies_name_only_what_the_run_time_has():
    expected = {
        "core.Object": "Object",
        "container.Array": "container.Array",
        "dataclasses": "dataclasses",
        "dataclasses.py_class": "dataclasses.py_class",
        "Tensor.shape": "Tensor",
        "float32": "float32",
        **dict.fromkeys(["cpp.load", "core", "dataclasses.c_class", "libinfo.include_paths"]),
    }
    assert {name: counterpart(f"tvm_ffi.{name}") for name in expected} == expected
