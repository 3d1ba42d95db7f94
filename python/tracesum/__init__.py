"""Says where the time went in a CPU or GPU run.

Each question takes one path or several, of traces or folders, and the command line's options as keywords:

    for row in tracesum.stats("trace.json.gz", by="name", top=10):
        print(row["name"], row["total_ns"])
"""

from . import _native, regions
from ._call import Summary
from ._errors import (
    CorruptError,
    Error,
    FileError,
    LimitError,
    NotApplicableError,
    TraceWarning,
    TruncatedError,
    UnsupportedError,
    UsageError,
)
from ._questions import (
    clocks,
    convert,
    counters,
    diff,
    gpu,
    markers,
    overview,
    query,
    ranks,
    report,
    spans,
    stats,
    summarize,
    tree,
    workers,
)
from ._table import Table

__version__ = _native.version()

__all__ = [
    "CorruptError",
    "Error",
    "FileError",
    "LimitError",
    "NotApplicableError",
    "Summary",
    "Table",
    "TraceWarning",
    "TruncatedError",
    "UnsupportedError",
    "UsageError",
    "clocks",
    "convert",
    "counters",
    "diff",
    "gpu",
    "markers",
    "overview",
    "query",
    "ranks",
    "regions",
    "report",
    "spans",
    "stats",
    "summarize",
    "tree",
    "workers",
]
