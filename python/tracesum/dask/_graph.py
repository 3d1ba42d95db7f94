"""One task for each file, and a tree of merges above them."""

from __future__ import annotations

import os
import uuid
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from .._call import Summary, warn
from .._errors import FileError, NotApplicableError, UsageError
from .._options import FileOptions, FilePath, check_keywords, encode
from .._questions import is_stream, make_summary
from ._tasks import Part, list_files, merge, summarize_file

if TYPE_CHECKING:
    from distributed import Client
    from typing_extensions import Unpack

# Each level reads every summary once more, and each merge holds this many at once.
FAN_IN = 16


def _absolute(path: FilePath) -> bytes:
    """A worker's folder is not the caller's. abspath would misread a `..` after a link."""
    if os.fsencode(path) == b"-":
        raise UsageError("workers cannot read standard input")
    return os.path.join(os.getcwdb(), os.fsencode(path))


def _check_writable(output: FilePath) -> None:
    """So that a slip in the name does not cost the whole run."""
    path = os.path.realpath(os.fsdecode(output))
    folder = os.path.dirname(path)
    if os.path.isdir(path) or not os.path.isdir(folder) or not os.access(folder, os.W_OK):
        raise FileError(f"cannot write {os.fsdecode(output)}: it is not a file in a writable folder")


def _run_tree(client: Client, files: list[tuple[bytes, bool]], options: dict[str, object], retries: int) -> list[Part]:
    """Gives the top level, for the caller to merge."""
    from dask import delayed

    # Tasks get fresh keys, since a file may have changed since an earlier call. A key names its file, since that is all
    # Dask tells of a task that kills its workers.
    fresh = f"summarize_file-{uuid.uuid4().hex}"
    read, join = delayed(partial(summarize_file, options=options), pure=False), delayed(merge, pure=False)
    level: list[Any] = [
        read(path, from_folder, dask_key_name=(fresh, number, path.decode("utf-8", "replace")))
        for number, (path, from_folder) in enumerate(files)
    ]
    while len(level) > FAN_IN:
        level = [join(*level[at : at + FAN_IN]) for at in range(0, len(level), FAN_IN)]
    futures = client.compute(level, retries=retries, optimize_graph=False)
    try:
        return list(client.gather(futures))
    except BaseException:
        with suppress(Exception):  # A lost scheduler must not hide the first failure.
            client.cancel(futures)
        raise


def _conclude(parts: list[Part], output: FilePath | None, strict: bool, not_files: int, repeated: int) -> Summary:
    messages = [message for part in parts for message in part.messages]
    summaries = [part.summary for part in parts if part.summary]
    try:
        if not summaries:
            raise NotApplicableError("every file was left out" if messages else "there is no trace that tracesum reads")
        if others := not_files + sum(part.passed_over for part in parts):
            which = "file that is not a trace was" if others == 1 else "files that are not traces were"
            messages.append(f"{others} {which} passed over")
        if repeated:
            which = "name was" if repeated == 1 else "names were"
            messages.append(f"each file is read once, so {repeated} repeated {which} passed over")
        return make_summary(summaries, output, {"strict": strict}, messages)
    finally:
        # A summary keeps its traces' problems, so the last merge tells them again.
        warn(dict.fromkeys(messages))


def summarize(
    client: Client,
    paths: FilePath | Iterable[FilePath],
    output: FilePath | None = None,
    *,
    self_time: bool = False,
    retries: int = 0,
    **options: Unpack[FileOptions],
) -> Summary:
    """As tracesum.summarize, but the workers list the folders and read the files, which they must all be able to see.

    `output` is written on the caller's machine. `threads` is for each file, 1 by default. `retries` is passed to
    Dask, for tasks that raise; it reruns a lost worker's tasks in any case.
    """
    check_keywords("summarize", options, FileOptions)
    named = [_absolute(path) for path in ([paths] if isinstance(paths, (str, bytes, os.PathLike)) else paths)]
    if not named:
        raise UsageError("no trace was given")
    if client.asynchronous:
        raise UsageError("this waits for its answer, so it needs a client that is not asynchronous")
    # Here, so that a wrong value fails once, and so that what travels is plain bytes and numbers.
    fields: dict[str, object] = {"threads": 1, **encode({**options, "self_time": self_time})}
    target = None
    if output is not None and not is_stream(output):
        _check_writable(output)
        target = _absolute(output)
    files, not_files, repeated = client.submit(partial(list_files, named, target), pure=False, retries=retries).result()
    parts = _run_tree(client, files, fields, retries)
    return _conclude(parts, output, options.get("strict", False), not_files, repeated)
