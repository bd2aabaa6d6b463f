"""How the generator reports what a user has to fix."""

from __future__ import annotations

import contextlib
import difflib
import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple


class Problem(NamedTuple):
    """One fault, printed as ``path:line: cause; remedy``."""

    path: str | os.PathLike[str]
    line: int
    cause: str
    remedy: str

    def __str__(self) -> str:
        return f"{display_path(self.path)}:{self.line}: {self.cause}; {self.remedy}"


class StubgenError(Exception):
    """All the problems that one step found. The command line prints them and exits with 2."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def raise_any(problems: Iterable[Problem]) -> None:
    """Raise the problems together, each once, if there are any."""
    if distinct := dict.fromkeys(problems):
        raise StubgenError(*distinct)


@contextlib.contextmanager
def gathering(problems: list[Problem]) -> Iterator[None]:
    """Add what the body raises to the list and go on, so that one run reports everything."""
    try:
        yield
    except StubgenError as error:
        problems += error.problems


def display_path(path: str | os.PathLike[str]) -> str:
    """The path relative to the working directory when it lies below it.

    It then has forward slashes on every platform, as the paths of a patch must.
    """
    text = os.fspath(path)
    text = text.removeprefix(os.path.join(os.getcwd(), ""))
    return text if os.path.isabs(text) else text.replace(os.sep, "/")


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The start of a remedy that names the nearest known word, or nothing if none is near."""
    nearest = difflib.get_close_matches(word, list(known), n=1)
    return f"did you mean {nearest[0]!r}? Otherwise " if nearest else ""


class Placed(str):
    """Text that knows where it was written, since it is judged only when all else is known."""

    place: Callable[[], tuple[str | os.PathLike[str], int]]

    @staticmethod
    def at(text: str, place: Callable[[], tuple[str | os.PathLike[str], int]]) -> Placed:
        placed = Placed(text)
        placed.place = place
        return placed


def problem_with(text: str, cause: str, remedy: str) -> Problem:
    assert isinstance(text, Placed)
    return Problem(*text.place(), cause, remedy)
