"""Times each command on usual and awkward traces at one and ten times a size, checks its answers, and passes each
limit that all formats share. Prints Markdown tables."""

from __future__ import annotations

import argparse
import csv
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import shape_traces as traces
from cases import HERE
from run import GROWTH, Failure, print_header, print_row
from shape_traces import Truth

ADDRESS_SPACE, REFUSAL_SECONDS = 2 << 30, 10
MOST_CPU_SECONDS = 120  # So that a quadratic command ends.


class Command(NamedTuple):
    """IN stands for the trace and OUT for a file to write. Each pair of `sums` is a column and a field of Truth."""

    words: str
    sums: tuple[tuple[str, str], ...] = ()
    read_back: bool = False  # The sums are those of `stats` on the file that it wrote.
    rows: str = ""  # The field of Truth that counts its rows.


class Shape(NamedTuple):
    name: str
    write: Callable[[Path, int], Truth]
    size: int  # The larger of the two, at scale 1.
    unit: str
    commands: tuple[Command, ...]


class Limit(NamedTuple):
    name: str
    write: Callable[[Path], None]
    words: str  # A part of the refusal.


class Run(NamedTuple):
    status: int
    cpu_seconds: float
    mib: float
    errors: str


SPANS = (("count", "spans"), ("total_ns", "total_ns"))
STATS = Command("stats --format=csv IN", SPANS)
SELF = Command("stats --self --format=csv IN", SPANS)
BY_TRACK = Command("stats --by=name,track --exact --format=csv IN", SPANS)
OVERVIEW = Command("overview IN")
WINDOW = Command("stats --from=0s --format=csv IN", SPANS)
WITHIN = Command("stats --within=layer --format=csv IN", SPANS[:1])
TREE = Command("tree --format=csv IN", SPANS[:1])
LIST = Command("spans --format=csv IN", (("duration_ns", "total_ns"),), rows="spans")
GPU = Command("gpu --by=stream --format=csv IN", (("ops", "kernels"),))
MARKERS = Command("markers --format=csv IN", (("gpu_busy_ns", "marked_ns"),))
CALLS = Command("markers --kind=api --format=csv IN", (("gpu_ops", "kernels"),))
RANKS = Command("ranks --format=csv IN")
DIFF = Command("diff --format=csv IN IN")
REPORT = Command("report -o OUT.html IN")
TO_PERFETTO = Command("convert -o OUT.pftrace IN", SPANS, read_back=True)
TO_JSON = Command("convert -o OUT.json IN", SPANS, read_back=True)
TO_SQLITE = Command("convert -o OUT.sqlite IN", SPANS, read_back=True)
TO_FOLDED = Command("convert -o OUT.folded IN")
SUMMARIZE = Command("summarize -o OUT.tsum IN", SPANS, read_back=True)
QUERY = Command("query --format=csv 'SELECT count(*) AS n FROM spans' IN", (("n", "spans"),))
CSVEXPORT = Command("csvexport IN")

ORDER = (STATS, SELF, TREE, GPU, MARKERS, TO_PERFETTO)
NESTING = (OVERVIEW, STATS, SELF, WITHIN, GPU, MARKERS, CALLS, REPORT, TO_PERFETTO, TO_JSON, SUMMARIZE, QUERY)
EVERY = (*NESTING, BY_TRACK, WINDOW, TREE, LIST, RANKS, DIFF, TO_SQLITE, TO_FOLDED, CSVEXPORT)
WITHOUT_GPU = tuple(command for command in EVERY if command not in (GPU, CALLS, RANKS))

SHAPES = (
    Shape("usual", traces.usual, 1_000_000, "spans", EVERY),
    Shape("one-line", traces.one_line, 1_000_000, "spans", (STATS, GPU)),
    Shape("reverse", traces.reverse, 1_000_000, "spans", ORDER),
    Shape("names", traces.names, 1_000_000, "names", WITHOUT_GPU),
    Shape("tracks", traces.tracks, 100_000, "threads", WITHOUT_GPU),
    Shape("devices", traces.devices, 100_000, "devices", EVERY),
    Shape("depth", traces.depth, 100_000, "levels", (*NESTING, Command("tree IN"), TO_SQLITE, CSVEXPORT)),
    Shape("overlaps", traces.overlaps, 100_000, "markers", (*NESTING, Command("tree IN"), TO_SQLITE, CSVEXPORT)),
    Shape("one-instant", traces.one_instant, 100_000, "launches", (*NESTING, TREE, TO_SQLITE)),
    Shape("files", traces.files, 2000, "ranks", (*NESTING, TREE, LIST, RANKS, DIFF, TO_SQLITE)),
    Shape(
        "counters", traces.counters, 300_000, "counters", (Command("counters --format=csv IN", rows="samples"), REPORT)
    ),
    Shape(
        "workers",
        traces.workers,
        100_000,
        "workers",
        (OVERVIEW, STATS, Command("workers --format=csv IN"), Command("pjdump IN"), REPORT, SUMMARIZE),
    ),
)

LIMITS = (
    Limit("names", traces.too_many_names, "different names of spans"),
    Limit("bytes of names", traces.too_much_text, "different names take more"),
    Limit("length of a name", traces.too_long_a_name, "MiB"),
    Limit("tracks", traces.too_many_tracks, "other tracks"),
    Limit("depth", traces.too_deep, "nest more than"),
)
LIMITS_CASE = "limits"


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def check_table(path: Path, command: Command, truth: Truth) -> None:
    with path.open() as lines:
        rows = csv.reader(lines)
        header = next(rows)
        columns = [header.index(column) for column, _ in command.sums]
        sums, count = [0] * len(columns), 0
        for row in rows:
            count += 1
            for i, column in enumerate(columns):
                sums[i] += int(row[column])
    found = {field: total for (_, field), total in zip(command.sums, sums)}
    if command.rows:
        found[command.rows] = count
    for field, figure in found.items():
        if figure != getattr(truth, field):
            raise Failure(f"it gives {figure} for {field}, not {getattr(truth, field)}")


class Bench:
    def __init__(self, build: Path, scratch: Path, scale: float) -> None:
        self.tracesum, self.measure = str(build / "tracesum"), str(build / "bench" / "measure")
        self.scratch, self.printed = scratch, scratch / "printed"
        self.scale = scale
        self.failures: list[str] = []

    def run(self, words: list[str], address_space: int = 0) -> Run:
        def set_limits() -> None:
            resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))
            if address_space:
                resource.setrlimit(resource.RLIMIT_AS, (address_space, address_space))

        report, before = self.scratch / "cost", cpu_of_children()
        with self.printed.open("wb") as out:
            command = [self.measure, str(report), self.tracesum, *words]
            done = subprocess.run(command, stdout=out, stderr=subprocess.PIPE, text=True, preexec_fn=set_limits)
        kib = report.read_text().split()[1]
        return Run(done.returncode, cpu_of_children() - before, int(kib) / 1024, done.stderr.strip())

    def succeed(self, words: list[str]) -> Run:
        run = self.run(words)
        if run.status != 0:
            raise Failure(f"status {run.status}: {run.errors}")
        return run

    def ask(self, command: Command, trace: Path, truth: Truth) -> Run:
        stem = str(self.scratch / "out")
        words = [str(trace) if word == "IN" else word.replace("OUT", stem) for word in shlex.split(command.words)]
        run = self.succeed(words)
        for written in self.scratch.glob("out.*"):
            if command.read_back:
                self.succeed(["stats", "--by=kind", "--format=csv", str(written)])
            written.unlink()
        if command.sums or command.rows:
            check_table(self.printed, command, truth)
        return run

    def report_shape(self, shape: Shape) -> None:
        small = max(1, round(shape.size * self.scale / GROWTH))
        folder = self.scratch / "traces"
        folder.mkdir()
        inputs = [(folder / str(size), shape.write(folder / str(size), size)) for size in (small, GROWTH * small)]
        heading = f"`{shape.name}`: {small:,} and {GROWTH * small:,} {shape.unit}"
        print_header(heading, "CPU s at 1×", f"At {GROWTH}×", "Ratio", f"Peak MiB at {GROWTH}×")
        for command in shape.commands:
            label = " ".join(word for word in command.words.split() if word not in ("IN", "--format=csv"))
            try:
                one, ten = (self.ask(command, trace, truth) for trace, truth in inputs)
            except Failure as failure:
                for written in self.scratch.glob("out.*"):
                    written.unlink()
                self.failures.append(f"{shape.name}, {label}: {failure}")
                continue
            times = (f"{one.cpu_seconds:.3f}", f"{ten.cpu_seconds:.3f}", f"{ten.cpu_seconds / one.cpu_seconds:.1f}")
            print_row(f"`{label}`", *times, f"{ten.mib:.0f}")
        shutil.rmtree(folder)

    def report_limits(self) -> None:
        print_header("Past the limit on", "Command", "CPU s", "Peak MiB", "Says")
        trace = self.scratch / "trace.json"
        for limit in LIMITS:
            limit.write(trace)
            for words in (["overview"], ["stats", "--self"], ["tree"]):
                run = self.run([*words, str(trace)], ADDRESS_SPACE)
                said = run.errors.rpartition(f"{trace}: ")[2]
                print_row(limit.name, f"`{' '.join(words)}`", f"{run.cpu_seconds:.2f}", f"{run.mib:.0f}", said)
                if run.status != 1 or limit.words not in said or run.cpu_seconds > REFUSAL_SECONDS:
                    self.failures.append(f"{limit.name}, {words[0]}: no clear refusal within {REFUSAL_SECONDS} s")


def parse_options() -> argparse.Namespace:
    names = [*(shape.name for shape in SHAPES), LIMITS_CASE]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="SHAPE", help=f"{', '.join(names)} (default: all)")
    parser.add_argument("--scale", type=float, default=1.0, help="size of the traces; below 1 leaves out the limits")
    parser.add_argument("--build", type=Path, default=HERE.parent / "build", help="the build folder")
    options = parser.parse_args()
    for name in options.cases:
        if name not in names:
            parser.error(f"unknown shape '{name}'; choose from {', '.join(names)}")
    if not 0 < options.scale < float("inf"):
        parser.error("--scale must be above 0")
    if not (options.build / "bench" / "measure").exists():
        parser.error(f"{options.build} lacks the benchmark's programs; run 'make bench'")
    options.cases = options.cases or (names if options.scale >= 1 else names[:-1])
    return options


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory(dir=options.build / "bench") as scratch:
        bench = Bench(options.build, Path(scratch), options.scale)
        for shape in SHAPES:
            if shape.name in options.cases:
                bench.report_shape(shape)
        if LIMITS_CASE in options.cases:
            bench.report_limits()
    for line in bench.failures:
        print(line, file=sys.stderr)
    return 1 if bench.failures else 0


if __name__ == "__main__":
    sys.exit(main())
