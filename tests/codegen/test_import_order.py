import itertools
import random

import pytest

from tests.codegen.helpers import SECTION, assert_any_module_first, declared, generate
from tests.project import MARK, block
from tests.support import run_python

FILES = {
    "zoo": "__init__.py",
    "zoo.a": "a/__init__.py",
    "zoo.a.x": "a/x/__init__.py",
    "zoo.a.x.y": "a/x/y.py",
    "zoo.b": "b/__init__.py",
    "zoo.b.x": "b/x.py",
    "zoo.c": "c.py",
}


def bind(root, parents, root_is_marked=True):
    """Each type in the module that its key names. Returns code that checks the bases."""
    overlay = "".join(declared("types", k, f'parent = "{up}"') for k, up in parents.items())
    used = {key.rpartition(".")[0] for key in parents}
    files = {
        file: (f"{MARK}(prefix): {name}\n" if name in used else "") + SECTION
        for name, file in FILES.items()
        if root_is_marked or name != "zoo"
    }
    generate(root, files, overlay)
    pairs = [(key, parent) for key, parent in parents.items() if parent != "ffi.Object"]
    return "import zoo\n" + "".join(f"assert {k}.__bases__ == ({p},), {k}\n" for k, p in pairs)


@pytest.mark.parametrize("seed", range(8))
def test_any_module_first_whatever_inherits_from_what(tmp_path, seed):
    chance, parents = random.Random(seed), {}
    has_root = seed % 4 != 0
    for number in range(3 + 3 * seed):
        namespace = chance.choice(list(FILES)[0 if has_root else 1 :])
        parents[f"{namespace}.T{number}"] = chance.choice(["ffi.Object", *parents][-3:])
    assert_any_module_first(tmp_path, "zoo", bind(tmp_path, parents, has_root))


def test_a_module_counts_as_importing_the_packages_above_its_base(tmp_path):
    keys = ["ffi.Object", "zoo.b.x.One", "zoo.c.Two", "zoo.b.Three"]
    parents = {key: parent for parent, key in itertools.pairwise(keys)}
    assert_any_module_first(tmp_path, "zoo", bind(tmp_path, parents))


def test_without_a_cycle_the_import_is_plain_and_the_root_stays_cheap(tmp_path):
    bind(tmp_path, {"zoo.c.One": "ffi.Object", "zoo.b.x.Two": "zoo.c.One"})
    assert "\nfrom ..c import One\n" in (tmp_path / "zoo/b/x.py").read_text()
    code = """
        import sys, zoo
        assert [name for name in sys.modules if name.startswith("zoo")] == ["zoo"]
        assert zoo.b.x.Two and "zoo.a" not in sys.modules and not hasattr(zoo, "nothing")
    """
    run_python(code, cwd=tmp_path)


def test_a_child_block_may_stand_above_its_parent(tmp_path):
    generate(tmp_path, {"a.py": SECTION + block("object/zoo.Cat") + block("object/zoo.Animal")})
    assert_any_module_first(tmp_path, "zoo", "from zoo.a import *; assert Cat.__base__ is Animal")


@pytest.mark.parametrize(
    "early", ["from .cats import Cat\n", "import zoo.cats\n", block("export/cats")]
)
def test_the_root_may_import_a_child_above_its_own_section(tmp_path, early):
    files = {
        "__init__.py": early + SECTION + block("object/zoo.Animal"),
        "cats.py": SECTION + block("object/zoo.Cat"),
    }
    generate(tmp_path, files)
    assert_any_module_first(
        tmp_path, "zoo", "import zoo; assert zoo.cats.Cat.__base__ is zoo.Animal"
    )
