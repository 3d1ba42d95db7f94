"""A real scheduler and two worker processes, on loopback."""

import logging
import os
import signal
import subprocess
import sys
import time
import warnings
from pathlib import Path

import pytest
import tracesum
import tracesum.dask
from conftest import write_rank
from dask.sizeof import sizeof
from distributed import Client, LocalCluster, WorkerPlugin
from tracesum.dask import _graph, _tasks


@pytest.fixture(scope="module")
def client():
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
    )
    with cluster, Client(cluster) as client:
        yield client


def answers(inputs):
    tables = [tracesum.stats(inputs), tracesum.gpu(inputs), tracesum.markers(inputs), tracesum.ranks(inputs)]
    return [table.rows for table in (*tables, tracesum.ranks(inputs, by="collective"))]


def warnings_of(summarize, *arguments):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        summarize(*arguments)
    return sorted(str(warning.message) for warning in caught if warning.category is tracesum.TraceWarning)


@pytest.mark.parametrize("ranks", [1, 3, 4, 28])
def test_a_tree_of_any_depth_gives_the_local_answer(client, make_job, monkeypatch, ranks):
    monkeypatch.setattr(_graph, "FAN_IN", 3)
    job = make_job(ranks)
    summary = tracesum.dask.summarize(client, job)
    assert bytes(summary) == bytes(tracesum.summarize(job))
    assert tracesum.stats(summary, filter="gemm")[0]["total_ns"] == sum(1000 * (100 + rank) for rank in range(ranks))


def test_options_reach_the_workers(client, make_job):
    job, options = make_job(2), {"self_time": True, "rename": {"gemm": "math"}, "to": "50us"}
    assert tracesum.dask.summarize(client, job, **options) == tracesum.summarize(job, **options)
    with pytest.raises(tracesum.UsageError):
        tracesum.dask.summarize(client, job, to="soon")


def test_the_warnings_are_the_local_ones(client, make_job, monkeypatch):
    monkeypatch.setattr(_graph, "FAN_IN", 3)
    job = make_job(12)
    (job / "rank-5.json").write_bytes(b"\x1f\x8b\x08\0\0\0\0\0\0\0\xff\xff\xff\xff")
    (job / "notes.txt").write_text("not a trace")
    write_rank(job / "rank-2-again.json", 2, 12)
    paths = [job, job / "rank-0.json"]
    there = warnings_of(tracesum.dask.summarize, client, paths)
    assert there == warnings_of(tracesum.summarize, paths)
    assert any("rank-5.json" in line and "left out" in line for line in there)
    assert "1 rank is missing: 5" in there
    with pytest.raises(tracesum.Error, match="rank-5.json"):
        tracesum.dask.summarize(client, job, strict=True)


def test_a_bad_file_is_left_out_whatever_its_name(client, make_job):
    job = make_job(2)
    (job / "rank-1.json").rename(job / "rang \xe9 \udce9.json")
    (job / "caf\udce9.json").write_bytes(b"")
    (job / "caf\udce9.txt").write_text("not a trace")
    there = warnings_of(tracesum.dask.summarize, client, job)
    assert there == warnings_of(tracesum.summarize, job)
    assert any("caf\ufffd.json" in line and "left out" in line for line in there)


def test_options_need_not_be_picklable(client, make_job):
    job = make_job(1)
    there = tracesum.dask.summarize(client, job, kind=(kind for kind in ["kernel"]), threads=None)
    assert there == tracesum.summarize(job, kind="kernel")


def test_dask_knows_the_size_of_a_part():
    assert 10**6 < sizeof(_tasks.Part(tracesum.Summary(bytes(10**6)))) < 10**6 + 1000


def test_a_merge_tells_of_a_summary_that_it_cannot_read(make_job):
    sound = tracesum.summarize(make_job(1))
    merged = _tasks.merge(_tasks.Part(sound), _tasks.Part(tracesum.Summary(b"of a later version")))
    assert merged.summary == sound
    assert [line.endswith("left out") for line in merged.messages] == [True]


def test_a_changed_file_is_read_again(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for rank in (0, 1):
        write_rank(tmp_path / "one.json", rank, 1)
        summary = tracesum.dask.summarize(client, "one.json")
        assert tracesum.stats(summary, filter="gemm").column("total_ns") == [100000 + 1000 * rank]


def test_slips_are_refused(client, make_job, tmp_path):
    job = make_job(2)
    before = (job / "rank-0.json").read_bytes()
    (tmp_path / "empty").mkdir()
    for arguments, message in [
        (([job, job / "absent.json"],), "absent.json"),
        ((job, job / "rank-0.json"), "not be overwritten"),
        ((job, job / "absent" / "all.tsum"), "cannot write"),
        ((tmp_path / "empty",), "no trace"),
        (([],), "no trace"),
        (("-",), "standard input"),
    ]:
        with pytest.raises(tracesum.Error, match=message):
            tracesum.dask.summarize(client, *arguments)
    assert (job / "rank-0.json").read_bytes() == before


def test_the_command(client, make_job, tmp_path):
    job, output = make_job(3), tmp_path / "all.tsum"
    (tmp_path / "bad.json").write_text("nonsense")
    command = [sys.executable, "-m", "tracesum.dask", "--scheduler", client.scheduler.address, job, "-o", output]
    run = subprocess.run([*command, tmp_path / "bad.json", "--strict"], capture_output=True, text=True)
    assert (run.returncode, run.stderr.count("\n"), output.exists()) == (1, 1, False)
    run = subprocess.run([*command, tmp_path / "bad.json"], capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (0, "", 1)
    assert run.stderr.startswith(f"tracesum: warning: {tmp_path}/bad.json")
    assert answers(output) == answers(job)


def test_the_benchmark_checks_its_answer():
    script = Path(__file__).parents[2] / "bench" / "dask_cost.py"
    assert "| Dask, 2 workers | 20 |" in subprocess.check_output(
        [sys.executable, script, "--files=20", "--runs=1"], text=True
    )


def test_a_worker_killed_mid_run_changes_nothing(client, make_job, tmp_path):
    job, mark = make_job(60), tmp_path / "killed"
    victim = min(client.run(os.getpid).values())

    class KillAtFifthTask(WorkerPlugin):
        """By then the worker holds finished summaries, which are lost with it."""

        started = 0

        def transition(self, key, start, finish, **kwargs):
            if os.getpid() != victim:
                time.sleep(0 if mark.exists() else 0.01)  # Leaves the victim its share of the files.
            elif finish == "executing":
                self.started += 1
                if self.started == 5:
                    mark.touch()
                    os.kill(victim, signal.SIGKILL)

    client.register_plugin(KillAtFifthTask(), name="kill")
    summary = tracesum.dask.summarize(client, job)
    assert mark.exists()
    assert not Path(f"/proc/{victim}").exists() or "zombie" in Path(f"/proc/{victim}/status").read_text()
    assert answers(summary) == answers(job)
