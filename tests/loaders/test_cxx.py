"""C++ libraries that know nothing of TVM FFI, built with the compiler's default flags."""

import shutil

import pytest

from tests.loaders.probes import scenario
from tests.support import succeed

STRINGS = """
#include <string>
extern "C" int length() { std::string a = "abc"; return (a + "d" + a).size(); }
"""
VERSIONED = """
#include <string>
inline int& number() { static int value = %d; return value; }
extern "C" int version() { return std::stoi(std::to_string(number())); }
"""


def build(output, source, *flags):
    output.with_suffix(".cc").write_text(source)
    succeed("g++", "-shared", "-fPIC", output.with_suffix(".cc"), "-o", output, *flags)
    return output


@pytest.mark.unsanitized
def test_the_first_library_to_need_the_standard_library_unloads(tmp_path):
    code = """
        assert "libstdc++" not in open("/proc/self/maps").read()
        assert SharedLibrary(path).length() == 7
        assert not mapped(path)
    """
    scenario(code, build(tmp_path / "strings.so", STRINGS))


@pytest.mark.unsanitized
def test_a_bundled_standard_library_is_the_one_that_loads(tmp_path):
    found = succeed("g++", "-print-file-name=libstdc++.so.6").stdout.strip()
    bundled = shutil.copy(found, tmp_path)
    code = """
        assert SharedLibrary(path).length() == 7
        assert mapped(paths[1]) and not mapped(path)
    """
    scenario(code, build(tmp_path / "strings.so", STRINGS, "-Wl,-rpath,$ORIGIN"), bundled)


def test_a_rebuild_that_gets_the_earlier_variables_warns(tmp_path):
    unique = [build(tmp_path / f"unique{n}.so", VERSIONED % n) for n in (1, 2)]
    private = build(tmp_path / "private.so", VERSIONED % 3, "-fno-gnu-unique")
    # Only the standard library's own tables are unique in this one.
    plain = build(tmp_path / "plain.so", VERSIONED.replace("inline", "static") % 4)
    code = """
        import warnings
        assert SharedLibrary(path).version() == 1
        os.replace(paths[1], path)
        with warnings.catch_warnings(record=True) as caught:
            assert SharedLibrary(path).version() == 1
        (warning,) = caught
        assert "number" in str(warning.message) and "-fno-gnu-unique" in str(warning.message)
        warnings.simplefilter("error")
        for rebuilt, version in zip(paths[2:], (3, 4)):
            os.replace(rebuilt, path)
            assert SharedLibrary(path).version() == version
    """
    scenario(code, *unique, private, plain)
