"""One call of the library."""

from __future__ import annotations

import os
import re
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import Any, Union

from . import _native
from ._errors import Error, TraceWarning
from ._options import FilePath, encode


@dataclass(frozen=True)
class Summary:
    """The bytes of a .tsum file. A question that reads such a file takes this in place of its path."""

    data: bytes = field(repr=False)

    def __bytes__(self) -> bytes:
        return self.data


Input = Union[FilePath, Summary]
Inputs = Union[Input, Iterable[Input]]


def listed(inputs: Inputs) -> list[Input]:
    return [inputs] if isinstance(inputs, (str, bytes, os.PathLike, Summary)) else list(inputs)


def scratch_folder(stack: ExitStack) -> Path:
    return Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tracesum-")))


def _as_files(inputs: Inputs, stack: ExitStack) -> list[bytes]:
    paths, folder = [], None
    for number, item in enumerate(listed(inputs)):
        if isinstance(item, Summary):
            folder = folder or scratch_folder(stack)
            path = folder / f"summary-{number}.tsum"
            path.write_bytes(item.data)
            item = path
        paths.append(os.fsencode(item))
    return paths


def _without_scratch_names(message: str) -> str:
    """A Summary's file is gone by the time anyone reads of it."""
    name = re.escape(tempfile.gettempdir()) + r"/tracesum-\w+/summary-\d+\.tsum"
    return re.sub(name, "the summary", re.sub(f" in {name}", "", message))


def _levels_to_caller() -> int:
    level = 0
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    return level


def warn(messages: Iterable[str]) -> None:
    """Blames the line that called this package."""
    for message in messages:
        warnings.warn(message, TraceWarning, stacklevel=_levels_to_caller())


def call(
    question: str,
    inputs: Inputs,
    options: Mapping[str, Any],
    messages: list[str],
    argument: str | None = None,
    on_page: Callable[[_native.Handle], object] | None = None,
) -> _native.Handle | None:
    """Adds the warnings to `messages`."""
    options = dict(options)
    on_progress = options.pop("on_progress", None)
    with closing(ExitStack()) as stack:
        if options.get("versus") is not None:
            options["versus"] = _as_files(options["versus"], stack)
        paths = _as_files(inputs, stack)
        try:
            return _native.ask(question, paths, encode(options), argument, messages, on_progress, on_page)
        except Error as error:
            error.args = (_without_scratch_names(str(error)),)
            raise
        finally:
            messages[:] = map(_without_scratch_names, messages)


def call_and_warn(
    question: str,
    inputs: Inputs,
    options: Mapping[str, Any],
    argument: str | None = None,
    on_page: Callable[[_native.Handle], object] | None = None,
) -> _native.Handle | None:
    messages: list[str] = []
    try:
        return call(question, inputs, options, messages, argument, on_page)
    finally:
        # After a failure too, since they may be its reasons.
        warn(messages)
