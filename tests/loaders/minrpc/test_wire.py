"""The encoding of values. The tests of sessions hold it against the real server."""

import contextlib
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen import ffi
from stubgen.loaders.minrpc import wire

DEVICES = st.builds(ffi.Device, st.sampled_from(["cpu", "cuda"]), st.integers(0, 9))
DTYPES = st.sampled_from(["bool", "int4", "float32x4"]).map(ffi.DataType)
WORDS = st.integers(0, 2**63 - 1)
VALUES = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-(2**63), 2**63 - 1),
    st.floats(allow_nan=False),
    st.text(st.characters(codec="utf-8", exclude_characters="\0")),
    st.binary(),
    DEVICES,
    DTYPES,
    st.builds(wire.Layout, WORDS, DEVICES, st.lists(WORDS, max_size=4).map(tuple), DTYPES, WORDS),
)


@given(st.lists(VALUES, max_size=5))
def test_values_survive_and_no_cut_goes_unnoticed(values):
    packed = wire.pack_values(*values)
    assert [(type(v), v) for v in wire.unpack_values(packed)] == [(type(v), v) for v in values]
    with pytest.raises(ValueError, match="cut short"):
        wire.unpack_values(packed[:-1])


@given(st.integers(0, 14), st.binary(min_size=8, max_size=48))
def test_garbage_gives_a_value_or_a_value_error(tag, content):
    with contextlib.suppress(ValueError):
        assert len(wire.unpack_values(struct.pack("<ii", 1, tag) + content)) == 1
