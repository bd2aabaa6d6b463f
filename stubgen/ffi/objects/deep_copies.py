"""Deep copies of native objects, of any depth and with any cycles."""

from __future__ import annotations

import copy
import functools
from typing import Any

from ..engine.current import BARE, Handle
from ..engine.values.scope import Scope
from ..native import abi
from . import states
from .json_graphs import innermost_first
from .parts import call
from .reflection import TypeInfo, type_of

_METHODS = ("__deepcopy__", "__reduce_ex__", "__reduce__", "__getstate__")


@functools.cache
def copy_function(live: TypeInfo) -> Any:
    function = live.attribute("__ffi_shallow_copy__")
    if function is None:
        raise TypeError(f"cannot copy {live.key}: it has no C++ copy constructor")
    return function


class DeepCopy:
    """What can be changed is made at once and filled later, so a cycle can lead back to it."""

    def __init__(self, scope: Scope, memo: dict[int, Any]) -> None:
        self._scope, self._memo = scope, memo
        # By handle: the original, which keeps its address taken, and the copy. As this lies in
        # the memo, what two Python objects share natively stays shared.
        self._copies: dict[int, tuple[Handle, Any]] = memo.setdefault(id(DeepCopy), {})
        self._unfilled: list[tuple[Handle, Any]] = []

    def start(self, root: Handle) -> Any:
        """The copy, which is not whole before `finish`."""
        waiting: dict[int, tuple[Handle, list[Any]]] = {}

        def needs(native: Handle) -> list[int]:
            """Copy it now if nothing else has to be copied first. Otherwise say what has."""
            if native._handle_ in self._copies or self._copy_at_once(native, native is root):
                return []
            parts = states.parts_of(native, self._scope)
            waiting[native._handle_] = native, parts
            found = {part._handle_: part for part in parts if isinstance(part, Handle)}
            objects.update(found)
            return list(found)

        objects = {root._handle_: root}
        for handle in innermost_first(root._handle_, lambda at: needs(objects[at]), objects)[0]:
            if handle in waiting and handle not in self._copies:
                native, parts = waiting[handle]
                made = states.made_of(type_of(native).key, list(map(self._copy_of, parts)))
                self._copies[handle] = native, made
        return self._copies[root._handle_][1]

    def _copy_at_once(self, native: Handle, is_root: bool) -> bool:
        made = None if is_root else self._by_its_class(native)
        if made is None and (made := self._empty_like(native)) is None:
            return False
        self._copies[native._handle_] = native, made
        return True

    def _empty_like(self, native: Handle) -> Any:
        """None for an object that can only be made of its finished parts."""
        live = type_of(native)
        if live.tag == abi.kTVMFFIFunction or states.is_enum(live):
            return native
        if live.tag in (abi.kTVMFFIList, abi.kTVMFFIDict):
            made = call(live.key)
        elif live.tag >= abi.kTVMFFIStaticObjectEnd and states.is_plain(live):
            made = call(copy_function(live), native)
        elif states.goes_by_fields(live):
            states.require_whole(native, self._scope)
            made = call(states.maker_of_empty(live))  # the copy constructor would share the caches
        else:
            return None
        self._unfilled.append((native, made))
        return made

    def _by_its_class(self, native: Handle) -> Any:
        instance = states.speaks_for_itself(native, self._scope, *_METHODS)
        return None if instance is None else copy.deepcopy(instance, self._memo)

    def _copy_of(self, value: Any) -> Any:
        if not isinstance(value, Handle):
            return copy.deepcopy(value, self._memo)
        if value._handle_ in self._copies or self._copy_at_once(value, False):
            return self._copies[value._handle_][1]
        return self.start(value)

    def finish(self) -> None:
        while self._unfilled:
            native, made = self._unfilled.pop()
            live = type_of(native)
            if live.key not in states.CONTAINERS:
                self._fill_fields(native, made)
                continue
            parts = list(map(self._copy_of, states.parts_of(native, self._scope)))
            if live.tag == abi.kTVMFFIList:
                call("ffi.ListReplaceSlice", made, 0, 0, call("ffi.List", *parts))
            else:
                for key, value in zip(parts[::2], parts[1::2], strict=True):
                    call("ffi.DictSetItem", made, key, value)

    def _fill_fields(self, native: Handle, made: Handle) -> None:
        live = type_of(native)
        for field, value in zip(live.all_fields, states.field_values(native), strict=True):
            copied = self._copy_of(value)
            if copied is not value or not states.is_plain(live):
                field.write(made._handle_, copied, BARE)
