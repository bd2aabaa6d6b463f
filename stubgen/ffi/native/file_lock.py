"""A lock that processes share through a file."""

from __future__ import annotations

import errno
import os
import sys
from typing import Self

if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int) -> None:
        while True:
            try:
                return msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
            except OSError as error:
                if error.errno != errno.EDEADLOCK:  # it gives up after ten seconds
                    raise

else:
    import fcntl

    def _lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX)


class FileLock:
    """``with FileLock(path):`` waits until no other block holds that file."""

    def __init__(self, lock_file_path: str | os.PathLike[str]) -> None:
        self.lock_file_path = lock_file_path

    def __enter__(self) -> Self:
        descriptor = os.open(self.lock_file_path, os.O_RDWR | os.O_CREAT, 0o666)
        try:
            _lock(descriptor)
        except BaseException:
            os.close(descriptor)
            raise
        self._descriptor = descriptor
        return self

    def __exit__(self, *exception: object) -> None:
        os.close(self._descriptor)
