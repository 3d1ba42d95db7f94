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

LEFT_OUT = "; the file is left out"  # As the library says it.


@dataclass
class Part:
    """What became of some of the files."""

    summary: Summary | None = None
    messages: list[str] = field(default_factory=list)
    passed_over: int = 0

    def __sizeof__(self) -> int:
        """Dask places merges, and spills to disk, by sys.getsizeof, which does not look inside an object."""
        return object.__sizeof__(self) + len(self.summary.data if self.summary else b"") + sum(map(len, self.messages))


def list_files(paths: list[bytes], output: bytes | None) -> tuple[list[tuple[bytes, bool]], int, int]:
    """Fails as the library would, before any file is read. Paths stay bytes, since workers' locales can differ."""
    listing = _native.list_files(paths)
    for path, from_folder in listing[0]:
        if not from_folder and not os.path.exists(path):
            raise FileError(f"{os.fsdecode(path)}: No such file or directory")
    if output is not None and os.path.isfile(output):
        for path, _ in listing[0]:
            if os.path.exists(path) and os.path.samefile(path, output):
                raise FileError(f"{os.fsdecode(output)}: it is one of the traces, so it will not be overwritten")
    return listing


def _is_no_trace(path: bytes, options: Mapping[str, object]) -> bool:
    """The library tells a stray file from a trace of an unknown version only when it meets one in a folder."""
    with tempfile.TemporaryDirectory(prefix="tracesum-") as folder:
        os.symlink(path, os.path.join(os.fsencode(folder), os.path.basename(path)))
        try:
            make_summary(folder, None, {**options, "strict": True}, [])
        except Error as error:
            return isinstance(error, NotApplicableError)
    return False


def summarize_file(path: bytes, from_folder: bool, options: Mapping[str, object]) -> Part:
    part = Part()
    with tempfile.TemporaryDirectory(prefix="tracesum-") as scratch:
        try:
            part.summary = make_summary(path, os.path.join(scratch, "summary.tsum"), options, part.messages)
        except Error as error:
            if from_folder and isinstance(error, UnsupportedError) and _is_no_trace(path, options):
                return Part(passed_over=1)
            # An error that names the scratch folder is the worker's own, such as a full disk.
            if options.get("strict") or isinstance(error, UsageError) or os.path.basename(scratch) in str(error):
                raise
            part.messages.append(f"{error}{LEFT_OUT}")
    return part


def merge(*parts: Part) -> Part:
    """Of the merge's own warnings only a loss is kept: ranks are bound to be missing from a part, and the last merge
    sees all else."""
    summaries, own = [part.summary for part in parts if part.summary], list[str]()
    return Part(
        make_summary(summaries, None, {"threads": 1}, own) if summaries else None,
        [message for part in parts for message in part.messages] + [line for line in own if line.endswith(LEFT_OUT)],
        sum(part.passed_over for part in parts),
    )
