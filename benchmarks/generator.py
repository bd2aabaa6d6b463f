"""Times the generator as whole processes: python benchmarks/generator.py

Needs the `tirx` and `tvm` extras. The sides of each ratio take turns, and all run from cached
bytecode. Memory is the peak resident size of the largest process in a run.
"""

import argparse
import importlib.util
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from processes import cache_bytecode_in, measure, take_turns

TIRX = ("tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler")
TVM = ("tvm:tvm_runtime", "tvm:tvm_runtime_extra", "tvm:tvm_compiler")
STUBGEN = ("-m", "stubgen")
UPSTREAM = ("-m", "tvm_ffi.stub.cli")
# Upstream imports these two when they are installed, which is much of its start-up time.
LEAN_UPSTREAM = """
import sys
sys.modules["numpy"] = sys.modules["ml_dtypes"] = None
from tvm_ffi.stub.cli import __main__
sys.exit(__main__())
"""
COPIES = 10


def report(work, ours, other, unit="s"):
    if unit == "s":
        ratio = ours.seconds / other.seconds
        shown = [f"{cost.seconds:.3f} s ±{cost.spread:.0%}" for cost in (ours, other)]
    else:
        ratio = ours.megabytes / other.megabytes
        shown = [f"{cost.megabytes:.0f} MB" for cost in (ours, other)]
    print(f"| {work} | {shown[0]} | {shown[1]} | {ratio:.2f} |", flush=True)


def init(folder, libraries):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return measure(folder, *STUBGEN, "init", "bound", "--lib", *libraries)


def library_path(library):
    package, name = library.split(":")
    (root,) = importlib.util.find_spec(package).submodule_search_locations
    return str(Path(root, "lib", f"lib{name}.so"))


def check_and_update(scratch, rounds):
    ours = scratch / "tirx"
    init(ours, TIRX)
    theirs = ("stubs", "--dlls", ";".join(map(library_path, TIRX)))
    naming = ("--init-pypkg", "stubs", "--init-lib", "tirx", "--init-prefix", " ")  # blank is all
    # It fails on some of libtvm_ffi's own types, which our package does not bind either.
    command = [sys.executable, *UPSTREAM, *theirs, *naming]
    subprocess.run(command, cwd=scratch, capture_output=True, check=False)
    shutil.rmtree(scratch / "stubs/ffi")
    measure(scratch, *UPSTREAM, *theirs)

    def update():
        path = ours / "schemas/bound.json"
        schema = json.loads(path.read_text())
        field = schema["types"]["ir.IntImm"]["fields"][0]
        field["writable"] = not field.get("writable")
        path.write_text(json.dumps(schema, indent=1))
        before = [file.read_bytes() for file in sorted(ours.rglob("*.py"))]
        cost = measure(ours, *STUBGEN, "update")
        assert before != [file.read_bytes() for file in sorted(ours.rglob("*.py"))]
        return cost

    sides = (
        lambda: measure(ours, *STUBGEN, "check"),
        update,
        lambda: measure(scratch, *UPSTREAM, *theirs, "--check"),
        lambda: measure(scratch, "-c", LEAN_UPSTREAM, *theirs, "--check"),
    )
    take_turns(1, *sides)
    check, updating, upstream, lean = take_turns(5 * rounds, *sides)
    report("`check` on TIRx / upstream's `--check`", check, upstream)
    report("the same, upstream without NumPy and ml_dtypes", check, lean)
    report("`update` after one type changed / that `check`", updating, check)


def init_against_black(scratch, rounds):
    folder = scratch / "tvm"
    sides = (
        lambda: init(folder, TVM),
        lambda: measure(folder, "-m", "black", "--check", "--no-cache", "--workers=1", "bound"),
    )
    take_turns(1, *sides)
    ours, black = take_turns(rounds, *sides)
    report("`init` on apache-tvm / black on its output, one core each", ours, black)
    report("their memory", ours, black, "MB")


def write_copies(folder, schema, copies):
    """A project with empty blocks for so many copies of a schema, each in its own namespace."""
    shutil.rmtree(folder, ignore_errors=True)
    whole = {**schema, "types": {}, "functions": {}}
    text = json.dumps({group: schema[group] for group in ("types", "functions")})
    for copy in range(copies):

        def renamed(found, prefix=f"copy{copy}."):
            return prefix + found[0] if found[0] in schema["types"] else found[0]

        groups = json.loads(re.sub(r"\w+(\.\w+)+", renamed, text))
        for group, entries in groups.items():
            for key, entry in entries.items():
                whole[group][f"copy{copy}.{key.removeprefix(f'copy{copy}.')}"] = entry
    (folder / "schemas").mkdir(parents=True)
    (folder / "schemas/all.json").write_text(json.dumps(whole, indent=1))
    (folder / "pyproject.toml").write_text("[tool.stubgen]\n")

    begin, end = "# tvm-ffi-stubgen(begin): ", "\n# tvm-ffi-stubgen(end)\n"
    namespaces = {g: {key.rpartition(".")[0] for key in whole[g]} for g in ("types", "functions")}
    (folder / "bound").mkdir()
    (folder / "bound/__init__.py").write_text(f"{begin}import-section{end}")
    for number, namespace in enumerate(sorted(set().union(*namespaces.values()))):
        text = f"{begin}import-section{end}"
        if namespace in namespaces["types"]:
            text += f"# tvm-ffi-stubgen(prefix): {namespace}\n"
        if namespace in namespaces["functions"]:
            text += f"\n\n{begin}global/{namespace}{end}"
        (folder / f"bound/module{number}.py").write_text(text)


def scaling(scratch, rounds):
    measure(scratch, *STUBGEN, "dump", "--lib", *TVM, "-o", "tvm.json")
    schema = json.loads((scratch / "tvm.json").read_text())
    small, large = scratch / "small", scratch / "large"

    def generate(folder, copies):
        write_copies(folder, schema, copies)
        return measure(folder, *STUBGEN, "update")

    generate(small, 1)
    costs = take_turns(
        rounds,
        lambda: generate(large, COPIES),
        lambda: generate(small, 1),
        lambda: measure(large, *STUBGEN, "check"),
        lambda: measure(small, *STUBGEN, "check"),
    )
    for command, pair in (("a first `update`", costs[:2]), ("`check`", costs[2:])):
        report(f"{command}, {COPIES} times apache-tvm / once", *pair)
        report("its memory", *pair, "MB")


def main():
    parts = {"check": check_and_update, "init": init_against_black, "scaling": scaling}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, help="run one part")
    parser.add_argument("--rounds", type=int, default=3, help="five times as many for `check`")
    options = parser.parse_args()
    print("| Work | Ours | Against | Ratio |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        cache_bytecode_in(scratch)
        for name, part in parts.items():
            if options.only in (None, name):
                part(Path(scratch), options.rounds)


if __name__ == "__main__":
    main()
