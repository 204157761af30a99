"""A classifier of the user's own samples, and what keeps its test figures honest."""

import numpy as np
import pytest
from program import refusal, run
from runs import QUICK, animals, contents, train, write_table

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
