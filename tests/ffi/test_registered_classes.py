"""Hand-written classes that register as upstream's do. That lasts, so each test has a process."""

import pytest

from tests.support import compile_library, run_python

START = """
import copy, importlib, inspect, pickle, sys, pytest
ffi = importlib.import_module(sys.argv[1])
LIB = ffi.libinfo.load_lib_module("orchard", "orchard", extra_lib_paths=[__import__("pathlib").Path(sys.argv[2])])
get = ffi.get_global_func

@ffi.register_object("orchard.Tree")
class Tree(ffi.Object):
    pass

@ffi.register_object("orchard.Basket")
class Basket(ffi.Object):
    def __init__(self, size):
        super().__init__()
        self.__init_handle_by_constructor__(get("orchard.Basket"), size)
"""


def run(code, run_time="stubgen.ffi"):
    lines = "\n".join(line.removeprefix("        ") for line in code.splitlines())
    return run_python(START + lines, run_time, compile_library("orchard.cc").parent).stdout


@pytest.mark.newest
@pytest.mark.parametrize("run_time", ["stubgen.ffi", "tvm_ffi"])
def test_classes_behave_as_under_upstream(run_time):
    code = """
        tree, apple, basket = Tree(3), get("orchard.plant")(), Basket(2)
        tree.height += 1
        assert (tree.shade(), basket.size, apple.kind, LIB.grow(1)) == (8, 2, "cox", 101)
        assert isinstance(apple, Tree) and type(ffi.convert([tree])[0]) is Tree
        assert tree.is_(ffi.convert([tree])[0]) and basket != Basket(2)
        assert get("orchard.shed.tools.prune")(Tree(5)) == ffi.convert([Tree(4)._move()])[0].height
        assert Tree.__tvm_ffi_type_info__.type_key == "orchard.Tree"
        with pytest.raises(AttributeError):
            tree.hieght = 1
        with pytest.raises(ValueError):
            ffi.register_object("orchard.Absent")(type("Absent", (ffi.Object,), {}))

        class Mixin: ...
        class Equal(ffi.Object):
            def __eq__(self, other):
                return "asked"

        @ffi.register_object("orchard._Graft")
        class Graft(ffi.Object, Mixin): ...
        class Noted(Basket):
            __slots__ = ("__dict__", "__weakref__")
        class Late(Basket, Equal): ...
        graft, noted = Graft(1), Noted(1)
        graft.note = noted.note = 1
        assert (Late(1) == 1) == "asked"

        array = ffi.Array([1, 2])
        assert (type(array[1:]), type([0] + array)) == (list, ffi.Array)
        assert repr((ffi.Shape([1]), ffi.int8, ffi.device("cpu"))) == "((1,), dtype('int8'), device(type='cpu', index=0))"
        with pytest.raises(AttributeError):
            LIB.get_function("absent")
    """
    run(code, run_time)


@pytest.mark.newest
@pytest.mark.parametrize("run_time", ["stubgen.ffi", "tvm_ffi"])
def test_subclasses_extend_tensors_devices_and_modules(run_time):
    code = """
        import numpy as np

        @ffi.register_object("ffi.Tensor")
        class Tensor(ffi.core.Tensor):
            __slots__ = ()
        @ffi.register_object("ffi.Module")
        class Module(ffi.Module): ...
        class Device(ffi.core.Device): ...
        ffi.core._set_class_tensor(Tensor)
        ffi.core._set_class_device(Device)

        importlib.import_module(f"{ffi.__name__}.testing")
        tensor = get("testing.echo")(np.ones(2))
        assert type(tensor) is type(ffi.from_dlpack(np.ones(2))) is Tensor
        assert type(tensor.device) is type(ffi.device("cpu")) is Device
        assert get("testing.echo")(tensor.device) == ffi.device("cpu")
        module = ffi.load_module(sys.argv[2] + "/liborchard.so")
        assert isinstance(module, Module) and module.grow(1) == 101
        assert isinstance(ffi.system_lib(), Module)
    """
    run(code, run_time)


@pytest.mark.newest
def test_c_class_takes_the_options_of_a_dataclass():
    code = """
        from stubgen.ffi import testing
        from stubgen.ffi.dataclasses import c_class, field, fields, replace

        @c_class("testing.TestCxxClassBase", eq=True, order=True, unsafe_hash=True)
        class Base(ffi.Object):
            v_i64: int = field(default=0)
            v_i32: int

        one = Base(1, v_i32=2)
        assert one == Base(1, 2) < replace(one, v_i32=3) and hash(one) == hash(copy.copy(one))
        assert Base.__match_args__ == tuple(inspect.signature(Base).parameters) == ("v_i64", "v_i32")
        assert [each.name for each in fields(one)] == ["v_i64", "v_i32"]
        assert pickle.loads(pickle.dumps(one)) == one == copy.deepcopy(one)
        state = {"handle": ffi.serialization.to_json_graph_str(one)}  # as upstream pickles it
        (stored := Base.__new__(Base)).__setstate__(state)
        assert stored == one
    """
    run(code)


def test_a_class_never_reads_the_fields_of_another_type():
    code = """
        @ffi.register_object("orchard._Graft")
        class Graft(Tree): ...

        class Impostor(Tree):
            def __init__(self):
                self.__init_handle_by_constructor__(get("orchard.Basket"), 5)

        assert Graft(7).age == 7 and isinstance(Impostor(), Impostor)
        for wrong in Graft(7), Impostor():
            with pytest.raises(AttributeError, match="no field 'height'"):
                wrong.height
        with pytest.raises(TypeError, match="no object"):
            Tree.__new__(Tree).__init_handle_by_constructor__(get("orchard.grow"), 1)
        with pytest.raises(TypeError, match="cannot stand for ffi.Tensor"):
            ffi.register_object("ffi.Tensor")(type("Tensor", (ffi.Object,), {}))
    """
    run(code)


def test_the_last_class_of_a_key_wins_and_both_work():
    code = """
        @ffi.register_object("orchard.Tree")
        class Second:
            pass

        assert type(ffi.convert(Tree(1))) is Second and Tree(2).shade() == Second(2).shade() == 4
        ffi.registry._SKIP_UNKNOWN_OBJECTS = True
        assert ffi.register_object("orchard.Absent")(int) is int
    """
    run(code)


def test_a_missing_library_names_the_folders():
    code = """
        with pytest.raises(RuntimeError, match="libabsent.* extra_lib_paths"):
            ffi.libinfo.load_lib_ctypes("orchard", "absent", "RTLD_LOCAL")
        core = ffi.libinfo._find_library_by_basename("apache-tvm-ffi", "tvm_ffi")
        assert str(core) == ffi.libinfo.find_libtvm_ffi()
        assert (core.parent.parent / "include").samefile(ffi.libinfo.find_include_path())
    """
    run(code)


def test_a_file_lock_keeps_others_out(tmp_path):
    code = """
        import fcntl, sys, pytest
        from stubgen import ffi
        with open(sys.argv[1], "w") as other:
            with ffi.utils.FileLock(sys.argv[1]), pytest.raises(BlockingIOError):
                fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB)
            fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB)
    """
    run_python(code, tmp_path / "lock")


def test_devices_and_shapes_are_as_forks_of_tvm_expect():
    code = """
        assert ffi.device("llvm -mcpu=x", 1) == ffi.device("c:1") == ffi.cpu(1)
        assert ffi.device("nvptx") == ffi.cuda() and ffi.device("rocm", -1).index == -1
        assert type(ffi.Shape([1]) + (2,)) is tuple and ffi.Shape([1]) + (2,) == (1, 2)
    """
    run(code)


def test_a_part_with_attributes_is_copied_by_its_fields():
    code = """
        class Noted(Tree): ...
        tree = Noted(3)
        tree.notes = [tree]
        whole = copy.deepcopy([ffi.convert({tree: tree}), tree])
        ((key, value),) = whole[0].items()
        assert key is value is whole[1] is key.notes[0] and not key.same_as(tree)
        assert (type(key), key.height) == (Noted, 3)
    """
    run(code)
