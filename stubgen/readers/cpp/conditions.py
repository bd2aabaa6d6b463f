"""Which `#if` may have gone the wrong way, because only the real build knows a macro that it tests."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from stubgen.readers.cpp.text import IDENTIFIER, Conditional, Text

# Headers that come with a CUDA toolkit or a compiler, and the macros that those may define.
_TOOL_HEADER = re.compile(
    r"(?:cub|cuda|cute|cutlass|thrust)/.*|(?:cuda(?:_runtime(?:_api)?|_[fb][pf]\d+)?|cublas(?:_v2|Lt)"
    r"|cudnn|nccl|nvrtc|cooperative_groups|mma|\w+intrin|omp|cpuid|arm_neon)\.h"
)
_TOOL_MACRO = re.compile(r"_*(?:CU(?:DA|BLAS|DNN|T[LE]|B_)|NV|NCCL|THRUST|CCCL).*")
# These depend on the build's compiler and on its flags, such as -mavx2 and -fopenmp.
_BUILD_MACRO = re.compile(
    r"_OPENMP|__(?:CUDACC_VER_|CUDA_ARCH_LIST|NVCC|clang|INTEL_|OPTIMIZE|FAST_MATH|SANITIZE_"
    r"|S?SSE|AVX|AMX|FMA|F16C|BMI|POPCNT|ARM_|riscv_)\w*"
)
_COMPILER_MACRO = re.compile(r"_[_A-Z]\w*")
_PLATFORM_MACRO = re.compile(
    r"_WIN\d+|_MSC_VER|_M_\w+|__(?:APPLE|linux|unix|x86_64|aarch64|arm64|LP64|SIZEOF_\w+)__"
)


def is_tool_header(name: str) -> bool:
    return _TOOL_HEADER.fullmatch(name) is not None


def depends_on_platform(text: Text, offset: int) -> bool:
    around = (each for each in text.conditionals if each.holds(offset))
    return any(_PLATFORM_MACRO.fullmatch(macro) for each in around for macro in each.macros)


class Conditions:
    """Each question is answered with the macro whose value is unknown, or with nothing."""

    def __init__(self, texts: Sequence[Text], given: Iterable[str], missing: Sequence[str]) -> None:
        self._texts = texts
        self._given = set(given)  # by -D or -U
        self._lacks_tools = bool(missing)
        self._lacks_others = not all(map(is_tool_header, missing))
        self._unknown: dict[str, str] = {}

    def behind(self, text: Text, start: int, end: int, name: str) -> str:
        """Whether the real build may see other words in a stretch of code that gives a name."""
        deciding = (
            each
            for each in text.conditionals
            if any(start < at < end for at in each.bounds) or _has_rival(text, each, start, name)
        )
        used = IDENTIFIER.findall(text.code, start, end)
        return _first([*map(self._undecided, deciding), *map(self._behind_definition, used)])

    def _undecided(self, conditional: Conditional) -> str:
        macros = conditional.macros
        if "__GNUC__" in macros:  # "GCC or clang" is true of both
            macros = macros - {"__clang__"}
        return _first(map(self._behind_value, sorted(macros)))

    def _behind_value(self, macro: str) -> str:
        """For a macro that a condition tests."""
        if macro in self._given:
            return ""
        places = [(text, offset) for text, offset, _ in self._definitions(macro)]
        is_settled = any(not any(c.holds(at) for c in text.conditionals) for text, at in places)
        if not is_settled and self._may_be_missing(macro):
            return macro
        return self._behind_definition(macro)

    def _may_be_missing(self, macro: str) -> bool:
        if _COMPILER_MACRO.fullmatch(macro):
            return bool(_BUILD_MACRO.fullmatch(macro))
        return self._lacks_others or (self._lacks_tools and bool(_TOOL_MACRO.fullmatch(macro)))

    def _behind_definition(self, name: str) -> str:
        """For any name in the code, which may be a macro."""
        if name not in self._unknown and name not in self._given:
            self._unknown[name] = ""  # macros may refer to each other
            for text, offset, body in self._definitions(name):
                around = (self._undecided(c) for c in text.conditionals if c.holds(offset))
                answers = (*around, *map(self._behind_definition, IDENTIFIER.findall(body)))
                self._unknown[name] = self._unknown[name] or _first(answers)
        return self._unknown.get(name, "")

    def _definitions(self, macro: str) -> Iterator[tuple[Text, int, str]]:
        for text in self._texts:
            yield from ((text, *found) for found in text.definitions.get(macro, ()))


class Settings(Conditions):
    """For a source that is built many times: the macro that another build may set otherwise."""

    def _behind_value(self, macro: str) -> str:
        return macro if macro in self._given else super()._behind_value(macro)

    def _may_be_missing(self, macro: str) -> bool:
        return not _COMPILER_MACRO.fullmatch(macro)

    def _behind_definition(self, name: str) -> str:
        return name if name in self._given else super()._behind_definition(name)


def _has_rival(text: Text, conditional: Conditional, offset: int, name: str) -> bool:
    """Whether another branch than the offset's mentions the name. Without a name, any branch may."""
    if not conditional.holds(offset):
        return False
    others = ((a, b) for a, b in pairwise(conditional.bounds) if not a <= offset < b)
    return any(
        not name.isidentifier() or name in IDENTIFIER.findall(text.code, *at) for at in others
    )


def _first(answers: Iterable[str]) -> str:
    return next(filter(None, answers), "")
