"""Arrays, data frames and results, as the library's inputs in memory."""

import csv
import io
from collections.abc import Iterable, Sequence
from ctypes import c_char_p, c_size_t
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._library import CInput
from ._result import Result
from ._words import encode

_NUMERIC = "fiub"


class Given(NamedTuple):
    array: NDArray[Any]
    column_names: Sequence[str] = ()
    is_file: bool = False

    def described(self, name: str) -> CInput:
        """Valid while this lives."""
        array, names = self.array, [*map(encode, self.column_names)]
        return CInput(
            encode(name),
            array.ctypes.data,
            b"\0" if self.is_file else array.dtype.kind.encode(),
            array.itemsize,
            array.ndim,
            (c_size_t * array.ndim)(*array.shape),
            not array.flags.c_contiguous,
            (c_char_p * len(names))(*names) if names else None,
        )


def _file(content: bytes) -> Given:
    return Given(np.frombuffer(content, np.uint8), is_file=True)


def _present(items: Iterable[object]) -> list[Any]:
    """With the missing values of Python and pandas left blank, for the library to refuse."""
    return ["" if item is None or type(item).__name__ == "NAType" else item for item in items]


def _table(names: Sequence[str], columns: Sequence[NDArray[Any]]) -> Given:
    if all(column.dtype.kind in _NUMERIC for column in columns):
        return Given(np.stack(columns, axis=1), names)
    # Words beside numbers make no array. Doubles read back exactly.
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(names)
    writer.writerows(zip(*(_present(column.tolist()) for column in columns), strict=True))
    return _file(text.getvalue().encode())


def _array(value: Any, name: str) -> NDArray[Any]:
    if hasattr(value, "detach"):  # a tensor, perhaps of bfloat16, which NumPy lacks
        value = value.detach().cpu()
        value = value.float() if value.is_floating_point() and value.itemsize < 4 else value
    if hasattr(value, "filled"):  # a masked array
        value = value.astype(object).filled(np.nan) if value.mask.any() else value.data
    array = np.asarray(value)
    if array.ndim == 0:
        raise TypeError(f"{name} takes a path or an array, not a {type(value).__name__}")
    if array.dtype.kind in "OT":
        items = _present(array.flat)
        are_words = array.size == len(array) and any(isinstance(item, str) for item in items)
        array = np.array([*map(str, items)]) if are_words else array.astype(float)
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    return array if array.flags.forc else np.ascontiguousarray(array)


def given_for(value: Any, name: str) -> Given:
    if isinstance(value, bytes):
        return _file(value)
    if isinstance(value, Result):
        return _table(value.column_names, [value[each] for each in value.column_names])
    if hasattr(value, "columns"):  # a data frame
        names = [*map(str, value.columns)]
        if all(isinstance(each, np.dtype) and each.kind in "fiu" for each in value.dtypes):
            return Given(_array(value, name), names)
        return _table(names, [np.asarray(column) for _, column in value.items()])
    return Given(_array(value, name))


def given_for_diagram(value: Any, name: str) -> Given:
    """Also takes the lists of GUDHI, [(dim, (birth, death)), ...], and of persim: an array of bars
    for each dimension."""
    if not isinstance(value, list | tuple) or not value:
        return given_for(value, name)
    if all(getattr(bars, "ndim", 0) == 2 for bars in value):
        bars = np.concatenate([np.c_[np.full(len(b), dim), b] for dim, b in enumerate(value)])
    elif isinstance(value[0], list | tuple) and value[0] and np.iterable(value[0][-1]):
        bars = np.array([(dim, *ends) for dim, ends in value])
    else:
        return given_for(value, name)
    if bars.shape[1] != 3:
        raise TypeError(f"{name}: a bar is a birth and a death")
    return Given(_array(bars, name), ("dim", "birth", "death"))
