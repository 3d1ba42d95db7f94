"""Summarises traces on a Dask cluster, as `tracesum summarize` does on one machine."""

from __future__ import annotations

import argparse
import sys
import warnings
from concurrent.futures import CancelledError

from .._errors import Error, TraceWarning
from . import summarize


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tracesum.dask", description=__doc__, allow_abbrev=False)
    parser.add_argument("paths", nargs="+", metavar="FILE", help="traces, summaries or folders that the workers see")
    parser.add_argument("--scheduler", required=True, metavar="ADDRESS", help="such as tcp://HOST:8786")
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the summary to write, such as all.tsum")
    parser.add_argument("-j", "--threads", type=int, default=1, metavar="N", help="for each file (default: 1)")
    parser.add_argument("--retries", type=int, default=0, metavar="N", help="for a task that fails (default: 0)")
    parser.add_argument("-q", "--quiet", action="store_true", help="no warnings")
    shared = parser.add_argument_group("as in `tracesum summarize`")
    shared.add_argument("--self", dest="self_time", action="store_true")
    shared.add_argument("--from", dest="from_", metavar="FROM")
    shared.add_argument("--rename", action="append", metavar="RE=TEXT")
    for flag in (
        "--to",
        "--frames",
        "--within",
        "--filter",
        "--regex",
        "--exclude",
        "--kind",
        "--track",
        "--time-unit",
    ):
        shared.add_argument(flag)
    for flag in ("--demangle", "--short-names", "--strict"):
        shared.add_argument(flag, action="store_true")
    return parser.parse_intermixed_args()


def say(message: object) -> None:
    """A trace's text must not steer the terminal."""
    print("tracesum:", "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(message)), file=sys.stderr)


def main() -> int:
    options = vars(parse_options())
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        say(f"{error}; install tracesum with its extra 'dask'")
        return 1
    warnings.simplefilter("ignore" if options.pop("quiet") else "always", TraceWarning)
    warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
    try:
        with Client(options.pop("scheduler")) as client:
            summarize(client, **options)
    # Without this package, a worker gives an ImportError and the scheduler a RuntimeError.
    except (Error, OSError, ValueError, MemoryError, KilledWorker, CancelledError, ImportError, RuntimeError) as error:
        say(error)
        return 2 if isinstance(error, ValueError) else 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
