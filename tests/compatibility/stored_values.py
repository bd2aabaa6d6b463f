"""What the pickles beside this file hold. Called in `format1/`, `write` prints one.

`first_release.pickle.hex` was written by 6db21bd and `second_release.pickle.hex` by 298bfa8.
"""

import pickle

import frozen

from stubgen import ffi


class Labelled(frozen.Couple):
    pass


def caught(function, *args):
    try:
        function(*args)
    except (TypeError, ValueError, RuntimeError) as error:
        return error


def values(release):
    labelled = Labelled(3, 4)
    labelled.label = "mine"
    made = [
        *(ffi.DataType("int8"), ffi.DataType("float32x4"), ffi.Device("cuda:1"), ffi.Shape([2, 3])),
        *(ffi.Array([1, "a"]), ffi.List([[2.5]]), ffi.Map({"k": None}), ffi.Dict({1: b"x"})),
        *(frozen.Couple(1, 2), frozen.echo([frozen.Couple(5, 6)]), labelled),
        *(frozen.TestEnumVariant.Beta, ffi.Array, ffi.Enum, ffi.get_global_func),
        ffi.Error("why", "Own"),
        caught(ffi.get_global_func, "absent"),
    ]
    if release > 1:
        made += [ffi.DLDeviceType.kDLCUDA, ffi.DefRegionKind.DEF_SIMPLE, ffi.WalkOrder.PREORDER]
        made += [ffi.access_path.AccessKind.ATTR, ffi.module.ModulePropertyMask.RUNNABLE]
        made += [ffi.AccessPath.root().attr("x"), ffi.StructuralKey([1]), Point(1, [Point(2, [])])]
    return made


if hasattr(ffi, "dataclasses"):

    @ffi.dataclasses.py_class("stored.Point", eq=True)
    class Point(ffi.Object):
        x: int
        rest: "list[Point]"


def described(value):
    if isinstance(value, Exception):
        return type(value), value.args, getattr(value, "kind", None)
    kinds = list(map(type, value)) if isinstance(value, ffi.Array) else None
    return type(value), value, kinds, getattr(value, "label", None)


def write():
    print(pickle.dumps(values(1 + hasattr(ffi, "dataclasses"))).hex("\n", -48))
