import copy
import math
import pickle
from collections import abc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen import ffi

pytestmark = pytest.mark.portable

INDEX = st.integers(-6, 6)
SLICE = st.builds(slice, st.none() | INDEX, st.none() | INDEX, st.sampled_from([None, 2, -1]))
ITEM = st.integers(0, 3) | st.just("a string on the heap")
LIST_STEP = st.one_of(
    st.tuples(st.sampled_from(["append", "remove", "index", "count", "__contains__"]), ITEM),
    st.tuples(st.just("__eq__"), st.lists(ITEM, max_size=3)),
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
    extended = [9]
    extended += array[:1] + [8]
    assert (type(extended), extended) == (list, [9, 0, 8])
    assert ([1] + ffi.Array([2]), (1,) + ffi.Shape([2])) == ([1, 2], (1, 2))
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
        import pickle, sys
        from concurrent.futures import ThreadPoolExecutor
        shared, table = ffi.List(), ffi.Dict({i: i for i in range(50)})
        for key in table:
            table.clear()

        def work(number):
            for i in range(300):
                shared.append(f"a string on the heap {i}")
                table[(number, i) if i < 10 else f"{number} {i}"] = shared[-1]
            return len(list(table.items()))

        assert max(ThreadPoolExecutor(8).map(work, range(8))) == len(shared) == 2400

        def churn(number):
            for _ in range(30):
                if number:
                    repr([shared, table]), pickle.dumps(shared), list(shared), dict(table.items())
                else:
                    shared.clear(), table.clear()
                    shared.extend(["x" * 50] * 100), table.update({str(i) * 20: i for i in range(100)})

        sys.setswitchinterval(1e-5)
        list(ThreadPoolExecutor(3).map(churn, range(3)))
        """)


def test_what_a_change_removes_is_destroyed_without_the_gil(isolated):
    output = isolated("""
        def joiner():
            return menagerie.Joiner(lambda: print(len(ffi.List([1]))))

        items, table = ffi.List(joiner() for _ in range(4)), ffi.Dict((i, joiner()) for i in range(3))
        items[0] = table[0] = None
        del items[1], items[1:2], table[1]
        items.clear(), table.clear()
        """)
    assert output == "1\n" * 7


def test_a_container_cannot_be_put_into_itself():
    items, table = ffi.List([0]), ffi.Dict()
    table["items"] = items
    for change in (
        lambda: items.append(items),
        lambda: items.insert(0, [1, (items,)]),
        lambda: items.__setitem__(0, table),
        lambda: items.__setitem__(slice(1), [ffi.Array([items])]),
        lambda: table.update(me={"again": table}),
        lambda: table.__setitem__((table,), 1),
        lambda: items.extend([ffi.Map([([items], 1)])]),
        lambda: items.append(ffi.List([ffi.List() for _ in range(1500)] + [table])),
    ):
        with pytest.raises(ValueError, match="cannot contain itself"):
            change()
    assert table == {"items": [0]}


@pytest.mark.parametrize(
    "key",
    [(1, 2), frozenset([1]), object(), pytest.param(2**70, marks=pytest.mark.newest), None],
    ids=lambda key: type(key).__name__,
)
def test_keys_that_are_converted_are_found_again(testing, key):
    table = ffi.Dict({"other": 0})
    table[key] = 1
    table[key] = 2
    assert dict(table) == dict(testing.echo({key: 2, "other": 0})) == {key: 2, "other": 0}
    del table[key]
    assert key not in table and len(table) == 1


def test_a_hash_with_nan_is_steady():
    array = ffi.Array([float("nan")])
    before, item = hash(array), array[0]  # the item takes the address of the first NaN
    assert hash(array) == before and math.isnan(item)


def test_each_change_is_whole_among_threads(isolated):
    isolated("""
        import sys
        from concurrent.futures import ThreadPoolExecutor
        sys.setswitchinterval(1e-5)

        def in_four_threads(work):
            return list(ThreadPoolExecutor(4).map(work, range(4)))

        table, items = ffi.Dict(), ffi.List(range(1000))

        def assign(number):
            for i in range(60):
                table[i, i] = number

        def shorten(number):
            for _ in range(100):
                del items[:1]

        in_four_threads(assign), in_four_threads(shorten)
        assert len(table) == 60 and items == list(range(400, 1000))
        popped = in_four_threads(lambda number: [table.popitem()[0][0] for _ in range(15)])
        assert sorted(sum(popped, [])) == list(range(60))
        winners = in_four_threads(lambda number: [table.setdefault(i, number) for i in range(200)])
        assert all(winner == winners[0] for winner in winners)
        taken = in_four_threads(lambda number: [table.pop(i, None) for i in range(200)])
        assert sum(value is not None for value in sum(taken, [])) == 200
        in_four_threads(lambda number: [items.remove(i) for i in range(400 + number, 600, 4)])
        assert items == list(range(600, 1000))
        items.clear()
        in_four_threads(lambda number: [items.extend([number] * 5) for _ in range(40)])
        assert all(len(set(items[i : i + 5])) == 1 for i in range(0, 800, 5))
        """)


def test_keys_that_only_python_takes_for_equal_are_compared_apart():
    mapping = ffi.Map([(1, "a"), (True, "b")])
    assert mapping != ffi.Map([(1, "z"), (True, "b")]) and mapping != {1: "b"}
    assert mapping == ffi.Map([(True, "b"), (1, "a")]) != ffi.Map([(True, "a"), (1, "b")])
    assert ffi.Map([((1, 2), "a"), ((1, 2), "b")]) == {(1, 2): "b"}


def test_keys_that_differ_alone_differ_inside_a_tuple_too():
    pairs = [((1, ("a",)), 0), ((True, ("a",)), 1), ((1.0, ("a",)), 2)]
    table = ffi.Dict()
    table.update(pairs)
    for mapping in table, ffi.Map(pairs):
        assert [mapping[key] for key, _ in pairs] == [0, 1, 2] and mapping == ffi.Map(pairs[::-1])


@pytest.mark.parametrize("key", [print, int, np.ones(1), (1, print)])
def test_a_key_that_could_not_be_found_again_is_refused(key):
    table = ffi.Dict()
    for use in table.setdefault, table.get, table.__contains__, lambda k: ffi.Map([(k, 1)]):
        with pytest.raises(TypeError, match="cannot be a key.*ffi.convert"):
            use(key)
    lasting = ffi.convert(key)
    table[lasting] = 1
    assert (table[lasting], len(table)) == (1, 1)


def test_nan_equals_nothing_in_another_map():
    nan = float("nan")
    for content in {nan: 1}, {1: nan}:
        first, second = ffi.Map(content), ffi.Map(content)
        assert first == ffi.convert(first) and first != second


def test_every_reader_goes_through_a_subclasss_getitem():
    class Doubling(ffi.Dict):
        def __getitem__(self, key):
            return 2 * super().__getitem__(key)

    table = Doubling({"a": 1})
    assert (table.get("a"), table.get("b", 0), table.setdefault("a", 5)) == (2, 0, 2)
    assert ([*table.values()], [*table.items()]) == ([2], [("a", 2)])


def test_a_numpy_scalar_is_a_key_beside_tuples():
    table = ffi.Dict({(1, 2): 1, 3: "x"})
    assert (table[np.int64(3)], table[np.int8(1), 2], np.int64(4) in table) == ("x", 1, False)


def test_storing_a_container_does_not_look_into_it(isolated):
    # Its items are wiped meanwhile, so reading one would crash.
    isolated("""
        import ctypes
        from stubgen.ffi.native import abi, memory
        inner, items, table = ffi.List([[1]] * 100), ffi.List([0]), ffi.Dict()
        cell = abi.TVMFFISeqCell.from_address(inner.__chandle__() + memory.HEADER_SIZE)
        data, cell.data = cell.data, None
        items.append(inner), items.insert(0, inner), items.extend([inner])
        items[1] = table["k"] = table["k"] = inner
        cell.data = data
        assert len(items) == 4 and all(map(inner.same_as, [*items, table["k"]]))
        """)


MIXED = st.sampled_from([0, 1, 1.0, True, None, "", "a", "a string on the heap", b"a", 2**70])


@pytest.mark.newest
@given(st.lists(MIXED, max_size=4), st.lists(MIXED, max_size=4), MIXED)
def test_searching_and_comparing_follow_python(left, right, value):
    for cls in ffi.Array, ffi.List:
        assert (value in cls(left)) == (value in left)
        assert (cls(left) == ffi.Array(right)) == (left == right)
    assert hash(ffi.Array(left)) == hash(tuple(left))


def test_nan_and_dtypes_are_compared_as_in_python():
    assert ffi.Array([math.nan]) != ffi.Array([math.nan])
    assert "int8" in ffi.Array([ffi.int8]) and ffi.Array([ffi.int8]) == ffi.Array(["int8"])


@pytest.mark.parametrize("cls", [ffi.List, ffi.Dict])
def test_a_copy_holds_the_same_objects_and_is_its_own(testing, cls):
    pair = testing.TestIntPair(1, 2)
    original = cls({0: pair} if cls is ffi.Dict else [pair])
    copied = copy.copy(original)
    original.clear()
    assert copied[0].same_as(pair) and type(copied) is cls and not original


@given(st.lists(st.tuples(st.sampled_from(["ours", "native"]), st.integers(0, 39)), max_size=30))
def test_converted_keys_are_found_after_native_code_has_changed_the_map(steps):
    put, erase = (ffi.get_global_func(f"ffi.Dict{name}") for name in ("SetItem", "Erase"))
    table = ffi.Dict({(i,): i for i in range(40)})
    model = {(i,): i for i in range(40)}
    for number, (side, position) in enumerate(steps, start=40):
        old = list(table)[position]
        if side == "native":  # the size stays the same
            erase(table, old), put(table, (number,), number)
        else:
            del table[old]
            table[number,] = number
        del model[old]
        model[number,] = number
        assert table[number,] == number and tuple(old) not in table
    assert table == model


def test_setdefault_gives_what_was_stored():
    table = ffi.Dict()
    with pytest.raises(AttributeError, match="'Array' object has no attribute 'append'.*ffi.List"):
        table.setdefault("a", []).append(1)
    table.setdefault("b", ffi.List()).append(1)
    assert table == {"a": [], "b": [1]}


def test_hashing_a_very_deep_array_raises(isolated):
    isolated("""
        import pytest
        array = ffi.Array()
        for _ in range(30_000):
            array = ffi.Array([array])
        # ctypes reports a lack of stack in its own way.
        with pytest.raises(Exception, match="recursion|Stack overflow"):
            hash(array)
        """)


def test_positions_are_integers_and_a_missing_item_is_named():
    items = ffi.List("aba")
    assert items.index("a", np.int8(1)) == 2
    with pytest.raises(ValueError, match="not in list"):
        items.remove("c")
    with pytest.raises(TypeError, match="integer"):
        items.insert(None, "c")


def test_equal_maps_have_one_hash_whatever_their_order_and_number_types():
    for pairs in [("a", 1), ("a long key", -2), (3, (4,))], [("a", 1), ((5,), "a tuple's")], []:
        floats = [(key, 1.0 if value == 1 else value) for key, value in reversed(pairs)]
        expected = sum(map(hash, pairs)) % 2**64  # in C and in Python alike
        assert ffi.Map(pairs).__hash__() == ffi.Map(floats).__hash__() == expected
