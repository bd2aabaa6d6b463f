# Sourced by .ci/run and .ci/release: gives ./dev a new environment, on the oldest supported Python.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Python compiles the modules that are used, once; pip would compile them all.
unset PYTHONDONTWRITEBYTECODE
export PIP_COMPILE=0
step() { printf '\n== %s (at %s s)\n' "$*" "$SECONDS"; }

oldest=$(python3 .ci/interpreters.py | sed -n 1p)
step "Install, on $("$oldest" --version)"
.ci/debian libsqlite3-dev zlib1g-dev
export STUBGEN_VENV=$scratch/venv
PYTHON=$oldest ./dev python -c 'from stubgen import ffi; assert ffi.ACCELERATED, "no accelerator"'
