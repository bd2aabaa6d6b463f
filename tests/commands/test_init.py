import os
import shutil

import pytest

from tests.codegen.helpers import assert_any_module_first, assert_tools_content
from tests.support import FIXTURES, TESTING_LIB, compile_library, run_python, stubgen, succeed

DOC = 'Say """hi""" \\n {braces} {{ x }} café # tvm-ffi-stubgen(end) and end in \\"'


@pytest.fixture
def project(tmp_path):
    """A folder with a built library and no pyproject.toml."""
    root = tmp_path / "project"
    (root / "build").mkdir(parents=True)
    shutil.copy(compile_library("odd_names.cc"), root / "build")
    return root


def init(root, *arguments, package="odd", **options):
    done = stubgen(
        "init", package, "--lib", "build/libodd_names.so", *arguments, cwd=root, **options
    )
    assert done.returncode == 0, done.stderr
    return done


def snapshot(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_odd_names_docs_and_inheritance(project):
    init(project, "--prefix", "odd")
    assert_tools_content(project, "odd")
    bases = """
        from odd import Peng, a, left, right
        chain = [Peng, left.Pung, left.deep.Pang, right.Pong, left.Ping]
        assert list(Peng.__mro__[:5]) == chain and isinstance(a.B, type)
    """
    assert_any_module_first(project, "odd", bases)
    # The bindings find their library from wherever the project is moved to.
    moved = project.rename(project.with_name("moved"))
    code = """
        import ctypes, sys, warnings
        warnings.simplefilter("error")
        import odd

        names = "from__ from_ self cls int staticmethod __secret same_as_ ffi Words".split()
        words = odd.Words(**{name: number for number, name in enumerate(names)})
        assert [getattr(words, name) for name in names] == list(range(10))
        words.self = 20
        assert odd.WordsObj.from_address(words.__chandle__()).self == 20
        assert words.same_as(words.property()) and words.str() == "0"
        assert (getattr(words, "__hidden")(), odd.Words.lambda_(1)) == (6, 2)
        assert " ".join(odd.Words.str.__doc__.split()) == sys.argv[1], odd.Words.str.__doc__

        ant = odd.Ant(1, 2, 3)
        assert (ant.size, ant.size_(), ant.speak("hi"), ant.in_padding) == (1, -1, "hi", 3)
        assert (odd.AntObj.in_padding.offset, ctypes.sizeof(odd.AntObj)) == (36, 40)
        assert (odd.twice().size, odd.twice().size_) == (1, 2)
        assert "two of its fields are named size" in odd.TwiceObj.__doc__

        assert type(odd.echo(odd.a.B.C(1, 2))) is odd.a.B_.C and odd.a.B(1).x == 1
        peng = odd.echo(odd.Peng(1, 2, 3, 4, 5))
        assert isinstance(peng, odd.right.Pong) and (peng.ping, peng.peng) == (1, 5)
        results = odd.x86_64(), getattr(odd, "__private")(), odd.int(7), odd.class_.f()
        assert results == (64, 2, 7, 3) and odd.triple(2) == 6
        assert not hasattr(odd, "dotless")
    """
    run_python(code, DOC, cwd=moved)
    assert not any(
        b"project" in text for path, text in snapshot(moved).items() if path.suffix != ".so"
    )


def test_progress_reaches_its_total(project):
    assert "formatting modules (1 of 1 done)" in init(project, "--prefix", "odd.right").stdout


def test_sources_give_keywords_and_docs(project):
    init(project, "--prefix", "odd", "--source", FIXTURES / "odd_names.cc")
    code = """
        import sys, odd
        assert (odd.import_(x=1), odd.Words.lambda_(x=1)) == (1, 2)
        assert odd.Ant(1, 2, 3).speak(word="hi") == "hi"
        assert odd.echo.__doc__ == "Hands its argument back.", odd.echo.__doc__
    """
    run_python(code, cwd=project)


def test_two_packages_in_one_project(project):
    (project / "pyproject.toml").write_text("# Mine.\n[tool.black]\nline-length = 60\n")
    init(project, package="src/whole")
    init(project, "--prefix", "odd.left.", package="src/part")
    assert (project / "pyproject.toml").read_text().startswith("# Mine.\n[tool.black]\n")
    assert sorted(os.listdir(project / "schemas")) == ["part.json", "whole.json"]
    assert stubgen("check", cwd=project / "build").returncode == 0
    code = """
        import sys, part, whole
        assert not any(name.startswith("whole.") for name in sys.modules)
        assert whole.dotless() == 4 and whole.Dotless(1).x == 1
        pung = part.Pung(1, 2, 3, 4)  # Pong, between it and Ping, is outside the prefix
        assert pung.pong == 2 and part.deep.Pang.__bases__ == (part.Ping,)
        assert type(whole.odd.echo(pung)) is whole.odd.left.Pung
    """
    run_python(code, cwd=project / "src")


def test_it_runs_again_after_the_library_has_grown(project):
    succeed("git", "init", cwd=project)
    (project / ".gitignore").write_text("odd/\n")  # as for bindings that a build makes
    init(project, "--prefix", "odd")
    before = snapshot(project)
    assert "files changed: 0" in init(project).stdout
    assert snapshot(project) == before

    mine = "\n\ndef fresh() -> int:\n    return _fresh() + 10  # mine\n"
    with open(project / "odd/right.py", "a") as file:
        file.write(mine)
    done = init(project, env={"ODD_GROWN": 1})
    assert "moved odd/right.py to odd/right/__init__.py" in done.stdout
    assert not (project / "odd/right.py").exists()
    assert mine in (project / "odd/right/__init__.py").read_text()
    assert stubgen("check", cwd=project).returncode == 0
    code = "import odd; assert (odd.right.fresh(), odd.right.more.later()) == (15, 6)"
    run_python(code, cwd=project, env={"ODD_GROWN": 1})


def test_it_adds_to_files_that_a_user_wrote(project):
    (project / "odd").mkdir()
    written = {
        "__init__.py": '#!/bin/false\r\n"""Mine."""\r\nimport os\r\n\r\ndef class_(): return os',
        "right.py": "# -*- coding: latin-1 -*-\nNAME = 'é'\n",
        "a.py": "from . import class_\n",
    }
    for name, text in written.items():
        (project / "odd" / name).write_bytes(text.encode("latin-1"))
    done = init(project, "--prefix", "odd")
    assert "odd/a/__init__.py:1: a.py has moved here" in done.stderr
    (project / "odd/a/__init__.py").write_text(
        (project / "odd/a/__init__.py").read_text().replace(". import class_", ".. import class_")
    )
    text = (project / "odd/__init__.py").read_bytes().decode()
    assert text.startswith('#!/bin/false\r\n"""Mine."""\r\nimport os\r\n')
    assert text.count("\n") == text.count("\r\n")
    code = """
        import os, odd
        assert odd.class__.f() == 3 and odd.class_() is os
        assert odd.right.NAME == "é" and odd.right.Pong(1, 2).pong == 2 and odd.a.B(1).x == 1
    """
    run_python(code, cwd=project)


def test_a_skipped_file_is_left_alone(project):
    (project / "odd").mkdir()
    (project / "odd/right.py").write_text("# tvm-ffi-stubgen(skip-file)\n")
    init(project, "--prefix", "odd")
    assert (project / "odd/right.py").read_text() == "# tvm-ffi-stubgen(skip-file)\n"
    assert "not bound" in stubgen("list", "odd.right.Pong", cwd=project).stdout


@pytest.mark.parametrize(
    ("files", "arguments", "expected"),
    [
        ({}, ["my-package"], "cannot import a package named 'my-package'"),
        ({"bound": ""}, ["bound"], "not a folder"),
        ({"bound.py": "x = 1"}, ["bound"], "bound.py:1: the new package would hide this module"),
        ({}, ["bound", "--prefix", "testin"], "did you mean 'testing'"),
        ({}, ["bound", "--prefix", "testing.TestIntPair"], "namespace; use --prefix testing\n"),
        ({}, ["bound", "--prefix", "testing.add_one"], "namespace; use --prefix testing\n"),
        ({"schemas/bound.json": "[1]"}, ["bound"], "`init` would overwrite it"),
        ({"bound/testing.py": "def ("}, ["bound"], "bound/testing.py:1: cannot add blocks"),
        ({"bound/testing.py": "class TestIntPair: ..."}, ["bound"], "defines TestIntPair, as line"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, files, arguments, expected):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    before = snapshot(tmp_path)
    done = stubgen("init", *arguments, "--lib", TESTING_LIB, cwd=tmp_path)
    assert done.returncode == 2 and expected in done.stderr, done.stderr
    assert snapshot(tmp_path) == before


def test_a_prefix_that_comes_too_late_gets_a_notice(project):
    command = "init", "zoo", "--lib", compile_library("plugin.c", "-DNAME=zoo.run")
    runs = [stubgen(*command, *more, cwd=project) for more in [[]] + [["--prefix=zoo"]] * 2]
    assert [done.returncode for done in runs] == [0, 0, 0]
    assert ["the prefix has changed" in done.stderr for done in runs] == [False, True, False]


@pytest.mark.parametrize("deleted", ["modules", "folder"])
def test_the_advice_on_a_missing_prefix_can_be_followed_with_a_bundle(project, deleted):
    command = "init", "zoo", "--bundle", "--lib", compile_library("plugin.c", "-DNAME=zoo.run")
    first = stubgen(*command, cwd=project)
    assert "zoo.run is bound as zoo.zoo.run" in first.stderr and "--prefix zoo" in first.stderr
    for module in (project / "zoo").glob("*.py"):
        module.unlink()
    if deleted == "folder":
        shutil.rmtree(project / "zoo")
    second = stubgen(*command, "--prefix=zoo", cwd=project)
    assert (second.returncode, second.stderr) == (0, "")
    run_python("from zoo import run", cwd=project)
