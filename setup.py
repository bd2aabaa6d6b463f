"""The parts of the build that pyproject.toml cannot state."""

import sys
import sysconfig
from glob import glob

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

# These folders stand at the top of the checkout and install inside `stubgen`.
MAPPED = {f"stubgen.{folder}": folder for folder in ("templates", "schemas", "generated")}

# One abi3 build serves 3.12 and later. The limited API of 3.11 has no vectorcall, and
# free-threaded Python has no limited API.
FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
LIMITED_API = sys.version_info >= (3, 12) and not FREE_THREADED

packages = find_packages(include=["stubgen", "stubgen.*"])
for package, folder in MAPPED.items():
    packages += [package, *(f"{package}.{child}" for child in find_packages(folder))]


class BuildWithFlags(build_ext):
    """Which compiler it is, is known only now."""

    def build_extension(self, extension):
        if self.compiler.compiler_type == "msvc":
            extension.extra_compile_args = ["/std:c11", "/experimental:c11atomics"]
        else:
            extension.extra_compile_args = [
                "-O2",
                "-flto",
                *["-fno-plt"] * (sys.platform == "linux"),
            ]
            extension.extra_link_args = ["-O2", "-flto"]
        super().build_extension(extension)


# Optional: without a compiler the install goes on, and the run time uses ctypes alone.
accelerator = Extension(
    "stubgen.ffi.engine._accelerator",
    sources=sorted(glob("stubgen/ffi/engine/accelerator/*.c")),
    depends=glob("stubgen/ffi/engine/accelerator/*.h"),
    define_macros=[("Py_LIMITED_API", "0x030C0000")] * LIMITED_API
    + [("Py_GIL_DISABLED", "1")] * FREE_THREADED,  # which the headers lack on Windows
    py_limited_api=LIMITED_API,
    optional=True,
)

setup(
    ext_modules=[accelerator],
    cmdclass={"build_ext": BuildWithFlags},
    options={"bdist_wheel": {"py_limited_api": "cp312"}} if LIMITED_API else {},
    packages=packages,
    package_dir={"stubgen": "stubgen", **MAPPED},
    package_data={
        "": ["py.typed", "*.pyi", "*.j2", "*.json", "*.toml", "*.h", "*.cc", "*.cmake"],
        "stubgen.ffi.engine": ["accelerator/*.c", "accelerator/*.h"],
    },
)
