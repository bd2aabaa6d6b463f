"""The manual is true: its examples run and its links lead somewhere."""

import re
import shutil
import sys

import pytest

from tests.support import ROOT, compile_library, run_python, succeed

README = ROOT / "README.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md"))]


def examples(page, language="python"):
    """Blocks fenced as `python` are programs; those fenced as `py` are excerpts."""
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


# The examples of the README and the page on contracts run with the tests in tests/frameworks.
RUNNABLE = [page for page in PAGES[1:] if examples(page) and page.name != "contracts.md"]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page, tmp_path):
    (tmp_path / "page.py").write_text("\n".join(examples(page)))
    succeed(sys.executable, "page.py", cwd=tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    for target, anchor in re.findall(r"\]\(([\w/.-]*)#([\w-]+)\)", page.read_text()):
        text = (page.parent / (target or page.name)).read_text().lower()
        headings = re.findall("^#+ (.*)", text, re.MULTILINE)
        assert anchor in {re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings}


def test_the_readme_lists_every_page():
    readme = README.read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def follow_the_readme(folder):
    """Build the README's C++ function, and bind it with the README's command."""
    (folder / "kernels.cc").write_text(examples(README, "cpp")[0])
    shutil.copy(compile_library(folder / "kernels.cc"), folder)
    command = re.search("`ffi-stubgen (init .*?)`", README.read_text())[1]
    succeed(sys.executable, "-m", "stubgen", *command.split(), cwd=folder)


def test_the_readme_shows_what_init_really_writes(tmp_path):
    follow_the_readme(tmp_path)
    assert examples(README, "py")[0] in (tmp_path / "kernels/__init__.py").read_text()


def test_the_first_example_needs_nothing_of_upstreams_python():
    code = """
        import runpy, sys
        runpy.run_path("examples/tensors.py")
        assert not {"tvm_ffi", "tvm_tirx"} & set(sys.modules)
        """
    assert run_python(code, cwd=ROOT).stdout.endswith("[[0. 0. 0. 0.]\n [1. 2. 3. 4.]]\n")
