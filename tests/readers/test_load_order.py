"""Libraries that depend on each other in every way give one schema in any order."""

import shutil
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen.problems import StubgenError
from stubgen.readers.registry.load_order import LoadOrder, Step
from stubgen.readers.registry.reader import read_registry
from tests.schema.helpers import plugin
from tests.support import TIRX_LIBS, TVM_LIBS


def read_in_both_orders(*libraries):
    schema = read_registry(libraries)
    assert schema == read_registry(libraries[::-1])
    return schema


def needs(schema):
    return {name: library.needs for name, library in schema.libraries.items() if library.needs}


def providers(schema):
    return {name: item.library for name, item in (schema.types | schema.functions).items()}


def linked_to(library, rpath=True):
    folder, name = Path(library).parent, Path(library).name
    flags = ["-Wl,--no-as-needed", f"-L{folder}", f"-l:{name}"]
    return [*flags, f"-Wl,-rpath,{folder}"] if rpath else flags


def test_unrelated_libraries_need_nothing():
    schema = read_in_both_orders(plugin("a"), plugin("y"), plugin("a"), "tvm_ffi:tvm_ffi")
    assert (needs(schema), providers(schema)) == ({}, {"a.f": "a", "y.f": "y"})


@pytest.mark.parametrize("rpath", [True, False])
def test_a_linked_library_keeps_its_entries(rpath):
    base = plugin("y", "-Wl,-soname,liby.so")
    schema = read_in_both_orders(base, plugin("a", *linked_to(base, rpath)))
    assert (needs(schema), providers(schema)) == ({"a": ("y",)}, {"a.f": "a", "y.f": "y"})


def test_an_unnamed_dependency_counts_for_the_library_that_brings_it():
    base = plugin("last")
    top = plugin("a", *linked_to(plugin("middle", *linked_to(base))))
    assert providers(read_registry([top])) == {"a.f": "a", "middle.f": "a", "last.f": "a"}
    schema = read_in_both_orders(top, base)
    assert providers(schema) == {"a.f": "a", "middle.f": "a", "last.f": "last"}


@pytest.mark.parametrize(("user", "base"), [("a", "y"), ("y", "a")])
class TestUndeclaredNeeds:
    def read(self, user, base, user_manners, base_manners):
        libraries = plugin(base, **base_manners), plugin("k"), plugin(user, **user_manners)
        schema = read_in_both_orders(*libraries)
        assert needs(schema) == {user: (base,)}
        assert providers(schema)[f"{base}.f"] == base
        return providers(schema)

    def test_a_symbol(self, user, base):
        self.read(user, base, {"calls": "helper"}, {"defines": "helper"})

    def test_a_function_without_which_it_aborts(self, user, base):
        self.read(user, base, {"requires": f"{base}.f"}, {})

    def test_a_function_without_which_it_registers_less(self, user, base):
        assert self.read(user, base, {"welcomes": f"{base}.f"}, {})[f"{user}.f_extra"] == user

    def test_a_function_that_it_overrides(self, user, base):
        self.read(user, base, {"overrides": f"{base}.f"}, {})

    def test_a_parent_type(self, user, base):
        found = self.read(user, base, {"base": "Base", "child": "Child"}, {"base": "Base"})
        assert (found["Base"], found["Child"]) == (base, user)


def test_a_chain_against_the_alphabet():
    libraries = plugin("a", requires="k.f"), plugin("k", requires="y.f"), plugin("y")
    assert needs(read_in_both_orders(*libraries)) == {"a": ("y", "k"), "k": ("y",)}


@pytest.mark.parametrize(
    ("manners", "expected"),
    [
        ({"requires": "gone.f"}, "cannot do without gone.f"),
        ({"exits": 1}, "exited with status 0"),
        ({"calls": "helper"}, "undefined symbol: helper"),
    ],
)
def test_a_library_that_never_loads_is_named(manners, expected):
    broken = plugin("k", **manners)
    with pytest.raises(StubgenError, match=expected) as caught:
        read_registry([plugin("a"), broken, plugin("y")])
    (problem,) = caught.value.problems
    assert problem.path == broken
    assert "\n" not in str(problem)


def test_libraries_that_register_one_name_are_refused():
    twin = plugin("y", "-UNAME", "-DNAME=a.f", defines="not_a_mere_copy")
    with pytest.raises(StubgenError, match="liby.so"):
        read_registry([twin, plugin("a")])


def test_namesakes_are_refused():
    with pytest.raises(StubgenError, match="both named tvm_runtime"):
        read_registry([TIRX_LIBS[0], TVM_LIBS[0]])


def test_a_version_suffix_is_no_part_of_the_name(tmp_path):
    assert list(read_registry([shutil.copy(plugin("a"), tmp_path / "liba.so.1.2")]).libraries) == [
        "a"
    ]


def test_every_bad_file_is_reported(tmp_path):
    (tmp_path / "libtext.so").write_text("text")
    with pytest.raises(StubgenError) as caught:
        read_registry([str(tmp_path / "libtext.so"), str(tmp_path / "libgone.so"), "no_such:lib"])
    causes = sorted(problem.cause for problem in caught.value.problems)
    assert "is not a shared library" in causes[0]
    assert [cause.startswith("cannot find") for cause in causes] == [False, True, True]


@given(st.permutations("abcde"), st.sets(st.sampled_from(list(combinations(range(5), 2)))))
def test_any_graph_of_undeclared_needs_is_found(names, edges):
    direct = {name: {names[i] for i, j in edges if names[j] == name} for name in names}

    def trial(order):
        steps = []
        for position, name in enumerate(order):
            if not direct[name] <= set(order[:position]):
                return steps, StubgenError()
            steps.append(Step(frozenset({("function", name)}), frozenset()))
        return steps, None

    plan = LoadOrder(dict.fromkeys(names, ()), trial)
    assert trial(plan.order)[1] is None
    for name in names:
        assert set(plan.needs(name)) == direct[name].union(*map(plan.needs, direct[name]))
