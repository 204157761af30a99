"""Every `console` example of topocert in the README and the manual prints what it shows."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from program import PROGRAM, ROOT

PAGES = [
    str(page.relative_to(ROOT))
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if "```console" in page.read_text()
]


@pytest.mark.parametrize("page", PAGES)
def test_examples(page, tmp_path):
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    search = f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"
    for example in re.split(r"^\$ ", "".join(blocks), flags=re.MULTILINE)[1:]:
        line, _, shown = example.partition("\n")
        result = subprocess.run(
            line.removeprefix("build/"),
            shell=True,
            cwd=tmp_path,
            env={**os.environ, "PATH": search},
            capture_output=True,
            encoding="utf-8",
        )
        assert result.stdout == shown, line
        assert shown or result.returncode == 0, result.stderr
