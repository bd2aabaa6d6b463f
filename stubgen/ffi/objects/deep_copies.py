"""Deep copies of native objects, of any depth and with any cycles."""

from __future__ import annotations

import copy
import ctypes
import functools
from typing import Any

from ..engine.current import BARE, Handle, call_keeping_gil, engine
from ..engine.values.decode import borrow
from ..engine.values.scope import Scope
from ..native import abi
from . import attributes, states
from .fields import Field
from .json_graphs import innermost_first
from .parts import call
from .reflection import TypeInfo, type_of

_METHODS = ("__deepcopy__", "__reduce_ex__", "__reduce__", "__getstate__")
_NUMBERS = (abi.kTVMFFIInt, abi.kTVMFFIFloat, abi.kTVMFFIBool)


@functools.cache
def copy_function(live: TypeInfo) -> Any:
    function = live.attribute("__ffi_shallow_copy__")
    if function is None:
        raise TypeError(f"cannot copy {live.key}: it has no C++ copy constructor")
    return function


@functools.cache
def _fields_to_follow(live: TypeInfo) -> list[tuple[str, Any]] | None:
    """If the copy constructor makes a whole copy, a descriptor for each field that is no number."""
    if live.tag < abi.kTVMFFIStaticObjectEnd or states.is_enum(live) or not states.is_plain(live):
        return None
    found = []
    for info in live.all_fields:
        if info.static_tag not in _NUMBERS:
            field, writable = Field[Any, Any](info.name), copy.copy(info)
            writable.flags |= abi.kTVMFFIFieldFlagBitMaskWritable
            field.checked = Handle, writable
            found.append((info.name, engine.field_descriptor(Handle, field, writable)))
    return found


class DeepCopy:
    """What can be changed is made at once and filled later, so a cycle can lead back to it."""

    def __init__(self, scope: Scope, memo: dict[int, Any]) -> None:
        self._scope, self._memo = scope, memo
        # By handle: the original, which keeps its address taken, and the copy. As this lies in
        # the memo, what two Python objects share natively stays shared.
        self._copies: dict[int, tuple[Handle, Any]] = memo.setdefault(id(DeepCopy), {})
        self._unfilled: list[tuple[TypeInfo, Handle, Any]] = []
        self._class_speaks: dict[TypeInfo, bool] = {}

    def start(self, root: Handle) -> Any:
        """The copy, which is not whole before `finish`."""
        root = borrow(root._handle_, BARE)  # so that its fields are read as bare values too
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
        live = type_of(native)
        made = None if is_root else self._by_its_class(live, native)
        if made is None and (made := self._empty_like(live, native)) is None:
            return False
        self._copies[native._handle_] = native, made
        return True

    def _empty_like(self, live: TypeInfo, native: Handle) -> Any:
        """None for an object that can only be made of its finished parts."""
        if _fields_to_follow(live) is not None:
            made = call_keeping_gil(copy_function(live), BARE, native)
        elif live.tag == abi.kTVMFFIFunction or states.is_enum(live):
            return native
        elif live.tag in (abi.kTVMFFIList, abi.kTVMFFIDict):
            made = call(live.key)
        elif states.goes_by_fields(live):
            states.require_whole(native, self._scope)
            made = call(states.maker_of_empty(live))  # the copy constructor would share the caches
        else:
            return None
        self._unfilled.append((live, native, made))
        return made

    def _by_its_class(self, live: TypeInfo, native: Handle) -> Any:
        if (instance := attributes.recall(native)) is None:
            if live not in self._class_speaks:
                self._class_speaks[live] = states.class_speaks(native, self._scope, *_METHODS)
            if not self._class_speaks[live]:
                return None
            instance = borrow(native._handle_, self._scope)
        elif instance._is_registered_ and not states.has_own(type(instance), *_METHODS):
            return self._with_attributes(instance)
        return copy.deepcopy(instance, self._memo)

    def _with_attributes(self, instance: Any) -> Any:
        """By fields, as upstream copies a part: its JSON form crashes on some of TVM's types."""
        if id(instance) not in self._memo:
            self._memo.setdefault(id(self._memo), []).append(instance)  # keeps the id taken
            instance._copy_fields_(self._memo)
            state = copy.deepcopy(attributes.python_state(instance), self._memo)
            attributes.set_python_state(self._memo[id(instance)], state or {})
        return self._memo[id(instance)]

    def _copy_of(self, value: Any) -> Any:
        if not isinstance(value, Handle):
            return copy.deepcopy(value, self._memo)
        handle = value._handle_
        if handle in self._copies or self._copy_at_once(value, False):
            return self._copies[handle][1]
        return self.start(value)

    def finish(self) -> None:
        while self._unfilled:
            live, native, made = self._unfilled.pop()
            if (fields := _fields_to_follow(live)) is not None:
                self._follow_fields(fields, native, made)
            elif live.key in states.CONTAINERS:
                self._fill_container(live, native, made)
            else:
                for field, value in zip(live.all_fields, states.field_values(native), strict=True):
                    field.write(made._handle_, self._copy_of(value), BARE)

    def _follow_fields(self, fields: list[tuple[str, Any]], native: Handle, made: Handle) -> None:
        for name, field in fields:
            value = field.__get__(native)
            if type(value) is ctypes.c_void_p:
                states.require_null(native, name, value)
            elif (copied := self._copy_of(value)) is not value:
                field.__set__(made, copied)

    def _fill_container(self, live: TypeInfo, native: Handle, made: Handle) -> None:
        parts = list(map(self._copy_of, states.parts_of(native, self._scope)))
        if live.tag == abi.kTVMFFIList:
            call("ffi.ListReplaceSlice", made, 0, 0, call("ffi.List", *parts))
        else:
            for key, value in zip(parts[::2], parts[1::2], strict=True):
                call("ffi.DictSetItem", made, key, value)
