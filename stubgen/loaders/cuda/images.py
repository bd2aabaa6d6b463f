"""PTX text and cubins: what the driver may be handed, and what PTX says about parameters."""

from __future__ import annotations

import re
import struct
from typing import Literal, NamedTuple

_ELF_IDENT = b"\x7fELF\x02\x01"
_ELF_HEADER = struct.Struct("<18xH12xQQ6xHHHH2x")
_SECTION = struct.Struct("<4xI16xQQ24x")
_EM_CUDA = 190
_SHT_PROGBITS, _SHT_SYMTAB, _SHT_STRTAB = 1, 2, 3

_NOT_CODE = re.compile(r'//[^\n]*|/\*.*?(?:\*/|\Z)|"[^"\n]*"', re.DOTALL)
_ENTRY = re.compile(r"\.entry\s+([\w$%]+)\s*(?:\(([^()]*)\))?")
_TYPE = re.compile(r"\.([bsuf])(8|16|32|64|128)\b")
_NAME = re.compile(r"[\w$%](?:\s*\[\s*([1-9]\d*)\s*\])?\s*\Z")

Kind = Literal["integer", "float"]
_KINDS: dict[str, Kind] = {"s": "integer", "u": "integer", "f": "float"}


class Parameter(NamedTuple):
    """A kernel parameter: its bytes and, where PTX declares it, the kind of number."""

    size: int
    kind: Kind | None = None


def _content(image: bytes, for_files: str) -> bytes:
    try:
        return memoryview(image).tobytes()
    except TypeError:
        raise TypeError(
            f"a {type(image).__name__} is no module; for a file use {for_files}"
        ) from None


def checked_ptx(ptx: str | bytes) -> bytes:
    """PTX as the driver takes it. NVRTC ends its output with a NUL, which is dropped."""
    text = ptx.encode() if isinstance(ptx, str) else _content(ptx, "from_ptx_file")
    text = text.removeprefix(b"\xef\xbb\xbf").rstrip(b"\0")
    if b"\0" in text or b".version" not in text:
        raise ValueError(
            "this is not PTX text, which has a .version line and no NUL; "
            "use from_cubin for a cubin, or from_ptx_file for a file"
        )
    return text


def checked_cubin(cubin: bytes) -> bytes:
    """A cubin that is whole. The driver is given no length, so it would read past a cut."""
    image = _content(cubin, "from_cubin_file")
    cut_short = ValueError(f"the cubin is cut short at {len(image)} bytes; build it again")
    header = _ELF_HEADER.unpack(image[: _ELF_HEADER.size].ljust(_ELF_HEADER.size, b"\0"))
    machine, segments_at, sections_at, segment_size, segment_count, _, section_count = header
    if not image.startswith(_ELF_IDENT) or machine != _EM_CUDA:
        raise ValueError("this is not a cubin; make one with `nvcc -cubin`, or use from_ptx")
    sections_end = sections_at + section_count * _SECTION.size
    if max(_ELF_HEADER.size, sections_end, segments_at + segment_count * segment_size) > len(image):
        raise cut_short
    for kind, offset, size in _SECTION.iter_unpack(image[sections_at:sections_end]):
        # Some of NVIDIA's own section types have a size but no bytes in the file.
        if kind in (_SHT_PROGBITS, _SHT_SYMTAB, _SHT_STRTAB) and offset + size > len(image):
            raise cut_short
    return image


def declared_parameters(ptx: bytes) -> dict[str, tuple[Parameter, ...]]:
    """The parameters of each kernel. One that has a parameter of an unusual form is left out."""
    kernels = {}
    for name, declarations in _ENTRY.findall(_NOT_CODE.sub(" ", ptx.decode("latin-1"))):
        parameters = [_parameter(text) for text in declarations.split(",") if text.strip()]
        if None not in parameters:
            kernels[name] = tuple(filter(None, parameters))
    return kernels


def _parameter(declaration: str) -> Parameter | None:
    element, name = _TYPE.search(declaration), _NAME.search(declaration)
    if not element or not name or re.search(r"\.v\d", declaration):
        return None
    size = int(element[2]) // 8
    return Parameter(size * int(name[1])) if name[1] else Parameter(size, _KINDS.get(element[1]))
