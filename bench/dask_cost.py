"""Dask's cost per file: a job of tiny traces on a scheduler and two workers on this machine. Prints Markdown."""

from __future__ import annotations

import argparse
import json
import logging
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import tracesum
import tracesum.dask
from distributed import Client, LocalCluster

WORKERS, NAMES = 2, 200


def write_rank(path: Path, rank: int, ranks: int) -> None:
    """Each name once: little to read, and as many rows to merge as a long trace with these names would have."""
    kernel = {"ph": "X", "cat": "kernel", "pid": 0, "tid": 7, "args": {"device": 0, "stream": 7}}
    events = [{**kernel, "name": f"kernel_{i}", "ts": 100 * i, "dur": 1 + (i + rank) % 90} for i in range(NAMES)]
    path.write_text(json.dumps({"distributedInfo": {"rank": rank, "world_size": ranks}, "traceEvents": events}))


def report(label: str, summarize: Callable[[], tracesum.Summary], files: int, runs: int) -> list[dict[str, object]]:
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        summary = summarize()
        seconds.append(time.perf_counter() - start)
    kib = len(summary.data) / 1024
    print(f"| {label} | {files:,} | {min(seconds):.2f} | {1000 * min(seconds) / files:.2f} | {kib:,.0f} |", flush=True)
    return tracesum.stats(summary).rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=1000, help="the number of ranks (default: 1000)")
    parser.add_argument("--runs", type=int, default=3, help="timed runs, of which the least counts (default: 3)")
    options = parser.parse_args()
    if options.files < 1 or options.runs < 1:
        parser.error("--files and --runs must be above 0")
    cluster = LocalCluster(
        n_workers=WORKERS,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.ERROR,
    )
    with tempfile.TemporaryDirectory() as job, cluster, Client(cluster) as client:
        for rank in range(options.files):
            write_rank(Path(job, f"rank-{rank}.json"), rank, options.files)
        print("\n| Summarising | Files | Seconds | ms per file | Summary KiB |\n| --- | --- | --- | --- | --- |")
        here = report(f"{WORKERS} threads", lambda: tracesum.summarize(job, threads=WORKERS), **vars(options))
        there = report(f"Dask, {WORKERS} workers", lambda: tracesum.dask.summarize(client, job), **vars(options))
    if here != there or {row["count"] for row in there} != {options.files}:
        print("dask: the cluster's answer is wrong", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
