"""Reads and writes the description of a tensor, such as ``float32|bfloat16[..., 2 * dim] cuda``."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from stubgen.problems import Placed, did_you_mean

DTYPES = (
    *("bool", "float16", "float32", "float64", "bfloat16", "complex64", "complex128"),
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
    *(f"float8_{form}" for form in ("e4m3fn", "e4m3fnuz", "e5m2", "e5m2fnuz", "e8m0fnu")),
    "float4_e2m1fnx2",
)
DEVICES = ("cpu", "cuda", "rocm", "oneapi", "metal")
LAYOUTS = ("strided", "strided_rows")
SHARED, FREE, ANY_LENGTH = "...", "*", "_"  # leading dimensions of two kinds, and one dimension
EXAMPLE = "`float32|bfloat16[..., dim]`"

# What C++ and PyTorch call them. The nearest spelling would mislead, as "cpu" does for "gpu".
_MEANT = {
    "half": "float16",
    "float": "float32",
    "double": "float64",
    "cfloat": "complex64",
    "cdouble": "complex128",
    "int": "int32",
    "long": "int64",
    "gpu": "cuda",
}
_MOST_TOKENS, _LARGEST = 300, 2**31
_TOKEN = re.compile(r"\.\.\.|//|\w+|\S", re.ASCII)
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "//": 2}
_WORD = (
    r"any|bool|half|double|u?int|float|(?:[a-z]{3,}|b?fp?|[iu])(?:4|8|16|32|64|128)\w*|\w+\.dtype"
)
# A dtype, or any word before dimensions that no subscript of C++ could be.
_START = re.compile(rf"\s*\(?\s*(?:(?:{_WORD})\s*[\[|(]|[\w.|]+\s*\[\s*\.\.\.)", re.IGNORECASE)
_BARE = re.compile(rf"\s*(?:{'|'.join(DTYPES)}|\w+\.dtype)(?![\w.])")
_DTYPE = rf"\b(?:{'|'.join(DTYPES)}|\w+\.dtype)\b"
_IN_PROSE = re.compile(rf"{_DTYPE}`?\s?\[|\]`?,?\s*`?{_DTYPE}")

Dimension: TypeAlias = "int | str | tuple[str, Dimension, Dimension]"


class NotationError(Exception):
    """Its arguments are a cause and a remedy."""


class Description(NamedTuple):
    dtypes: tuple[str, ...] = ()  # none for any dtype, or for that of `like`
    like: str | None = None  # the parameter whose dtype it has
    leading: str | None = None  # SHARED or FREE
    dimensions: tuple[Dimension, ...] = ()
    devices: tuple[str, ...] = ()
    layout: str | None = None  # contiguous, unless it is one of LAYOUTS
    aliases: tuple[str, ...] = ()  # the parameters that may be the very same tensor
    alignment: int = 0  # of its first element, in bytes

    def __str__(self) -> str:
        dtypes = f"{self.like}.dtype" if self.like else "|".join(self.dtypes) or "any"
        shape = ", ".join(filter(None, [self.leading, *map(_text_of, self.dimensions)]))
        aliases = self.aliases and f"aliases({', '.join(self.aliases)})"
        aligned = self.alignment and f"aligned({self.alignment})"
        words = f"{dtypes}[{shape}]", "|".join(self.devices), self.layout, aligned, aliases
        return " ".join(str(word) for word in words if word)

    def renamed(self, names: Mapping[str, str]) -> Description:
        def rename(one: Dimension) -> Dimension:
            if isinstance(one, tuple):
                return one[0], rename(one[1]), rename(one[2])
            return names.get(one, one) if isinstance(one, str) else one

        return self._replace(
            like=self.like and names.get(self.like, self.like),
            dimensions=tuple(map(rename, self.dimensions)),
            aliases=tuple(names.get(name, name) for name in self.aliases),
        )


def names_in(*dimensions: Dimension) -> Iterator[str]:
    for one in dimensions:
        if isinstance(one, tuple):
            yield from names_in(*one[1:])
        elif isinstance(one, str) and one != ANY_LENGTH:
            yield one


def _text_of(one: Dimension, least: int = 0) -> str:
    if not isinstance(one, tuple):
        return str(one)
    sign, left, right = one
    level = _PRECEDENCE[sign]
    text = f"{_text_of(left, level)} {sign} {_text_of(right, level + 1)}"
    return f"({text})" if level < least else text


def starts_like_one(text: str, is_tensor: bool) -> bool:
    """Whether text in backticks is meant as a description. Only a tensor's may lack dimensions."""
    return bool(_START.match(text) or (is_tensor and _BARE.match(text)))


def is_in_prose(text: str) -> bool:
    """Whether a dtype stands beside dimensions, as if a description had been misplaced."""
    return bool(_IN_PROSE.search(text))


def parse(text: str) -> tuple[Description, ...]:
    """One description, or several with commas between them. Raises `NotationError`."""
    reader = _Reader(text)
    is_enclosed = reader.takes("(")
    found = [reader.description()]
    while reader.takes(","):
        found.append(reader.description())
    if is_enclosed:
        reader.expect(")")
    reader.expect("")
    return tuple(found)


def with_names(text: str, names: Mapping[str, str]) -> str:
    """The text after parameters have been renamed. A wrong one stays, to be reported."""
    try:
        renamed = ", ".join(str(each.renamed(names)) for each in parse(text))
    except NotationError:
        return text
    return Placed.at(renamed, text.place) if isinstance(text, Placed) else renamed


def says_the_same(first: str, second: str) -> bool:
    return with_names(first, {}) == with_names(second, {})


class _Reader:
    def __init__(self, text: str) -> None:
        self._tokens = ["", *reversed(_TOKEN.findall(text))]  # the next one is last
        if len(self._tokens) > _MOST_TOKENS:
            raise NotationError("it is too long", "shorten it")

    def takes(self, token: str) -> bool:
        is_next = self._tokens[-1] == token
        if is_next and token:
            self._tokens.pop()
        return is_next

    def _unexpected(self, wanted: str) -> NotationError:
        found = repr(self._tokens[-1]) if self._tokens[-1] else "its end"
        remedy = f"write dtypes and dimensions, as {EXAMPLE}, and then any device and layout"
        return NotationError(f"{wanted} should stand in place of {found}", remedy)

    def expect(self, token: str) -> None:
        if not self.takes(token):
            raise self._unexpected(repr(token) if token else "its end")

    def _name(self, wanted: str) -> str:
        if not (self._tokens[-1].isascii() and self._tokens[-1].isidentifier()):
            raise self._unexpected(wanted)
        return self._tokens.pop()

    def _choices(self, first: str, noun: str, known: tuple[str, ...]) -> tuple[str, ...]:
        names = [first]
        while self.takes("|"):
            names.append(self._name(f"a {noun}"))
        for name in names:
            if name not in known:
                remedy = f"{did_you_mean(_MEANT.get(name.lower(), name.lower()), known)}use one of {', '.join(known)}"
                raise NotationError(f"{name!r} is no {noun}", remedy)
        return tuple(dict.fromkeys(names))

    def description(self) -> Description:
        first, found = self._name("a dtype"), Description()
        if self.takes("."):
            self.expect("dtype")
            found = Description(like=first)
        elif first != "any":
            found = Description(self._choices(first, "dtype", DTYPES))
        self.expect("[")
        leading, dimensions = next(filter(self.takes, (SHARED, FREE)), None), list[Dimension]()
        while not self.takes("]"):
            if (leading or dimensions) and not self.takes(","):
                raise self._unexpected("',' or ']'")
            if self._tokens[-1] in (SHARED, FREE):
                cause = f"{self._tokens[-1]!r} stands for leading dimensions"
                raise NotationError(cause, "write it once, and first")
            dimensions.append(ANY_LENGTH if self.takes(ANY_LENGTH) else self._dimension(1))
        return self._words(found._replace(leading=leading, dimensions=tuple(dimensions)))

    def _words(self, found: Description) -> Description:
        while self._tokens[-1].isidentifier():
            word = self._tokens.pop()
            if word in DEVICES and not found.devices:
                found = found._replace(devices=self._choices(word, "device type", DEVICES))
            elif word in LAYOUTS and not found.layout:
                found = found._replace(layout=word)
            elif word == "aligned" and not found.alignment:
                self.expect("(")
                size = self._operand()
                if not isinstance(size, int) or size.bit_count() != 1:
                    raise NotationError("its alignment is no power of two", "give that in bytes")
                self.expect(")")
                found = found._replace(alignment=size)
            elif word == "aliases" and not found.aliases:
                self.expect("(")
                names = [self._name("a parameter")]
                while self.takes(","):
                    names.append(self._name("a parameter"))
                self.expect(")")
                found = found._replace(aliases=tuple(names))
            elif word == "contiguous":
                raise NotationError("a tensor is contiguous unless it is `strided`", "remove that")
            else:
                known = (*DEVICES, *LAYOUTS, "aligned", "aliases")
                hint = "" if word in known else did_you_mean(_MEANT.get(word, word), known)
                remedy = f"{hint}give one device type, one of {' and '.join(LAYOUTS)}, aligned(16) or aliases(x)"
                raise NotationError(f"{word!r} cannot follow the dimensions here", remedy)
        return found

    def _dimension(self, least: int) -> Dimension:
        found = self._operand()
        while (level := _PRECEDENCE.get(self._tokens[-1], 0)) >= least:
            found = self._tokens.pop(), found, self._dimension(level + 1)
            if found[0] == "//" and found[2] == 0:
                raise NotationError("it divides by zero", "correct it")
        if self._tokens[-1] == "/":
            raise NotationError("'/' gives no whole number", "write '//', which rounds down")
        return found

    def _operand(self) -> Dimension:
        token = self._tokens[-1]
        if self.takes("("):
            inner = self._dimension(1)
            self.expect(")")
            return inner
        if token.isascii() and token.isdigit():
            if len(token) > 12 or int(token) > _LARGEST:
                raise NotationError(f"a number is larger than {_LARGEST}", "use a name")
            return int(self._tokens.pop())
        if token == ANY_LENGTH:
            raise NotationError(f"{ANY_LENGTH!r} stands for a whole dimension", "use a name")
        return self._name("a number or a name")
