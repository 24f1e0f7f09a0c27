"""Makes a side import its own code, and finds out where it has not."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Sequence

# Where projects keep their packages, below their top.
LAYOUTS = ("src", "", "lib", "python")
DEEPEST_PACKAGE = 4


class WrongCopy(Exception):
    """The side would be measured with code that is not its own."""


def is_within(path: str, directory: str) -> bool:
    return path.startswith(os.path.join(directory, ""))


def is_package(directory: str) -> bool:
    return os.path.isfile(os.path.join(directory, "__init__.py"))


def is_installed(path: str) -> bool:
    return "/site-packages/" in path or "/dist-packages/" in path


def entries(directory: str) -> list[str]:
    try:
        return sorted(os.listdir(directory))
    except OSError:
        return []


def roots_of(top: str) -> list[str]:
    """What a build made comes before its sources."""
    built = ["build/" + name for name in entries(top + "/build")
             if name.partition(".")[0] == "lib"]
    roots = [os.path.normpath(os.path.join(top, name)) for name in built + list(LAYOUTS)]
    return [root for root in roots if os.path.isdir(root) and (root == top or not is_package(root))]


def packages_below(directory: str, depth: int) -> dict[str, str]:
    found: dict[str, str] = {}
    for name in entries(directory) if depth else []:
        path = os.path.join(directory, name)
        if is_package(path):
            found[name] = path
        elif not name.startswith(".") and not is_installed(path + "/"):
            found = {**packages_below(path, depth - 1), **found}
    return found


class TidyLoader(SourceFileLoader):
    """Keeps a module's bytecode in the run's scratch directory, where Python can (from 3.8)."""
    place = ""

    def get_code(self, fullname: str) -> Any:
        if not hasattr(sys, "pycache_prefix"):
            return super().get_code(fullname)
        usual = sys.pycache_prefix, sys.dont_write_bytecode
        sys.pycache_prefix, sys.dont_write_bytecode = self.place, False
        try:
            return super().get_code(fullname)
        finally:
            sys.pycache_prefix, sys.dont_write_bytecode = usual


class Importer:
    def __init__(self, path: str, project: str, place: str) -> None:
        TidyLoader.place = os.path.join(place, "bytecode")
        self.path = os.path.dirname(path) if path.endswith("/__init__.py") else path
        self.project = project and os.path.realpath(project)
        # The benchmarks' module is named from the outermost package that holds it.
        self.outermost = self.path
        while is_package(os.path.dirname(self.outermost)) and self.outermost.count("/") > 1:
            self.outermost = os.path.dirname(self.outermost)
        home = os.path.dirname(self.outermost)
        self.top = os.getcwd() if project else home
        asked = [entry for entry in sys.path[1:] if project and is_within(entry, self.top)
                 and not is_installed(entry + "/")]
        self.roots = list(dict.fromkeys(asked + roots_of(self.top) + [home]))
        if os.path.isdir(self.path) and not is_package(self.path):
            self.roots.append(self.path)
        sys.path[:1] = self.roots
        sys.meta_path.insert(0, self)
        # Bytecode may go into abba's copy, but never into the user's tree.
        if not project:
            sys.dont_write_bytecode = True
            os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
        # A Python that a benchmark starts must find the same code.
        inherited = [os.path.abspath(entry)
                     for entry in os.environ.get("PYTHONPATH", "").split(":") if entry]
        os.environ["PYTHONPATH"] = ":".join(self.roots + inherited)

    def find_spec(self, name: str, path: Sequence[str] | None,
                  target: Any = None) -> ModuleSpec | None:
        """Comes before the finder of an editable installation, which ignores sys.path."""
        if name in sys.builtin_module_names:
            return None
        own = self.roots if path is None else [one for one in path if is_within(one, self.top)]
        spec = PathFinder.find_spec(name, own)
        if spec and not self.project and isinstance(spec.loader, SourceFileLoader):
            spec.loader = TidyLoader(name, spec.loader.path)
        return spec if spec and spec.has_location else None

    def check(self) -> list[str]:
        """Raises WrongCopy where that is certain, and otherwise gives any doubts."""
        if not self.project:
            return []
        own = {os.path.splitext(name)[0] for root in self.roots + roots_of(self.project)
               for name in entries(root) if name.endswith(".py") or is_package(f"{root}/{name}")}
        deeper, doubts = packages_below(self.top, DEEPEST_PACKAGE), []
        python = os.path.realpath(os.path.dirname(os.__file__))
        for name, module in list(sys.modules.items()):
            path = getattr(module, "__dict__", {}).get("__file__")
            if not isinstance(path, str) or not os.path.isabs(path):
                continue
            path = os.path.realpath(path)
            if is_within(path, self.top) or is_within(path, os.path.dirname(__file__)) or (
                    is_within(path, python) and not is_installed(path)):
                continue
            cure = "`build = pip install --no-deps --target build/lib .` in abba.conf gives it one"
            if name.partition(".")[0] in own or (
                    is_within(path, self.project) and not is_installed(path)):
                raise WrongCopy(f"{name} came from {path}, not from the side's own copy; {cure}")
            if name in deeper:
                doubts.append(f"{name} came from {path}, though the side has its own in "
                              f"{os.path.relpath(deeper[name], self.top)}; {cure}")
        return doubts

    def versions(self) -> dict[str, str]:
        """Of the installed packages that have been imported."""
        found = {}
        for name, module in sorted(sys.modules.items()):
            facts = getattr(module, "__dict__", {})
            if name.isidentifier() and not name.startswith("_") and isinstance(
                    facts.get("__version__"), str) and is_installed(facts.get("__file__") or ""):
                found["package-" + name.lower()] = str(facts["__version__"])
        return found
