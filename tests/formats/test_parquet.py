import io
import json
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import rubricate
from rubricate.formats.parquet import ParquetWriter
from rubricate.runs.parts import assess_batch


def test_typed_cells_become_plain(tmp_path, heat_rubric):
    columns = {
        "ID": [7, None],
        "Text": pa.array(["Roofs get hot.", None]).dictionary_encode(),
        "plants": [2.0, float("nan")],
        "day": [date(2024, 2, 1), None],
        "at": pa.array([1, None], pa.timestamp("ns")),
        "more": [{"fee": Decimal("1.5"), "tags": [b"a"]}, None],
    }
    pq.write_table(pa.table(columns), tmp_path / "in.parquet", row_group_size=1)
    first, second = rubricate.read_essays(tmp_path / "in.parquet", heat_rubric)
    assert (first.id, first.text, first.scores) == ("7", "Roofs get hot.", {"plants": 2})
    more = {"fee": 1.5, "tags": ["a"]}
    assert first.extra == {"day": "2024-02-01", "at": "1970-01-01 00:00:00.000000001", "more": more}
    assert (second.id, second.text, second.scores) == ("in-2", "", {})


def test_the_column_of_essays_can_be_named(tmp_path):
    pq.write_table(pa.table({"body": ["Roofs get hot."]}), tmp_path / "in.parquet")
    with pytest.raises(rubricate.InputError, match="Say which holds the essays"):
        rubricate.read_essays(tmp_path / "in.parquet")
    assert rubricate.read_essays(tmp_path / "in.parquet", text_column="body")[0].text == "Roofs get hot."


@pytest.mark.parametrize("content", [b"", b"id,text\n1,Roofs\n", b"PAR1" + bytes(40) + b"PAR1"])
def test_what_is_not_parquet(tmp_path, content):
    (tmp_path / "in.parquet").write_bytes(content)
    with pytest.raises(rubricate.InputError, match="is not Parquet"):
        rubricate.read_essays(tmp_path / "in.parquet")


def written(lines):
    file = io.BytesIO()
    with ParquetWriter(file) as writer:
        writer.write(lines)
    return pq.read_table(file)


def test_results_equal_json_lines_under_one_schema(model, new_essays):
    lines = assess_batch(model, [*new_essays, rubricate.Essay("x", "", extra={"class": [9]})]).lines
    rows = [row | {"extra": json.loads(row["extra"])} for row in written(lines).to_pylist(maps_as_pydicts="strict")]
    assert rows == [json.loads(line) for line in lines.splitlines()]
    assert written(lines).schema == written(b"").schema


def test_half_a_surrogate_pair_keeps_its_place(model):
    lines = assess_batch(model, [rubricate.Essay("x", "Hot \ud83c roofs 🌡.")]).lines
    assert written(lines)["text"].to_pylist() == ["Hot \ufffd roofs 🌡."]
