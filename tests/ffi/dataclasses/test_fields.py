"""What a field takes, and how objects are made."""

import copy
import dataclasses
import inspect
import pickle
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Final, Generic, Literal, NewType, TypeVar

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen import ffi
from stubgen.ffi.dataclasses import Object, astuple, field, init_property, py_class, replace

pytestmark = pytest.mark.portable


def holder(hint):
    @py_class
    class Holder(Object):
        value: hint

    return Holder


@py_class(eq=True)
class Mixed(Object):
    flag: bool
    dtype: ffi.DataType
    number: int
    text: str
    real: float
    nested: dict[str, list[int | bytes | None]]


@given(
    st.booleans(),
    st.sampled_from(["int8", "float32x4"]),
    st.integers(-(2**63), 2**63 - 1),
    st.text(),
    st.floats(allow_nan=False, allow_subnormal=False),  # the library's JSON cannot read those
    st.dictionaries(st.text(), st.lists(st.integers(-9, 9) | st.binary() | st.none())),
)
def test_values_survive_storing_copying_and_pickling(flag, dtype, number, text, real, nested):
    values = flag, dtype, number, text, real, nested
    made = Mixed(*values)
    for each in (made, copy.copy(made), copy.deepcopy(made), pickle.loads(pickle.dumps(made))):
        assert (type(each), astuple(each), each) == (Mixed, values, made)


@pytest.mark.parametrize(
    ("hint", "value", "stored", "wrong"),
    [
        (int, True, 1, 1.0),
        (float, np.float32(0.5), 0.5, "1"),
        (float | int, 1, 1, None),
        (float | str, 1, 1.0, b""),
        (ffi.DataType, np.float32, ffi.DataType("float32"), "no type"),
        (ffi.Device | None, "cpu", ffi.Device("cpu"), "nowhere"),
        (ffi.Shape, [2, 3], ffi.Shape([2, 3]), ["a"]),
        (Sequence[float], range(2), ffi.Array([0.0, 1.0]), "ab"),
        (tuple[()], [], ffi.Array(), [1]),
        (Mapping[str, int], {"a": 1}, ffi.Map({"a": 1}), {1: 1}),
        (Literal["a", 1], 1, 1, True),
        (Final[Annotated[NewType("Id", int), "note"]], 1, 1, "a"),
        (Object, "short", "short", None),
        (None, None, None, 0),
    ],
)
def test_a_field_converts_or_refuses(hint, value, stored, wrong):
    made = holder(hint)(value)
    with pytest.raises(TypeError, match=r"Holder\.value: .*expected"):
        made.value = wrong
    assert (made.value, type(made.value)) == (stored, type(stored))


def test_a_refusal_names_the_place():
    with pytest.raises(TypeError, match="Holder.value: a value: item 1: expected int, got str"):
        holder(dict[str, list[int]])({"a": [1, "b"]})
    with pytest.raises(OverflowError, match="outside the range of int64"):
        holder(int)(2**63)
    with pytest.raises(TypeError, match="not constructed yet"):
        holder(Mixed)(Mixed.__new__(Mixed))


@pytest.mark.newest
def test_any_holds_python_values_and_a_fitting_container_is_shared():
    token, items = object(), ffi.List([1])
    assert holder(Any)(token).value is token
    assert holder(Any)(2**80).value == 2**80
    assert holder(list[int])(items).value.same_as(items)


@pytest.mark.newest
def test_native_code_is_checked_too():
    graph = ffi.get_global_func("ffi.ToJSONGraphString")(holder(str)("a"), None)
    with pytest.raises(TypeError, match="expected str, got int"):
        bad = graph.replace('"ffi.String","data":"a"', '"int","data":1')
        ffi.get_global_func("ffi.FromJSONGraphString")(bad)


def test_defaults_are_fresh_and_the_signature_shows_them():
    @py_class
    class Options(Object):
        self: int
        items: list[int] = [1]  # noqa: RUF012
        names: list[str] = dataclasses.field(default_factory=list, kw_only=True)
        unset: str = field(init=False)

    first = Options(self=1)
    first.items.append(2)
    assert astuple(Options(1, ffi.DEFAULT)) == (1, [1], [], None)
    assert ffi.structural_equal(copy.deepcopy(first), first)
    assert str(inspect.signature(Options)) == (
        "(self: int, items: list[int] = [1], *, names: list[str] = <factory>)"
    )
    with pytest.raises(TypeError, match=r"Options\(\): missing a required argument: 'self'"):
        Options()


def test_frozen_fields_can_be_set_only_during_construction():
    @py_class(frozen=True, eq=True)
    class Square(Object):
        side: int

        def __post_init__(self):
            self.side = abs(self.side)

        @init_property
        def area(self) -> int:
            return self.side**2

    square = Square(-2)
    with pytest.raises(AttributeError, match="Square.side is frozen"):
        square.side = 3
    with pytest.raises(TypeError, match="initialised already"):
        square.__init__(3)
    assert len({square, Square(2)}) == 1
    assert (square.area, replace(square, side=3).area) == (4, 9)


def test_constructors_written_by_hand():
    @py_class
    class Parent(Object):
        a: int
        b: int = 2

    @py_class
    class Child(Parent):
        c: int = 3

        def __init__(self, text):
            super().__init__(len(text))

    @py_class(init=False)
    class Closed(Parent):
        pass

    @py_class
    class Direct(Parent):
        def __init__(self):
            self.__ffi_init__(b=5, a=4)

    assert (astuple(Child("x")), astuple(Direct())) == ((1, 2, 3), (4, 5))
    with pytest.raises(TypeError, match="init=False"):
        Closed(1)


def test_mixins_generics_and_fields_declared_again():
    T = TypeVar("T")

    class Named:
        name: str = "none"

    @py_class
    class Box(Named, Object, Generic[T]):
        item: T = 0

    @py_class(slots=False)
    class IntBox(Box[int]):
        item: int = 7

    class Plain(IntBox):
        pass

    assert (astuple(Box[str](item="a")), astuple(Plain())) == (("none", "a"), ("none", 7))
    with pytest.raises(TypeError, match="IntBox.item: expected int"):
        IntBox(item="a")
    box = IntBox()
    box.note = 1
    assert copy.copy(box).note == 1
    with pytest.raises(AttributeError, match="Box has no field 'note'"):
        Box().note = 1


def test_a_cycle_is_copied_but_not_pickled(isolated):
    code = """
        import copy, pickle, pytest
        from stubgen.ffi.dataclasses import Object, py_class

        @py_class
        class Node(Object):
            children: "list[Node]"

        leaf = Node([])
        node = pickle.loads(pickle.dumps(Node([leaf, leaf])))
        assert node.children[0].same_as(node.children[1])
        node.children.append(node)
        again = copy.deepcopy(node)
        assert again.children[2].same_as(again) and not again.same_as(node)
        print(pytest.raises(TypeError, pickle.dumps, node).value)
        """
    assert "it holds a cycle" in isolated(code)
