"""The checker against what NumPy and plain arithmetic say, for contracts that hypothesis draws."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from stubgen import ffi
from stubgen.ffi.objects.contracts.slots import Slot
from stubgen.schema.contracts import meaning, notation
from tests.support import TESTING_LIB

NAMES = st.sampled_from("abn")
DIMENSIONS = st.recursive(
    st.integers(1, 3) | NAMES,
    lambda parts: st.tuples(st.sampled_from(["+", "-", "*", "//"]), parts, parts),
    max_leaves=3,
)
DESCRIPTIONS = st.builds(
    notation.Description,
    like=st.none(),
    aliases=st.just(()),
    alignment=st.sampled_from([0, 1]),
    dtypes=st.lists(st.sampled_from(["int8", "float32"]), unique=True).map(tuple),
    leading=st.sampled_from([None, "...", "*"]),
    dimensions=st.lists(DIMENSIONS | st.just("_"), max_size=3).map(tuple),
    devices=st.sampled_from([(), ("cpu",), ("cuda", "cpu")]),
    layout=st.sampled_from([None, "strided", "strided_rows"]),
)
LIBRARY = ffi.Package(__name__, __file__).library(TESTING_LIB)


def wrapper(x, y):
    """A native function that does nothing, under this contract."""

    @LIBRARY.function("testing.nop")
    @ffi.contract(f"x: Tensor {x}", f"y: Tensor {y}", "n: int")
    def nop(x, y, n): ...

    return nop


def passes(function, *arguments):
    try:
        function(*arguments)
    except (TypeError, ValueError) as error:
        assert str(error).startswith("wrapper.<locals>.nop: ")
        return False
    return True


def value_of(dimension, lengths):
    if not isinstance(dimension, tuple):
        return lengths.get(dimension, dimension)
    left, right = (value_of(part, lengths) for part in dimension[1:])
    if dimension[0] == "//":
        return left // right if right else math.nan
    return {"+": left + right, "-": left - right, "*": left * right}[dimension[0]]


def shape_for(description, lengths, leading):
    dimensions = (value_of(one, lengths | {"_": 2}) for one in description.dimensions)
    return (*(leading if description.leading else ()), *dimensions)


def fits(descriptions, arrays, n):
    """Whether any values of the names give these shapes."""
    leading = set()
    for each, array in zip(descriptions, arrays, strict=True):
        split = array.ndim - len(each.dimensions)
        if split < 0 or (split and not each.leading):
            return False
        leading |= {array.shape[:split]} if each.leading == "..." else set()
    pairs = [
        (one, length)
        for each, array in zip(descriptions, arrays, strict=True)
        for one, length in zip(each.dimensions[::-1], array.shape[::-1], strict=False)
        if one != "_"
    ]
    candidates = ({"a": a, "b": b, "n": n} for a, b in itertools.product(range(40), repeat=2))
    return len(leading) < 2 and any(
        all(value_of(one, lengths) == length for one, length in pairs) for lengths in candidates
    )


@given(DESCRIPTIONS, st.lists(st.sampled_from("xy"), unique=True).map(tuple))
def test_the_run_time_reads_what_the_generator_writes(description, aliases):
    description = description._replace(aliases=aliases)
    assert notation.parse(str(description)) == (description,)
    slot = Slot(f"x: Tensor[]? inout {description}")
    read = slot.dtypes, slot.like, slot.leading, slot.dimensions, slot.devices, slot.layout
    read += slot.aliases, slot.alignment
    assert tuple(tuple(part) if type(part) is list else part for part in read) == description


@given(st.tuples(DESCRIPTIONS, DESCRIPTIONS), st.data())
def test_shapes_pass_exactly_if_they_fit(descriptions, data):
    lengths = {name: data.draw(st.integers(1, 4)) for name in "abn"}
    used = {name for each in descriptions for name in notation.names_in(*each.dimensions)}
    assume(used - {"n"} <= meaning.fixed_names([], [*descriptions, *notation.parse("any[n]")]))
    shapes = [shape_for(each, lengths, (2,)) for each in descriptions]
    assume(all(1 <= length <= 12 for shape in shapes for length in shape))
    nop = wrapper(*(f"in {each}" for each in descriptions))
    dtypes = [(*each.dtypes, "int16")[0] for each in descriptions]
    arrays = [*map(np.zeros, shapes, dtypes)]
    assert passes(nop, *arrays, lengths["n"])
    assert passes(nop, arrays[0].astype("uint8"), arrays[1], lengths["n"]) == (
        not descriptions[0].dtypes
    )
    other = [*shapes[1]]
    at = data.draw(st.integers(0, len(other)))
    other[at : at + 1] = data.draw(st.lists(st.integers(1, 6), max_size=2))
    arrays[1] = np.zeros(other, dtypes[1])
    assert passes(nop, *arrays, lengths["n"]) == fits(descriptions, arrays, lengths["n"])


VIEWS = st.tuples(*[st.slices(4)] * 3)


@given(VIEWS, VIEWS, st.permutations(range(3)))
def test_no_write_overlaps_another_argument(first, second, axes):
    memory = np.zeros((4, 4, 4), "float32")
    x, y = memory[first].transpose(axes), memory[second]
    has_passed = passes(wrapper("inout", "in"), x, y, 0)
    if np.shares_memory(x, y):
        assert not has_passed
    elif not np.may_share_memory(x, y):
        assert has_passed


@given(VIEWS, st.permutations(range(3)))
def test_layouts_are_judged_as_numpy_does(view, axes):
    x = np.zeros((4, 4, 4), "float32")[view].transpose(axes)
    assert passes(wrapper("in any[*]", "in"), x, x, 0) == x.flags.c_contiguous
    has_rows = not x.size or x[0, 0].flags.c_contiguous
    assert passes(wrapper("in any[*] strided_rows", "in"), x, x, 0) == has_rows


def test_a_contracts_text_is_never_run():
    with pytest.raises(ValueError, match="is no dimension"):
        wrapper("in any[exit(1)]", "in")(np.zeros(1), np.zeros(1), 0)
