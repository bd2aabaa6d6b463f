"""The contract in a doc comment: ``\\param[in] x `float32[n]` ``, ``\\return`` and ``\\backward``."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from stubgen.problems import Placed, StubgenError, did_you_mean, problem_with, raise_any
from stubgen.schema.contracts import meaning, notation
from stubgen.schema.model import Signature

Access = Literal["in", "out", "inout"]

_GAP = r"(?:[ \t]*\n[ \t]*(?://[/!]|\*)?)?[ \t]*"  # a description may stand on the next line
_ENTRY = re.compile(
    r"[\\@](?:param[ \t]*(?:\[(?P<access>[^\]\n]*)\])?[ \t]*(?P<names>\w+(?:,\w+)*):?"
    rf"|returns?\b|result\b){_GAP}(?:`(?P<text>[^`]*)(?P<end>`?))?|[\\@]backward\b[ \t]*`?(?P<backward>[\w.]*)",
)
_MARGIN = re.compile(r"\s*\n[ \t]*(?://[/!]|\*(?= ))?\s*")
_ACCESS: dict[str, Access] = {"in": "in", "out": "out", "inout": "inout", "outin": "inout"}


class WrongContract(StubgenError):
    """It stops even a command that has found the source by itself."""


class Clause(NamedTuple):
    """About one parameter or, without a name, about the result."""

    name: str | None
    access: Placed | None
    text: Placed | None  # in backticks; it may be prose


class Contract(NamedTuple):
    clauses: tuple[Clause, ...] = ()
    backward: Placed | None = None


def read_contract(comment: str, file: str, first_line: int) -> Contract | None:
    clauses, backward, comment = list[Clause](), None, "\n".join(comment.splitlines())
    for entry in _ENTRY.finditer(comment):
        line = first_line + comment.count("\n", 0, max(entry.start("text"), entry.start()))
        place = functools.partial(_place, file, line)  # which the cache can pickle
        text = entry["text"] and _MARGIN.sub(" ", entry["text"]) + ("" if entry["end"] else "`")
        written = [Placed.at(each, place) if each else None for each in (entry["access"], text)]
        if entry["backward"] is not None:
            backward = Placed.at(entry["backward"] or "?", place)
        elif any(written):
            names = entry["names"].split(",") if entry["names"] else [None]
            clauses += (Clause(name, *written) for name in names)
    return Contract(tuple(clauses), backward) if clauses or backward else None


def _place(file: str, line: int) -> tuple[str, int]:
    return file, line


def with_contract(signature: Signature, contract: Contract) -> Signature:
    """Only what is said of tensors counts. Whether it is right is judged with the whole schema."""
    params, result = list(signature.params), None
    positions = {param.name: index for index, param in enumerate(params) if param.name}
    for name, access, text in contract.clauses:
        at = positions.get(name or "")
        ref = signature.returns if at is None else params[at].type
        is_tensor = (at is not None or not name) and meaning.may_hold_tensors(ref)
        text = text if text and notation.starts_like_one(text, is_tensor) else None
        if not name:
            result = text
        elif at is not None:
            if text and params[at].tensor:
                cause = f"{name!r} is described twice"
                raise WrongContract(problem_with(text, cause, "keep one of the two"))
            use = _access(access) if access and is_tensor else None
            params[at] = params[at]._replace(access=use, tensor=text)
        elif text:
            remedy = f"{did_you_mean(name, positions)}name a parameter of the declaration below"
            raise WrongContract(problem_with(text, f"there is no parameter {name!r}", remedy))
    return signature._replace(params=tuple(params), tensor=result, backward=contract.backward)


def _access(written: Placed) -> Access:
    if access := _ACCESS.get(re.sub(r"[\s,]", "", written.lower())):
        return access
    remedy = "write [in], [out] or [in,out]"
    raise WrongContract(problem_with(written, f"[{written}] is no access", remedy))


def refuse_to_drop(contract: Contract | None, cause: str) -> None:
    """A kernel that relies on its contract has no checks of its own."""
    texts: Sequence[Placed | None] = [each.text for each in contract.clauses] if contract else []
    raise_any(
        problem_with(text, f"this contract cannot be used: {cause}", "mend that, or remove it")
        for text in [t for t in texts if t and notation.starts_like_one(t, False)][:1]
    )
