"""Errors, warnings, threads and signals."""

import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import tracesum
from conftest import span, write_trace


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


def test_a_daemon_thread_keeps_its_stack_while_python_shuts_down(trace):
    """The library's threads use that stack, and crashed when the interpreter ended its owner."""
    script = """
import os, sys, threading, time, tracesum
inside = threading.Event()
def linger(*progress, sleep=time.sleep):
    inside.set()
    while True:
        sleep(0.001)
thread = threading.Thread(target=tracesum.stats, args=sys.argv[1:], kwargs={"on_progress": linger}, daemon=True)
thread.start()
inside.wait()
class Last:
    def __del__(self, task=f"/proc/self/task/{thread.native_id}", sleep=time.sleep, access=os.access, end=os._exit):
        sleep(0.2)
        end(42 if access(task, 0) else 1)
sys.modules["last"] = Last()
"""
    assert subprocess.run([sys.executable, "-c", script, trace], timeout=60).returncode == 42


def test_a_new_name_that_would_be_misread_is_refused(make_job):
    with pytest.raises(tracesum.UsageError, match="cannot hold '='"):
        tracesum.stats(make_job(1), rename={"gemm": "size=large"})


def test_a_summary_can_go_to_a_pipe(trace, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        piped = pool.submit((tmp_path / "pipe").read_bytes)
        summary = tracesum.summarize(trace, tmp_path / "pipe", filter="g")
    assert piped.result() == bytes(summary) == bytes(tracesum.summarize(trace, filter="g"))
    assert tracesum.summarize(trace, os.devnull, filter="g") == summary


def test_a_latin_1_locale_with_a_decimal_comma_changes_nothing(tmp_path):
    command = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"]
    if not shutil.which("localedef") or subprocess.run(command, capture_output=True).returncode != 0:
        pytest.skip("the sources of the locales are not installed")
    counter = {"ph": "C", "name": "level", "ts": 0, "pid": 1, "args": {"value": 0.12345678901234568}}
    write_trace(tmp_path / "caf\udce9.json", [span("\xe9t\xe9", 0, 1.5), span("other", 2, 1), counter])
    script = r"""
import locale, tracesum
locale.setlocale(locale.LC_ALL, "")
assert locale.localeconv()["decimal_point"] == ","
assert tracesum.stats("caf\xe9.json", filter="\xe9t", percentiles=99.5).column("total_ns") == [1500]
assert tracesum.counters("caf\xe9.json").column("max") == [0.12345678901234568]
assert "1.5" in repr(tracesum.stats("caf\xe9.json"))
"""
    settings = {**os.environ, "LOCPATH": str(tmp_path), "LC_ALL": "de_DE", "PYTHONUTF8": "0"}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=settings, check=True)
