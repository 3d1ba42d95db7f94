"""What the benchmark runs. A new case is one row of CASES."""

from __future__ import annotations

import csv
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent

# The count and the total nanoseconds of each name.
Answer = dict[str, tuple[int, int]]


class Workload(NamedTuple):
    generator: str
    spans: int  # At scale 1.
    suffix: str  # One that ends in .gz is compressed.


class Rival(NamedTuple):
    """A floor or a peer. Its program is sought among the benchmark's own, then on the PATH. The trace comes last."""

    label: str
    command: tuple[str, ...]


class Case(NamedTuple):
    name: str
    workload: Workload
    arguments: tuple[str, ...]
    read_answer: Callable[[Iterable[str]], Answer]
    floors: tuple[Rival, ...]  # The first that exists is used.
    peers: tuple[Rival, ...]
    flat_memory: bool = False  # Its memory must not grow with the trace.
    expect: Callable[[Answer], Answer] = dict  # What it must say, from what the generator wrote.
    sorted_twin: Workload | None = None  # The same records in order of time, on which it may be at most twice as fast.
    beside: Workload | None = None  # A second file, which tracesum finds in the same folder.
    writes_page: bool = False  # Its size is shown, and its time beside that of `stats`.


def read_stats(lines: Iterable[str]) -> Answer:
    return {row["name"]: (int(row["count"]), int(row["total_ns"])) for row in csv.DictReader(lines)}


def read_devices(lines: Iterable[str]) -> Answer:
    return {row["device"]: (int(row["ops"]), int(row["busy_ns"])) for row in csv.DictReader(lines)}


def expect_one_device(written: Answer) -> Answer:
    """The generator's kernels never overlap."""
    kernels = [figures for name, figures in written.items() if name.startswith("void ")]
    return {"0": (sum(count for count, _ in kernels), sum(total for _, total in kernels))}


def read_operators(lines: Iterable[str]) -> Answer:
    return {row["name"]: (int(row["gpu_ops"]), int(row["host_ns"])) for row in csv.DictReader(lines)}


def expect_operators(written: Answer) -> Answer:
    """Each call of an operator launches one kernel."""
    return {name: figures for name, figures in written.items() if name.startswith("aten::")}


def read_unwrapped(lines: Iterable[str]) -> Answer:
    rows = csv.reader(lines)
    header = next(rows, None)
    if header is None:
        return {}
    name, duration = header.index("name"), header.index("exec_time_ns")
    counts: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for row in rows:
        counts[row[name]] += 1
        totals[row[name]] += int(row[duration])
    return {key: (counts[key], totals[key]) for key in counts}


def read_worker_states(lines: Iterable[str]) -> Answer:
    return {row["state"]: (0, int(row["total_ns"])) for row in csv.DictReader(lines) if row["state"] != "ALL"}


def expect_worker_states(written: Answer) -> Answer:
    return {name: (0, total) for name, (_, total) in written.items()}


def read_dump(lines: Iterable[str]) -> Answer:
    """StarPU's unit is the millisecond, so six decimals are nanoseconds."""
    answer: Answer = {}
    for line in lines:
        if line.startswith("State"):
            *_, duration, _, name = line.rstrip().split(", ")
            count, total = answer.get(name, (0, 0))
            answer[name] = (count + 1, total + int(duration.replace(".", "")))
    return answer


def read_end_markers(lines: Iterable[str]) -> Answer:
    answer: Answer = {}
    for row in csv.DictReader(lines):
        regions, executions = answer.get(row["end_block"], (0, 0))
        # On the start's block, the end also counts the execution that fired the start.
        shared = row["start_count"] != "0" and row["start_block"] == row["end_block"]
        answer[row["end_block"]] = (regions + 1, executions + int(row["end_count"]) - shared)
    return answer


def read_report(lines: Iterable[str]) -> Answer:
    page = "".join(lines)
    report, _ = json.JSONDecoder().raw_decode(page, page.index('{"version":'))
    names = [column["name"] for column in report["stats"]["columns"]]
    rows = [dict(zip(names, row)) for row in report["stats"]["rows"]]
    return {report["strings"][row["name"]]: (row["count"], row["total_ns"]) for row in rows}


def read_clusters(lines: Iterable[str]) -> Answer:
    return {row["cluster"]: (int(row["regions"]), int(row["cluster_instructions"])) for row in csv.DictReader(lines)}


KINETO = Workload("kineto", 1_220_000, ".json")
KINETO_GZIP = KINETO._replace(suffix=".json.gz")
PAJE = Workload("paje", 5_000_000, ".paje")
PAJE_UNSORTED = PAJE._replace(generator="paje-unsorted")
PERFETTO = Workload("perfetto", 2_000_000, ".pftrace")
DENSE_PROFILE = Workload("dense-profile", 28_000, ".txt")
BLOCK_TABLE = Workload("block-table", 0, ".txt")
RPD = Workload("rpd", 4_000_000, ".rpd")
TRACY = Workload("tracy", 20_000_000, ".tracy")
VECTORS = Workload("vectors", 15_600_000, ".bb")

PARSING = (Rival("simdjson", ("floor_simdjson",)), Rival("reading", ("floor", "bytes")))
READING = (Rival("reading", ("floor", "bytes")),)
INFLATING = (Rival("inflating", ("floor", "bytes")),)
DECOMPRESSING = (Rival("decompressing", ("floor", "tracy")),)

TRACE_PROCESSOR = (
    Rival("trace_processor", ("trace_processor", "-q", str(HERE / "stats.sql"))),
    Rival("trace_processor_shell", ("trace_processor_shell", "-q", str(HERE / "stats.sql"))),
)
JSON_PEERS = (*TRACE_PROCESSOR, Rival("Python json", (sys.executable, str(HERE / "peer_json.py"))))
PJ_DUMP = (Rival("pj_dump", ("pj_dump",)),)
PJ_DUMP_QUIET = (Rival("pj_dump -q", ("pj_dump", "-q")),)
SQLITE_SHELL = (Rival("sqlite3", ("sqlite3", "-readonly", "-bail", "-init", str(HERE / "rpd_stats.sql"))),)
CSVEXPORT = (Rival("tracy-csvexport", ("tracy-csvexport",)),)
CSVEXPORT_UNWRAP = (Rival("tracy-csvexport -u", ("tracy-csvexport", "-u")),)

STATS = ("stats", "--format=csv")
WORKERS = ("workers", "--by=state", "--format=csv")
REGION_MARKERS = ("regions", "markers", "--quiet", "--format=csv")
OPERATORS = ("markers", "--kind=host", "--format=csv")
GROUP_BY = "SELECT name, count(*) AS count, sum(duration_ns) AS total_ns FROM spans GROUP BY kind, name"

CASES = (
    Case("json-stats", KINETO, STATS, read_stats, PARSING, JSON_PEERS, flat_memory=True),
    Case("json-gpu", KINETO, ("gpu", "--format=csv"), read_devices, PARSING, (), expect=expect_one_device),
    Case("json-markers", KINETO, OPERATORS, read_operators, PARSING, (), expect=expect_operators),
    Case("json-query", KINETO, ("query", "--format=csv", GROUP_BY), read_stats, PARSING, TRACE_PROCESSOR),
    Case("gzip-stats", KINETO_GZIP, STATS, read_stats, INFLATING, JSON_PEERS),
    Case("paje-stats", PAJE, STATS, read_stats, READING, (), flat_memory=True),
    Case("paje-workers", PAJE, WORKERS, read_worker_states, READING, PJ_DUMP_QUIET, expect=expect_worker_states),
    Case("paje-unsorted", PAJE_UNSORTED, STATS, read_stats, READING, (), sorted_twin=PAJE),
    Case("paje-dump", PAJE, ("pjdump",), read_dump, READING, PJ_DUMP),
    Case("pftrace-stats", PERFETTO, STATS, read_stats, READING, TRACE_PROCESSOR, flat_memory=True),
    Case("region-select", VECTORS, ("regions", "select", "--format=csv"), read_clusters, READING, ()),
    Case("rpd-stats", RPD, STATS, read_stats, READING, SQLITE_SHELL),
    Case("tracy-stats", TRACY, STATS, read_stats, DECOMPRESSING, CSVEXPORT, flat_memory=True),
    Case("region-markers", DENSE_PROFILE, REGION_MARKERS, read_end_markers, READING, (), beside=BLOCK_TABLE),
    Case("json-report", KINETO, ("report",), read_report, PARSING, (), writes_page=True),
    Case("tracy-report", TRACY, ("report",), read_report, DECOMPRESSING, (), writes_page=True),
    Case("tracy-unwrap", TRACY, ("csvexport", "-u"), read_unwrapped, DECOMPRESSING, CSVEXPORT_UNWRAP),
)
