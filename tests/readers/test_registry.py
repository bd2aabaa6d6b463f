"""What is read from real libraries."""

import json
import math

import pytest

from stubgen.commands.dump import dump_text
from stubgen.config import load_config
from stubgen.readers.registry.reader import limit_to, read_registry
from stubgen.schema.forms.json_writer import schema_text
from stubgen.schema.layout import layout_of
from stubgen.schema.model import Default, Param, Signature, TypeRef
from tests.schema.helpers import catalog_of
from tests.support import ROOT, TESTING_LIB, TIRX_LIBS, TVM_LIBS, compile_library, package_dir

INT = TypeRef("int")


def dumped(folder, *libraries, prefixes=()):
    """The catalog of a dump, so that all which is checked has been through the file."""
    text = schema_text(limit_to(read_registry(libraries), prefixes), folder)
    json.loads(text, parse_constant=pytest.fail)  # strict JSON has no NaN or Infinity
    return catalog_of(folder, dump_json=text)


@pytest.fixture(scope="module")
def testing(tmp_path_factory):
    return dumped(tmp_path_factory.mktemp("testing"), TESTING_LIB)


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return dumped(tmp_path_factory.mktemp("awkward"), str(compile_library("awkward_fields.cc")))


@pytest.mark.parametrize("name", ["ffi.json", "tirx.json"])
def test_the_shipped_dumps_are_current(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    path = ROOT / "schemas" / name
    dump = load_config().dumps[path]
    assert dump_text(dump._replace(libs=dump.libs[::-1]), path) == path.read_text()


def test_constructors_methods_and_flags(testing):
    pair = testing.types["testing.TestIntPair"]
    assert (pair.final, pair.size, pair.constructor.kind) == (True, 40, "explicit")
    assert pair.constructor.signature.params == (Param(INT), Param(INT))
    assert [(method.name, method.signature) for method in pair.methods] == [
        ("sum", Signature((), INT))
    ]
    assert testing.types["testing.TestCxxNoAutoInit"].constructor is None
    auto = testing.types["testing.TestCxxAutoInitKwOnlyDefaults"]
    assert auto.constructor.kind == "automatic"
    assert [(field.init, field.kw_only, field.default is not None) for field in auto.fields] == [
        (True, False, False),
        (True, False, True),
        (True, True, False),
        (True, True, True),
        (False, False, True),
    ]


def test_hidden_members_and_vtables_make_a_type_opaque(testing):
    assert layout_of(testing.lineage("testing.TestCxxClassDerivedDerived")).mirrored
    assert not layout_of(testing.lineage("testing.TestCxxClassHiddenField")).mirrored
    assert not layout_of(testing.lineage("testing.TestCxxClassPolymorphic")).mirrored


def test_exports_with_metadata_and_docs(testing):
    exports = {export.name: export for export in testing.libraries["tvm_ffi_testing"].exports}
    add = exports["testing_dll_test_add_with_docstring"]
    assert add.signature == Signature((Param(INT), Param(INT)), INT)
    assert add.doc.startswith("Add two integers")


def test_an_export_without_metadata(awkward):
    (export,) = awkward.libraries["awkward_fields"].exports
    assert (export.name, export.signature) == ("untyped", None)


def test_signs_defaults_and_docs(awkward):
    byte, small, wide, high, low, unknown, text, items = awkward.types["awkward.Numbers"].fields
    assert (byte.signed, small.signed, wide.signed) == (False, True, False)
    assert (high.default.value, low.default.value) == (math.inf, -math.inf)
    assert math.isnan(unknown.default.value)
    assert text.default == Default("longer than a small string")
    assert items.default == Default(literal=False)
    assert byte.doc == 'Café "\\\N{REPLACEMENT CHARACTER}'


def test_a_real_union_is_opaque_and_no_error(awkward):
    assert "overlaps" in layout_of(awkward.lineage("awkward.Union")).reason


def test_each_entry_has_its_provider(tmp_path):
    catalog = dumped(tmp_path, *TIRX_LIBS)
    assert catalog.functions["runtime.NumThreads"].library == "tvm_runtime"
    assert catalog.functions["ffi.Module.load_from_bytes.c"].library == "tvm_tirx_compiler"
    entries = {entry.name: entry.library for entry in catalog.types["runtime.MemoryScope"].entries}
    assert (entries["shared"], entries["tmem"]) == (None, "tvm_tirx_compiler")


def test_a_prefix_keeps_ancestors_and_their_constructors(tmp_path):
    catalog = dumped(tmp_path, *TIRX_LIBS, prefixes=["prim."])
    outside = {*catalog.types, *catalog.functions} - catalog.builtin
    assert {name for name in outside if not name.startswith("prim.")} == {"ir.Expr"}
    assert [field.name for field in layout_of(catalog.lineage("prim.Add")).fields] == [
        "loc",
        "ty",
        "a",
        "b",
    ]


def test_a_path_into_an_installed_package_is_recorded_by_package(tmp_path):
    path = package_dir("tvm_ffi") / "lib/libtvm_ffi_testing.so"
    assert dumped(tmp_path, str(path)).libraries["tvm_ffi_testing"].location == TESTING_LIB


def test_all_of_apache_tvm(tmp_path):
    catalog = dumped(tmp_path, *TVM_LIBS)
    assert len(catalog.types.keys() - catalog.builtin) == 478
    assert sum(not name.startswith("ffi.") for name in catalog.functions) == 1871


WAITING = """
#include <tvm/ffi/reflection/registry.h>
#include <thread>
namespace ffi = tvm::ffi;
struct PoolObj : ffi::Object {
  int64_t id = 0;
  int64_t workers = 0;
  ~PoolObj() { if (workers) std::this_thread::sleep_for(std::chrono::hours(1)); }
  TVM_FFI_DECLARE_OBJECT_INFO_FINAL("waiting.Pool", PoolObj, ffi::Object);
};
TVM_FFI_STATIC_INIT_BLOCK() {
  ffi::reflection::ObjectDef<PoolObj>().def_ro("id", &PoolObj::id);
  ffi::reflection::GlobalDef().def("waiting.make", [](ffi::Function) {
    return ffi::make_arc<PoolObj>();
  });
}
"""


def test_a_type_whose_trial_hangs_is_not_taken_for_safe(tmp_path):
    (tmp_path / "waiting.cc").write_text(WAITING)
    schema = read_registry([str(compile_library(tmp_path / "waiting.cc"))])
    assert schema.types["waiting.Pool"].constructor.incomplete
