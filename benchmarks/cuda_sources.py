"""How much `--source` reads from flashinfer's real CUDA files, in what time and memory.

    pip download --no-deps flashinfer-python==0.7.8
    python -m benchmarks.cuda_sources flashinfer_python-0.7.8-py3-none-any.whl

Every file is a library of its own, so each is read alone. The exit status is 1 if fewer than 90% of
the exports get all their names and types, or if a change to one file has another parsed again.
"""

from __future__ import annotations

import argparse
import os
import re
import resource
import shutil
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from stubgen.readers.coverage import Entry
from stubgen.readers.cpp import cache
from stubgen.readers.cpp.description import Description
from stubgen.readers.cpp.findings import Findings, read_sources
from stubgen.schema.forms.type_text import format_type
from stubgen.schema.model import TypeRef

TARGET = 0.9
EXPORT = re.compile(r"^TVM_FFI_DLL_EXPORT_TYPED_FUNC\(\s*(\w+)", re.MULTILINE)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("wheel", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="read every Nth file")
    parser.add_argument("--toolkit", action="store_true", help="leave a CUDA toolkit in reach")
    parser.add_argument("--list", action="store_true", help="print every signature")
    text = "a folder of the wheel to search for includes, such as include"
    parser.add_argument("-I", dest="folders", action="append", default=[], help=text)
    parser.add_argument("-D", dest="defines", action="append", default=[], help="a macro")
    options = parser.parse_args()
    if not options.toolkit:
        hide_toolkit()
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(options.wheel) as wheel:
            wheel.extractall(folder, (n for n in wheel.namelist() if "flashinfer/data/" in n))
        os.environ[cache.FOLDER_VARIABLE] = os.path.join(folder, "cache")
        os.chdir(Path(folder, "flashinfer", "data"))
        try:
            return measure(options)
        finally:
            os.chdir(os.path.dirname(folder))


def hide_toolkit() -> None:
    folders = os.environ["PATH"].split(os.pathsep)
    os.environ["PATH"] = os.pathsep.join(f for f in folders if not shutil.which("nvcc", path=f))
    for name in ("CUDA_HOME", "CUDA_PATH"):
        os.environ.pop(name, None)


def measure(options: argparse.Namespace) -> int:
    names = {f: EXPORT.findall(f.read_text("utf-8")) for f in sorted(Path("csrc").glob("*.cu"))}
    files = [file for file in names if names[file]][:: options.every]

    def timed(label: str) -> Findings:
        start = time.process_time()
        found = read_sources(files, options.folders, options.defines)
        print(f"{label}: {found.parsed} files parsed, {time.process_time() - start:.1f} s of CPU")
        return found

    timed("first dump")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"peak memory: {peak >> (20 if sys.platform == 'darwin' else 10)} MiB")
    timed("nothing changed")
    with files[0].open("a") as changed:
        changed.write("// changed\n")
    parsed_again = timed("one file changed").parsed

    total, complete = sum(len(names[file]) for file in files), 0
    for file in files:
        found = read_sources([file], options.folders, options.defines)
        for entry in (Entry("export", name) for name in names[file]):
            description = found.description(entry)
            complete += is_complete(description)
            if not is_complete(description):
                print(f"LACKING {file.name} {entry}: {found.cause(entry)}")
            elif options.list:
                print(f"{file.name} {entry}{signature(description)}")
    share = complete / total
    print(f"{complete} of {total} exports ({share:.1%}) in {len(files)} files are complete")
    return 0 if share >= TARGET and parsed_again == 1 else 1


def is_complete(description: Description) -> bool:
    params = description.params
    if params is None or description.is_cut or description.returns is None:
        return False
    return all(param.name and param.type for param in params)


def signature(description: Description) -> str:
    def spelled(known: TypeRef | None) -> str:
        return format_type(known) if known else "?"

    params = (
        f"{param.name}: {param.width or spelled(param.type)}"
        + (f" = {param.default.value!r}" if param.default else "")
        for param in description.params or ()
    )
    return f"({', '.join(params)}) -> {spelled(description.returns)}"


if __name__ == "__main__":
    sys.exit(main())
