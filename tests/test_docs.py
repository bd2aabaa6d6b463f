"""The manual is true: its examples run and its links lead somewhere."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.install.tutorial import read_steps
from tests.support import ROOT, compile_library, run_python, succeed

README = ROOT / "README.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md"))]


def examples(page, language="python"):
    """Blocks fenced as `python` are programs; those fenced as `py` are excerpts."""
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


# The README's example runs with the tests in tests/frameworks.
RUNNABLE = [page for page in PAGES[1:] if examples(page)]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page, tmp_path):
    (tmp_path / "page.py").write_text("\n".join(examples(page)))
    succeed(sys.executable, "page.py", cwd=tmp_path)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    for target, anchor in re.findall(r"\]\(([\w/.-]*)#([\w-]+)\)", page.read_text()):
        text = (page.parent / (target or page.name)).read_text().lower()
        headings = re.findall("^#+ (.*)", text, re.MULTILINE)
        assert anchor in {re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings}


def test_the_readme_lists_every_page():
    readme = README.read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def type_commands(commands, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return succeed("sh", "-ec", commands, cwd=folder, env={"PATH": path})


def follow_the_readme(folder):
    """Save the tutorial's C++ file, and build and bind it with the README's commands."""
    (save_the_source, _), *_ = read_steps(2)
    assert examples(README, "cpp")[0] in save_the_source
    type_commands(save_the_source + examples(README, "sh")[0], folder)


def test_the_readmes_import_of_the_shipped_bindings_runs():
    [command] = re.findall(r"^\./dev (python -c .*)", README.read_text(), re.MULTILINE)
    assert "2, 3" in type_commands(command, ROOT).stdout


def test_the_page_on_contracts_shows_a_real_signature_and_error(tmp_path):
    page = ROOT / "docs/contracts.md"
    # The description asks for CUDA, and the test has only the CPU.
    declaration = examples(page, "cpp")[0].replace(" cuda", "").replace(");", ") {}")
    (tmp_path / "norm.cc").write_text(f"""\
#include <tvm/ffi/container/tensor.h>
#include <tvm/ffi/function.h>
using tvm::ffi::TensorView;
{declaration}
TVM_FFI_DLL_EXPORT_TYPED_FUNC(rmsnorm, RmsNorm);
""")
    shutil.copy(compile_library(tmp_path / "norm.cc"), tmp_path)
    type_commands("ffi-stubgen init norm --lib libnorm.so --source norm.cc", tmp_path)
    code = """
        import inspect, norm, numpy
        signature = inspect.signature(norm.rmsnorm)
        bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
        print(f"rmsnorm{inspect.Signature(bare)}")
        try:
            norm.rmsnorm(numpy.ones(4096, "float32"), numpy.ones(2048, "float32"))
        except ValueError as error:
            print(error)
        """
    signature, error = run_python(code, cwd=tmp_path).stdout.splitlines(keepends=True)
    assert f"`{signature.strip()}`" in page.read_text()
    assert [error] == examples(page, "text")


def test_the_first_example_needs_nothing_of_upstreams_python():
    code = """
        import runpy, sys
        runpy.run_path("examples/tensors.py")
        assert not {"tvm_ffi", "tvm_tirx"} & set(sys.modules)
        """
    assert run_python(code, cwd=ROOT).stdout.endswith("[[0. 0. 0. 0.]\n [1. 2. 3. 4.]]\n")
