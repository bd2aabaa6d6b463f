"""Parallel loops on a pool of threads. The tasks are native code, and run without the GIL."""

from __future__ import annotations

import ctypes
import os
import threading
from queue import SimpleQueue

from ..native import platform
from ..native.errors import take_raised
from ..native.shutdown import shutdown

_Task = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int, ctypes.c_void_p, ctypes.c_size_t)


class _GroupEnv(ctypes.Structure):
    """TVMParallelGroupEnv."""

    _fields_ = (("sync_handle", ctypes.py_object), ("num_task", ctypes.c_int32))


class _Team:
    """The tasks of one launch. Each has a thread to itself, or they could not meet."""

    def __init__(self, task: int, data: int, size: int) -> None:
        self._task, self._data, self._size = _Task(task), data, size
        self._running = [threading.Lock() for _ in range(size)]
        self._lock = threading.Lock()
        self._changed = threading.Condition(self._lock)
        self._arrivals = 0
        self._complete = True  # no task has left
        self._cancelled = False
        self.errors: list[BaseException] = []
        self.finished: SimpleQueue[None] = SimpleQueue()

    def run(self, index: int) -> None:
        with self._running[index]:
            try:
                env = _GroupEnv(self, self._size)
                if not self._cancelled and self._task(index, ctypes.byref(env), self._data):
                    self.errors.append(take_raised())
            finally:
                self._leave()

    def _leave(self) -> None:
        with self._lock:
            self._complete = False
            self._changed.notify_all()

    def meet(self) -> None:
        """Wait until all tasks are here, or until it is clear that they never will be."""
        with self._lock:
            goal = (self._arrivals // self._size + 1) * self._size
            if self._complete:
                self._arrivals += 1
                self._changed.notify_all()
            self._changed.wait_for(lambda: self._arrivals >= goal or not self._complete)
            if self._arrivals < goal:
                raise RuntimeError("a parallel task ended while others waited at a barrier")

    def cancel(self) -> None:
        """Start no more tasks, and wait for those that run: they use the caller's stack."""
        self._cancelled = True
        self._leave()
        for running in self._running:
            with running:
                pass


_Inbox = SimpleQueue[tuple[_Team, int]]
_idle: list[_Inbox] = []
platform.after_fork(_idle.clear)  # a child has none of the threads


class _Worker(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="stubgen-parallel", daemon=True)
        self.inbox: _Inbox = SimpleQueue()

    def run(self) -> None:
        while True:
            team, index = self.inbox.get()
            try:
                team.run(index)
            except BaseException as error:  # noqa: BLE001
                team.errors.append(error)
            _idle.append(self.inbox)
            team.finished.put(None)
            del team


def _default_size() -> int:
    if isinstance(threading.current_thread(), _Worker):
        return 1  # an outer loop has the CPUs
    for variable in ("TVM_NUM_THREADS", "OMP_NUM_THREADS"):
        value = os.environ.get(variable, "")
        if value.isdecimal() and int(value):
            return int(value)
    return platform.usable_cpus()


def _hire(count: int) -> list[_Inbox]:
    """Up to `count` idle threads: fewer when no more can be started, or wake."""
    hired: list[_Inbox] = []
    while len(hired) < count and not shutdown.begun:
        try:
            hired.append(_idle.pop())
        except IndexError:
            worker = _Worker()
            try:
                worker.start()
            except RuntimeError:
                break
            hired.append(worker.inbox)
    return hired


def launch(task: int, data: int, wanted: int) -> int:
    """TVMBackendParallelLaunch. With `wanted` 0, the number of tasks is ours to choose."""
    # The caller only waits, because Ctrl-C would strike its task in the middle of a barrier.
    helpers = _hire(wanted if wanted > 0 else _default_size())
    size = len(helpers) or 1
    if size < wanted:
        _idle.extend(helpers)
        raise RuntimeError(f"cannot start threads for {wanted} parallel tasks; ask for fewer")
    team = _Team(task, data, size)
    try:
        for index, helper in enumerate(helpers):
            helper.put((team, index))
        if not helpers:  # as at exit
            team.run(0)
        for _ in helpers:
            team.finished.get()
    except BaseException:
        while True:
            try:
                team.cancel()
                break
            except BaseException:  # noqa: BLE001, S112
                continue  # another Ctrl-C
        raise
    if team.errors:
        del team.errors[1:]  # the others may only follow from the first
        raise team.errors.pop()
    return 0


def barrier(index: int, env: int) -> int:
    """TVMBackendParallelBarrier. Compiled kernels ignore its result, so the launch fails too."""
    team: _Team = _GroupEnv.from_address(env).sync_handle
    try:
        team.meet()
    except BaseException as error:  # noqa: BLE001
        team.errors.append(error.with_traceback(None))
        return -1
    return 0
