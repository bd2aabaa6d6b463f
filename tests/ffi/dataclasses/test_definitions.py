"""Definitions that wait, fail or come twice. None may abort the process."""

import gc
import weakref
from typing import Any

import pytest

from stubgen import ffi
from stubgen.ffi.dataclasses import Object, astuple, field, method, py_class
from tests.support import compile_library, run_python

PRELUDE = "import pytest\nfrom stubgen.ffi.dataclasses import *\n"


def test_forward_references():
    @py_class
    class Tree(Object):
        forest: "Forest | None" = None

    @py_class
    class Oak(Tree):
        age: int = 1

    with pytest.raises(TypeError, match="annotations of Tree: name 'Forest' is not defined"):
        Oak()

    @py_class
    class Forest(Object):
        trees: "list[Tree]"

    assert astuple(Tree(Forest([Oak()]))) == (([(None, 1)],),)
    with pytest.raises(TypeError, match="expected Forest, got Tree"):
        Tree(Tree())


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("x: set[int]", r"Bad.x: set\[int\] is no native type"),
        ("x: dict[int]", "takes 2 type arguments"),
        ("x = field()", "needs a type annotation"),
        ("same_as: int", "would hide a member"),
        ("x: int = field(default=1, default_factory=int)", "not both"),
        ("x: int = field(structural_eq='no')", "structural_eq is 'no'"),
        ("f = classmethod(method(lambda cls: 1))", "make it a staticmethod"),
        ("__ffi_type_attr_names__ = ('__ffi_new__',)", "cannot be replaced"),
        ("__ffi_type_attr_names__ = 'a'", "tuple of strings"),
    ],
)
def test_a_failed_definition_leaves_its_key_free(body, message):
    names = {"py_class": py_class, "Object": Object, "field": field, "method": method}
    head = f"@py_class('bad.{abs(hash(body))}')\nclass Bad(Object):\n    "
    with pytest.raises((TypeError, ValueError), match=message):
        exec(head + body, names)  # noqa: S102
    exec(head + "y: str", names)  # noqa: S102
    assert names["Bad"]("a").y == "a"


def test_bad_uses_of_the_decorator(testing):
    for use, message in [
        (lambda: py_class(type("A", (), {})), "must inherit from Object"),
        (lambda: py_class(3), "a class or a type key"),
        (lambda: py_class(order=True), "needs eq=True"),
        (lambda: py_class(structural_eq="graph"), "use one of"),
        (lambda: py_class("")(type("A", (Object,), {})), "cannot be a type key"),
        (lambda: py_class("ffi.Array")(type("A", (Object,), {})), "already registered"),
        (lambda: py_class(testing.TestIntPair), "derive a new class"),
        (lambda: py_class(type("A", (ffi.Enum,), {})), "takes no py_class"),
        (
            lambda: py_class(type("A", (testing.TestObjectBase, testing.TestCxxClassBase), {})),
            "has one parent",
        ),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            use()


def test_defining_a_class_again(isolated):
    code = """
        def cell(key, body):
            exec(f"@py_class({key!r})\\nclass Point(Object):\\n {body}", globals())
            return Point

        twice = "\\n @method\\n def f(self): return "
        first = cell("demo.Point", f"x: int = 1{twice}1")()
        assert type(testing.echo(first)) is Point
        cell("demo.Point", f"x: int = 2{twice}2")
        assert (Point().x, testing.echo(first).f(), type(testing.echo(first))) == (2, 2, Point)
        pytest.raises(ValueError, cell, "demo.Point", "x: str").match("restart Python")
        with pytest.raises(ValueError, match="already registered, by __main__.Point"):
            py_class("demo.Point")(type("Other", (Object,), {}))

        old = cell(None, "x: int")(1)
        @py_class
        class Holder(Object):
            point: Point
        new = cell(None, "x: str")("a")
        assert (testing.echo(old).x, Holder(new).point.x) == (1, "a")
        print(ffi.type_key(old), ffi.type_key(new), ffi.type_key(cell(None, "x: int")(1)))
        """
    assert isolated(code, PRELUDE) == "__main__.Point __main__.Point#2 __main__.Point\n"


def test_a_library_that_wants_a_python_types_key_is_refused():
    code = """
        import sys, pytest
        from stubgen import ffi
        from stubgen.ffi.dataclasses import Object, py_class

        py_class("parents.Node")(type("Node", (Object,), {}))
        print(pytest.raises(OSError, ffi.load_library, sys.argv[1]).value)
        """
    assert "parents.Node" in run_python(code, compile_library("parents.cc")).stdout


def test_a_pickle_imports_the_types_that_it_holds(tmp_path):
    (tmp_path / "shapes.py").write_text(
        f"{PRELUDE}@py_class\nclass Point(Object):\n    x: 'Number'\nNumber = int\n"
    )
    write = "import pickle, shapes; from stubgen import ffi; "
    run_python(write + "pickle.dump(ffi.Array([shapes.Point(3)]), open('p', 'wb'))", cwd=tmp_path)
    read = "import pickle; p = pickle.load(open('p', 'rb'))[0]; print(type(p), p.x)"
    assert run_python(read, cwd=tmp_path).stdout == "<class 'shapes.Point'> 3\n"


def test_fields_are_released():
    @py_class
    class Box(Object):
        pointer: ffi.List
        cell: Any

    class Token:
        pass

    items, token = ffi.List(), Token()
    box = Box(items, items)
    assert ffi.use_count(items) == 3
    box.cell, watch = token, weakref.ref(token)
    del box, token
    gc.collect()
    assert (ffi.use_count(items), watch()) == (1, None)


def test_threads_and_exit(isolated):
    code = """
        import atexit, sys, threading, time

        @py_class
        class Box(Object):
            item: object = None

        shared, items = Box(), ffi.List()
        sys.setswitchinterval(1e-5)

        def work(times):
            for _ in range(times):
                shared.item = Box(items)
                assert testing.echo(shared).item.item.same_as(items)

        threads = [threading.Thread(target=work, args=(500,)) for _ in range(4)]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
        print(ffi.use_count(items))
        ffi.register_global_func("keeps", ffi.Function(lambda kept=Box(object()): kept))
        atexit.register(lambda: print(Box(1).item))
        threading.Thread(target=work, args=(10**9,), daemon=True).start()
        """
    assert isolated(code, PRELUDE) == "2\n1\n"
