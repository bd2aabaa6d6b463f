"""The contract in a doc comment: ``\\param[in] x `float32[n]` ``, ``\\return`` and ``\\backward``."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from stubgen.problems import Placed, StubgenError, did_you_mean, problem_with, raise_any
from stubgen.schema.contracts import meaning, notation
from stubgen.schema.model import Param, Signature

Access = Literal["in", "out", "inout"]

_GAP = r"(?:[ \t]*\n[ \t]*(?://[/!]|\*)?)?[ \t]*"  # a description may stand on the next line
_ENTRY = re.compile(
    r"[\\@](?:param[ \t]*(?:\[(?P<access>[^\]\n]*)\])?[ \t]*(?P<names>\w+(?:,\w+)*):?"
    rf"|returns?\b|result\b){_GAP}(?:`(?P<text>[^`]*)(?P<end>`?))?|[\\@](?i:backwards?)\b[ \t]*`?(?P<backward>[\w.]*)",
)
_COMMAND = re.compile(r"[\\@]\w")
_MARGIN = re.compile(r"\s*\n[ \t]*(?://[/!]|\*(?= ))?\s*")
_ACCESS: dict[str, Access] = {"in": "in", "out": "out", "inout": "inout", "outin": "inout"}


class WrongContract(StubgenError):
    """It stops even a command that has found the source by itself."""


class Clause(NamedTuple):
    """About one parameter or, without a name, about the result."""

    name: str | None
    access: Placed | None
    text: Placed | None  # in backticks; it may be prose
    is_in_prose: bool = False  # something like a description stands where it is not read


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
        rest = _COMMAND.split(comment[max(entry.end("names"), entry.start() + 1) :], maxsplit=1)[0]
        is_in_prose = notation.is_in_prose(rest)
        if entry["backward"] is not None:
            backward = Placed.at(entry["backward"] or "?", place)
        elif any(written) or is_in_prose:
            names = entry["names"].split(",") if entry["names"] else [None]
            clauses += (Clause(name, written[0], written[1], is_in_prose) for name in names)
    return Contract(tuple(clauses), backward) if clauses or backward else None


def fullest(*contracts: Contract | None) -> Contract | None:
    """Of several comments on one function, the first that describes it, or else gives an access."""

    def rank(contract: Contract) -> int:
        if any(c.text and notation.starts_like_one(c.text, False) for c in contract.clauses):
            return 2
        return bool(contract.backward or any(c.access for c in contract.clauses))

    return max(filter(None, contracts), key=rank, default=None)


def _place(file: str, line: int) -> tuple[str, int]:
    return file, line


def with_contract(signature: Signature, contract: Contract) -> Signature:
    """Only what is said of tensors counts. Whether it is right is judged with the whole schema."""
    params, result = list(signature.params), None
    positions = {param.name: index for index, param in enumerate(params) if param.name}
    for name, access, text, _ in contract.clauses:
        at = positions.get(name or "")
        ref = signature.returns if at is None else params[at].type
        is_tensor = (at is not None or not name) and meaning.may_hold_tensors(ref)
        text = text if text and notation.starts_like_one(text, is_tensor) else None
        if not name:
            result = text
        elif at is not None and (access or text):
            if text and params[at].tensor:
                cause = f"{name!r} is described twice"
                raise WrongContract(problem_with(text, cause, "keep one of the two"))
            use = _access(access) if access and is_tensor else None
            params[at] = params[at]._replace(access=use, tensor=text)
        elif text:
            remedy = f"{did_you_mean(name, positions)}name a parameter of the declaration below"
            raise WrongContract(problem_with(text, f"there is no parameter {name!r}", remedy))
    return signature._replace(params=tuple(params), tensor=result, backward=contract.backward)


def misplaced(signature: Signature, contract: Contract) -> list[str]:
    """The tensors that are left unchecked although their comments seem to describe them."""
    suspected = {each.name or "result" for each in contract.clauses if each.is_in_prose}
    result = Param(signature.returns, "result", tensor=signature.tensor)
    bare = (each for each in (*signature.params, result) if not each.tensor)
    tensors = (each for each in bare if meaning.kind_of(each.type).startswith(meaning.TENSOR))
    return [each.name for each in tensors if each.name and each.name in suspected]


def _access(written: Placed) -> Access:
    if access := _ACCESS.get(re.sub(r"[\s,]", "", written.lower())):
        return access
    remedy = "write [in], [out] or [in,out]"
    raise WrongContract(problem_with(written, f"[{written}] is no access", remedy))


def refuse_to_drop(
    contract: Contract | None, cause: str, remedy: str = "mend that, or remove it"
) -> None:
    """A kernel that relies on its contract has no checks of its own."""
    texts: Sequence[Placed | None] = [each.text for each in contract.clauses] if contract else []
    raise_any(
        problem_with(text, f"this contract cannot be used: {cause}", remedy)
        for text in [t for t in texts if t and notation.starts_like_one(t, False)][:1]
    )
