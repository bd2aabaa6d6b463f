"""Walking, rewriting, comparing and storing graphs of objects."""

import ctypes
import json
import shutil
from typing import Any

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen import ffi
from stubgen.ffi.access_path import AccessKind
from stubgen.ffi.structural import on
from tests.support import FIXTURES
from tests.type_checkers import assert_mypy_agrees, assert_pyright_agrees

pytestmark = pytest.mark.portable

LONG = "longer than a cell"
LEAVES = st.none() | st.booleans() | st.integers(-(2**70), 2**70) | st.text("aé", max_size=12)
TREES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=4), max_leaves=12)


def selected(root, selector, **options):
    seen = []
    assert ffi.structural_walk(root, (selector, seen.append), **options) is None
    return seen


def doubled(tree):
    if isinstance(tree, list):
        return list(map(doubled, tree))
    return 2 * tree if type(tree) is int else tree


@pytest.mark.newest
@given(TREES)
def test_rewriting_agrees_with_python_and_shares_what_stays(tree):
    root = ffi.Array([tree])
    assert ffi.structural_map(root, (int, lambda n: 2 * n)) == [doubled(tree)]
    assert ffi.structural_mutate(root, (int, lambda n, mutator: 2 * n)) == [doubled(tree)]
    assert ffi.structural_map(root, lambda value: value, order="pre").same_as(root)
    assert ffi.structural_mutate(root, lambda value, m: m.default_mutate(value)).same_as(root)
    text = ffi.serialization.to_json_graph_str(root)
    assert root == [tree] == ffi.serialization.from_json_graph_str(text)


@pytest.mark.newest
def test_each_class_selects_its_own_values(testing):
    pair, tensor = testing.TestIntPair(1, 2), ffi.from_dlpack(np.zeros(1))
    expected = {
        bool: [True],
        int: [2**70],
        float: [0.5],
        str: ["a", LONG],
        bytes: [b"b"],
        ffi.dtype: [ffi.int8],
        ffi.Device: [ffi.cpu()],
        ffi.Tensor: [tensor],
        list: [ffi.List()],
        ffi.Map[str, int]: [{}],
        ffi.Shape: [ffi.Shape([3])],
    }
    root = [value for values in expected.values() for value in values]
    for cls, values in expected.items():
        assert selected(root, cls) == values
    assert selected(root, (bool, float)) == selected(root, bool | float) == [True, 0.5]
    assert len(selected(root, Any)) == len(selected(root, object)) == len(root) + 1
    assert [type(array) for array in selected(root, np.ndarray)] == [np.ndarray]
    assert selected([ctypes.c_void_p(8)], ctypes.c_void_p)[0].value == 8
    assert selected([pair], testing.TestIntPair) == [pair]


@pytest.mark.newest
def test_object_selects_only_what_is_an_object_in_python():
    objects, rest, root = [], [], ffi.Array([LONG, 2**70])
    ffi.structural_walk(root, [(ffi.Object, objects.append), on(str, rest.append)])
    assert (objects, rest) == ([root], [LONG])
    assert ffi.structural_map(root, (ffi.Object, lambda value: value)).same_as(root)


@pytest.mark.newest
def test_a_value_comes_as_the_class_that_selected_it(testing, menagerie):
    stranger = menagerie.stranger()
    root = testing.echo([stranger])  # this package has no class for it
    assert not isinstance(root[0], menagerie.Node)
    assert isinstance(*selected(root, menagerie.Node), menagerie.Node)
    assert len(selected(root, type(stranger))) == 1


@pytest.mark.newest
def test_order_skipping_and_interrupting():
    root = [1, [2], 3]
    assert selected(root, object) == [1, 2, [2], 3, root]
    assert selected(root, object, order=ffi.WalkOrder.PREORDER) == [root, 1, [2], 2, 3]
    seen = []
    skip = (ffi.Array, lambda array: ffi.WalkResult.SKIP if len(array) == 1 else None)
    ffi.structural_walk(root, [skip, (int, seen.append)], order="pre")
    assert seen == [1, 3] and ffi.VisitInterrupt().value is None
    assert ffi.structural_walk(root, (int, lambda n: ffi.VisitInterrupt(value=n))).value == 1


@pytest.mark.newest
def test_a_visitor_and_a_mutator_choose_the_children():
    seen, marker = [], object()

    def last_only(array, visitor):
        def kind():
            return visitor.def_region_kind(), marker

        region = ffi.DefRegionKind.DEF_SIMPLE
        assert visitor.with_def_region_kind(region, kind) == (region, marker)
        return visitor.visit(array[-1])

    root = [1, [2, 3]]
    ffi.structural_visit(root, [(ffi.Array, last_only), (int, lambda n, visitor: seen.append(n))])
    ffi.structural_visit(root, lambda value, v: seen.append(value) or v.default_visit(value))
    assert seen == [3, root, 1, [2, 3], 2, 3]

    def reverse(array, mutator, mode):
        assert mode is ffi.InplaceMode.DISALLOW
        return [mutator.mutate(item) for item in reversed(array)]

    assert ffi.structural_mutate(root, (ffi.Array, reverse)) == [[3, 2], 1]


@pytest.mark.newest
def test_real_ir(isolated):
    isolated("""
        from stubgen.generated import ir, prim
        loc = ir.UnknownLoc()
        one = ir.IntImm("int32", 1, loc)
        x, y = (ir.Var(name, one.ty, loc) for name in "xy")
        let = prim.Let(x, one, prim.Add(x, one, loc), loc)
        kinds = []
        ffi.structural_walk(let, with_def_region_kind=(ir.Var, lambda v, kind: kinds.append(kind)))
        assert kinds[0] in list(ffi.DefRegionKind)[1:] and kinds[1:] == [ffi.DefRegionKind.NONE]

        product = ffi.structural_map(let, (prim.Add, lambda add: prim.Mul(add.a, add.b, loc)))
        assert (type(product.body), type(let.body)) == (prim.Mul, prim.Add)
        assert ffi.get_first_structural_mismatch(let, product)[0] == ffi.AccessPath.root().attr("body")

        def rename(var, mutator):
            if mutator.def_region_kind():
                assert mutator.var_remap_get(var) is None
                mutator.var_remap_set(var, y)
            return mutator.var_remap_get(var)

        renamed = ffi.structural_mutate(let, (ir.Var, rename))
        assert renamed.body.a.same_as(y) and ffi.structural_equal(lhs=let, rhs=renamed)
        assert ffi.structural_equal(x, y, True) and not ffi.structural_equal(x, y)
        assert ffi.structural_hash(x, True) == ffi.structural_hash(y, map_free_vars=True)
        """)


TRAVERSALS = [ffi.structural_walk, ffi.structural_map, ffi.structural_visit, ffi.structural_mutate]


@pytest.mark.newest
@pytest.mark.parametrize("traverse", TRAVERSALS)
@pytest.mark.parametrize("error", [LookupError("stop"), SystemExit(3)], ids=repr)
def test_an_exception_comes_back_as_itself(traverse, error):
    def fail(*args):
        raise error

    with pytest.raises(type(error)) as caught:
        traverse([{"key": [1]}], (int, fail))
    assert caught.value is error


@pytest.mark.newest
def test_a_container_cannot_change_under_a_traversal(isolated):
    isolated("""
        import pytest
        for name in "walk", "map", "visit", "mutate":
            traverse = getattr(ffi, f"structural_{name}")
            items, table, other = ffi.List(range(99)), ffi.Dict({"a": 1, (2,): 2}), ffi.List()
            for change in items.clear, lambda: items.extend(range(999)), table.popitem:
                with pytest.raises(RuntimeError, match="while it is being traversed"):
                    traverse([[items, table]], (int, lambda *args: change()))
            traverse(items, (int, lambda n, *rest: other.append(items[n])))
            assert other == items == list(range(99)) and table[(2,)] == 2
            items.clear()
        """)


@pytest.mark.newest
def test_bad_callbacks_are_explained(testing):
    class Child(testing.TestIntPair): ...

    for callbacks in 3, "ab", [print], (int, 3), [[int, print]]:
        with pytest.raises(TypeError, match="pass a callable"):
            ffi.structural_walk(1, callbacks)
    for selector in set, "int", Child, [int]:
        with pytest.raises(TypeError, match="no native type"):
            ffi.structural_map(1, (selector, print))
    with pytest.raises(ValueError, match='use "pre"'):
        ffi.structural_walk(1, print, order="in")
    with pytest.raises(TypeError, match=r"\(value, mutator\)"):
        ffi.structural_mutate(1, lambda value: value)
    with pytest.raises(TypeError, match="WalkResult"):
        ffi.structural_walk(1, lambda value: "skip")


def test_mismatches_and_paths():
    root = ffi.AccessPath.root()
    assert ffi.get_first_structural_mismatch([1], [1]) is None
    left, right = ffi.get_first_structural_mismatch({"k": [1, 2]}, {"k": [1]})
    assert {left, right} == {
        root.map_item("k").array_item(1),
        root.map_item("k").array_item_missing(1),
    }
    steps = [(step.kind, step.key) for step in left.to_steps()]
    assert steps == [(AccessKind.MAP_ITEM, "k"), (AccessKind.ARRAY_ITEM, 1)]
    assert left.parent.is_prefix_of(right) and left != right and left.depth == 2
    assert root.attr("a") != root.attr_missing("a") != root.map_item_missing("a") != "a"
    zeros, ones = np.zeros(2), np.ones(2)
    assert ffi.get_first_structural_mismatch(zeros, ones) == (root, root)
    assert ffi.structural_equal(zeros, ones, skip_tensor_content=True)
    assert ffi.structural_hash(zeros, False, True) == ffi.structural_hash(ones, False, True)
    assert len({ffi.StructuralKey(key=[1]), ffi.StructuralKey([1])}) == 1


def test_json_keeps_sharing_and_metadata(menagerie):
    node = menagerie.Node(3)
    text = ffi.serialization.to_json_graph_str([node, node], {"version": 2})
    first, second = ffi.serialization.from_json_graph_str(text)
    assert first.same_as(second) and first.id == 3
    assert json.loads(text)["metadata"] == {"version": 2}


def test_json_loads_the_library_of_imported_bindings(isolated, menagerie):
    text = ffi.serialization.to_json_graph_str(menagerie.Node(3))
    assert isolated(f"print(ffi.serialization.from_json_graph_str({text!r}).id)") == "3\n"


def test_bad_json_is_an_error(isolated):
    isolated("""
        import json, pytest
        def graph(*nodes, root=0):
            return json.dumps({"root_index": root, "nodes": nodes})
        array = lambda *items: {"type": "ffi.Array", "data": items}
        for text in (
            "", "[]", "{}", graph(), graph(array(), root=-1), graph(array(), root=2**40),
            graph(array(7)), graph(array(-1)), graph(array(0)), graph(array(1), array(0)),
            graph({"type": "ffi.VisitInterrupt", "data": {"value": 0}}), graph(3), graph({}),
            graph({"type": "no.Such", "data": {}}), graph({"type": "ffi.Map", "data": [0]}),
        ):
            with pytest.raises((ValueError, TypeError, LookupError, RuntimeError)):
                ffi.serialization.from_json_graph_str(text)
        """)


@pytest.mark.dev_extra
def test_callbacks_are_typed_by_the_class_that_they_select(tmp_path):
    program = shutil.copy(FIXTURES / "typed_traversal.py", tmp_path)
    assert_mypy_agrees(tmp_path, program)
    assert_pyright_agrees(tmp_path, program)
