"""Names, defaults and docs from Python wrappers, which are read and never run."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stubgen.problems import StubgenError
from stubgen.readers.python.annotating import annotate
from stubgen.schema import model
from stubgen.schema.forms.type_text import parse_type
from tests.support import TESTING_LIB, package_dir, run_python, stubgen


def signature(*types):
    return model.Signature(tuple(model.Param(parse_type(text)) for text in types), model.ANY)


def fields(**types):
    return tuple(model.Field(name, parse_type(text)) for name, text in types.items())


FUNCTIONS = {
    "zoo.Feed": signature("int", "int"),
    "zoo.Label": signature("Optional[ffi.String]", "float", "bool"),
    "zoo.CageOpen": signature("zoo.Cage", "int"),
    "zoo.Cage": signature("int", "int"),
    "zoo.Keeper": signature("ffi.String", "zoo.Cage", "int", "int"),
    "zoo.Span": signature("int", "int"),
    "zoo.Pool": signature("int"),
    "zoo.Anything": None,
}
OVERLOADS = tuple(model.Overload(signature(*t)) for t in (["int"], ["float"], ["int", "int"]))
TYPES = [
    model.ObjectType("zoo.Cage", fields=fields(width="int", depth="int")),
    model.ObjectType(
        "zoo.Keeper", fields=fields(name_="ffi.String", cage="zoo.Cage", age="int", pay="int")
    ),
    model.ObjectType("zoo.Span", fields=fields(start="int", length="int")),
    model.ObjectType("zoo.Pool", fields=fields(nbytes="int")),
    model.ObjectType(
        "zoo.Gate",
        constructor=model.Constructor("explicit", signature("int")),
        methods=(
            model.Method("swing", signature("float")),
            model.Method("parse", signature("ffi.String"), static=True),
            model.Method("push", overloads=OVERLOADS),
        ),
    ),
]
SCHEMA = model.Schema(
    {"zoo": model.Library("zoo", "/zoo", exports=(model.Function("scale", signature("int")),))},
    {item.key: item for item in TYPES},
    {name: model.Function(name, each) for name, each in FUNCTIONS.items()},
)
API = "import tvm_ffi\ntvm_ffi.init_ffi_api('zoo', __name__)\n"
HEAD = "import tvm_ffi\nfrom . import _ffi_api\nraise SystemExit('this is never run')\n"


def read(folder, code, schema=SCHEMA, **others):
    """Only the file with the code is named. The others are found through its imports."""
    package = folder / "zoo"
    package.mkdir(exist_ok=True)
    for name, text in {"__init__": "", "_ffi_api": API, **others}.items():
        (package / f"{name}.py").write_text(textwrap.dedent(text))
    (package / "front.py").write_text(HEAD + textwrap.dedent(code))
    return annotate(schema, [package / "front.py"])


def shown(item):
    params = item.signature.params
    return ", ".join(
        (p.name or "_") + (f"={p.default.value!r}" if p.default else "") for p in params
    )


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("def f(a, b=1): return _ffi_api.Feed(a, b)", "a, b=1"),
        ("def f(a, *, b=-1): _ffi_api.Feed(b, a)", "b, a"),
        ("def f(b=2, a=-1): return list(_ffi_api.Feed(a, b))", "a=-1, b=2"),
        ("def f(a, b):\n r = _ffi_api.Feed(int(a), b._handle)\n print(r)\n return r", "a, b"),
        ("def f(a, b=None): return _ffi_api.Feed(a or 1, 2 if b is None else b)", "a, b"),
        ("def f(a, b=None):\n a = int(a)\n if b is None: b = a\n _ffi_api.Feed(a, b)", "a, b"),
        ("def feed(a): return _ffi_api.Feed(a, 0)", "a, _"),
        ("def f(a, b): return tvm_ffi.get_global_func('zoo.Feed')(a, b)", "a, b"),
        ("g = tvm_ffi.get_global_func('zoo.Feed')\ndef f(a, b): return g(a, b)", "a, b"),
        ("def f(a, b):\n from ._ffi_api import Feed as g\n return g(a, b)", "a, b"),
        ("import zoo._ffi_api\ndef f(a, b): return zoo._ffi_api.Feed(a, b)", "a, b"),
        # The argument is something else than the parameter.
        ("def f(a, b): return _ffi_api.Feed(a * 2, len(b))", "_, _"),
        ("def f(a, b):\n a, b = b, a\n return _ffi_api.Feed(a, b)", "_, _"),
        ("def f(a, b=3):\n b -= a\n return _ffi_api.Feed(a, b)", "a, _"),
        ("def f(a, b):\n for a in b: pass\n return _ffi_api.Feed(a, b)", "_, b"),
        ("def f(a, b):\n def g():\n  nonlocal a\n  a = 1\n return _ffi_api.Feed(a, b)", "_, b"),
        ("def f(a, b): return [_ffi_api.Feed(a, b) for a in b]", "_, _"),
        ("def f(a, b): return lambda a: _ffi_api.Feed(a, b)", "_, _"),
        ("def f(a): return _ffi_api.Feed(a, a)", "_, _"),
        ("def f(a, b): return _ffi_api.Feed(*a, b)", "_, _"),
        ("def f(_0, _1): return _ffi_api.Feed(_0, _1)", "_, _"),
        # The function is a user of the native one, and no wrapper.
        ("def feed_lions(meat): return _ffi_api.Feed(7, meat)", "_, _"),
        ("def f(x, y):\n if _ffi_api.Feed(x, y): print(x)", "_, _"),
        ("class C:\n def __add__(self, other): return _ffi_api.Feed(self, other)", "_, _"),
        # What is called is not, or may not be, the native function.
        ("def f(a, b, c): return _ffi_api.Feed(a, b, c)", "_, _"),
        ("def f(_ffi_api, a, b): return _ffi_api.Feed(a, b)", "_, _"),
        ("import other as _ffi_api\ndef f(a, b): return _ffi_api.Feed(a, b)", "_, _"),
        ("def Feed(x, y): ...\ndef f(a, b): return Feed(a, b)", "_, _"),
        ("g = h\nh = g\ndef f(a, b): return g(a, b)", "_, _"),
        # Wrappers disagree.
        ("def f(a, b): _ffi_api.Feed(a, b)\ndef feed(x, y): _ffi_api.Feed(x, y)", "_, _"),
        ("def f(a, b=1): _ffi_api.Feed(a, b)\ndef g(a, b=True): _ffi_api.Feed(a, b)", "a, b"),
        # The default is not what the library gets, or not one that it takes.
        ("def f(a, b=0):\n if not b: return a\n return _ffi_api.Feed(a, b)", "a, b"),
        ("def f(a, b='many'): return _ffi_api.Feed(a, b)", "a, b"),
        ("def f(a, b=None): return _ffi_api.Feed(a, b)", "a, b"),
        ("def f(a=1, b=SOME): return _ffi_api.Feed(a, b)", "a, b"),
    ],
)
def test_what_a_function_says(tmp_path, code, expected):
    assert shown(read(tmp_path, code).functions["zoo.Feed"]) == expected


def test_literal_defaults(tmp_path):
    code = "def label(text=None, size=2, bold=False): return _ffi_api.Label(text, size, bold)"
    assert shown(read(tmp_path, code).functions["zoo.Label"]) == "text=None, size=2, bold=False"


def test_a_file_that_upstreams_generator_wrote(tmp_path):
    api = """
        from tvm_ffi import init_ffi_api as _FFI_INIT_FUNC
        _FFI_INIT_FUNC("zoo", __name__)
        if TYPE_CHECKING:
            def Feed(_0: int, _1: int, /) -> int: ...
        """
    code = "from . import Feed\ndef f(a, b): return Feed(a, b)"
    schema = read(tmp_path, code, _ffi_api=api, __init__="from ._ffi_api import *")
    assert shown(schema.functions["zoo.Feed"]) == "a, b"


def test_registered_classes(tmp_path):
    schema = read(
        tmp_path,
        '''
        @tvm_ffi.register_object("zoo.Cage")
        class Cage(tvm_ffi.Object):
            """Where they live."""
            def __init__(self, w, d=3):
                self.__init_handle_by_constructor__(_ffi_api.Cage, w, d)
            def open(self, seconds):
                """Let them out."""
                _ffi_api.CageOpen(self, seconds)

        @tvm_ffi.register_object("zoo.Gate")
        class Gate(tvm_ffi.Object):
            def __init__(self, height): self.__ffi_init__(height)
            def one(self, force): return self.push(force)
            def two(self, force, times): return self.push(force, times)
        ''',
    )
    opener, gate = schema.functions["zoo.CageOpen"], schema.types["zoo.Gate"]
    assert shown(schema.functions["zoo.Cage"]) == "w, d=3"
    assert (shown(opener), opener.doc) == ("cage, seconds", "Let them out.")
    assert schema.types["zoo.Cage"].doc == "Where they live."
    assert shown(gate.constructor) == "height"
    assert [shown(each) for each in gate.methods[2].overloads] == ["_", "_", "force, times"]


@pytest.mark.parametrize(("extra", "expected"), [("", "angle=0.5"), ("self._gate.clear()", "_")])
def test_a_class_that_holds_the_native_object(tmp_path, extra, expected):
    code = f"""
        from . import core
        class Gate:
            def __init__(self, height): self._gate = core.Gate(height)
            def swing(self, angle=0.5): return self._gate.swing(angle)
            @staticmethod
            def parse(text): return wrap(core.Gate.parse(text))
            def other(self): ...; {extra}
        """
    core = "from tvm_ffi import register_object as r\n@r('zoo.Gate')\nclass Gate: ..."
    gate = read(tmp_path, code, core=core).types["zoo.Gate"]
    assert [*map(shown, (gate.constructor, *gate.methods[:2]))] == ["height", expected, "text"]


@pytest.mark.parametrize("function", ["LIB.scale", "LIB['scale']", "LIB.get_function('scale')"])
def test_exports(tmp_path, function):
    code = f"LIB = tvm_ffi.load_module('k.so')\ndef scale(factor=2): {function}(factor)"
    assert shown(read(tmp_path, code).libraries["zoo"].exports[0]) == "factor=2"


@pytest.mark.parametrize(
    ("code", "doc"),
    [
        ("def f(a, b):\n 'Doc.'\n return _ffi_api.Feed(a, b)", "Doc."),
        ("def f(a, b, loud):\n 'Doc.'\n return _ffi_api.Feed(a, b)", ""),
        ("def f(a, b):\n 'Doc.'\n return _ffi_api.Feed(a, b) + 1", ""),
        ("def f(a, b):\n 'Doc.'\n _ffi_api.Pool(a)\n return _ffi_api.Feed(a, b)", ""),
        ("def f(a, b):\n '\\ud800'\n return _ffi_api.Feed(a, b)", ""),
        ("def f(a, b):\n 'A'\n _ffi_api.Feed(a, b)\ndef g(a, b):\n 'B'\n _ffi_api.Feed(a, b)", ""),
    ],
)
def test_a_doc_is_taken_only_from_a_wrapper_that_does_the_same(tmp_path, code, doc):
    assert read(tmp_path, code).functions["zoo.Feed"].doc == doc


def test_what_the_schema_says_is_kept(tmp_path):
    first = read(tmp_path, "def feed(b):\n return _ffi_api.Feed(b, 0)")
    code = "def f(a, b):\n 'Doc.'\n return _ffi_api.Feed(a, b)\ndef g(x): _ffi_api.Anything(x)"
    assert read(tmp_path, code, first) == first


def test_fields_name_a_constructor_only_where_their_types_tell_them_apart(tmp_path):
    functions = read(tmp_path, "").functions
    found = [shown(functions[f"zoo.{name}"]) for name in ("Keeper", "Span", "Pool")]
    assert found == ["name, cage, _, _", "_, _", "_"]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.permutations(["a", "b", "c"]), st.lists(st.sampled_from("abc0"), min_size=3, max_size=3))
def test_a_name_is_where_running_the_wrapper_puts_that_argument(tmp_path_factory, own, passed):
    code = f"def label({', '.join(own)}): return _ffi_api.Label({', '.join(passed)})"
    namespace = {"_ffi_api": type("Api", (), {"Label": lambda *arguments: arguments})}
    exec(code, namespace)  # noqa: S102
    received = namespace["label"](**{name: name for name in own})
    expected = [value if value and received.count(value) == 1 else "_" for value in received]
    schema = read(tmp_path_factory.mktemp("wrappers"), code)
    assert shown(schema.functions["zoo.Label"]) == ", ".join(expected)


@pytest.mark.parametrize(
    "text", [b"def f(:", b"\0", b"x = '\xff'", b"x = " + b"-" * 10**5 + b"1"], ids=len
)
def test_a_file_that_does_not_parse(tmp_path, text):
    (path := tmp_path / "broken.py").write_bytes(text)
    with pytest.raises(StubgenError, match=r"broken.py:1: .*; correct it"):
        annotate(SCHEMA, [path])


def test_from_the_command_line_to_a_call_by_keyword(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/broken.py").write_text("print 'hello'")
    (tmp_path / "old/front.py").write_text(
        "import tvm_ffi\n"
        "def add_one(number=41):\n"
        "    'The next number.'\n"
        "    return tvm_ffi.get_global_func('testing.add_one')(number)\n"
    )
    options = "--lib", TESTING_LIB, "--prefix", "testing", "--source", "old"
    done = stubgen("init", "demo", *options, cwd=tmp_path)
    assert done.returncode == 0 and "broken.py:1: " in done.stdout + done.stderr
    code = "from demo import add_one as f; print(f(), f(number=1), f.__doc__)"
    assert run_python(code, cwd=tmp_path).stdout == "42 2 The next number.\n"
    assert stubgen("check", "--live", cwd=tmp_path).returncode == 0


def test_wrappers_that_apache_tvm_ships():
    softmax = model.Function("relax.op.nn.softmax", signature("ir.Expr", "int"))
    schema = model.Schema({}, {}, {softmax.name: softmax})
    found = annotate(schema, [package_dir("tvm") / "relax/op/nn/nn.py"]).functions[softmax.name]
    assert shown(found) == "data, axis=-1" and "softmax" in found.doc
