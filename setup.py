"""The build steps that pyproject.toml cannot state: compiling the codecs, if there is a compiler."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup


def codecs() -> list[Extension]:
    """Every plain module that has a ``.pxd`` beside it."""
    if os.environ.get("OLDBYTES_NO_COMPILE"):
        return []
    sources = [path.with_suffix(".py") for path in sorted(Path("src").rglob("*.pxd"))]
    wanted = [Extension(".".join(path.with_suffix("").parts[1:]), [path.as_posix()]) for path in sources]
    extensions: list[Extension] = cythonize(wanted, build_dir="build", language_level=3, quiet=True)
    for extension in extensions:
        extension.optional = True  # cythonize() drops this, so it is set afterwards.
    return extensions


setup(ext_modules=codecs())
