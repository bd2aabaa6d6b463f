"""A project whose package upstream's tool has generated, and a maintainer has then added to."""

import json
import shutil
import sys
import textwrap

from tests.support import run_python, stubgen, succeed

MARK = "# tvm-ffi-stubgen"
PACKAGE = "python/orchard"
LIBRARY = "build/liborchard.so"

CMAKE = """\
add_library(orchard SHARED orchard.cc)
# tvm_ffi_configure_target(orchard STUB_DIR python)
tvm_ffi_configure_target(
  orchard  # (the library)
  STUB_DIR "./python" STUB_INIT ON)
"""
IN_TREE = '''
    # Trees are compared by height. é
    def is_taller(self, other: Tree) -> bool:
        """Uses a generated member."""
        return self.height > other.height
'''
BELOW_API = """

def total(trees: Sequence[Tree]) -> int:  # Sequence comes from upstream's import section
    return sum(tree.height for tree in trees) + _count([])


__all__.append("total")
"""
BELOW_ROOT = '''
_plant = plant


def plant():
    """Replaces the generated function."""
    return [_plant()]


__all__ += ["VERSION"]
VERSION = "1.0"
'''
RAW = '''\
"""Has no markers."""

import tvm_ffi  # only for the next line

tvm_ffi.init_ffi_api("orchard", __name__)
'''
LEGACY = """\
import tvm_ffi


def grow(height):
    return tvm_ffi.get_global_func("orchard.grow")(height)
"""
HAND_WRITTEN = IN_TREE + BELOW_API + BELOW_ROOT + LEGACY.removeprefix("import tvm_ffi")

# What a user can see of the package, and some of what it computes.
SURVEY = """
    import importlib, json, sys, types
    sys.path.insert(0, "python")
    names = {}
    for name in "", "._ffi_api", ".fruit", ".fruit._ffi_api", ".shed.tools", ".raw":
        module = importlib.import_module("orchard" + name)
        public = getattr(module, "__all__", None)
        if public is None:
            public = [n for n in ("Basket", "_count", "grow", "plant") if hasattr(module, n)]
        for each in public:
            value = getattr(module, each)
            names[f"{name}:{each}"] = isinstance(value, type)
            for member in ("height", "shade", "kind", "age", "size", "is_taller"):
                if isinstance(value, type) and hasattr(value, member):
                    names[f"{name}:{each}.{member}"] = False
    import orchard
    from orchard import fruit, raw
    from orchard.shed import tools
    (apple,) = orchard.plant()
    tree = orchard.Tree(5)
    tree.height += 1
    values = [
        type(apple) is fruit.Apple, isinstance(apple, orchard.Tree), apple.kind, tree.shade(),
        tree.is_taller(apple), orchard.total([tree, apple]), orchard.grow(1), orchard.LIB.grow(1),
        orchard._count([1, 2]), orchard._Graft(7).age, tools.prune(tree), raw.Basket(4).size,
        type(raw.plant()) is fruit.Apple, orchard.is_absent(None),
    ]
    print(json.dumps([names, values, "tvm_ffi" in sys.modules]))
"""
VALUES = [True, True, "cox", 12, True, 9, 2, 101, 2, 7, 5, 4, True, True]


class Orchard:
    def __init__(self, root, env=None):
        self.root, self.env = root, env

    @classmethod
    def generate(cls, root, library, env=None):
        """``env`` selects the release of upstream's package."""
        self = cls(root, env)
        self.write("CMakeLists.txt", CMAKE)
        self.write("pyproject.toml", '[project]\nname = "orchard"\nversion = "1"\n')
        self.write(LIBRARY, library.read_bytes())
        # Upstream's loader finds a library through the record of an installed distribution.
        self.write("python/orchard-1.dist-info/RECORD", f"../{LIBRARY},,\n")
        self.write("python/orchard-1.dist-info/METADATA", "Name: orchard\nVersion: 1\n")
        self.run_upstream()
        last = f"    {MARK}(end)\n"
        head, marker, tail = self.read("_ffi_api.py").partition("object/orchard.Tree\n")
        self.put("_ffi_api.py", head + marker + tail.replace(last, last + IN_TREE, 1) + BELOW_API)
        self.put("__init__.py", self.read("__init__.py") + BELOW_ROOT)
        self.put("raw.py", RAW)
        self.put("legacy.py", LEGACY)
        return self

    def copy(self, folder):
        return Orchard(shutil.copytree(self.root, folder / "project"), self.env)

    def run_upstream(self, init=True):
        options = "--init-pypkg orchard --init-lib orchard --init-prefix orchard." * init
        command = sys.executable, "-m", "tvm_ffi.stub.cli", "python", "--dlls", self.root / LIBRARY
        succeed(*command, *options.split(), cwd=self.root, env=self.env)

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def put(self, module, content):
        content = textwrap.dedent(content) if isinstance(content, str) else content
        self.write(f"{PACKAGE}/{module}", content)

    def read(self, module):
        return (self.root / PACKAGE / module).read_bytes().decode()

    def snapshot(self):
        paths = (path for path in self.root.rglob("*") if "__pycache__" not in path.parts)
        return {p.relative_to(self.root): p.is_file() and p.read_bytes() for p in paths}

    def run(self, *arguments, code=0):
        done = stubgen(*arguments, cwd=self.root)
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def migrate(self, *options, code=0):
        return self.run("migrate", PACKAGE, "--lib", LIBRARY, *options, code=code)

    def survey(self, env=None):
        return json.loads(run_python(SURVEY, cwd=self.root, env=env).stdout)

    def python(self, code):
        run_python(code, cwd=self.root, env={"PYTHONPATH": self.root / "python"})

    def listed(self, done):
        """The text of each line that the command has left for a person, with what it says."""
        found = []
        for entry in done.stderr.partition("left for you")[2].splitlines()[1:]:
            path, line, words = entry.split(":", 2)
            lines = (self.root / path).read_text().splitlines()
            found.append((lines[int(line) - 1].strip(), words.strip()))
        return found
