import shutil

import pytest

from tests.loaders.cuda.double import KERNELS, Double
from tests.support import succeed


@pytest.fixture(scope="session")
def built_double(tmp_path_factory):
    return Double.build(tmp_path_factory.mktemp("double"))


@pytest.fixture
def double(built_double, monkeypatch):
    """Child processes find the double as their driver."""
    monkeypatch.setenv("STUBGEN_LIBRARY_PATH", str(built_double.path.parent))
    return built_double


@pytest.fixture(scope="session")
def assemble(tmp_path_factory):
    if not shutil.which("ptxas"):
        pytest.skip("needs ptxas")

    def cubin_of(ptx, architecture="sm_80"):
        cubin = tmp_path_factory.mktemp("cubin") / "kernels.cubin"
        succeed("ptxas", f"-arch={architecture}", ptx, "-o", cubin)
        return cubin

    return cubin_of


@pytest.fixture(scope="session")
def cubin(assemble):
    return assemble(KERNELS)
