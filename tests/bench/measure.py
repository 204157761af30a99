"""Timing and reporting, shared by the benchmark groups."""

import importlib
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

PROGRAM = os.environ.get("TOPOCERT", "build/topocert")
TORCH_PYTHON = os.environ.get("TORCH_PYTHON", "build/torch/bin/python")
DATA = Path(os.environ.get("TOPOCERT_DATA", "data"))

Value = TypeVar("Value")


@dataclass
class Timed(Generic[Value]):
    value: Value
    seconds: float


def best_time(work: Callable[[], Value], budget: float = 2.0) -> Timed[Value]:
    """The fastest of as many runs as start within the budget, and of 20 at most."""
    times: list[float] = []
    while True:
        start = time.perf_counter()
        value = work()
        times.append(time.perf_counter() - start)
        if sum(times) >= budget or len(times) == 20:
            return Timed(value, min(times))


def time_process(command: Sequence[str], budget: float = 2.0) -> Timed[bytes]:
    """A whole process, from its start until all that it prints has been read."""
    return best_time(
        lambda: subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout, budget
    )


def ours(*arguments: object) -> list[str]:
    return [PROGRAM, *map(str, arguments)]


def peak_megabytes(command: Sequence[str]) -> float:
    """Through GNU time, since a child of this process would count this process's pages."""
    with tempfile.NamedTemporaryFile("r") as report:
        timed = ["time", "--format", "%M", "--output", report.name, *command]
        subprocess.run(timed, stdout=subprocess.DEVNULL, check=True)
        return int(report.read()) / 1024


def peer(module: str) -> Any:
    """The module, or None after saying that it is missing."""
    try:
        return importlib.import_module(module)
    except ImportError:
        print(f"peer not found: {module}")
        return None


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def show_ratio(work: str, seconds: float, name: str, peer_seconds: float, target: float) -> None:
    ratio = peer_seconds / seconds
    print(
        f"{work:<44} {duration(seconds):>9}   {name:<18} {duration(peer_seconds):>9}"
        f"   {ratio:7.1f}x   target {target:g}x {verdict(ratio >= target)}",
        flush=True,
    )


def require_agreement(agrees: bool, work: str) -> None:
    if not agrees:
        raise SystemExit(f"{work}: the answers differ")
