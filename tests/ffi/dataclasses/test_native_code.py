"""Types defined in Python among native ones."""

import copy
import pickle
import sys

import pytest

from stubgen import ffi
from stubgen.ffi import dataclasses as dc
from stubgen.ffi.dataclasses import Object, method, py_class
from stubgen.ffi.objects.reflection import find_type
from tests.support import FIXTURES, succeed


@py_class("native_tests.Pair")
class Pair(Object):
    left: "int | Pair"
    right: "int | Pair" = 0
    __ffi_type_attr_names__ = ("flavour",)
    flavour = "sweet and sour"

    @method
    def label(self) -> str:
        return f"pair of {self.left}"

    @method
    @staticmethod
    def double(value: int) -> "Pair":
        return Pair(value, value)


def test_objects_come_back_as_their_class(testing, menagerie):
    pair, seen = Pair(1), []
    testing.apply(seen.append, ffi.Map({"a": [pair]}))
    for back in (testing.echo(pair), ffi.convert(pair), seen[0]["a"][0]):
        assert type(back) is Pair and back.same_as(pair)


def test_cpp_calls_methods_reads_attributes_and_makes_objects(parents):
    @py_class
    class Loud(Pair):
        def label(self):
            return super().label().upper()

    assert parents.call_method("native_tests.Pair", "label", Pair(1)) == "pair of 1"
    assert parents.call_method("native_tests.Pair", "label", Loud(1)) == "PAIR OF 1"
    assert dc.astuple(parents.call_method("native_tests.Pair", "double", 2)) == (2, 2)
    assert parents.attribute("flavour", Pair(1)) == "sweet and sour"
    inner = Pair(1)
    parents.make_and_drop_in_thread("native_tests.Pair", {"left": inner})
    assert ffi.use_count(inner) == 1


@pytest.mark.newest
def test_traversal():
    tree, seen, tag = Pair(Pair(1, 2), 3), [], find_type("native_tests.Pair").tag
    walk, change = (ffi.get_global_func(f"ffi.Structural{name}") for name in ("Walk", "Map"))
    walk(tree, [(tag, lambda node: seen.append((type(node), node.right)) or 0)], [], 0)
    assert seen == [(Pair, 3), (Pair, 2)]
    assert dc.astuple(change(tree, [(1, lambda number: number * 10)], [], 1)) == ((10, 20), 30)
    assert dc.astuple(tree) == ((1, 2), 3)
    with pytest.raises(TypeError, match="expected int or Pair, got str"):
        change(tree, [(1, str)], [], 1)


def test_deriving_from_a_native_type(parents):
    @py_class
    class Tagged(parents.Node):
        tag: str

    node = Tagged(parents.Leaf(4), "a long tag")
    assert (parents.leaf_value(node), node.describe()) == (4, "a native default!")
    assert type(node.leaf) is parents.Leaf
    assert dc.astuple(copy.deepcopy(node)) == ((4,), "a native default", 7, "a long tag")
    with pytest.raises(OverflowError, match="holds 0 to 255"):
        Tagged(node.leaf, "", small=300)
    with pytest.raises(TypeError, match=r"Tagged\.leaf"):
        Tagged(None, "")
    with pytest.raises(AttributeError, match="frozen"):
        node.name = ""


def test_a_hand_written_constructor_calls_the_native_parents(parents):
    @py_class
    class Counted(parents.Node):
        count: int = 0

        def __init__(self, value, mistake=None):
            if mistake == "early":
                self.count = 1
            if mistake is None:
                super().__init__(parents.Leaf(value), "made")
                self.count += 1

    assert (type(Counted(3)), dc.astuple(Counted(3))) == (Counted, ((3,), "made", 7, 1))
    with pytest.raises(AttributeError, match="no native object yet"):
        Counted(3, "early")
    with pytest.raises(TypeError, match="needs a value for its native field 'leaf'"):
        Counted(3, "never")


@pytest.mark.newest
def test_unsafe_parents_are_refused(parents, isolated):
    code = """
        import parents, pytest
        from stubgen.ffi.dataclasses import py_class

        for base in parents.Leaf, parents.Hidden, parents.Standard, parents.Closed, ffi.Function:
            print(pytest.raises(TypeError, py_class, type("Child", (base,), {})).value)
        """
    reasons = "is final", "not registered", "field 'items'", "number of its", "not registered"
    lines = isolated(code).splitlines()
    assert [reason in line for reason, line in zip(reasons, lines, strict=True)] == [True] * 5


def test_the_functions_work_on_generated_types(testing, parents):
    pair = testing.TestIntPair(1, 2)
    assert dc.asdict(dc.replace(pair, b=5)) == {"a": 1, "b": 5} and dc.astuple(pair) == (1, 2)
    leaf, name, small = dc.fields(parents.Node)
    assert (leaf.type, leaf.default, leaf.frozen) == (parents.Leaf, dc.MISSING, True)
    assert (name.default, small.type) == ("a native default", int)
    assert [field.kw_only for field in dc.fields(testing.TestCxxKwOnly)] == [True] * 4
    assert dc.asdict(pair, dict_factory=list) == [("a", 1), ("b", 2)]
    for misuse, message in [
        (lambda: dc.replace(pair, c=1), "has no field 'c'; it has a, b"),
        (lambda: dc.replace(pair, a="a"), "TestIntPair.a"),
        (lambda: dc.asdict(testing.TestIntPair), "takes an object"),
        (lambda: dc.fields(ffi.Array()), "takes a reflected type"),
    ]:
        with pytest.raises(TypeError, match=message):
            misuse()


def test_the_functions_work_on_types_without_bindings():
    code = """if True:
        from stubgen import ffi
        from stubgen.ffi import dataclasses as dc

        ffi.load_library("tvm_ffi:tvm_ffi_testing")
        made = ffi.get_global_func("testing.make_unregistered_object")()
        print(dc.asdict(dc.replace(made, v1=1)), [f.name for f in dc.fields(type(made))])
        child = dc.py_class(type("Child", (type(made),), {"__annotations__": {"v3": str}}))
        print(dc.astuple(child(1, 2, "a")))
        """
    output = succeed(sys.executable, "-c", code).stdout
    assert output == "{'v1': 1, 'v2': 42} ['v1', 'v2']\n(1, 2, 'a')\n"


@pytest.mark.newest
def test_deriving_from_the_compilers_nodes():
    code = """if True:
        import pytest
        from stubgen import ffi
        from stubgen.ffi import dataclasses as dc
        from stubgen.generated import ir

        @dc.py_class
        class Mine(ir.Expr):
            note: str = dc.field(default="", kw_only=True)

        print([field.name for field in dc.fields(Mine)][-1])
        pytest.raises(TypeError, dc.py_class, type("Child", (ir.Var,), {})).match("subtypes")
        """
    assert succeed(sys.executable, "-c", code).stdout == "note\n"


@pytest.mark.newest
def test_upstreams_documented_behaviour_is_ours():
    program = sys.executable, FIXTURES / "python_types.py"
    assert succeed(*program, "stubgen.ffi").stdout == succeed(*program, "tvm_ffi").stdout != ""


@pytest.mark.newest
def test_upstream_uses_our_types_and_we_use_its(isolated):
    code = """
        import tvm_ffi, tvm_ffi.dataclasses as theirs, pytest
        from stubgen.ffi import dataclasses as ours

        @ours.py_class("mixed.Ours")
        class Ours(ours.Object):
            items: list[int]
            other: ours.Object | None = None

            @ours.method
            def total(self) -> int:
                return sum(self.items)

        @theirs.py_class("mixed.Theirs")
        class Theirs(theirs.Object):
            text: str

        mine = Ours([1, 2], Theirs("a"))
        seen = tvm_ffi.convert([mine])[0]
        seen.items = [3, 4]
        pytest.raises(TypeError, setattr, seen, "items", ["a"])
        print(seen.total(), type(seen.other).__name__, ours.asdict(ours.replace(mine.other, text="b")))
        print(type(testing.echo(seen)).__name__, tvm_ffi.structural_equal(mine, ours.replace(mine)))
        pytest.raises(ValueError, ours.py_class("mixed.Theirs"), type("A", (ours.Object,), {}))
        """
    assert isolated(code) == "7 Theirs {'text': 'b'}\nOurs True\n"


def test_pickling_keeps_the_packages_classes(testing):
    back = pickle.loads(pickle.dumps(testing.echo([Pair(1), testing.TestObjectBase()])))
    assert [type(item) for item in back] == [Pair, testing.TestObjectBase]
