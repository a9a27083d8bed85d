# Builds the sdist, then every wheel from it, and runs the smoke test on each. It publishes nothing.
# Which wheels are built is in pyproject.toml, under [tool.cibuildwheel].
name: wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  sdist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install build
      - run: python -m build --sdist
      # For the platforms and Pythons that get no compiled wheel.
      - run: python -m build --wheel
        env:
          OLDBYTES_NO_COMPILE: "1"
      - run: pip install dist/*.whl && python tests/install/smoke.py --not-compiled
      - uses: actions/upload-artifact@v4
        with:
          name: sdist
          path: dist/

  wheels:
    needs: sdist
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, macos-15-intel, ubuntu-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: sdist
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install "cibuildwheel>=3"
      # The sdist holds the studio's page, so this needs no Node.
      - run: python -m cibuildwheel --output-dir wheels oldbytes-*.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: wheels/*.whl
