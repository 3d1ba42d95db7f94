import gc
import pickle

import pyarrow
import pytest
import tracesum
from conftest import span, write_trace


def test_a_table_is_a_sequence_of_rows(trace):
    table = tracesum.stats(trace, by="name")
    assert len(table) == 2
    assert tuple(table[0]) == table.columns
    assert table[-1] == table.rows[1] == table[1:][0]
    assert table.column("count") == [1, 2]
    assert "100" in repr(table).splitlines()[1]
    for index, error in ((2, IndexError), (-3, IndexError), ("name", TypeError)):
        with pytest.raises(error):
            table[index]
    with pytest.raises(TypeError, match="to_pandas"):
        pickle.dumps(table)
    with pytest.raises(KeyError, match="total_ns"):
        table.column("total")


@pytest.mark.parametrize("question", [tracesum.overview, tracesum.stats, tracesum.spans, tracesum.gpu])
def test_arrow_and_pandas_hold_the_same_cells(make_job, question):
    table = question(make_job(2))
    arrow = pyarrow.table(table)
    arrow.validate(full=True)
    assert arrow.to_pylist() == table.rows
    assert pyarrow.Table.from_pandas(table.to_pandas()).to_pylist() == table.rows


def test_a_stream_outlives_its_table_and_need_not_be_read(trace):
    tracesum.stats(trace).__arrow_c_stream__()
    reader = pyarrow.RecordBatchReader.from_stream(tracesum.stats(trace))
    gc.collect()
    assert reader.read_all()["name"].to_pylist() == ["f", "g"]


@pytest.mark.filterwarnings("ignore::tracesum.TraceWarning")
def test_a_table_without_rows_keeps_its_types(trace):
    table = tracesum.stats(trace, filter="absent")
    assert not table
    assert pyarrow.table(table).schema == pyarrow.table(tracesum.stats(trace)).schema
    assert table.to_pandas()["total_ns"].dtype == "int64"


def test_pandas_does_not_round_a_column_with_empty_cells(tmp_path):
    path = write_trace(tmp_path / "t.json", [span("f", 0, 1)])
    frame = tracesum.query("select 9007199254740993 as n union all select null", path).to_pandas()
    assert frame["n"][0] == 2**53 + 1
    assert frame["n"].isna().tolist() == [False, True]


@pytest.mark.filterwarnings("ignore::tracesum.TraceWarning")
def test_text_is_always_valid(tmp_path):
    path = tmp_path / "caf\udce9.json"
    path.write_bytes(b'[{"ph":"X","name":"a\\u0000\xff\xc3\xa9","ts":0,"dur":1,"pid":1,"tid":1}]')
    table = tracesum.stats(path, by="name,file")
    assert table[0]["name"] == "a\0\ufffd\xe9"
    assert table[0]["file"].endswith("caf\ufffd.json")
    assert pyarrow.table(table).to_pylist() == table.rows
