"""Distances between diagrams and between clouds, and dimension 0, beside the best peers."""

import math
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from measure import DATA, best_time, ours, peer, require_agreement, show_ratio, time_process

Pairs = Iterator[tuple[str, Any, Any]]

BUDGET = 0.5
RANDOM = np.random.default_rng(0)


def scattered(count: int, lifetime: float = 1) -> Any:
    births = RANDOM.uniform(0, 10, count)
    return np.c_[births, births + RANDOM.exponential(lifetime, count)]


def clustered(count: int) -> Any:
    centres = np.array([[1, 5], [2, 9], [4, 7], [0, 3], [6, 9]])
    return centres[RANDOM.integers(0, 5, count)] + RANDOM.normal(0, 0.15, (count, 2))


def diagram_pairs() -> Pairs:
    paths = [DATA / f"diagrams/hera_5000_{side}.txt" for side in "AB"]
    if paths[0].exists():
        yield "hera_5000", np.loadtxt(paths[0]), np.loadtxt(paths[1])
    else:
        print(f"skipped: {paths[0]} is not there")
    first = scattered(5000)
    yield "nearly equal, 5000", first, first + RANDOM.normal(0, 1e-4, first.shape)
    yield "clusters, 5000", clustered(5000), clustered(5000)
    yield "ties, 5000", np.ceil(3 * scattered(5000)), np.ceil(3 * scattered(5000))
    yield "200 and 20000", scattered(200), scattered(20000)
    square = RANDOM.random((2, 5000, 2))
    yield "shifted square, 5000", square[0] + [0, 10], square[1] + [0.2, 10.1]
    deaths = RANDOM.rayleigh(1, (2, 5000, 1)) * [0, 1]
    yield "dimension 0, 5000", deaths[0], 1.1 * deaths[1]
    yield "scattered, 15000", scattered(15000), scattered(15000)


def cloud_pairs() -> Pairs:
    for count, dimension in [(200000, 3), (20000, 16), (3000, 784)]:
        first, second = RANDOM.random((2, count, dimension))
        yield f"uniform, {count} x {dimension}", first, second
    cloud = RANDOM.normal(size=(100000, 3))
    yield "64 of 100000 x 3", cloud, cloud[:64]


def clouds() -> Iterator[tuple[str, Any]]:
    yield "250000 x 2", RANDOM.random((250000, 2))
    yield "grid, 250000 x 2", np.indices((500, 500), dtype=float).reshape(2, -1).T.copy()
    for count, dimension in [(100000, 5), (10000, 16), (2000, 784)]:
        yield f"{count} x {dimension}", RANDOM.normal(size=(count, dimension))


def time_distance(words: list[str], paths: list[Path]) -> tuple[float, float]:
    timed = time_process(ours("distance", *words, *paths, "--format", "csv"), BUDGET)
    header, row = (line.split(",") for line in timed.value.decode().splitlines())
    return float(row[header.index("distance")]), timed.seconds


def bench_diagrams(folder: Path) -> None:
    gudhi, hera = peer("gudhi"), peer("gudhi.hera")
    if not gudhi or not hera:
        return
    paths = [folder / "first.txt", folder / "second.txt"]
    for name, first, second in diagram_pairs():
        np.savetxt(paths[0], first, fmt="%.17g")
        np.savetxt(paths[1], second, fmt="%.17g")
        value, seconds = time_distance(["bottleneck"], paths)
        theirs = best_time(partial(gudhi.bottleneck_distance, first, second), BUDGET)
        # GUDHI's value is sometimes too great, and then Hera's exact method decides.
        require_agreement(
            math.isclose(value, theirs.value)
            or math.isclose(value, hera.bottleneck_distance(first, second, delta=0)),
            name,
        )
        show_ratio(f"bottleneck, {name}", seconds, "GUDHI", theirs.seconds, 3)
        for order in [1, 4] if name == "hera_5000" else [1]:
            value, seconds = time_distance(["wasserstein", "--order", str(order)], paths)
            work = partial(hera.wasserstein_distance, first, second, order=order)
            theirs = best_time(work, BUDGET)
            require_agreement(value * (1 - 1e-12) <= theirs.value <= value * 1.01, name)
            show_ratio(f"W{order}, {name}", seconds, "Hera, to 1%", theirs.seconds, 2)


def hausdorff_by_scipy(spatial: Any, first: Any, second: Any) -> float:
    """With trees in low dimension, where they are quicker than SciPy's own function."""
    ways = [(first, second), (second, first)]
    if first.shape[1] <= 4 and len(second) > 100:
        return float(max(spatial.KDTree(b).query(a, workers=-1)[0].max() for a, b in ways))
    return float(max(spatial.distance.directed_hausdorff(a, b)[0] for a, b in ways))


def bench_hausdorff(folder: Path) -> None:
    if not (spatial := peer("scipy.spatial")):
        return
    paths = [folder / "first.npy", folder / "second.npy"]
    for name, first, second in cloud_pairs():
        np.save(paths[0], first)
        np.save(paths[1], second)
        value, seconds = time_distance(["hausdorff"], paths)
        theirs = best_time(partial(hausdorff_by_scipy, spatial, first, second), BUDGET)
        require_agreement(math.isclose(value, theirs.value), name)
        show_ratio(f"Hausdorff, {name}", seconds, "SciPy", theirs.seconds, 2)


def bench_dimension_0(folder: Path) -> None:
    if not (trees := peer("quitefastmst")):
        return
    path = folder / "cloud.npy"
    for name, cloud in clouds():
        np.save(path, cloud)
        timed = time_process(ours("rips", path, "--dim", 0, "--format", "csv"), BUDGET)
        deaths = np.sort(np.loadtxt(timed.value.splitlines()[1:], delimiter=",")[:, 2])
        theirs = best_time(partial(trees.mst_euclid, cloud), BUDGET)
        require_agreement(bool(np.allclose(deaths[:-1], theirs.value[0], 1e-12, 0)), name)
        show_ratio(f"dimension 0, {name}", timed.seconds, "quitefastmst", theirs.seconds, 2)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench_diagrams(Path(folder))
        bench_hausdorff(Path(folder))
        bench_dimension_0(Path(folder))
