"""Rips barcodes beside Ripser, GUDHI, giotto-ph and RedZeD."""

import importlib.util
import json
import math
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from measure import (
    best_time,
    duration,
    ours,
    peak_megabytes,
    require_agreement,
    show_ratio,
    time_process,
)
from numpy.typing import NDArray
from rips_inputs import Case, generated_cases, standard_cases
from rips_peer import PEERS
from scipy.spatial import KDTree

# Peers work in single precision, and Ripser prints six digits.
TOLERANCE = 2e-5
MEMORY_CAP = 8 << 30
# A Python peer is stopped when it can no longer be the fastest: after its start, and then twice the
# best time so far. The first has no time to beat.
START_SECONDS = 3.5
FIRST_SECONDS = 20.0
# Ripser runs to its end on its own inputs, for the sake of its memory.
RIPSER_SECONDS = {"standard": 120.0, "generated": 4.0}

Bars = NDArray[np.float64]


@dataclass
class Run:
    seconds: float
    bars: Bars


class NoAnswer(Exception):
    """A peer could not take an input; the argument says why."""


class Stopped(NoAnswer):
    """A peer ran out of time."""


def capped(command: list[str], seconds: float) -> str:
    limits = ["timeout", f"{seconds:.1f}", "prlimit", f"--data={MEMORY_CAP}"]
    done = subprocess.run([*limits, *command], capture_output=True, text=True, check=False)
    if done.returncode == 124:
        raise Stopped(f"stopped after {duration(seconds)}")
    if done.returncode != 0:
        lines = done.stderr.strip().splitlines() or [f"exit code {done.returncode}"]
        raise NoAnswer(f"failed: {lines[-1][:70]}")
    return done.stdout


def options(case: Case) -> list[str]:
    threshold = ["--threshold", str(case.threshold)] if case.threshold < math.inf else []
    return ["--dim", str(case.dim), *threshold, str(case.path)]


def run_python(name: str, case: Case, seconds: float) -> Run:
    script = Path(__file__).with_name("rips_peer.py")
    arguments = [str(script), name, str(case.path), str(case.dim), str(case.threshold)]
    answer = json.loads(capped([sys.executable, "-B", *arguments], seconds))
    return Run(answer["seconds"], np.array(answer["bars"]))


def run_ripser(case: Case, seconds: float) -> tuple[Run, float]:
    """With its peak memory in megabytes."""
    kind = "distance" if case.is_matrix else "point-cloud"
    with tempfile.NamedTemporaryFile("r") as report:
        command = ["time", "--format", "%M", "--output", report.name, "ripser", "--format", kind]
        timed = best_time(lambda: capped([*command, *options(case)], seconds), budget=0.5)
        megabytes = int(report.read()) / 1024
    bars = [
        (dim, float(birth), float(death.strip() or "inf"))
        for dim, part in enumerate(timed.value.split("persistence intervals")[1:])
        for birth, death in re.findall(r"\[(.*),(.*)\)", part)
    ]
    return Run(timed.seconds, np.array(bars)), megabytes


def covers(bars: Bars, others: Bars, margin: float) -> bool:
    """Whether each bar that rounding cannot erase has as many near it in `others` as copies."""
    clear = bars[bars[:, 2] - bars[:, 1] > 2 * margin]
    distinct, copies = np.unique(clear, axis=0, return_counts=True)
    near = KDTree(others).query_ball_point(distinct, margin, p=np.inf, return_length=True)
    return bool((near >= copies).all())


def agree(a: Bars, b: Bars) -> bool:
    """With dimensions and infinity moved far apart, bars are points in space."""
    scale = max(bars[:, 1:][np.isfinite(bars[:, 1:])].max() for bars in (a, b))
    a, b = (np.nan_to_num(bars / [1, scale, scale], posinf=2) for bars in (a, b))
    return covers(a, b, TOLERANCE) and covers(b, a, TOLERANCE)


def compare(case: Case, peers: list[str], ripser_seconds: float) -> float | None:
    """The ratio to the fastest peer, if any gave an answer."""
    kind = "distance" if case.is_matrix else "points"
    command = ours("rips", "--format", "csv", "--input", kind, *options(case))
    timed = time_process(command, budget=1.0)
    bars = np.loadtxt(timed.value.decode().splitlines()[1:], delimiter=",", usecols=range(3))
    megabytes = peak_megabytes(command)
    memory = f"{megabytes:.0f} MB"
    times: dict[str, float] = {}
    stopped: dict[str, float] = {}
    lines = []
    for name in peers:
        best = min(times.values(), default=0.0)
        try:
            if name == "Ripser":
                at_least = max(ripser_seconds, best)
                run, allowed = run_ripser(case, at_least)
                verdict = "met" if megabytes <= allowed else "MISSED"
                memory += f"   Ripser {allowed:.0f} MB   {verdict}"
            else:
                at_least = 2 * best if times else FIRST_SECONDS - START_SECONDS
                run = run_python(name, case, START_SECONDS + at_least)
        except NoAnswer as reason:
            lines.append(f"    {name:<20} {reason}")
            if isinstance(reason, Stopped):
                stopped[f"{name} >"] = at_least
            continue
        require_agreement(agree(bars, run.bars), f"{case.name} with {name}")
        times[name] = run.seconds
        lines.append(f"    {name:<20} {duration(run.seconds)}")

    work = f"{case.name}, dim {case.dim}"
    if times:
        # A peer that was stopped early might yet have beaten one that was allowed to finish.
        times |= stopped
    fastest = min(times, key=times.__getitem__, default=None)
    if fastest:
        show_ratio(work, timed.seconds, fastest, times[fastest], 2)
    else:
        print(f"{work:<44} {duration(timed.seconds):>9}   no peer gave an answer")
    print(*lines, f"    {'memory':<20} {memory}", sep="\n", flush=True)
    return times[fastest] / timed.seconds if fastest else None


def compare_all(group: str, cases: list[Case], peers: list[str]) -> None:
    ratios = []
    for case in cases:
        if not case.path.exists():
            print(f"input not found: {case.path}")
        elif ratio := compare(case, peers, RIPSER_SECONDS[group]):
            ratios.append(ratio)
    if ratios:
        mean = statistics.geometric_mean(ratios)
        verdict = "met" if mean >= 3 else "MISSED"
        print(f"geometric mean of {len(ratios)} {group} inputs: {mean:.1f}x   target 3x {verdict}")


def main() -> None:
    found = {name: bool(importlib.util.find_spec(module)) for name, (module, _) in PEERS.items()}
    found["Ripser"] = bool(shutil.which("ripser"))
    for name in found:
        if not found[name]:
            print(f"peer not found: {name}")
    peers = [name for name in found if found[name]]
    compare_all("standard", standard_cases(), peers)
    with tempfile.TemporaryDirectory() as folder:
        compare_all("generated", generated_cases(Path(folder)), peers)
