"""The grammar of one marker comment."""

from __future__ import annotations

import difflib
import re
from typing import NamedTuple, cast, get_args

from stubgen.blocks.document import TOOL, Kind
from stubgen.problems import did_you_mean

_BARE = ("end", "skip-file")
_WITH_PAYLOAD = ("begin", "import-object", "ty-map", "prefix", "import", "object", "file")
SUBJECTS = (*_WITH_PAYLOAD, *_BARE)

_BLANKS = r"[^\S\r\n]*+"
# Wide on purpose: a misspelt marker that passed for a comment would leave its block stale.
CANDIDATE = re.compile(
    rf"#{_BLANKS}(?:(?P<exact>{TOOL})(?:\(|{_BLANKS}\({_BLANKS}[\w-]*+{_BLANKS}[):]"
    rf"|{_BLANKS}[:\[{{<-]?{_BLANKS}(?:begin|end|skip-file)\b)"
    rf"|(?P<tool>\w[\w \-\u2010-\u2015]{{6,19}})\({_BLANKS}(?:{'|'.join(SUBJECTS)}){_BLANKS}\))",
    re.IGNORECASE,
)
_MARKER = re.compile(rf"#\s*{TOOL}\s*\(\s*(?P<subject>[^()]*?)\s*\)\s*(?P<colon>:?)(?P<rest>.*)")


class MarkerError(Exception):
    """A fault in one marker. Its arguments are the cause and the remedy."""


class Marker(NamedTuple):
    subject: str
    payload: str = ""


def is_meant_as_marker(comment: str) -> bool:
    found = CANDIDATE.match(comment)
    if found is None or found["exact"]:
        return found is not None
    tool = found["tool"].strip().lower()
    if tool.endswith(f" {TOOL}"):  # a sentence about markers
        return False
    return tool == "stubgen" or difflib.SequenceMatcher(None, tool, TOOL).ratio() >= 0.75


def parse_marker(comment: str) -> Marker:
    found = _MARKER.match(comment)
    if found is None:
        remedy = (
            f"write it as '# {TOOL}(begin): NAME', '# {TOOL}(end)' or '# {TOOL}(DIRECTIVE): ...'"
        )
        raise MarkerError(f"misspelt marker {comment.strip()[:80]!r}", remedy)
    subject = found["subject"]
    payload = found["rest"].partition("#")[0].strip()  # a remark may follow
    if subject not in SUBJECTS:
        remedy = f"{did_you_mean(subject.lower(), SUBJECTS)}use one of {', '.join(SUBJECTS)}"
        raise MarkerError(f"unknown marker {subject!r}", remedy)
    if subject in _WITH_PAYLOAD and not (found["colon"] and payload):
        remedy = f"write it as '# {TOOL}({subject}): {payload or '...'}'"
        raise MarkerError(f"the {subject!r} marker needs a colon and a value", remedy)
    return Marker(subject, payload)


def parse_block_name(name: str) -> tuple[Kind, str]:
    """The kind and the argument in a begin marker's payload."""
    kind, slash, argument = (part.strip() for part in name.partition("/"))
    kinds = get_args(Kind)
    if kind not in kinds:
        remedy = f"{did_you_mean(kind.lower(), kinds)}use one of {', '.join(kinds)}"
        raise MarkerError(f"unknown kind of block {kind!r}", remedy)
    if kind in ("import-section", "__all__"):
        if slash:
            raise MarkerError(f"{kind} takes no name", f"remove '/{argument}'")
    elif kind == "global" and slash:
        # Upstream names the module of its own registry after the "@". No prefix is the root.
        argument = argument.partition("@")[0].strip().rstrip(".")
    elif not argument:
        raise MarkerError(f"the {kind} block names nothing", f"write it as {kind}/NAME")
    return cast(Kind, kind), argument
