"""Stand-ins for what lives in the server. Each is freed there after its last reference goes."""

from __future__ import annotations

import ctypes
from typing import Any, NoReturn

from ... import ffi
from ...ffi.native import abi
from . import wire
from .channel import Channel
from .wire import Code


class RemoteObject:
    """An object in the server. It can be passed back to functions of the same session."""

    def __init__(self, channel: Channel, form: wire.Reference | wire.Layout) -> None:
        self._channel, self._form = channel, form

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"cannot copy or pickle a {type(self).__name__}; share the one you have")


class RemoteTensor(RemoteObject):
    """A tensor in the server's memory. `Session.download` gives its content."""

    _form: wire.Layout

    @property
    def shape(self) -> tuple[int, ...]:
        return self._form.shape

    @property
    def dtype(self) -> ffi.DataType:
        return self._form.dtype

    def __repr__(self) -> str:
        return f"RemoteTensor(shape={self.shape}, dtype='{self.dtype}')"


class RemoteFunction(RemoteObject):
    """A function in the server. A failure there raises `RemoteError`."""

    def __call__(self, *args: object) -> Any:
        channel = self._channel
        values = [form_in(channel, a) if isinstance(a, RemoteObject) else a for a in args]
        body = wire.word(self._form.address) + wire.pack_values(*values)
        match channel.request(Code.CALL, body):
            case [_, wire.Layout() as layout, ctypes.c_void_p() as handle]:
                tensor = RemoteTensor(channel, layout)
                channel.release_with(tensor, Code.FREE_HANDLE, handle)
                return tensor
            case [type_index, ctypes.c_void_p() as handle] if type_index >= abi.kTVMFFIObject:
                return adopt(channel, type_index, handle)
            case [_, value]:
                return value


def adopt(channel: Channel, type_index: int, handle: ctypes.c_void_p) -> RemoteObject:
    """Take over a reference that the server has handed out."""
    cls = RemoteFunction if type_index == abi.kTVMFFIFunction else RemoteObject
    remote = cls(channel, wire.Reference(type_index, handle.value or 0))
    channel.release_with(remote, Code.FREE_HANDLE, handle)
    return remote


def form_in(channel: Channel, remote: RemoteObject) -> Any:
    """What stands for the object on this channel. In another server it would be a wild pointer."""
    if remote._channel is not channel:
        raise ValueError(
            f"this {type(remote).__name__} belongs to another session; get one from this session"
        )
    return remote._form
