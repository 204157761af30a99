"""One subsample trial, d_H and d_B both, against SciPy with GUDHI.

Our time is the whole process over its trials, with the certified bounds and the diagram of the
whole cloud. The peer's leaves those out.
"""

import csv
import io
import math
import tempfile
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from measure import (
    DATA,
    best_time,
    ours,
    peak_megabytes,
    peer,
    require_agreement,
    show_ratio,
    time_process,
)
from numpy.typing import NDArray

Array = NDArray[np.float64]


def diagram(points: Array, dim: int) -> Array:
    rips = peer("gudhi.sklearn.rips_persistence").RipsPersistence(dim, homology_coeff_field=2)
    if dim > 0 or len(points) <= 2000:
        bars: Array = rips.fit_transform([points])[0]
        return bars[np.isfinite(bars[:, 1])]
    # Single linkage needs no matrix of all pairs.
    linkage = peer("sklearn.cluster").AgglomerativeClustering(
        1, linkage="single", compute_distances=True
    )
    return np.column_stack([np.zeros(len(points) - 1), linkage.fit(points).distances_])


def hausdorff(points: Array, part: Array) -> float:
    spatial = peer("scipy.spatial")
    if points.shape[1] <= 6:
        return float(spatial.KDTree(part).query(points, workers=-1)[0].max())
    return float(spatial.distance.directed_hausdorff(points, part)[0])


def trial(points: Array, whole: Array, subset: Any, dim: int) -> tuple[float, float]:
    part = points[subset]
    return hausdorff(points, part), peer("gudhi").bottleneck_distance(whole, diagram(part, dim))


def our_trials(command: list[str]) -> Array:
    printed = time_process([*command, "--table", "trials", "--format", "csv"], budget=0).value
    table = csv.DictReader(io.StringIO(printed.decode()))
    return np.array([[float(row["hausdorff"]), float(row["bottleneck"])] for row in table])


def check_every_subset(folder: Path) -> None:
    points = np.random.default_rng(0).normal(size=(10, 3))
    np.save(folder / "few.npy", points)
    for dim in (0, 1):
        whole = diagram(points, dim)
        expected = [trial(points, whole, list(s), dim) for s in combinations(range(10), 7)]
        found = our_trials(ours("subsample", folder / "few.npy", "--m=7", "--exact", "--dim", dim))
        require_agreement(np.allclose(found, expected, rtol=1e-6), f"all subsets, dim {dim}")


def compare(name: str, path: Path, m: int, dim: int, trials: int, target: float) -> None:
    work = f"{name}, m = {m}, dim {dim}"
    if not path.exists():
        print(f"data not found: {path}")
        return
    points = np.load(path).astype(float) if path.suffix == ".npy" else np.loadtxt(path)
    whole, random = diagram(points, dim), np.random.default_rng(0)
    theirs: list[tuple[float, float]] = []
    timed = best_time(
        lambda: theirs.append(trial(points, whole, random.choice(len(points), m, False), dim)), 1
    )
    command = ours("subsample", path, "--m", m, "--dim", dim, "--trials", trials)
    result = time_process([*command, "--format", "csv"], budget=1)
    (row,) = csv.DictReader(io.StringIO(result.value.decode()))
    for distance, mean in zip(("hausdorff", "bottleneck"), np.mean(theirs, axis=0), strict=True):
        deviation = float(row[f"{distance}_standard_error"]) * math.sqrt(trials / len(theirs))
        gap = abs(float(row[f"{distance}_mean"]) - mean)
        require_agreement(gap <= 6 * deviation + 1e-6 * mean, work)
    show_ratio(work, result.seconds / trials, "SciPy + GUDHI", timed.seconds, target)
    ratio = float(row["hausdorff_upper"]) / float(row["hausdorff_mean"])
    print(f"{'':<4}the certified bound on E d_H is {ratio:.2f} times the mean")


def show_memory(folder: Path) -> None:
    for n, trials in [(200, 10**4), (200, 10**6), (10**5, 100), (10**6, 100)]:
        np.save(folder / "cloud.npy", np.random.default_rng(0).normal(size=(n, 3)))
        command = ours("subsample", folder / "cloud.npy", "--m=8", "--trials", trials)
        megabytes = peak_megabytes([*command, "--table", "quantiles" if n < 10**5 else "trials"])
        print(f"peak memory, {n} points, {trials} trials: {megabytes:.0f} MB")


def main() -> None:
    if not all(map(peer, ("scipy", "gudhi", "sklearn"))):
        return
    dragon = DATA / "rips/dragon_2000.txt"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        check_every_subset(folder)
        compare("dragon_2000", dragon, 64, 0, 20000, 500)
        compare("dragon_2000", dragon, 1000, 0, 1000, 2)
        compare("dragon_2000", dragon, 64, 1, 2000, 2)
        compare("SPHERES", DATA / "spheres/test.npy", 256, 0, 2000, 2)
        for n, dimension in [(2000, 784), (10000, 2)]:
            np.save(folder / "cloud.npy", np.random.default_rng(0).normal(size=(n, dimension)))
            compare(f"Gaussian {n} × {dimension}", folder / "cloud.npy", 64, 0, 2000, 2)
        show_memory(folder)
