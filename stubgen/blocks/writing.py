"""Changes a set of files together, so that each is always whole and no one's edit is lost."""

from __future__ import annotations

import contextlib
import functools
import os
import shutil
import signal
import stat
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from stubgen.problems import Problem, StubgenError, raise_any

_TEMPORARY = ".stubgen-{}.tmp"
_STOPS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # each platform lacks one
_PAUSES = (0.02, 0.1, 0.3, 0.6)  # seconds between tries of a rename


class Change(NamedTuple):
    """What a file held when it was read and what it is to hold. None stands for no file."""

    path: Path
    before: bytes | None
    after: bytes | None


class Copy(NamedTuple):
    """A library to copy. The name goes to a new file, so a program that has the old one keeps it."""

    path: Path
    original: Path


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


def write_all(changes: Iterable[Change | Copy]) -> None:
    """Make the changes in their order. Missing folders are created; equal files are not touched.

    Every new content is on the disk, beside its file, before the first rename. So all that
    commonly goes wrong changes nothing, and whatever happens later leaves each file whole.
    """
    changes = list(changes)
    for folder in {change.path.resolve().parent for change in changes}:
        remove_leftovers(folder)
    pending = [c for c in changes if isinstance(c, Copy) or c.before != c.after]
    with _signals_deferred(), contextlib.ExitStack() as cleanup:
        steps = []
        for change in pending:
            with _reporting(change.path):
                steps.append(_prepare(change, cleanup))
        # Only now, because waiting for the disk took long enough for an editor to save.
        raise_any(filter(None, (_obstacle(c) for c in pending if isinstance(c, Change))))
        for change, step in zip(pending, steps, strict=True):
            with _reporting(change.path):
                step()


def remove_leftovers(folder: Path, below: bool = False) -> None:
    """Delete the temporary files of runs that were killed. One that still runs writes them anew."""
    pattern = _TEMPORARY.format("*")
    with contextlib.suppress(OSError):  # another run may be moving things there
        for path in folder.rglob(pattern) if below else folder.glob(pattern):
            path.unlink(missing_ok=True)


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


def _prepare(change: Change | Copy, cleanup: contextlib.ExitStack) -> Callable[[], None]:
    """Do all that needs space on the disk, and return the step that remains."""
    fill: Callable[[], object]
    if isinstance(change, Copy):
        target = change.path  # a link to an earlier build is replaced, not followed
        temporary = _temporary_beside(target, cleanup)
        fill = functools.partial(shutil.copy2, change.original, temporary)
    elif change.after is None:
        return functools.partial(_delete, change.path)
    else:
        target = change.path.resolve()
        temporary = _temporary_beside(target, cleanup)
        fill = functools.partial(_fill, temporary, change.after, target)
    fill()
    return functools.partial(_rename, temporary, target, fill)


def _temporary_beside(target: Path, cleanup: contextlib.ExitStack) -> Path:
    for folder in reversed(target.parents):
        if not folder.exists():
            folder.mkdir(exist_ok=True)
            cleanup.callback(_remove_if_empty, folder)
    temporary = target.with_name(_TEMPORARY.format(os.urandom(8).hex()))
    cleanup.callback(temporary.unlink, missing_ok=True)
    return temporary


def _fill(temporary: Path, content: bytes, target: Path) -> None:
    """Write the content, with the permissions of the file that it is to replace."""
    with open(temporary, "xb") as file:
        if sys.platform != "win32" and target.exists():  # there, the folder gives permissions
            status = target.stat()
            with contextlib.suppress(PermissionError):  # only the superuser can give a file away
                os.fchown(file.fileno(), status.st_uid, status.st_gid)
            os.fchmod(file.fileno(), stat.S_IMODE(status.st_mode))
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _rename(temporary: Path, target: Path, fill: Callable[[], object]) -> None:
    """Another run may take the temporary for a leftover, and on Windows a scanner may hold it."""
    for pause in (*_PAUSES, None):
        try:
            if not temporary.exists():
                fill()
            temporary.replace(target)
            return
        except (FileNotFoundError, PermissionError):
            if pause is None:
                raise
            time.sleep(pause)


def _delete(path: Path) -> None:
    """A folder that held nothing else goes too, or Python would take it for a package."""
    path.unlink(missing_ok=True)
    shutil.rmtree(path.with_name("__pycache__"), ignore_errors=True)
    with contextlib.suppress(OSError):
        os.removedirs(path.parent)


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()


@contextlib.contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"cannot write the file ({error.strerror})"
        remedy = "check the free space and the folder's permissions, then run the command again"
        if sys.platform == "win32" and isinstance(error, PermissionError):
            remedy = f"close the programs that have it open, or {remedy}"
        raise StubgenError(Problem(path, 1, cause, remedy)) from None


@contextlib.contextmanager
def _signals_deferred() -> Iterator[None]:
    """Let an interrupt wait until the files agree with each other again."""

    def defer(number: int, _frame: object) -> None:
        afterwards.callback(signal.raise_signal, number)

    with contextlib.ExitStack() as afterwards, contextlib.ExitStack() as handlers:
        if threading.current_thread() is threading.main_thread():  # no other may set a handler
            for stop in (stop for stop in signal.Signals if stop.name in _STOPS):
                handlers.callback(signal.signal, stop, signal.signal(stop, defer))
        yield
