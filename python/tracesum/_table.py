"""The answer to a question."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, overload

from . import _native

if TYPE_CHECKING:
    import pandas

Row = dict[str, Any]

_TEXT, _INTEGERS = 0, (1, 2)  # From tsm_column_type.
_ROWS_AT_ONCE, _ROWS_SHOWN = 4096, 40


class Table(Sequence[Row]):
    """A sequence of rows, each a dict from a column's name to a str, an int, a float or None.

    Polars, DuckDB and PyArrow take it as it is, through the Arrow C stream interface.
    """

    columns: tuple[str, ...]
    notes: tuple[str, ...]
    """Sentences that help to read the table."""
    regressions: int
    """For `diff`, the rows that fail `fail_above` or `fail_on_new`, including any that `top` left out."""

    def __init__(self, handle: _native.Handle) -> None:
        headings, self._length, notes, self.regressions = _native.describe(handle)
        self._handle = handle
        self._types = [kind for _, kind in headings]
        self.columns = tuple(name for name, _ in headings)
        self.notes = tuple(notes)

    def __len__(self) -> int:
        return self._length

    def _rows(self, first: int, end: int) -> Iterator[Row]:
        columns = [_native.cells(self._handle, i, first, end) for i in range(len(self.columns))]
        return (dict(zip(self.columns, cells)) for cells in zip(*columns))

    def __iter__(self) -> Iterator[Row]:
        for first in range(0, self._length, _ROWS_AT_ONCE):
            yield from self._rows(first, min(first + _ROWS_AT_ONCE, self._length))

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        if isinstance(index, str):
            raise TypeError(f"a table is indexed by row; for a column, call column({index!r})")
        if isinstance(index, slice):
            return [self[row] for row in range(self._length)[index]]
        if not -self._length <= index < self._length:
            raise IndexError(f"there is no row {index} among {self._length}")
        row = index % self._length
        return next(self._rows(row, row + 1))

    @property
    def rows(self) -> list[Row]:
        return list(self)

    def column(self, name: str) -> list[Any]:
        if name not in self.columns:
            raise KeyError(f"there is no column {name!r}; there are {', '.join(self.columns)}")
        return _native.cells(self._handle, self.columns.index(name), 0, self._length)

    def to_pandas(self) -> pandas.DataFrame:
        """An integer column with empty cells is Int64, since floats would round its nanoseconds."""
        import pandas

        series = {}
        for i, kind in enumerate(self._types):
            cells = _native.cells(self._handle, i, 0, self._length)
            integer = "Int64" if None in cells else "int64"
            dtype = "string" if kind == _TEXT else integer if kind in _INTEGERS else "float64"
            series[i] = pandas.Series(cells, dtype=dtype)
        # By position, since a query may give two columns one name.
        frame = pandas.DataFrame(series)
        frame.columns = pandas.Index(self.columns)
        return frame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return _native.arrow_stream(self._handle)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a table cannot be pickled or copied; use its `rows`, or `to_pandas()`")

    def __repr__(self) -> str:
        with tempfile.TemporaryDirectory(prefix="tracesum-") as folder:
            path = Path(folder, "table")
            _native.write(self._handle, os.fsencode(path), shutil.get_terminal_size((120, 0)).columns, _ROWS_SHOWN)
            return path.read_text("utf-8", "replace").rstrip("\n")
