"""Requests and replies, one at a time, and what happens when the exchange breaks."""

from __future__ import annotations

import collections
import sys
import threading
import time
import weakref
from typing import Any

from . import wire
from .process import ServerProcess, pass_on, quote_output
from .wire import Code

_MAX_PACKET_BYTES = 2**31 - 1 - wire.HEADER.size  # the server holds a packet's size in an int


class ServerError(ConnectionError):
    """The server has died, does not speak the protocol, or its session is closed."""


class RemoteError(RuntimeError):
    """A function failed in the server, which is still running."""


class Channel:
    """A server that has answered the greeting. It is stopped when this object goes."""

    def __init__(self, path: str, timeout: float | None) -> None:
        self._lock = threading.RLock()  # a signal handler may close it in mid-request
        self._unused: collections.deque[tuple[Code, bytes]] = collections.deque()
        self._closed = ""  # why
        self._busy = False
        deadline = None if timeout is None else time.monotonic() + timeout
        self._server = server = ServerProcess(path)
        self.pid = server.pid
        self._stop = weakref.finalize(self, lambda: pass_on(server.stop(patient=True)[1]))
        try:
            self._exchange(
                Code.INIT_SERVER, wire.sized(wire.VERSION) + wire.pack_values(), deadline
            )
        except RemoteError as error:
            self.close()
            raise ServerError(
                f"{path} refused the connection; build it again with with_minrpc:\n{error}"
            ) from None

    def request(self, code: Code, body: bytes) -> Any:
        """The values of the reply, or the bytes of a copy."""
        if len(body) > _MAX_PACKET_BYTES:
            raise ValueError("a request is limited to 2 GiB; send large data as a tensor")
        if self._server.inherited:
            raise ServerError("this session belongs to the parent process; connect again")
        if sys.is_finalizing():  # a stopped daemon thread may hold the lock, so do not wait for it
            self._require_running()
        with self._lock:
            if self._busy:
                raise RuntimeError("a request is under way in this thread; wait for its end")
            try:
                self._busy = True
                while self._unused:
                    self._exchange(*self._unused.popleft())
                return self._exchange(code, body)
            finally:
                self._busy = False
                if self._closed:
                    self._stop()

    def _require_running(self) -> None:
        if self._closed or not self._stop.alive:
            raise ServerError(self._closed or "the server was stopped at exit")

    def release_with(self, owner: object, code: Code, *values: object) -> None:
        """Make this request before the first one that follows the end of `owner`.

        Not at once, because the garbage collector can run in the middle of an exchange.
        """
        weakref.finalize(owner, self._unused.append, (code, wire.pack_values(*values)))

    def _exchange(self, code: Code, body: bytes, deadline: float | None = None) -> Any:
        self._require_running()
        expected = Code.COPY_ACK if code is Code.COPY_FROM_REMOTE else Code.RETURN
        try:
            self._server.write(wire.HEADER.pack(wire.CODE_SIZE + len(body), code) + body, deadline)
            size, answer = wire.HEADER.unpack(self._server.read(wire.HEADER.size, deadline))
            if answer not in (expected, Code.EXCEPTION) or size < wire.CODE_SIZE:
                raise ValueError(f"a reply has the code {answer} and the length {size}")
            content = self._server.read(size - wire.CODE_SIZE, deadline)
            reply = content if answer == Code.COPY_ACK else wire.unpack_values(content)
        except EOFError:
            raise self._break("closed its pipe", patient=True) from None
        except ValueError as error:
            raise self._break(f"does not speak TVM's RPC protocol ({error})") from None
        except BaseException as error:
            if isinstance(error, TimeoutError) and deadline is not None:
                raise self._break("did not answer in time") from None
            self._break("was interrupted in mid-request")  # its reply would answer the next one
            raise
        if answer == Code.EXCEPTION:
            raise RemoteError("".join(map(str, reply)).rstrip())
        return reply

    def _break(self, what: str, *, patient: bool = False) -> ServerError:
        running = self._stop.detach()
        ending, output = self._server.stop(patient=patient) if running else ("was stopped", "")
        self._closed = self._closed or (
            f"the server {self._server.path} {what} and {ending}; "
            f"check that with_minrpc built it, and connect again{quote_output(output)}"
        )
        return ServerError(self._closed)

    def close(self) -> None:
        """Stop and reap the server. A request that is under way fails."""
        self._closed = self._closed or "the session is closed; connect again"
        if sys.is_finalizing() and not self._stop.alive:
            return  # nothing is left to stop, and a stopped daemon thread may hold the lock
        if self._server.inherited:
            self._stop()
            return
        if self._busy:
            self._server.kill()  # the request wakes up and reaps it
        with self._lock:
            if not self._busy:
                self._stop()
