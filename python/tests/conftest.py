"""These tests run on an installed package: see scripts/with-python."""

import json

import pytest


def write_trace(path, events, **header):
    path.write_text(json.dumps({**header, "traceEvents": events}))
    return path


def span(name, ts, dur, **more):
    return {"ph": "X", "name": name, "ts": ts, "dur": dur, "pid": 1, "tid": 1, **more}


def write_rank(path, rank, ranks):
    """Rank r computes for 100 + r us. Every all-reduce ends at 500 us."""
    on_device = {"cat": "kernel", "pid": 0, "tid": 7}
    events = [
        span("step", 0, 600, cat="user_annotation"),
        span("cudaLaunchKernel", 1, 2, cat="cuda_runtime", args={"correlation": 1}),
        span("cudaLaunchKernel", 4, 2, cat="cuda_runtime", args={"correlation": 2}),
        span("gemm", 10, 100 + rank, args={"device": 0, "stream": 7, "correlation": 1}, **on_device),
        span(
            "ncclKernel_AllReduce",
            110 + rank,
            390 - rank,
            args={"device": 0, "stream": 7, "correlation": 2},
            **on_device,
        ),
    ]
    return write_trace(path, events, distributedInfo={"rank": rank, "world_size": ranks})


@pytest.fixture
def make_job(tmp_path):
    def make(ranks):
        folder = tmp_path / "job"
        folder.mkdir()
        for rank in range(ranks):
            write_rank(folder / f"rank-{rank}.json", rank, ranks)
        return folder

    return make


@pytest.fixture
def trace(tmp_path):
    counter = {"ph": "C", "name": "queue", "ts": 5, "pid": 1, "args": {"value": 4}}
    return write_trace(tmp_path / "trace.json", [span("f", 0, 100), span("g", 10, 20), span("g", 40, 30), counter])
