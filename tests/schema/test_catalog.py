import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stubgen.problems import StubgenError
from stubgen.schema.catalog import load_catalog
from stubgen.schema.layout import layout_of
from stubgen.schema.model import TypeRef
from tests.schema.helpers import ZOO, catalog_of, problems_of
from tests.schema.test_positions import all_keys
from tests.support import ROOT, run_python

FIELD_A = 'types."zoo.Pair".fields[0]'


def test_the_built_in_types_are_always_there():
    catalog = load_catalog(None)
    assert [item.key for item in catalog.lineage("ffi.IntEnum")][:2] == ["ffi.Object", "ffi.Enum"]
    assert catalog.builtin == {*catalog.types, *catalog.functions}


def test_a_dump_is_read(tmp_path):
    catalog = catalog_of(tmp_path, zoo_json=ZOO)
    assert catalog.libraries["zoo"].location == str(tmp_path.parent / "build/libzoo.so")
    assert catalog.types["zoo.Pair"].parent == "ffi.Object"
    assert catalog.functions["zoo.add"].signature.returns == TypeRef("int")
    assert catalog.functions["zoo.packed"].signature is None
    assert "zoo.add" not in catalog.builtin


def test_the_shipped_schemas():
    catalog = load_catalog(ROOT / "schemas")
    constructor = catalog.types["ir.IntImm"].constructor
    assert constructor.kind == "function"
    assert [param.name for param in constructor.signature.params] == ["dtype", "value", "loc"]
    memory = catalog.functions["runtime.GetCudaFreeMemory"]
    assert (memory.library, memory.lookup) == ("tvm_runtime", "lazy")
    assert catalog.libraries["tvm_tirx_compiler"].needs == ("tvm_runtime",)
    assert catalog.header("tvm_ffi_abi") is catalog.header("tvm_ffi_abi")


def test_loading_imports_nothing_native_or_heavy():
    run_python("""
        import pathlib, sys
        from stubgen.schema.catalog import BUILTIN, load_catalog
        load_catalog(BUILTIN.parent)
        assert not {"stubgen.ffi", "ctypes", "clang", "subprocess"} & set(sys.modules)
    """)


def test_only_named_schemas_are_read(tmp_path):
    for name, content in {"zoo.json": ZOO, "other.json": "{", "other.toml": "["}.items():
        (tmp_path / name).write_text(content)
    assert "zoo.Pair" in load_catalog(tmp_path, ["zoo"]).types
    with pytest.raises(
        StubgenError, match="zo.json:1: there is no such schema; did you mean 'zoo'"
    ):
        load_catalog(tmp_path, ["zo"])


def test_hidden_files_and_json_schemas_are_passed_over(tmp_path):
    for name in ("._zoo.json", "dump.schema.json", "pyproject.toml"):
        (tmp_path / name).write_text("{")
    assert "zoo.Pair" in catalog_of(tmp_path, zoo_json=ZOO).types


def test_a_pending_dump_needs_no_folder(tmp_path):
    folder = tmp_path / "absent"
    assert "zoo.Pair" in load_catalog(folder, ["zoo"], {folder / "zoo.json": ZOO}).types
    with pytest.raises(StubgenError, match="absent:1: cannot read schemas"):
        load_catalog(folder)


def test_all_problems_come_in_one_run(tmp_path):
    broken = (
        ZOO.replace('"size": 48', '"sise": 48')
        .replace('"offset": 32', '"offset": 28')
        .replace('"float"', '"ffi.Array["')
        .replace('{"library": "zoo"}', '{"library": "zo"}')
    )
    found = problems_of(tmp_path, zoo_json=broken, zoo_toml='\n[types."zoo.Par"]\n')
    expected = [
        "zoo.json:9: unknown key 'sise' in types.\"zoo.Pair\"; did you mean 'size'?",
        "zoo.json:13: the field b of zoo.Pair overlaps the field a",
        "zoo.json:16: the type 'ffi.Array[' is malformed",
        "zoo.json:22: unknown library 'zo'; did you mean 'zoo'?",
        "zoo.toml:2: types.\"zoo.Par\" matches nothing; did you mean 'zoo.Pair'?",
    ]
    assert [line[: len(start)] for line, start in zip(found, expected, strict=True)] == expected


def test_an_unreadable_dump_leaves_only_its_overlays_own_faults(tmp_path):
    found = problems_of(tmp_path, zoo_json="{", zoo_toml='[functions."zoo.add"]\nskip = 1\n')
    assert [problem.split()[0] for problem in found] == ["zoo.json:1:", "zoo.toml:2:"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('"offset": 32', '"offset": 24', "13: the field b of zoo.Pair overlaps the field a"),
        ('"offset": 32', '"offset": 40', "13: the field b of zoo.Pair is out of range"),
        ('"offset": 24', '"offset": -8', f"12: {FIELD_A}.offset is -8, not an integer of 24"),
        (', "size": 8', "", "12: the field a of zoo.Pair has an offset but no size"),
        ('"size": 8', '"size": 0', f"12: {FIELD_A}.size is 0, not an integer of 1 or more"),
        ('"size": 8', '"alignment": 3', "12: the field a of zoo.Pair has the alignment 3"),
        ("48", str(2**40), "9: the size 1099511627776 of zoo.Pair is out of range"),
        ("48", '"48"', "9: types.\"zoo.Pair\".size is '48', not an integer"),
        ('"name": "b"', '"name": "a"', "13: zoo.Pair has two fields named a"),
        ('"name": "b", ', "", "13: types.\"zoo.Pair\".fields[1] has no 'name'"),
        ('"size": 48', '"parent": "ffi.Enun"', "9: the parent 'ffi.Enun' of zoo.Pair is in no"),
        ('"size": 48', '"parent": "zoo.Pair"', "9: inheritance cycle: zoo.Pair -> zoo.Pair"),
        ('"explicit"', '"magic"', "10: types.\"zoo.Pair\".constructor.kind is 'magic'"),
        ('"../build', '"/build', "4: '/build/libzoo.so' is not a portable location"),
        ('"location": "../build/libzoo.so", ', "", "4: libraries.zoo has no 'location'"),
        ('["float"]', "1", '16: types."zoo.Pair".methods[0].params is 1, not a list'),
        ('"exports"', '"needs": ["zoo"], "exports"', "4: libraries need each other: zoo -> zoo"),
    ],
)
def test_a_fault_in_a_dump(tmp_path, old, new, expected):
    (problem,) = problems_of(tmp_path, zoo_json=ZOO.replace(old, new))
    assert problem.startswith(f"zoo.json:{expected}")


def test_a_table_that_is_left_out_is_not_missed_by_an_overlay(tmp_path):
    files = {
        "zoo_json": ZOO.replace('"name": "a", ', ""),
        "zoo_toml": 'types."zoo.Pair".fields.b.doc = "B."',
    }
    (problem,) = problems_of(tmp_path, **files)
    assert problem.startswith(f"zoo.json:12: {FIELD_A} has no 'name'")


def test_a_cycle_is_reported_once(tmp_path):
    parents = {"a.Tail": "a.B", "a.B": "a.C", "a.C": "a.B", "a.Z": "a.Tail"}
    types = {key: {"parent": parent} for key, parent in parents.items()}
    (problem,) = problems_of(tmp_path, a_json={"format": 1, "types": types})
    assert problem.startswith("a.json:8: inheritance cycle: a.B -> a.C -> a.B")


def test_inheritance_depth_is_limited(tmp_path):
    types = {"t0": {}} | {f"t{i}": {"parent": f"t{i - 1}"} for i in range(1, 1000)}
    (problem,) = problems_of(tmp_path, a_json={"format": 1, "types": types})
    assert "t100 has more ancestors than the limit of 100" in problem


def test_two_schemas_that_disagree_name_both_places(tmp_path):
    other = "\n" + ZOO.replace('"type": "Any"', '"type": "ffi.String"').replace('"int"]', '"bool"]')
    first, second = problems_of(tmp_path, a_json=ZOO, b_json=other)
    assert first.startswith(
        "b.json:11: two schemas disagree on zoo.Pair: "
        "'params' of the constructor is (bool) here but (int) in a.json:10;"
    )
    assert second.startswith("b.json:14: two schemas disagree on zoo.Pair: 'type' of the field b")


def test_two_schemas_may_not_place_one_library_differently(tmp_path):
    (problem,) = problems_of(tmp_path, a_json=ZOO, b_json=ZOO.replace("build", "dist"))
    assert problem.startswith("b.json:4: two schemas disagree on where the library zoo is")


@pytest.mark.parametrize("richer", ["a_json", "z_json"])
def test_names_and_docs_are_no_disagreement(tmp_path, richer):
    named = ZOO.replace('["int", "Any"]', '["x: int", "y: Any"]').replace("Café", "Other")
    catalog = catalog_of(tmp_path, m_json=ZOO, **{richer: named})
    assert [param.name for param in catalog.functions["zoo.add"].signature.params] == ["x", "y"]


def test_the_entries_of_an_enum_add_up(tmp_path):
    def colors(*names):
        entries = [{"name": name, "value": value} for value, name in enumerate(names)]
        return {"format": 1, "types": {"Color": {"parent": "ffi.Enum", "entries": entries}}}

    catalog = catalog_of(tmp_path, a_json=colors("red", "tan"), b_json=colors("red", "blue"))
    assert [entry.name for entry in catalog.types["Color"].entries] == ["red", "tan", "blue"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(
    st.sampled_from(list(all_keys(json.loads(ZOO)))),
    st.sampled_from([None, True, -1, 0, 2**70, 1.5, "", "x[", [], [[]], {}, {"a": {}}]),
)
def test_any_value_anywhere_loads_or_is_a_problem(tmp_path, keys, value):
    data = table = json.loads(ZOO)
    for key in keys[:-1]:
        table = table[key]
    table[keys[-1]] = value
    try:
        catalog = catalog_of(tmp_path, zoo_json=data)
    except StubgenError as error:
        assert all(problem.path.name == "zoo.json" and problem.line for problem in error.problems)
    else:
        assert all(layout.size or layout.reason for layout in _layouts(catalog))


def _layouts(catalog):
    return (layout_of(catalog.lineage(key)) for key in catalog.types)
