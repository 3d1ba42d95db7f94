"""Errors, warnings, threads and signals."""

import json
import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import tracesum
from conftest import span


def test_each_failure_has_its_exception(trace, tmp_path):
    with pytest.raises(OSError, match="absent.json") as caught:
        tracesum.stats(tmp_path / "absent.json")
    assert repr(pickle.loads(pickle.dumps(caught.value))) == repr(caught.value)
    with pytest.raises(tracesum.UsageError, match="colour"):
        tracesum.stats(trace, by="colour")
    with pytest.raises(tracesum.UsageError):
        tracesum.stats([])
    with pytest.raises(tracesum.UnsupportedError):
        tracesum.stats(__file__)
    with pytest.raises(tracesum.NotApplicableError):
        tracesum.gpu(trace)


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"filtr": "f"}, TypeError),
        ({"links": True}, TypeError),
        ({"output": "x"}, TypeError),
        ({"filter": ["f"]}, TypeError),
        ({"top": 1.5}, TypeError),
        ({"top": -1}, tracesum.UsageError),
        ({"top": 2**70}, OverflowError),
        ({"filter": "f\0"}, ValueError),
    ],
)
def test_a_wrong_option_is_never_ignored(trace, options, error):
    with pytest.raises(error):
        tracesum.stats(trace, **options)


def test_a_warning_points_at_the_callers_line(trace, tmp_path):
    (tmp_path / "bad.json").write_text("nonsense")
    with pytest.warns(tracesum.TraceWarning, match="bad.json.*left out") as caught:
        assert len(tracesum.stats([trace, tmp_path / "bad.json"])) == 2
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.raises(tracesum.UnsupportedError):
        tracesum.stats([trace, tmp_path / "bad.json"], strict=True)


def test_a_callbacks_exception_stops_the_question(trace, tmp_path):
    with pytest.raises(ZeroDivisionError):
        tracesum.spans(trace, on_page=lambda page: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        tracesum.convert(trace, tmp_path / "out.json", on_progress=lambda path, done, total: 1 / 0)
    assert not (tmp_path / "out.json").exists()


def test_python_runs_while_the_library_reads(trace, tmp_path):
    """With the lock held, nothing could write to the pipe that the library waits on."""
    os.mkfifo(tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(tracesum.stats, tmp_path / "pipe")
        (tmp_path / "pipe").write_bytes(trace.read_bytes())
        assert answer.result().column("count") == [1, 2]


def test_ctrl_c_stops_an_endless_trace():
    script = "import tracesum\ntry: tracesum.stats('-')\nexcept KeyboardInterrupt: raise SystemExit(42)"
    script = "import signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n" + script
    events = (json.dumps(span("f", 0, 1)) + ",\n").encode() * 20000
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, bufsize=0) as child:
        # This is more than a pipe holds, so by its end the library is reading.
        child.stdin.write(b"[" + events)
        child.send_signal(signal.SIGINT)
        with pytest.raises(BrokenPipeError):
            for _ in range(1000):
                child.stdin.write(events)
    assert child.returncode == 42


def test_a_new_name_that_would_be_misread_is_refused(make_job):
    with pytest.raises(tracesum.UsageError, match="cannot hold '='"):
        tracesum.stats(make_job(1), rename={"gemm": "size=large"})
