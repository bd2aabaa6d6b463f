"""A wrapper takes None where its annotation has it, and an integer only if it arrives whole."""

import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen import ffi
from tests.support import FIXTURES, compile_library, import_from, stubgen

OVERLAY = """
format = 3

[functions]
"strict.is_null".params.item.nullable = true
"strict.count".params.items.type = "ffi.Array[Optional[strict.Item]]"
"strict.anything".params.value = { type = "ffi.Array[int]", width = "int8" }
"""


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    root = tmp_path_factory.mktemp("strict")
    (root / "schemas").mkdir()
    (root / "schemas/strict.toml").write_text(OVERLAY)
    options = "--lib", compile_library("strict.cc"), "--source", FIXTURES / "strict.cc"
    done = stubgen("init", "strict", "--prefix", "strict", *options, cwd=root)
    assert done.returncode == 0, done.stderr
    done = stubgen("check", "--live", cwd=root)
    assert done.returncode == 0, done.stdout + done.stderr
    return import_from(root, "strict")


class Nothing:
    def __tvm_ffi_value__(self):
        return None


def evaluated(strict, code):
    item = strict.Item(7)
    names = {"item": item, "shelf": strict.Shelf(item, [item], [1], None), "np": np}
    return eval(code, vars(strict) | names | {"ffi": ffi, "Nothing": Nothing})


@pytest.mark.parametrize(
    ("code", "place"),
    [
        ("value(None)", "'item'"),
        ("value(item=Nothing())", "'item'"),
        ("call(None)", "'function'"),
        ("make(lambda: None)", "'maker'[result]"),
        ("make_all([lambda: [None]])", "'makers'[0][result][0]"),
        ("last([item, None])", "'items'[1]"),
        ("last((Nothing(),))", "'items'[0]"),
        ("last(ffi.Array([None]))", "'items'[0]"),
        ("listed(ffi.List([None]))", "'items'[0]"),
        ("deep({'a': [None]})", "'rows'['a'][0]"),
        ("deep(ffi.Dict({'a': [None]}))", "'rows'['a'][0]"),
        ("keyed({None: 1})", "'table'[key]"),
        ("pair((item, None))", "'pair'[1]"),
        ("either(None)", "'one'"),
        ("either([None])", "'one'[0]"),
        ("anything(None)", "'value'"),
        ("anything([None])", "'value'[0]"),
        ("Scale(None)", "'item'"),
        ("Scale(item).add(None)", "'item'"),
        ("Scale.add(None, item)", "'self'"),
        ("Scale.weigh(None)", "'item'"),
        ("Scale.weigh([None])", "'items'[0]"),
        ("Shelf(None, [], [], None)", "'first'"),
        ("Shelf(item, [None], [], None)", "'items'[0]"),
        ("setattr(shelf, 'first', None)", "'first'"),
        ("ffi.dataclasses.replace(shelf, first=None)", "'first'"),
        ("ffi.dataclasses.replace(shelf, items=[None])", "'items'[0]"),
        ("setattr(shelf, 'items', [None])", "'items'[0]"),
        ("setattr(shelf, 'items', ffi.Array([None]))", "'items'[0]"),
    ],
)
def test_none_is_refused_with_its_place_and_the_remedy(strict, code, place):
    with pytest.raises(TypeError, match="in an overlay") as refusal:
        evaluated(strict, code)
    assert f"{place} cannot be None" in str(refusal.value)


@pytest.mark.parametrize(
    "code",
    [
        *(f"{name}(None)" for name in ("last", "listed", "deep", "pair", "shaped", "narrow")),
        "deep({'a': None})",
        "deep({None: []})",
        "size([None])",
        "setattr(shelf, 'items', None)",
    ],
)
def test_the_library_itself_refuses_none_for_containers_and_plain_values(strict, code):
    with pytest.raises(TypeError):
        evaluated(strict, code)


@pytest.mark.parametrize(
    ("code", "width"),
    [
        ("narrow(2**32 + 5)", "int32"),
        ("ask(lambda one: 2**32 + 5)", "int32"),
        ("ask_all(lambda: [-1])", "uint64"),
        ("small(300)", "uint8"),
        ("smalls([1, 300])", "uint8"),
        ("size([2**32 + 5])", "int32"),
        ("size([2**70])", "int32"),
        ("size([np.int64(2**31)])", "int32"),
        ("size(ffi.Array([2**31]))", "int32"),
        ("size(range(2**31, 2**31 + 1))", "int32"),
        ("keyed({item: 2**15})", "int16"),
        ("mixed((128, 0, 0))", "int8"),
        ("mixed((0, 0, -1))", "uint16"),
        ("high({'a': [-1]})", "uint64"),
        ("anything([128])", "int8"),
        ("Scale.weigh(300)", "int8"),
        ("Shelf(item, [], [2**31], None)", "int32"),
        ("setattr(shelf, 'sizes', [2**31])", "int32"),
        ("setattr(shelf, 'level', 128)", "int8"),
        ("ffi.dataclasses.replace(shelf, sizes=[2**31])", "int32"),
    ],
)
def test_an_integer_that_would_be_cut_short_is_refused(strict, code, width):
    with pytest.raises(OverflowError, match=f"is {width}, which cannot hold"):
        evaluated(strict, code)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("lenient(None, None, [None], [None])", None),
        ("is_null(None)", True),
        ("ask(lambda one: one + 300), ask_all(lambda: [2**64 - 1])", (301, 15)),
        ("count([None, item])", 2),
        ("pair((None, item))", 7),
        ("deep({'a': [item]})", 7),
        ("either(item), either([item])", (True, False)),
        ("Scale.weigh(item), Scale.weigh([item]), Scale.weigh(-128)", (7, 7, -128)),
        ("Shelf(item, [], [], None, None).spare", None),
        ("setattr(shelf, 'spare', None), setattr(shelf, 'level', None)", (None, None)),
        ("small(Small(255)), keyed({item: -(2**15)})", (255, -(2**15))),
        ("mixed((-128, 2**31 - 1, 2**16 - 1))", 2**31 - 1),
        ("high({'a': [2**64 - 1]}), high({'a': [np.uint64(2**63)]})", (15, 8)),
    ],
)
def test_what_the_annotation_allows_arrives(strict, code, expected):
    assert evaluated(strict, code) == expected


@given(st.lists(st.integers(-(2**31) - 2, 2**31 + 2) | st.integers(), min_size=1, max_size=20))
def test_a_list_arrives_whole_or_not_at_all(strict, sizes):
    shelf = strict.Shelf(strict.Item(1), [], [0], None)
    if all(-(2**31) <= size < 2**31 for size in sizes):
        shelf.sizes = sizes
        assert (strict.size(sizes), list(shelf.sizes)) == (sizes[0], sizes)
    else:
        with pytest.raises(OverflowError):
            strict.size(sizes)
        with pytest.raises(OverflowError):
            shelf.sizes = sizes
        assert list(shelf.sizes) == [0]


def test_a_callback_that_keeps_to_its_annotation_is_called(strict):
    assert strict.make(lambda: strict.Item(7)) == strict.make_all([lambda: [strict.Item(7)]]) == 7


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ("items.append(None)", TypeError),
        ("items.append('text')", TypeError),
        ("items.insert(0, 1)", TypeError),
        ("items.extend([cart.items[0], None])", TypeError),
        ("items[0] = None", TypeError),
        ("items[:] = [1]", TypeError),
        ("items[::-1] = [1]", TypeError),
        ("counts['a'] = 128", OverflowError),
        ("counts.setdefault(1, 1)", TypeError),
        ("counts.update(b=None)", TypeError),
    ],
)
def test_what_is_added_to_a_fields_container_is_checked(strict, change, error):
    cart = strict.Cart([strict.Item(7)], [], {"a": 1}, [])
    with pytest.raises(error, match="the field '(items|counts)'"):
        exec(f"cart.{change}", {"cart": cart})  # noqa: S102
    assert ([item.value for item in cart.items], dict(cart.counts)) == ([7], {"a": 1})


def test_what_is_added_to_a_fields_container_is_converted(strict):
    cart = strict.Cart([], [], {}, [])
    cart.prices.append(3)
    cart.items.extend([strict.Item(7)])
    cart.counts["a long name"] = np.int8(5)
    cart.notes.append(None)
    assert (cart.first_price(), cart.items[0].value, cart.notes) == (3.0, 7, [None])
    assert dict(cart.counts) == {"a long name": 5}


def test_a_fields_typed_container_is_copied_deeply_and_stays_checked(strict):
    cart = strict.Cart([strict.Item(7)], [1.5], {"a": 1}, [])
    other = copy.deepcopy(cart)
    other.prices.append(2)
    pytest.raises(OverflowError, other.counts.update, a=128)
    assert (cart.prices, other.prices, other.items[0].value) == ([1.5], [1.5, 2.0], 7)


def test_a_type_defined_in_python_keeps_the_checks_of_its_native_base(strict):
    @ffi.dataclasses.py_class("strict_tests.Crate")
    class Crate(strict.Bin):
        def __init__(self):
            super().__init__()

    @ffi.dataclasses.py_class("strict_tests.Box")
    class Box(strict.Bin):
        top: object

    assert Crate().top is None  # as the library's constructor leaves it
    assert Box(strict.Item(7)).top.value == 7
    with pytest.raises(TypeError, match="'top' cannot be None"):
        Box(None)
