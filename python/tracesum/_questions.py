"""One function for each question. docs/commands.md gives the options and the columns, under the same names."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, overload

from ._call import Inputs, Summary, call, call_and_warn, scratch_folder, warn
from ._options import FilePath, Options, Pairs, RowOptions, SpanOptions, Words, check_keywords
from ._table import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack


def ask(
    question: str,
    paths: Inputs,
    shared: Mapping[str, object],
    allowed: type = Options,
    argument: str | None = None,
    **own: object,
) -> Table:
    check_keywords(question, shared, allowed)
    handle = call_and_warn(question, paths, {**shared, **own}, argument)
    assert handle is not None
    return Table(handle)


def overview(paths: Inputs, **options: Unpack[Options]) -> Table:
    """What the trace is and where its time went, in sections."""
    return ask("overview", paths, options)


def stats(
    paths: Inputs,
    *,
    by: Words | None = None,
    self_time: bool = False,
    exact: bool = False,
    percentiles: str | float | Iterable[float] | None = None,
    truncated_mean: str | float | None = None,
    budget: str | None = None,
    **options: Unpack[Options],
) -> Table:
    """Time per kind and name, or `by` any of kind, name, site, track, rank and file."""
    return ask(
        "stats",
        paths,
        options,
        by=by,
        self_time=self_time,
        exact=exact,
        percentiles=percentiles,
        truncated_mean=truncated_mean,
        budget=budget,
    )


@overload
def spans(paths: Inputs, *, links: bool = False, on_page: None = None, **options: Unpack[Options]) -> Table: ...
@overload
def spans(
    paths: Inputs, *, links: bool = False, on_page: Callable[[Table], object], **options: Unpack[Options]
) -> None: ...
def spans(
    paths: Inputs,
    *,
    links: bool = False,
    on_page: Callable[[Table], object] | None = None,
    **options: Unpack[Options],
) -> Table | None:
    """Every span, or link, one a row. `on_page` gets them a table at a time instead, so they need not fit in memory."""
    if on_page is None:
        return ask("spans", paths, options, links=links)
    take = on_page
    check_keywords("spans", options, Options)
    call_and_warn("spans", paths, {**options, "links": links}, on_page=lambda page: take(Table(page)))
    return None


def tree(paths: Inputs, **options: Unpack[Options]) -> Table:
    """The call tree, merged by path."""
    return ask("tree", paths, options)


def counters(paths: Inputs, *, exact: bool = False, **options: Unpack[Options]) -> Table:
    """The values of each plot or counter."""
    return ask("counters", paths, options, exact=exact)


def gpu(paths: Inputs, *, by: Words | None = None, **options: Unpack[Options]) -> Table:
    """How busy each device was, and, `by` stream, why it was idle."""
    return ask("gpu", paths, options, by=by)


def markers(paths: Inputs, *, scope: str | None = None, **options: Unpack[Options]) -> Table:
    """Host and device time per marker or operator."""
    return ask("markers", paths, options, scope=scope)


def workers(
    paths: Inputs,
    *,
    by: Words | None = None,
    classes: Pairs | None = None,
    sequential: str | None = None,
    **options: Unpack[Options],
) -> Table:
    """Each worker's execution, idle, overhead and fetch time, and then a row ALL for each file."""
    return ask("workers", paths, options, by=by, classes=classes, sequential=sequential)


def ranks(paths: Inputs, *, by: str | None = None, **options: Unpack[Options]) -> Table:
    """One row for each rank of a job, or `by` step or collective."""
    return ask("ranks", paths, options, by=by)


def diff(
    base: Inputs,
    versus: Inputs | None = None,
    *,
    metric: str | None = None,
    per: str | None = None,
    by: str | None = None,
    scope: str | None = None,
    min_change: str | None = None,
    min_delta: str | None = None,
    changed: bool = False,
    fail_above: str | None = None,
    fail_on_new: bool = False,
    **options: Unpack[Options],
) -> Table:
    """What changed from the `base` runs to those of `versus`. A failed gate is counted in the table's `regressions`."""
    return ask(
        "diff",
        base,
        options,
        versus=versus,
        metric=metric,
        per=per,
        by=by,
        scope=scope,
        min_change=min_change,
        min_delta=min_delta,
        changed=changed,
        fail_above=fail_above,
        fail_on_new=fail_on_new,
    )


def clocks(paths: Inputs, *, stamps: bool = False, method: str | None = None, **options: Unpack[RowOptions]) -> Table:
    """How each device's clock fits the host's, in a raw recording or a table of stamps."""
    return ask("clocks", paths, options, RowOptions, stamps=stamps, method=method)


def query(sql: str, paths: Inputs, **options: Unpack[Options]) -> Table:
    """The result of an SQLite query over the traces."""
    return ask("query", paths, options, argument=sql)


def convert(
    paths: Inputs,
    output: FilePath,
    *,
    format: str | None = None,
    metric: str | None = None,
    **options: Unpack[SpanOptions],
) -> None:
    """Writes the chosen events, whole or not at all, in the format that `output`'s suffix names."""
    check_keywords("convert", options, SpanOptions)
    call_and_warn("convert", paths, {**options, "output": output, "metric": metric}, format)


def report(
    paths: Inputs,
    output: FilePath,
    *,
    versus: Inputs | None = None,
    metric: str | None = None,
    per: str | None = None,
    scope: str | None = None,
    min_change: str | None = None,
    min_delta: str | None = None,
    **options: Unpack[SpanOptions],
) -> None:
    """Writes one self-contained HTML page, with a comparison if there is a `versus`."""
    check_keywords("report", options, SpanOptions)
    comparison = {"versus": versus, "metric": metric, "per": per, "min_change": min_change, "min_delta": min_delta}
    call_and_warn("report", paths, {"demangle": True, **options, **comparison, "scope": scope, "output": output})


def is_stream(output: FilePath) -> bool:
    """Whether the library writes it in place, so that it cannot be read back."""
    path = os.fsdecode(output)
    if path in ("-", "/dev/stdout", "/dev/stderr") or path.startswith(("/dev/fd/", "/proc/self/fd/")):
        return True
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def make_summary(paths: Inputs, output: FilePath | None, options: Mapping[str, object], messages: list[str]) -> Summary:
    with closing(ExitStack()) as stack:
        path = scratch_folder(stack) / "summary.tsum" if output is None or is_stream(output) else output
        call("summarize", paths, {**options, "output": path}, messages)
        if output is not None and path is not output:
            call("summarize", path, {"output": output}, [])
        with open(path, "rb") as file:
            return Summary(file.read())


def summarize(
    paths: Inputs, output: FilePath | None = None, *, self_time: bool = False, **options: Unpack[SpanOptions]
) -> Summary:
    """A small summary of traces and of other summaries, which is also written to `output` if there is one."""
    check_keywords("summarize", options, SpanOptions)
    messages: list[str] = []
    try:
        return make_summary(paths, output, {**options, "self_time": self_time}, messages)
    finally:
        warn(messages)
