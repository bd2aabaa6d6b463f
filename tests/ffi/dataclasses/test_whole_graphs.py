"""Comparing, storing and traversing objects with all that they hold."""

import pickle
from fractions import Fraction
from typing import Any

import numpy as np
import pytest

from stubgen import ffi
from stubgen.ffi.dataclasses import Object, field, init_property, py_class, replace
from tests.support import run_python


@py_class(frozen=True, eq=True, order=True)
class Key(Object):
    x: Any
    note: Any = field(default=None, compare=False)


@py_class
class ByEquality(Object):
    x: Any

    def __ffi_eq__(self, other, equal):
        return equal(self.x, other.x)

    def __ffi_hash__(self, hash_of):
        return hash_of(self.x)


@py_class
class Backwards(Object):
    x: Any

    def __ffi_compare__(self, other, compare):
        return compare(other.x, self.x)

    def __ffi_hash__(self, hash_of):
        return hash_of(self.x)


PLACES = [
    Key,
    ByEquality,
    Backwards,
    lambda x: Key(Key(x)),
    lambda x: Key([1, ffi.List([x])]),
    lambda x: Key({"a": ffi.Dict({1: x})}),
    lambda x: Key(ByEquality(x)),
    lambda x: Key(Backwards(x)),
]


@pytest.mark.parametrize("hold", PLACES)
def test_values_without_fields_are_told_apart(hold):
    for one, other in [(3j, 4j), ({1}, {2}), (len, abs), (np.zeros(2), np.ones(2)), (3j, 3)]:
        assert hold(one) != hold(other)
        assert len({hold(one), hold(other)}) == 2
    tensor, function = ffi.from_dlpack(np.zeros(2)), ffi.convert(len)
    for make in (lambda: {1}, lambda: tensor, lambda: function, lambda: float("nan")):
        assert {hold(make()): "found"}.get(hold(make())) == "found"


def test_keys_of_maps_and_ignored_fields():
    assert Key({Fraction(1, 2): 1}) == Key({Fraction(1, 2): 1}) != Key({Fraction(1, 3): 1})
    assert Key({"a": 1}) != Key({"b": 1})
    assert Key(1, note=3j) == Key(1, note=4j)


def test_objects_without_fields_and_cycles():
    @py_class(eq=True)
    class Unit(Object): ...

    assert Unit() == Unit()
    one, other = ByEquality(None), ByEquality(None)
    one.x, other.x = one, other
    assert one == other
    one.x = other.x = None


def test_order():
    third, half = Fraction(1, 3), Fraction(1, 2)
    assert Key(third) < Key(half) and not Key([half]) <= Key([third])
    assert Key([1]) < Key([1, 0]) < Key([2]) and Key(None) < Key("a") <= Key("a")
    assert Backwards(half) < Backwards(third)
    for one, other in [(3j, 4j), ({1}, {2}), (len, abs), ({"a": 1}, {"a": 2}), (1, "a")]:
        with pytest.raises(TypeError):
            assert Key(one) <= Key(other)


def test_deep_graphs_are_written_and_read():
    run_python("""
        import json, pickle
        from typing import Any
        from stubgen import ffi
        from stubgen.ffi.dataclasses import Object, py_class
        from stubgen.ffi.serialization import from_json_graph_str, to_json_graph_str

        @py_class(eq=True)
        class Node(Object):
            next: Any

        shared = Node(["é", b"\\xff", float("inf"), None])
        chain = Node([shared, shared])
        for level in range(3000):
            chain = Node({"k": chain} if level % 2 else [chain])
        text = to_json_graph_str(chain, {"version": 1})
        assert json.loads(text)["metadata"] == {"version": 1}
        for loaded in (pickle.loads(pickle.dumps(chain)), from_json_graph_str(text)):
            assert loaded == chain
            for level in reversed(range(3000)):
                loaded = loaded.next["k" if level % 2 else 0]
            assert loaded.next[0].same_as(loaded.next[1])
        shared.next = chain
        try:
            to_json_graph_str([chain])
        except ValueError as error:
            assert "cycle" in str(error)
        else:
            raise AssertionError
    """)


def test_pickling_keeps_the_cause():
    @py_class
    class Secret(Object):
        def __data_to_json__(self):
            raise ValueError("not for storing")

    with pytest.raises(TypeError, match="not for storing") as caught:
        pickle.dumps(Secret())
    assert isinstance(caught.value.__cause__, ValueError)


def test_replace_of_a_generated_class():
    run_python("""
        from stubgen import ffi
        step = ffi.AccessPath.root().attr("a").step
        assert (step.__replace__(key="b").key, step.key) == ("b", "a")
    """)


@pytest.mark.newest
def test_replace_in_a_map_refreshes_a_property():
    @py_class
    class Sum(Object):
        terms: tuple[int, ...]

        @init_property
        def total(self) -> int:
            return sum(self.terms)

    assert ffi.structural_map(Sum((1,)), [(int, lambda _: 5), (Sum, replace)]).total == 5


def failure_with(hook, original):
    @py_class
    class Root(Object):
        x: int
        __ffi_enrich_visit_error__ = staticmethod(hook)

    def fail(_):
        raise original

    with pytest.raises((ValueError, KeyError)) as caught:
        ffi.structural_walk(Root(1), (int, fail))
    return caught.value


@pytest.mark.newest
def test_a_hook_rewords_the_error_of_a_traversal():
    def reword(error, root):
        return type(error)(error.kind, f"{error.message} at {root.x}", error.backtrace)

    original = ValueError("bad")
    reworded = failure_with(reword, original)
    assert (type(reworded), str(reworded), reworded.__cause__) == (ValueError, "bad at 1", original)
    assert failure_with(lambda error, root: error, original) is original
    assert type(failure_with(lambda error, root: KeyError(1), original)) is KeyError
    with pytest.warns(RuntimeWarning, match="missing"):
        assert failure_with(lambda error, root: error.missing, original) is original
