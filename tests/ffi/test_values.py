"""Values of every kind, there and back."""

import ctypes
import enum
import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen import ffi
from stubgen.ffi.engine.values.rules import MAX_NESTING

pytestmark = [pytest.mark.portable, pytest.mark.processor]

KEYS = st.integers(-(2**63), 2**63 - 1) | st.text()
PLAIN = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
NESTED = st.recursive(
    PLAIN | st.binary(), lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=20
)


def plain(value):
    if isinstance(value, ffi.Array):
        return [plain(item) for item in value]
    if isinstance(value, ffi.Map):
        return {key: plain(item) for key, item in value.items()}
    return value


@pytest.mark.newest
@given(PLAIN | st.binary())
def test_plain_values_keep_their_value_and_type(testing, value):
    for echoed in testing.echo(value), testing.apply(lambda x: x, value):
        assert (type(echoed), echoed) == (type(value), value)


@pytest.mark.newest
@given(NESTED)
def test_nested_values_survive(testing, value):
    assert plain(testing.echo(value)) == value


@pytest.mark.newest
@given(st.lists(st.integers(), min_size=9) | st.lists(st.floats(allow_nan=False), min_size=9))
def test_bulk_conversion_matches_item_by_item(testing, items):
    array = testing.echo(items)
    assert list(array) == [array[i] for i in range(len(items))] == items


@pytest.mark.newest
@pytest.mark.parametrize("bits", [62, 63, 64, 127, 128, 1000])
def test_integers_at_word_edges(testing, bits):
    for value in 2**bits - 1, 2**bits, -(2**bits), -(2**bits) - 1:
        assert testing.echo(value) == value


@pytest.mark.parametrize("text", ["", "\0", "seven77", "eight888", "a\0" * 9, "é" * 4, "\udcff"])
def test_strings_come_back_as_plain_str(testing, text):
    for echoed in testing.schema_id_string(text), testing.echo([text])[0]:
        assert (type(echoed), echoed) == (str, text)


def test_special_floats(testing):
    assert math.isnan(testing.schema_id_float(math.nan))
    assert math.copysign(1, testing.schema_id_float(-0.0)) == -1


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (np.int8(-3), -3),
        pytest.param(np.uint64(2**64 - 1), 2**64 - 1, marks=pytest.mark.newest),
        (np.float32(0.5), 0.5),
        (np.float64(0.25), 0.25),
        (np.longdouble(2), 2.0),
        (np.bool_(True), True),
        (np.str_("a longer string"), "a longer string"),
        (enum.IntEnum("Color", "red")(1), 1),
        (bytearray(b"ab"), b"ab"),
        (np.int8, ffi.DataType("int8")),
        (np.dtype("float16"), ffi.DataType("float16")),
    ],
    ids=repr,
)
def test_look_alikes_convert(testing, value, expected):
    echoed = testing.echo(value)
    assert (type(echoed), echoed) == (type(expected), expected)


@pytest.mark.newest
def test_a_specialised_wrapper_still_takes_other_values(testing):
    assert [testing.add_one(v) for v in (1, True, np.int32(5))] == [2, 2, 6]
    assert testing.schema_id_float(2) == 2.0
    with pytest.raises(OverflowError, match="argument 'arg' is too large"):
        testing.add_one(2**70)
    with pytest.raises(TypeError, match="add_one"):
        testing.add_one(1, 2)


def test_pointers_markers_and_unknown_objects(testing):
    assert testing.echo(ctypes.c_void_p(2**63 + 5)).value == 2**63 + 5
    assert testing.echo(ffi.UNCHANGED) is ffi.UNCHANGED
    thing = object()
    assert testing.echo(thing) is thing
    assert testing.echo({"k": [thing]})["k"][0] is thing


def test_many_arguments(testing):
    assert testing.apply(lambda *args: sum(args), *range(100)) == 4950


def test_views_that_native_code_lends_to_a_callback(menagerie):
    kept = []

    def look(text, data, tensor, shape):
        return text, data, float(np.from_dlpack(tensor)[1, 2]), tensor.strides, shape

    assert menagerie.lend_views(look) == ["a raw C string", b"a\0b", 6.0, [3, 1], [4, 5]]
    menagerie.lend_views(lambda text, data, tensor, shape: kept.append(tensor))
    assert np.from_dlpack(kept[0]).tolist() == [[1, 2, 3], [4, 5, 6]]


def test_cycles_and_deep_nesting_raise(isolated):
    isolated(f"""
        import pytest
        cycle, loop = [], {{}}
        cycle += cycle, cycle
        loop["self"] = [loop]
        for value in cycle, loop:
            with pytest.raises(ValueError, match="contains itself"):
                testing.echo(value)

        def nest(depth):
            value = 1
            for _ in range(depth):
                value = [value]
            return value

        assert len(testing.echo(nest({MAX_NESTING}))) == 1
        for depth in {MAX_NESTING + 1}, 100_000:
            with pytest.raises(RecursionError, match="{MAX_NESTING} deep"):
                testing.echo(nest(depth))
        """)


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("float32", (2, 32, 1)),
        ("bool", (6, 8, 1)),
        ("uint8x4", (1, 8, 4)),
        ("bfloat16", (4, 16, 1)),
    ],
)
def test_dtypes(testing, name, parts):
    dtype = testing.schema_id_dtype(ffi.DataType(name))
    assert (dtype, (dtype.code, dtype.bits, dtype.lanes)) == (name, parts)
    assert pickle.loads(pickle.dumps(dtype)).bits == parts[1]


@pytest.mark.parametrize("name", ["flot32", "float288", "float7", "int0", "int8x0", None, ">i4"])
def test_unknown_dtypes(name):
    with pytest.raises(ValueError, match="dtype"):
        ffi.DataType(np.dtype(name) if name == ">i4" else name)


def test_a_custom_dtype_keeps_the_bits_in_its_name(isolated):
    code = """
        import pickle
        ffi.register_global_func("dtype.get_custom_type_code", lambda name: 131)
        ffi.register_global_func("dtype.get_custom_type_name", lambda code: "posit")
        dtype = ffi.DataType("custom[posit]8")
        assert dtype == "custom[posit]8" and ffi.DataType(str(dtype)).bits == 8
        assert pickle.loads(pickle.dumps(dtype)) is dtype
    """
    isolated(code)


@given(st.text())
def test_any_text_is_a_dtype_or_a_value_error(text):
    try:
        dtype = ffi.DataType(text)
    except ValueError as error:
        assert "unknown dtype" in str(error)
    else:
        assert ffi.DataType(str(dtype)) == dtype


def test_devices(testing):
    device = testing.schema_id_device(ffi.Device("cuda:1"))
    assert (device.type, device.index, str(device)) == ("cuda", 1, "cuda:1")
    assert device == ffi.Device("cuda", 1) == pickle.loads(pickle.dumps(device))
    assert device != ffi.Device("cuda")


@pytest.mark.parametrize("name", ["gpu", "cuda:", "cuda:-1", "cuda:x", "", "cpu:99999999999"])
def test_unknown_devices(name):
    with pytest.raises(ValueError, match="device"):
        ffi.Device(name)


def test_a_scalable_vector_has_no_item_size():
    assert ffi.DataType("int32x4").itemsize == 16
    with pytest.raises(ValueError, match="scalable"):
        _ = ffi.DataType("int32xvscalex4").itemsize


def test_a_container_that_changes_while_it_is_converted(isolated):
    isolated("""
        class Meddler:
            def __index__(self):
                items.clear(), table.clear()
                return 7

        for _ in range(2):
            items = [ffi.Array([1]), Meddler(), "a string on the heap" * 2]
            table = {"k" * 20: Meddler(), 2: "v" * 20}
            assert testing.echo(items)[:2] == [[1], 7]
            table = {"k" * 20: Meddler(), 2: "v" * 20}
            assert testing.echo(table)["k" * 20] == 7
        """)
