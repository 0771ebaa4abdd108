# The text, storage and install tests on macOS and Windows. This workflow has never run: its first
# results are the first from those systems. `script/test` runs the whole suite on Linux.
name: macOS and Windows

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --editable ".[test]"
      - run: python -m pytest -m "not linux" tests/game tests/language tests/referee tests/storage tests/cli
      - name: Play a game with the system's voice and both official models
        run: voice-mia demo --out game.wav --lives 1 --seed 3
