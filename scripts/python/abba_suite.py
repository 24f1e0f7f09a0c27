"""Finds benchmarks by the rules of airspeed velocity (asv)."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from itertools import product
from types import FunctionType, MethodType, ModuleType

from abba_imports import Importer, entries, is_package

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator

# A benchmark of a kind is named time_x or TimeX.
KINDS = ("Time", "Timeraw", "Mem", "PeakMem", "Track")
LONGEST_LABEL = 60


def kind_of(name: str) -> str | None:
    for kind in KINDS:
        rest = name[len(kind):]
        if (name.startswith(kind.lower() + "_") or name.startswith(kind)) and len(rest) > 1 and (
                rest[0] == "_" or rest[0].isupper()):
            return kind
    return None


def labels(values: list[Any]) -> list[str]:
    """Distinct, and the same in every process: so without an address or a module's name."""
    found: list[str] = []
    for value in values:
        name = getattr(value, "__name__", None)
        text = " ".join((name if isinstance(name, str) else str(value)).split())
        text = type(value).__name__ if " at 0x" in text else text[:LONGEST_LABEL].rstrip()
        found.append(text if text not in found else f"{text}#{len(found) + 1}")
    return found


class Benchmark:
    """One function or method, with one value of each parameter."""

    def __init__(self, sources: list[Any], values: tuple[Any, ...], is_timed: bool) -> None:
        self.sources = sources  # the function, any instance, and the module
        self.function, self.values, self.is_timed = sources[0], values, is_timed

    def attribute(self, name: str, otherwise: Any = None) -> Any:
        found = (getattr(source, name, None) for source in self.sources)
        return next((value for value in found if value is not None), otherwise)

    def hooks(self, name: str) -> list[Any]:
        """From the function's to the module's, in any letter case."""
        found = (getattr(source, key) for source in self.sources for key in dir(source)
                 if key.lower() == name)
        return [hook for hook in found if callable(hook)]

    def timeout(self) -> float:
        own = getattr(self.attribute("setup_cache"), "timeout", 0)
        return float(max(self.attribute("timeout", 0), own))

    def tolerance(self) -> float | None:
        given = self.attribute("abba_tolerance", os.environ.get("ABBA_TOLERANCE"))
        return None if given is None else float(given)


def expand(name: str, sources: list[Any], is_timed: bool) -> Iterator[tuple[str, Benchmark]]:
    plain = Benchmark(sources, (), is_timed)
    axes = list(plain.attribute("params", [])) if is_timed else []
    axes = [axes] if axes and not isinstance(axes[0], (list, tuple)) else axes
    keys = [" ".join(str(key).split()) for key in plain.attribute("param_names", [])]
    keys += [f"param{index + 1}" for index in range(len(keys), len(axes))]
    for chosen in product(*(zip(labels(values), values) for values in map(list, axes))):
        yield (name + "".join(f"/{key}={label}" for key, (label, _) in zip(keys, chosen)),
               Benchmark(sources, tuple(value for _, value in chosen), is_timed))


def functions(module: ModuleType) -> Iterator[tuple[type | None, str, Any]]:
    for name, member in list(vars(module).items()):
        if name.startswith("_"):
            continue
        if not isinstance(member, type):
            yield None, name, member
        elif not getattr(member, "__abstractmethods__", None):
            for key in dir(member):
                # The descriptors of a class that was merely imported may do anything.
                try:
                    yield member, key, getattr(member, key)
                except Exception:
                    continue


class Suite:
    """A file, or a directory of them."""

    def __init__(self, importer: Importer) -> None:
        self.importer, self.path = importer, importer.path
        self.is_file = not os.path.isdir(self.path)
        inner = os.path.relpath(self.path, os.path.dirname(importer.outermost))
        self.name = ".".join(part.replace(".", "_") for part in (
            os.path.splitext(inner)[0] if self.is_file else inner).split("/"))
        if self.name.partition(".")[0] in sys.modules:
            self.name = "abba_" + self.name

    def working_directory(self, place: str) -> str:
        """A side's own, so that the sides' files never meet. A lone file also sees what it would
        see when run by hand."""
        directory = os.path.join(place, "work")
        if not os.path.isdir(directory):
            os.makedirs(directory)
            for name in entries(".") if self.is_file else []:
                os.symlink(os.path.abspath(name), os.path.join(directory, name))
        return directory

    def modules(self, path: str = "", name: str = "") -> Iterator[str]:
        path, name = path or self.path, name or self.name
        yield name
        for entry in entries(path):
            stem, ending = os.path.splitext(entry)
            if ending == ".py" and "." not in stem and not stem.startswith("__"):
                yield f"{name}.{stem}"
            elif not ending and is_package(f"{path}/{entry}"):
                yield from self.modules(f"{path}/{entry}", f"{name}.{entry}")

    def short_name(self, module: str) -> str:
        return module[len(self.name) + 1:] or os.path.basename(self.path)

    def load(self, name: str) -> ModuleType:
        """By its path, since an installed package may have the name `benchmarks` too."""
        top, path = self.name.partition(".")[0], self.importer.outermost
        if top not in sys.modules:
            is_folder = os.path.isdir(path)
            file = os.path.join(path, "__init__.py") if is_folder else path
            module = sys.modules[top] = ModuleType(top)
            module.__file__, module.__loader__ = file, SourceFileLoader(top, file)
            module.__spec__ = ModuleSpec(top, None, origin=file, is_package=is_folder)
            if is_folder:
                module.__path__ = module.__spec__.submodule_search_locations = [path]
            try:
                if is_package(path) or not is_folder:
                    with open(file, "rb") as source:
                        exec(compile(source.read(), file, "exec", dont_inherit=True), vars(module))
            except BaseException:
                del sys.modules[top]
                raise
        return import_module(name)

    def benchmarks(self, module_name: str) -> dict[str, Benchmark]:
        module = self.load(module_name)
        found: dict[str, Benchmark] = {}
        for owner, key, function in functions(module):
            if not isinstance(function, (FunctionType, MethodType)) or getattr(
                    function, "skip_benchmark", False):
                continue
            given = " ".join(getattr(function, "benchmark_name", "").split())
            kind = kind_of(given.rpartition(".")[2]) or kind_of(key)
            if not kind:
                continue
            instance = [owner()] if owner else []
            parts = [module_name[len(self.name) + 1:], owner.__name__ if owner else "", key]
            sources = [getattr(instance[0], key) if owner else function, *instance, module]
            found.update(expand(given or ".".join(filter(None, parts)), sources, kind == "Time"))
        return found

    def settings(self) -> dict[str, str]:
        return {"python_version": sys.version.split()[0],
                "python_implementation": sys.implementation.name, **self.importer.versions(),
                **getattr(sys.modules.get(self.name), "abba_settings", {})}
