name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      PYTHONUTF8: "1" # the tests read their files as UTF-8
      OPENBLAS_NUM_THREADS: "1" # every core has a test worker already
      VECLIB_MAXIMUM_THREADS: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - run: python -m pip install --constraint constraints.txt --editable ".[dev,dask,rl,workbench]"
      - if: matrix.os == 'ubuntu-latest' && matrix.python == '3.11'
        run: ruff check . && ruff format --check . && lint-imports && mypy
      - run: python -m pytest --numprocesses auto --dist loadfile -rfEs
