"""docs/tutorial.md in fresh environments. Its last step needs torch: see tests/frameworks."""

import sys
import zipfile

import pytest

from tests.install.tutorial import follow, read_steps
from tests.support import ROOT, succeed

LATER_PYTHONS = ("3.12", "3.13")
BUILD_WITH_312 = """\
deactivate && python3.12 -m venv ../release && . ../release/bin/activate
pip install build auditwheel patchelf abi3audit
"""
REPAIR = """\
auditwheel repair --exclude libtvm_ffi.so --wheel-dir ../wheels dist/*.whl
abi3audit --strict ../wheels/*.whl
deactivate && mkdir ../elsewhere && cd ../elsewhere
"""
CALL = """\
import cubes, numpy
from cubes._stubgen import ffi
print(cubes.cube(numpy.float32([1, 2])), ffi.ACCELERATED)
"""


def link_later_pythons(folder):
    """Links in `folder` to the later interpreters. False if one is absent."""
    folder.mkdir()
    for python in succeed(sys.executable, ROOT / ".ci/interpreters.py").stdout.splitlines():
        version = succeed(python, "-c", "import sys; print('3.%d' % sys.version_info[1])").stdout
        if version.strip() in LATER_PYTHONS:
            real = succeed(python, "-c", "import sys; print(sys.executable)").stdout.strip()
            (folder / f"python{version.strip()}").symlink_to(real)
    return len(list(folder.iterdir())) == len(LATER_PYTHONS)


def typed(commands):
    return [(line, []) for line in commands.splitlines(keepends=True)]


@pytest.mark.install
def test_the_tutorial_does_what_it_shows_up_to_the_wheel(tmp_path):
    follow(read_steps(1, 2, 3, 4), tmp_path)


@pytest.mark.install
@pytest.mark.release
def test_one_wheel_of_the_tutorial_serves_two_later_pythons(tmp_path):
    if not link_later_pythons(tmp_path / "pythons"):
        pytest.skip(f"needs Python {' and '.join(LATER_PYTHONS)}")
    steps = read_steps(1, 2, 3, 4) + typed(BUILD_WITH_312) + read_steps(5) + typed(REPAIR)
    for version in LATER_PYTHONS:
        # The empty PATH leaves no compiler within reach.
        steps += typed(f"""\
python{version} -m venv {version} && PATH= {version}/bin/pip install ../wheels/*.whl
{version}/bin/pip freeze > {version}.txt && {version}/bin/pip install numpy
""")
        steps.append((f"{version}/bin/python -c '{CALL}'\n", ["[1. 8.] True"]))
    follow(steps, tmp_path)

    [wheel] = (tmp_path / "wheels").glob("cubes-0.1.0-cp312-abi3-manylinux*.whl")
    inside = "_stubgen/LICENSE", "_stubgen/ffi/engine/_accelerator.abi3.so", "lib/libcubes.so"
    with zipfile.ZipFile(wheel) as archive:
        assert {f"cubes/{name}" for name in (*inside, "py.typed")} <= set(archive.namelist())
    installed = (tmp_path / "elsewhere/3.13.txt").read_text().splitlines()
    names = {line.split()[0].split("==")[0] for line in installed}
    assert names == {"apache-tvm-ffi", "cubes", "typing_extensions"}
