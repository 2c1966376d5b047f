name: tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-latest]
        python: ["3.11", "3.14"] # the oldest that stormgen takes, and a recent one
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}

      - uses: actions/setup-go@v6 # to build actionlint
        with:
          go-version: stable
          cache: false

      - name: Install stormgen and what its tests need
        run: |
          python -m pip install --constraint requirements.lock ".[test,lint]"
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12

      - name: Put the runner's Chrome on the PATH
        if: runner.os == 'Windows'
        run: echo 'C:\Program Files\Google\Chrome\Application' >> "$GITHUB_PATH"

      - name: Put the runner's Chrome on the PATH
        if: runner.os == 'macOS'
        run: echo '/Applications/Google Chrome.app/Contents/MacOS' >> "$GITHUB_PATH"

      - name: Lint
        if: runner.os == 'Linux' && matrix.python == '3.11'
        run: |
          ruff check .
          ruff format --check .
          mypy

      - name: Run the tests
        env:
          STORMGEN_REQUIRE_PROGRAMS: "1"
        run: python -m pytest -n auto -ra

      - name: Check the scripts, and that out/ is built to the same bytes
        if: ${{ !cancelled() }}
        run: |
          stormgen check
          mv out "$RUNNER_TEMP/out"
          stormgen build
          diff -r "$RUNNER_TEMP/out" out
