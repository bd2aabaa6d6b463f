"""What has changed in a contract."""

from __future__ import annotations

from collections.abc import Iterator

from stubgen.changes.notes import Note
from stubgen.schema.contracts import meaning, notation
from stubgen.schema.contracts.notation import Description, Dimension
from stubgen.schema.model import Param, Signature

_USES = {
    None: "of unknown access",
    "in": "only read",
    "out": "written",
    "inout": "changed in place",
}
_LOOSENESS = {None: 0, "strided_rows": 1, "strided": 2}


def as_called(signature: Signature) -> tuple[Signature, list[str]]:
    """With the outputs that a call allocates at the end, and the names of those."""
    made = [signature.params[index] for index in meaning.allocated(signature.params)]
    params = (*(param for param in signature.params if param not in made), *made)
    return signature._replace(params=params), [param.name or "" for param in made]


def of_contract(old: Signature, new: Signature, partners: dict[int, int]) -> Iterator[Note]:
    """`partners` has the new position of each parameter that is still there."""
    pairs = [(old.params[before], new.params[after]) for before, after in partners.items()]
    # What each new name of a parameter or a length stood for.
    meant: dict[str, Dimension] = {b.name: a.name for a, b in pairs if a.name and b.name}
    former: dict[str, Dimension] = {a.name: b.name for a, b in pairs if a.name and b.name}
    for before, after in pairs:
        label = f"`{after.name}`" if after.name else "a parameter"
        yield from _of_access(label, before, after)
        was, now = map(meaning.description_of, (before, after))
        change = f"{label} must be {_shown(now)}, where it had to be {_shown(was)}"
        if not _admits(now, was, meant):
            yield Note(True, change)
        elif not _admits(was, now, former):
            yield Note(False, change)
    if (made := as_called(old)[1]) != (making := as_called(new)[1]):
        shown = [", ".join(f"`{name}`" for name in names) or "nothing" for names in (making, made)]
        yield Note(True, f"allocates and returns {shown[0]}, where that was {shown[1]}")
    results = [[each for _, each in meaning.results_of(side)] for side in (old, new)]
    for was, now in zip(*results, strict=False):
        if was and (not now or _renamed(now, meant) != was):
            yield Note(True, f"returns {_shown(now)}, where it returned {_shown(was)}")
        elif now and not was:
            yield Note(False, f"is now known to return {_shown(now)}")
    if bool(old.backward) != bool(new.backward):
        yield Note(
            not new.backward, "now has a gradient" if new.backward else "has no gradient now"
        )


def _of_access(label: str, old: Param, new: Param) -> Iterator[Note]:
    if old.access != new.access:
        is_harmless = old.access is None and new.access == "in"  # a write may now be refused
        yield Note(
            not is_harmless, f"{label} is {_USES[new.access]}, where it was {_USES[old.access]}"
        )


def _shown(description: Description | None) -> str:
    return f"`{description}`" if description else "any tensor"


def _renamed(description: Description, meant: dict[str, Dimension]) -> Description:
    return description.renamed({name: one for name, one in meant.items() if isinstance(one, str)})


def _admits(new: Description | None, old: Description | None, meant: dict[str, Dimension]) -> bool:
    """Whether all that fitted the old description surely fits the new. It adds to `meant`."""
    if new is None or old is None:
        return new is None
    extra = len(old.dimensions) - len(new.dimensions)
    if new.leading != notation.FREE and (extra or new.leading != old.leading):
        return False
    pairs = list(zip(new.dimensions, old.dimensions[extra:], strict=False))
    new_names = _renamed(new, meant)
    return (
        extra >= 0
        and all(_stands_for(*pair, meant) for pair in pairs)
        and (new_names.like == old.like if new.like else _has_all(new.dtypes, old.dtypes))
        and _has_all(new.devices, old.devices)
        and _LOOSENESS[new.layout] >= _LOOSENESS[old.layout]
        and new.alignment <= old.alignment
        and set(new_names.aliases) >= set(old.aliases)
    )


def _has_all(new: tuple[str, ...], old: tuple[str, ...]) -> bool:
    """With no choices, anything will do."""
    return not new or (bool(old) and set(new) >= set(old))


def _stands_for(new: Dimension, old: Dimension, meant: dict[str, Dimension]) -> bool:
    if isinstance(new, tuple):
        if not isinstance(old, tuple) or new[0] != old[0]:
            return False
        return _stands_for(new[1], old[1], meant) and _stands_for(new[2], old[2], meant)
    if isinstance(new, int) or new == notation.ANY_LENGTH:
        return new in (old, notation.ANY_LENGTH)
    if new in meant and old == notation.ANY_LENGTH:
        return False
    return meant.setdefault(new, old) == old
