"""Keeping ``torch.compile`` out of the run time.

It rewrites the Python functions that a compiled model calls, and in doing so drops variables that
are only there to keep native memory alive. ``torch.compiler.disable`` would need torch imported.
"""

from __future__ import annotations

import ctypes
import functools
import sys
from collections.abc import Callable
from contextlib import suppress
from types import CodeType
from typing import Any, TypeVar, cast

from ..native.cpython import c_api

_F = TypeVar("_F", bound=Callable[..., Any])

_waiting: set[CodeType] = set()  # until the program imports torch
_instance_method = c_api("PyInstanceMethod_New", ctypes.py_object, ctypes.py_object)


def break_graph_at(function: _F) -> _F:
    """Make ``torch.compile`` call this function, and not read its code."""
    vars(function)["_torchdynamo_disable"] = True
    return function


def untraced(function: _F) -> _F:
    """The same for a Python function, which then runs as it is, and so does all that it calls."""
    break_graph_at(function)
    _waiting.add(function.__code__)
    if "torch" in sys.modules:
        tell_torch()
    return function


def read_while_compiling(getter: _F) -> _F:
    """For a ``__get__``: ``torch.compile`` reads and guards the attribute, with no graph break.

    It does so for any getter that is no Python function, and a cache of size 0 is a C object.
    """
    return cast(_F, functools.lru_cache(maxsize=0)(untraced(getter)))


class AsCProperty:
    """Makes a descriptor pass for a property of pybind11, which torch 2.9 reads and guards.

    Given any other descriptor that is written in C, torch 2.9 uses the descriptor itself as the
    attribute's value.
    """

    __class__: Any = property(lambda self: property)
    fget = property(lambda self: _instance_method(self.__get__))
    fset = property(lambda self: self.__set__)
    fdel = None


def tell_torch() -> None:
    with suppress(AttributeError, KeyError):  # a torch that lacks these, or a race
        frames = sys.modules["torch"]._C._dynamo.eval_frame
        skip = frames._FrameExecStrategy(frames._FrameAction.SKIP, frames._FrameAction.SKIP)
        while _waiting:
            frames.set_code_exec_strategy(_waiting.pop(), skip)
