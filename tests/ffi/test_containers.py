import copy
import pickle
from collections import abc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen import ffi

INDEX = st.integers(-6, 6)
SLICE = st.builds(slice, st.none() | INDEX, st.none() | INDEX, st.sampled_from([None, 2, -1]))
ITEM = st.integers(0, 3) | st.just("a string on the heap")
LIST_STEP = st.one_of(
    st.tuples(st.sampled_from(["append", "remove", "index", "count", "__contains__"]), ITEM),
    st.tuples(st.sampled_from(["insert", "__setitem__"]), INDEX, ITEM),
    st.tuples(st.sampled_from(["__getitem__", "__delitem__"]), INDEX | SLICE),
    st.tuples(st.just("__setitem__"), SLICE, st.lists(ITEM, max_size=3)),
    st.tuples(st.just("extend"), st.lists(ITEM, max_size=3)),
    st.tuples(st.just("pop"), INDEX),
    st.tuples(st.sampled_from(["reverse", "clear", "pop"])),
)
DICT_STEP = st.one_of(
    st.tuples(st.sampled_from(["__setitem__", "setdefault", "get", "pop"]), ITEM, ITEM),
    st.tuples(st.sampled_from(["__getitem__", "__delitem__", "__contains__", "pop"]), ITEM),
    st.tuples(st.just("clear")),
)


def outcome(container, name, *args):
    try:
        return getattr(container, name)(*args)
    except (LookupError, ValueError) as error:
        return type(error)


@given(st.lists(LIST_STEP, max_size=20))
def test_list_behaves_as_list(steps):
    ours, model = ffi.List([0, 1, 2]), [0, 1, 2]
    for step in steps:
        assert outcome(ours, *step) == outcome(model, *step)
        assert list(ours) == model


@given(st.lists(DICT_STEP, max_size=20))
def test_dict_behaves_as_dict(steps):
    ours, model = ffi.Dict({0: 1}), {0: 1}
    for step in steps:
        assert outcome(ours, *step) == outcome(model, *step)
        assert dict(ours.items()) == model


@pytest.mark.parametrize(
    ("value", "kind", "mutable"),
    [
        (lambda: ffi.Array([1, 2]), abc.Sequence, False),
        (lambda: ffi.Shape([1, 2]), abc.Sequence, False),
        (lambda: ffi.List([1, 2]), abc.Sequence, True),
        (lambda: ffi.Map({"a": 1}), abc.Mapping, False),
        (lambda: ffi.Dict([("a", 1)]), abc.Mapping, True),
    ],
)
def test_protocols(testing, value, kind, mutable):
    value = value()
    assert isinstance(value, kind)
    assert isinstance(value, abc.MutableSequence | abc.MutableMapping) == mutable
    assert isinstance(value, abc.Hashable) != mutable
    for other in testing.echo(value), copy.copy(value), copy.deepcopy(value):
        assert (type(other), other) == (type(value), value)
    assert pickle.loads(pickle.dumps(value)) == value
    assert copy.copy(value).same_as(value) != mutable


def test_sequences():
    array = ffi.Array[int](range(5))
    assert (array[-1], array[1:3], list(reversed(array))) == (4, [1, 2], [4, 3, 2, 1, 0])
    assert array[:1] + [9] == [0, 9] and [9] + array[:1] == (9, 0)
    assert array < [1] and array != "01234" and not ffi.Array()
    assert {(2, 3): "found"}[ffi.Shape([2, 3])] == "found"
    with pytest.raises(IndexError):
        array[5]
    match array:
        case [first, *_, last]:
            assert (first, last) == (0, 4)
        case _:
            pytest.fail("no sequence pattern matched")


def test_mappings():
    mapping = ffi.Map({"a": None, "b": 2})
    assert mapping["a"] is None and mapping.get("c", 3) == 3
    assert dict(zip(mapping, mapping.values(), strict=True)) == {"a": None, "b": 2}
    assert list(ffi.Map()) == []
    with pytest.raises(KeyError):
        mapping["c"]


def test_mutable_containers_are_shared_with_native_code(testing):
    numbers = ffi.List([1])
    testing.schema_id_list_int(numbers).append(2)
    assert numbers == [1, 2]
    assert testing.schema_id_dict_str_int({"a": 1}) == {"a": 1}


def test_changing_containers_while_reading_them_is_safe(isolated):
    isolated("""
        from concurrent.futures import ThreadPoolExecutor
        shared, table = ffi.List(), ffi.Dict({i: i for i in range(50)})
        for key in table:
            table.clear()

        def work(number):
            for i in range(300):
                shared.append(f"a string on the heap {i}")
                table[number, i] = shared[-1]
            return len(list(table.items()))

        assert max(ThreadPoolExecutor(8).map(work, range(8))) == len(shared) == 2400
        shared.append(shared)
        assert "..." in repr(shared)
        """)
