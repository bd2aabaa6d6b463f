"""What type checkers know of the arrays, dtypes and integers of other libraries."""

import ast
import textwrap
from pathlib import Path

import pytest

from tests.codegen.helpers import (
    SECTION,
    assert_tools_content,
    assert_type_hints_resolve,
    declared,
    generate,
    project_with,
)
from tests.project import block
from tests.support import FIXTURES, TESTING_LIB, run_python, stubgen
from tests.type_checkers import assert_mypy_agrees, assert_pyright_agrees

SIGNATURES = {
    "add": (["a: ffi.Tensor", "b: DLTensor*"], "ffi.Tensor"),
    "fill": (["out: ffi.Tensor"], "None"),
    "zeros": (["n: int"], "ffi.Tensor"),
    "concat": (["axis: int", "parts: ffi.Array[ffi.Tensor]"], "ffi.Tensor"),
    "split": (["named: ffi.Map[ffi.String, ffi.Tensor]"], "ffi.Array[Optional[ffi.Tensor]]"),
    "like": (["model: Optional[ffi.Tensor]"], "ffi.Tensor"),
    "masked": (["mask: Optional[ffi.Tensor]", "x: ffi.Tensor"], "ffi.Tensor"),
    "after_any": (["options: Any", "x: ffi.Tensor"], "ffi.Tensor"),
    "before_any": (["x: ffi.Tensor", "options: Any"], "ffi.Tensor"),
    "each": (["x: ffi.Tensor", "f: ffi.Function[ffi.Tensor, ffi.Tensor]"], "None"),
}
CALLER = """
from typing import Any, assert_type

import numpy as np
from numpy.typing import NDArray

import zoo
from stubgen import ffi


class Mine:
    def __dlpack__(self) -> object: ...


def use(x: NDArray[np.float32], mine: Mine, own: ffi.Tensor, maybe: Mine | None) -> None:
    assert_type(zoo.add(x, mine), NDArray[np.float32])
    assert_type(zoo.add(mine, x), Mine)
    assert_type(zoo.add(own, x), ffi.Tensor)
    assert_type(zoo.zeros(3), ffi.Tensor)
    assert_type(zoo.concat(0, [x, x]), NDArray[np.float32])
    assert_type(zoo.split({"a": mine}), ffi.Array[Mine | None])
    assert_type(zoo.like(maybe), Mine | ffi.Tensor)
    assert zoo.like(None).shape
    assert_type(zoo.masked(None, mine), Mine)
    zoo.masked(x, mine)
    assert_type(zoo.after_any(x, mine), Any)
    assert_type(zoo.before_any(mine, x), Mine)
    zoo.each(x, lambda seen: assert_type(seen, NDArray[np.float32]))
    zoo.each(x, lambda seen: mine)
"""
FIXED = """
from typing import Any, assert_type

import numpy as np

import zoo
from stubgen import ffi


def use(pen: zoo.Pen, own: ffi.Tensor) -> None:
    pen.feed = own
    assert_type(pen.feed, np.ndarray[Any, Any])
    assert_type(zoo.zeros()[0], np.ndarray[Any, Any])
"""
NUMBERS = """
from collections.abc import Sequence

import numpy as np

import zoo
from stubgen import ffi


class Gpu:
    type: str
    index: int


class Mine(zoo.Pen):
    def fit(self, n: int, shape: Sequence[int], t: ffi.DataType | str, d: ffi.Device | str) -> int:
        return n


def use(pen: zoo.Pen) -> None:
    pen.fit(np.int64(1), (np.int32(2), 3), np.dtype("float32"), Gpu())
    pen.fit(1, ffi.Shape([2]), np.float32, "cpu")
    pen.fit(1.5, [], "int8", "cpu")  # type: ignore[arg-type]
    pen.fit(1, [], 8, "cpu")  # type: ignore[arg-type]
    pen.fit(1, [], "int8", 0)  # type: ignore[arg-type]
"""


def test_results_have_the_class_of_the_first_tensor(tmp_path):
    overlay = "".join(
        declared("functions", f"zoo.{name}", f"params = {params}", f"returns = {returns!r}")
        for name, (params, returns) in SIGNATURES.items()
    )
    project = project_with(tmp_path, {"__init__.py": SECTION + block("global/zoo")}, overlay)
    project.configure('[tool.stubgen.packages.zoo]\ntensors = "ffi"')
    project.succeed("update")
    assert "TensorT" not in project.read("zoo/__init__.py")
    project.configure("[tool.stubgen.packages.zoo]")
    project.succeed("update")
    assert "def fill(out: ffi.TensorLike) -> None" in project.read("zoo/__init__.py")
    project.write("user.py", CALLER)
    assert_tools_content(tmp_path, "zoo", "user.py")
    assert_pyright_agrees(tmp_path, "zoo", "user.py")
    assert_type_hints_resolve(tmp_path, "zoo")


def test_a_fixed_kind_is_in_every_annotation_and_is_not_imported(tmp_path):
    overlay = declared("functions", "zoo.zeros", 'returns = "ffi.Array[ffi.Tensor]"', "params = []")
    overlay += declared(
        "types", "zoo.Pen", 'fields.feed = { type = "ffi.Tensor", writable = true }'
    )
    files = {"__init__.py": SECTION + block("global/zoo") + block("object/zoo.Pen")}
    project = project_with(tmp_path, files, overlay)
    project.configure('[tool.stubgen.packages.zoo]\ntensors = "numpy"')
    project.succeed("update")
    project.write("user.py", FIXED)
    assert_tools_content(tmp_path, "zoo", "user.py")
    assert_pyright_agrees(tmp_path, "zoo", "user.py")
    assert_type_hints_resolve(tmp_path, "zoo")
    run_python("import sys, zoo; assert 'numpy' not in sys.modules", cwd=tmp_path)


def test_numpy_integers_and_dtypes_are_accepted_and_overrides_may_be_plain(tmp_path):
    params = ["n: int", "shape: ffi.Shape", "t: DataType", "d: Device"]
    overlay = declared(
        "types",
        "zoo.Pen",
        f'methods.fit = {{ params = {params}, returns = "int" }}',
        'fields.size = { type = "int", writable = true }',
    )
    project = generate(tmp_path, {"__init__.py": SECTION + block("object/zoo.Pen")}, overlay)
    assert "size: int = " in project.read("zoo/__init__.py")
    project.write("user.py", NUMBERS)
    assert_tools_content(tmp_path, "zoo", "user.py")
    assert_pyright_agrees(tmp_path, "zoo", "user.py")


def test_init_records_the_setting_and_keeps_it(tmp_path):
    code = "import demo, numpy; print(type(demo.echo(numpy.zeros(2))).__name__)"
    for options, kind in [
        ("", "ndarray"),
        ("--tensors ffi", "Tensor"),
        ("", "Tensor"),
        ("--tensors caller", "ndarray"),
    ]:
        command = f"init demo --lib {TESTING_LIB} --prefix testing {options}"
        assert stubgen(*command.split(), cwd=tmp_path).returncode == 0
        assert stubgen("check", cwd=tmp_path).returncode == 0
        assert run_python(code, cwd=tmp_path).stdout.strip() == kind


@pytest.mark.parametrize(
    ("value", "cause"), [('"cupy"', "'cupy' is no setting for tensors"), ("true", "not a string")]
)
def test_a_bad_setting_is_refused(tmp_path, value, cause):
    project = project_with(tmp_path, {})
    project.configure(f"[tool.stubgen.packages.zoo]\ntensors = {value}")
    refusal = project.refusal()
    assert refusal.startswith("pyproject.toml:4: ") and cause in refusal


@pytest.mark.parametrize("checker", [assert_mypy_agrees, assert_pyright_agrees])
def test_a_contract_shows_in_the_types(contracts, checker):
    root = Path(contracts.__path__[0]).parent
    (root / "use.py").write_text(textwrap.dedent("""
        from typing import Any, assert_type

        import contracts
        import numpy

        from stubgen import ffi

        Array = numpy.ndarray[Any, Any]


        def use(x: Array) -> None:
            assert_type(contracts.add(x, None, out=x), Array)
            assert_type(contracts.head(x, 2), tuple[Array, Array])
            assert_type(contracts.halves(x), tuple[Array, Array])
            assert_type(contracts.iota(2), ffi.Tensor)
            contracts.add(x, None, 1.0, x)  # wrong
            contracts.add_in_place(x, [1.0])  # wrong
        """))
    checker(root, "contracts", "use.py")


def test_bindings_for_jax_show_the_new_arrays(tmp_path):
    options = "--source", FIXTURES / "contracts.cc", "--tensors", "jax"
    assert stubgen("init", "k", *options, cwd=tmp_path).returncode == 0
    tree = ast.parse((tmp_path / "k/__init__.py").read_text())
    [method] = [node for node in ast.walk(tree) if getattr(node, "name", "") == "add_in_place"]
    assert ast.unparse(method.returns).endswith("Array")
