"""`runtime = "PATH"`: a package that imports its run time by a relative name."""

import pytest

from tests.codegen.helpers import SECTION, project_with
from tests.project import MARK, block
from tests.support import ROOT, run_python

ABI = SECTION + block("c/tvm_ffi_abi")
ANIMAL = SECTION + block("object/zoo.Animal")


def configured(root, files, **runtimes):
    project = project_with(root, files)
    project.write("schemas/tvm_ffi_abi.json", (ROOT / "schemas/tvm_ffi_abi.json").read_text())
    tables = (
        f'[tool.stubgen.packages."{folder.replace("__", "/")}"]\nruntime = "{runtime}"\n'
        for folder, runtime in runtimes.items()
    )
    project.configure("".join(tables))
    return project


def test_the_run_time_imports_itself(tmp_path):
    directive = f"{MARK}(import-object): ..reflection.type_of\n{MARK}(import): .base(alias = b)\n"
    files = {
        **{f"{name}/__init__.py": "" for name in ("ffi", "ffi/builtin", "loaders", "loaders/cuda")},
        "ffi/abi.py": ABI,
        "ffi/builtin/base.py": "",
        "ffi/builtin/keys.py": SECTION + block("object/ffi.StructuralKey"),
        "ffi/builtin/other.py": directive + SECTION,
        "loaders/cuda/abi.py": ABI,
        "loaders/cuda/pets.py": ANIMAL,
    }
    project = configured(tmp_path, files, zoo__ffi="zoo/ffi", zoo__loaders__cuda="zoo/ffi")
    nested = '[tool.stubgen.packages."zoo/ffi/builtin"]\nschemas = []\nruntime = "zoo/ffi/builtin/base.py"\n'
    project.write("pyproject.toml", project.read("pyproject.toml") + nested)
    project.succeed("update")
    project.succeed("check")
    assert "\nfrom . import cdecl\n" in project.read("zoo/ffi/abi.py")
    assert "\nfrom ...ffi import cdecl\n" in project.read("zoo/loaders/cuda/abi.py")
    assert "\nfrom ... import ffi\n" in project.read("zoo/loaders/cuda/pets.py")
    assert "\nfrom . import base as ffi\n" in project.read("zoo/ffi/builtin/keys.py")
    wanted = "\nfrom ..reflection import type_of\nfrom . import base as b\n"
    assert wanted in project.read("zoo/ffi/builtin/other.py")


def test_bindings_run_on_a_run_time_inside_their_package(tmp_path):
    files = {
        "_stubgen/__init__.py": "from stubgen.ffi import *\n",
        "__init__.py": SECTION,
        "pets/__init__.py": f"{MARK}(import): ffi.Object\n{ANIMAL}",
    }
    project = configured(tmp_path, files, zoo="zoo/_stubgen")
    project.succeed("update")
    assert "from stubgen" not in project.read("zoo/__init__.py") + project.read(
        "zoo/pets/__init__.py"
    )
    code = "import zoo; assert zoo.pets.ffi is zoo._stubgen and zoo.pets.Animal.__base__ is zoo.pets.Object"
    run_python(code, cwd=tmp_path)


@pytest.mark.parametrize(
    ("runtime", "cause"),
    [
        ("zoo/gone", "the run time 'gone' is no folder or Python file"),
        ("schemas/zoo.json", "the run time 'zoo.json' is no folder or Python file"),
        ("schemas", "no relative import reaches the run time 'schemas'"),
        ("zoo/a-b.py", "no relative import reaches the run time 'a-b.py'"),
    ],
)
def test_a_run_time_that_cannot_be_imported_is_refused(tmp_path, runtime, cause):
    project = configured(tmp_path, {"a.py": ANIMAL, "a-b.py": ""}, zoo=runtime)
    assert f"pyproject.toml:4: {cause}" in project.refusal()
