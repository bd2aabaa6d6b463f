"""The steps of docs/from-upstream.md, on a package that upstream's tool has just generated."""

import re
import sys
from pathlib import Path

from tests.support import compile_library, run_python, stubgen, succeed

BODY = r"(?s)(\(begin\)[^\n]*\n).*?( *# tvm-ffi-stubgen\(end\))"
REGISTERS_OR_LOADS = r"(?m)^(@_FFI_REG_OBJ|LIB = |# tvm-ffi-stubgen\(import\): tvm_ffi\.).*\n"


def test_a_package_moves_over(tmp_path):
    library = compile_library("menagerie.cc")
    upstream = Path(sys.executable).with_name("tvm-ffi-stubgen")
    options = "--init-pypkg menagerie --init-lib menagerie --init-prefix menagerie."
    succeed(upstream, ".", "--dlls", library, *options.split(), cwd=tmp_path)

    def run(*arguments):
        done = stubgen(*arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    run("dump", "--lib", library, "-o", "schemas/menagerie.json")
    assert run("update", "menagerie", "--schemas", "schemas").stderr.count("left alone") == 2
    for path in tmp_path.glob("menagerie/*.py"):
        path.write_text(re.sub(REGISTERS_OR_LOADS, "", re.sub(BODY, r"\1\2", path.read_text())))
    run("update", "menagerie", "--schemas", "schemas")
    code = """
        import sys
        from menagerie import Level, Node
        assert (Node(3).id, Level.low.name) == (3, "low") and "tvm_ffi" not in sys.modules
    """
    run_python(code, cwd=tmp_path)
    run("init", "menagerie", "--lib", library, "--prefix", "menagerie")
    run("check")
    run_python(code, cwd=tmp_path)
