"""Build a C function again and again at one path, as an auto-tuner does, and run each build."""

import subprocess
import tempfile
from pathlib import Path

from stubgen.loaders import SharedLibrary

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "libcandidate.so")
    for factor in (2, 3, 4):
        source = f"int scale(int x) {{ return {factor} * x; }}"
        command = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", path]
        subprocess.run(command, input=source, text=True, check=True)
        with SharedLibrary(path) as library:
            print(f"factor {factor}: scale(10) = {library.scale(10)}")
    print("still mapped:", path.name in Path("/proc/self/maps").read_text())
