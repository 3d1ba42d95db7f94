"""Writes the traces that shapes.py times. Each writer takes a path and a size, and says what it wrote."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

# The category, name, process, thread, start, duration and launch id (0 for none). Times are microseconds.
Event = tuple[str, str, int, int, int, int, int]

HOST, MARKER, CALL, KERNEL = "cpu_op", "user_annotation", "cuda_runtime", "kernel"

PAJE_HEADER = """\
%EventDef PajeDefineContainerType 1\n% Alias string\n% Type string\n% Name string\n%EndEventDef
%EventDef PajeDefineStateType 3\n% Alias string\n% Type string\n% Name string\n%EndEventDef
%EventDef PajeCreateContainer 7\n% Time date\n% Alias string\n% Type string\n% Container string\n% Name string
%EndEventDef
%EventDef PajeDestroyContainer 8\n% Time date\n% Name string\n% Type string\n%EndEventDef
%EventDef PajeSetState 10\n% Time date\n% Container string\n% Type string\n% Value string\n%EndEventDef
1 P 0 Program\n1 Mn P "Memory Node"\n1 T Mn Thread\n1 W T Worker\n3 WS W "Worker State"
7 0 p P 0 program\n7 0 mn0 Mn p MEMNODE0
"""


class Truth(NamedTuple):
    """What a trace holds, by construction."""

    spans: int = 0
    total_ns: int = 0
    kernels: int = 0
    samples: int = 0
    marked_ns: int = 0  # The device time under each marker, added up.


def write_events(path: Path, events: Iterable[Event], head: str = "", end: str = "\n") -> Truth:
    spans = total = kernels = 0
    with path.open("w") as out:
        out.write(f'{{{head}"schemaVersion":1,"traceEvents":[')
        for category, name, pid, tid, start, duration, launch in events:
            place = f',"device":{pid},"stream":{tid}' if category == KERNEL else ""
            args = f',"args":{{"correlation":{launch}{place}}}' if launch else ""
            out.write(
                f'{"," if spans else ""}{end}{{"ph":"X","cat":"{category}","name":"{name}","pid":{pid},"tid":{tid},'
                f'"ts":{start + 1},"dur":{duration}{args}}}'
            )
            spans += 1
            total += duration
            kernels += category == KERNEL
        out.write("]}")
    return Truth(spans, 1000 * total, kernels)


def launches(indices: Iterable[int], places: int = 1) -> Iterator[Event]:
    """A marker around an operator around a call, and its kernel of 2 microseconds, for each index."""
    for i in indices:
        yield MARKER, f"layer {i % 20}", 1, 1 + i % places, 10 * i, 9, 0
        yield HOST, f"op {i % 100}", 1, 1 + i % places, 10 * i + 1, 7, 0
        yield CALL, "launch", 1, 1 + i % places, 10 * i + 2, 3, i + 1
        yield KERNEL, f"kernel {i % 50}", 2 + i % places, 7, 10 * i + 6, 2, i + 1


def usual(path: Path, size: int) -> Truth:
    return write_events(path, launches(range(size // 4)))._replace(marked_ns=size // 4 * 2000)


def one_line(path: Path, size: int) -> Truth:
    return write_events(path, launches(range(size // 4)), end="")._replace(marked_ns=size // 4 * 2000)


def reverse(path: Path, size: int) -> Truth:
    return write_events(path, reversed(list(launches(range(size // 4)))))._replace(marked_ns=size // 4 * 2000)


def devices(path: Path, size: int) -> Truth:
    return write_events(path, launches(range(size), places=size))._replace(marked_ns=size * 2000)


def names(path: Path, size: int) -> Truth:
    return write_events(path, ((MARKER, f"layer {i}", 1, 1, 10 * i, 1 + i % 7, 0) for i in range(size)))


def tracks(path: Path, size: int) -> Truth:
    return write_events(path, ((MARKER, f"layer {i % 20}", 1, 1 + i, i, 5, 0) for i in range(size)))


def depth(path: Path, size: int) -> Truth:
    """Each marker launches one kernel and then holds all the later markers."""

    def events() -> Iterator[Event]:
        for i in range(size):
            yield MARKER, f"layer {i % 20}", 1, 1, 10 * i, 11 * size - 11 * i, 0
            yield CALL, "launch", 1, 1, 10 * i + 2, 3, i + 1
            yield KERNEL, "kernel", 2, 7, 10 * i + 6, 2, i + 1

    return write_events(path, events())._replace(marked_ns=size * (size + 1) // 2 * 2000)


def overlaps(path: Path, size: int) -> Truth:
    """No marker holds another, and each is open during all the later launches. All the kernels overlap too."""

    def events() -> Iterator[Event]:
        for i in range(size):
            yield MARKER, f"layer {i % 20}", 1, 1, 10 * i, 10 * size, 0
            yield CALL, "launch", 1, 1, 10 * i + 2, 3, i + 1
            yield KERNEL, "kernel", 2, 7, 10 * i + 6, 10 * size, i + 1

    marked = sum(10 * size + 10 * later for later in range(size))
    return write_events(path, events())._replace(marked_ns=1000 * marked)


def one_instant(path: Path, size: int) -> Truth:
    """Calls of no length, all at one time inside one marker."""

    def events() -> Iterator[Event]:
        yield MARKER, "layer 0", 1, 1, 0, 9, 0
        for i in range(size):
            yield CALL, "launch", 1, 1, 2, 0, i + 1
            yield KERNEL, "kernel", 2, 7, 10 * i + 6, 2, i + 1

    return write_events(path, events())._replace(marked_ns=size * 2000)


def files(path: Path, size: int) -> Truth:
    path.mkdir()
    each = 25
    written = [
        write_events(path / f"{rank}.json", launches(range(each)), f'"distributedInfo":{{"rank":{rank}}},')
        for rank in range(size)
    ]
    return Truth(*map(sum, zip(*written)))._replace(marked_ns=size * each * 2000)


def counters(path: Path, size: int) -> Truth:
    samples = (f'{{"ph":"C","name":"load {i}","pid":1,"ts":{i},"args":{{"value":{i % 9}}}}}' for i in range(size))
    path.write_text("[" + ",\n".join(samples) + "]")
    return Truth(samples=size)


def workers(path: Path, size: int) -> Truth:
    """A StarPU run whose workers each compute for 2 ms and sleep for 1."""
    with path.open("w") as out:
        out.write(PAJE_HEADER)
        out.writelines(f"7 0 t{i} T mn0 T{i}\n7 0 w{i} W t{i} CPU{i}\n10 0 w{i} WS gemm\n" for i in range(size))
        out.writelines(f"10 2 w{i} WS Sleeping\n" for i in range(size))
        out.writelines(f"8 3 t{i} T\n" for i in range(size))
    return Truth(2 * size, 3_000_000 * size)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w") as out:
        out.write("[")
        out.writelines(lines)
        out.write('{"ph":"M"}]')


def too_many_names(path: Path) -> None:
    write_lines(path, (f'{{"ph":"X","name":"job {i}","ts":{i},"dur":1}},\n' for i in range(4_100_000)))


def too_much_text(path: Path) -> None:
    write_lines(path, (f'{{"ph":"X","name":"{i:010000}","ts":{i},"dur":1}},\n' for i in range(55_000)))


def too_long_a_name(path: Path) -> None:
    write_lines(path, [f'{{"ph":"X","name":"{"n" * (17 << 20)}","ts":1,"dur":1}},\n'])


def too_many_tracks(path: Path) -> None:
    write_lines(path, (f'{{"ph":"X","name":"f","tid":{i},"ts":1,"dur":1}},\n' for i in range(2_100_000)))


def too_deep(path: Path) -> None:
    write_lines(path, (f'{{"ph":"X","name":"f","ts":{i},"dur":{9_000_000 - 2 * i}}},\n' for i in range(4_100_000)))
