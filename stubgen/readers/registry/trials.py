"""Runs work that may crash in a process of its own: a fork on Linux, else a new interpreter."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

Work = Callable[[], Iterator[Any]]  # it has to be fit for pickle


class Outcome(NamedTuple):
    results: list[Any]  # what the work has yielded
    end: Exception | None  # StopIteration if it finished, its error, or None if the process died
    status: int
    output: bytes


def run_trial(work: Work) -> Outcome:
    """The work has to load the libraries that it uses, though a fork may find them loaded."""
    with tempfile.TemporaryDirectory(prefix="stubgen-", ignore_cleanup_errors=True) as folder:
        answers, printed = Path(folder, "answers"), Path(folder, "output")
        with open(printed, "wb") as output:
            # Windows cannot fork, and the frameworks of macOS do not work in a fork.
            if sys.platform == "linux":
                if (pid := os.fork()) == 0:
                    os.dup2(output.fileno(), 1)
                    os.dup2(output.fileno(), 2)
                    _answer(work, answers)
                status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            else:
                command = [sys.executable, "-P", "-m", __name__, str(answers)]
                job = pickle.dumps(work)
                child = subprocess.run(
                    command, input=job, stdout=output, stderr=output, check=False
                )
                status = child.returncode
        results = []
        with suppress(EOFError, FileNotFoundError), open(answers, "rb") as file:
            while True:
                results.append(pickle.load(file))
        end = results.pop() if results and isinstance(results[-1], Exception) else None
        return Outcome(results, end, status, printed.read_bytes())


def _answer(work: Work, answers: Path) -> NoReturn:
    try:
        with open(answers, "wb") as file:
            for result in _until_end(work):
                pickle.dump(result, file)
                file.flush()
    finally:
        os._exit(1)  # the answers tell how it went


def _until_end(work: Work) -> Iterator[Any]:
    try:
        yield from work()
    except Exception as error:  # noqa: BLE001  # a native error may be of any kind
        yield OSError(str(error))  # not all of them can be pickled
    else:
        yield StopIteration()


if __name__ == "__main__":
    _answer(pickle.load(sys.stdin.buffer), Path(sys.argv[1]))
