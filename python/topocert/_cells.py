"""A table's cells, where the library left them."""

import ctypes
import weakref
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import decode, library

_NO_INTEGER = np.iinfo(np.int64).min


class _Owner:
    """Frees a tc_result when the last array that looks into it is gone."""

    def __init__(self, result: ctypes.c_void_p) -> None:
        weakref.finalize(self, library.tc_result_free, result).atexit = False

    def view(self, address: int, size: int) -> NDArray[np.uint8]:
        if size == 0:
            return np.empty(0, np.uint8)
        return np.asarray(_Memory(self, address, size))


class _Memory:
    def __init__(self, owner: _Owner, address: int, size: int) -> None:
        self.owner = owner
        self.__array_interface__ = {
            "version": 3,
            "data": (address, True),
            "shape": (size,),
            "typestr": "|u1",
        }


def _fraction(text: str) -> Fraction | Decimal:
    """Through Decimal, since int() refuses more than 4,300 digits."""
    top, _, bottom = text.partition("/")
    number = Decimal(top)
    return Fraction(number) / Fraction(Decimal(bottom or 1)) if number.is_finite() else number


class Cells:
    def __init__(self, result: ctypes.c_void_p) -> None:
        owner = _Owner(result)
        self.names: list[str] = []
        self.kinds: list[str] = []
        while (name := library.tc_result_name(result, len(self.names))) is not None:
            self.kinds.append(decode(library.tc_python_kind(result, len(self.names))))
            self.names.append(decode(name))
        shape = library.tc_result_rows(result), len(self.names)
        cells = owner.view(library.tc_python_cells(result), 8 * shape[0] * shape[1])
        self.table = cells.view(np.int64).reshape(shape)
        length = ctypes.c_size_t()
        strings = library.tc_python_strings(ctypes.byref(length), result)
        self._strings = owner.view(strings, length.value)

    def texts(self, column: int, rows: slice = slice(None)) -> list[str]:
        """A cell held as text is its start and its length, in 32 bits each."""
        spans = np.ascontiguousarray(self.table[rows, column]).view(np.uint32).reshape(-1, 2)
        if len(spans) == 0:
            return []
        first = int(spans[:, 0].min())
        starts = spans[:, 0] - first
        ends = starts + spans[:, 1]
        block = self._strings[first : first + int(ends.max())].tobytes()
        pairs = zip(starts.tolist(), ends.tolist(), strict=True)
        if not block.isascii():
            return [decode(block[start:end]) for start, end in pairs]
        text = block.decode()
        return [text[start:end] for start, end in pairs]

    def values(self, column: int, rows: slice = slice(None)) -> NDArray[Any]:
        kind, cells = self.kinds[column], self.table[rows, column]
        if kind == "real":
            return cells.view(np.float64)
        if kind == "integer":
            missing = cells == _NO_INTEGER
            return np.where(missing, np.array(None), cells) if missing.any() else cells
        texts = self.texts(column, rows)
        if kind == "text":
            return np.array(texts, object)
        if kind != "exact":
            return np.fromiter((Decimal(t) if t else None for t in texts), object, len(texts))
        distinct = set(texts)  # the parameters of a grid repeat
        number = _fraction if any("/" in text for text in distinct) else Decimal
        numbers = {text: number(text) if text else None for text in distinct}
        return np.fromiter(map(numbers.get, texts), object, len(texts))

    def floats(self, column: int) -> NDArray[np.float64]:
        cells = np.ascontiguousarray(self.table[:, column])
        numbers = np.empty(len(cells))
        library.tc_python_numbers(
            numbers.ctypes.data,
            cells.ctypes.data,
            len(cells),
            self._strings.ctypes.data,
            self.kinds[column].encode(),
        )
        return numbers
