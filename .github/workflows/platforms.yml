# The tests that .ci/platforms runs under emulation, on the real systems.
name: platforms

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install
        run: >-
          python -m pip install --editable ".[tirx]" apache-tvm-ffi==0.1.16
          hypothesis numpy pytest pytest-xdist
      - name: Let MinGW build the fixtures
        if: runner.os == 'Windows'
        run: |
          echo "STUBGEN_TEST_COMPILERS=x86_64-w64-mingw32-" >>"$GITHUB_ENV"
          for name in libstdc++-6 libgcc_s_seh-1 libwinpthread-1; do
            cp "$(dirname "$(command -v x86_64-w64-mingw32-g++)")/$name.dll" "$(dirname "$(command -v python)")"
          done
      - name: Test both engines
        run: |
          python -c 'from stubgen import ffi; assert ffi.ACCELERATED, ffi.why_not_accelerated()'
          export PYTEST_ADDOPTS="-n 2"
          for pure in 0 1; do
            STUBGEN_PURE=$pure .ci/marked "portable and not (posix or dev_extra)" python
          done
      - name: The bindings that were dumped on Linux are not stale
        run: python -m stubgen check --live
