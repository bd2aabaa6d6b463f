import pytest

from tests.migrate.orchard import Orchard
from tests.support import compile_library


@pytest.fixture(scope="session")
def generated(tmp_path_factory):
    """The project as upstream's tool and its maintainer left it. Do not change it."""
    return Orchard.generate(tmp_path_factory.mktemp("orchard"), compile_library("orchard.cc"))


@pytest.fixture
def orchard(generated, tmp_path):
    return generated.copy(tmp_path)
