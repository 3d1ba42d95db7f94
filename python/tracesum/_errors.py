"""The library's statuses as exceptions."""

from __future__ import annotations

from typing import NoReturn


class TraceWarning(UserWarning):
    """Something was repaired, skipped or left out, and there is still an answer."""


class Error(Exception):
    """The base of tracesum's errors. The message names the file, the place and the cause."""


class UsageError(Error, ValueError):
    """An option or argument is wrong."""


class FileError(Error, OSError):
    """The system refused a read or a write."""


class UnsupportedError(Error):
    """Not a format, or not a version, that tracesum reads."""


class TruncatedError(Error):
    """The input ends too early."""


class CorruptError(Error):
    """The input contradicts its format."""


class NotApplicableError(Error):
    """The trace is sound, but the question does not apply to it."""


class LimitError(Error):
    """A size or a sum is past what can be held exactly."""


_BY_STATUS: dict[int, type[Exception]] = {
    1: UsageError,
    2: FileError,
    3: UnsupportedError,
    4: TruncatedError,
    5: CorruptError,
    6: NotApplicableError,
    7: LimitError,
    8: MemoryError,
}


def fail(status: int, message: str) -> NoReturn:
    raise _BY_STATUS.get(status, Error)(message)
