"""Pickles that a release wrote still load, and new ones name only public things."""

from pathlib import Path

import pytest

from tests.support import run_python

HERE = Path(__file__).parent


def run(code, *args):
    done = run_python(code, *args, cwd=HERE / "format1", env={"PYTHONPATH": HERE})
    assert done.stderr == ""


@pytest.mark.parametrize(("release", "name"), [(1, "first"), (2, "second")])
def test_what_a_release_pickled_still_loads(release, name):
    code = f"""
        import pathlib, pickle, sys
        loaded = pickle.loads(bytes.fromhex(pathlib.Path(sys.argv[1]).read_text()))
        from stored_values import described, values
        assert list(map(described, loaded)) == list(map(described, values({release})))
    """
    run(code, HERE / f"{name}_release.pickle.hex")


def test_the_private_names_of_public_functions_and_classes_still_lead_to_them():
    run("""
        import pickle
        from stubgen import ffi
        for old in '''abi:DLDevice builtin.streams:use_torch_stream engine:why_not_accelerated
                loading.libraries:load_library classes.packages:Package values.memory:AnyCell
                classes.fields:Field classes.constructors:adopt'''.split():
            module, name = old.split(":")
            assert pickle.loads(f"cstubgen.ffi.{module}\\n{name}\\n.".encode()) is getattr(ffi, name)
    """)


def test_new_pickles_name_only_public_things():
    run("""
        import io, pickle, sys
        from stored_values import caught, described, frozen, values
        from stubgen import ffi

        class Strict(pickle.Unpickler):
            def find_class(self, module, name):
                if module.startswith("stubgen"):
                    assert module.count(".") <= 2 and name in sys.modules[module].__all__, name
                return super().find_class(module, name)

        odd = [ffi.DataType.from_dlpack_data_type((2, 7, 1)), ffi.DataType("complex64")]
        for value in values(2) + odd:
            assert described(Strict(io.BytesIO(pickle.dumps(value))).load()) == described(value)
        for marker in ffi.DEFAULT, ffi.UNCHANGED:
            assert Strict(io.BytesIO(pickle.dumps(marker))).load() is marker
        for view in ffi.Map({1: 2}).items(), ffi.Map({1: 2}).values():
            assert list(Strict(io.BytesIO(pickle.dumps(view))).load()) == list(view)
        too_large = pickle.dumps(caught(frozen.add_one, 2**70))
        assert isinstance(Strict(io.BytesIO(too_large)).load(), OverflowError)
    """)
