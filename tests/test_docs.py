"""The manual is true: its examples run and its links lead somewhere."""

import re
import sys

import pytest

from tests.support import ROOT, run_python, stubgen, succeed

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page, language="python"):
    """Blocks fenced as `python` are programs; those fenced as `py` are excerpts."""
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


# The examples of the PyTorch page run with the tests in tests/frameworks.
RUNNABLE = [page for page in PAGES if examples(page) and page.name != "pytorch.md"]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page, tmp_path):
    (tmp_path / "page.py").write_text("\n".join(examples(page)))
    succeed(sys.executable, "page.py", cwd=tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_readme_shows_what_update_really_writes(tmp_path):
    before, after = re.findall(r"^```py\n(.*?)^```", PAGES[0].read_text(), re.DOTALL | re.MULTILINE)
    section = "# tvm-ffi-stubgen(begin): import-section\n# tvm-ffi-stubgen(end)\n\n\n"
    (tmp_path / "demo.py").write_text(section + before)
    assert stubgen("update", "demo.py", "--schemas", ROOT / "schemas", cwd=tmp_path).returncode == 0
    assert (tmp_path / "demo.py").read_text().endswith(after)


def test_the_first_example_needs_nothing_of_upstreams_python():
    code = """
        import runpy, sys
        runpy.run_path("examples/tensors.py")
        assert not {"tvm_ffi", "tvm_tirx"} & set(sys.modules)
        """
    assert run_python(code, cwd=ROOT).stdout.endswith("[[0. 0. 0. 0.]\n [1. 2. 3. 4.]]\n")
