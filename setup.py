"""The parts of the build that pyproject.toml cannot state."""

from glob import glob

from setuptools import Extension, find_packages, setup

# These folders stand at the top of the checkout and install inside `stubgen`.
MAPPED = {f"stubgen.{folder}": folder for folder in ("templates", "schemas", "generated")}

packages = find_packages(include=["stubgen", "stubgen.*"])
for package, folder in MAPPED.items():
    packages += [package, *(f"{package}.{child}" for child in find_packages(folder))]

# Optional: without a compiler the install goes on, and the run time uses ctypes alone.
accelerator = Extension(
    "stubgen.ffi.engine._accelerator",
    sources=sorted(glob("stubgen/ffi/engine/accelerator/*.c")),
    depends=glob("stubgen/ffi/engine/accelerator/*.h"),
    extra_compile_args=["-O2", "-flto", "-fno-plt", "-fvisibility=hidden"],
    extra_link_args=["-O2", "-flto"],
    optional=True,
)

setup(
    ext_modules=[accelerator],
    packages=packages,
    package_dir={"stubgen": "stubgen", **MAPPED},
    package_data={"": ["py.typed", "*.pyi", "*.j2", "*.json", "*.toml", "*.h", "*.cc"]},
)
