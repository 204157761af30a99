"""Runs the program under test."""

import csv
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("TOPOCERT", str(ROOT / "build/topocert"))
SANITIZED = "TOPOCERT_SANITIZED" in os.environ

csv.field_size_limit(sys.maxsize)
if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)


def command(words, *more):
    """`words` is split at spaces; each of `more` is one argument."""
    return [PROGRAM, *words.split(), *map(str, more)]


def run(words, *more, code=0, **options):
    result = subprocess.run(
        command(words, *more), capture_output=True, encoding="utf-8", timeout=300, **options
    )
    assert result.returncode == code, result.stderr
    return result


def rows(words, *more, **options):
    name, _, rest = words.partition(" ")
    printed = run(f"{name} --format csv {rest}", *more, **options).stdout
    return list(csv.DictReader(io.StringIO(printed)))


def refusal(words, *more, code=2, **options):
    """The one-line message of a run that fails and prints nothing else."""
    result = run(words, *more, code=code, **options)
    assert result.stdout == ""
    assert result.stderr.startswith("topocert: ") and result.stderr.count("\n") == 1
    return result.stderr


def public_data(name):
    path = Path(os.environ.get("TOPOCERT_DATA", ROOT / "data")) / name
    if not path.exists():
        pytest.skip(f"{name} is not in the folder that DATA names")
    return path
