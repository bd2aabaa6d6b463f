"""The parts of the build that pyproject.toml cannot state."""

from setuptools import Extension, find_packages, setup

# These folders stand at the top of the checkout and install inside `stubgen`.
MAPPED = {f"stubgen.{folder}": folder for folder in ("templates", "schemas", "generated")}

packages = find_packages(include=["stubgen", "stubgen.*"])
for package, folder in MAPPED.items():
    packages += [package, *(f"{package}.{child}" for child in find_packages(folder))]

setup(
    packages=packages,
    package_dir={"stubgen": "stubgen", **MAPPED},
    package_data={"": ["py.typed", "*.pyi", "*.j2", "*.json", "*.toml", "*.h", "*.cc"]},
)
