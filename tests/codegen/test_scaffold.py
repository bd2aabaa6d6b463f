"""A package for a schema in which every name is chosen to collide with another."""

import random

import pytest

from stubgen.blocks.writing import write_all
from stubgen.codegen.formatting import changes_for
from stubgen.codegen.pipeline import find_revisions
from stubgen.codegen.placement.scaffold import Scaffold
from tests.codegen.helpers import assert_tools_content, assert_type_hints_resolve, edits_by_shape
from tests.project import Project
from tests.schema.helpers import catalog_of

WORDS = """from from_ self cls int str bool float property staticmethod object __x __x__ _x_ ffi
_ffi ctypes builtins annotations Any Final ClassVar final Sequence Mapping TYPE_CHECKING TypeAlias
Obj A AObj B _B a-b a_b 2d _package _zoo _type_ __getattr__ __all__ name value same_as
args None"""


def colliding_schema(chance):
    def words(most):
        return chance.sample(WORDS.split(), chance.randrange(most))

    namespaces = ["", *(".".join(words(3)) for _ in range(8))]

    def key():
        # mypy takes a later class of that name for the generic builtin.
        last = chance.choice(WORDS.split()).replace("staticmethod", "Warning")
        return f"n.{chance.choice(namespaces)}.{last}".replace("..", ".")

    keys = list(dict.fromkeys(key() for _ in range(40)))
    keys += [f"{outer}.Inner" for outer in keys[:3]]

    def type_name():
        simple = chance.choice(
            [*keys, *["int", "float", "bool", "ffi.String", "Any", "Device"] * 6]
        )
        return chance.choice(["{}", "ffi.Array[{}]", "ffi.Map[int, Optional[{}]]"]).format(simple)

    def signature():
        names = [word for word in words(4) if word.isidentifier()]
        params = [type_name(), *(f"{name}: {type_name()}" for name in names)]
        return {"params": params, "returns": type_name()}

    types = {}
    for name in keys:
        types[name] = {
            "library": "zoo",
            "parent": chance.choice(["ffi.Object"] * 8 + ["ffi.Enum", *types]),
            "fields": [
                {"name": word, "type": type_name(), "writable": chance.random() < 0.5}
                for word in words(5)
            ],
            "methods": [
                {"name": word, "static": chance.random() < 0.3, **signature()} for word in words(5)
            ],
            "constructor": {"kind": "automatic"},
        }
        if types[name]["parent"] == "ffi.Enum":
            types[name]["entries"] = [{"name": w, "value": n} for n, w in enumerate(words(9))]
    functions = {key(): {"library": "zoo", **signature()} for _ in range(40)}
    libraries = {"zoo": {"location": "../build/libzoo.so"}}
    return {"format": 1, "libraries": libraries, "types": types, "functions": functions}


@pytest.mark.parametrize("seed", (3, 22))
def test_colliding_names_give_a_sound_package(tmp_path, seed):
    project = Project(tmp_path)
    catalog = catalog_of(tmp_path / "schemas", zoo_json=colliding_schema(random.Random(seed)))
    documents = Scaffold(catalog, tmp_path / "bound", "n", []).documents
    changes = changes_for(find_revisions(catalog, documents, checksums=False), {})
    write_all(change._replace(before=None) for change in changes)
    project.configure("checksum = false")
    project.succeed("check", "bound")
    assert not [edit for change in changes for edit in edits_by_shape(change.path)]
    assert_type_hints_resolve(tmp_path, "bound")
    assert_tools_content(tmp_path, "bound")


def test_a_name_with_two_dots_in_a_row_is_bound(tmp_path):
    schema = {"format": 1, "types": {"n.a..B": {}}, "functions": {"n.a..f": {}}}
    catalog = catalog_of(tmp_path, n_json=schema)
    plan = Scaffold(catalog, tmp_path / "n", "n", [])
    names = {block.name for document in plan.documents for block in document.blocks}
    assert {"object/n.a..B", "function/n.a..f"} <= names
    assert find_revisions(catalog, plan.documents, False)
