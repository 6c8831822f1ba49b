"""Serves the table in `moved.py` to Python's import system. Nothing is loaded until asked for."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, cast

from compat.moved import MOVED

MODULES_WITH_MOVED_NAMES = {old.partition(":")[0] for old in MOVED if ":" in old}


class MovedPathFinder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if new_name := current_path_of(name):
            return ModuleSpec(name, _AliasLoader(new_name))
        spec = PathFinder.find_spec(name, path) if name in MODULES_WITH_MOVED_NAMES else None
        if spec and spec.loader:
            spec.loader = cast(Loader, _ForwardingLoader(spec.loader))
        return spec


def current_path_of(module: str) -> str | None:
    """None unless the module, or a package above it, has moved."""
    if module in MOVED:
        return MOVED[module]
    package, _dot, leaf = module.rpartition(".")
    new_package = current_path_of(package) if package else None
    return f"{new_package}.{leaf}" if new_package else None


class _AliasLoader(Loader):
    """The old path gives the very same module, so its classes and its state exist only once."""

    def __init__(self, new_name: str) -> None:
        self.new_name = new_name

    def exec_module(self, placeholder: ModuleType) -> None:
        module = sys.modules[placeholder.__name__] = import_module(self.new_name)
        _forward_moved_names(module, placeholder.__name__)


class _ForwardingLoader:
    """Wraps the loader of a module that is still in its place, but has lost some names."""

    def __init__(self, loader: Loader) -> None:
        self.loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self.loader.exec_module(module)
        _forward_moved_names(module, module.__name__)


def _forward_moved_names(module: ModuleType, old_path: str) -> None:
    earlier = vars(module).get("__getattr__")  # several old paths may lead to one module

    def find(name: str) -> Any:
        if new_name := MOVED.get(f"{old_path}:{name}") or MOVED.get(f"{old_path}.{name}"):
            return resolve_name(new_name)
        if earlier:
            return earlier(name)
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

    vars(module)["__getattr__"] = find
