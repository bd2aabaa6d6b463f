"""A wrong argument is reported by its parameter's name, in Python's words."""

import re

import numpy as np
import pytest

from stubgen import ffi
from tests.support import TESTING_LIB

LIBRARY = ffi.Package(__name__, __file__).library(TESTING_LIB)
X = np.ones(2, "float32")


@LIBRARY.function("testing.schema_id_map_str_int")
def count(table: "Mapping[str, ffi.IntLike]"): ...  # noqa: F821


@LIBRARY.function("testing.add_one")
def add_one(number: "ffi.IntLike"): ...


@LIBRARY.function("testing.apply")
def apply(function, value): ...


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda k: k.bare_add_in_place(X, None), "bare_add_in_place() argument 'y' must be a tensor, not None"),
        (lambda k: k.bare_cube(x=[1.0]), "bare_cube() argument 'x' must be a tensor, not list"),
        (lambda k: k.bare_total([X, "a"]), "bare_total() argument 'xs' must be Sequence[tensor], but xs[1] is str"),
        (lambda k: k.add(X, None, "2"), "add() argument 'scale' must be float, not str"),
        (lambda k: k.lie(X, X), "lie() argument 'how' must be str, not ndarray"),
        (lambda k: k.Holder.read(1, X), "Holder.read() argument 'self' must be Holder, not int"),
        (lambda k: count({"a": "b"}), "count() argument 'table' must be Mapping[str, int], but a value of table is of another type"),
        (lambda k: add_one(object()), "add_one() argument 'number' must be int, not object"),
    ],
)  # fmt: skip
def test_a_wrong_type_names_the_parameter(contracts, call, message):
    with pytest.raises(TypeError, match=f"^{re.escape(message)}$"):
        call(contracts)


@pytest.mark.newest
def test_other_refusals_name_it_too(contracts):
    with pytest.raises(OverflowError, match="argument 'number' is too large"):
        add_one(2**70)
    with pytest.raises(ValueError, match=r"^a tensor in bare_total\(\) argument 'xs' is read-only"):
        contracts.bare_total([np.frombuffer(X.tobytes(), "float32")])


def test_an_error_of_another_call_is_not_blamed_on_this_one():
    inner = ffi.get_global_func("testing.add_one")
    for function in inner, lambda value: inner(value):
        with pytest.raises(TypeError, match="argument #0 when calling: `testing.add_one"):
            apply(function, "text")
