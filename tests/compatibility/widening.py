"""Whether every call that fitted one line of the recorded surface also fits another."""

import re
from inspect import Parameter


def parameters(line):
    """The name, kind and default (as text, or None) of each parameter."""
    # No recorded default has a comma outside of brackets or quotes.
    parts = re.findall(r"(?:'[^']*'|\([^)]*\)|<[^>]*>|[^,])+", line.partition("(")[2][:-1])
    found, kind = [], Parameter.POSITIONAL_OR_KEYWORD
    for name, _, default in (part.strip().partition("=") for part in parts):
        if name == "/":
            found = [(n, Parameter.POSITIONAL_ONLY, d) for n, _, d in found]
        elif name.startswith("**"):
            found.append(("**", Parameter.VAR_KEYWORD, ""))
        elif name.startswith("*"):
            kind = Parameter.KEYWORD_ONLY
            found += [("*", Parameter.VAR_POSITIONAL, "")] * (name != "*")
        else:
            found.append((name, kind, default or None))
    return found


def widens(new_line, old_line):
    if "(" not in new_line or "(" not in old_line:
        return False
    new = parameters(new_line)
    unmatched = set(new)
    for place, (name, kind, default) in enumerate(parameters(old_line)):
        if kind <= Parameter.POSITIONAL_OR_KEYWORD:
            fits = [
                p for p in new[place : place + 1] if p[1] in (kind, Parameter.POSITIONAL_OR_KEYWORD)
            ]
            fits = [p for p in fits if kind == Parameter.POSITIONAL_ONLY or p[0] == name]
        else:
            fits = [p for p in new if p[0] == name and p[1] != Parameter.POSITIONAL_ONLY]
        if not fits or default not in (None, fits[0][2]):
            return False
        unmatched.discard(fits[0])
    return all(default is not None for _, _, default in unmatched)
