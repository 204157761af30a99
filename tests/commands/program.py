"""Runs the program under test."""

import csv
import io
import os
import shutil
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


MPI_PROGRAM = Path(PROGRAM).parent / "mpi/topocert"
needs_mpi = pytest.mark.skipif(
    not (shutil.which("mpirun") and MPI_PROGRAM.exists()), reason="MPI is not installed"
)


def on_ranks(count, words):
    # MPI's own allocations leak, and Open MPI wants leave to run as root or on few cores.
    leave = ("ALLOW_RUN_AS_ROOT", "ALLOW_RUN_AS_ROOT_CONFIRM", "MCA_rmaps_base_oversubscribe")
    return subprocess.run(
        ["mpirun", "-n", str(count), MPI_PROGRAM, *words.split()],
        env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0", **{f"OMPI_{x}": "1" for x in leave}},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
