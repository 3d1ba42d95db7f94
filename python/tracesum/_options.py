"""The options that questions share, and how Python's values become the library's. docs/commands.md describes each."""

from __future__ import annotations

import operator
import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypedDict, Union

from . import _native
from ._errors import UsageError

FilePath = Union[str, bytes, "os.PathLike[str]"]
# A list, or its items with commas between them.
Words = Union[str, Iterable[str]]
# A mapping, or "KEY=VALUE" texts.
Pairs = Union[str, Iterable[str], Mapping[str, str]]
# Takes a path, the bytes read, and their total or 0.
Progress = Callable[[str, int, int], object]


class NameOptions(TypedDict, total=False):
    demangle: bool
    short_names: bool


class FileOptions(NameOptions, total=False):
    """Those that apply to each file by itself."""

    time_unit: str | None
    strict: bool
    threads: int | None
    filter: str | None
    regex: str | None
    exclude: str | None
    kind: Words | None
    track: str | None
    from_: str | None
    to: str | None
    frames: str | int | None
    within: str | None
    rename: Pairs | None


class SpanOptions(FileOptions, total=False):
    align: str | None
    on_progress: Progress | None


class Options(SpanOptions, total=False):
    sort: str | None
    top: int | None


class RowOptions(NameOptions, total=False):
    """For the questions about something other than spans."""

    sort: str | None
    top: int | None
    strict: bool
    threads: int | None
    on_progress: Progress | None


FIELD_TYPES = _native.option_names()
FIELD_OF_KEYWORD = {"from_": "from", "self_time": "self", "rename": "renames"}
_COMMA_LISTS = ("kind", "by", "percentiles")
_PATHS = ("output", "versus", "blocks", "out_dir", "name", "only", "simpoints", "weights")


def check_keywords(function: str, given: Mapping[str, object], allowed: type) -> None:
    for keyword in given:
        if keyword not in allowed.__annotations__:
            raise TypeError(f"{function}() got an unexpected keyword argument {keyword!r}")


def _as_bytes(keyword: str, value: FilePath) -> bytes:
    """Paths are in the locale's encoding, but the names in a trace are UTF-8 in every locale."""
    if isinstance(value, str) and keyword not in _PATHS:
        return value.encode("utf-8", "surrogateescape")
    return os.fsencode(value)


def _encode_text(keyword: str, value: object) -> bytes:
    if isinstance(value, (str, bytes, os.PathLike)):
        return _as_bytes(keyword, value)
    if keyword in _COMMA_LISTS and isinstance(value, Iterable):
        return b",".join(_encode_text(keyword, item) for item in value)
    # Any kind of number, NumPy's too. The library says if it needs a unit.
    if re.fullmatch(r"-?[0-9.]+(e[-+][0-9]+)?", str(value)):
        return str(value).encode()
    raise TypeError(f"{keyword} must be text, not {type(value).__name__}")


def _encode(keyword: str, field_type: str, value: Any) -> object:
    if field_type == "text":
        return _encode_text(keyword, value)
    if field_type == "list":
        if isinstance(value, Mapping):
            if any("=" in str(text) for text in value.values()):
                raise UsageError(f"the values of {keyword} cannot hold '=', since the last one ends the key")
            value = [f"{key}={text}" for key, text in value.items()]
        return [_as_bytes(keyword, item) for item in ([value] if isinstance(value, str) else value)]
    if field_type == "count" and operator.index(value) < 0:
        raise UsageError(f"{keyword} must not be negative")
    return operator.index(value) if field_type == "count" else bool(value)


def encode(options: Mapping[str, object]) -> dict[str, object]:
    """The fields of tsm_options, which can be given as options again. None is the default."""
    fields = {}
    for keyword, value in options.items():
        field = FIELD_OF_KEYWORD.get(keyword, keyword)
        if value is not None:
            fields[field] = _encode(keyword, FIELD_TYPES[field], value)
    return fields
