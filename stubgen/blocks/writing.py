"""Changes a set of files together, so that each is always whole and no one's edit is lost."""

from __future__ import annotations

import contextlib
import os
import signal
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from stubgen.problems import Problem, StubgenError, raise_any

_PAUSES = (0.02, 0.1, 0.3, 0.6) if sys.platform == "win32" else ()


class Change(NamedTuple):
    """What a file held when it was read and what it is to hold. None stands for no file."""

    path: Path
    before: bytes | None
    after: bytes | None


def read_existing(path: Path) -> bytes | None:
    """The ``before`` of a change."""
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        cause = f"cannot read the file ({error.strerror})"
        raise StubgenError(Problem(path, 1, cause, "check the path and its permissions")) from None


def read_within(path: Path, limit: int, remedy: str) -> bytes:
    """A file that has to be there. ``remedy`` is for one of more than ``limit`` bytes."""
    try:
        if os.path.getsize(path) <= limit:
            return path.read_bytes()
        cause = f"the file is larger than the limit of {limit >> 20} MiB"
    except OSError as error:
        cause, remedy = f"cannot read the file ({error.strerror})", "check its permissions"
    raise StubgenError(Problem(path, 1, cause, remedy))


def write_all(changes: Iterable[Change]) -> None:
    """Make all of the changes or none. Missing folders are created; equal files are not touched.

    Every new content is on the disk, beside its file, before the first rename.
    """
    pending = [change for change in changes if change.before != change.after]
    raise_any([problem for change in pending if (problem := _obstacle(change))])
    with _signals_deferred(), contextlib.ExitStack() as undo:
        staged = []
        for change in pending:
            with _reporting(change.path):
                staged.append(_stage(change.path, change.after, undo))
        for change, temporary in zip(pending, staged, strict=True):
            # Staging waits for the disk, which is time enough for an editor to save.
            if problem := _obstacle(change):
                raise StubgenError(problem)
            with _reporting(change.path):
                _install(change.path, temporary)
            undo.callback(_restore, change)
        undo.pop_all()


def _obstacle(change: Change) -> Problem | None:
    current = read_existing(change.path)
    # Finding our own result there means that a second run at the same time was quicker.
    if current not in (change.before, change.after):
        cause = "the file changed during this run, so nothing was written"
        return Problem(change.path, 1, cause, "run the command again")
    if current is not None and _read_only(change.path):
        cause = "the file is read-only, so nothing was written"
        return Problem(change.path, 1, cause, "make it writable and run the command again")
    return None


def _read_only(path: Path) -> bool:
    # A rename would ignore the mode, and so does os.access for the superuser.
    return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


def _stage(path: Path, content: bytes | None, undo: contextlib.ExitStack) -> Path | None:
    """Write the content beside the file that the path leads to, with that file's permissions."""
    if content is None:
        return None
    target = path.resolve()
    for folder in reversed(target.parents):
        if not folder.exists():
            folder.mkdir(exist_ok=True)
            undo.callback(_remove_if_empty, folder)
    temporary = target.with_name(f".stubgen-{os.urandom(8).hex()}.tmp")
    with open(temporary, "xb") as file:
        undo.callback(temporary.unlink, missing_ok=True)
        if sys.platform != "win32" and target.exists():  # there, the folder gives permissions
            status = target.stat()
            with contextlib.suppress(PermissionError):  # only the superuser can give a file away
                os.fchown(file.fileno(), status.st_uid, status.st_gid)
            os.fchmod(file.fileno(), stat.S_IMODE(status.st_mode))
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return temporary


def _install(path: Path, temporary: Path | None) -> None:
    # Windows refuses while the file is open, as it is for a moment in a virus scanner or an indexer.
    for pause in (*_PAUSES, None):
        try:
            if temporary is None:
                path.unlink(missing_ok=True)
            else:
                temporary.replace(path.resolve())
            return
        except PermissionError:
            if pause is None:
                raise
            time.sleep(pause)


def _restore(change: Change) -> None:
    with _reporting(change.path, "cannot put the file back"), contextlib.ExitStack() as undo:
        _install(change.path, _stage(change.path, change.before, undo))


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()


@contextlib.contextmanager
def _reporting(path: Path, cause: str = "cannot write the file") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "check the free space and the folder's permissions, then run the command again"
        if _PAUSES and isinstance(error, PermissionError):
            remedy = f"close the programs that have it open, or {remedy}"
        raise StubgenError(Problem(path, 1, f"{cause} ({error.strerror})", remedy)) from None


@contextlib.contextmanager
def _signals_deferred() -> Iterator[None]:
    """Let an interrupt wait until the files agree with each other again."""
    if sys.platform == "win32":  # it has no signal masks
        caught: list[int] = []
        with contextlib.ExitStack() as afterwards:
            afterwards.callback(lambda: caught and signal.raise_signal(caught[0]))
            with contextlib.suppress(ValueError):  # only the main thread is ever interrupted
                for stop in (signal.SIGINT, signal.SIGBREAK):
                    handler = signal.signal(stop, lambda number, _: caught.append(number))
                    afterwards.callback(signal.signal, stop, handler)
            yield
    else:
        stops = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
        previous = signal.pthread_sigmask(signal.SIG_BLOCK, stops)
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, previous)
