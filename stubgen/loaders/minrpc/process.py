"""The server's process and the two pipes to it.

TVM's own `rpc.CreatePipeClient` is never used: when its exec fails it kills the caller's whole
process group, and no check beforehand can rule that out. It also leaves zombies.
"""

from __future__ import annotations

import os
import select
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress

_GRACE_SECONDS = 1.0
_TICK_MILLISECONDS = 100
_READ_BYTES = 1 << 20
_QUOTED_CHARACTERS = 4000


def require_linux() -> None:
    if sys.platform != "linux":
        raise OSError("minrpc works only on Linux; to run a kernel here, open it with DsoModule")


class ServerProcess:
    """A program in a session of its own, given the numbers of its pipes as two arguments."""

    def __init__(self, path: str) -> None:
        require_linux()
        self.path = path
        self._parent = os.getpid()
        with ExitStack() as kept, ExitStack() as only_for_server:
            # Keeping the server's end of the requests open rules out SIGPIPE here.
            server_reads, self._requests = _pipe(kept, kept)
            self._replies, server_writes = _pipe(kept, only_for_server)
            os.set_blocking(self._requests, False)
            self._stderr = kept.enter_context(tempfile.TemporaryFile())
            try:
                self._process = subprocess.Popen(
                    [path, str(server_reads), str(server_writes)],
                    stdin=subprocess.DEVNULL,
                    stderr=self._stderr,
                    pass_fds=(server_reads, server_writes),
                    start_new_session=True,
                )
            except OSError as error:
                raise _cannot_start(path, error) from None
            self._files = kept.pop_all()
        self.pid = self._process.pid

    @property
    def inherited(self) -> bool:
        """Whether this is a forked child, which must leave its parent's server alone."""
        return os.getpid() != self._parent

    def write(self, data: bytes, deadline: float | None) -> None:
        """Send all of it. EOFError if the server has gone, TimeoutError past the deadline."""
        rest = memoryview(data)
        while rest:
            self._wait_for(self._requests, select.POLLOUT, deadline)
            with suppress(BlockingIOError):
                rest = rest[os.write(self._requests, rest) :]

    def read(self, size: int, deadline: float | None) -> bytes:
        """Exactly that many bytes; it fails as `write` does."""
        pieces = []
        while size:
            self._wait_for(self._replies, select.POLLIN, deadline)
            pieces.append(os.read(self._replies, min(size, _READ_BYTES)))
            if not pieces[-1]:
                raise EOFError
            size -= len(pieces[-1])
        return b"".join(pieces)

    def _wait_for(self, descriptor: int, event: int, deadline: float | None) -> None:
        poller = select.poll()
        poller.register(self._replies, 0)  # reports a hang-up
        poller.register(descriptor, event)
        while not (ready := dict(poller.poll(_TICK_MILLISECONDS))):
            # A child of the server may hold the pipe open after the server's death.
            if self._has_exited() and not poller.poll(0):
                raise EOFError
            if deadline is not None and time.monotonic() > deadline:
                raise TimeoutError
        if descriptor not in ready:
            raise EOFError

    def _has_exited(self) -> bool:
        """It leaves the process unreaped, so that its number stays ours."""
        try:
            return bool(os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT))
        except ChildProcessError:
            return True

    def kill(self) -> None:
        """End the server and what it has started, which is all that its session holds."""
        with suppress(ChildProcessError, ProcessLookupError):
            os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)  # still ours?
            os.killpg(self.pid, signal.SIGKILL)

    def stop(self, *, patient: bool) -> tuple[str, str]:
        """End and reap the server, once. Gives how it ended and its standard error."""
        with self._files:
            if self.inherited:
                self._process.poll()  # learns that it is not this process's child
                return "belongs to the parent process", ""
            try:
                # End of file tells the server to exit; the number stays taken until the end.
                os.dup2(self._replies, self._requests, inheritable=False)
                deadline = time.monotonic() + _GRACE_SECONDS
                while patient and not self._has_exited() and time.monotonic() < deadline:
                    time.sleep(0.002)
            finally:
                by_itself = self._has_exited()
                self.kill()
                status = self._process.wait()
            self._stderr.seek(0)
            ending = _describe_ending(status) if by_itself else "was stopped"
            return ending, self._stderr.read().decode(errors="replace")


def quote_output(output: str) -> str:
    """The end of a server's standard error, for a message."""
    return f"\nIts standard error:\n{output[-_QUOTED_CHARACTERS:].rstrip()}" if output else ""


def pass_on(output: str) -> None:
    if output and sys.stderr:
        sys.stderr.write(output)


def _pipe(reader_owner: ExitStack, writer_owner: ExitStack) -> list[int]:
    import fcntl  # Windows has none

    ends = []
    with ExitStack() as originals:
        pipe = os.pipe()
        for end in pipe:
            originals.callback(os.close, end)
        for end, owner in zip(pipe, (reader_owner, writer_owner), strict=True):
            # Where a standard stream is closed, its number would be redirected in the server.
            ends.append(fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 3))
            owner.callback(os.close, ends[-1])
    return ends


def _cannot_start(path: str, error: OSError) -> OSError:
    cause = error.strerror
    if isinstance(error, FileNotFoundError) and os.path.exists(path):
        cause = "its interpreter does not exist"
    message = f"cannot start {path}: {cause}; name an executable that with_minrpc has built"
    return OSError(error.errno, message)  # the number picks the subclass


def _describe_ending(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    return f"was killed by signal {-status} ({signal.strsignal(-status)})"
