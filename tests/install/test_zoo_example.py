"""examples/zoo, as it is committed and once it is built."""

import shutil
import sys

from tests.install.test_cmake import CMAKE
from tests.support import ROOT, run_python, stubgen, succeed
from tests.type_checkers import assert_mypy_agrees

EXAMPLE = ROOT / "examples" / "zoo"


def test_the_example_is_up_to_date_and_typed_before_it_is_built():
    checked = stubgen("check", cwd=EXAMPLE)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    assert_mypy_agrees(EXAMPLE, "zoo")


def test_the_example_builds_and_its_bindings_work(tmp_path):
    project = shutil.copytree(EXAMPLE, tmp_path / "zoo", ignore=shutil.ignore_patterns("build"))
    succeed(CMAKE, "-B", "build", f"-DPython_EXECUTABLE={sys.executable}", cwd=project)
    succeed(CMAKE, "--build", "build", cwd=project)
    checked = stubgen("check", "--live", cwd=project)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    assert stubgen("list", cwd=project).stdout.endswith("4 of 4 bound\n")
    code = """
        import numpy, pytest, zoo

        rex = zoo.Animal("Rex", zoo.Diet.meat, weight=30)
        assert (rex.name, rex.diet.name, rex.ration()) == ("Rex", "meat", 1.5)
        assert rex.feed(kilograms=1.5) == 31.5
        with pytest.raises(ValueError, match="Rex will not give food back"):
            rex.feed(-1)

        rations = numpy.array([1, 2, 3], dtype="float32")
        zoo.scale(rations, factor=2)
        shares = zoo.share(rations, animals=4)
        assert isinstance(shares, numpy.ndarray) and shares.tolist() == [0.5, 1, 1.5]
        """
    run_python(code, cwd=project)
