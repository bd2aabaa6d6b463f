"""A small zoo, kept in C++."""

# tvm-ffi-stubgen(prefix): zoo
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from typing import Any, ClassVar, Final, final

from stubgen import ffi

_package: ffi.Package = ffi.Package(
    __name__,
    __file__,
    index={
        ".": ("zoo.Animal", "zoo.Diet"),
    },
)

_zoo = _package.library("../build/libzoo.so")
# isort: on
# stubgen checksum: 21273b49
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/zoo.Diet
class DietObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("_int_index", ctypes.c_int64),
        ("_str_index", ffi.AnyCell),
    )


@final
class Diet(ffi.Enum):
    """What an animal eats."""

    _type_ = _zoo.type("zoo.Diet")
    Obj: ClassVar[Any] = DietObj

    plants: ClassVar[Diet] = _type_.entry("plants")
    meat: ClassVar[Diet] = _type_.entry("meat")


# stubgen checksum: 0f81cd7b
# tvm-ffi-stubgen(end)


class Animal(ffi.ObjectRef):
    """A resident of the zoo."""

    # tvm-ffi-stubgen(begin): object/zoo.Animal
    class Obj(ctypes.Structure):
        _fields_ = (
            ("_header_", ffi.ObjectHeader),
            ("name", ffi.AnyCell),
            ("diet", ctypes.c_void_p),
            ("weight", ctypes.c_double),
        )

    _type_ = _zoo.type("zoo.Animal")
    __match_args__ = ("name", "diet", "weight")

    name: Final[str] = _type_.field("name")
    diet: Final[Diet] = _type_.field("diet")
    weight: float = _type_.field("weight")
    """In kilograms."""

    @_type_.constructor("automatic")
    @ffi.checked(not_none="diet")
    def __init__(self, name: str, diet: Diet, weight: ffi.FloatLike) -> None: ...

    @_type_.method("feed")
    def feed(self, kilograms: ffi.FloatLike) -> float:
        """Eat a meal, and return the new weight."""
        ffi.native()

    # stubgen checksum: ba26c3c3
    # tvm-ffi-stubgen(end)

    def ration(self) -> float:
        """Kilograms of food for one day."""
        return self.weight / (20 if self.diet == Diet.meat else 10)


# tvm-ffi-stubgen(begin): global/zoo
@_zoo.function("zoo.scale")
def scale(rations: ffi.TensorLike, factor: ffi.FloatLike) -> None:
    """Multiply a float32 vector by a factor, in place."""


@_zoo.function("zoo.share")
def share(rations: ffi.TensorT, animals: ffi.IntLike) -> ffi.TensorT:
    """A new vector with each animal's share of the rations."""
    ffi.native()


# stubgen checksum: 29df290b
# tvm-ffi-stubgen(end)
