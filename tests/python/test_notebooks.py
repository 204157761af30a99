"""`make notebooks` runs them. Outputs would go stale, and swell the history."""

import json

from program import ROOT


def test_notebooks_are_committed_without_outputs():
    notebooks = sorted(ROOT.glob("notebooks/*.ipynb"))
    assert notebooks
    for notebook in notebooks:
        cells = json.loads(notebook.read_text())["cells"]
        assert not any(cell.get("outputs") for cell in cells), notebook.name
