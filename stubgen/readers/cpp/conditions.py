"""Which `#if` may have gone the wrong way, because only the real build knows a macro that it tests."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence

from stubgen.readers.cpp.text import IDENTIFIER, Conditional, Text

# Headers that come with a CUDA toolkit or a compiler, and the macros that those may define.
_TOOL_HEADER = re.compile(
    r"(?:cuda|cublas|cudnn|cufft|curand|cusolver|cusparse|cutlass|cute/|cub/|thrust/|crt/|nccl"
    r"|nvrtc|nvshmem|nvtx|nvml|cooperative_groups).*"
    r"|(?:.*intrin|omp|cpuid|arm_\w+|mma|math_constants|device_\w+|(?:driver|vector)_types)\.h"
)
_TOOL_MACRO = re.compile(r"_*(?:CU(?:DA|BLAS|DNN|FFT|RAND|S[OP]|T[LE]|B_)|NV|NCCL|THRUST|CCCL).*")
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

    def choosing(self, text: Text, offset: int, rivals: Sequence[int]) -> str:
        """Whether a branch with one of the rivals might be taken, and not that with the offset."""
        for conditional in (each for each in text.conditionals if each.holds(offset)):
            branch = bisect(conditional.bounds, offset)
            branches = {bisect(conditional.bounds, at) for at in rivals if conditional.holds(at)}
            if branches - {branch} and (macro := self._undecided(conditional)):
                return macro
        return ""

    def shaping(self, text: Text, start: int, end: int) -> str:
        """Whether a stretch of code has an undecided branch, or a macro that comes from one."""
        inside = (each for each in text.conditionals if any(start < at < end for at in each.bounds))
        used = IDENTIFIER.findall(text.code, start, end)
        answers = (*map(self._undecided, inside), *map(self._behind_definition, used))
        return next(filter(None, answers), "")

    def _undecided(self, conditional: Conditional) -> str:
        macros = conditional.macros
        if "__GNUC__" in macros:  # "GCC or clang" is true of both
            macros = macros - {"__clang__"}
        return next(filter(None, map(self._behind_value, sorted(macros))), "")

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
                self._unknown[name] = self._unknown[name] or next(filter(None, answers), "")
        return self._unknown.get(name, "")

    def _definitions(self, macro: str) -> Iterator[tuple[Text, int, str]]:
        for text in self._texts:
            yield from ((text, *found) for found in text.definitions.get(macro, ()))
