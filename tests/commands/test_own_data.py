"""A classifier of the user's own samples, and what keeps its test figures honest."""

import numpy as np
import pytest
from program import refusal, run
from runs import QUICK, animals, contents, read_tensors, train, write_table

VALUES, CLASSES = animals()
SMALL = "classifier --hidden 4 --steps 1"


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "data.csv", VALUES, CLASSES)


def test_a_refused_padding_spares_the_run_that_is_there(table, tmp_path):
    words, out = f"{SMALL} --shape 1x3 --overwrite", tmp_path / "run"
    train(words, table, out)
    before = contents(out)
    assert "too much" in refusal(f"train {words} --crop-padding 1 --data", table, "--out", out)
    assert contents(out) == before


def test_the_labels_never_become_a_column(tmp_path):
    numbered = np.c_[VALUES, CLASSES]
    data, copy = (write_table(tmp_path / name, numbered, columns="abcy") for name in "xy")
    train(f"{SMALL} --label-column 4 --labels {tmp_path}/./x", data, tmp_path / "run")
    assert read_tensors(tmp_path / "run/model.safetensors")[1]["columns"] == list("abc")
    words = f"train {SMALL} --label-column y --labels {copy} --data {data} --out {tmp_path}/other"
    assert "would give the labels away" in refusal(words)
    run(f"{words} --columns a,b", **QUICK)


def test_measurements_are_not_classes(table, tmp_path):
    np.save(tmp_path / "pairs.npy", np.arange(120) // 2)
    train(f"{SMALL} --labels {tmp_path}/pairs.npy", table, tmp_path / "run")
    np.save(tmp_path / "sizes.npy", np.arange(120) / 8)
    words = f"train {SMALL} --labels {tmp_path}/sizes.npy --data {table} --out {tmp_path}/other"
    assert "120 rows have 120 different labels" in refusal(words)


def test_rows_that_are_not_held_out_are_named(table, tmp_path):
    other, out = write_table(tmp_path / "other.csv", VALUES + 1, CLASSES), tmp_path / "run"
    for test in table, other:
        result = run(f"train {SMALL} --data {table} --test {test} --overwrite --out {out}", **QUICK)
        assert ("nothing is held out" in result.stderr) == (test == table)
        assert ("void an audit" in run("embed", out, test).stderr) == (test == table)
