import json
import subprocess
from pathlib import Path

import pytest
import tracesum
from conftest import span, write_trace


def picked(table, *columns):
    return [tuple(row[column] for column in columns) for row in table]


def test_stats_of_a_trace_worked_out_on_paper(trace):
    table = tracesum.stats(trace, by="name", self_time=True)
    assert picked(table, "name", "count", "total_ns", "self_ns") == [("f", 1, 100000, 50000), ("g", 2, 50000, 50000)]


@pytest.mark.parametrize(
    ("question", "options", "flags"),
    [
        ("stats", {"by": ["name", "rank"], "top": 3, "sort": "name"}, "--by=name,rank --top=3 --sort=name"),
        ("stats", {"percentiles": [25, 99.9], "exact": True}, "--percentiles=25,99.9 --exact"),
        ("stats", {"from_": "20us", "to": "200us", "kind": ("kernel",)}, "--from=20us --to=200us --kind=kernel"),
        ("stats", {"rename": {"^g.*": "math"}, "budget": "101us"}, "--rename=^g.*=math --budget=101us"),
        ("overview", {}, ""),
        ("spans", {"filter": "GEMM"}, "--filter=GEMM"),
        ("tree", {"threads": 1}, ""),
        ("gpu", {"by": "stream"}, "--by=stream"),
        ("markers", {"scope": "process"}, "--scope=process"),
        ("ranks", {"by": "collective"}, "--by=collective"),
    ],
)
def test_the_answer_is_the_installed_programs(make_job, question, options, flags):
    job = make_job(3)
    expected = json.loads(subprocess.check_output(["tracesum", question, "--format=json", *flags.split(), job]))
    assert expected
    rows = getattr(tracesum, question)(job, **options).rows
    assert rows == [pytest.approx(row, abs=0.01) for row in expected]


def test_the_main_job_on_the_example():
    example = Path(__file__).parents[2] / "examples" / "compile.json.gz"
    assert tracesum.stats(example)[0]["name"] in subprocess.check_output(["tracesum", example], text=True)


def test_counters(trace):
    assert picked(tracesum.counters(trace), "count", "max") == [(1, 4)]


def test_workers(tmp_path):
    path = tmp_path / "run.paje"
    definitions = {
        "DefineContainerType": "Alias Type Name",
        "DefineStateType": "Alias Type Name",
        "CreateContainer": "Time Alias Type Container Name",
        "SetState": "Time Type Container Value",
        "DestroyContainer": "Time Type Name",
    }
    with path.open("w") as file:
        for number, (event, fields) in enumerate(definitions.items()):
            lines = [f"% {field} {'date' if field == 'Time' else 'string'}" for field in fields.split()]
            print(f"%EventDef Paje{event} {number}", *lines, "%EndEventDef", sep="\n", file=file)
        file.write('0 W 0 Worker\n1 S W "Worker State"\n2 0 w0 W 0 CPU0\n3 0 S w0 gemm\n3 3 S w0 nap\n4 4 W w0\n')
    row = tracesum.workers(path, classes={"nap": "idle"}, time_unit="ms")[0]
    assert (row["exec_ns"], row["idle_ns"]) == (3_000_000, 1_000_000)


def test_clocks():
    assert tracesum.clocks(Path(__file__).parents[2] / "tests/data/pocl-v1.tsrec.gz").column("violations") == [0]


def test_diff_counts_regressions(trace, tmp_path):
    slower = write_trace(tmp_path / "slower.json", [span("f", 0, 200), span("g", 10, 50)])
    table = tracesum.diff(trace, slower, fail_above="5%", changed=True)
    assert (table.column("name"), table.regressions) == (["f"], 1)
    assert tracesum.diff(slower, [trace], fail_above="5%").regressions == 0


def test_regions(tmp_path):
    profile = tmp_path / "run.bb"
    profile.write_text("T:1:100\n" * 3 + "T:2:100\n")
    assert sorted(tracesum.regions.select(profile, k=2).column("weight")) == [0.25, 0.75]
    with pytest.raises(tracesum.Error, match="block"):
        tracesum.regions.markers(profile)


def test_region_markers(tmp_path):
    profile, blocks = tmp_path / "profile.csv", tmp_path / "blocks.txt"
    blocks.write_text(
        "[functionID:functionName] [basicBlockID:basicBlockName:basicBlockIRInstCount]\n"
        "[0:main] [0:entry:40] [1:exit:20]\n"
    )
    profile.write_text("type,region,thread,data\nbbv,0,0,2,1\ncsv,0,0,80,100\nbb_id,0,0,0,1\nregion_inst,N/A,N/A,100\n")
    table = tracesum.regions.markers(profile, blocks=blocks, out_dir=tmp_path / "out")
    assert picked(table, "region", "end_block", "end_count") == [(0, 1, 1)]
    assert (tmp_path / "out" / "info.json").exists()


def test_convert_and_report_write_files(trace, tmp_path):
    tracesum.convert(trace, tmp_path / "out.pftrace", filter="g")
    assert picked(tracesum.stats(tmp_path / "out.pftrace"), "name", "total_ns") == [("g", 50000)]
    tracesum.convert(trace, tmp_path / "out", format="folded")
    assert "f;g " in (tmp_path / "out").read_text()
    tracesum.report(trace, tmp_path / "out.html")
    assert (tmp_path / "out.html").read_text().split()[-1] == "</html>"


def test_a_trace_is_never_overwritten(trace):
    before = trace.read_bytes()
    for write in (tracesum.convert, tracesum.report, tracesum.summarize):
        with pytest.raises(tracesum.FileError, match="not be overwritten"):
            write(trace, trace)
    assert trace.read_bytes() == before


def test_query(trace):
    table = tracesum.query("select name, count(*) as n from spans group by 1 order by 1", trace)
    assert table.rows == [{"name": "f", "n": 1}, {"name": "g", "n": 2}]


def test_a_summary_stands_in_for_its_traces(make_job, tmp_path):
    job = make_job(3)
    summary = tracesum.summarize(job, tmp_path / "all.tsum")
    assert bytes(summary) == (tmp_path / "all.tsum").read_bytes()
    assert tracesum.stats(summary).rows == tracesum.stats(job).rows
    assert tracesum.diff(summary, summary, changed=True).rows == []


def test_spans_come_whole_or_in_pages(tmp_path):
    path = write_trace(tmp_path / "long.json", [span(f"n{i}", 2 * i, 1) for i in range(20000)])
    pages = []
    tracesum.spans(path, on_page=pages.append)
    assert len(pages) > 1
    names = [f"n{i}" for i in range(20000)]
    assert [row["name"] for page in pages for row in page] == names
    assert [row["name"] for row in tracesum.spans(path)] == names
