"""The last steps of docs/tutorial.md: its wheel trains under torch.compile, with no stubgen."""

import sysconfig
from pathlib import Path

import pytest
import torch

from tests.install.tutorial import follow, read_steps

# The tools and torch of this environment stand in for installing them again, which takes minutes.
USE_OUR_TOOLS = f"""\
PATH={sysconfig.get_path("scripts")}:$PATH && mkdir ../cubes && cd ../cubes
"""
LEND_TORCH = f"""\
test -z "$(pip freeze | grep -i stubgen)" &&
echo {Path(torch.__file__).parent.parent} > "$(echo env/lib/*/site-packages)/torch.pth"
"""


@pytest.mark.install
def test_the_wheel_of_the_tutorial_trains_under_torch_compile(tmp_path):
    steps = [(USE_OUR_TOOLS, []), *read_steps(2, 3, 5, 6)]
    steps[steps.index(("pip install torch numpy\n", []))] = LEND_TORCH, []
    follow(steps, tmp_path)
