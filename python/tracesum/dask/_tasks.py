"""What runs on the workers. Summaries and warnings travel as values, so no scratch folder is shared."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field

from .. import _native
from .._call import Summary
from .._errors import Error, FileError, NotApplicableError, UnsupportedError, UsageError
from .._questions import make_summary


@dataclass
class Part:
    """What became of some of the files."""

    summary: Summary | None = None
    messages: list[str] = field(default_factory=list)
    passed_over: int = 0


def list_files(paths: list[bytes], output: bytes | None) -> tuple[list[tuple[str, bool]], int, int]:
    """Fails as the library would, before any file is read."""
    listing = _native.list_files(paths)
    for path, from_folder in listing[0]:
        if not from_folder and not os.path.exists(path):
            raise FileError(f"{path}: No such file or directory")
    if output is not None and os.path.isfile(output):
        for path, _ in listing[0]:
            if os.path.exists(path) and os.path.samefile(path, output):
                raise FileError(f"{os.fsdecode(output)}: it is one of the traces, so it will not be overwritten")
    return listing


def _is_no_trace(path: str, options: Mapping[str, object]) -> bool:
    """The library tells a stray file from a trace of an unknown version only when it meets one in a folder."""
    with tempfile.TemporaryDirectory(prefix="tracesum-") as folder:
        os.symlink(path, os.path.join(folder, os.path.basename(path)))
        try:
            make_summary(folder, None, {**options, "strict": True}, [])
        except Error as error:
            return isinstance(error, NotApplicableError)
    return False


def summarize_file(path: str, from_folder: bool, options: Mapping[str, object]) -> Part:
    part = Part()
    try:
        part.summary = make_summary(path, None, options, part.messages)
    except Error as error:
        if from_folder and isinstance(error, UnsupportedError) and _is_no_trace(path, options):
            return Part(passed_over=1)
        # An error that does not name the file is the worker's own, such as a full disk.
        if options.get("strict") or isinstance(error, UsageError) or path not in str(error):
            raise
        part.messages.append(f"{error}; the file is left out")
    return part


def merge(*parts: Part) -> Part:
    """The merge's own warnings are dropped: ranks are bound to be missing from a part, and the last merge sees all."""
    summaries = [part.summary for part in parts if part.summary]
    return Part(
        make_summary(summaries, None, {"threads": 1}, []) if summaries else None,
        [message for part in parts for message in part.messages],
        sum(part.passed_over for part in parts),
    )
