"""A connection to a server: its functions, and tensors there and back."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Iterator
from typing import Any, Self

from ... import ffi
from ...ffi.builtin.shapes import ShapeLike, measure
from ...ffi.native import abi
from .. import transfers
from . import wire
from .channel import Channel, ServerError
from .remote import RemoteFunction, RemoteTensor, adopt, form_in
from .wire import Code

_CHUNK_BYTES = 1 << 20  # the server copies each packet several times


def connect(executable: str | os.PathLike[str], *, timeout: float | None = 30.0) -> Session:
    """Start the server at this path. It has `timeout` seconds to answer; calls have no limit."""
    return Session(Channel(os.path.abspath(executable), timeout))


class Session:
    """A running server. Leaving the ``with`` block stops it.

    Threads may share it, but a forked child has to connect by itself. An interrupted request kills
    the server. Its standard error is quoted if it dies, and otherwise copied to ours when it stops.
    It cuts a returned string at the first NUL.
    """

    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    @property
    def pid(self) -> int:
        """The server's process id."""
        return self._channel.pid

    def get_function(self, name: str, *, prefix: str = "") -> RemoteFunction | None:
        """A kernel linked in with this ``system_lib_prefix``, else a global function, else None."""
        if not isinstance(name, str):
            raise TypeError(f"a function's name is a str, not {type(name).__name__}")
        library = self._required("ffi.SystemLib")(prefix)
        kernel = self._required("tvm.rpc.server.ModuleGetFunction")(library, name, True)
        return kernel or self._global(name)

    def __getitem__(self, name: str) -> RemoteFunction:
        function = self.get_function(name)
        if function is None:
            raise KeyError(
                f"the server has no function {name!r}; "
                "link it in from a module whose system_lib_prefix is empty"
            )
        return function

    def __contains__(self, name: str) -> bool:
        return self.get_function(name) is not None

    def _global(self, name: str) -> RemoteFunction | None:
        (handle,) = self._channel.request(Code.GET_GLOBAL, wire.pack_values(name))
        if not handle:
            return None
        function = adopt(self._channel, abi.kTVMFFIFunction, handle)
        assert isinstance(function, RemoteFunction)
        return function

    def _required(self, name: str) -> RemoteFunction:
        function = self._global(name)
        if function is None:
            raise ServerError(f"the server lacks {name}; build it again with with_minrpc")
        return function

    def empty(self, shape: ShapeLike, dtype: object = "float32") -> RemoteTensor:
        """An uninitialised tensor on the server's CPU."""
        dtype, device = ffi.DataType(dtype), ffi.Device("cpu")
        lengths, size = measure(shape, dtype)
        request = wire.pack_values(device, max(size, 1), transfers.ALIGNMENT, dtype)
        (data,) = self._channel.request(Code.ALLOCATE, request)
        tensor = RemoteTensor(self._channel, wire.Layout(data.value, device, lengths, dtype))
        self._channel.release_with(tensor, Code.FREE_DATA, device, data)
        return tensor

    def upload(self, source: ffi.TensorLike) -> RemoteTensor:
        """A copy in the server of a contiguous CPU tensor."""
        host = transfers.host_source(source)
        tensor = self.empty(host.shape, host.dtype)
        for address, size, request in self._chunks(tensor, host):
            self._channel.request(Code.COPY_TO_REMOTE, request + ctypes.string_at(address, size))
        return tensor

    def download(self, tensor: RemoteTensor) -> ffi.Tensor:
        """A local copy of a tensor of this session."""
        if not isinstance(tensor, RemoteTensor):
            raise TypeError(f"cannot download a {type(tensor).__name__}; pass a RemoteTensor")
        host = transfers.host_empty(tensor.shape, tensor.dtype)
        for address, size, request in self._chunks(tensor, host):
            content = self._channel.request(Code.COPY_FROM_REMOTE, request)
            if len(content) != size:
                raise ServerError(f"the server sent {len(content)} of {size} bytes; build it again")
            ctypes.memmove(address, content, size)
        return host

    def _chunks(self, tensor: RemoteTensor, host: ffi.Tensor) -> Iterator[tuple[int, int, bytes]]:
        """For each piece of a copy: its local address, its size, and the start of its request."""
        layout = form_in(self._channel, tensor)._replace(dtype=ffi.DataType("uint8"))
        for start in range(0, host.nbytes, _CHUNK_BYTES):
            size = min(_CHUNK_BYTES, host.nbytes - start)
            piece = layout._replace(shape=(size,), offset=layout.offset + start)
            yield host.data_ptr() + start, size, wire.pack_layout(piece) + wire.word(size)

    def close(self) -> None:
        """Stop the server and reap it. Its functions and tensors raise `ServerError` afterwards."""
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    __iter__: Any = None  # or `__getitem__` would be tried with numbers
