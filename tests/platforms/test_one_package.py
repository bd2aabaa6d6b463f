"""A package that was dumped on one platform, used on another."""

import json
import shutil
from pathlib import Path

import pytest

from stubgen.ffi.native.platform import DEFAULT_PLATFORM, platform_name
from tests.support import ROOT, compile_library, run_python, stubgen

pytestmark = pytest.mark.portable

HERE = Path(__file__).parent
BINDINGS = """\
# tvm-ffi-stubgen(prefix): portable
# tvm-ffi-stubgen(begin): global/portable
# tvm-ffi-stubgen(end)
# tvm-ffi-stubgen(begin): module/portable
# tvm-ffi-stubgen(end)
"""
USE = """
    import ctypes, pytest, portable
    for made in portable.sample(), portable.guarded():
        assert (made.count, made.mask, made.letter, made.wide) == (-1, 7, 97, 98)
        assert (made.ratio, made.name) == (0.5, "a name that is not short")
        made.count, made.ratio, made.mask = 40, 2.0, ctypes.c_ulong(-1).value
        assert (made.total(), made.mask, made.letter) == (42.0, ctypes.c_ulong(-1).value, 97)
        raw = portable.SampleObj.from_address(made.__chandle__())
        assert (raw.count, raw.wide, raw.ratio) == (40, 98, 2.0)
        with pytest.raises(OverflowError):
            made.count = 2 ** (8 * ctypes.sizeof(ctypes.c_long) - 1)
    assert made.last == 9 and portable.twice(4) == 8
    """


def as_on_another_platform(schema):
    """Layouts that no platform of ours has."""
    schema["libraries"]["portable"] |= {
        "platform": "other-cpu",
        "location": "../build/portable.dll",
    }
    sample = schema["types"]["portable.Sample"]
    places = {"count": (24, 2), "mask": (26, 2), "letter": (28, 1), "wide": (29, 1)}
    places |= {"ratio": (32, 8), "name": (40, 16)}
    for field in sample["fields"]:
        field["offset"], field["size"] = places[field["name"]]
        field["alignment"] = min(field["size"], 8)
    sample["size"] = 56


def project_in(folder, *changes):
    shutil.copytree(HERE / "project", folder, dirs_exist_ok=True)
    (folder / "build").mkdir()
    shutil.copy(compile_library(HERE / "portable.cc"), folder / "build")
    if changes:
        path = folder / "schemas/portable.json"
        schema = json.loads(path.read_bytes())
        for change in changes:
            change(schema)
        path.write_text(json.dumps(schema))
    (folder / "portable").mkdir()
    (folder / "portable/__init__.py").write_text(BINDINGS)
    passes("update", cwd=folder)
    return folder


def passes(*command, cwd):
    done = stubgen(*command, cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module", params=[(), (as_on_another_platform,)], ids=["linux", "other"])
def project(request, tmp_path_factory):
    return project_in(tmp_path_factory.mktemp("été"), *request.param)


@pytest.mark.processor
@pytest.mark.parametrize("pure", [0, 1])
def test_the_bindings_find_the_library_and_read_it_rightly_in_silence(project, pure):
    env = {"STUBGEN_PURE": pure, "PYTHONWARNINGS": "error::UserWarning,error::RuntimeWarning"}
    assert run_python(USE, cwd=project, env=env).stderr == ""


def test_the_live_check_passes_and_a_dump_keeps_the_layouts(project):
    schema = project / "schemas/portable.json"
    before = json.loads(schema.read_bytes())
    passes("check", "--live", cwd=project)
    passes("dump", cwd=project)
    after = json.loads(schema.read_bytes())
    assert after["types"] == before["types"]
    assert after["libraries"]["portable"]["location"] == "../build/libportable.so"
    assert after["libraries"]["portable"].get("platform") == (
        before["libraries"]["portable"].get("platform")
    )


def test_a_real_change_is_still_stale_and_its_dump_is_of_this_platform(tmp_path):
    def retyped(schema):
        (ratio,) = (f for f in schema["types"]["portable.Sample"]["fields"] if f["name"] == "ratio")
        ratio["type"] = "int"

    project = project_in(tmp_path, as_on_another_platform, retyped)
    done = run_python("import portable; print(portable.sample().ratio)", cwd=project)
    assert done.stdout == "0.5\n" and "StaleBindingsWarning" in done.stderr
    live = stubgen("check", "--live", cwd=project)
    said = live.stdout + live.stderr
    assert live.returncode == 1 and "'type' of the field ratio" in said and "offset" not in said
    passes("dump", cwd=project)
    library = json.loads((project / "schemas/portable.json").read_bytes())["libraries"]["portable"]
    assert library.get("platform", DEFAULT_PLATFORM) == platform_name()


def test_every_class_of_a_real_compiler_agrees_with_its_library():
    code = """
        import importlib, pkgutil, warnings
        warnings.simplefilter("error")
        from stubgen import ffi, generated
        checked = set()
        for info in pkgutil.walk_packages(generated.__path__, "stubgen.generated."):
            for value in vars(importlib.import_module(info.name)).values():
                if isinstance(value, type) and "_type_" in vars(value) and issubclass(value, ffi.ObjectRef):
                    checked.add(value._type_.live().key)
        assert len(checked) > 150
        """
    assert run_python(code, cwd=ROOT).stderr == ""
