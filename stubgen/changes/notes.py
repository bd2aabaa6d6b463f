"""One line of a release's notes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar

_Item = TypeVar("_Item")


class Note(NamedTuple):
    breaks: bool  # whether a caller that was right may now fail, or get another answer
    text: str
    subject: str = ""  # a name in Python


def about(subject: str, notes: Iterable[Note]) -> Iterator[Note]:
    """The notes, as those of a subject or of its members."""
    return (
        note._replace(subject=".".join(filter(None, [subject, note.subject]))) for note in notes
    )


def of_names(
    old: Mapping[str, _Item],
    new: Mapping[str, _Item],
    compare: Callable[[_Item, _Item], Iterable[Note]],
    native_name: Callable[[_Item], object] = id,
) -> Iterator[Note]:
    """Names that went and came, and what changed under those that stayed."""
    added = {native_name(new[name]): name for name in new if name not in old}
    renamed = set()
    for name in old:
        if name in new:
            yield from about(name, compare(old[name], new[name]))
        elif successor := added.get(native_name(old[name])):
            renamed.add(successor)
            yield Note(True, f"renamed to `{successor}`", name)
            yield from about(successor, compare(old[name], new[successor]))
        else:
            yield Note(True, "removed", name)
    yield from (Note(False, "added", name) for name in new.keys() - old.keys() - renamed)
