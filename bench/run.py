"""Times tracesum beside a floor and any peers, checks its answers, and prints Markdown tables."""

from __future__ import annotations

import argparse
import gzip
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from cases import CASES, HERE, KINETO, STATS, Answer, Case, Rival, Workload, read_stats

RECORD_CASE, ENQUEUES = "record", 200_000
JOB_CASE, RANKS, JOB_MOST_MIB, JOB_LEAST_SHARE = "job", 1000, 256, 0.8
RANK_SPANS = 5000
GROWTH = 10
# Memory counts as flat up to this much more: a small trace does not fill every buffer.
FLAT_FACTOR, FLAT_SLACK_MIB = 1.25, 16


class Failure(Exception):
    """A program failed, or tracesum's answer is wrong."""


class Cost(NamedTuple):
    seconds: float
    mib: float


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def load_answer(path: Path) -> Answer:
    rows = (line.split("\t") for line in path.read_text().splitlines())
    return {name: (int(count), int(total)) for count, total, name in rows}


def compare(got: Answer, right: Answer) -> None:
    for name in sorted(got.keys() | right.keys()):
        if got.get(name) != right.get(name):
            raise Failure(f"the count and total of {name} are {got.get(name)}, not {right.get(name)}")


def write_ranks(trace: Path, folder: Path) -> Path:
    """Copies a JSON trace once for each rank, and states the rank in it."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    members = trace.read_bytes().removeprefix(b"{")
    for rank in range(RANKS):
        stated = f'{{"distributedInfo": {{"rank": {rank}, "world_size": {RANKS}}},'
        (folder / f"rank{rank}.json").write_bytes(stated.encode() + members)
    return folder


class Bench:
    def __init__(self, build: Path, scale: float, runs: int) -> None:
        self.tracesum = str(build / "tracesum")
        self.tools = build / "bench"
        self.data = self.tools / "data"
        self.report = self.data / "cost"
        self.scale = scale
        self.runs = runs
        self.data.mkdir(parents=True, exist_ok=True)

    def spans(self, workload: Workload) -> int:
        return max(1, round(workload.spans * self.scale))

    def answer_path(self, workload: Workload, spans: int) -> Path:
        return self.data / f"{workload.generator}-{spans}.answer"

    @contextmanager
    def generating(self, workload: Workload, spans: int) -> Iterator[IO[bytes]]:
        command = [str(self.tools / "generate"), workload.generator, str(spans), str(self.answer_path(workload, spans))]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as generator:
            assert generator.stdout
            yield generator.stdout
        if generator.returncode != 0:
            raise Failure(f"the generator ended with status {generator.returncode}")

    def trace_file(self, workload: Workload) -> Path:
        """Generates the file, unless this build of the generator already has."""
        spans = self.spans(workload)
        path = self.data / f"{workload.generator}-{spans}{workload.suffix}"
        built = (self.tools / "generate").stat().st_mtime
        if all(file.exists() and file.stat().st_mtime > built for file in (path, self.answer_path(workload, spans))):
            return path
        partial = self.data / "partial"
        with self.generating(workload, spans) as trace:
            if path.suffix == ".gz":
                with gzip.GzipFile(partial, "wb", compresslevel=6, mtime=0) as packed:
                    shutil.copyfileobj(trace, packed)
            else:
                with partial.open("wb") as plain:
                    shutil.copyfileobj(trace, plain)
        return partial.replace(path)

    def measured(self, command: Sequence[str]) -> list[str]:
        return [str(self.tools / "measure"), str(self.report), *command]

    def cost_of(self, command: Sequence[str], status: int) -> Cost:
        if status != 0:
            raise Failure(f"{' '.join(command)} ended with status {status}")
        seconds, kib = self.report.read_text().split()
        return Cost(float(seconds), int(kib) / 1024)

    def time(self, command: Sequence[str]) -> Cost:
        quiet = subprocess.DEVNULL
        run = subprocess.run(self.measured(command), stdin=quiet, stdout=quiet, stderr=quiet)
        return self.cost_of(command, run.returncode)

    def time_in_turns(self, *commands: Sequence[str]) -> list[Cost]:
        """The least time and the most memory of each. Taking turns spreads a slow spell over all of them."""
        rounds = [[self.time(command) for command in commands] for _ in range(self.runs)]
        return [Cost(min(c.seconds for c in costs), max(c.mib for c in costs)) for costs in zip(*rounds)]

    def ask(self, case: Case, path: str, stdin: IO[bytes] | None = None) -> tuple[Answer, Cost]:
        command = [self.tracesum, *case.arguments, path]
        # With no temporary folder, a pipe is not copied to the disk in case of a second pass.
        env = {**os.environ, "TMPDIR": str(self.data / "absent")} if stdin else None
        with subprocess.Popen(self.measured(command), stdin=stdin, stdout=subprocess.PIPE, text=True, env=env) as run:
            assert run.stdout
            answer = case.read_answer(run.stdout)
        return answer, self.cost_of(command, run.returncode)

    def found(self, rivals: Sequence[Rival], trace: Path) -> Iterator[tuple[str, list[str]]]:
        for label, (name, *arguments) in rivals:
            program = shutil.which(name, path=self.tools) or shutil.which(name)
            # tracesum itself may be installed under a peer's name.
            if program and Path(program).resolve().name != "tracesum":
                yield label, [program, *arguments, str(trace)]

    def report_speed(self, case: Case) -> None:
        trace = self.trace_file(case.workload)
        if case.beside:
            self.trace_file(case.beside)
        right = load_answer(self.answer_path(case.workload, self.spans(case.workload)))
        compare(self.ask(case, str(trace))[0], case.expect(right))
        floor_label, floor_command = next(self.found(case.floors, trace))
        ours, floor = self.time_in_turns([self.tracesum, *case.arguments, str(trace)], floor_command)

        def cells(cost: Cost) -> list[str]:
            return [f"{cost.seconds:.3f}", f"{cost.seconds / floor.seconds:.2f}", f"{cost.mib:.0f}"]

        print_row(f"`{case.name}`", f"{trace.stat().st_size / 1e6:.1f}", "**tracesum**", *cells(ours))
        print_row("", "", f"floor: {floor_label}", *cells(floor))
        for label, command in self.found(case.peers, trace):
            try:
                print_row("", "", label, *cells(self.time(command)))
            except Failure:
                print_row("", "", label, "failed", "", "")
        if case.writes_page:
            print_row("", "", "tracesum stats", *cells(*self.time_in_turns([self.tracesum, *STATS, str(trace)])))
            page = subprocess.run([self.tracesum, *case.arguments, "-q", str(trace)], stdout=subprocess.PIPE).stdout
            print_row("", "", f"the page: {len(page) / 1e6:.1f} MB", "", "", "")
        if case.sorted_twin:
            files = (trace, self.trace_file(case.sorted_twin))
            unsorted, in_order = self.time_in_turns(*([self.tracesum, *case.arguments, str(file)] for file in files))
            print_row("", "", "tracesum, on the sorted trace", *cells(in_order))
            if self.scale >= 1 and unsorted.seconds > 2 * in_order.seconds:
                raise Failure("it costs more than twice as much as on the sorted trace")

    def peak_through_pipe(self, case: Case, spans: int) -> float:
        with self.generating(case.workload, spans) as trace:
            answer, cost = self.ask(case, "-", trace)
        compare(answer, case.expect(load_answer(self.answer_path(case.workload, spans))))
        return cost.mib

    def report_memory(self, case: Case) -> None:
        spans = self.spans(case.workload)
        small, large = self.peak_through_pipe(case, spans), self.peak_through_pipe(case, GROWTH * spans)
        print_row(f"`{case.name}`", f"{spans:,}", f"{small:.0f}", f"{large:.0f}")
        if large > small * FLAT_FACTOR + FLAT_SLACK_MIB:
            raise Failure("its memory grows with the trace")

    def output_of(self, command: Sequence[str]) -> str:
        run = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
        if run.returncode != 0:
            raise Failure(f"{' '.join(command)} ended with status {run.returncode}")
        return run.stdout

    def report_job(self) -> None:
        """Many rank files, beside one large file. Each rank has its own 400 or so names to learn."""
        one_rank, single = KINETO._replace(spans=RANK_SPANS), self.trace_file(KINETO)
        folder, summary = write_ranks(self.trace_file(one_rank), self.data / "job"), self.data / "job.tsum"
        sizes = (sum(file.stat().st_size for file in folder.iterdir()), single.stat().st_size)
        print_header(f"{RANKS:,} ranks, {sizes[0] / 1e6:.0f} MB", "Seconds", "MB/s", "Of one file's MB/s", "Peak MiB")
        misses = []
        for arguments in (STATS, ("ranks", "--format=csv"), ("summarize", "-o", str(summary))):
            one, many = self.time_in_turns(*([self.tracesum, *arguments, str(path)] for path in (single, folder)))
            speed = sizes[0] / many.seconds
            share = speed / (sizes[1] / one.seconds)
            cells = (f"{many.seconds:.3f}", f"{speed / 1e6:.0f}", f"{share:.0%}", f"{many.mib:.0f}")
            print_row(f"`{arguments[0]}`", *cells)
            if many.mib > JOB_MOST_MIB or (share < JOB_LEAST_SHARE and self.scale >= 1):
                misses.append(arguments[0])
        (read,) = self.time_in_turns([self.tracesum, *STATS, str(summary)])
        label = f"`stats` of the {summary.stat().st_size / 1e3:.0f} kB summary"
        print_row(label, f"{read.seconds:.3f}", "", "", f"{read.mib:.0f}")
        each = load_answer(self.answer_path(one_rank, self.spans(one_rank)))
        right = {name: (RANKS * count, RANKS * total) for name, (count, total) in each.items()}
        for path in (folder, summary):
            compare(read_stats(self.output_of([self.tracesum, *STATS, str(path)]).splitlines()), right)
        shutil.rmtree(folder)
        if misses:
            raise Failure(f"{', '.join(misses)}: over {JOB_MOST_MIB} MiB or under {JOB_LEAST_SHARE:.0%} of the speed")

    def report_recording(self) -> None:
        """Medians, since the driver's threads make the least time a matter of luck."""
        program, raw = self.tools / "enqueue", self.data / "enqueue.tsrec"
        if not program.exists():
            raise Failure("it was built without OpenCL")
        count = max(1, round(ENQUEUES * self.scale))
        commands = {
            "plain": [str(program), "plain", str(count)],
            "profiled": [str(program), "profiled", str(count)],
            "**recorded**": [self.tracesum, "record", "-o", str(raw), str(program), "plain", str(count)],
        }
        rounds = [{label: self.output_of(c).split() for label, c in commands.items()} for _ in range(self.runs)]
        kernels = self.output_of([self.tracesum, "stats", "--kind=kernel", "--format=csv", str(raw)])
        found = sum(runs for runs, _ in read_stats(kernels.splitlines()).values())
        if found != count + 1:
            raise Failure(f"{found} kernels were recorded, not {count + 1}")
        print_header("OpenCL queue", "µs per enqueue", "CPU µs per enqueue, all threads")
        for label in commands:
            print_row(label, *(f"{statistics.median(int(r[label][i]) for r in rounds) / 1000:.2f}" for i in (0, 1)))


def parse_options() -> argparse.Namespace:
    names = [*(case.name for case in CASES), JOB_CASE, RECORD_CASE]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"{', '.join(names)} (default: all)")
    parser.add_argument("--scale", type=float, default=1.0, help="size of the traces (default: 1)")
    parser.add_argument("--runs", type=int, default=5, help="timed runs of tracesum and the floor (default: 5)")
    parser.add_argument("--build", type=Path, default=HERE.parent / "build", help="the build folder")
    options = parser.parse_args()
    for name in options.cases:
        if name not in names:
            parser.error(f"unknown case '{name}'; choose from {', '.join(names)}")
    if not 0 < options.scale < float("inf") or options.runs < 1:
        parser.error("--scale and --runs must be above 0")
    if not (options.build / "bench" / "generate").exists():
        parser.error(f"{options.build} lacks the benchmark's programs; run 'make bench'")
    return options


def main() -> int:
    options = parse_options()
    bench = Bench(options.build, options.scale, options.runs)
    chosen = [case for case in CASES if not options.cases or case.name in options.cases]
    flat = [case for case in chosen if case.flat_memory]
    tables = (
        (bench.report_speed, chosen, ["Case", "Input MB", "Program", "Seconds", "× floor", "Peak MiB"]),
        (bench.report_memory, flat, ["Through a pipe", "Spans", "Peak MiB", f"At {GROWTH} times the spans"]),
    )
    failures = []
    for report, cases, header in tables:
        if cases:
            print_header(*header)
        for case in cases:
            try:
                report(case)
            except Failure as failure:
                failures.append(f"{case.name}: {failure}")
    for name, run in ((JOB_CASE, bench.report_job), (RECORD_CASE, bench.report_recording)):
        try:
            if not options.cases or name in options.cases:
                run()
        except Failure as failure:
            failures.append(f"{name}: {failure}")
    for line in failures:
        print(line, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
