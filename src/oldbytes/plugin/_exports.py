"""Public names that a game's package loads only when they are used."""

from collections.abc import Callable
from importlib import import_module


def lazy_exports(package: str, *modules: str) -> Callable[[str], object]:
    """A ``__getattr__`` for ``package`` that looks for the names of its ``__all__`` in ``modules``, in turn.

    Every command imports a game's package for its manifest, so the package itself must import little.
    """

    def find(name: str) -> object:
        home = import_module(package)
        for module in modules if name in home.__all__ else ():
            names = vars(import_module(f"{package}.{module}"))
            if name in names:
                setattr(home, name, names[name])
                return names[name]
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find
