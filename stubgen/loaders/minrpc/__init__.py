"""Link kernels into a small server program, and call them from here over pipes."""

from .building import find_minrpc_server_libpath, with_minrpc
from .channel import RemoteError, ServerError
from .remote import RemoteFunction, RemoteObject, RemoteTensor
from .session import Session, connect

__all__ = [
    "RemoteError",
    "RemoteFunction",
    "RemoteObject",
    "RemoteTensor",
    "ServerError",
    "Session",
    "connect",
    "find_minrpc_server_libpath",
    "with_minrpc",
]
