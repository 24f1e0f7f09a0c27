"""Compares what the two sides returned. Their interpreters and classes may differ, so each value is
first made plain: None, a string, bytes, an integer, or a tuple that starts with one of the tags."""

from __future__ import annotations

import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Sequence

REAL, ARRAY, SEQUENCE, MAPPING, OBJECT, OPAQUE = range(6)
# The relative tolerance, by the bytes of a number.
TOLERANCES = {2: 1e-2, 4: 1e-4, 8: 1e-6}
NEGLIGIBLE = 1e-12
DEEPEST, MOST_OBJECTS, MOST_PARTS = 40, 100000, 32
TEXT_LIKE = ("datetime", "pathlib", "uuid", "ipaddress")
STABLE_FORMAT = 2


def plain_array(value: Any) -> Any:
    numpy = sys.modules["numpy"]
    size = getattr(getattr(value, "dtype", None), "itemsize", 8)
    if hasattr(value, "detach"):  # a tensor of PyTorch's, perhaps in a type that NumPy lacks
        value = value.detach().cpu()
        value = value.double() if value.is_floating_point() else value
    array = numpy.asarray(value)
    if array.dtype.kind == "c":
        array = numpy.stack([array.real, array.imag], -1)
    if array.dtype.kind not in "biuf" or isinstance(value, getattr(
            sys.modules.get("numpy.ma"), "MaskedArray", ())):
        return Flattener().plain((value if hasattr(value, "mask") and hasattr(value, "filled")
                                  else array).tolist())
    code = {"f": "d", "u": "Q"}.get(array.dtype.kind, "q")
    tolerance = TOLERANCES.get(min(size, array.itemsize), TOLERANCES[8]) if code == "d" else 0
    if not array.shape:
        return (REAL, float(array), tolerance) if tolerance else int(array)
    return ARRAY, tuple(array.shape), code, array.astype(code).tobytes(), tolerance


class Flattener:
    def __init__(self) -> None:
        self.open: list[int] = []
        self.objects = 0

    def plain(self, value: Any) -> Any:
        if value is None or type(value) in (int, str, bytes):
            return value
        if isinstance(value, float):
            return REAL, float(value), TOLERANCES[8]
        if id(value) in self.open or len(self.open) > DEEPEST:
            return OPAQUE, type(value).__name__
        self.open.append(id(value))
        try:
            return self.compound(value)
        except Exception:
            return OPAQUE, type(value).__name__
        finally:
            self.open.pop()

    def compound(self, value: Any) -> Any:
        from collections import abc
        home = type(value).__module__.partition(".")[0]
        if isinstance(value, int):
            return int(value)
        if isinstance(value, str) or home in TEXT_LIKE:
            return str(value)
        if isinstance(value, (bytes, bytearray, memoryview)):
            return bytes(value)
        if isinstance(value, complex):
            return self.plain([value.real, value.imag])
        if home in ("decimal", "fractions"):
            return self.plain(float(value))
        if hasattr(value, "__array__") and "numpy" in sys.modules:
            return plain_array(value)
        if isinstance(value, abc.Mapping):
            return MAPPING, {self.key(key): self.plain(item) for key, item in value.items()}
        if isinstance(value, abc.Set):
            return MAPPING, dict.fromkeys(sorted(map(self.key, value)))
        if isinstance(value, abc.Sequence) or home == "array":
            return SEQUENCE, [self.plain(item) for item in value]
        names = list(getattr(value, "__dict__", ())) + list(getattr(value, "__slots__", ()))
        names = [name for name in names if name[0] != "_" or name == "_value_"]
        self.objects += 1
        if not names or callable(value) or self.objects > MOST_OBJECTS:
            return OPAQUE, type(value).__name__
        return OBJECT, {name: self.plain(getattr(value, name)) for name in names}

    def key(self, value: Any) -> str:
        return shown(self.plain(value), sys.maxsize)


def save(value: Any, path: str) -> None:
    flattener = Flattener()
    with open(path, "wb") as file:
        file.write(marshal.dumps(flattener.plain(value), STABLE_FORMAT))


def tag(value: Any) -> int | None:
    return value[0] if isinstance(value, tuple) else None


def shown(value: Any, most: int = 60) -> str:
    if tag(value) == REAL:
        return repr(int(value[1]) if value[1].is_integer() and most > 60 else value[1])
    if tag(value) == ARRAY:
        return f"an array of shape {value[1]}"
    if tag(value) == OPAQUE:
        return f"a {value[1]}"
    if tag(value) == SEQUENCE:
        text = "[" + ", ".join(shown(item, most) for item in value[1][:most]) + "]"
    elif tag(value) is not None:
        items = (f"{key}: {shown(item, most)}" for key, item in value[1].items())
        text = "{" + ", ".join(items) + "}"
    else:
        text = hex(value) if isinstance(value, int) and value.bit_length() > 4096 else repr(value)
    return text if len(text) <= most else text[:most] + "..."


def rows(array: Any) -> Any:
    """An array as a sequence, to set it against one."""
    _, shape, code, data, tolerance = array
    if len(shape) == 1:
        return SEQUENCE, [(REAL, item, tolerance) if tolerance else item
                          for item in memoryview(data).cast(code)]
    size = len(data) // max(shape[0], 1)
    return SEQUENCE, [(ARRAY, shape[1:], code, data[row * size:(row + 1) * size], tolerance)
                      for row in range(shape[0])]


def typical(numbers: Sequence[float]) -> float:
    """The scale of the rounding in an element that happens to lie near zero."""
    sizes = sorted(abs(one) for one in numbers[::len(numbers) // 1000 + 1] if one - one == 0)
    return sizes[(len(sizes) - 1) // 2] if sizes else 0


class Comparer:
    def __init__(self, tolerance: float | None) -> None:
        self.tolerance, self.opaque, self.varying = tolerance, "", ""

    def close(self, old: float, new: float, tolerance: float, scale: float) -> bool:
        if old == new or (old != old and new != new):
            return True
        if not tolerance or old - old != 0 or new - new != 0:
            return False
        tolerance = tolerance if self.tolerance is None else self.tolerance
        return abs(old - new) <= max(tolerance * max(abs(old), abs(new), scale),
                                     min(NEGLIGIBLE, tolerance))

    def array_difference(self, old: Any, new: Any, place: str) -> str:
        if old[1] != new[1]:
            return f"{place} has shape {new[1]}, where before it had {old[1]}"
        if old[2:4] == new[2:4]:
            return ""
        olds, news = memoryview(old[3]).cast(old[2]), memoryview(new[3]).cast(new[2])
        tolerance, scale = max(old[4], new[4]), typical(olds)
        for index, (one, other) in enumerate(zip(olds, news)):
            if one != other and not self.close(one, other, tolerance, scale):
                indices = []
                for length in old[1][::-1]:
                    index, rest = divmod(index, length)
                    indices.append(rest)
                return f"{place}{indices[::-1]} is {other!r}, where before it was {one!r}"
        return ""

    def difference(self, old: Any, new: Any, place: str, scale: float = 0) -> str:
        """The first, in words; empty if there is none."""
        tags = {tag(old), tag(new)}
        if OPAQUE in tags and old is not None and new is not None:
            self.opaque = self.opaque or f"{place} is {shown(old if tag(old) == OPAQUE else new)}"
            return ""
        if tags == {ARRAY}:
            return self.array_difference(old, new, place)
        if tags == {ARRAY, SEQUENCE}:
            return self.difference(*(rows(one) if tag(one) == ARRAY else one for one in (old, new)),
                                   place=place)  # type: ignore[misc]
        if tags == {SEQUENCE} and len(old[1]) != len(new[1]):
            return f"{place} has {len(new[1])} items, where before it had {len(old[1])}"
        if tags == {MAPPING} and old[1].keys() != new[1].keys():
            key = min(old[1].keys() ^ new[1].keys())
            return f"{place} has {'gained' if key in new[1] else 'lost'} {key[:60]}"
        if tags in ({SEQUENCE}, {MAPPING}, {OBJECT}):
            if tags == {SEQUENCE}:
                scale = typical([item[1] for item in old[1] if tag(item) == REAL])
            found = (self.difference(old[1][key], new[1][key], place + step, scale)
                     for key, step in parts([old, new]))
            return next(filter(None, found), "")
        if REAL in tags and all(tag(one) == REAL or isinstance(one, int) for one in (old, new)):
            (one, first), (other, second) = (
                each[1:] if tag(each) == REAL else (each, 0) for each in (old, new))
            if self.close(one, other, max(first, second), scale):
                return ""
        return "" if old == new else f"{place} is {shown(new)}, where before it was {shown(old)}"

    def lasting_difference(self, olds: list[Any], news: list[Any], place: str) -> str:
        """One that shows in every process, in a part that the before side always returns alike."""
        found = [self.difference(old, new, place) for old, new in zip(olds, news)]
        if not any(found):
            return ""
        if all(found) and not any(self.difference(olds[0], old, place) for old in olds[1:]):
            return found[0]
        # Among many parts that vary by chance, some would seem steady.
        steps = parts(olds + news)
        if 0 < len(steps) <= MOST_PARTS and (tag(olds[0]) != SEQUENCE or len(steps) <= 4):
            for key, step in steps:
                inner = self.lasting_difference([old[1][key] for old in olds],
                                                [new[1][key] for new in news], place + step)
                if inner:
                    return inner
        self.varying = self.varying or place
        return ""


def parts(values: list[Any]) -> list[tuple[Any, str]]:
    """The keys that all these containers have, each with how it is written."""
    tags = set(map(tag, values))
    if tags == {SEQUENCE}:
        return [(index, f"[{index}]") for index in range(min(len(one[1]) for one in values))]
    if tags not in ({MAPPING}, {OBJECT}):
        return []
    return [(key, f".{key}" if tags == {OBJECT} else f"[{key[:60]}]") for key in values[0][1]
            if all(key in one[1] for one in values)]


def compare_files(paths: Sequence[str], tolerance: float | None) -> tuple[str, str]:
    """They hold the before and the after side's values in turn, a pair from each process."""
    if tolerance == float("inf"):
        return "agree", ""
    values = []
    for path in paths:
        with open(path, "rb") as file:
            values.append(marshal.load(file))
    comparer = Comparer(tolerance)
    found = comparer.lasting_difference(values[::2], values[1::2], "the result")
    if found:
        return "differ", found
    if comparer.varying:
        return "unchecked", (f"{comparer.varying} varies from process to process, so it was not "
                             "compared; seed any random input")
    if comparer.opaque:
        return "unchecked", f"{comparer.opaque}, which abba cannot compare"
    return "agree", ""
